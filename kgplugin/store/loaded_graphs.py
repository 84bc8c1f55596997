"""Look into what has been loaded: the graphs, and the document, shape and records behind each."""

import re
from collections.abc import Container, Iterable
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from kgplugin import facts
from kgplugin.documents import Document
from kgplugin.examples import Example
from kgplugin.facts import DEFAULT_BASE, Naming, Violation
from kgplugin.records import SURE, Reading, Record
from kgplugin.shapes import Shape
from kgplugin.store.backends.folder import Folder
from kgplugin.store.catalogue.corrections import Corrected, Correction, kept_corrections
from kgplugin.store.catalogue.entries import Catalogue, Entry
from kgplugin.store.catalogue.examples import Lesson, kept_lessons
from kgplugin.store.catalogue.nodes import digest
from kgplugin.store.catalogue.shapes import KeptShapes, ShapeName
from kgplugin.store.catalogue.texts import MASK, Basis, Passages, kept_basis, kept_document
from kgplugin.store.errors import NotFound
from kgplugin.store.triple_store import TripleStore

if TYPE_CHECKING:
    from kgplugin.store.backends import Where


class StoredRecord(NamedTuple):
    iri: str
    """Of this record's mention. Corrections are made on it."""
    record: Record
    checked: bool
    subject: str
    """The IRI that has its facts: another where the book's mentions of one person were joined."""


