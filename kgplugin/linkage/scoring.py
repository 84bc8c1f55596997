"""Weigh the levels of pairs, by the chances of each level and by how common the names are in all that is linked."""

from collections.abc import Sequence
from math import log2
from typing import NamedTuple

import duckdb
import numpy as np
from numpy.typing import NDArray

from kgplugin.linkage.blocking import candidates
from kgplugin.linkage.comparisons import COLUMN, COMPARISONS, HANDED_DOWN, HANDED_DOWN_WEIGHT
from kgplugin.linkage.levels import Comparer, Keys, Levels, keys_of, sides_of
from kgplugin.linkage.observations import Observation
from kgplugin.linkage.shares import shares_of

# By the place of the level. Unknown is -1, and so the last entry.
_AGAINST_STRANGER = [
    np.array([log2(level.m if isinstance(level.u, str) else level.m / level.u) for level in comparison.levels] + [0])
    for comparison in COMPARISONS
]
_AGAINST_SIBLING = [
    np.array([log2(level.m / level.s) if level.s else 0 for level in comparison.levels] + [0])
    for comparison in COMPARISONS
]


class Scores(NamedTuple):
    """A row for each pair. Weights are in bits: log2 of how much likelier the evidence is for one person than two."""

    keys: Keys
    weight: NDArray[np.float64]
    """Against two strangers."""
    against_sibling: NDArray[np.float64]
    levels: NDArray[np.int8]
    weights: NDArray[np.float32]
    """Each comparison's part of `weight`."""

    def only(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Scores":
        return Scores._make(column[rows] for column in self)

    def followed_by(self, others: "Scores") -> "Scores":
        return Scores._make(np.concatenate([self[column], others[column]]) for column in range(len(self)))


class Scorer:
    def __init__(self, observations: Sequence[Observation], known: Levels) -> None:
        self._observations, self._shares = observations, shares_of(observations)
        self._connection = duckdb.connect(config={"threads": 1})
        self._connection.execute("SET enable_progress_bar = false")
        self.comparer = Comparer(self._connection, observations, known)

    def close(self) -> None:
        self._connection.close()

    def blocked(self, least: float, least_against_sibling: float) -> Scores:
        """Of the pairs that blocking finds, those that weigh enough."""
        keys = np.sort(keys_of(*candidates(self._connection, self._observations)))
        scores = self.given(keys, least_against_sibling)
        return scores.only(scores.weight >= least)

    def given(self, keys: Keys, least_against_sibling: float) -> Scores:
        levels = self.comparer.levels(keys)
        sibling = _against_sibling(levels)
        kept = np.flatnonzero(sibling >= least_against_sibling)
        keys, levels, sibling = keys[kept], levels[kept], sibling[kept]
        weights = self._against_stranger(keys, levels)
        return Scores(keys, weights.sum(axis=0), sibling, levels, weights.T.astype(np.float32, order="C"))

    def _against_stranger(self, keys: Keys, levels: NDArray[np.int8]) -> NDArray[np.float64]:
        """Of two names that are alike, the commoner counts."""
        weights = np.array([table[column] for table, column in zip(_AGAINST_STRANGER, levels.T, strict=True)])
        for column, comparison in enumerate(COMPARISONS):
            for place, level in enumerate(comparison.levels):
                if isinstance(level.u, str):
                    rows = np.flatnonzero(levels[:, column] == place)
                    left, right = sides_of(keys[rows])
                    weights[column, rows] -= np.log2(
                        np.maximum(self._shares[level.u][left], self._shares[level.u][right])
                    )
        return weights


def _against_sibling(levels: NDArray[np.int8]) -> NDArray[np.float64]:
    total, handed_down = np.zeros((2, len(levels)))
    for name, table, column in zip(COLUMN, _AGAINST_SIBLING, levels.T, strict=True):
        total += (weights := table[column])
        if name in HANDED_DOWN:
            handed_down += weights
    return np.asarray(total - np.maximum(0, handed_down - HANDED_DOWN_WEIGHT))
