"""What is printed once holds for the records below it: a heading, a value that a ditto mark repeats, a surname."""

import re
from collections.abc import Sequence

from kgplugin.documents import clean
from kgplugin.lists.any_list.entries import Entry
from kgplugin.lists.any_list.labels import Lesson
from kgplugin.lists.labels.inline import LEAD_IN_KIND
from kgplugin.lists.tokens.cue_words import languages
from kgplugin.records import Field, Record, unindexed
from kgplugin.shapes import Shape

_WORDS = sorted(
    {word for cues in languages().values() for cue, words in cues.items() if cue.name == "ditto" for word in words}
)
_MARK = rf"""(?:["“”„〃»]|''|,,|(?i:{"|".join(_WORDS)})\b\.?)"""
_DITTO = re.compile(rf"(?<!\S){_MARK}(?![^\s,;.])")
_ONLY_DITTOS = re.compile(rf"(?:{_MARK}[\s.]*)+")
_DASH = re.compile(r"[-‐–—]+")
_OPENING = re.compile(rf"[ \t]*(?:[-‐–—]+|{_MARK}(?![^\s,]))")
"""What may stand for a surname at the start of a line."""


def _line_start(text: str, at: int) -> int:
    return max(text.rfind("\n", max(0, at - 40), at), text.rfind("\f", max(0, at - 40), at), at - 41, -1) + 1


def _opening_mark(text: str, record: Record) -> re.Match[str] | None:
    start = _line_start(text, record.start)
    found = _OPENING.match(text, start)
    return found if found and not re.search(r"\w", text[found.end() : record.start]) else None


def _overlaps(one: Record | Field, other: Record | Field) -> bool:
    return one.start < other.end and other.start < one.end


