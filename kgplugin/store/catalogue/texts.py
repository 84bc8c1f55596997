"""What is kept beside each graph: its document, and the reading that its facts were made from."""

import base64
import json
import zlib
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import starmap
from typing import Any

from kgplugin.documents import Document
from kgplugin.examples import masked_but
from kgplugin.facts import Clash, Doubt
from kgplugin.garbage_collection import without_collecting
from kgplugin.records import Field, Question, Reading, Record, Span
from kgplugin.store.backends.backend import Backend
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.entries import Entry
from kgplugin.store.catalogue.nodes import READINGS, TEXTS, node_of, readable
from kgplugin.store.errors import NotFound

MASK = "░"


@dataclass(frozen=True)
class Passages(Document):
    """A document in which each character that no fact cites is masked. Offsets, words and boxes stay in place."""

    whole: str = ""

    @cached_property
    def hash(self) -> str:
        return self.whole


@dataclass(frozen=True)
class Basis:
    """What a graph was made from, before the user's corrections."""

    reading: Reading
    same: dict[str, str]
    """The person that each joined mention became."""
    refused: Sequence[tuple[int, tuple[str, int] | None]]
    """The start of a record, with the path and start of its value unless all of it was refused."""
    doubts: Sequence[Doubt] = ()
    """The ties between people that were left in doubt, with the corrections made."""
    clashes: Sequence[Clash] = ()
    revised: Sequence[Record] = ()
    """The records that the tree has added, or has given a name or another parent."""
    packed: str = field(default="", repr=False, compare=False)
    """The reading as the store has it, if it is from there."""


@dataclass(frozen=True)
class StoredText:
    """A graph's document, and where its facts stand."""

    document: Document
    values: tuple[Span, ...]

    @classmethod
    def of(cls, backend: Backend, entry: Entry) -> "StoredText":
        """In a text that has given no fact yet, any passage may hold one."""
        document, records = kept_document(backend, entry), kept_basis(backend, entry).reading.sure()
        values = tuple(sorted((value.start, value.end) for record in records for value in record.fields))
        return cls(document, values or ((0, len(document.text)),))

    def cites(self, span: Span) -> bool:
        """Whether a span has more of a value than a few letters at its edge."""
        near = self.values[max(0, bisect_left(self.values, span) - 1) : bisect_left(self.values, (span[1], 0))]
        return any(min(end, span[1]) - max(start, span[0]) > 3 for start, end in near)


def cited_only(
    document: Document, basis: Basis, corrected: Reading, asserted: Sequence[Record] = ()
) -> tuple[Document, Basis]:
    """For a public store: only the records that give facts, or would if a correction were taken back."""
    if isinstance(document, Passages):
        return document, basis
    cited = [*basis.reading.sure(), *corrected.sure(), *asserted]
    starts = {record.start for record in cited}
    records = tuple(record for record in basis.reading.records if record.start in starts)
    spans = [(record.start, record.end) for record in cited]
    spans += [(value.start, value.end) for record in (*cited, *records) for value in record.fields]
    spans += [record.lead_in for record in cited if record.lead_in]
    masked = Passages(
        masked_but(document.text, spans, MASK), document.name, document.source, document.pages, document.hash
    )
    return masked, replace(basis, reading=Reading(records), doubts=(), packed="")


def text_written(graph: str, document: Document, public: bool) -> Change:
    if public:
        document = replace(document, pages=tuple(replace(page, scan=None) for page in document.pages))
    text = {"passages" if isinstance(document, Passages) else "text": document.text}
    return Change({(TEXTS, graph): node_of(**text, layout=document.layout())})


def basis_written(graph: str, basis: Basis) -> Change:
    """The reading is packed by itself, since a correction changes only the outcome."""
    packed = basis.packed or _packed([basis.reading.records, basis.reading.questions])
    tree = {"doubts": basis.doubts, "clashes": basis.clashes, "revised": basis.revised}
    return Change({(READINGS, graph): node_of(packed=packed, outcome=_packed([basis.same, basis.refused, tree]))})


def _packed(row: list[Any]) -> str:
    return base64.b64encode(zlib.compress(json.dumps(row, separators=(",", ":")).encode(), 1)).decode()


def _unpacked(packed: str) -> list[Any]:
    return list(json.loads(zlib.decompress(base64.b64decode(packed))))


def kept_document(backend: Backend, entry: Entry) -> Document:
    node = readable(backend.node(TEXTS, entry.graph))
    if "layout" not in node:
        raise NotFound(f"{entry.graph}: the store has no document for this graph")
    document = Document.restore(node.get("text") or node["passages"], node["layout"])
    if "text" in node:
        return document
    return Passages(document.text, document.name, document.source, document.pages, entry.document)


@without_collecting()
def kept_basis(backend: Backend, entry: Entry) -> Basis:
    node = readable(backend.node(READINGS, entry.graph))
    if "packed" not in node:
        raise NotFound(f"{entry.graph}: the store has no records for this graph")
    reading, outcome = _reading_in(node["packed"])
    same, refused, *rest = outcome or _unpacked(node["outcome"])
    tree = rest[0] if rest else {}  # format 1 has none
    return Basis(
        reading,
        same,
        [(at, value and tuple(value)) for at, value in refused],
        [Doubt(*_frozen(row)) for row in tree.get("doubts", ())],
        [Clash(*_frozen(row)) for row in tree.get("clashes", ())],
        [*map(_record, tree.get("revised", ()))],
        "" if outcome else node["packed"],
    )


@lru_cache(maxsize=2)
def _reading_in(packed: str) -> tuple[Reading, list[Any]]:
    """With the outcome, which formats 1 and 2 packed after it."""
    records, questions, *outcome = _unpacked(packed)
    asked = tuple(Question(start, end, guess and _record(guess), row[0]) for start, end, guess, *row in questions)
    return Reading(tuple(map(_record, records)), asked), outcome


def _frozen(row: Any) -> Any:
    return tuple(map(_frozen, row)) if isinstance(row, list) else row


def _record(row: list[Any]) -> Record:
    record = Record(row[0], row[1], row[2], tuple(starmap(Field, row[3])), *row[4:])
    return record._replace(lead_in=(record.lead_in[0], record.lead_in[1])) if record.lead_in else record
