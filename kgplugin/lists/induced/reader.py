"""Read a text from its examples alone: from passages to records and questions."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kgplugin.lists.adapting.passages import Passage
from kgplugin.lists.bundled.conventions import Conventions
from kgplugin.lists.induced.choices import Choices
from kgplugin.lists.induced.description import describe
from kgplugin.lists.induced.doubts import doubts
from kgplugin.lists.induced.evidence import Evidence
from kgplugin.lists.induced.inference import Problem, Tags
from kgplugin.lists.induced.labels import FIELD, PROSE, Lesson
from kgplugin.lists.induced.printed_once import PrintedOnce
from kgplugin.lists.induced.prior import prior
from kgplugin.lists.induced.values import Entry, Speller, entries, with_indexes
from kgplugin.lists.labels.inline import LEAD_IN_KIND
from kgplugin.lists.records.overrides import with_known_parents, with_overrides
from kgplugin.records import Question, Reading, Record
from kgplugin.shapes import Shape


def _given(passage: Passage) -> list[Lesson]:
    """The examples as the user gave them, without the lead-ins that were made for their inferred fields."""
    cited = {field[1:3] for record in passage.records for field in record.fields if field.inferred}
    return [
        (
            [
                record
                for record in records
                if record.kind != LEAD_IN_KIND or not cited & {field[1:3] for field in record.fields}
            ],
            within,
        )
        for records, within in passage.examples
    ]


def _with_headings(lessons: Sequence[Lesson], headed: set[str]) -> list[Lesson]:
    """An answer that has only paths which are printed in headings is about a heading."""

    def is_heading(record: Record) -> bool:
        return bool(record.fields) and all(
            field.path in headed and field.start >= record.start for field in record.fields
        )

    return [
        (
            [record._replace(kind=LEAD_IN_KIND) if within and is_heading(record) else record for record in records],
            within,
        )
        for records, within in lessons
    ]


def _indent(text: str, record: Record) -> int:
    return record.start - text.rfind("\n", 0, record.start)


class InducedReader:
    """Reads the last of some passages, which is a whole text, once. Any before it have the examples of other texts."""

    def __init__(self, passages: Sequence[Passage], shape: Shape | None) -> None:
        self.text, self.choices, self.printed_once = passages[-1].text, Choices(shape), PrintedOnce(shape)
        self.conventions, lessons = Conventions(), []
        for passage in passages:
            self.conventions = self.conventions.with_examples(passage.records)
            given = [
                ([self.choices.learn(passage.text, record) for record in records], within)
                for records, within in _given(passage)
            ]
            lessons.append(self.printed_once.learn(passage.text, given))
        whole = [record for of_text in lessons for records, within in of_text for record in records if not within]
        paths = [
            {field.path for record in whole if (record.kind == LEAD_IN_KIND) == flag for field in record.fields}
            for flag in (True, False)
        ]
        headed = paths[0] - paths[1]
        self.examples = _with_headings(_given(passages[-1]), headed)
        lessons = [_with_headings(of_text, headed) for of_text in lessons]
        texts = tuple(passage.text for passage in passages)
        self.problem = Problem(describe(texts), lessons)
        self.speller = Speller(self.problem, texts, lessons)
        labels = self.problem.labels.all
        self.usual_kind = next((label.kind for label in labels[1:] if label.kind != LEAD_IN_KIND), LEAD_IN_KIND)
        if shape:
            self.conventions = self.conventions.with_shape(
                shape, [label.path for label in labels if label.role == FIELD]
            )
        self.unsettled: list[int] = []
        """The first words of the values that must be asked about."""

    @cached_property
    def _evidence(self) -> Evidence:
        return self.problem.learn(prior())

    @property
    def sureness(self) -> float:
        return self._evidence.sureness()

    def read(self) -> Reading:
        if len(self.problem.labels) == 1:
            return Reading(())
        tags = self.problem.solve(prior(), self._evidence)
        found = self._entries(tags)
        return Reading(self._records(found), self._questions(tags, found))

    def _user_kind(self, record: Record) -> str:
        if record.kind != LEAD_IN_KIND:
            return record.kind
        return self.printed_once.heading_kinds.get(record.fields[0].path, self.usual_kind)

    def _entries(self, tags: Tags) -> list[Entry]:
        found, last = [*entries(self.problem, tags, self.speller)], 0
        labels, unsure = self.problem.labels, np.flatnonzero((tags.label == PROSE) & (tags.p_label < 0.9))
        for entry in found:
            for at in unsure[slice(*unsure.searchsorted((last, entry.first)))] if self.printed_once.held else ():
                self.printed_once.doubt(labels.all[tags.rival[at]].kind, round(float(tags.p_label[at]), 3))
            self.unsettled += with_indexes(entry, self.conventions)
            self.printed_once.resolve_dittos(self.text, entry)
            self.unsettled += self.choices.apply(self.text, entry, self._user_kind(entry.record))
            self.printed_once.hand_down(entry)
            last = entry.last
        return found

    def _records(self, found: Sequence[Entry]) -> tuple[Record, ...]:
        """Each under the last record of a kind that it may be listed under. Under its own kind, a less indented one."""
        parents, records, above = self.conventions.parents, [], list[Record]()
        lead_in, lists = None, dict[object, int]()
        for record in (entry.record for entry in found):
            if record.kind == LEAD_IN_KIND:
                lead_in = record[:2]
                continue
            while above and not self._holds(above[-1], record):
                above.pop()
            parent, sure = (above[-1].start, above[-1].confidence) if above else (None, 1.0)
            number = lists.setdefault((parent, lead_in), len(lists))
            records.append(record._replace(parent=parent, parent_confidence=sure, list=number, lead_in=lead_in))
            above += [record] if parents else []
        return with_known_parents(with_overrides(records, self.examples))

    def _holds(self, upper: Record, record: Record) -> bool:
        parents = self.conventions.parents
        if record.kind not in parents:
            return False
        if upper.kind == record.kind:
            return upper.kind in parents[record.kind] and _indent(self.text, upper) < _indent(self.text, record)
        return upper.kind in parents[record.kind] or upper.kind not in parents

    def _questions(self, tags: Tags, found: Sequence[Entry]) -> tuple[Question, ...]:
        asked, firsts, speller = [], [entry.first for entry in found], self.speller
        for first, last, reach in doubts(self.problem, tags, self.unsettled):
            last = next(
                (at - 1 for at in range(first + 1, last + 1) if self.problem.description.wrapped[at - len(tags.label)]),
                last,
            )
            start, end, guess = speller.starts[first], speller.ends[last], None
            if (at := bisect_right(firsts, first)) and first <= found[at - 1].last:
                record = found[at - 1].record
                fields = tuple(field for field in record.fields if field.start < end and start < field.end)
                fields = tuple(field if field.inferred else field._replace(value=None) for field in fields)
                start, end = (
                    min([start, *(field.start for field in fields)]),
                    max([end, *(field.end for field in fields)]),
                )
                guess = Record(start, end, self._user_kind(record), fields)
            asked.append(Question(start, end, guess, reach))
        return tuple(asked)
