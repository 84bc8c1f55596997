"""What a reader finds in a text: records, their fields, and questions about the doubtful ones.

Offsets count code points in the document's text, and an end is exclusive. A book has tens of thousands of fields,
so fields and records are named tuples, which cost a third as much to build as frozen dataclasses.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import repeat
from typing import Any, NamedTuple

from kgplugin.record_table import RecordTable, Rule

Span = tuple[int, int]

SURE = 0.7
"""The least confidence at which a field is asserted."""


def unindexed(path: str) -> str:
    """`Marriage[2].Date` as `Marriage.Date`."""
    return re.sub(r"\[\d+\]", "", path)


def label_of(path: str) -> str:
    """`Marriage[2].ChildNumber` as `Marriage 2 › Child number`."""
    spaced = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda capital: f" {capital[0].lower()}", path)
    return re.sub(r"\[(\d+)\]", r" \1", spaced).replace(".", " › ")


class Field(NamedTuple):
    """One value of a record: a label path through the shape, and the characters that give it."""

    path: str
    start: int
    end: int
    confidence: float = 1.0
    inferred: bool = False
    """Not printed as a value of this record: the span cites what it follows from, such as a heading."""
    hedge: str = ""
    """The book's own doubt, as printed: "probably"."""
    value: str | None = None
    """The value, where it is not the span's text: a choice ("Female", citing "dau."), or a correction."""
    corrected_by: str = ""

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> "Field":
        return cls(**{name: row[name] for name in cls._fields if name in row})

    @classmethod
    def many(cls, *columns: Iterable[Any]) -> "list[Field]":
        """Plain fields from columns of paths, starts, ends and confidences, without a Python call for each."""
        return list(map(tuple.__new__, repeat(cls), zip(*columns, *map(repeat, _PLAIN), strict=False)))

    def to_dict(self) -> dict[str, Any]:
        path, start, end, confidence, inferred, hedge, value, corrected_by = self
        row = {"path": path, "start": start, "end": end, "confidence": confidence}
        if inferred or hedge or value is not None or corrected_by:
            extras = zip(self._fields[4:], self[4:], _PLAIN, strict=True)
            row |= {name: given for name, given, usual in extras if given != usual}
        return row

    def shifted(self, by: int) -> "Field":
        return self._replace(start=self.start + by, end=self.end + by)


_PLAIN = Field("", 0, 0)[4:]


def without_citations(fields: Iterable[Field], path: str) -> tuple[Field, ...]:
    """Less the inferred fields of a path that only cite a part of a printed one's value, such as a date's year."""
    fields = tuple(fields)
    given = {field.value for field in fields if field.path == path and not field.inferred} - {None}
    return tuple(field for field in fields if not (field.inferred and field.path == path and field.value in given))


class Record(NamedTuple):
    """One entry of a list, or one publication of a journal."""

    start: int
    end: int
    kind: str
    fields: tuple[Field, ...] = ()
    parent: int | None = None
    """The `start` of the record that this one is listed under."""
    list: int | None = None
    """Shared by the records of one list."""
    confidence: float = 1.0
    hedge: str = ""
    """What the book says against this record's tie to its parent, as printed: "adopted"."""
    lead_in: Span | None = None
    """The words that open its list, such as "Children by Mary Ash:"."""
    parent_confidence: float = 1.0

    @property
    def sure_parent(self) -> int | None:
        return self.parent if self.parent_confidence >= SURE else None

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> "Record":
        known = {name: row[name] for name in cls._fields if name in row}
        known["fields"] = tuple(map(Field.from_dict, row.get("fields", ())))
        if known.get("lead_in"):
            known["lead_in"] = tuple(known["lead_in"])
        return cls(**known)

    def to_dict(self) -> dict[str, Any]:
        row = {
            "start": self.start,
            "end": self.end,
            "kind": self.kind,
            "list": self.list,
            "parent": self.parent,
            "confidence": self.confidence,
            "fields": [field.to_dict() for field in self.fields],
        }
        if self.parent_confidence < 1:
            row["parent_confidence"] = self.parent_confidence
        if self.hedge:
            row["hedge"] = self.hedge
        if self.lead_in:
            row["lead_in"] = [*self.lead_in]
        return row

    def spans(self) -> tuple[Span, ...]:
        """Its own span, and those of its fields, which lie outside it if they are inferred."""
        return (self.start, self.end), *((field.start, field.end) for field in self.fields)

    def shifted(self, by: int) -> "Record":
        return self._replace(
            start=self.start + by,
            end=self.end + by,
            fields=tuple(field.shifted(by) for field in self.fields),
            parent=None if self.parent is None else self.parent + by,
            lead_in=self.lead_in and (self.lead_in[0] + by, self.lead_in[1] + by),
        )


class Question(NamedTuple):
    """A short span that the reader would like labelled, or two spans that a yes or no would relate."""

    start: int
    end: int
    guess: Record | None = None
    """The reader's best answer, cut to the span and ready to be taught. None means prose."""
    reach: int = 1
    """How many places in the text share this doubt, or how many people a tie carries with it."""
    kind: str = "label"
    other: Span | None = None
    """The second span, for a kind that has two."""
    graph: str = ""
    document: str = ""
    """The hash of the text. A store fills in this, the graph, and all that follows."""
    gain: float = 0.0
    """How many people or records the answer is expected to connect or set right."""
    wording: str = ""
    """A yes-or-no question as it is put to a user."""
    subjects: tuple[str, ...] = ()
    """The IRIs of the mentions or the record that a yes-or-no question is about."""

    @property
    def spans(self) -> tuple[Span, ...]:
        return (self[:2], self.other) if self.other else (self[:2],)


@dataclass(frozen=True)
class Reading:
    """A reader's best guess at every record, in order, and its questions, the most useful first."""

    records: tuple[Record, ...]
    questions: tuple[Question, ...] = ()
    unread: tuple[Span, ...] = ()
    """The stretches that are unlike any list that the reader knows. No guess in them is sure."""

    @cached_property
    def table(self) -> RecordTable:
        return RecordTable.of(self.records)

    def sure(self, least: float = SURE) -> tuple[Record, ...]:
        """The records with only the fields and parents that are sure enough to assert, if they have a field."""
        return self.table.derived(_as_sure_as(least))


@cache
def _as_sure_as(least: float) -> Rule:
    def sure(record: Record, others: Mapping[int, Record]) -> Record | None:
        fields = tuple([field for field in record.fields if field.confidence >= least])
        above = None if record.sure_parent is None else others.get(record.sure_parent)
        parent = record.parent if above and any(field.confidence >= least for field in above.fields) else None
        is_whole = len(fields) == len(record.fields) and parent == record.parent
        return None if not fields else record if is_whole else record._replace(fields=fields, parent=parent)

    return sure
