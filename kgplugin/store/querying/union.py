"""Match a triple once, however many graphs of the default graph have it.

Oxigraph and Virtuoso match such a triple once for each graph. So WHERE becomes `{ SELECT DISTINCT * { pattern } }`,
which leaves the planner its freedom inside. That would also merge solutions that rightly repeat, so whatever tells
two of them apart first gets a hidden variable:

- a blank node, or a stop along a path (the parser does that);
- the branch of a UNION;
- the row of VALUES;
- the row of a subquery, by copies of its variables, with those that it does not select.

A BIND of a random value would tell the copies of a triple apart, so what comes before it is made distinct first.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from kgplugin.store.querying.guard import LONGEST, too_long
from kgplugin.store.querying.syntax import (
    BARRIER,
    COUNTING,
    HIDDEN,
    NO_COLUMN,
    Bind,
    Element,
    Expression,
    Filter,
    Group,
    Query,
    Triple,
    Union,
    Values,
    in_scope,
    plain_columns,
)

_RANDOM = frozenset(["RAND", "UUID", "STRUUID", "BNODE"])


def merged(query: Query, graphs: Sequence[str] | None, sorts_by_triple: Callable[[], bool]) -> Query:
    """The query as it must be put to such an engine, if `graphs` make the default graph.

    Where the copies of a triple come one after another, REDUCED drops them from a lone triple pattern with no memory.
    """
    match query.where.elements:
        case [Triple(predicate=path)] if path[-1] not in "*+?" and not (graphs or query.dataset) and sorts_by_triple():
            return _Merger("REDUCED").query(query, in_graph=False)
    return _Merger("DISTINCT").query(query, in_graph=graphs is not None and len(graphs) < 2)


class _Merger:
    def __init__(self, modifier: str) -> None:
        self._modifier = modifier
        self._hidden = _hidden_variables()

    def query(self, query: Query, in_graph: bool) -> Query:
        """`in_graph` says that its patterns are matched in one graph."""
        query = query.with_expressions(lambda expression: self._expression(expression, in_graph))
        where = self._group(query.where, in_graph)
        if _counts_rows(query) and _reads_union(where) and not in_graph:
            where = Group((Query(where, modifier=self._modifier, slice=BARRIER if query.slice else ""),))
        if any(("DISTINCT", "*") in pairwise(expression.words) for expression in query.expressions):
            shown = [variable for variable in in_scope(where) if not variable.startswith(HIDDEN)]
            where = Group((Query(where, columns=plain_columns(shown or [NO_COLUMN])),))
        return query._replace(where=where)

    def _expression(self, expression: Expression, in_graph: bool) -> Expression:
        return expression.with_groups(lambda group: self._group(group, in_graph))

    def _group(self, group: Group, in_graph: bool) -> Group:
        in_graph |= group.keyword == "GRAPH"
        elements: list[Element] = []
        for element in group.elements:
            if isinstance(element, Bind) and _RANDOM.intersection(element.expression.words) and not in_graph:
                before = Group(tuple(earlier for earlier in elements if not isinstance(earlier, Filter)))
                if _reads_union(before):
                    filters = [earlier for earlier in elements if isinstance(earlier, Filter)]
                    elements = [Query(before, modifier="DISTINCT"), *filters]
            elements.append(self._element(element, in_graph))
        return group._replace(elements=tuple(elements))

    def _element(self, element: Element, in_graph: bool) -> Element:
        match element:
            case Filter() | Bind():
                return element._replace(expression=self._expression(element.expression, in_graph))
            case Group():
                return self._group(element, in_graph)
            case Values():
                return self._numbered(element)
            case Union():
                tag = next(self._hidden)
                branches = enumerate(self._group(branch, in_graph) for branch in element.branches)
                return Union(tuple(Group((*branch.elements, _bind(str(n), tag))) for n, branch in branches))
            case Query():
                return self._subquery(element, in_graph)
        return element

    def _numbered(self, values: Values) -> Values:
        if len(values.rows) < 2:
            return values
        rows = tuple((*row, str(number)) for number, row in enumerate(values.rows))
        return Values((*values.variables, next(self._hidden)), rows)

    def _subquery(self, query: Query, in_graph: bool) -> Element:
        """The subquery, with hidden columns that tell its rows apart."""
        if query.modifier:
            return Group((self.query(query._replace(modifier="DISTINCT"), in_graph), *self._copies(query, query)))
        keys = tuple(key if key.variable else Bind(key.expression, next(self._hidden)) for key in query.keys)
        values = query.values and self._numbered(query.values)
        query = self.query(query._replace(keys=keys, values=values), in_graph)
        identifying = keys if query.is_grouped else (query._replace(columns=()),)
        hidden = plain_columns(name for name in in_scope(*identifying) if name.startswith(HIDDEN) and name != NO_COLUMN)
        return query._replace(columns=(*query.columns, *hidden, *self._copies(query, *identifying)))

    def _copies(self, query: Query, *identifying: Element) -> list[Bind]:
        """Of the variables that the subquery does not give in every row. A later join could fill a gap."""
        names = (name for name in in_scope(*identifying) if not name.startswith(HIDDEN))
        return [_bind(name, next(self._hidden)) for name in names if not _always_gives(query, name)]


def _always_gives(element: Element, variable: str) -> bool:
    match element:
        case Union():
            return all(_always_gives(branch, variable) for branch in element.branches)
        case Group() if element.keyword not in ("OPTIONAL", "MINUS"):
            return any(_always_gives(inner, variable) for inner in element.elements)
        case Query() if not element.columns or Bind(Expression(), variable) in element.columns:
            return _always_gives(element.where, variable)
    return isinstance(element, Triple) and variable in element.variables


def _hidden_variables() -> Iterator[str]:
    yield from (f"{HIDDEN}u{number}" for number in range(LONGEST))
    raise too_long()


def _bind(term: str, variable: str) -> Bind:
    return Bind(Expression((term,)), variable)


def _counts_rows(query: Query) -> bool:
    """Whether the answer depends on how often a solution comes."""
    words = [word for expression in query.expressions for word in expression.words]
    if query.is_grouped:
        return any(word in COUNTING and words[at + 2] != "DISTINCT" for at, word in enumerate(words[:-2]))
    if query.form in ("ASK", "DESCRIBE"):
        return bool(query.slice)
    return query.modifier != "DISTINCT" or not _RANDOM.isdisjoint(words)


def _reads_union(element: Element) -> bool:
    """Whether a triple of the default graph can make its solutions repeat. A subquery sees to its own."""
    if isinstance(element, Union):
        return any(map(_reads_union, element.branches))
    if isinstance(element, Group):
        return element.keyword not in ("GRAPH", "MINUS") and any(map(_reads_union, element.elements))
    return isinstance(element, Triple)
