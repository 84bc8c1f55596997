"""The odds that two observations are one person before they are compared, learnt from the links made so far.

Two unrelated books seldom share anyone. Two editions share nearly everyone, and there a name is enough.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from math import log2

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import dok_array

from kgplugin.linkage.observations import Observation
from kgplugin.linkage.shares import surname_shares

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
        self._surnames = {part: cache(surname_shares(members).of) for part, members in parts.items()}
        self._all_surnames = cache(surname_shares(observations).of)
        self._shared: Counter[tuple[int, int]] = Counter()
        self._odds: dict[tuple[int, int], float] = {}
        self._books = {part for part, members in parts.items() if members[0].in_book}

    def learn(self, people: Iterable[Sequence[Observation]]) -> None:
        """Count the people that each two graphs share, and those that one graph has twice."""
        parts = (sorted(member.part for member in members) for members in people)
        self._shared = Counter(pair for some in parts for pair in set(combinations(some, 2)))
        for (one, other), shared in self._shared.items():
            # A book has each person once, so those who are linked are out of the running.
            taken = shared if one != other and {one, other} <= self._books else 0
            odds = shared / ((self._sizes[one] - taken + 1) * (self._sizes[other] - taken + 1))
            self._odds[one, other] = self._odds[other, one] = odds

    def of(self, one: Observation, other: Observation) -> float:
        if not (odds := self._odds.get((one.part, other.part))):
            return self.least
        # A surname that is rare in the store says little between two books about that family.
        here = max(self._surnames[one.part](one.surnames), self._surnames[other.part](other.surnames))
        everywhere = max(self._all_surnames(one.surnames), self._all_surnames(other.surnames))
        return max(self.least, log2(odds * min(1, everywhere / here)))

    def most(self, one: NDArray[np.int64], other: NDArray[np.int64]) -> NDArray[np.float64]:
        """For pairs of parts, what `of` never exceeds."""
        odds = dok_array((max(self._sizes) + 1,) * 2)
        for parts, value in self._odds.items():
            odds[parts] = value
        return np.asarray(np.log2(np.maximum(odds.tocsr()[one, other] if len(one) else [], 2**self.least)))

    def most_within(self) -> float:
        """What `of` never exceeds for two observations of one graph."""
        return max([self.least, *(log2(odds) for (one, other), odds in self._odds.items() if one == other)])

    def overlap(self, one: Observation, other: Observation) -> float:
        """What the share of the smaller graph that the other has too adds to the odds: 0 or more."""
        size = min(self._sizes[one.part], self._sizes[other.part])
        return log2((size + 1) / (size + 1 - self._shared_by(one, other)))

    def _shared_by(self, one: Observation, other: Observation) -> int:
        return self._shared[min(one.part, other.part), max(one.part, other.part)]
