"""The named queries, and the rows that answer a query."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyoxigraph as ox

from kgplugin.errors import InputError
from kgplugin.resources import QUERIES
from kgplugin.store.querying.sparql import form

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


class NamedQuery(NamedTuple):
    name: str
    help: str
    params: dict[str, str]
    text: str


def named_queries() -> dict[str, NamedQuery]:
    found = {}
    for path in sorted(QUERIES.glob("*.rq")):
        text = path.read_text("utf-8")
        lines = text.splitlines()
        params = [line.removeprefix("# param ").partition(": ") for line in lines if line.startswith("# param ")]
        found[path.stem] = NamedQuery(path.stem, lines[0].lstrip("# "), {p[0]: p[2] for p in params}, text)
    return found


def query_text(query: str | Path) -> str:
    """The SPARQL of a named query, of a file, or as given."""
    if isinstance(query, str):
        if query.replace("-", "_").isidentifier() and (named := QUERIES / f"{query}.rq").is_file():
            return named.read_text("utf-8")
        if "{" in query or (form(query)[0] and "<" in query) or "\n" in query:
            return query
        if not Path(query).suffix and not Path(query).exists():
            if form(query)[0]:
                return query
            raise InputError(f"{query}: no such query: give SPARQL, a file, or one of {', '.join(named_queries())}")
    from kgplugin.documents import read_text

    return read_text(query)


def own_query(name: str) -> str:
    """SPARQL that the store itself runs."""
    return (Path(__file__).parent / "rq" / f"{name}.rq").read_text("utf-8")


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
