"""Find the tables of a text: the column of each word, and the cells that wrap onto a further line.

A table is a run of lines on one page that have wide gaps or rules in them. Its columns lie between the rules, or else
between the gutters: the places that nearly all its lines leave blank.
"""

import re
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

import numpy as np

from kgplugin.lists.compiled_loops import Array

LEAST_ROWS = 3
MOST_BETWEEN = 4
"""The lines with no wide gap that may stand between two rows of one table."""
WIDEST = 400
IN_GUTTER = 0.06
"""The share of rows that may run into a gutter."""
HANGING = 5
"""A line that starts further to the right than this, under the first cell, is a heading."""

_RULE = re.compile(r"[|│┃¦\t]")
_ROW = re.compile(r"\S {2,}\S|[|│┃¦\t]")
_GOES_ON = re.compile(r"[._]{0,2},(?!,)")

Line = tuple[int, str]
"""Its offset and its text."""


class Cells(NamedTuple):
    """Each has a row for each word."""

    column: Array
    """Counted from 1, and 0 outside a table."""
    across: Array
    """How far along its table's width the word starts, from 0 to 1."""
    continues: Array
    """For a word of a wrapped cell's further line, the last word of the cell's first line. Else the word itself."""


def _tables(text: str) -> Iterator[list[Line]]:
    lines: list[Line] = []
    rows = since = 0
    for found in re.finditer(r"[^\n\f]+|\f|\Z", text):
        line = found[0]
        is_row = len(line) <= WIDEST and _ROW.search(line) is not None
        rows, since = rows + is_row, 0 if is_row else since + bool(line.strip())
        if line in ("", "\f") or since > MOST_BETWEEN or len(line) > WIDEST:
            if rows >= LEAST_ROWS:
                yield lines
            lines, rows = [], 0
        elif rows and line.strip():
            lines.append((found.start(), line))


def _column_starts(lines: list[Line]) -> Array:
    """Where each column but the first starts."""
    rows = [line for _, line in lines if _ROW.search(line)]
    letters = np.array([_RULE.sub(" ", row) for row in rows]).view(np.uint32).reshape(len(rows), -1)
    filled = (letters > ord(" ")).sum(0)
    blank = filled <= IN_GUTTER * len(rows)
    blank[: np.argmin(blank)] = False
    gutters = [run.span() for run in re.finditer(rb"\x01{2,}(?=\x00)", blank.tobytes())]
    return np.array([end - 1 - int(np.argmin(filled[start:end][::-1])) for start, end in gutters], int)


def _wraps(text: str, above: dict[int, Array], cells: dict[int, Array], widths: dict[int, int], usual: float) -> bool:
    """Whether a line has only a few cells, each under one that ends in a comma or had no room for its first word."""
    if not cells.keys() <= above.keys():
        return False
    goes_on = {column for column in cells if _GOES_ON.match(text, above[column]["end"][-1])}
    if 2 * len(cells) > usual + (1 not in cells or 1 in goes_on):
        return False
    for column in cells.keys() - goes_on:
        first, over = cells[column][0], above[column]
        if over["end"][-1] - over["start"][0] + 2 + first["end"] - first["start"] < widths.get(column, 0):
            return False
    if [*cells] != [1]:
        return True
    named = next((start for start in above[1]["start"] if text[start].isalpha()), above[1]["start"][0])
    first, margin, left = (_left(text, start) for start in (cells[1]["start"][0], above[1]["start"][0], named))
    return (margin < first or 1 in goes_on) and first <= left + HANGING


def _left(text: str, at: int) -> int:
    """How far along its line an offset is."""
    return int(at) - 1 - max(text.rfind(end, max(0, at - WIDEST - 1), at) for end in "\n\f")


def _join_wrapped(text: str, rows: list[Array], words: Array, found: Cells) -> None:
    places = [{int(column): row[found.column[row] == column] for column in set(found.column[row])} for row in rows]
    lines = [{column: words[cell] for column, cell in cells.items()} for cells in places]
    widths: dict[int, int] = {}
    for row, cells in zip(rows, lines, strict=True):
        is_row = _ROW.search(text, words["start"][row[0]], words["end"][row[-1]])  # prose beside a table fills all
        for column, cell in cells.items() if is_row else ():
            widths[column] = max(widths.get(column, 0), cell["end"][-1] - cell["start"][0])
    counts = [len(cells) for cells in lines if len(cells) > 1]
    usual = median(counts or [0])
    for at in range(1, len(rows)):
        if words["breaks"][rows[at][0]] <= 1 and _wraps(text, lines[at - 1], lines[at], widths, usual):
            for column, cell in places[at].items():
                found.continues[cell] = found.continues[places[at - 1][column][-1]]


def cells_of(text: str, words: Array) -> Cells:
    found = Cells(np.zeros(len(words), int), np.zeros(len(words)), np.arange(len(words)))
    starts = np.ascontiguousarray(words["start"])
    for lines in _tables(text):
        ruled = 2 * sum(_RULE.search(line) is not None for _, line in lines) > len(lines)
        edges, width, rows = _column_starts(lines), max(len(line) for _, line in lines), []
        aligned = len(edges) > 0 and not any("\t" in line for _, line in lines)
        for offset, line in lines if ruled or aligned else ():
            row = np.arange(*starts.searchsorted((offset, offset + len(line))))
            rules = edges if aligned else np.array([rule.start() for rule in _RULE.finditer(line)], int)
            found.column[row] = 1 + rules.searchsorted(starts[row] - offset, "right")
            found.across[row] = (starts[row] - offset) / width * aligned
            rows += [row] if len(row) else []
        if aligned:
            _join_wrapped(text, rows, words, found)
    return found
