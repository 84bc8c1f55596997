"""Find the entries of a register that is set in columns: a date at the left, and the event at the right.

    1688 Apr.  8  Phoebe, d. of Job & Ann Tew             bap.
     ,,   ,,  22  Thomas, s. of Edward Haddon, of         bur.
                  Shotteswell

Ditto marks in the columns are set aside, and so is an event that cuts into a wrapped entry. The event stands for the
entry as a heading would. One line of this look proves nothing, so entries count only in a run.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from kgplugin.languages import cues, plain
from kgplugin.records import Span

LEAST_RUN = 3
"""The entries with an event or a ditto mark that make a register."""
FARTHEST = 600
"""Characters from one entry of a run to the next: there may be a note, or a page's furniture, between them."""
MOST_LINES = 6
COLUMN_SHARE = 0.6
"""Where spaces are lost, the events form a column if this share of a run's entries end their first line in one."""

SECTIONS = {"born": "births", "baptised": "baptisms", "married": "marriages", "died": "deaths", "buried": "burials"}
DITTO = r"""(?:,,|''|["„“”〃″]|[Dd]o\.?|[Dd]itto)(?=\s|$)"""
YEAR = r"1[4-9]\d\d(?:[/-]\d{1,4})?(?!\d)"

_DAY, _MONTH, _GAP = r"[0-3]?\d(?:st|nd|rd|th|d)?\b", r"[^\W\d_]{2,9}", r"[.,:]{0,2}[ \t]+"
_DATE_COLUMN = re.compile(
    rf"""[\n\f][ \t]*+(?=[\d,'"„“”〃″]|\w+{_GAP}[\d,'"„“”〃″dD]|[Dd]o\b)(?P<dittos>(?:{DITTO}[ \t]+){{0,3}})["“]?"""
    rf"(?P<date>(?:{YEAR}{_GAP})?(?:{DITTO}[ \t]+)?"
    rf"(?:(?P<month>{_MONTH}){_GAP}{_DAY}|{_DAY}{_GAP}(?P<later_month>{_MONTH})|{_DAY})(?:{_GAP}{YEAR})?)"
    rf"{_GAP}(?P<later_dittos>(?:{DITTO}[ \t]+){{0,2}})(?=[_(\[]?[^\W\d_])"
)
_DAY_ALONE = re.compile(rf"({_DAY}){_GAP}")
_LAST_WORD = re.compile(
    rf"""(?P<gap>(?:[ \t]|\.(?= ?\.)|(?<=[. ])\.|…)+)_?(?P<word>[^\W\d_]+|{DITTO})[._"”]{{0,3}}\s*$"""
)


class Entry(NamedTuple):
    date: Span
    """What is printed of it, which may be a day alone."""
    end: int
    section: str
    """The heading that its event amounts to, such as "burials". Empty if it has none."""
    cue: Span
    aside: tuple[Span, ...]


class _Row(NamedTuple):
    date: Span
    dittos: list[Span]
    has_month: bool
    body: int


class _Cue(NamedTuple):
    section: str
    """Empty for a ditto mark."""
    span: Span
    cut: Span
    """With the break of its line, so that the entry runs on."""
    is_apart: bool
    is_first: bool
    is_last: bool


@cache
def _sections() -> dict[str, str]:
    words = {word: section for event, section in SECTIONS.items() for word in cues(event) if len(word) > 2}
    return words | {"mar": "marriages", "sep": "burials"}  # in the column of events, these are no months


@lru_cache(maxsize=1)
def entries_in(text: str) -> list[Entry]:
    runs: list[list[_Row]] = []
    for row in _rows(text):
        if runs and row.date[0] - runs[-1][-1].body < FARTHEST:
            runs[-1].append(row)
        elif row.has_month or row.dittos:
            runs.append([row])
    runs = [run for run in runs if len(run) >= LEAST_RUN and any(row.has_month for row in run)]
    return [entry for run in runs for entry in _entries(text, run)]


def _rows(text: str) -> Iterator[_Row]:
    months = cues("month")
    for match in _DATE_COLUMN.finditer("\n" + text):
        start, end, body = match.start("date") - 1, match.end("date") - 1, match.end() - 1
        month = plain(match["month"] or match["later_month"] or "")
        if month and month not in months:
            if not (day := _DAY_ALONE.match(text, start)):
                continue
            end, body, month = day.end(1), day.end(), ""
        dittos = [ditto.span() for ditto in re.compile(DITTO).finditer(text, match.start(), body)]
        yield _Row((start, end), dittos, bool(month), body)


def _entries(text: str, run: list[_Row]) -> list[Entry]:
    limits = [text.rfind("\n", row.body, after.date[0]) for row, after in pairwise(run)]
    lines = [_lines(text, row.body, limit) for row, limit in zip(run, [*limits, len(text)], strict=True)]
    found = [_cue(text, spans) for spans in lines]
    in_column = sum(bool(cue and cue.is_first) for cue in found) >= COLUMN_SHARE * len(run)
    entries, section = [], ""
    for row, spans, cue in zip(run, lines, found, strict=True):
        if cue and not (cue.is_apart or cue.is_last or (in_column and cue.is_first)):
            cue = None
        if not (row.has_month or row.dittos or (cue and cue.is_apart)):
            continue  # a number
        section = cue.section or section if cue else ""
        cut = [cue.cut] if cue and not (cue.is_last and cue.section) else []
        entries.append(Entry(row.date, spans[-1][1], section, cue.span if cue else row.date, (*row.dittos, *cut)))
    return (
        entries if sum(bool(entry.section or entry.aside) for entry in entries) >= max(LEAST_RUN, len(run) / 3) else []
    )


def _lines(text: str, start: int, limit: int) -> list[Span]:
    """The lines of an entry, up to an empty one."""
    paragraph = re.split(r"\n[ \t]*\n|\f", text[start : min(max(start, limit), start + FARTHEST)], maxsplit=1)[0]
    lines = [(start + line.start(), start + line.end()) for line in re.finditer(r".+", paragraph)]
    return lines[:MOST_LINES] or [(start, start)]


def _cue(text: str, lines: list[Span]) -> _Cue | None:
    """The event at the end of one of an entry's lines. One that is not set apart must be the entry's only event."""
    for index, (start, end) in enumerate(lines):
        end = start + len(text[start:end].rstrip())
        last = _LAST_WORD.search(text, max(start, end - 40), end)
        if not last:
            continue
        is_apart, section = len(last["gap"]) > 1 or last["gap"] != " ", _sections().get(plain(last["word"]), "")
        if section and not is_apart:
            others = re.findall(r"\w+", text[lines[0][0] : last.start()] + text[end : lines[-1][1]])
            is_only = all(_sections().get(word.lower(), section) in (section, "births") for word in others)
            is_dated = re.match(r"\s*(?:\w+\.? )?\d", text[end : lines[-1][1]])
            section = section if last["word"].islower() and is_only and not is_dated else ""
        if section or (is_apart and re.fullmatch(DITTO, last["word"])):
            is_last = index == len(lines) - 1
            resumes = end if is_last else lines[index + 1][1] - len(text[slice(*lines[index + 1])].lstrip())
            return _Cue(section, last.span("word"), (last.start() + 1, resumes), is_apart, index == 0, is_last)
    return None
