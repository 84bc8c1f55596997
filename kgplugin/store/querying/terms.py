"""Convert between RDF terms and Python values."""

from collections.abc import Iterator
from typing import Any

import pyoxigraph as ox

from kgplugin.errors import InputError

Row = dict[str, Any]

_XSD = "http://www.w3.org/2001/XMLSchema#"
_NATIVE: dict[str, Any] = {
    f"{_XSD}integer": int,
    f"{_XSD}int": int,
    f"{_XSD}decimal": float,
    f"{_XSD}double": float,
    f"{_XSD}float": float,
    f"{_XSD}boolean": lambda text: text in ("true", "1"),
}


def checked_iri(iri: str, what: str = "graph") -> ox.NamedNode:
    try:
        return ox.NamedNode(iri)
    except ValueError:
        raise InputError(f"{iri}: a {what} is named by an absolute IRI, such as https://example.org/{what}/") from None


def native(term: object) -> Any:
    """A number or truth value as such; any other literal, and an IRI, as a string. Unbound is None."""
    if isinstance(term, ox.Literal):
        try:
            return _NATIVE.get(term.datatype.value, str)(term.value)
        except ValueError:
            return term.value
    return term.value if isinstance(term, ox.NamedNode) else term and str(term)


def rows_of(solutions: ox.QuerySolutions) -> Iterator[Row]:
    names = [variable.value for variable in solutions.variables]
    return (dict(zip(names, map(native, solution), strict=True)) for solution in solutions)
