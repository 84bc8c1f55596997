"""Group observations into people, and refuse the joins that cannot be true.

Two people are joined only if no observation of one clashes with any of the other. So a vague "Lucia" in a third book
cannot be the bridge between two sisters of that name.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import IntEnum
from operator import attrgetter
from typing import NamedTuple

from kgplugin.facts.comparison.descent import GROWN, descends
from kgplugin.facts.comparison.names import Fit, fit_of_givens
from kgplugin.linkage.agreement import first_name
from kgplugin.linkage.observations import Observation

GENERATIONS_APART = 40
"""Years."""
LARGEST = 500
"""Observations of one person. Each is checked against all the others, so there must be a limit."""
_PARENTS = attrgetter("parents")


class Decision(NamedTuple):
    left: Observation
    right: Observation
    same: bool
    by: str
    id: str


class Verdict(IntEnum):
    AGREE = 0
    DISAGREE = 1
    TWO = 2
    """Two people, whatever else they share."""


class People:
    def __init__(self, observations: Sequence[Observation], decisions: Sequence[Decision]) -> None:
        """Decisions come oldest first, and the later of two that contradict each other holds."""
        self._of = {person: [person] for person in observations}
        self._sources = {person: {(person.part, person.source)} for person in observations}
        self._verdicts: dict[Observation, dict[Observation, Verdict]] = defaultdict(dict)
        """On each two observations that have been checked, from either side."""
        self.obeyed: list[Decision] = []
        self.overruled: list[Decision] = []
        settled = set()
        for decision in reversed(decisions):
            left, right = decision.left, decision.right
            if frozenset((left, right)) in settled:
                continue
            settled.add(frozenset((left, right)))
            is_parted = any(one in self._verdicts[other] for one in self._of[left] for other in self._of[right])
            if is_parted if decision.same else self.same(left, right):
                self.overruled.append(decision)
            elif decision.same:
                self.obeyed.append(decision)
                self.join(left, right)
            else:
                self._verdicts[left][right] = self._verdicts[right][left] = Verdict.TWO

    def of(self, person: Observation) -> list[Observation]:
        """One list for all the observations of a person."""
        return self._of[person]

    def same(self, one: Observation, other: Observation) -> bool:
        return one.index >= 0 and self._of[one] is self._of.get(other)

    def first_among(self, some: Sequence[Observation], others: Sequence[Observation]) -> Observation | None:
        """The first of some who is one of the others."""
        for one in some:
            if person := self._of.get(one):
                for other in others:
                    if self._of.get(other) is person:
                        return one
        return None

    def in_both(self, one: Observation, other: Observation) -> Observation | None:
        """An observation of the first one's person, from a source that the other's person has too."""
        if (sources := self._sources[other]).isdisjoint(self._sources[one]):
            return None
        return next((seen for seen in self._of[one] if seen.source and (seen.part, seen.source) in sources), None)

    def has_source(self, one: Observation, other: Observation) -> bool:
        """Whether the first one's person has an observation from the other's source."""
        return (other.part, other.source) in self._sources[one]

    def join(self, one: Observation, other: Observation) -> None:
        if not self.same(one, other):
            fewer, more = sorted((self._of[one], self._of[other]), key=len)
            sources = self._sources[more[0]]
            sources |= self._sources[fewer[0]]
            more += fewer
            self._of.update(dict.fromkeys(fewer, more))
            self._sources.update(dict.fromkeys(fewer, sources))

    def joined(self) -> list[list[Observation]]:
        """The people of more than one observation."""
        people = (members for seen, members in self._of.items() if len(members) > 1 and members[0] is seen)
        return [sorted(members, key=lambda seen: seen.index) for members in people]

    def clash(self, one: Observation, other: Observation, vouched: Callable[[Observation, Observation], bool]) -> bool:
        """`vouched` says whether two observations that disagree have enough else in common to be one person."""
        ours, theirs = self._of[one], self._of[other]
        if ours is theirs:
            return False
        if len(ours) + len(theirs) > LARGEST:
            return True
        for first in ours:
            verdicts = self._verdicts[first]
            for second in theirs:
                if (verdict := verdicts.get(second)) is None:
                    verdict = verdicts[second] = self._verdicts[second][first] = _verdict(first, second)
                if verdict and (verdict is Verdict.TWO or not vouched(first, second)):
                    return True
        return False


def _verdict(one: Observation, other: Observation) -> Verdict:
    if one.index > other.index:
        one, other = other, one
    return Verdict.TWO if _are_two(one, other) else Verdict.DISAGREE if disagree(one, other) else Verdict.AGREE


def _are_two(one: Observation, other: Observation) -> bool:
    if one.part == other.part or not (one.in_book or other.in_book):
        siblings = any(parent in other.parents for parent in one.parents)
        if siblings or (one.listed and other.listed and one.shares_book(other)):
            return True
        if other in one.partners or descends(one, other, _PARENTS, 2) or descends(other, one, _PARENTS, 2):
            return True
    if one.sex and other.sex and one.sex != other.sex and first_name(one, other) != Fit.SAME:
        return True  # twins, called Francis and Frances
    if one.eras and other.eras and max(one.eras[0] - other.eras[1], other.eras[0] - one.eras[1]) > GENERATIONS_APART:
        return True  # a grandson may have his grandfather's name, and a wife of his grandmother's
    same_day = one.birth and other.birth and one.birth.day and one.birth[:3] == other.birth[:3]
    return not same_day and (_died_before(one, other) or _died_before(other, one))


def _died_before(one: Observation, other: Observation) -> bool:
    """Before the other was born, or too young to be the other, who married: the next child often took the name."""
    if not one.death or (one.birth and one.death.last < one.birth.first) or one.partners:
        return False
    if other.death and not one.death.excludes(other.death):
        return False
    if other.birth and one.death.last < other.birth.first:
        return True
    return bool(one.birth and other.partners and one.death.last - one.birth.first < GROWN)


def disagree(one: Observation, other: Observation) -> bool:
    return bool(
        (one.birth and other.birth and one.birth.excludes(other.birth))
        or (one.death and other.death and one.death.excludes(other.death))
        or (one.sex and other.sex and one.sex != other.sex)
        or Fit.DIFFERENT in fit_of_givens(one.givens, other.givens)
    )
