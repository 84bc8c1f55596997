"""Parse a SPARQL query into the tree of `syntax`, by recursive descent.

Abbreviations are spelt out as the standard defines them: `[]` and collections, and the sequences, alternatives,
inverses and negations of paths. Expressions stay lists of tokens. The parser does not validate: that is the engine's.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple, NoReturn, TypeVar

from kgplugin.store.querying.syntax import (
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
from kgplugin.store.querying.tokens import Token, form, tokens

_RDF = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#{}>".format
_TERMS = ("variable", "iri", "name", "literal")
_CLAUSES = ("FROM", "WHERE", "{", "HAVING", "ORDER", "LIMIT", "OFFSET", "VALUES", "}", "")
T = TypeVar("T")


@lru_cache(maxsize=64)
def parse(text: str) -> Query:
    """Raises `SyntaxError` for what is not a standard query."""
    return _Parser(text).whole_query()


def _without_star(query: Query) -> Query:
    """List the variables that `*` stands for, which the hidden ones must not join."""
    variables = in_scope(query._replace(columns=()))
    shown = plain_columns(variable for variable in variables if not variable.startswith(HIDDEN))
    if query.form in ("SELECT", "DESCRIBE") and not query.columns:
        return query._replace(columns=shown or plain_columns([NO_COLUMN]))
    return query


class _Path(NamedTuple):
    operator: str
    operands: tuple["_Path | str", ...]

    def __str__(self) -> str:
        operands = [operand if isinstance(operand, str) else f"({operand})" for operand in self.operands]
        if self.operator in "*+?":
            return operands[0] + self.operator
        if self.operator == "!":
            return f"!({'|'.join(operands)})"
        return f"^{operands[0]}" if self.operator == "^" else self.operator.join(operands)


class _Parser:
    def __init__(self, text: str) -> None:
        start = form(text)[1]
        self._prologue = text[:start]
        self._rest = [Token("", "", "", 0, 0), *reversed([token for token in tokens(text) if token.start >= start])]
        self._hidden: Iterator[str] = (f"{HIDDEN}b{number}" for number in count())
        self._blanks = defaultdict[str, str](self._hidden.__next__)
        self._quoted: dict[str, tuple[str, ...]] = {}  # the variables in each triple term
        self._elements: list[Element] = []  # of the group being read

    # Tokens

    def _at(self, *words: str) -> bool:
        return self._rest[-1].word in words

    def _take(self, *words: str) -> str:
        return self._rest.pop().word if self._at(*words) else ""

    def _expect(self, *words: str) -> str:
        return self._take(*words) or self._fail()

    def _fail(self) -> NoReturn:
        raise SyntaxError(f"unexpected {self._rest[-1].text or 'end'}")

    def _next(self) -> str:
        """Any token, in one spelling."""
        token = self._rest.pop() if self._rest[-1].kind else self._fail()
        if token.kind == "variable":
            return f"?{token.text[1:]}"
        return token.text.lower() if token.word in ("A", "TRUE", "FALSE") else token.word

    def _term(self) -> str:
        return self._next() if self._rest[-1].kind in _TERMS or self._at("A", "TRUE", "FALSE") else self._fail()

    def _until(self, closing: str, read: Callable[[], T]) -> tuple[T, ...]:
        items = []
        while not self._take(closing):
            items.append(read())
        return tuple(items)

    # Queries

    def whole_query(self) -> Query:
        query = self._query()._replace(prologue=self._prologue)
        return query if self._at("") else self._fail()

    def _query(self) -> Query:
        kind, modifier = self._expect("SELECT", "ASK", "CONSTRUCT", "DESCRIBE"), self._take("DISTINCT", "REDUCED")
        template = self._template() if kind == "CONSTRUCT" and self._at("{") else Expression()
        columns = () if self._take("*") else self._clause(self._column)
        dataset = []
        while self._take("FROM"):
            dataset.append(f"FROM {self._take('NAMED')} {self._term()}")
        self._take("WHERE")
        if kind == "CONSTRUCT" and not template.parts:  # the short form: its pattern is its template too
            pattern = self._rest.copy()
            template, self._rest = self._template(), pattern
        where = self._group() if self._at("{") or kind != "DESCRIBE" else Group(())
        keys = self._clause(self._column) if self._take("GROUP") and self._expect("BY") else ()
        having = self._clause(self._call) if self._take("HAVING") else ()
        order = self._clause(self._call) if self._take("ORDER") and self._expect("BY") else ()
        limits = ""
        while keyword := self._take("LIMIT", "OFFSET"):
            limits += f" {keyword} {self._term()}"
        values = self._values() if self._take("VALUES") else None
        graphs = tuple(dict.fromkeys(dataset))
        return _without_star(
            Query(where, kind, modifier, columns, keys, having, order, limits, values, "", template, graphs)
        )

    def _template(self) -> Expression:
        words = [self._expect("{")]
        while words[-1] != "}":
            words.append(self._next())
        return Expression(tuple(words))

    def _clause(self, read: Callable[[], T]) -> tuple[T, ...]:
        items = []
        while not self._at(*_CLAUSES, "GROUP"):
            items.append(read())
        return tuple(items)

    def _column(self) -> Bind:
        """`?x`, `(expression AS ?x)` or an expression."""
        expression = self._call()
        match expression.parts:
            case (str(variable),) | ("(", str(variable), ")") if variable[0] == "?":
                return Bind(Expression(), variable)
            case ("(", *parts, "AS", str(variable), ")"):
                return Bind(Expression(tuple(parts)), variable)
        return Bind(expression, "")

    def _call(self) -> Expression:
        """A term, an expression in brackets, a function's call or an EXISTS."""
        parts: list[str | Group] = []
        depth = 0
        while True:
            token = self._rest[-1]
            parts.append(self._group() if token.word == "{" else self._next())
            depth += (token.word == "(") - (token.word == ")")
            is_called = token.kind in ("keyword", "word") or (token.kind in ("iri", "name") and self._at("("))
            if depth <= 0 and not is_called:
                return Expression(tuple(parts))

    def _values(self) -> Values:
        def cell() -> str:
            return self._take("UNDEF") or self._node()

        if not self._take("("):
            variable, _ = self._term(), self._expect("{")
            return Values((variable,), self._until("}", lambda: (cell(),)))
        variables, _ = self._until(")", self._term), self._expect("{")
        return Values(variables, self._until("}", lambda: self._until(self._expect("(") and ")", cell)))

    # Patterns

    def _group(self, keyword: str = "", graph: str = "") -> Group:
        outer, self._elements = self._elements, []
        self._expect("{")
        self._until("}", self._element)
        elements, self._elements = self._elements, outer
        return Group(tuple(elements), keyword, graph)

    def _element(self) -> None:
        add = self._elements.append
        if self._at("SELECT"):
            add(self._query())
        elif self._at("{"):
            branches = [self._group()]
            while self._take("UNION"):
                branches.append(self._group())
            add(Union(tuple(branches)) if len(branches) > 1 else branches[0])
        elif keyword := self._take("OPTIONAL", "MINUS", "LATERAL", "GRAPH"):
            add(self._group(keyword, self._term() if keyword == "GRAPH" else ""))
        elif self._take("FILTER"):
            add(Filter(self._call()))
        elif self._take("BIND"):
            add(self._column())
        elif self._take("VALUES"):
            add(self._values())
        else:
            known = len(self._elements)
            self._properties(self._node())
            if len(self._elements) == known:
                self._fail()
        self._take(".")

    def _properties(self, subject: str) -> None:
        while self._rest[-1].kind in _TERMS or self._at("A", "(", "^", "!"):
            path = self._path()
            self._object(subject, path)
            while self._take(","):
                self._object(subject, path)
            if not self._at(";"):
                return
            while self._take(";"):
                pass

    def _object(self, subject: str, path: _Path | str) -> None:
        value, reifier = self._node(), ""
        self._elements += self._spelt_out(subject, path, value)
        while self._at("~", "{|"):
            if self._at("~") or not reifier:
                reifier = self._reifier(subject, str(path), value)
            if self._take("{|"):
                self._properties(reifier)
                reifier = self._expect("|}") and ""

    def _node(self) -> str:
        if self._take("["):
            self._properties(node := next(self._hidden))
            self._expect("]")
        elif self._take("("):
            node = _RDF("nil")
            for item in reversed(self._until(")", self._node)):
                rest, node = node, next(self._hidden)
                self._elements += [self._triple(node, _RDF("first"), item), self._triple(node, _RDF("rest"), rest)]
        elif opening := self._take("<<(", "<<"):
            terms = self._node(), self._term(), self._node()
            node = self._triple_term(*terms) if opening == "<<(" else self._reifier(*terms)
            self._expect(")>>", ">>")
        elif (node := self._term()).startswith("_:"):
            return self._blanks[node]
        return node

    def _reifier(self, *terms: str) -> str:
        is_named = self._take("~") and (self._rest[-1].kind in _TERMS or self._at("["))
        reifier = self._node() if is_named else next(self._hidden)
        self._elements.append(self._triple(reifier, _RDF("reifies"), self._triple_term(*terms)))
        return reifier

    def _triple_term(self, *terms: str) -> str:
        term = f"<<( {' '.join(terms)} )>>"
        self._quoted[term] = self._triple(*terms).variables
        return term

    def _triple(self, *terms: str) -> Triple:
        variables = (name for term in terms for name in self._quoted.get(term, [term]) if name[0] == "?")
        return Triple(terms[0], terms[1], terms[2], tuple(variables))

    # Paths

    def _path(self, operator: str = "|") -> _Path | str:
        """Alternatives of sequences of steps."""
        operands: list[_Path | str] = []
        while not operands or self._take(operator):
            operands.append(self._path("/") if operator == "|" else self._step())
        return _Path(operator, tuple(operands)) if len(operands) > 1 else operands[0]

    def _step(self) -> _Path | str:
        if self._take("^"):
            return _Path("^", (self._step(),))
        step: _Path | str
        if self._take("!"):
            excluded = self._until(")", self._excluded) if self._take("(") else (self._excluded(bracketed=False),)
            step = _Path("!", excluded)
        elif self._take("("):
            step, _ = self._path(), self._expect(")")
        else:
            step = self._term()
        return _Path(repeat, (step,)) if (repeat := self._take("*", "+", "?")) else step

    def _excluded(self, bracketed: bool = True) -> str:
        if bracketed:
            self._take("|")
        return self._take("^") + (_RDF("type") if self._take("A") else self._term())

    def _spelt_out(self, subject: str, path: _Path | str, value: str) -> list[Element]:
        if isinstance(path, str) or path.operator in "*+?":
            return [self._triple(subject, str(path), value)]
        if path.operator == "^":
            return self._spelt_out(value, path.operands[0], subject)
        if path.operator == "/":
            stops = [subject, *(next(self._hidden) for _ in path.operands[1:]), value]
            steps = zip(stops, path.operands, stops[1:], strict=False)
            return [element for step in steps for element in self._spelt_out(*step)]
        if path.operator == "|":
            return [Union(tuple(Group(tuple(self._spelt_out(subject, branch, value))) for branch in path.operands))]
        forward = [iri for iri in map(str, path.operands) if iri[0] != "^"]
        backward = [iri[1:] for iri in map(str, path.operands) if iri[0] == "^"]
        branches = [self._any_but(subject, forward, value)] if forward or not backward else []
        branches += [self._any_but(value, backward, subject)] if backward else []
        return [Union(tuple(branches))]

    def _any_but(self, subject: str, excluded: list[str], value: str) -> Group:
        predicate = next(self._hidden)
        tests = (Filter(Expression(("(", predicate, "!=", iri, ")"))) for iri in excluded)
        return Group((self._triple(subject, predicate, value), *tests))
