"""The odds that two observations are one person before they are compared, learnt from the links made so far.

Two unrelated books seldom share anyone. Two editions share nearly everyone, and there a name is enough.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import log2

from kgplugin.linkage.observations import Observation
from kgplugin.linkage.table import surname_shares

SEEN_AGAIN = 0.25
"""How often an observation is expected to have a second one, before any is found."""
UNSEEN = 1250
"""People taken to exist besides those in the data."""


class Priors:
    """Prior log odds, in bits."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        self.least = log2(SEEN_AGAIN / (len(observations) + UNSEEN))
        parts = defaultdict(list)
        for person in observations:
            parts[person.part].append(person)
        self._sizes = {part: len(members) for part, members in parts.items()}
        self._surnames = {part: surname_shares(members) for part, members in parts.items()}
        self._all_surnames = surname_shares(observations)
        self._shared: Counter[tuple[int, int]] = Counter()

    def learn(self, people: Iterable[Sequence[Observation]]) -> None:
        """Count the people that each two graphs share, and those that one graph has twice."""
        parts = (sorted(member.part for member in members) for members in people)
        self._shared = Counter(pair for some in parts for pair in set(combinations(some, 2)))

    def of(self, one: Observation, other: Observation) -> float:
        if not (shared := self._shared_by(one, other)):
            return self.least
        # A book has each person once, so those who are linked are out of the running.
        taken = shared if one.in_book and other.in_book and one.part != other.part else 0
        odds = shared / ((self._sizes[one.part] - taken + 1) * (self._sizes[other.part] - taken + 1))
        # A surname that is rare in the store says little between two books about that family.
        here = max(self._surnames[person.part].of(person.surnames) for person in (one, other))
        everywhere = max(self._all_surnames.of(person.surnames) for person in (one, other))
        return max(self.least, log2(odds * min(1, everywhere / here)))

    def overlap(self, one: Observation, other: Observation) -> float:
        """What the share of the smaller graph that the other has too adds to the odds: 0 or more."""
        size = min(self._sizes[one.part], self._sizes[other.part])
        return log2((size + 1) / (size + 1 - self._shared_by(one, other)))

    def _shared_by(self, one: Observation, other: Observation) -> int:
        return self._shared[min(one.part, other.part), max(one.part, other.part)]
