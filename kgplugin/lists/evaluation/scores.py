"""Precision, recall and F of a reading by word, field and record, and McNemar's test between two readings."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import astuple, dataclass
from operator import add
from typing import Self

from kgplugin.records import Record, Span, unindexed

LEVELS = ("word", "field", "record")
Items = dict[str, set[Hashable]]
"""For each level, the things that a reading claims."""


@dataclass(frozen=True)
class Counts:
    def __add__(self, other: Self) -> Self:
        return type(self)(*map(add, astuple(self), astuple(other)))


@dataclass(frozen=True)
class Score(Counts):
    """The measures are in per cent."""

    right: int = 0
    found: int = 0
    labelled: int = 0

    @property
    def precision(self) -> float:
        return 100 * self.right / max(1, self.found)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(1, self.labelled)

    @property
    def f(self) -> float:
        return 200 * self.right / max(1, self.found + self.labelled)


@dataclass(frozen=True)
class Disagreement(Counts):
    """How often just one of two systems is right."""

    only_first: int = 0
    only_second: int = 0

    @property
    def p(self) -> float:
        """McNemar's exact test, two-sided: the chance of so uneven a split, were the systems equally good."""
        from scipy.special import bdtr

        return min(1.0, 2 * float(bdtr(min(astuple(self)), sum(astuple(self)), 0.5)))


class Scorer:
    """Scores the words from the first labelled record to the last, less those that were shown.

    Only printed values of the paths that the labels use count, and indexes do not: a CRF's tags have none.
    """

    def __init__(self, text: str, records: Sequence[Record], shown: Iterable[Span]) -> None:
        self._paths = {unindexed(field.path) for record in records for field in record.fields}
        self._word_at = {at: word.start() for word in re.finditer(r"\w+", text) for at in range(*word.span())}
        self._shown = frozenset[int]().union(*(self._under(*span) for span in shown))
        self._words = self._under(records[0].start, records[-1].end) - self._shown
        self._labelled = self._items(records)

    def score(self, records: Iterable[Record]) -> dict[str, Score]:
        found, gold = self._items(records), self._labelled
        return {level: Score(len(found[level] & gold[level]), len(found[level]), len(gold[level])) for level in LEVELS}

    def compare(self, first: Iterable[Record], second: Iterable[Record]) -> dict[str, Disagreement]:
        """A word is right if it has its label, or rightly none. A field or record is, if it is found."""
        one, other = self._wrong(self._items(first)), self._wrong(self._items(second))
        return {level: Disagreement(len(other[level] - one[level]), len(one[level] - other[level])) for level in LEVELS}

    def _wrong(self, found: Items) -> Items:
        missed = {level: self._labelled[level] - found[level] for level in LEVELS}
        mistaken = found["word"] ^ self._labelled["word"]
        return missed | {"word": {item[1] for item in mistaken if isinstance(item, tuple)}}

    def _under(self, start: int, end: int) -> frozenset[int]:
        """Words go by their starts."""
        return frozenset(self._word_at[at] for at in range(start, end) if at in self._word_at)

    def _items(self, records: Iterable[Record]) -> Items:
        items: Items = {level: set() for level in LEVELS}
        for record in records:
            printed = (field for field in record.fields if not field.inferred)
            fields = {(unindexed(field.path), self._under(field.start, field.end)) for field in printed}
            fields = {(path, words) for path, words in fields if words and path in self._paths}
            scored = {(path, words) for path, words in fields if words <= self._words}
            items["word"] |= {(path, word) for path, words in fields for word in words & self._words}
            items["field"] |= scored
            if scored and scored == fields and self._shown.isdisjoint(self._under(record.start, record.end)):
                items["record"].add(frozenset(fields))
        return items
