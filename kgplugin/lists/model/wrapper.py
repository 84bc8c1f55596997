"""A wrapper: the kinds and paths that a reader can give, the three classifiers that give them, and their network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.model import start_decoder, start_features, value_decoder, value_features
from kgplugin.lists.model.classifier import Classifier, Weights, parts_table
from kgplugin.lists.model.network import Network
from kgplugin.lists.model.tags import FIRST_KIND, FIRST_LEAF, PREDICTION, allowed
from kgplugin.lists.tokens.scanning import WORD


class Label(NamedTuple):
    """A path without indexes, and what it has in common with others."""

    path: str
    leaf: str
    owner: str
    """The steps that lead to someone else, who can have what the record's own subject has: `Marriage.Spouse`."""
    group: str
    """The step before the leaf: `Birth`."""

    @classmethod
    def among(cls, path: str, paths: Sequence[str]) -> "Label":
        steps = path.split(".")
        cut = next((cut for cut in range(1, len(steps)) if ".".join(steps[cut:]) in paths), 0)
        return cls(path, steps[-1], ".".join(steps[:cut]), steps[-2] if len(steps) > 1 else "")


@dataclass(frozen=True)
class Inventory:
    """The kinds and labels that a wrapper can give. It grows at the end only, so that weights keep their columns."""

    kinds: tuple[str, ...]
    labels: tuple[Label, ...]
    other: str = ""
    """The path that names someone else whom a pronoun may mean."""

    def move_of(self, kind: str) -> int:
        return FIRST_KIND + self.kinds.index(kind)

    @cached_property
    def leaves(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(label.leaf for label in self.labels))

    @cached_property
    def index(self) -> dict[str, int]:
        return {label.path: index for index, label in enumerate(self.labels)}

    @cached_property
    def rows(self) -> Array:
        leaves, owners = self.leaves, [*dict.fromkeys(["", *(label.owner for label in self.labels)])]
        rows = [(leaves.index(leaf), owners.index(owner), path == self.other) for path, leaf, owner, _ in self.labels]
        return np.array(rows, np.int32).view(value_features.LABEL).ravel()

    @cached_property
    def parts(self) -> tuple[Array, Array, Array]:
        return (
            parts_table([[move] for move in range(FIRST_KIND)] + [["any kind", (kind,)] for kind in self.kinds]),
            parts_table([[move] for move in range(FIRST_LEAF)] + [["any leaf", (leaf,)] for leaf in self.leaves]),
            parts_table([[("owner", label.owner), ("group", label.group)] for label in self.labels]),
        )


class Rates(NamedTuple):
    """The learning rates for starts and for values. With the default, decoding learns nothing."""

    starts: float = 0.0
    values: float = 0.0
    dropout: float = 0.0
    """The share of features hidden at each step, so that no one of them has to be there."""


READING = Rates()
FEATURES = start_features.FEATURES, value_features.VALUE_FEATURES, value_features.PATH_FEATURES


class Wrapper:
    run_in = False
    """Whether a record may start after any punctuation, as the examples of a run-in list do."""

    def __init__(
        self, inventory: Inventory, known: Sequence[Weights] = (), room: int = 0, verbatim: float = 0,
        network: Network | None = None,
    ) -> None:  # fmt: skip
        """`room` is for features that are still to be learned, and `verbatim` the rate for word identity."""
        self.inventory, self.network = inventory, network
        self._scored: tuple[Array, list[Array]] = None, []
        tables = zip(FEATURES, inventory.parts, known or (None, None, None), strict=True)
        self.classifiers = [Classifier.of(*table, room, verbatim) for table in tables]

    def reseed(self) -> None:
        for classifier in self.classifiers:
            classifier.counters[1] = 1

    def scores(self, words: Array) -> list[Array]:
        """The network's, for each classifier. Those of the last table are kept, since decoding mends its marks."""
        if self._scored[0] is not words:
            scores = self.network.scores(words) if self.network else [np.zeros((len(words), 0), np.float32)] * 3
            self._scored = words, scores
        return self._scored[1]

    def find_starts(self, words: Array, constraints: Array, rates: Rates = READING) -> Array:
        """A `PREDICTION` row for each word, with its start filled in."""
        classifier, predictions = self.classifiers[0], np.zeros(len(words), PREDICTION)
        table = words, _cells(words), constraints, predictions, self.scores(words)[0]
        lasts, rows = np.zeros(len(self.inventory.kinds) + 1, start_features.LAST), allowed(len(classifier.parts))
        state = classifier.state(start_features.STATE)
        start_decoder.find_starts(classifier, state, rows, *table, lasts, self.run_in, rates.starts, rates.dropout)
        return predictions

    def decode(self, words: Array, constraints: Array, rates: Rates = READING) -> Array:
        """A `PREDICTION` for each word, within the constraints. With rates, also learn from those."""
        return self.find_values(words, constraints, self.find_starts(words, constraints, rates), rates)

    def find_values(self, words: Array, constraints: Array, predictions: Array, rates: Rates = READING) -> Array:
        """Fill in the values and paths of the records whose starts are in `predictions`."""
        _, values, paths = self.classifiers
        scores = self.scores(words)
        value_scores, path_scores = (
            self.network.given_starts(scores, predictions["start"]) if self.network else scores[1:]
        )
        table = words, _cells(words), constraints, predictions, value_scores, path_scores
        rows = allowed(len(values.parts)), allowed(len(paths.parts))
        state, labels = values.state(value_features.STATE), self.inventory.rows
        value_decoder.find_values(values, paths, state, *rows, labels, *table, rates.values, rates.dropout)
        return predictions


def _cells(words: Array) -> Array:
    return words.view(np.int32).reshape(len(words), len(WORD))
