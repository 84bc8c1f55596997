"""A simulated dialogue about one list: the right labels stand in for a user, and answer the reader's own questions."""

import re
from collections.abc import Sequence
from itertools import pairwise
from random import Random

import numpy as np

from kgplugin.lists.any_list.features import features_of
from kgplugin.lists.any_list.labels import Constraints, Lesson
from kgplugin.lists.any_list.questions import Doubt
from kgplugin.lists.any_list.self_training import Problem
from kgplugin.lists.compiled_loops import Array
from kgplugin.records import Record, Span, unindexed

ANSWERS = 1, 2, 3, 5, 8, 12, 18
"""How many questions are answered after each reading."""
UNSCORED = "Unscored"


def excerpt(text: str, records: Sequence[Record], words: int, random: Random) -> tuple[str, list[Record]]:
    """About so many words of a labelled text. Now and then a field is left out, or two become one."""
    scored, size = [record for record in records if record.fields], 6 * words
    first = random.choice([record for record in scored if record.start <= max(scored[0].start, len(text) - size)])
    start = max((record.end for record in records if record.end <= first.start), default=0)
    kept = [record for record in records if start <= record.start < first.start + size]
    paths = sorted({unindexed(field.path) for record in kept for field in record.fields})
    changed, joins = random.choice(paths) if random.random() < 0.3 and len(paths) > 2 else "", random.random() < 0.5

    def varied(record: Record) -> Record:
        fields = list(record.fields[:1])
        for before, field in pairwise(record.fields):
            if unindexed(field.path) != changed:
                fields.append(field)
            elif joins and field.start - before.end < 4:
                fields[-1] = fields[-1]._replace(end=field.end)
        return record._replace(fields=tuple(fields), parent=None).shifted(-start)

    return text[start : kept[-1].end] + "\n", [varied(record) for record in kept]


def reset(text: str, records: Sequence[Record], random: Random) -> str:
    """The text in narrower lines, with the same offsets. Records that end with a mark may run on. A table stays."""
    if text.count("   ") > len(records):
        return text
    if random.random() < 0.4:
        starts = {record.start for record in records}
        text = re.sub(r"(?<=[.;,])\n", lambda end: " " if end.end() in starts else "\n", text)
    width = random.choice((32, 45, 60, 75))
    return re.sub(rf"(?=.{{{width}}})(.{{1,{width}}}) ", r"\1\n", text)


class Dialogue:
    def __init__(self, text: str, records: Sequence[Record], random: Random) -> None:
        self.text, self.features = text, features_of((text,))
        self.unscored = [record[:2] for record in records if record.kind == UNSCORED]
        self.records = [record for record in records if record.fields]
        shown = self.records[::-1] if random.random() < 0.6 else random.sample(self.records, len(self.records))
        examples = [*{record.kind: record for record in shown}.values(), *shown[: random.choice((0, 0, 0, 0, 1, 3))]]
        self.lessons: list[Lesson] = [([example], None) for example in examples]
        self.turns = [*ANSWERS]
        self.problem = Problem(self.features, [self.lessons])
        self.right = self._right()

    def _right(self) -> Array:
        """What the right labels allow. A field that the examples lack is an unknown value."""
        right = Constraints(self.features, self.problem.labels)
        right.add(0, self.records, (0, len(self.text)), are_whole=True)
        for span in self.unscored:
            right.allowed[self.features.under(0, *span)] = True
        return right.allowed

    def _answer(self, start: int, end: int) -> Lesson:
        for record in self.records:
            if record.start < end and start < record.end:
                fields = tuple(field for field in record.fields if field.start < end and start < field.end)
                start = min([max(start, record.start), *(field.start for field in fields)])
                within: Span = start, max([min(end, record.end), *(field.end for field in fields)])
                return [Record(*within, record.kind, fields)], within
        return [], (start, end)

    def answer(self, doubts: Sequence[Doubt]) -> bool:
        """Answer some more questions, unless the dialogue is over."""
        if not self.turns or not doubts:
            return False
        words, known = self.features.words, len(self.problem.labels)
        for first, last, _ in doubts[: self.turns.pop(0)]:
            start, end = int(words["start"][first]), int(np.max(words["end"][first : last + 1]))
            if not any(low < end and start < high for low, high in self.unscored):
                self.lessons.append(self._answer(start, end))
        self.problem = Problem(self.features, [self.lessons])
        self.right = self.right if len(self.problem.labels) == known else self._right()
        return True
