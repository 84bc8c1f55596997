"""Keep marks out of values, and keep what they say: a person's generation, and the lineage after a name.

A mark at the edge of a value is left out of its span. A value with a mark inside is given apart from its span, which
still cites all that is printed. Generation and lineage are no labels, since they overlap names: they are inferred.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from kgplugin.documents import clean
from kgplugin.languages import cues, plain
from kgplugin.lists.tokens.marks import Mark, marks_in
from kgplugin.records import Field, Record, Span
from kgplugin.shapes import Shape

LAST_GENERATION = 15
"""A higher raised number is a footnote's."""

_CLINGS = r"[,.;:]{0,2}"
_LINEAGE = re.compile(r"[(\[](?=\s*_?[^\W\da-z_])((?:[^()\[\]]|\([^()]{1,30}\)){3,300})[)\]]")
_FOREBEAR = re.compile(r"((?:[^\W\da-z_][^\W\d_]*\.?(?:[ '’-]|\b|(?<=\.))){1,5}),? ?(?:\^(\d+))?[\s,.;'’°®]*")
_EDITED = re.compile(r"\s*\[([^\[\]\d?]*)\]")


@dataclass(frozen=True)
class MarkedText:
    text: str

    @cached_property
    def marks(self) -> list[Mark]:
        return marks_in(self.text)

    @cached_property
    def starts(self) -> list[int]:
        return [mark.start for mark in self.marks]

    def between(self, start: int, end: int) -> list[Mark]:
        """The marks that have a character there."""
        marks = self.marks[max(0, bisect_right(self.starts, start) - 1) : bisect_left(self.starts, end)]
        return [mark for mark in marks if mark.end > start]

    def spelled(self, start: int, end: int, number: str = "") -> str:
        """The text with no marks, or with each raised number in the given format."""
        pieces = []
        for mark in self.between(start, end):
            parts_words = mark.number and self.text[mark.end : mark.end + 1].isupper()
            pieces += [self.text[start : max(start, mark.start)], number.format(mark.number) * bool(mark.number)]
            pieces += " " * parts_words
            start = mark.end
        return clean("".join([*pieces, self.text[start:end]]))

    def trimmed(self, start: int, end: int) -> Span:
        """A span without the marks at its edges, unless it is nothing else."""
        low, high, marks = start, end, self.between(start, end)
        for mark in marks:
            low = mark.end if mark.start <= low else low
        for mark in reversed(marks):
            if not self.text[mark.end : high].strip(" ,;"):
                high = low + len(self.text[low : mark.start].rstrip(" ,;"))
        return (low, high) if low < high else (start, end)

    def generation(self, name: Field) -> Mark | None:
        """The first raised number in a name, or right after it."""
        end = name.end
        for mark in self.between(name.start, name.end + 8):
            if not re.fullmatch(_CLINGS, self.text[end : mark.start]):
                break
            if 0 < mark.number <= LAST_GENERATION:
                return mark
            end = max(end, mark.end)
        return None

    def lineage(self, name: Field, is_parent: bool) -> tuple[Span, str] | None:
        """The forebears in a bracket that stands in a name or right after it, as "Moses^5, Henry^4"."""
        opens = re.compile(r"[(\[]").search(self.text, name.start, name.end + 16)
        bracket = opens and _LINEAGE.match(self.text, opens.start())
        if not bracket or self.spelled(name.end, max(name.end, bracket.start())).strip(",. "):
            return None
        printed = re.sub(r" ?\(.*?\)|[\"“”]", "", self.spelled(*bracket.span(1), "^{} "))
        forebears, at = [], 0
        while forebear := _FOREBEAR.match(printed, at):
            forebears.append((forebear[1].strip(), forebear[2]))
            at = forebear.end()
        words = [re.findall(r"\w+", plain(forebear)) for forebear, _ in forebears]
        men = sum(not cues("man").isdisjoint(name) for name in words)
        is_list = 2 * men > len(forebears) and (len(forebears) > 1 or is_parent)
        if at < len(printed) or not (is_list or any(number for _, number in forebears)):
            return None
        return bracket.span(1), ", ".join(f"{who}^{number}" if number else who for who, number in forebears)


