"""A wrapper: the kinds and paths that a reader can give, and the three choosers that give them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kgplugin.lists.arrays import Array
from kgplugin.lists.model import start_decoder, start_features, value_decoder
from kgplugin.lists.model.classifier import Classifier, Weights, parts_table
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
    """What a wrapper can say. It grows at the end only, so that weights keep their columns."""

    kinds: tuple[str, ...]
    labels: tuple[Label, ...]
    other: str = ""
    """The path that names someone else whom a pronoun may mean."""

    @cached_property
    def leaves(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(label.leaf for label in self.labels))

    @cached_property
    def index(self) -> dict[str, int]:
        return {label.path: index for index, label in enumerate(self.labels)}

    @cached_property
    def rows(self) -> Array:
        owners = [*dict.fromkeys(["", *(label.owner for label in self.labels)])]
        rows = [
            (self.leaves.index(label.leaf), owners.index(label.owner), label.path == self.other)
            for label in self.labels
        ]
        return np.array(rows, np.int32).view(value_decoder.LABEL).ravel()

    @cached_property
    def parts(self) -> tuple[Array, Array, Array]:
        return (
            parts_table([[move] for move in range(FIRST_KIND)] + [["any kind", (kind,)] for kind in self.kinds]),
            parts_table([[move] for move in range(FIRST_LEAF)] + [["any leaf", (leaf,)] for leaf in self.leaves]),
            parts_table([[("owner", label.owner), ("group", label.group)] for label in self.labels]),
        )


class Rates(NamedTuple):
    """How fast a walk learns where things start, and their values. The default only reads."""

    starts: float = 0.0
    values: float = 0.0
    dropout: float = 0.0
    """The share of features hidden at each step, so that no one of them has to be there."""


READING = Rates()


class Wrapper:
    def __init__(
        self,
        inventory: Inventory,
        known: Sequence[Weights] = (),
        room: int = 0,
        verbatim: float = 0,
        run_in: bool = False,
    ) -> None:
        """`room` is for features that are still to be learned, and `verbatim` the rate for spelled-out words."""
        self.inventory, self.run_in = inventory, run_in
        features = (start_features.FEATURES, value_decoder.VALUE_FEATURES, value_decoder.PATH_FEATURES)
        self.classifiers = [
            Classifier.of(templates, parts, weights, room, verbatim)
            for templates, parts, weights in zip(features, inventory.parts, known or (None, None, None), strict=True)
        ]

    def reseed(self) -> None:
        for classifier in self.classifiers:
            classifier.counters[1] = 1

    def find_starts(self, words: Array, constraints: Array, rates: Rates = READING) -> Array:
        """A `PREDICTION` row for each word, with its start filled in."""
        classifier, predictions = self.classifiers[0], np.zeros(len(words), PREDICTION)
        table = words, _cells(words), constraints, predictions
        lasts, rows = np.zeros(len(self.inventory.kinds) + 1, start_features.LAST), allowed(len(classifier.parts))
        start_decoder.find_starts(classifier, rows, *table, lasts, self.run_in, rates.starts, rates.dropout)
        return predictions

    def decode(self, words: Array, constraints: Array, rates: Rates = READING) -> Array:
        """Decide everything about each word, as far as it is not told; at a pace, learn from what is told."""
        return self.find_values(words, constraints, self.find_starts(words, constraints, rates), rates)

    def find_values(self, words: Array, constraints: Array, predictions: Array, rates: Rates = READING) -> Array:
        """Fill in the values and paths of the records whose starts are in `predictions`."""
        (_, typer, pather), table = self.classifiers, (words, _cells(words), constraints, predictions)
        rows = allowed(len(typer.parts)), allowed(len(pather.parts))
        value_decoder.find_values(typer, pather, *rows, self.inventory.rows, *table, rates.values, rates.dropout)
        return predictions


def _cells(words: Array) -> Array:
    return words.view(np.int32).reshape(len(words), len(WORD))
