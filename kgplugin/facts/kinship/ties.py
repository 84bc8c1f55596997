"""What a user says of a tie between two people of a book, and what the assembly would like to be told."""

from typing import Literal, NamedTuple

from kgplugin.records import Span

Kind = Literal["same", "parent"]


class Decision(NamedTuple):
    """Whether two mentions, given by their IRIs, are one person; or whether the first is a child of the second."""

    one: str
    other: str
    answer: bool
    kind: Kind = "same"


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