def _unedited(value: str) -> str:
    """Without an editor's square brackets: what they supply stays, and a gloss on a whole name goes.

    One in the middle of a name may be a maiden name, and one with a number or a query is left to the reading of dates.
    """

    def without(bracket: re.Match[str]) -> str:
        before, after = value[: bracket.start()].split(), value[bracket.end() :].strip()
        if before and after and bracket[1][:1].isupper():
            return bracket[0]
        return "" if len(before) > 1 and not after else f" {bracket[1]}"

    mended = _EDITED.sub(without, value) if "[" in value else value.replace("]", "")
    return clean(mended)


def _without_marks(marked: MarkedText, field: Field) -> Field:
    if field.value is not None:
        return field
    start, end = marked.trimmed(field.start, field.end)
    value = _unedited(marked.spelled(start, end))
    differs = value and value != clean(marked.text[start:end])
    return field._replace(start=start, end=end, value=value if differs else None)


def _descent(marked: MarkedText, name: Field, paths: Mapping[str, str]) -> Iterator[Field]:
    """The generation of the person who has this name. A lineage after a parent's name is the child's."""
    person = name.path.removesuffix(paths["name"])
    if mark := marked.generation(name):
        start = mark.start + (marked.text[mark.start] in " _")
        yield Field(person + paths["generation"], start, mark.end, name.confidence, True, value=str(mark.number))
    child = re.sub(rf"\b{paths['parent']}(\[\d+\])?\.$", "", person)
    if lineage := marked.lineage(name, child != person):
        yield Field(child + paths["lineage"], *lineage[0], name.confidence, True, value=lineage[1])


def _outside_lineage(marked: MarkedText, name: Field, lineage: Field) -> Field:
    """A lineage is no part of a name, not even between its words."""
    if not name.start < lineage.start < name.end:
        return name
    if name.end <= lineage.end + 1:
        before = marked.text[name.start : lineage.start - 1].rstrip(", \n")
        return _without_marks(marked, name._replace(end=name.start + len(before), value=None)) if before else name
    parts = marked.spelled(name.start, lineage.start - 1), marked.spelled(lineage.end + 1, name.end)
    return name._replace(value=" ".join(parts))


def with_marks_read(text: str, records: list[Record], paths: Mapping[str, str], shape: Shape | None) -> list[Record]:
    """`paths` is `Conventions.marked`. A generation or lineage is given only if the shape has a blank for it."""
    marked = MarkedText(text)
    signs = re.finditer(r"[\[\]]|\((?=\s*_?[^\W\da-z_])" if paths else r"[\[\]]", text)
    places = sorted([*marked.starts, *(sign.start() for sign in signs)])
    if not places:
        return records

    def is_near(start: int, end: int) -> bool:
        return bisect_left(places, start) < bisect_left(places, end + 4)

    def read(record: Record) -> Record:
        fields = [_without_marks(marked, field) if is_near(*field[1:3]) else field for field in record.fields]
        taken = {field.path for field in fields}
        for at, name in enumerate(fields[:] if paths else ()):
            if name.inferred or name.path.rpartition(".")[2] != paths["name"] or not is_near(name.start, name.end):
                continue
            for field in _descent(marked, name, paths):
                if field.path.endswith(paths["lineage"]):
                    fields[at] = _outside_lineage(marked, name, field)
                if field.path not in taken and shape and shape.blank(record.kind, field.path):
                    fields.append(field)
                    taken.add(field.path)
        return record._replace(fields=tuple(fields))

    return [read(record) if record.lead_in or is_near(record.start, record.end) else record for record in records]