class LoadedGraphs(TripleStore):
    """Wherever a graph is asked for, the IRI of its document or of anything in it, or its file's name, will do."""

    def __init__(self, where: "Where", base: str | None = None, *, create: bool = True) -> None:
        super().__init__(where, create=create)
        self._base = base and Naming(base).base
        self._catalogue, self._shapes = Catalogue(self.backend), KeptShapes(self.backend)
        # An entry changes whenever its graph does, so it is a safe key.
        self._document = lru_cache(maxsize=4)(self._restored)
        self._bases: dict[tuple[str, datetime], Basis] = {}
        self._records = lru_cache(maxsize=4)(self._stored_records)
        if self._base:
            self._catalogue.settled(self._base)

    @property
    def base(self) -> str:
        """What every IRI that is minted here begins with."""
        return self._base or self._catalogue.base() or DEFAULT_BASE

    @property
    def uploads(self) -> Path:
        """Where submitted files are kept."""
        if isinstance(self.backend, Folder):
            return self.backend.path / "uploads"
        return Path.home() / ".kgplugin" / digest(re.sub(r"//[^/]*@", "//", self.where or ""))[:12] / "uploads"

    def graphs(self, names: Iterable[str] | str | None = None) -> list[Entry]:
        """The catalogue's entries: those named, each once, or else all."""
        named = dict.fromkeys(map(self.entry, [names] if isinstance(names, str) else names or ()))
        return [*named] or self._catalogue.entries()

    def entry(self, graph: str) -> Entry:
        return self._catalogue.find(graph)

    def naming(self, graph: str) -> Naming:
        entry = self.entry(graph)
        return Naming(self.base, entry.source_id, entry.graph)

    def document(self, graph: str) -> Document:
        """Unless the entry says `whole_text`, what no fact cites is masked."""
        return self._document(self.entry(graph).of_document)

    def basis(self, entry: Entry) -> Basis:
        """What the graph was made from."""
        return self._keep_basis(entry, self._bases.get(entry.edition) or kept_basis(self.backend, entry))

    def _keep_basis(self, entry: Entry, basis: Basis) -> Basis:
        others = [(edition, kept) for edition, kept in [*self._bases.items()] if edition[0] != entry.graph]
        self._bases = dict([*others[-3:], (entry.edition, basis)])
        return basis

    def _restored(self, entry: Entry) -> Document:
        """An uploaded file's page images move with the store."""
        document = kept_document(self.backend, entry)
        pages = []
        for page in document.pages:
            if page.scan and (path := Path(page.scan.path)).parent.parent.name == "uploads" and not path.exists():
                page = replace(page, scan=page.scan._replace(path=str(self.uploads.joinpath(*path.parts[-2:]))))
            pages.append(page)
        return replace(document, pages=tuple(pages))

    def shape(self, graph: str) -> Shape:
        """The shape that made the graph."""
        entry = self.entry(graph)
        if not entry.shape:
            raise NotFound(f"{entry.graph}: was made by {entry.made_by}, with no shape")
        return self._shapes.by_hash(entry.shape, entry.shape_hash)

    def find_shape(self, shape: ShapeName, *, files: bool = True) -> Shape:
        """The shape that a load would use now: by name, file, Turtle text or graph, as it has grown in this store."""
        return self._shapes.choose(shape, files).shape

    def shapes(self) -> list[str]:
        """The names of the shapes that the store keeps."""
        return self._shapes.names()

    def lessons(self, shape: str | Shape | None = None) -> list[Lesson]:
        """The examples with their ids, oldest first."""
        return kept_lessons(self.backend, shape.name if isinstance(shape, Shape) else shape)

    def examples(self, shape: str | Shape | None = None) -> list[Example]:
        return [lesson.example for lesson in self.lessons(shape)]

    def corrections(self, graph: str | None = None) -> list[Correction]:
        """Oldest first."""
        return kept_corrections(self.backend, *([self.entry(graph).graph] if graph else ()))

    def corrected(self, entry: Entry) -> Corrected:
        """The graph's last reading, with the user's corrections laid over it."""
        corrections = kept_corrections(self.backend, entry.graph)
        lessons = self.lessons(entry.shape) if corrections else ()
        return Corrected(self.basis(entry).reading, entry.document, corrections, lessons)

    def reading(self, graph: str) -> Reading:
        """Every record and question as of the last load, doubtful values included, with the corrections made."""
        return self.corrected(self.entry(graph)).reading

    def records(self, graph: str, *, doubtful: bool = False) -> list[StoredRecord]:
        """The records as they were written, or with `doubtful`, all that was read."""
        entry = self.entry(graph)
        corrections = kept_corrections(self.backend, entry.graph)
        return [*self._records(entry, doubtful, *corrections, *(self.lessons(entry.shape) if corrections else ()))]

    def _stored_records(self, entry: Entry, doubtful: bool, *_cache_key: object) -> list[StoredRecord]:
        return self.records_at(entry, None, doubtful)

    def records_at(self, entry: Entry, starts: Container[int] | None, doubtful: bool = False) -> list[StoredRecord]:
        """Those with these starts, or else all."""
        corrected, basis, naming = self.corrected(entry), self.basis(entry), self.naming(entry.graph)
        refused, stored = set(() if doubtful else basis.refused), []
        read = corrected.reading.records if doubtful else corrected.reading.sure()
        wanted = ([one for one in some if starts is None or one.start in starts] for some in (read, basis.revised))
        records = _revised(*wanted)
        for record in filter(None, map(self.shape(entry.graph).pruned, records)):  # a check may have a removed blank
            if (record.start, None) not in refused:
                fields = tuple(field for field in record.fields if (record.start, field[:2]) not in refused)
                iri = naming.record_iri(entry.document, entry.shape, record.start)
                checked = record.start in corrected.checked
                stored.append(StoredRecord(iri, record._replace(fields=fields), checked, basis.same.get(iri, iri)))
        return stored

    def person_of(self, mention: str) -> str:
        """The IRI that has a mention's facts. Empty if a text has lost the mention."""
        try:
            return self.basis(self.entry(mention)).same.get(mention, mention) if facts.record_of(mention) else mention
        except NotFound:
            return ""

    def annotation(self, span: str) -> dict[str, Any]:
        """The Web Annotation of a span's IRI: its text, its citation, and its pages and boxes."""
        if not (found := facts.span_of(span)):
            raise NotFound(f"{span}: not the IRI of a span")
        document, (_, start, end) = self.document(span), found
        if not start <= end <= len(document.text):
            raise NotFound(f"{span}: the text has only {len(document.text)} characters")
        annotation = facts.annotation(document, start, end, self.naming(span))
        if isinstance(document, Passages):
            quote = next(selector for selector in annotation["target"][0]["selector"] if "exact" in selector)
            if MASK in quote["exact"]:
                raise NotFound(f"{span}: the store has only the cited passages of this document")
            quote["prefix"], quote["suffix"] = quote["prefix"].rpartition(MASK)[2], quote["suffix"].partition(MASK)[0]
        return annotation

    def validate(self, graphs: Iterable[str] | str | None = None) -> list[Violation]:
        """What pySHACL finds wrong in the graphs, each against the shape that made it."""
        shaped = (entry.graph for entry in self.graphs(graphs) if entry.shape)
        return [fault for graph in shaped for fault in facts.validate(self.backend.nquads(graph), self.shape(graph))]


def _revised(records: Iterable[Record], revisions: Iterable[Record]) -> list[Record]:
    """With the records that the tree has added, and the names and parents that it has given."""
    by_start = {record.start: record for record in records}
    for revision in revisions:
        read = by_start.get(revision.start, revision)
        asserted = {field[:3]: field._replace(confidence=max(field.confidence, SURE)) for field in revision.fields}
        added = [field for place, field in asserted.items() if all(place != old[:3] for old in read.fields)]
        fields = [old if old.confidence >= SURE else asserted.get(old[:3], old) for old in read.fields]
        read = read._replace(fields=(*added, *fields))
        if revision.parent != read.sure_parent:
            read = read._replace(parent=revision.parent, parent_confidence=1.0, lead_in=revision.lead_in)
        by_start[revision.start] = read
    return [by_start[start] for start in sorted(by_start)]
