"""Every IRI that facts are written with, and the way back. Each follows from its inputs alone."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from kgplugin.errors import InputError
from kgplugin.shapes import steps_of
from kgplugin.shapes.vocabulary import is_iri

DEFAULT_BASE = "https://kgplugin.example/"
READ = "https://w3id.org/kgplugin/read/"
"""Followed by a property's IRI, it ties a span to the thing that the span gives that property of."""
INFERRED = "https://w3id.org/kgplugin/inferred/"
"""The same, for a span that the value only follows from."""
BLOCK = 1000
"""Characters. A span finds its page through the block that it starts in, which costs no quad for each fact."""

_SPAN = re.compile(r".*document/([0-9a-f]{32})#char=(\d{1,12}),(\d{1,12})")
_DOCUMENT = re.compile(r".*(?:document|record)/([0-9a-f]{32})(?:[#/].*)?")
_RECORD = re.compile(r".*record/([0-9a-f]{32})/[^/]*/(\d{1,12})(?:/.*)?")


def step_key(name: str, index: int) -> str:
    """What a step of a label path adds to the IRI of a record."""
    return f"/{quote(name, safe='')}" + (f".{index}" if index > 1 else "")


@dataclass(frozen=True)
class Naming:
    """Documents are given by their hash, and shapes by their name."""

    base: str = DEFAULT_BASE
    source: str | None = None
    """The id of the book that the text is a reading of. Without one, the text is its own source."""
    graph: str | None = None
    """The user's own name for the graph."""

    def __post_init__(self) -> None:
        if not is_iri(self.base) or "#" in self.base:
            raise InputError(f"{self.base!r} cannot be a base: give an IRI with no #, such as https://example.org/kg/")
        if self.graph is not None and not is_iri(self.graph):
            raise InputError(f"{self.graph!r} cannot name a graph: give an IRI, such as https://example.org/kg/book")
        if not self.base.endswith(("/", ":")):
            object.__setattr__(self, "base", self.base + "/")

    def document_iri(self, document: str) -> str:
        return f"{self.base}document/{document}"

    def span_iri(self, document: str, start: int, end: int) -> str:
        return f"{self.document_iri(document)}#char={start},{end}"

    def source_iri(self, document: str) -> str:
        return f"{self.base}source/{quote(self.source or document, safe='')}"

    def graph_iri(self, document: str, shape: str) -> str:
        return self.graph or f"{self.base}graph/{quote(self.source or document, safe='')}/{quote(shape, safe='')}"

    def records_iri(self, document: str, shape: str) -> str:
        """What the IRIs of a document's records begin with."""
        return f"{self.base}record/{document}/{quote(shape, safe='')}/"

    def record_iri(self, document: str, shape: str, start: int, path: str = "") -> str:
        """The thing that a record describes, or one inside it: `path` may be `Marriage[2].Spouse`."""
        steps = "".join(step_key(*step) for step in steps_of(path)) if path else ""
        return f"{self.records_iri(document, shape)}{start}{steps}"


def span_of(iri: str) -> tuple[str, int, int] | None:
    """The document's hash, the start and the end."""
    return (found[1], int(found[2]), int(found[3])) if (found := _SPAN.fullmatch(iri)) else None


def document_of(iri: str) -> str | None:
    """The hash in the IRI of a document, a span or a thing."""
    return found[1] if (found := _DOCUMENT.fullmatch(iri)) else None


def record_of(iri: str) -> tuple[str, int] | None:
    """The document's hash, and the start of the record that a thing is named after."""
    return (found[1], int(found[2])) if (found := _RECORD.fullmatch(iri)) else None


def place_in_book(iri: str) -> tuple[int, int, str]:
    """A key to sort by: the record's start; then `Marriage` before `Marriage.2`, and that before `Marriage.10`."""
    return named[1] if (named := record_of(iri)) else 0, len(iri), iri