class PrintedOnce:
    """Learns from the examples what is handed down, and hands it down through the entries of a text, in order."""

    def __init__(self, shape: Shape | None) -> None:
        self.shape, self.infers = shape, shape is not None
        self.sources: dict[tuple[str, str], dict[str, str]] = {}
        """For a kind and a path, the path that it is handed to in each kind."""
        self.heading_kinds: dict[str, str] = {}
        """For each path that is printed in headings, a kind that has it."""
        self.kept_marks: set[str] = set()
        """With no shape, the paths whose examples give a ditto mark as the value. It then stays the span."""
        self.bulleted: set[str] = set()
        """The kinds whose examples open with a dash that stands for nothing."""
        self.held: dict[tuple[str, str], Field] = {}
        self.above: dict[str, Record] = {}

    def learn(self, text: str, lessons: Sequence[Lesson]) -> list[Lesson]:
        """The lessons as printed: with their headings, and with ditto marks in the place of what those cite."""
        labelled = [record for records, _ in lessons for record in records if record.kind != LEAD_IN_KIND]
        done: list[Lesson] = []
        for records, within in lessons:
            printed = [self._printed(text, record, labelled) for record in records if record.kind != LEAD_IN_KIND]
            done.append(([record for record, _ in printed], within))
            headings = [record for record in records if record.kind == LEAD_IN_KIND]
            done += [([heading], None) for heading in headings + [line for _, lines in printed for line in lines]]
        return done

    def _printed(self, text: str, record: Record, labelled: Sequence[Record]) -> tuple[Record, list[Record]]:
        fields = [field for field in record.fields if not field.inferred]
        self.kept_marks |= {unindexed(field.path) for field in fields if _is_ditto(text, field) and not self.shape}
        marks = [Field("", *found.span()) for found in _DITTO.finditer(text, record.start, record.end)]
        marks = [mark for mark in marks if not any(_overlaps(mark, field) for field in fields)]
        cited = sorted(
            (field for field in record.fields if field.inferred and field.end <= record.start),
            key=lambda field: -field.start,
        )
        opening, lines = _opening_mark(text, record), dict[tuple[int, int], list[Field]]()
        if opening and not cited and fields and fields[0].start >= opening.end():
            self.bulleted.add(record.kind)
        repeated, self.infers = cited[: len(marks) or bool(opening)], self.infers or bool(cited)
        fields += [mark._replace(path=field.path) for mark, field in zip(marks, repeated[::-1], strict=False)]
        for field in cited[len(repeated) :]:
            if holder := next((other for other in labelled if _overlaps(other, field)), None):
                for source in (source for source in holder.fields if _overlaps(source, field)):
                    self.sources.setdefault((holder.kind, source.path), {})[record.kind] = field.path
            else:
                line = (
                    text.rfind("\n", 0, field.start) + 1,
                    min(record.start, text.find("\n", field.end) % (len(text) + 1)),
                )
                lines.setdefault(line, []).append(field._replace(inferred=False))
                self.heading_kinds[field.path] = record.kind
        return record._replace(fields=tuple(fields)), [
            Record(*line, LEAD_IN_KIND, tuple(lines[line])) for line in lines
        ]

    def doubt(self, kind: str, confidence: float) -> None:
        """A line was passed over that may be of this kind, so what the last one handed down may have ceased to hold."""
        for key, field in self.held.items():
            if key[0] == kind:
                self.held[key] = field._replace(confidence=min(field.confidence, confidence))

    def resolve_dittos(self, text: str, entry: Entry) -> None:
        """A ditto mark is the same field of the record above. So is a dash that opens a line."""
        record, above = entry.record, self.above.get(entry.record.kind)
        over = {field.path: field for field in above.fields} if above else {}
        fields = []
        for field in record.fields:
            is_dash = _DASH.fullmatch(text, field.start, field.end) is not None
            if not (is_dash or _is_ditto(text, field)):
                fields.append(field)
            elif (source := over.get(field.path)) and not (is_dash and field.start > record.start):
                sure = min(field.confidence, source.confidence)
                spelled = field._replace(confidence=sure, value=source.value or clean(text[source.start : source.end]))
                fields.append(
                    spelled
                    if unindexed(field.path) in self.kept_marks
                    else source._replace(confidence=sure, inferred=True)
                )
            else:
                fields.append(field._replace(confidence=0.0))
        mark = _opening_mark(text, record) if self.infers and record.kind not in self.bulleted else None
        if mark and above and fields[0].end > mark.end() and fields[0].start >= record.start:
            fields = _with_surname(text, fields, above, mark.end())
        entry.record = self.above[record.kind] = record._replace(fields=tuple(fields))

    def hand_down(self, entry: Entry) -> None:
        record = entry.record
        paths, extra = {field.path for field in record.fields}, []
        for (kind, path), field in self.held.items():
            target = path if kind == LEAD_IN_KIND else self.sources[kind, path].get(record.kind)
            fits = target and record.kind != LEAD_IN_KIND and (not self.shape or self.shape.blank(record.kind, target))
            if target and fits and target not in paths:
                extra.append(
                    field._replace(path=target, inferred=True, confidence=min(field.confidence, record.confidence))
                )
        if record.kind != LEAD_IN_KIND:  # a new parent ends what the last one handed down to other kinds
            self.held = {
                key: field
                for key, field in self.held.items()
                if key[0] != record.kind or record.kind in self.sources[key]
            }
        for field in record.fields:
            if record.kind == LEAD_IN_KIND or (record.kind, field.path) in self.sources:
                self.held[record.kind, field.path] = field
        entry.record = record._replace(fields=(*record.fields, *extra)) if extra else record


def _is_ditto(text: str, field: Field) -> bool:
    return _ONLY_DITTOS.fullmatch(text, field.start, field.end) is not None


def _with_surname(text: str, fields: list[Field], above: Record, after: int) -> list[Field]:
    """The fields after an opening dash, with what the line above has in the dash's place."""
    source = min(above.fields, key=lambda field: field.start)
    if re.search(r"\w", text[_line_start(text, source.start) : source.start]) and not source.value:
        return fields
    first, sure = fields[0], min(source.confidence, fields[0].confidence)
    if all(field.path != source.path for field in fields):
        return [*fields, source._replace(confidence=sure, inferred=True)]
    surname = re.match(r"[^,]*,|\S*", source.value or clean(text[source.start : source.end]))
    if first.path != source.path or not surname:
        return fields
    whole = f"{surname[0]} {clean(text[max(after, first.start) : first.end]).lstrip(', ')}"
    return [first._replace(value=whole, confidence=sure, inferred=True), *fields[1:]]
