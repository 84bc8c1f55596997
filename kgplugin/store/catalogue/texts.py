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
_OUTCOME = ("same", "refused", "doubts", "clashes", "revised")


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
    packed: dict[str, str] = field(default_factory=dict, repr=False, compare=False)
    """Its parts as the store has them, once it has been read or written."""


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
    return masked, replace(basis, reading=Reading(records), doubts=(), packed={})


def text_written(graph: str, document: Document, public: bool) -> Change:
    if public:
        document = replace(document, pages=tuple(replace(page, scan=None) for page in document.pages))
    text = {"passages" if isinstance(document, Passages) else "text": document.text}
    return Change({(TEXTS, graph): node_of(**text, layout=document.layout())})


def basis_written(graph: str, basis: Basis, earlier: Basis | None = None) -> Change:
    """Each part is packed by itself, and only if it is not as it was."""
    for name in ("reading", *_OUTCOME):
        part = getattr(basis, name)
        if earlier and name in earlier.packed and part == getattr(earlier, name):
            basis.packed[name] = earlier.packed[name]
        else:
            row = json.dumps([part.records, part.questions] if name == "reading" else part, separators=(",", ":"))
            basis.packed[name] = base64.b64encode(zlib.compress(row.encode(), 1)).decode()
    return Change({(READINGS, graph): node_of(**basis.packed)})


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
    if "packed" in node:  # formats 1 and 2 have the parts in one row, and format 1 lacks those of the tree
        records, questions, same, refused, *tree = _unpacked(node["packed"])
        reading, parts, packed = _reading(records, questions), dict(*tree, same=same, refused=refused), {}
    elif "reading" in node:
        packed = {name: node[name] for name in ("reading", *_OUTCOME)}
        reading, parts = _reading_in(node["reading"]), {name: _unpacked(node[name]) for name in _OUTCOME}
    else:
        raise NotFound(f"{entry.graph}: the store has no records for this graph")
    return Basis(
        reading,
        parts["same"],
        [(at, value and tuple(value)) for at, value in parts["refused"]],
        tuple(Doubt(*_frozen(row)) for row in parts.get("doubts", ())),
        tuple(Clash(*_frozen(row)) for row in parts.get("clashes", ())),
        [*map(_record, parts.get("revised", ()))],
        packed,
    )


def _unpacked(packed: str) -> Any:
    return json.loads(zlib.decompress(base64.b64decode(packed)))


@lru_cache(maxsize=2)
def _reading_in(packed: str) -> Reading:
    return _reading(*_unpacked(packed))


def _reading(records: list[Any], questions: list[Any]) -> Reading:
    asked = tuple(Question(start, end, guess and _record(guess), row[0]) for start, end, guess, *row in questions)
    return Reading(tuple(map(_record, records)), asked)


def _frozen(row: Any) -> Any:
    return tuple(map(_frozen, row)) if isinstance(row, list) else row


def _record(row: list[Any]) -> Record:
    record = Record(row[0], row[1], row[2], tuple(starmap(Field, row[3])), *row[4:])
    return record._replace(lead_in=(record.lead_in[0], record.lead_in[1])) if record.lead_in else record
