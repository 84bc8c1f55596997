"""Find the text of a query: a named one, a file, or one that the store itself runs."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kgplugin.errors import InputError
from kgplugin.resources import QUERIES
from kgplugin.store.querying.tokens import form

PLACES = 'VALUES (?place ?standard) { (UNDEF "") }'
"""In a query, it stands for the store's printed places with their standard forms."""


class NamedQuery(NamedTuple):
    name: str
    help: str
    params: dict[str, str]
    text: str


class Lookup(NamedTuple):
    """A parameter that is searched for, and the variable that is bound to what is found."""

    parameter: str
    variable: str
    is_name: bool


def lookups_in(text: str) -> list[Lookup]:
    declared = re.findall(r"^# param (\w+): .* which finds? (every )?\?(\w+)\r?$", text, re.MULTILINE)
    return [Lookup(parameter, variable, not every) for parameter, every, variable in declared]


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


@cache
def internal_query(name: str) -> str:
    """SPARQL that the store itself runs."""
    return (Path(__file__).parent / "rq" / f"{name}.rq").read_text("utf-8")
