"""What a user types about marked words, as examples.

An example says no more than the user did. It is a whole record only if they gave one: a record tag around labelled
text, Enter on a marked record, or values for lines in which no record is read. Otherwise it labels one stretch.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter
from unicodedata import normalize

from kgplugin.errors import InputError
from kgplugin.examples import Example
from kgplugin.lists.evaluation.labels import FIRST_KIND
from kgplugin.lists.labels.inline import TAG, parse_labelled
from kgplugin.lists.regexes.tightening import shared_start
from kgplugin.records import Field, Question, Record, Span, unindexed
from kgplugin.shapes import Shape
from kgplugin.shapes.paths import folded, steps_of
from kgplugin.store.curation.shape_edits import edited, edits_for

NEAR = 400
"""Characters on each side of the marked words in which other words are looked for."""

_START = attrgetter("start")
_NEW = re.compile(r"new\b:?\s*(?=[^\s=])", re.IGNORECASE)
_KIND = re.compile(r"([^\W\d][\w -]*?)\s*(?::\s*|$)")
_PAIRS = re.compile(r";(?=[\w .\[\]-]+=)")


def record_at(records: Sequence[Record], start: int, end: int) -> Record | None:
    return next((record for record in records if record.start < end and start < record.end), None)


def labelled(text: str, record: Record) -> str:
    """A record as in-line labelled text, and after it any value that is not printed."""
    parts, at = list[str](), record.start
    for field in sorted((field for field in record.fields if not field.inferred), key=_START):
        parts += text[at : field.start], f"<{field.path}>{text[field.start : field.end]}</{field.path}>"
        at = field.end
    inferred = (field for field in record.fields if field.inferred)
    chosen = "".join(f" with {field.path} = {field.value or text[field.start : field.end]}" for field in inferred)
    return "".join([*parts, text[at : record.end], chosen, " is no value" * (not record.fields)])


class AnswerParser:
    """Parses one answer. `may_grow` then says whether the shape is to get the kinds and blanks that it lacks."""

    def __init__(self, text: str, shape: Shape, records: Sequence[Record], question: Question | None) -> None:
        self.shape, self._text, self._records, self._question = shape, text, records, question
        self._kind, self.may_grow = "", not shape.kinds

    def examples(self, typed: str) -> list[Example]:
        typed = self._after_prefixes(normalize("NFC", typed))
        if TAG.search(typed):
            return self._from_labelled(typed)
        if self._question is None:
            raise InputError("Type a line's number first, or write labelled text.")
        start, end, guess = self._question[:3]
        if typed.casefold() == "prose" or not (typed or guess or self._kind):
            return [Example.of(self._text, [], (start, end))]
        if "=" in typed:
            return self._from_values(typed, self._question)
        if not typed:
            whole = any(record[:2] == (start, end) for record in self._records)
            fields = [field._replace(confidence=1.0) for field in guess.fields] if guess else []
            record = Record(start, end, self._kind_at(start, end), tuple(fields))
            return [Example.of(self._text, [record], None if whole and fields else (start, end))]
        if typed.casefold() in ("nothing", "none"):
            is_read = guess or self._kind
            return [self._example((start, end), []) if is_read else Example.of(self._text, [], (start, end))]
        return [self._example((start, end), [Field(typed, start, end)])]

    def _after_prefixes(self, typed: str) -> str:
        """`new` lets the shape grow, and `Child:` names the kind."""
        if new := _NEW.match(typed):
            self.may_grow, typed = True, typed[new.end() :]
        if (named := _KIND.match(typed)) and not TAG.search(typed):
            self._kind = self._known_kind(named[1]) or named[1] * (self.may_grow and ":" in named[0])
            if ":" in named[0] and not self._kind:
                kinds = ", ".join(self.shape.kinds)
                raise InputError(
                    f"The kinds of record are {kinds}; `new {named[1]}: …` adds one. A value follows an =."
                )
            return typed[named.end() :] if self._kind else typed
        if named and (kind := self._known_kind(named[1])):
            self._kind, typed = kind, typed[named.end() :]
        return typed

    def _known_kind(self, name: str) -> str:
        return next((kind for kind in self.shape.kinds if folded(kind) == folded(name)), "")

    def _kind_at(self, start: int, end: int) -> str:
        read, kinds = record_at(self._records, start, end), [*self.shape.kinds] or [FIRST_KIND]
        if not (self._kind or read) and len(kinds) > 1:
            raise InputError(
                f"No record is read there. Put its kind first: {' or '.join(f'`{kind}:`' for kind in kinds)}."
            )
        return self._kind or (read.kind if read else kinds[0])

    def _from_labelled(self, typed: str) -> list[Example]:
        tags = TAG.findall(typed)
        kinds = {name for _, name in tags if self._known_kind(name)}
        outer = tags[0][1]
        is_around = len(tags) > 2 and typed.startswith(f"<{outer}>") and typed.partition(f"</{outer}>")[2] == ""
        if self.may_grow and is_around and not any(self.shape.blank(kind, outer) for kind in self.shape.kinds):
            kinds.add(outer)
        try:
            plain, records = parse_labelled(typed, kinds)
        except InputError as error:
            raise InputError(str(error).removeprefix("line 1: ")) from error
        if not records or not all(record.fields for record in records):
            raise InputError("Put a tag around at least one value of a record, as in <Name>Ann</Name>.")
        places, examples = self._places(plain, anywhere=True), []
        for record in records:
            self._kind = self._known_kind(record.kind) or record.kind or self._kind
            span = places[record.start], places[record.end - 1] + 1
            fields = [Field(field.path, places[field.start], places[field.end - 1] + 1) for field in record.fields]
            whole = bool(record.kind) or not record_at(self._records, *span)
            if whole and not record.kind:
                span = self._whole(span)
            examples.append(self._example(span, fields, whole))
        return examples

    def _whole(self, span: Span) -> Span:
        """Lines that the user marked as a record are all of it, though the labelled text is only a part."""
        start, end = self._question[:2] if self._question else span
        return (start, end) if start <= span[0] and span[1] <= end else span

    def _from_values(self, typed: str, question: Question) -> list[Example]:
        mark, fields = question[:2], []
        for path, _, value in (pair.partition("=") for pair in _PAIRS.split(typed.rstrip(";"))):
            if not (path.strip() and value.strip()):
                raise InputError("Write each value as in `Name = Ann Lee`, with a semicolon between them.")
            if choice := self._choice(path.strip(), value.strip(), mark):
                if _PAIRS.search(typed):
                    raise InputError(f"{choice.path} is a choice, which cites the marked words: give it by itself.")
                return [self._choosing(choice, question)]
            places = self._places(value.strip(), anywhere=False)
            fields.append(Field(path.strip(), places[0], places[-1] + 1))
        under = [field for field in fields if field.start < mark[1] and mark[0] < field.end]
        span = min([mark[0], *(field.start for field in under)]), max([mark[1], *(field.end for field in under)])
        if question.guess is None and self._is_lines(mark):
            above = [field._replace(inferred=True) for field in fields if field.end <= mark[0]]
            if not under or len(under + above) < len(fields):
                raise InputError("Not every value is in the marked lines. Type the record's lines first, as in 12-14.")
            return [self._example(span, under + above, whole=True)]
        if any(record[:2] == mark for record in self._records):  # a correction, which says nothing of the other values
            under = []
        apart = [self._example(field[1:3], [field]) for field in fields if field not in under]
        return [*([self._example(span, under)] if under else ()), *apart]

    def _is_lines(self, span: Span) -> bool:
        before, after = self._text[: span[0]].rpartition("\n")[2], self._text[span[1] :].partition("\n")[0]
        return not (before + after).strip()

    def _choice(self, path: str, value: str, mark: Span) -> Field | None:
        """`Sex = Female` is not printed. It cites the marked words."""
        with suppress(InputError):
            kind = self._kind_at(*mark)
            blank = self.shape.blank(kind, path := self.shape.resolve(kind, path))
            for choice in blank.choices if blank else ():
                if folded(choice) == folded(value):
                    return Field(path, *mark, inferred=True, value=choice)
        return None

    def _choosing(self, choice: Field, question: Question) -> Example:
        guessed = [field._replace(confidence=1.0) for field in question.guess.fields] if question.guess else []
        record = Record(question.start, question.end, self._kind_at(*question[:2]), (*guessed, choice))
        return Example.of(self._text, [record], question[:2])

    def _places(self, words: str, anywhere: bool) -> list[int]:
        """The offset in the text of each character of some words. Spaces, line breaks and their hyphens may differ."""
        characters = [re.escape(character) for character in words if not character.isspace()]
        pattern = r"(?:[-\u00ad]?\s+|\u00ad)?".join(f"({character})" for character in characters)
        pattern = r"(?<!\w)" * words[0].isalnum() + pattern + r"(?!\w)" * words[-1].isalnum()
        start, end = self._question[:2] if self._question else (0, len(self._text))
        read = record_at(self._records, start, end) if self._question else None
        circles = [(start, end), *([read[:2]] if read else []), (start - NEAR, end + NEAR)]
        circles += [(0, len(self._text))] * anywhere
        low, high = max(0, circles[-1][0]), circles[-1][1]
        matches = [*re.compile(pattern).finditer(self._text, low, high)]
        for low, high in circles:
            found = [match for match in matches if match.start() < high and low < match.end()]
            if len(found) > 1:
                way = "more of the words around them" if anywhere else "labelled text, with the words around the value"
                raise InputError(f'"{words}" is there {len(found)} times. Write {way}.')
            if found:
                offsets = iter(start for start, _ in found[0].regs[1:])
                return [-1 if character.isspace() else next(offsets) for character in words]
        where = "in the text" if anywhere else "at the marked words"
        raise InputError(f'"{words}" is not {where}. Type it as it is printed, OCR errors included.')

    def _example(self, span: Span, fields: list[Field], whole: bool = False) -> Example:
        kind, read = self._kind_at(*span), None if whole else record_at(self._records, *span)
        printed = [field for field in read.fields if not field.inferred and field.start < span[1]] if read else []
        fields = [field._replace(path=self._path(kind, field.path)) for field in sorted(fields, key=_START)]
        record = Record(*span, kind, tuple(fields))
        grown = edited(self.shape, edits_for(self.shape, [record])) if self.may_grow else self.shape
        indexed = tuple(field._replace(path=_indexed(field, printed, record, grown)) for field in fields)
        return Example.of(self._text, [record._replace(fields=indexed)], None if whole else span)

    def _path(self, kind: str, path: str) -> str:
        """The whole path, of a blank that the shape has or may get."""
        try:
            return self.shape.resolve(kind, path)
        except InputError as error:
            if "ambiguous" in str(error):
                raise
            if not self.may_grow:
                raise InputError(f"{error}. To add it, put `new` before your answer. ? helps.") from error
        holder, _, name = path.rpartition(".")
        holders = {known.rpartition(".")[0] for known in self.shape.paths(kind)}
        fits = [known for known in holders if holder and f".{known}".casefold().endswith(f".{holder}".casefold())]
        holder = min(fits, key=lambda fit: (len(fit), fit), default=holder)
        return f"{holder}.{name.replace(' ', '')}".lstrip(".")


def _indexed(field: Field, printed: Sequence[Field], record: Record, shape: Shape) -> str:
    """A path with the indexes of the field that was read at or before it, and the next index if that is taken."""
    if "[" in field.path:
        return field.path.replace("[1]", "")
    steps = field.path.split(".")
    taken = {earlier.path for earlier in printed if earlier.end <= record.start}
    for earlier in printed:
        shared = shared_start([unindexed(earlier.path).split("."), field.path.split(".")])
        steps[:shared] = earlier.path.split(".")[:shared]
    blanks = [shape.blank(record.kind, ".".join(steps[:end])) for end in range(1, len(steps) + 1)]
    at = max((at for at, blank in enumerate(blanks) if blank and blank.repeats), default=len(steps))
    while at < len(steps) - 1 and ".".join(steps) in taken:
        name, index = steps_of(steps[at])[0]
        steps[at] = f"{name}[{index + 1}]"
    return field.path if shape.fault(record.kind, path := ".".join(steps)) else path
