"""What a user says of a tie between two people of a book, and what the assembly would like to be told."""

from bisect import bisect_right
from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from kgplugin.record_table import RecordTable
from kgplugin.records import Record, Span

Kind = Literal["same", "parent"]


class Decision(NamedTuple):
    """Whether two mentions are one person, or whether the first is a child of the second.

    A mention is given by its IRI, or by that of the span of its name.
    """

    one: str
    other: str
    answer: bool
    kind: Kind = "same"


class Guesses(NamedTuple):
    """A reader's best guess at every record, sure or not, and where a user has had the last word."""

    records: Sequence[Record]
    settled: Sequence[Span] = ()
    """The passages that were labelled, corrected or deleted. Nothing more is looked for in them."""
    detached: Collection[int] = ()
    """The starts of the records that were moved to no parent."""
    as_read: "Guesses | None" = None
    """The same before any correction. The book's habits are learned from these, so a correction has no far effect."""

    @classmethod
    def given(cls, records: Sequence[Record], length: int) -> "Guesses":
        """For records that are to be taken as they are."""
        return cls(records, [(0, length)], {record.start for record in records if record.parent is None})

    def without(self, unwanted: Sequence[Record]) -> "Guesses":
        records = RecordTable.of(self.records).revised({record.start: None for record in unwanted})
        settled = [*self.settled, *(record[:2] for record in unwanted)]
        return Guesses(records, settled, self.detached, self.as_read and self.as_read.without(unwanted))


class Overlaps:
    """Says whether a span overlaps any of these."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._starts, self._reach = [], [0]
        for start, end in sorted(spans):
            self._starts.append(start)
            self._reach.append(max(end, self._reach[-1]))

    def __call__(self, span: Span) -> bool:
        return self._reach[bisect_right(self._starts, span[1] - 1)] > span[0]


class Ruling(NamedTuple):
    """A decision within one document. A mention is given by the key of its thing, or by the span of its name."""

    one: str | Span
    other: str | Span
    answer: bool
    kind: Kind


def offset_of(reference: str | Span) -> int:
    """Where its name or its record starts. -1 for the IRI of a mention in another text."""
    start = reference.partition("/")[0] if isinstance(reference, str) else reference[0]
    return int(start) if str(start).isdecimal() else -1


def named_by(reference: str | Span, names: Mapping[str, Span]) -> str | None:
    """The key that a reference stands for, among those of some mentions with the spans of their names."""
    if isinstance(reference, str):
        return reference if reference in names else None
    return next((key for key, (start, end) in names.items() if start < reference[1] and reference[0] < end), None)


class Doubt(NamedTuple):
    """A tie that is not sure, as a question for a yes or a no."""

    kind: Kind
    spans: tuple[Span, Span]
    """Of the two names. For "parent" the child's is first, and for "same" the one that would gain a parent."""
    mentions: tuple[str, str]
    """Their IRIs, in the same order, as a `Decision` takes them."""
    probability: float
    """Of a yes."""
    people: int
    """How many the tie connects: the first of the two, with all their descendants."""
    asserted: bool
    """Whether the graph has the tie already, so that it is a no that would set them right."""
    gain: float
    """How many people the answer is expected to connect or set right. Doubts are ranked by it."""
