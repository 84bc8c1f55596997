"""The true tree of a book, from an outline that gives each descendant's name and line (see docs/training.md)."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from kgplugin.documents import open_document
from kgplugin.errors import InputError
from kgplugin.records import Span


@dataclass(eq=False)
class Descendant:
    mentions: list[Span] = field(default_factory=list)
    parent: "Descendant | None" = None


@dataclass
class Book:
    name: str
    text: str
    people: list[Descendant]
    is_whole: bool = False
    """Whether every mention of every descendant is known."""


def outlined(path: Path) -> Book:
    """The text lies beside the outline, or in ../books."""
    beside = path.with_suffix(".txt")
    text = open_document(beside if beside.exists() else path.parents[1] / "books" / beside.name).text
    starts = [0, 0, *(line_end.end() for line_end in re.finditer("\n", text))]
    people: list[Descendant] = []
    above: list[tuple[int, Descendant]] = []
    for row in path.read_text("utf-8").splitlines():
        if row.strip() and not row.lstrip().startswith("#"):
            indent = len(row) - len(row.lstrip())
            above = [level for level in above if level[0] < indent]
            places = (mention.split(None, 1) for mention in row.split(" = "))
            mentions = [_span(text, starts[int(line)], quotation, path) for line, quotation in places]
            people.append(Descendant(mentions, above[-1][1] if above else None))
            above.append((indent, people[-1]))
    return Book(path.stem, text, people)


def _span(text: str, start: int, quotation: str, path: Path) -> Span:
    """Of the quotation, or of the part of it that is in <angle brackets>."""
    parts = re.split("[<>]", quotation.strip() if "<" in quotation else f"<{quotation.strip()}>")
    pattern = "{}({}){}".format(*(r"\s+".join(map(re.escape, part.split(" "))) for part in parts))
    if not (found := re.compile(pattern).search(text, start, start + 2000)):
        raise InputError(f"{path}: {quotation!r} is not at its line")
    return found.span(1)
