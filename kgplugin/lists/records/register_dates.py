"""Complete the dates of a register, which prints a year or a month once for the entries below it.

Such a date keeps its span and gets the whole date as its value. An inferred field of the same path cites the year.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from kgplugin.documents import clean
from kgplugin.languages import numbered, plain
from kgplugin.lists.bundled.conventions import Conventions
from kgplugin.lists.tokens.register_columns import DITTO, FARTHEST, YEAR, entries_in
from kgplugin.records import Field, Record, Span

LAST_OLD_STYLE = 1752
"""Up to this year, January to March may follow December under the same year."""

_YEAR = re.compile(rf"(?<!\d){YEAR}")
_HEADING = re.compile(rf"""^[\s"“_=\[]*(?:(?:Anno|A\. ?D\.|Dom\w*|Year)\.? +)*({YEAR})[.:,_=\]]*[ \t]*$""", re.M | re.I)
_OPENING = re.compile(rf"""^[\s"“]*({YEAR})[.:,]? (?:\D{{0,20}})\Z""", re.M)
_DITTO_BEFORE, _DITTO_AFTER = re.compile(rf"{DITTO}\s+$"), re.compile(rf"\.?[ \t]+{DITTO}")


class _Above(NamedTuple):
    """What the entries so far have printed."""

    year: Span | None = None
    month: str = ""
    end: int = 0


def _month_of(printed: str) -> str:
    return next((word for word in re.findall(r"\w+", printed) if plain(word) in numbered("dates", "months")), "")


def _goes_back(above: str, month: str, year: int) -> bool:
    """Whether a month comes too early in the year to follow the one above: a new year may have been left out."""
    one, other = (numbered("dates", "months")[plain(name)] for name in (above, month))
    if year <= LAST_OLD_STYLE and other <= 3 < one:
        return False
    return other < one


def _after_gap(text: str, above: _Above, start: int) -> _Above:
    """A year on a line of its own heads what follows. Any other year, or a long way, ends the run."""
    low = max(above.end, start - FARTHEST)
    gap = text[low:start]
    for heading in [*_HEADING.finditer(gap), *_OPENING.finditer(gap)][-1:]:
        if not _YEAR.search(gap, heading.end()):
            return _Above((low + heading.start(1), low + heading.end(1)))
    return _Above() if low > above.end or _YEAR.search(gap) else above


def _entry_date(text: str, record: Record, paths: Collection[str]) -> Field | None:
    """The date that opens an entry, or that ends it in a column at the right."""
    printed = [field for field in record.fields if not field.inferred]
    if printed and printed[0].path in paths:
        return printed[0]
    ends = (field for field in printed[-1:] if field.path in paths)
    return next(
        (field for field in ends if _DITTO_AFTER.match(text, field.end) or text.startswith("\n", field.end)), None
    )


def _completed(text: str, record: Record, date: Field, above: _Above, in_column: bool) -> tuple[Record, _Above]:
    """The record with its whole date, if that is certain, and what it leaves for the next."""
    printed = clean(text[date.start : date.end])
    month, opens = _month_of(printed), date is record.fields[0]
    if year := _YEAR.search(text, date.start, date.end):
        return record, _Above(year.span(), month, record.end)
    above = _after_gap(text, above, date.start if opens else record.start)
    has_ditto = _DITTO_BEFORE.search(text, max(0, date.start - 24), date.start) or _DITTO_AFTER.match(text, date.end)
    if not above.year or not (has_ditto or opens):
        return record, _Above()
    spelled_year = text[above.year[0] : above.year[1]]
    if month and above.month and not has_ditto and _goes_back(above.month, month, int(spelled_year[:4])):
        return record, _Above()
    if date.value is None and (month or (above.month and in_column)):
        whole = f"{printed}, {spelled_year}" if month else f"{above.month} {printed}, {spelled_year}"
        citation = Field(date.path, *above.year, date.confidence, True, value=whole)
        fields = [field._replace(value=whole) if field is date else field for field in record.fields]
        record = record._replace(fields=(*(field for field in fields if field[:3] != citation[:3]), citation))
    return record, _Above(above.year, month or above.month, record.end)


def with_whole_dates(text: str, records: list[Record], conventions: Conventions) -> list[Record]:
    if not (conventions.registers and conventions.infers):
        return records
    paths, columns = set(conventions.registers.values()), {entry.date[0] for entry in entries_in(text)}
    above, done = _Above(), records[:]
    for at, record in enumerate(records):
        if record.parent is None and (date := _entry_date(text, record, paths)):
            done[at], above = _completed(text, record, date, above, date.start in columns)
    return done
