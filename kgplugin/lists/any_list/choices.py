"""Choices and roles: learn from the examples which printed words stand for which."""

import re
from collections import defaultdict

from kgplugin.lists.any_list.entries import UNSETTLED, Entry
from kgplugin.records import Field, Record, unindexed
from kgplugin.shapes import Shape
from kgplugin.shapes.paths import folded

LONGEST_CUE = 3
"""A choice that cites more words than this does not say which of them it follows from."""


class Choices:
    """A choice is read as a field of its own (`M`), or follows from words inside another (`Mrs.` in a name)."""

    def __init__(self, shape: Shape | None) -> None:
        self.shape = shape
        self.spellings: dict[str, dict[str, str]] = defaultdict(dict)
        """By path, the choice for each spelling."""
        self.cues: dict[tuple[str, str, str], str] = {}
        """The choice of a path, for some words in another."""

    def learn(self, text: str, record: Record) -> Record:
        """An example with each choice that stands by itself as a printed field, and without its other choices."""
        fields = [field for field in record.fields if not (field.inferred and field.value)]
        printed = [field for field in fields if not field.inferred]
        for choice in (field for field in record.fields if field.inferred and field.value):
            if len(text[choice.start : choice.end].split()) > LONGEST_CUE or choice[1:3] == record[:2]:
                choice = _narrowed(text, choice, printed)
            cited, path = text[choice.start : choice.end], unindexed(choice.path)
            if not cited or choice.value is None:
                continue
            if holder := next(
                (field for field in printed if field.start < choice.end and choice.start < field.end), None
            ):
                self.cues[choice.path, unindexed(holder.path), cited] = choice.value
            else:
                self.spellings[path][folded(cited) or cited] = choice.value
                fields.append(choice._replace(inferred=not record.start <= choice.start < record.end, value=None))
        return record._replace(fields=tuple(fields))

    def _chosen(self, text: str, kind: str, field: Field) -> Field:
        """A spelling that no example has may still be the start of one choice's name. If not, it is in doubt."""
        blank, taught = self.shape and self.shape.blank(kind, field.path), self.spellings.get(unindexed(field.path), {})
        if not taught and not (blank and blank.choices):
            return field
        printed = field.value or text[field.start : field.end]
        spelling, names = folded(printed) or printed, blank.choices if blank else {*taught.values()}
        named = [name for name in names if folded(name) == spelling]
        named = named or [name for name in names if folded(name).startswith(spelling)]
        if spelling in taught or len(named) == 1:
            return field._replace(value=taught.get(spelling) or named[0], inferred=field.inferred or bool(taught))
        return field._replace(confidence=min(field.confidence, UNSETTLED))

    def apply(self, text: str, entry: Entry, kind: str) -> list[int]:
        """Give an entry its choices. Give the first word of each value that spells none."""
        fields = [self._chosen(text, kind, field) for field in entry.record.fields]
        compared = zip(entry.words, fields, entry.record.fields, strict=False)
        unknown = [first for (first, _), chosen, read in compared if chosen.confidence < read.confidence]
        for (path, holder, cue), value in self.cues.items():
            for field in (field for field in entry.record.fields if unindexed(field.path) == holder):
                found = re.compile(rf"(?<!\w){re.escape(cue)}(?!\w)").search(text, field.start, field.end)
                if found and all(other.path != path for other in fields):
                    fields.append(Field(path, *found.span(), field.confidence, True, value=value))
        entry.record = entry.record._replace(fields=tuple(fields))
        return unknown


def _narrowed(text: str, choice: Field, printed: list[Field]) -> Field:
    """The choice, citing only the word that abbreviates it; or citing nothing."""
    for word in re.compile(r"\w+").finditer(text, choice.start, choice.end):
        is_free = not any(field.start <= word.start() < field.end for field in printed)
        if is_free and folded(choice.value or "").startswith(folded(word[0])):
            return choice._replace(start=word.start(), end=word.end())
    return choice._replace(end=choice.start) if printed or " " in text[choice.start : choice.end] else choice
