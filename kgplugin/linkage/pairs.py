"""The pairs that have been scored. They are kept in arrays, since few are ever looked at one by one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kgplugin.linkage.comparisons import COLUMN, COMPARISONS
from kgplugin.linkage.levels import sides_of
from kgplugin.linkage.observations import Observation
from kgplugin.linkage.scoring import Scores

# By the place of the level. Unknown is -1, and so the last entry.
_WORDING = [
    [level.label and f"{comparison.name.replace('_', ' ')}: {level.label}" for level in comparison.levels] + [""]
    for comparison in COMPARISONS
]


@dataclass(slots=True, eq=False)
class Pair:
    """A row of `Scores`."""

    left: Observation
    right: Observation
    weight: float
    against_sibling: float
    levels: bytes
    weights: bytes

    def weight_without(self, comparisons: tuple[str, ...]) -> float:
        weights, counted = memoryview(self.weights).cast("f"), 0.0
        for name in comparisons:
            counted += weights[COLUMN[name]]
        return self.weight - counted

    def evidence(self) -> list[str]:
        found = zip(_WORDING, memoryview(self.levels).cast("b"), memoryview(self.weights).cast("f"), strict=True)
        return [f"{wording[level]} {weight:+.1f}" for wording, level, weight in found if wording[level]]


class Pairs:
    def __init__(self, observations: Sequence[Observation], scores: Scores) -> None:
        self._observations, self.scores = observations, scores
        self._made: dict[int, Pair] = {}
        self._of: dict[Observation, dict[Observation, Pair]] = {}
        self._index()

    def add(self, scores: Scores) -> None:
        self.scores = self.scores.followed_by(scores)
        for index in np.unique(sides_of(scores.keys)).tolist():
            self._of.pop(self._observations[index], None)
        self._index()

    def _index(self) -> None:
        """The rows in the order of either side, and where each observation's begin."""
        sides = np.concatenate(sides_of(self.scores.keys))
        self._rows = np.argsort(sides, kind="stable") % max(1, len(self.scores.keys))
        self._starts = np.append(0, np.bincount(sides, minlength=len(self._observations)).cumsum())

    def at(self, rows: NDArray[np.intp]) -> list[Pair]:
        wanted = rows.tolist()
        if new := [row for row in wanted if row not in self._made]:
            keys, weight, against_sibling, levels, weights = self.scores.only(np.array(new))
            left, right = (map(self._observations.__getitem__, side.tolist()) for side in sides_of(keys))
            packed = map(bytes, levels), map(bytes, weights)
            self._made.update(
                zip(new, map(Pair, left, right, weight.tolist(), against_sibling.tolist(), *packed), strict=True)
            )
        return [*map(self._made.__getitem__, wanted)]

    def of(self, person: Observation) -> dict[Observation, Pair]:
        """By the other side."""
        if person not in self._of:
            pairs = self.at(self._rows[self._starts[person.index] : self._starts[person.index + 1]])
            self._of[person] = {pair.right if pair.left is person else pair.left: pair for pair in pairs}
        return self._of[person]
