"""Labelled passages: a stretch of a text as a table of words, with the user's examples that lie in it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kgplugin.examples import Example, extent
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.labels.inline import LEAD_IN_KIND
from kgplugin.lists.model.constraints import OTHER_MOVES, WordIndex, constrain
from kgplugin.lists.model.tags import CONSTRAINT, EXACTLY, FREE, NO_VALUE
from kgplugin.lists.model.wrapper import Inventory
from kgplugin.lists.tokens.cue_words import DITTO, THERE
from kgplugin.lists.tokens.word_table import words_of
from kgplugin.records import Field, Record, Span

RUN_UP = 250
"""The words before an example that the decoder needs, to know the record and the list that it is in."""
RUN_OUT = 30
MARGIN = 3
"""A record has its line to itself if no more words than this are left unlabelled at either end: "Lot 12:"."""


@dataclass(frozen=True)
class Passage:
    """A stretch of one text, with the examples in it. Offsets count in `text`."""

    text: str
    words: Array
    examples: Sequence[tuple[Sequence[Record], Span | None]]

    @classmethod
    def of(cls, text: str, words: Array, examples: Iterable[Example], shift: int = 0) -> "Passage":
        given = []
        for example in examples:
            records = [record.shifted(shift) if shift else record for record in example.records]
            within = example.within and (example.within[0] + shift, example.within[1] + shift)
            given.append((records + _lead_ins(text, records), within))
        return cls(text, words, given)

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.words)

    @cached_property
    def records(self) -> list[Record]:
        return [record for records, _ in self.examples for record in records]

    @cached_property
    def whole(self) -> list[Record]:
        """The records with a field that are not cut to an answer."""
        return [record for records, within in self.examples for record in records if record.fields and not within]

    @cached_property
    def cut(self) -> list[Record]:
        """The records of the answers."""
        answered = [record for records, within in self.examples for record in records if within]
        return [record for record in answered if record.kind not in OTHER_MOVES]

    def is_run_in(self, record: Record) -> bool:
        return not self.words["breaks"][self.index.under(record.start, record.end)[0]]

    def constraints(self, inventory: Inventory, names: Mapping[str, str]) -> Array:
        constraints = np.zeros(len(self.words), CONSTRAINT)
        for records, within in self.examples:
            constrain(constraints, self.index, records, within, inventory, names)
        # "There" and ditto marks are no values to a user, though the reader must find them to follow them.
        values = constraints["value"]
        values[np.isin(self.words["cue"], (THERE, DITTO)) & (values == EXACTLY + NO_VALUE)] = FREE
        return constraints

    def part(self, low: int, size: int) -> "Passage":
        """So many words from about `low` on, with the examples that lie among them."""
        low = max(0, min(low, len(self.words) - size))
        words = _cut(self.words, low, low + size)
        start, end = words[1]["start"], words[-1]["start"]
        inside = [one for one in self.examples if start <= extent(*one)[0] + 1 and extent(*one)[1] <= end + 1]
        return Passage(self.text, words, inside)

    def samples(self, count: int, size: int) -> list["Passage"]:
        """Parts that are spread evenly over the text; or all of it, if it is short."""
        if len(self.words) <= count * size:
            return [self]
        return [self.part((2 * index + 1) * len(self.words) // (2 * count) - size // 2, size) for index in range(count)]

    def typical(self, size: int) -> Array:
        """Words that are likely to be of the list: from the first example on, or else from the middle."""
        first = self.index.under(*extent(*self.examples[0]))[0] if self.examples else (len(self.words) - size) // 2
        return self.part(first - RUN_UP, size).words

    def narrowed(self) -> list["Passage"]:
        """The same examples, with only the words around them."""
        reaches = [self.index.under(*extent(*example)) for example in self.examples]
        groups: list[tuple[int, int, list[int]]] = []
        for index in sorted(range(len(reaches)), key=reaches.__getitem__):
            low, high, members = max(0, reaches[index][0] - RUN_UP), reaches[index][1] + RUN_OUT, [index]
            if groups and low < groups[-1][1]:
                low, earlier, members = groups.pop()
                high, members = max(high, earlier), [*members, index]
            groups.append((low, high, members))
        return [
            Passage(self.text, _cut(self.words, low, high), [self.examples[index] for index in sorted(members)])
            for low, high, members in groups
        ]


def _cut(words: Array, low: int, high: int) -> Array:
    """Some words from the start of a line on, between two empty rows."""
    low += int(np.argmax(words["breaks"][low + 1 : low + RUN_UP // 2] > 0)) if low else 0
    cut = words[low : high + 1].copy()
    edge = cut[-1]["start"]
    cut[0], cut[-1] = words[0], words[-1]
    cut[-1]["start"] = cut[-1]["end"] = edge
    return cut


def passage_of(example: Example) -> Passage:
    """An example of another text, from the passage that it keeps."""
    return Passage.of(example.passage, words_of(example.passage), [example], -example.offset)


def _lead_ins(text: str, records: Sequence[Record]) -> list[Record]:
    """A field that is printed once above its records, and in none, makes a lead-in of its line."""
    lines: dict[Span, dict[str, Field]] = {}
    above = [field for record in records for field in record.fields if field.inferred and field.end <= record.start]
    for field in (field for field in above if field.value is None):
        if not any(record.start <= field.start < record.end for record in records):
            start, end = text.rfind("\n", 0, field.start) + 1, text.find("\n", field.end) % (len(text) + 1)
            start = max([start, *(record.end for record in records if record.end <= field.start)])
            end = min([end, *(record.start for record in records if record.start >= field.end)])
            lines.setdefault((start, end), {})[field.path] = field._replace(inferred=False)
    return [Record(*span, LEAD_IN_KIND, tuple(fields.values())) for span, fields in lines.items()]
