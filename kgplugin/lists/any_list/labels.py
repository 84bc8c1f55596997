"""The labels of a list, and what its examples say of each word.

Every word has a label on each of two levels. It is in a record of some kind, or in prose. Within a record it is in a
field, in a value that no example has named, or in a delimiter.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kgplugin.lists.adapting.passages import MARGIN
from kgplugin.lists.any_list.features import BEGINS, CONTINUES, Features
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.labels.inline import FURNITURE_KIND
from kgplugin.records import Record, Span, unindexed

PROSE, RECORD, DELIMITER, UNKNOWN, FIELD = range(5)
"""The roles of a label. Prose is also the number of its one label."""

Lesson = tuple[Sequence[Record], Span | None]
"""The records of an example and, for an answer, the stretch that it labels."""


class Label(NamedTuple):
    role: int
    kind: str = ""
    path: str = ""


class Labels:
    """Prose, and for each kind of record: the record itself, its delimiters, its unknown values and its fields."""

    def __init__(self, records: Iterable[Record]) -> None:
        paths: dict[str, dict[str, bool]] = {}
        for record in (record for record in records if record.kind != FURNITURE_KIND and record.fields):
            repeats, given = paths.setdefault(record.kind, {}), [field.path for field in record.fields]
            for path in given:
                repeats[unindexed(path)] = repeats.get(unindexed(path)) or "[" in path or given.count(path) > 1
        self.all = [Label(PROSE)]
        for kind, repeats in paths.items():
            self.all += [Label(role, kind) for role in (RECORD, DELIMITER, UNKNOWN)]
            self.all += [Label(FIELD, kind, path) for path in repeats]
        self.index = {label: number for number, label in enumerate(self.all)}
        self.roles = np.array([label.role for label in self.all])
        self.repeats = np.array([paths.get(label.kind, {}).get(label.path, False) for label in self.all])
        self.records = np.array([self.index.get(Label(RECORD, label.kind), PROSE) for label in self.all])
        """For each label, that of its kind of record."""

    def __len__(self) -> int:
        return len(self.all)

    @cached_property
    def is_outer(self) -> Array:
        return self.roles <= RECORD

    def of_field(self, kind: str, path: str) -> int:
        return self.index.get(Label(FIELD, kind, unindexed(path)), self.index[Label(UNKNOWN, kind)])


class Constraints:
    """Which labels may begin, continue and have ended at each word."""

    def __init__(self, features: Features, labels: Labels) -> None:
        self.features, self.labels = features, labels
        self.allowed = np.ones((len(features.words), len(labels), 3), bool)
        self.labelled = np.zeros(len(features.words), bool)
        self.order = np.zeros((len(labels),) * 2)
        """How often each label follows each in the examples. A kind's label stands for both ends of a whole record."""
        self._after_examples: set[int] = set()
        self._give(features.bounds[1:] - 1, PROSE)
        self.labelled[:] = False

    def _give(self, words: Array, label: int, as_one: bool = False) -> None:
        """Leave some words no other label on its level. `as_one`: it begins with the first and ends with the last."""
        level = self.labels.is_outer == self.labels.is_outer[label]
        self.allowed[words[:, None], np.flatnonzero(level), : CONTINUES + 1] = False
        self.allowed[words, label, : CONTINUES + 1] = self.labelled[words] = True
        if as_one and len(words):
            self.allowed[words[0], label, CONTINUES] = self.allowed[words[1:], label, BEGINS] = False
            self.allowed[words[-1] + 1, label, CONTINUES] = False

    def _widened(self, first: int, last: int) -> tuple[int, int]:
        """A record's words with the few that the user left out at the ends of its line."""
        breaks, most = self.features.words["breaks"], min(MARGIN, last - first)
        before = next((count for count in range(min(most, first) + 1) if breaks[first - count]), None)
        after = next((count for count in range(most + 1) if breaks[min(last + count + 1, len(breaks) - 1)]), None)
        if before is None or after is None or self.labelled[first - before : first].any():
            return first, last
        return first - before, last + after

    def add(self, text: int, records: Sequence[Record], within: Span | None, are_whole: bool = False) -> None:
        """Hold the reading of a text to an example. It overrules those added before."""
        under, wrapped = self.features.under, self.features.wrapped
        if within:
            self.allowed[words := under(text, *within)] = True
            self._give(words, PROSE)
        for record in records:
            words = under(text, record.start, record.end)
            kind = self.labels.index.get(Label(RECORD, record.kind), PROSE)
            if not len(words) or kind == PROSE:
                self._give(words, PROSE)
                continue
            if not within:
                first, last = self._widened(words[0], words[-1])
                words = np.arange(first, last + 1)
                self._after_examples.add(last + 1)
            self._give(words, kind, as_one=are_whole or not within)
            self.allowed[words[1:], kind, BEGINS] = False
            self._give(words[~wrapped[words]], self.labels.index[Label(DELIMITER, record.kind)])
            values = []
            for field in sorted(record.fields, key=lambda field: field.start):
                label = self.labels.of_field(record.kind, field.path)
                values += [label] * self._add_value(under(text, field.start, field.end), label)
            if values and self.order[kind, values[0]] and words[0] in self._after_examples:
                self.allowed[words[0], kind, CONTINUES] = False  # it opens the next record
            for pair in pairwise(values if within else [kind, *values, kind]):
                self.order[pair] += 1

    def later(self) -> Array:
        """By two labels, whether the examples have the second somewhere after the first, or they are the same."""
        later = np.eye(len(self.labels), dtype=bool)
        for _ in self.labels.all:
            later |= later @ (self.order > 0) & (self.labels.roles == FIELD)
        return later

    def early(self, count: int) -> Array:
        """Whether each label is among the first so many values of a whole example."""
        early = self.labels.roles == RECORD
        for _ in range(count):
            early = early | early @ (self.order > 0)
        return early

    def _add_value(self, words: Array, label: int) -> bool:
        """Say whether it is a new value. One that fills the first line of a wrapped cell takes the rest of the cell."""
        if not len(words) or self.features.wrapped[words[0]]:
            return False
        last = words[-1]
        while self.features.wrapped[last + 1]:
            last += 1
        self._give(np.arange(words[0], last + 1), label, as_one=True)
        return True
