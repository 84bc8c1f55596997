"""What one link says of others: the relatives of its two sides, and the names printed around them, may match too."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from kgplugin.linkage.observations import Observation
from kgplugin.linkage.people import People

MOST = 40
"""Relatives of one kind, or mentions. Any more are not followed."""
REACH = 3
"""Names before and after."""
SELDOM = 2

Two = tuple[Observation, Observation]


class Tie(NamedTuple):
    evidence: str
    around: Callable[[Observation, Observation], Iterator[Two]]
    """The pairs that may have this tie, given that these two are one."""
    rests_on: Callable[[Observation, Observation, People], Observation | None]
    """One side of the link that gives these two the tie, if they have it."""
    prior: float
    against_sibling: float
    """This and `prior` are log odds, in bits."""
    counted: tuple[str, ...]
    """The comparisons that say nothing more, once this is known."""


def _by_kin(evidence: str, way: str, back: str, prior: float, against_sibling: float, *counted: str) -> Tie:
    def rests_on(one: Observation, other: Observation, people: People) -> Observation | None:
        return _linked(_relatives(one, other, way), people)

    return Tie(evidence, lambda one, other: _relatives(one, other, back), rests_on, prior, against_sibling, counted)


def _relatives(one: Observation, other: Observation, way: str) -> Iterator[Two]:
    return product(getattr(one, way)[:MOST], getattr(other, way)[:MOST])


def _linked(pairs: Iterator[Two], people: People) -> Observation | None:
    return next((first for first, second in pairs if people.same(first, second)), None)


def _mentions(one: Observation, other: Observation) -> Iterator[tuple[Iterator[Two], Iterator[Two]]]:
    """For each two mentions, the names before them and the names after them, in step."""
    for here, there in product(one.mentions[:MOST], other.mentions[:MOST]):
        before = zip(_before(one.named, here), _before(other.named, there), strict=False)
        after = zip(one.named[here + 1 : here + 1 + REACH], other.named[there + 1 : there + 1 + REACH], strict=False)
        yield before, after


def _before(named: Sequence[Observation], place: int) -> Sequence[Observation]:
    return named[max(0, place - REACH) : place][::-1]


def _neighbours(one: Observation, other: Observation) -> Iterator[Two]:
    if len(one.mentions) == 1 or len(other.mentions) == 1:
        for before, after in _mentions(one, other):
            yield from (*before, *after)


def _between_linked(one: Observation, other: Observation, people: People) -> Observation | None:
    def anchor(side: Iterator[Two]) -> Observation | None:
        """Not a parent who is named on every line, and so marks no place."""
        return _linked((two for two in side if all(len(person.mentions) <= SELDOM for person in two)), people)

    return next(filter(None, (anchor(before) and anchor(after) for before, after in _mentions(one, other))), None)


CHILD = _by_kin("a child is linked", "children", "parents", 2, 4)
PARENT = _by_kin("a parent is linked", "parents", "children", 2, 0, "surname", "father", "mother", "generation")
SPOUSE = _by_kin("a spouse is linked", "partners", "partners", 1, 2, "spouse", "generation")
ORDER = Tie(
    "printed between the same people", _neighbours, _between_linked, 4, 5, ("father", "mother", "spouse", "generation")
)
"""For two editions or scans of one list. It holds even where the relatives were misread."""
TIES = (CHILD, PARENT, SPOUSE, ORDER)
