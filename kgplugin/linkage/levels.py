"""The level that each pair of observations has in each comparison. It depends on nothing but the two."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kgplugin.linkage.comparisons import COMPARISONS, ELSE, FITS, Comparison
from kgplugin.linkage.observations import Observation
from kgplugin.linkage.table import table_of

BATCH = 250_000
"""Pairs that are compared at once, which bounds the memory."""
UNKNOWN = -1
"""The level of a comparison in which either side has no value."""

Keys = NDArray[np.int64]
"""For each pair, the lesser index in the upper 32 bits and the greater in the lower."""


def keys_of(one: NDArray[Any], other: NDArray[Any]) -> Keys:
    return np.asarray(np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other))


def sides_of(keys: Keys) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    return keys >> 32, keys & 0xFFFFFFFF


@dataclass(frozen=True)
class Levels:
    keys: Keys = field(default_factory=lambda: np.empty(0, np.int64))
    levels: NDArray[np.int8] = field(default_factory=lambda: np.empty((0, len(COMPARISONS)), np.int8))
    """A row for each key: the place of its level in each comparison."""

    def renumbered(self, indexes: NDArray[Any]) -> "Levels":
        """With a new index for each old one, in the same order. The pairs of those that get -1 are left out."""
        left, right = (indexes[side] for side in sides_of(self.keys))
        stays = (left >= 0) & (right >= 0)
        return Levels(keys_of(left[stays], right[stays]), self.levels[stays])


class Comparer:
    """It compares only the pairs whose levels are not known from an earlier run."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, observations: Sequence[Observation], known: Levels):
        self._connection, self._observations, self._known = connection, observations, known
        self._asked = [Levels()]

    @property
    def asked(self) -> Levels:
        """All that this run has needed, in the order of the keys."""
        keys, firsts = np.unique(np.concatenate([some.keys for some in self._asked]), return_index=True)
        return Levels(keys, np.concatenate([some.levels for some in self._asked])[firsts])

    def levels(self, keys: Keys) -> NDArray[np.int8]:
        levels, known = np.empty((len(keys), len(COMPARISONS)), np.int8), self._known
        places = np.searchsorted(known.keys, keys)
        is_known = np.append(known.keys, -1)[places] == keys
        levels[is_known] = known.levels[places[is_known]]
        new = np.flatnonzero(~is_known)
        for start in range(0, len(new), BATCH):
            levels[new[start : start + BATCH]] = self._compared(keys[new[start : start + BATCH]])
        self._asked.append(Levels(keys, levels))
        return levels

    def _compared(self, keys: Keys) -> NDArray[np.int8]:
        indexes, rows = np.unique(sides_of(keys), return_inverse=True)
        table = table_of([self._observations[index] for index in indexes.tolist()])
        sides = dict(zip("lr", rows, strict=True))
        columns = {f"{name}_{side}": table[name].take(sides[side]) for name in table.column_names for side in sides}
        left, right = ([*map(self._observations.__getitem__, side.tolist())] for side in sides_of(keys))
        for name, fit in FITS.items():
            columns[name] = pa.array(np.fromiter(map(fit, left, right), np.int8, len(keys)))
        levels = self._connection.from_arrow(pa.table(columns)).select(", ".join(map(_case, COMPARISONS)))
        return np.column_stack([*levels.fetchnumpy().values()]).astype(np.int8)


def _case(comparison: Comparison) -> str:
    cases = (
        f"{ELSE if level.when == ELSE else f'WHEN {level.when} THEN'} {place}"
        for place, level in enumerate(comparison.levels)
    )
    return f"CASE WHEN {comparison.unknown} THEN {UNKNOWN} {' '.join(cases)} END AS {comparison.name}_level"
