"""What one link says of others: the relatives of its two sides, and the names printed around them, may match too."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from operator import attrgetter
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


def surroundings(person: Observation) -> list[Observation]:
    """All who may have a tie that rests on a link of this one."""
    near = [*person.children, *person.parents, *person.spouses]
    near += [parent for child in person.children for parent in child.parents if parent is not person]
    for place in person.mentions:
        near += _before(person.named, place)
        near += _after(person.named, place)
    return near


def _by_kin(evidence: str, way: str, back: str, prior: float, against_sibling: float, *counted: str) -> Tie:
    forth, behind = attrgetter(way), attrgetter(back)

    def around(one: Observation, other: Observation) -> Iterator[Two]:
        return product(behind(one)[:MOST], behind(other)[:MOST])

    def rests_on(one: Observation, other: Observation, people: People) -> Observation | None:
        return people.first_among(forth(one)[:MOST], forth(other)[:MOST])

    return Tie(evidence, around, rests_on, prior, against_sibling, counted)


def _before(named: Sequence[Observation], place: int) -> Sequence[Observation]:
    return named[max(0, place - REACH) : place][::-1]


def _after(named: Sequence[Observation], place: int) -> Sequence[Observation]:
    return named[place + 1 : place + 1 + REACH]


def _neighbours(one: Observation, other: Observation) -> Iterator[Two]:
    if len(one.mentions) == 1 or len(other.mentions) == 1:
        for here, there in product(one.mentions[:MOST], other.mentions[:MOST]):
            yield from zip(_before(one.named, here), _before(other.named, there), strict=False)
            yield from zip(_after(one.named, here), _after(other.named, there), strict=False)


def _between_linked(one: Observation, other: Observation, people: People) -> Observation | None:
    ours, theirs = one.named, other.named
    for here in one.mentions[:MOST]:
        for there in other.mentions[:MOST]:
            if _anchor(ours, here, theirs, there, -1, people) and (
                after := _anchor(ours, here, theirs, there, 1, people)
            ):
                return after
    return None


def _anchor(
    ours: Sequence[Observation], here: int, theirs: Sequence[Observation], there: int, step: int, people: People
) -> Observation | None:
    """The nearest who is linked, in step in both texts. Not a parent who is named on every line, and marks no place."""
    for _ in range(REACH):
        here, there = here + step, there + step
        if not (0 <= here < len(ours) and 0 <= there < len(theirs)):
            break
        first, second = ours[here], theirs[there]
        if people.same(first, second) and len(first.mentions) <= SELDOM and len(second.mentions) <= SELDOM:
            return first
    return None


CHILD = _by_kin("a child is linked", "children", "parents", 2, 4)
PARENT = _by_kin("a parent is linked", "parents", "children", 2, 0, "surname", "father", "mother", "generation")
SPOUSE = _by_kin("a spouse is linked", "partners", "partners", 1, 2, "spouse", "generation")
ORDER = Tie(
    "printed between the same people", _neighbours, _between_linked, 4, 5, ("father", "mother", "spouse", "generation")
)
"""For two editions or scans of one list. It holds even where the relatives were misread."""
TIES = (CHILD, PARENT, SPOUSE, ORDER)
