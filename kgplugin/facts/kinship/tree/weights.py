"""What each feature is worth: in books at large, as fitted, and in one book, as its easy choices show."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from math import log
from pathlib import Path
from typing import NamedTuple

from kgplugin.resources import ONTOLOGIES

FILE = ONTOLOGIES / "family" / "tree.json"
SMOOTHING, STRONGEST = 6, 4.0
"""The choices that it takes to show a habit by half, and the most log odds that one habit counts for."""

Table = dict[str, dict[str, float]]
"""Log odds by the sort of option, such as "head same", and then by feature."""


class Weights(NamedTuple):
    features: Table
    trust: Table
    """By the name of a feature, how much of a book's habit is added to its weight."""

    def with_habits(self, habits: Table) -> Table:
        table = {sort: dict(features) for sort, features in self.features.items()}
        for sort, features in habits.items():
            trust, weights = self.trust.get(sort, {}), table.setdefault(sort, {})
            for feature, odds in features.items():
                weights[feature] = weights.get(feature, 0) + odds * trust.get(name_of(feature), 0)
        return table

    def save(self, path: Path = FILE) -> None:
        path.write_text(json.dumps(self._asdict(), indent=0, sort_keys=True) + "\n", "utf-8")


@cache
def bundled_weights() -> Weights:
    return Weights(**json.loads(FILE.read_text("utf-8")))


def name_of(feature: str) -> str:
    return feature.partition("=")[0]


def habits_of(options: Iterable[tuple[str, Sequence[str], bool]]) -> Table:
    """From each option's sort, features and whether it was chosen: how much likelier a feature is if it was."""
    chosen: dict[str, Counter[str]] = defaultdict(Counter)
    passed: dict[str, Counter[str]] = defaultdict(Counter)
    for sort, features, was_chosen in options:
        (chosen if was_chosen else passed)[sort].update(features)
    habits: Table = {}
    for sort, hits in chosen.items():
        misses = passed[sort]
        if (winners := hits["any="]) and (losers := misses["any="]):
            habits[sort] = {}
            for feature, count in (hits + misses).items():
                prior = SMOOTHING * (count + 0.5) / (winners + losers + 1)
                odds = log(
                    (hits[feature] + prior) / (winners + SMOOTHING) * (losers + SMOOTHING) / (misses[feature] + prior)
                )
                habits[sort][feature] = max(-STRONGEST, min(STRONGEST, odds))
    return habits
