"""What a user set right. Corrections live apart from the facts, and are laid over every new reading.

A correction holds on to its record by a quotation, so it survives another reader and another text of the source.
"""

import time
import uuid
from bisect import bisect_right
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import pyoxigraph as ox

from kgplugin.documents import Document
from kgplugin.examples import Example
from kgplugin.facts import Decision, Guesses, Naming
from kgplugin.facts.kinship.ties import Kind
from kgplugin.records import SURE, Field, Question, Reading, Record, Span, without_citations
from kgplugin.store.backends.backend import BATCH, KG, OWN, Backend
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.entries import Entry
from kgplugin.store.catalogue.examples import Lesson, quotation
from kgplugin.store.catalogue.nodes import CORRECTIONS, from_node, node_of, now
from kgplugin.store.catalogue.texts import MASK

OF_PEOPLE = ("same", "different")
"""The corrections that may join two graphs, and that links obey."""
TIES: dict[str, tuple[bool, Kind]] = {
    "same": (True, "same"),
    "different": (False, "same"),
    "parent": (True, "parent"),
    "not parent": (False, "parent"),
}
"""The corrections that are a yes or a no on a tie between two people."""
NAME = "(name)"
"""In the anchor of a tie, the path of the person's name, and the kind of a record that is only that name."""
_NO_QUOTATION = Example("", 0, "", ())


@dataclass(frozen=True)
class Anchor:
    """A record, or a person in one, that a correction is about."""

    graph: str = ""
    """Empty for someone else's observation, of which only the IRI is known."""
    shape: str = ""
    example: Example = _NO_QUOTATION
    """The record, with the fields that the correction speaks of. For a tie, that may be the person's name."""
    step: str = ""
    """What the IRI of a thing inside the record adds to the record's."""
    subject: str = ""
    """The thing's IRI in the graph as it is now. Empty if the present text lacks the quotation."""
    carried: bool = False
    """Whether the user saw another text of the record than this one."""

    @property
    def record(self) -> Record:
        return self.example.records[0]

    def __str__(self) -> str:
        return quotation(self.example) if self.graph else self.subject


