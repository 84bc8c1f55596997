"""The syntax tree of a query. `str` of any node is SPARQL.

A term is kept as its text. A blank node is a hidden variable: one that the query's author did not write.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

HIDDEN = "?kgplugin_"
NO_COLUMN = f"{HIDDEN}none"
"""Never bound. It stands for a `*` that has no variables, since SELECT needs one."""
BARRIER = f"LIMIT {2**31 - 1}"
"""Without a LIMIT of its own, Virtuoso merges a subquery with the query, and gets LIMIT and OFFSET wrong."""
COUNTING = frozenset(["COUNT", "SUM", "AVG", "GROUP_CONCAT"])
"""The aggregates whose value depends on how often a row comes."""
AGGREGATES = COUNTING | {"MIN", "MAX", "SAMPLE"}


class Expression(NamedTuple):
    """Its tokens, with keywords in capitals, and the group of each EXISTS."""

    parts: tuple["str | Group", ...] = ()

    def __str__(self) -> str:
        """Oxigraph takes no space after the name of some functions."""
        pairs = pairwise(["(", *map(str, self.parts)])
        return "".join(word if _is_tight(before, word) else f" {word}" for before, word in pairs)

    @property
    def words(self) -> list[str]:
        return [part for part in self.parts if isinstance(part, str)]

    def with_groups(self, change: Callable[["Group"], "Group"]) -> "Expression":
        return Expression(tuple(part if isinstance(part, str) else change(part) for part in self.parts))


class Triple(NamedTuple):
    """The predicate is an IRI, a variable, or a path that ends in `*`, `+` or `?`. Other paths are spelt out."""

    subject: str
    predicate: str
    object: str
    variables: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.subject} {self.predicate} {self.object} ."


class Filter(NamedTuple):
    expression: Expression

    def __str__(self) -> str:
        return f"FILTER {self.expression}"


class Bind(NamedTuple):
    """BIND, and also a column of SELECT or a key of GROUP BY, which may lack either half."""

    expression: Expression
    variable: str

    def __str__(self) -> str:
        return f"BIND {self.column}"

    @property
    def column(self) -> str:
        both = self.expression.parts and self.variable
        return f"({self.expression} AS {self.variable})" if both else self.variable or str(self.expression)


class Values(NamedTuple):
    variables: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def __str__(self) -> str:
        if len(self.variables) == 1:
            return f"VALUES {self.variables[0]} {{ {_spaced(row[0] for row in self.rows)} }}"
        return f"VALUES ({_spaced(self.variables)}) {{ {_spaced(f'({_spaced(row)})' for row in self.rows)} }}"


class Group(NamedTuple):
    elements: tuple["Element", ...]
    keyword: str = ""
    """OPTIONAL, MINUS, LATERAL or GRAPH, if it has one."""
    graph: str = ""

    def __str__(self) -> str:
        elements = [f"{{ {element!s} }}" if isinstance(element, Query) else str(element) for element in self.elements]
        return f"{self.keyword} {self.graph} {{ {_spaced(elements)} }}".lstrip()


class Union(NamedTuple):
    branches: tuple[Group, ...]

    def __str__(self) -> str:
        return " UNION ".join(map(str, self.branches))


class Query(NamedTuple):
    """A whole query, or a subquery."""

    where: Group
    form: str = "SELECT"
    modifier: str = ""
    """DISTINCT or REDUCED."""
    columns: tuple[Bind, ...] = ()
    """Empty for a `*` that takes in the hidden variables. Those of a DESCRIBE are what it describes."""
    keys: tuple[Bind, ...] = ()
    having: tuple[Expression, ...] = ()
    order: tuple[Expression, ...] = ()
    slice: str = ""
    values: Values | None = None
    prologue: str = ""
    template: Expression = Expression()
    dataset: tuple[str, ...] = ()

    def __str__(self) -> str:
        columns = _spaced(column.column for column in self.columns)
        if not columns or (columns == NO_COLUMN and not in_scope(self.where)):
            columns = "*" if self.form in ("SELECT", "DESCRIBE") else ""
        head = [self.form, self.modifier, columns, self.template]
        keys = [key.column for key in self.keys]
        clauses = {"GROUP BY": keys, "HAVING": self.having, "ORDER BY": self.order}
        tail = [f"{keyword} {_spaced(items)}" for keyword, items in clauses.items() if items]
        return self.prologue + _spaced(
            [*head, *self.dataset, "WHERE", str(self.where), *tail, self.slice, self.values or ""]
        )

    @property
    def expressions(self) -> list[Expression]:
        """Those outside WHERE."""
        return [*(bind.expression for bind in (*self.columns, *self.keys)), *self.having, *self.order]

    @property
    def is_grouped(self) -> bool:
        return bool(self.keys) or any(AGGREGATES.intersection(expression.words) for expression in self.expressions)

    def with_expressions(self, change: Callable[[Expression], Expression]) -> "Query":
        return self._replace(
            columns=tuple(Bind(change(column.expression), column.variable) for column in self.columns),
            keys=tuple(Bind(change(key.expression), key.variable) for key in self.keys),
            having=tuple(map(change, self.having)),
            order=tuple(map(change, self.order)),
        )


Element = Triple | Filter | Bind | Values | Group | Union | Query


def in_scope(*elements: Element) -> list[str]:
    """The variables that a solution of these may bind, sorted."""
    return sorted({variable for element in elements for variable in _in_scope(element) if variable[:1] == "?"})


def _in_scope(element: Element) -> Iterable[str]:
    match element:
        case Triple() | Values():
            return element.variables
        case Bind():
            return [element.variable]
        case Union():
            return in_scope(*element.branches)
        case Group() if element.keyword != "MINUS":
            return [element.graph, *in_scope(*element.elements)]
        case Query() if element.columns:
            return [column.variable for column in element.columns]
        case Query():
            return in_scope(element.where, *filter(None, [element.values]))
    return ()


def leaves(node: object) -> Iterator[str]:
    """Every term and keyword under a node."""
    if isinstance(node, str):
        yield node
    elif isinstance(node, tuple):
        for child in node:
            yield from leaves(child)


def plain_columns(variables: Iterable[str]) -> tuple[Bind, ...]:
    return tuple(Bind(Expression(), variable) for variable in variables)


def _is_tight(before: str, word: str) -> bool:
    return before == "(" or word in (")", ",") or (word == "(" and before[-1].isalnum())


def _spaced(items: Iterable[object]) -> str:
    return " ".join(filter(None, map(str, items)))
