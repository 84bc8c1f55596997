"""Look into SPARQL text, as far as its tokens tell."""

import re
from collections.abc import Iterator

DEEPEST = 100
"""Brackets of any kind, one inside another."""
LONGEST = 2000
"""Terms and keywords of one query or update operation, not counting lists of data."""

_TOKEN = (
    r"(?P<comment>#[^\n\r]*)"
    r"""|(?P<string>(?:'''(?:[^'\\]|\\.|'(?!''))*+'''|\"\"\"(?:[^"\\]|\\.|"(?!""))*+\"\"\""""
    r"""|'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
    r"(?:@[\w-]+|\^\^(?:<[^<>\s]*+>|[\w:-]+))?)"
    r"""|(?P<iri><[^<>"{}|^`\x00-\x20]*+>)"""
    r"|(?P<variable>[?$]\w+)"
    r"|(?P<word>(?:[\w:%@]|\\\S|[-+]\d)(?:[\w:%-]|\\\S|\.(?=[\w:%-]))*+)"
    r"|(?P<mark><<|>>|\S)"
)
COUNTING = frozenset(["COUNT", "SUM", "AVG", "GROUP_CONCAT"])
_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")


def tokens(text: str) -> Iterator[re.Match[str]]:
    """All but the comments. `lastgroup` is string, iri, variable, word or mark."""
    return (token for token in re.finditer(_TOKEN, text, re.DOTALL) if token.lastgroup != "comment")


def form(text: str) -> tuple[str, int]:
    """The kind of query, and where its prologue ends."""
    found = ((token[0].upper(), token.start()) for token in tokens(text) if token[0].upper() in _FORMS)
    return next(found, ("", 0))


def names_dataset(text: str) -> bool:
    return "from" in text.lower() and any(token[0].upper() == "FROM" for token in tokens(text))


def may_repeat(text: str) -> bool:
    """False if the query would give the same answer however often a triple is matched."""
    said = " ".join(text.upper().split()).replace("SELECT DISTINCT", "")
    return any(word in said for word in ("SELECT", *COUNTING))


def guard(text: str, *, update: bool = False, base_iri: str | None = None) -> None:
    """Raise `InputError` for SERVICE, LOAD, deep nesting and long chains. Nothing is run."""
    is_large = len(text) > LONGEST or sum(map(text.count, "([{<")) > DEEPEST
    if is_large or any(word in text.lower() for word in ("service", "load", "\\u")):
        from kgplugin.store.querying.guard import check

        check(text, update, base_iri)
