"""Read a text from its examples alone: from passages to records and questions."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kgplugin.lists.adapting.passages import Passage
from kgplugin.lists.any_list.entries import Entry, ValueSpans, entries, with_indexes
from kgplugin.lists.any_list.evidence import Evidence
from kgplugin.lists.any_list.examples import Examples
from kgplugin.lists.any_list.features import features_of
from kgplugin.lists.any_list.labels import PROSE, Lesson
from kgplugin.lists.any_list.prior import prior
from kgplugin.lists.any_list.questions import Doubt, doubts
from kgplugin.lists.any_list.self_training import Problem, Tags
from kgplugin.lists.labels.inline import LEAD_IN_KIND
from kgplugin.lists.records.overrides import with_known_parents, with_overrides
from kgplugin.records import Field, Question, Reading, Record
from kgplugin.shapes import Shape

SURE_PROSE = 0.9
"""A line that is less surely prose may be a heading that was missed."""

_LINE_END = re.compile(r"[^\w\s]*(?= *(?:\n|\f|\Z))")


class AnyListReader:
    """Reads the last of some passages, which is a whole text, once. Any before it have the examples of other texts."""

    def __init__(self, passages: Sequence[Passage], shape: Shape | None) -> None:
        texts = tuple(passage.text for passage in passages)
        self.text, self.examples = texts[-1], Examples(passages, shape)
        self.problem = Problem(features_of(texts), self.examples.printed, self.examples.repeating)
        self.value_spans = ValueSpans(self.problem, texts, self.examples.printed)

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
        found = [*entries(self.problem, tags, self.value_spans)]
        unsettled = self._complete(found, tags)
        firsts = [entry.first for entry in found]
        around = ((doubt, bisect_right(firsts, doubt.first)) for doubt in doubts(self.problem, tags, unsettled))
        asked = tuple(self._question(doubt, found[at - 1] if at else None) for doubt, at in around)
        return Reading(with_known_parents(with_overrides(self._records(found), self._given(found))), asked)

    def _user_kind(self, record: Record) -> str:
        """A heading goes by the kind of the records below it."""
        if record.kind != LEAD_IN_KIND:
            return record.kind
        usual = next((label.kind for label in self.problem.labels.all[1:] if label.kind != LEAD_IN_KIND), record.kind)
        return self.examples.printed_once.heading_kinds.get(record.fields[0].path, usual)

    def _complete(self, found: Sequence[Entry], tags: Tags) -> list[int]:
        """Give the entries their indexes and all that is inferred. Give the first words of the values to ask about."""
        printed_once, unsettled, last = self.examples.printed_once, [], 0
        unsure = np.flatnonzero((tags.label == PROSE) & (tags.p_label < SURE_PROSE))
        for entry in found:
            for at in unsure[slice(*unsure.searchsorted((last, entry.first)))] if printed_once.held else ():
                printed_once.doubt(self.problem.labels.all[tags.rival[at]].kind, round(float(tags.p_label[at]), 3))
            unsettled += with_indexes(entry, self.examples.conventions)
            entry.printed = tuple(field._replace(value=None) for field in entry.record.fields)
            printed_once.resolve_dittos(self.text, entry)
            unsettled += self.examples.choices.apply(self.text, entry, self._user_kind(entry.record))
            printed_once.hand_down(entry)
            last = entry.last
        return unsettled

    def _given(self, found: Sequence[Entry]) -> list[Lesson]:
        """The examples of this text, with what a ditto mark, a choice or a wrapped cell in them comes to."""
        printed = {field[:3]: entry for entry in found for field in entry.printed}

        def meant(field: Field) -> Field:
            entry = None if field.inferred or field.value else printed.get(field[:3])
            spelled = entry.meant(field) if entry else field
            return spelled if spelled.inferred or spelled.value else field

        return [
            ([record._replace(fields=tuple(map(meant, record.fields))) for record in records], within)
            for records, within in self.examples.given
        ]

    def _records(self, found: Sequence[Entry]) -> list[Record]:
        """Each under the last record that it may be listed under."""
        records, above, lists, lead_in = [], list[Record](), dict[object, int](), None
        for record in (entry.record for entry in found):
            if record.kind == LEAD_IN_KIND:
                lead_in = record[:2]
                continue
            while above and not self._holds(above[-1], record):
                above.pop()
            parent, sure = (above[-1].start, above[-1].confidence) if above else (None, 1.0)
            number = lists.setdefault((parent, lead_in), len(lists))
            records.append(record._replace(parent=parent, parent_confidence=sure, list=number, lead_in=lead_in))
            above.append(record)
        return records

    def _holds(self, upper: Record, record: Record) -> bool:
        """Under its own kind, a record is more indented."""
        parents = self.examples.conventions.parents
        if record.kind not in parents:
            return False
        if upper.kind == record.kind:
            outer, inner = (one.start - self.text.rfind("\n", 0, one.start) for one in (upper, record))
            return upper.kind in parents[record.kind] and outer < inner
        return upper.kind in parents[record.kind] or upper.kind not in parents

    def _question(self, doubt: Doubt, before: Entry | None) -> Question:
        """`before` is the last entry to start by the doubt's first word."""
        (first, last, reach), value_spans = doubt, self.value_spans
        start, end = value_spans.starts[first], value_spans.ends[value_spans.pieces(first, last)[0][1]]
        if not before or before.last < first:
            closing = _LINE_END.match(self.text, end) if value_spans.words["breaks"][first] else None
            return Question(start, closing.end() if closing else end, None, reach)
        guessed = tuple(field for field in before.printed if field.start < end and start < field.end)
        start, end = min([start, *(field.start for field in guessed)]), max([end, *(field.end for field in guessed)])
        return Question(start, end, Record(start, end, self._user_kind(before.record), guessed), reach)
