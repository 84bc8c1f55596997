"""What a user says of a tie between two people of a book, and what the assembly would like to be told."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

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

    @classmethod
    def given(cls, records: Sequence[Record], length: int) -> "Guesses":
        """For records that are to be taken as they are."""
        return cls(records, [(0, length)], {record.start for record in records if record.parent is None})

    def without(self, unwanted: Sequence[Record]) -> "Guesses":
        starts = {record.start for record in unwanted}
        records = [record for record in self.records if record.start not in starts]
        return Guesses(records, [*self.settled, *(record[:2] for record in unwanted)], self.detached)


class Ruling(NamedTuple):
    """A decision within one document. A mention is given by the key of its thing, or by the span of its name."""

    one: str | Span
    other: str | Span
    answer: bool
    kind: Kind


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