@dataclass(frozen=True)
class Correction:
    id: str
    kind: str
    by: str
    time: str
    order: int
    anchors: tuple[Anchor, ...]
    """The record; then its new parent, or the other person. For a name, the person's other mentions."""
    rests_on: str = ""
    """The ids of the examples that labelled those records at the time, with spaces between them."""

    @classmethod
    def of(cls, kind: str, by: str, anchors: Iterable[Anchor], rests_on: str = "") -> "Correction":
        return cls(uuid.uuid4().hex[:12], kind, by, now(), time.time_ns() // 1000, tuple(anchors), rests_on)

    @property
    def subjects(self) -> tuple[str, ...]:
        return tuple(anchor.subject for anchor in self.anchors)

    @property
    def needs(self) -> tuple[Anchor, ...]:
        """The anchors without which it does not hold."""
        return self.anchors[:1] if self.kind == "value" else self.anchors

    def written(self, public: bool, graph: str | None = None) -> Change:
        """One node for each anchor, so that loads of two graphs do not write over each other."""
        change = Change()
        for index, anchor in enumerate(self.anchors):
            if graph in (None, anchor.graph):
                quote = anchor.example.without_context() if public else anchor.example
                example = {"example": quote.to_json(), "document": quote.document}
                node = node_of(**vars(self) | vars(anchor) | example | {"anchors": None})
                change.nodes[CORRECTIONS, f"{OWN}correction:{self.id}:{index}"] = node
        return change

    def removed(self) -> Change:
        return Change({key: {} for key in self.written(public=False).nodes})

    def is_stranded(self, entry: Entry) -> bool:
        return any(anchor.graph == entry.graph and anchor.example.document != entry.document for anchor in self.needs)

    def __str__(self) -> str:
        return f"correction {self.id} ({self.kind}: {self.anchors[0]})"


def quoted(document: Document, record: Record) -> Example:
    example = Example.of(document.text, [record._replace(parent=None, lead_in=None)])
    return replace(example, document=document.hash, passage=example.passage.replace(MASK, " "))


def kept_corrections(backend: Backend, *having: str, kept_in: str = CORRECTIONS) -> list[Correction]:
    """All, or those with one of these graphs, documents or ids. Oldest first."""
    nodes = backend.nodes(kept_in, [*having] or None)
    if having and (pairs := [node["id"] for node in nodes.values() if node["kind"] in OF_PEOPLE]):
        for start in range(0, len(pairs), BATCH):
            nodes |= backend.nodes(kept_in, pairs[start : start + BATCH])
    found: dict[str, Correction] = {}
    for _, node in sorted(nodes.items()):
        before = found[node["id"]].anchors if node["id"] in found else ()
        anchor = from_node(Anchor, node, example=Example.from_json(node["example"]))
        found[node["id"]] = from_node(Correction, node, anchors=(*before, anchor))
    return sorted(found.values(), key=lambda correction: correction.order)


def corrected_graphs(backend: Backend) -> set[str]:
    rows = backend.select("triples", CORRECTIONS, property=ox.NamedNode(f"{KG}graph"))
    return {row["value"].value for row in rows}


class Corrected:
    """A reading with corrections laid over it: the checks, and then the others in the order in which they were made.

    A check keeps the values as they were read, so a corrected value can be taken back from under it. A correction
    gives way to a later example that contradicts it.
    """

    def __init__(
        self, reading: Reading, document: str, corrections: Sequence[Correction], lessons: Sequence[Lesson] = ()
    ) -> None:
        self._records, self._starts = ChainMap({}, reading.table.at), reading.table.starts
        self._read, self._document, self._corrections = reading.table, document, corrections
        self._lessons = [lesson for lesson in lessons if lesson.example.document == document]
        self._deleted: set[int] = set()
        self.checked: set[int] = set()
        """The starts of the records that the user has checked."""
        self._taught = {lesson.id for lesson in lessons}
        made_here = [made for made in corrections if {anchor.example.document for anchor in made.needs} == {document}]
        for correction in (made for made in made_here if made.kind == "check"):
            self._check(correction)
        self.as_read, self._records = self._records, self._records.new_child()
        """The records by their starts, with no correction but the checks."""
        for correction in made_here:
            self._apply(correction)
        self._revise_inferences()
        table = self._read.revised({**self.as_read.maps[0], **self._records.maps[0]})
        orphans = {start: table.at[start]._replace(parent=None) for start in table.under(self._deleted)}
        deleted = [self._records[start] for start in self._deleted]
        still = (asked for asked in reading.questions if not any(_shared(asked, gone) > 0 for gone in deleted))
        self.reading = Reading(table.revised(orphans | dict.fromkeys(self._deleted)), tuple(still))

    def guesses(self) -> Guesses:
        """The records with their doubtful values, and where the tree must leave them as the user has them."""
        made_here = [made for made in self._corrections if made.anchors[0].example.document == self._document]
        starts = [
            (made, self._start_of(made.anchors[0]))
            for made in made_here
            if made.kind in ("value", "delete", "move", "check")
        ]
        settled = [(made.anchors[0].record if start is None else self._records[start])[:2] for made, start in starts]
        labelled: list[Span] = []
        for example in (lesson.example for lesson in self._lessons):
            labelled += [example.within] if example.within else [record[:2] for record in example.records]
        moved = {start for made, start in starts if made.kind == "move" and start is not None}
        detached = {start for start in moved if self._records[start].parent is None}
        return Guesses(self.reading.records, settled + labelled, detached, Guesses(self._read, labelled))

    def decisions(self, naming: Naming) -> list[Decision]:
        """What the user has said of the ties between the people of this text. On one tie, the last word holds."""

        def person(anchor: Anchor) -> str:
            names = anchor.record.fields
            return naming.span_iri(self._document, *names[0][1:3]) if names else self._mention(anchor, naming)

        latest: dict[tuple[object, ...], Decision] = {}
        for made in self._corrections:
            mentions = [self._mention(anchor, naming) for anchor in made.anchors]
            if made.kind == "move":
                latest = {tie: said for tie, said in latest.items() if tie[:2] != ("parent", mentions[0])}
            elif made.kind in (*TIES, "value") and mentions[0]:
                answer, kind = TIES.get(made.kind, TIES["same"])  # a new name does not part a person's mentions
                for other, mention in zip(made.anchors[1:], mentions[1:], strict=True):
                    if mention:
                        tie = (kind, *(sorted([mentions[0], mention]) if kind == "same" else [mentions[0], mention]))
                        latest.pop(tie, None)
                        latest[tie] = Decision(person(made.anchors[0]), person(other), answer, kind)
        return [*latest.values()]

    def renamed(self, naming: Naming, same: Mapping[str, str]) -> Iterator[Correction]:
        """The corrections, with the IRIs that their subjects have in this graph now."""

        def named(anchor: Anchor) -> Anchor:
            mention = self._mention(anchor, naming)
            return replace(anchor, subject=same.get(mention, mention)) if anchor.graph == naming.graph else anchor

        return (replace(made, anchors=tuple(map(named, made.anchors))) for made in self._corrections)

    def _mention(self, anchor: Anchor, naming: Naming) -> str:
        if (anchor.graph, anchor.example.document) != (naming.graph, self._document):
            return ""
        record = anchor.record
        start = None if record.kind == NAME else self._start_of(anchor)
        if start is None and record.fields and record.fields[0].path == NAME:
            start = record.start
        return "" if start is None else naming.record_iri(self._document, anchor.shape, start) + anchor.step

    def _start_of(self, anchor: Anchor) -> int | None:
        """Where the anchor's record starts in this reading: the one that has most of its span."""
        wanted = anchor.record
        near = self._starts[
            max(0, bisect_right(self._starts, wanted.start) - 1) : bisect_right(self._starts, wanted.end)
        ]
        shared = {start: _shared(self._records[start], wanted) for start in near}
        best = max(near, key=lambda start: (start == wanted.start, shared[start]), default=None)
        if best is None or anchor.example.document != self._document:
            return None
        shorter = min(wanted.end - wanted.start, self._records[best].end - best)
        return best if 2 * shared[best] > shorter else None

    def _check(self, correction: Correction) -> None:
        checked = correction.anchors[0].record
        if self._examples_since(correction, checked) or (start := self._kept_start(correction)) is None:
            return
        record = self._records[start]
        if self._is_founded(correction):  # store format 1 also kept the corrected values in a check
            paths = {field.path for field in checked.fields if field.corrected_by}
            fields = [field for field in checked.fields if field.path not in paths]
            fields += [field for field in record.fields if field.path in paths]
        else:
            fields = [*record.fields]
        fields = [field._replace(confidence=1.0) for field in fields]
        revised = _with_additions(fields, record.fields) if correction.anchors[0].carried else fields
        self._records[start] = _vouched(record, tuple(revised))
        if revised == fields:
            self.checked.add(start)

    def _apply(self, correction: Correction) -> None:
        anchor, *others = correction.anchors
        if correction.kind == "value":
            corrected = anchor.record.fields[0]
            if not self._is_overruled(correction, corrected) and (start := self._kept_start(correction)) is not None:
                record = self._records[start]
                self._records[start] = record._replace(fields=_with_value(record.fields, corrected))
                for other in others:
                    self._take_back_name(other)
        elif correction.kind == "delete" and (start := self._start_of(anchor)) is not None:
            self._deleted.add(start)
        elif correction.kind == "move" and (start := self._start_of(anchor)) is not None:
            parent, record = self._start_of(others[0]) if others else None, self._records[start]
            later = (told for example in self._examples_since(correction, record) for told in example.records)
            overruled = any(told.parent not in (None, parent) and _shared(told, record) > 0 for told in later)
            parent_is_gone = others and parent is None and not self._is_founded(correction)
            if not (overruled or parent_is_gone or self.is_under(parent, start)):
                self._records[start] = self._moved(record, parent)

    def _take_back_name(self, anchor: Anchor) -> None:
        """An earlier correction of this mention's name gives way to the person's new one."""
        if (start := self._start_of(anchor)) is not None:
            name, record = anchor.record.fields[0], self._records[start]
            fields = (
                field._replace(value=None, corrected_by="") if field.corrected_by and field[1:3] == name[1:3] else field
                for field in record.fields
            )
            self._records[start] = record._replace(fields=tuple(fields))

    def _moved(self, record: Record, parent: int | None) -> Record:
        """Without what it had from its old list: the surname above it, and what the lead-in said."""
        old = self._records.get(record.parent) if record.parent not in (None, parent) else None
        sources = [*filter(None, [old[:2], record.lead_in])] if old else []
        taken = [field for field in record.fields if any(low <= field.start < high for low, high in sources)]
        fields = tuple(
            field for field in record.fields if field not in taken or field.corrected_by or not field.inferred
        )
        return record._replace(fields=fields, parent=parent, lead_in=None, parent_confidence=1.0)

    def _revise_inferences(self) -> None:
        """A value that was taken from another record goes when that does, and changes when that is corrected."""
        starts = sorted(self._deleted)
        values: dict[int, Field | None] = {}
        corrected = {*self._records.maps[0]}
        for start in sorted(filter(self.as_read.__contains__, corrected)):
            now, read = {field.start: field for field in _printed(self._records[start])}, self.as_read[start]
            values |= {old.start: now.get(old.start) for old in _printed(read) if now.get(old.start) != old}

        def revised(field: Field, record: Record) -> Field | None:
            if not field.inferred or field.corrected_by or record.start <= field.start < record.end:
                return field
            after = bisect_right(starts, field.start)
            if after and field.end <= self._records[starts[after - 1]].end:
                return None
            if field.start not in values:
                return field
            source = values[field.start]
            if not (source and source.value):
                return source and field
            return field._replace(value=source.value if source.end == field.end else source.value.partition(",")[0])

        sources = [*(self._records[start][:2] for start in starts), *((start, start + 1) for start in values)]
        citing = {start for span in sources for start in self._read.citing(span)}
        for start in citing.union(corrected, self.as_read.maps[0]) if sources else ():
            record = self._records[start]
            fields = (revised(field, record) for field in record.fields)
            self._records[start] = record._replace(fields=tuple(filter(None, fields)))

    def is_under(self, start: int | None, ancestor: int) -> bool:
        """Whether a record is the ancestor, or is listed under it at any depth."""
        seen: set[int] = set()
        while start is not None and start in self._records and start not in seen and start not in self._deleted:
            seen.add(start)
            start = self._records[start].parent
        return ancestor in seen

    def _kept_start(self, correction: Correction) -> int | None:
        """The start of its record. One that the reader no longer finds is put back, unless the user took it away."""
        anchor = correction.anchors[0]
        start = self._start_of(anchor)
        if start is None and self._is_founded(correction) and not self._examples_since(correction, anchor.record):
            start = anchor.record.start
            self._records[start] = anchor.record._replace(fields=())
            self._starts = sorted(self._records)
        return start

    def _is_founded(self, correction: Correction) -> bool:
        """Whether its record has the examples that it had then: none is taken back, and no earlier one is redone."""
        rests_on, record = correction.rests_on.split(), correction.anchors[0].record
        others = (lesson for lesson in self._lessons if lesson.id not in rests_on and lesson.order < correction.order)
        times = (lesson.time for lesson in others if lesson.example.overlaps(record.start, record.end))
        redone = any(datetime.fromisoformat(time).timestamp() > correction.order / 1e6 for time in times)
        return self._taught.issuperset(rests_on) and not redone

    def _is_overruled(self, correction: Correction, corrected: Field) -> bool:
        """Whether a later example labels a value that was removed or made up, or no longer labels a corrected one."""
        for example in self._examples_since(correction, corrected)[-1:]:
            fields = (field for record in example.records for field in record.fields)
            labelled = any(field.path == corrected.path and _shared(field, corrected) > 0 for field in fields)
            return labelled == (corrected.inferred or corrected.value == "")
        return False

    def _examples_since(self, correction: Correction, about: Record | Field) -> list[Example]:
        later = (lesson.example for lesson in self._lessons if lesson.order > correction.order)
        return [example for example in later if example.overlaps(about.start, about.end)]


def _printed(record: Record) -> list[Field]:
    return [field for field in record.fields if not field.inferred]


def _vouched(record: Record, fields: tuple[Field, ...]) -> Record:
    return record._replace(fields=fields, confidence=1.0, parent_confidence=1.0)


def _with_additions(checked: list[Field], read: Sequence[Field]) -> list[Field]:
    """The checked values, and the sure ones that a better text adds to them or makes longer."""
    fields, agreed = [*checked], {field[:3] for field in read}
    for new in (field for field in read if field.confidence >= SURE):
        in_place = [old for old in checked if _shared(old, new) > 0 and not (old.inferred or new.inferred)]
        in_path = [old for old in checked if old.path == new.path and (old[:3] not in agreed or old[:3] == new[:3])]
        if not (in_place or in_path):
            fields.append(new)
        elif in_place == in_path and len(in_place) == 1 and (old := in_place[0]) in fields and _extends(new, old):
            fields[fields.index(old)] = new
    return sorted(fields, key=lambda field: field.start) if fields != checked else checked


def _extends(new: Field, old: Field) -> bool:
    return new.start <= old.start and old.end <= new.end and new[:3] != old[:3]


def _shared(one: Record | Field | Question, other: Record | Field) -> int:
    return min(one.end, other.end) - max(one.start, other.start)


def _with_value(fields: tuple[Field, ...], corrected: Field) -> tuple[Field, ...]:
    """A corrected value takes the place of the one that it was made on. An empty one only removes it."""
    fields = without_citations(fields, corrected.path)
    named = [field for field in fields if field.path == corrected.path]
    replaced = [field for field in named if _shared(field, corrected) > 0] or (named if len(named) == 1 else [])
    if corrected.value == "":
        return tuple(field for field in fields if field not in named or _shared(field, corrected) <= 0)
    kept = (field for field in fields if field not in replaced)
    return tuple(sorted([*kept, corrected], key=lambda field: field.start))
