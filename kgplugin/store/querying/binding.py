"""Give a query's variables their values, on any engine.

A value becomes an RDF term, which the library writes out, so no text of the user's is ever syntax. It goes in a VALUES
block at the top of each group that needs it, because only there does a planner start from it: pyoxigraph's own
`substitutions`, a trailing VALUES and a constant in place of the variable all scan the store.

Three cases differ. A variable that the query computes is tested against the value. One that only an OPTIONAL matches
must be bound, so that no row gets a value that it lacks. And after grouping, the value stands for the variable.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

import pyoxigraph as ox

from kgplugin.errors import InputError
from kgplugin.store.querying.guard import LONGEST, too_long
from kgplugin.store.querying.parser import parse
from kgplugin.store.querying.syntax import (
    HIDDEN,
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
    leaves,
    plain_columns,
)

Term = ox.NamedNode | ox.Literal
Value = Term | str | int | float | bool
Bindings = Mapping[str, Value | list[Value]]

_STRING = "^^<http://www.w3.org/2001/XMLSchema#string>"


def term_of(value: Value) -> Term:
    """A string is read as on the command line: an IRI, a whole number, or text, which quotes can force."""
    if isinstance(value, ox.NamedNode | ox.Literal):
        return value
    if isinstance(value, str):
        if re.fullmatch(r"<.*>|(https?://|urn:).*", value):
            with suppress(ValueError):
                return ox.NamedNode(value.removeprefix("<").removesuffix(">"))
        if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", value):
            return ox.Literal(int(value))
        if quoted := re.fullmatch(r'"(.*)"(?:@([A-Za-z]{2,3}(?:-[A-Za-z]{2,4})?))?', value, re.DOTALL):
            return ox.Literal(quoted[1], language=quoted[2])
    return ox.Literal(value)


def written(term: Term) -> str:
    """As SPARQL. A doubled backslash before `u` would be an escape to an engine that undoes them first."""
    return re.sub(r"\\\\([uU])", lambda u: rf"\\\u{ord(u[1]):04X}", str(term))


def bound(text: str, bindings: Bindings) -> Query:
    """The query with its variables held to the values. A list gives alternatives."""
    query, known = parse(text), _variables(text)
    for name, value in bindings.items():
        if (variable := f"?{name.lstrip('?$')}") not in known:
            names = ", ".join(sorted(other[1:] for other in known))
            raise InputError(f"the query has no variable {variable[1:]}: it has {names or 'none'}")
        terms = [written(term_of(alternative)) for alternative in (value if isinstance(value, list) else [value])]
        terms = [*dict.fromkeys(terms)]
        if f"STR({variable})" in text and variable not in in_scope(query.where):  # Virtuoso's STR garbles these
            terms = [term + _STRING if term.endswith('"') and not term.isascii() else term for term in terms]
        query = _Binder(variable, terms).query(query)
    return query


@lru_cache(maxsize=64)
def _variables(text: str) -> set[str]:
    return {leaf for leaf in leaves(parse(text)) if leaf[:1] == "?" and leaf[1:] and not leaf.startswith(HIDDEN)}


class _Binder:
    def __init__(self, variable: str, terms: list[str]) -> None:
        self._variable, self._terms = variable, terms
        self._values = Values((variable,), tuple((term,) for term in terms))

    def query(self, query: Query) -> Query:
        query = query.with_expressions(self._expression)
        if any(bind.variable == self._variable and bind.expression.parts for bind in (*query.columns, *query.keys)):
            return self._computed(query)
        if query.is_grouped and self._variable not in in_scope(*query.keys):
            if len(self._terms) == 1:
                query = query.with_expressions(lambda expression: _replaced(expression, self._variable, *self._terms))
            elif self._variable in leaves(tuple(query.expressions)) and self._variable not in in_scope(query.where):
                query = query._replace(keys=(*query.keys, *plain_columns([self._variable])))
        is_needed = self._variable in leaves(query._replace(where=Group(())))
        return query._replace(where=self._group(query.where, is_needed))

    def _computed(self, query: Query) -> Query:
        """Test the expression that SELECT or GROUP BY gives the variable, before any LIMIT."""
        test, is_key = self._is_among(), self._variable in in_scope(*query.keys)
        for bind in reversed(query.keys if is_key else query.columns):
            if bind.expression.parts and bind.variable:
                test = _replaced(test, bind.variable, *bind.expression.parts)
            if len(test.parts) > LONGEST:
                raise too_long()
        where = self._group(query.where)
        if query.is_grouped and not is_key:
            return query._replace(where=where, having=(*query.having, test))
        return query._replace(where=Group((*where.elements, Filter(test))))

    def _group(self, group: Group, is_needed: bool = False) -> Group:
        """`is_needed` says that the query uses the variable outside this group."""
        elements = tuple(map(self._element, group.elements))
        if any(map(self._assigns, elements)):
            elements += (Filter(self._is_among()),)
        elif any(self._matches(element) for element in elements):
            elements = (self._values, *elements)
        elif any(map(self._may_match, elements)):
            elements += (Filter(Expression(("BOUND", "(", self._variable, ")"))),)
        elif self._lacks(elements, is_needed):
            elements = (self._values, *elements)
        return group._replace(elements=elements)

    def _element(self, element: Element) -> Element:
        match element:
            case Filter() | Bind():
                return element._replace(expression=self._expression(element.expression))
            case Group():
                return self._group(element)
            case Union():
                return Union(tuple(map(self._group, element.branches)))
            case Query():
                return self.query(element)
        return element

    def _expression(self, expression: Expression) -> Expression:
        return expression.with_groups(self._group)

    def _is_among(self) -> Expression:
        return Expression(("(", self._variable, "IN", "(", ", ".join(self._terms), ")", ")"))

    def _assigns(self, element: Element) -> bool:
        """Whether a BIND in it computes the variable."""
        match element:
            case Union():
                return any(map(self._assigns, element.branches))
            case Group():
                return element.keyword != "MINUS" and any(map(self._assigns, element.elements))
        return isinstance(element, Bind) and element.variable == self._variable

    def _matches(self, element: Element) -> bool:
        if isinstance(element, Group):
            return element.graph == self._variable
        return isinstance(element, Triple | Values) and self._variable in element.variables

    def _may_match(self, element: Element) -> bool:
        """Whether it is an OPTIONAL that matches the variable, and does not only test it."""
        return isinstance(element, Group) and element.keyword == "OPTIONAL" and self._is_matched_in(element)

    def _is_matched_in(self, element: Element) -> bool:
        match element:
            case Union():
                return any(map(self._is_matched_in, element.branches))
            case Group() if element.graph != self._variable:
                return element.keyword != "MINUS" and any(map(self._is_matched_in, element.elements))
            case Query():
                return self._variable in in_scope(element)
        return element is not self._values and self._matches(element)

    def _lacks(self, elements: tuple[Element, ...], is_needed: bool) -> bool:
        """Whether the variable would be unbound where a BIND, a FILTER or the query uses it."""
        for element in elements:
            if self._always_binds(element):
                return False
            if isinstance(element, Filter | Bind) and self._variable in element.expression.words:
                is_needed = True
                if isinstance(element, Bind):
                    break
        return is_needed

    def _always_binds(self, element: Element) -> bool:
        match element:
            case Union():
                return all(map(self._always_binds, element.branches))
            case Group():
                return element.keyword not in ("OPTIONAL", "MINUS") and any(map(self._always_binds, element.elements))
            case Query():
                return self._variable in in_scope(element)
        return element is self._values


def _replaced(expression: Expression, variable: str, *value: str | Group) -> Expression:
    parts: list[str | Group] = []
    for part in expression.parts:
        if part != variable:
            parts.append(part)
        elif parts[-2:] == ["BOUND", "("]:
            parts[-2:] = ["COALESCE", "(", "true"]
        else:
            parts += ["(", *value, ")"]
    return Expression(tuple(parts))
