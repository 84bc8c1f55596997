"""Splink on DuckDB gives each pair of observations its level and its weight in each comparison."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import log2
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from splink import DuckDBAPI, Linker

from kgplugin.linkage.blocking import candidates
from kgplugin.linkage.comparisons import (
    COLUMN,
    COMPARISONS,
    ELSE,
    FUNCTIONS,
    HANDED_DOWN,
    HANDED_DOWN_WEIGHT,
    Comparison,
)
from kgplugin.linkage.observations import Observation
from kgplugin.linkage.table import table_of

BATCH = 250_000
"""Pairs that are scored at once, which bounds the memory."""
_SHARES = sorted({level.u for comparison in COMPARISONS for level in comparison.levels if isinstance(level.u, str)})
# By Splink's number for the level, which counts up from the last. Unknown is -1, and so the last entry here.
_LABELS = [[level.label for level in reversed(comparison.levels)] + [""] for comparison in COMPARISONS]
_AGAINST_SIBLING = [
    np.array([log2(level.m / level.s) if level.s else 0 for level in reversed(comparison.levels)] + [0])
    for comparison in COMPARISONS
]


@dataclass(slots=True, eq=False)
class Pair:
    """Weights are in bits: log2 of how much likelier the evidence is for one person than for two."""

    left: Observation
    right: Observation
    weight: float
    """Against two strangers."""
    against_sibling: float
    levels: bytes
    weights: bytes
    """Each comparison's, as 32-bit floats."""

    def weight_of(self, *comparisons: str) -> float:
        weights = memoryview(self.weights).cast("f")
        return sum(weights[COLUMN[name]] for name in comparisons)

    def evidence(self) -> list[str]:
        found = zip(COMPARISONS, _LABELS, memoryview(self.levels).cast("b"), memoryview(self.weights).cast("f"))  # noqa: B905
        return [
            f"{comparison.name.replace('_', ' ')}: {labels[level]} {weight:+.1f}"
            for comparison, labels, level, weight in found
            if labels[level]
        ]


class Scorer:
    def __init__(self, observations: Sequence[Observation]) -> None:
        self._observations = observations
        # The name comparisons hold the interpreter's lock, so more threads would only wait for each other.
        self._connection = duckdb.connect(config={"threads": 1})
        self._connection.execute("SET enable_progress_bar = false")
        for name, function in FUNCTIONS.items():
            self._connection.create_function(name, self._by_index(function), ["INTEGER"] * 2, "TINYINT", type="arrow")  # type: ignore[call-overload]
        self._database = DuckDBAPI(self._connection)
        table = table_of(observations)
        settings = {
            "link_type": "dedupe_only",
            "probability_two_random_records_match": 0.5,  # no weight: the prior is added pair by pair, later
            "comparisons": [*map(_for_splink, COMPARISONS)],
            "retain_matching_columns": True,
            "retain_intermediate_calculation_columns": True,
        }
        self._linker = Linker(self._database.register(table), settings, log_level=None, validate_settings=False)
        for column in _SHARES:
            shares = table[column].drop_null().unique()
            lookup = self._database.register(pa.table({column: shares, f"tf_{column}": shares}))
            self._linker.table_management.register_term_frequency_lookup(lookup, column)

    def close(self) -> None:
        self._connection.close()

    def blocked(self, least: float, least_against_sibling: float) -> Iterator[Pair]:
        """Of the pairs that blocking finds, those that weigh enough."""
        return self._scored(candidates(self._connection, self._observations), least, least_against_sibling)

    def given(self, pairs: Sequence[tuple[int, int]], least_against_sibling: float) -> Iterator[Pair]:
        sides = {f"join_key_{side}": pa.array([pair[at] for pair in pairs], pa.int32()) for at, side in enumerate("lr")}
        return self._scored(pa.table(sides), -np.inf, least_against_sibling)

    def _scored(self, pairs: pa.Table, least: float, least_against_sibling: float) -> Iterator[Pair]:
        for start in range(0, len(pairs), BATCH):
            batch = pairs.slice(start, BATCH)
            registered = self._database.register(batch.append_column("match_key", pa.repeat("0", len(batch))))
            self._linker.table_management.register_blocked_pairs_for_predict(registered)
            predicted = self._linker.inference.predict(warning_mode="never")
            wanted = "unique_id_l, unique_id_r, COLUMNS('^(gamma|mw)_')"
            columns = predicted.as_duckdbpyrelation().project(wanted).fetchnumpy()
            predicted.drop_table_from_database_and_remove_from_cache()
            levels = np.column_stack([columns[f"gamma_{name}"] for name in COLUMN]).astype(np.int8)
            weights = np.column_stack([columns[f"mw_{name}"] + columns.get(f"mw_tf_adj_{name}", 0) for name in COLUMN])
            total, weights = weights.sum(axis=1), weights.astype(np.float32)
            sibling = _against_sibling(levels)
            for row in np.flatnonzero((total >= least) & (sibling >= least_against_sibling)):
                left, right = (self._observations[columns[f"unique_id_{side}"][row]] for side in "lr")
                yield Pair(
                    left, right, float(total[row]), float(sibling[row]), levels[row].tobytes(), weights[row].tobytes()
                )

    def _by_index(self, function: Callable[[Observation, Observation], int]) -> Callable[[Any, Any], Any]:
        at = self._observations.__getitem__
        return lambda left, right: pa.array(
            list(map(function, map(at, left.to_pylist()), map(at, right.to_pylist()))), pa.int8()
        )


def _against_sibling(levels: NDArray[np.int8]) -> NDArray[np.float64]:
    weights = np.array([table[column] for table, column in zip(_AGAINST_SIBLING, levels.T, strict=True)])
    handed_down = weights[[COLUMN[name] for name in HANDED_DOWN]].sum(axis=0)
    return np.asarray(weights.sum(axis=0) - np.maximum(0, handed_down - HANDED_DOWN_WEIGHT))


def _for_splink(comparison: Comparison) -> dict[str, Any]:
    levels: list[dict[str, Any]] = [{"sql_condition": comparison.unknown, "is_null_level": True}]
    for level in comparison.levels:
        levels.append({"sql_condition": level.when, "m_probability": level.m, "u_probability": level.u})
        if isinstance(level.u, str):
            assert level.when != ELSE  # Splink adjusts no last level
            levels[-1] |= {
                "u_probability": 1,
                "tf_adjustment_column": level.u,
                "disable_tf_exact_match_detection": True,
            }
    return {"output_column_name": comparison.name, "comparison_levels": levels}
