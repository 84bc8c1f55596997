"""Give a query's variables their values, on any engine.

A value becomes an RDF term, which the library writes out, in a VALUES block; no text of the user's is ever syntax.
The block goes at the top of each group that matches the variable, because only there does a planner start from it:
pyoxigraph's own `substitutions`, a trailing VALUES and a constant in place of the variable all scan the store.
"""

import re
from collections.abc import Mapping
from contextlib import suppress

import pyoxigraph as ox

from kgplugin.errors import InputError
from kgplugin.store.querying.tokens import form, tokens

Term = ox.NamedNode | ox.Literal
Value = Term | str | int | float | bool
Bindings = Mapping[str, Value | list[Value]]

_QUOTE, _STRING = '"', "^^<http://www.w3.org/2001/XMLSchema#string>"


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


class _Group:
    """What stands between a pair of braces."""

    def __init__(self, start: int, parent: "_Group | None", opener: str, takes_values: bool) -> None:
        self.start, self.parent, self.opener, self.takes_values = start, parent, opener, takes_values
        self.matched: set[str] = set()
        self.assigned: set[str] = set()
        self.used: set[str] = set()
        self.parentheses = 0

    def within(self, other: "_Group") -> bool:
        return self is other or bool(self.parent and self.parent.within(other))

    def required(self) -> "_Group":
        """The group whose rows an OPTIONAL here would extend, or this one."""
        if self.parent is None or self.opener == "EXISTS" or not self.takes_values:
            return self
        outer = self.parent.required()
        return outer if self.opener == "OPTIONAL" or outer is not self.parent else self


def bound(text: str, bindings: Bindings) -> str:
    """The query with its variables held to the values. A list gives alternatives. Line numbers stay."""
    top, *groups = _groups(text)
    where = next((group for group in groups if group.takes_values), None)
    inserts: list[tuple[int, str]] = []
    for given, value in bindings.items():
        name = given.lstrip("?$")
        if not any(name in group.used for group in (top, *groups)):
            known = sorted({name for group in (top, *groups) for name in group.used})
            raise InputError(f"the query has no variable {name}: it has {', '.join(known) or 'none'}")
        if name in top.assigned:
            raise InputError(f"{name} is computed from the rows of the query, and cannot be bound")
        # A doubled backslash before `u` would be an escape to an engine that undoes them first.
        terms = [str(term_of(own)) for own in (value if isinstance(value, list) else [value])]
        terms = [re.sub(r"\\\\([uU])", lambda u: rf"\\\u{ord(u[1]):04X}", term) for term in terms]
        values = f" VALUES ?{name} {{ {' '.join(terms)} }} "
        if where is None:
            inserts.append((len(text), f"\n{values}"))
        elif any(name in group.assigned for group in groups):
            inserts.append((where.start, f" FILTER(?{name} IN ({', '.join(terms)})) "))
        else:
            matching = [group for group in groups if group.takes_values and name in group.matched]
            testing = [
                group
                for group in groups
                if group.takes_values and name in group.used and not any(own.within(group) for own in matching)
            ]
            inserts += [(group.start, values) for group in matching]
            if f"STR(?{name})" in text and not values.isascii():  # Virtuoso's STR garbles an untyped constant
                values = f" VALUES ?{name} {{ {' '.join(own + _STRING * own.endswith(_QUOTE) for own in terms)} }} "
            inserts += [(group.start, values) for group in testing or ([] if matching else [where])]
            extended = {group.required() for group in matching}.difference(matching)
            inserts += [(group.start, f" FILTER(BOUND(?{name})) ") for group in extended]
    for at, insert in sorted(inserts, reverse=True):
        text = text[:at] + insert + text[at:]
    return text


def _groups(text: str) -> list[_Group]:
    """The query itself, then each group in order."""
    group = _Group(0, None, "", takes_values=False)
    groups, before, data = [group], "", False
    template = form(text)[0] == "CONSTRUCT"
    for token in tokens(text):
        word = token[0].upper()
        if word == "{":
            group = _Group(token.end(), group, before, takes_values=not (data or template))
            groups.append(group)
            data = template = False
        elif word == "}":
            group = group.parent or group
        elif word in ("(", ")"):
            group.parentheses += 1 if word == "(" else -1
        elif word == "VALUES":
            data = True
        elif word == "SELECT":
            group.takes_values = False
        elif token.lastgroup == "variable":
            name = token[0][1:]
            group.used.add(name)
            if before == "AS":
                group.assigned.add(name)
            elif not group.parentheses:
                group.matched.add(name)
        before = word
    return groups
