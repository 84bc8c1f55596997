"""What is indexed, and what a search gives back."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

KINDS = ("person", "entry", "publication", "text")
EVERY = "*"
"""A word that each thing has, by which a search for nothing lists them all."""


class Slot(IntEnum):
    """Where in an item a word stands."""

    NAME = 0
    """But for a person's surname."""
    OTHER_NAME = 1
    """A married or another name."""
    VALUE = 2
    RELATIVE = 3
    LINE = 4
    """A word of the text that gives no fact."""
    CITED = 5
    """A word of the text that an item has as a value."""
    NEXT_LINE = 6
    BIRTH = 7
    BAPTISM = 8
    MARRIAGE = 9
    RESIDENCE = 10
    DEATH = 11
    BURIAL = 12
    SURNAME = 13


class Reach(IntEnum):
    """How far a search that has found little may widen."""

    CLOSE = 0
    WIDE = 1
    """To badly misread words, parts of words, and initials."""
    PARTIAL = 2
    """To all but one of three or more words."""


class Hit(NamedTuple):
    kind: str
    iri: str
    """Of the thing, or for a line of text, of its span."""
    label: str
    """A name, or the opening words."""
    years: str = ""
    detail: str = ""
    """What tells it from its namesakes: parents, spouses and birthplace, or a trade and an address."""
    graph: str = ""
    source: str = ""
    """The document's title, or else its file's name."""
    page: str = ""
    is_exact: bool = True
    """Whether it has every word as it was typed, apart from case, accents and punctuation."""

    @property
    def description(self) -> str:
        """On one line, for a choice between namesakes."""
        return " · ".join(filter(None, (self.label, self.years, self.detail, self.source)))


class Item(NamedTuple):
    hit: Hit
    words: list[tuple[Slot, list[str]]]
    name_length: int = 0
    """In words. Of two names that hold the words sought, the shorter is the better match."""
    prominence: int = 0
    """How much is known of it, which orders equal matches."""


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    """One page, the best first."""
    total: int
    """On all pages."""
    counts: dict[str, int]
    """Of each kind, whichever kind was asked for."""
    page: int
    pages: int
