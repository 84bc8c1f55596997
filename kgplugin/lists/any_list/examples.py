"""What the examples teach: the words as they are printed, and the rules for all that is not printed in a record."""

from collections.abc import Iterator, Sequence

from kgplugin.lists.adapting.passages import Passage
from kgplugin.lists.any_list.choices import Choices
from kgplugin.lists.any_list.labels import Lesson
from kgplugin.lists.any_list.printed_once import PrintedOnce
from kgplugin.lists.bundled.conventions import Conventions
from kgplugin.lists.labels.inline import LEAD_IN_KIND
from kgplugin.lists.records.path_indexes import numbered
from kgplugin.records import Record, unindexed
from kgplugin.shapes import Shape


def _paths(record: Record) -> set[str]:
    return {unindexed(field.path) for field in record.fields if not field.inferred}


def _given(passage: Passage) -> list[Lesson]:
    """The examples as the user gave them, without the lead-ins that the passage made for their inferred fields."""
    cited = {field[1:3] for record in passage.records for field in record.fields if field.inferred}

    def is_given(record: Record) -> bool:
        return record.kind != LEAD_IN_KIND or cited.isdisjoint(field[1:3] for field in record.fields)

    return [([*filter(is_given, records)], within) for records, within in passage.examples]


def _whole(lessons: Sequence[Lesson]) -> Iterator[tuple[bool, set[str]]]:
    """The paths of each whole example, and whether it is a heading. So is a short one that is unlike its kind."""
    whole = [record for records, within in lessons for record in records if not within]
    for record in whole:
        paths = _paths(record)
        fullest = max((_paths(other) for other in whole if other.kind == record.kind), key=len)
        yield record.kind == LEAD_IN_KIND or (paths.isdisjoint(fullest) and 2 * len(paths) <= len(fullest)), paths


def _with_headings(lessons: Sequence[Lesson], headed: set[str]) -> list[Lesson]:
    """An example that has only paths which are printed in headings is of a heading, whatever its kind."""

    def named(record: Record) -> Record:
        return record._replace(kind=LEAD_IN_KIND) if set() < _paths(record) <= headed else record

    return [([*map(named, records)], within) for records, within in lessons]


class Examples:
    def __init__(self, passages: Sequence[Passage], shape: Shape | None) -> None:
        self.choices, self.printed_once, self.conventions = Choices(shape), PrintedOnce(shape), Conventions()
        printed = [self._learn(passage) for passage in passages]
        whole = [example for lessons in printed for example in _whole(lessons)]
        headed = {path for is_heading, paths in whole if is_heading for path in paths}
        headed -= {path for is_heading, paths in whole if not is_heading for path in paths}
        self.printed = [_with_headings(lessons, headed) for lessons in printed]
        """For each passage, its examples with only the fields that are printed in them."""
        self.given = _with_headings(_given(passages[-1]), headed)
        """The examples of the last passage, which hold to the character."""
        paths = {path for passage in passages for record in passage.records for path in _paths(record)}
        if shape:
            self.conventions = self.conventions.with_shape(shape, paths)
        self.repeating = {path for path in paths if numbered([path, path], [0, 0], self.conventions)[1]}

    def _learn(self, passage: Passage) -> list[Lesson]:
        self.conventions, text = self.conventions.with_examples(passage.records), passage.text
        chosen = [([self.choices.learn(text, record) for record in of], within) for of, within in _given(passage)]
        return self.printed_once.learn(text, chosen)
