"""Lay out a page's words as plain text, with its indents and empty lines.

Readers find records by indentation and empty lines, so both are put into the text. Each row is indented from the
margin of its own column. Left ends that nearly agree share one stop, so that an indent does not waver. A row gets an
empty line above it when it stands clearly lower than the page's wrapped lines do.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kgplugin.documents.cleaning import HYPHENS
from kgplugin.documents.columns import columns_of
from kgplugin.documents.rows import Grid, Row, character_width
from kgplugin.documents.sheets import Sheet

# Lengths are in character widths.
STOP = 0.6
"""Left ends nearer than this to each other share a stop, up to twice this in all."""
FOLLOW = 0.3
"""The share of a row's distance from its stop that is taken for drift."""
PARAGRAPH = 1.35
"""The distance between rows, over the usual one, that makes an empty line."""
WRAPPED = 0.85
"""The share of its column's width that a row fills when it goes on in the next."""
TAB = 3
"""A gap inside a row from this width up is kept as several spaces."""
MOST_SPACES = 80
LONG = 15
"""Rows of a column."""
SAME_TYPE = 0.15
"""Pages whose character widths differ by less are measured alike, so that an indent holds from page to page."""
SPECKS = frozenset("|_.,:;'‘’`!¦~")
_BROKEN_WORD = re.compile(rf"[{HYPHENS}](?<=\w.)[{HYPHENS}]*(?=\n)(?<!--)")


class _Frame(NamedTuple):
    """The type area of a page of one column."""

    margin: float
    stops: list[float]
    right: float


class Typesetter:
    """Sets the pages of one document, in order."""

    def __init__(self) -> None:
        self._unit = 0.0
        self._frames: list[_Frame] = []

    def set(self, sheet: Sheet) -> tuple[str, bytes]:
        """The text of a page, and the corners of its words in that order."""
        sheet.respell()
        sheet.corners = np.nan_to_num(sheet.corners, copy=False).clip(0, 2**30)
        unit = character_width(sheet)
        if unit is None:
            lines = pairwise([*sheet.starts.tolist(), len(sheet.words)])
            text, corners = "".join(" ".join(sheet.words[a:b]) + "\n" for a, b in lines), sheet.corners
        else:
            if abs(unit - self._unit) > SAME_TYPE * unit:
                self._unit, self._frames = unit, []
            grid = Grid(sheet, self._unit)
            columns = list(map(_straightened, columns_of(grid, sheet.ordered)))
            text = "".join(self._lines(grid, columns))
            firsts, lasts = np.array([row[:2] for column in columns for row in column]).T
            counts = lasts - firsts
            corners = grid.corners[np.repeat(firsts - counts.cumsum() + counts, counts) + np.arange(len(grid.words))]
        return _BROKEN_WORD.sub("-", text), corners.round().astype("<i4").tobytes()

    def _lines(self, grid: Grid, columns: list[list[Row]]) -> Iterator[str]:
        words, gap = grid.words, PARAGRAPH * _pitch(columns)
        for word, width in grid.gaps.items():
            if width >= TAB:
                words[word] = " " * min(round(width) - 1, MOST_SPACES) + words[word]
        above = None
        for column, margin in zip(columns, self._margins(grid, columns), strict=True):
            lefts = [_left_end(grid, row, margin) if row.left < margin else row.left for row in column]
            indents = _indents(lefts, margin)
            for row, left in zip(column, lefts, strict=True):
                # A record may go on at the top of the next column, but not in a block back to the left.
                if above and (row.y - above.y > gap or (row.y < above.y - gap and row.left < above.left)):
                    yield "\n"
                if row.first in grid.stops:
                    yield _aligned(grid, row)
                else:
                    yield f"{indents[left]}{' '.join(words[row.first : row.last]).lstrip()}\n"
                above = row

    def _margins(self, grid: Grid, columns: list[list[Row]]) -> list[float]:
        """A column's margin is the leftmost start of any row above or below it that no neighbouring column has."""
        ends = _ends(columns)
        solid = [[row for row in column if _is_solid(grid, row) and row.y not in ends] or column for column in columns]
        lefts = [min(row.left for row in rows) for rows in solid]
        if len(columns) > 500:
            return lefts
        _, _, left, right, y = np.array([row for rows in solid for row in rows]).T
        wide = (right - left > 2 * TAB) & (y != ends[0]) & (y != ends[1])
        margins = []
        for column, start in zip(columns, lefts, strict=True):
            beside = wide & (right < start + STOP) & (y > column[0].y - 1) & (y < column[-1].y + 1)
            wall = right.max(where=beside, initial=-np.inf) - STOP
            margins.append(float(left.min(where=wide & (left > wall) & (right > start), initial=start)))
        if max(margins) == min(margins):
            return [self._page_margin(_Frame(margins[0], left.tolist(), float(right.max())))] * len(margins)
        return margins

    def _page_margin(self, frame: _Frame) -> float:
        """A page on which every row is indented, as in a long list, takes the margin of a page just before it."""
        for earlier in self._frames:
            at_stop = sum(abs(frame.margin - stop) < STOP for stop in earlier.stops) > 1
            on_margin = sum(left - frame.margin < STOP for left in frame.stops) < len(frame.stops) / 3
            if (
                at_stop
                and not on_margin
                and frame.margin > earlier.margin + 2 * STOP
                and frame.right < earlier.right + 1
            ):
                frame = frame._replace(margin=earlier.margin, right=earlier.right)
                break
        self._frames = [*self._frames[-1:], frame]
        return frame.margin


def _aligned(grid: Grid, row: Row) -> str:
    """A row of a table."""
    line = ""
    for word in range(row.first, row.last):
        line = (line + " " * bool(line)).ljust(grid.stops.get(word, 0)) + grid.words[word].lstrip()
    return line + "\n"


def _straightened(column: list[Row]) -> list[Row]:
    """A page curls towards the spine, so a margin may drift. Follow the drift from row to row, and take it out."""
    stops, drift, drifts = [-np.inf, np.inf], 0.0, []
    for row in column:
        left = row.left - drift
        at = bisect(stops, left)
        below, above = left - stops[at - 1], left - stops[at]
        miss = below if below < -above else above
        if -STOP < miss < STOP:
            drift += FOLLOW * miss
        else:
            stops.insert(at, left)
        drifts.append(drift)
    if max(drifts) - min(drifts) < STOP:
        return column
    usual = sorted(drifts)[len(drifts) // 2]
    return [
        Row(a, b, left - offset + usual, right, y)
        for (a, b, left, right, y), offset in zip(column, drifts, strict=True)
    ]


def _ends(columns: list[list[Row]]) -> tuple[float, float]:
    """The heights of the top and bottom rows of a page of long columns. A running head may overhang the first one."""
    if sum(len(column) > LONG for column in columns) < 2:
        return -np.inf, np.inf
    return min(column[0].y for column in columns), max(column[-1].y for column in columns)


def _is_solid(grid: Grid, row: Row) -> bool:
    return row.right - row.left > TAB and grid.words[row.first] not in SPECKS


def _left_end(grid: Grid, row: Row, margin: float) -> float:
    """Dirt in the margin does not count as the start of a row."""
    dirty = grid.words[row.first] in SPECKS and row.last - row.first > 1
    return max(margin, float(grid.left[row.first + 1])) if dirty else margin


def _indents(lefts: list[float], margin: float) -> dict[float, str]:
    stops = [[margin]]
    for left in sorted(lefts):
        if left - stops[-1][-1] < STOP and left - stops[-1][0] < 2 * STOP:
            stops[-1].append(left)
        else:
            stops.append([left])
    # A stray row or two, a little to the left of all the others, does not indent them.
    stray = len(stops) > 1 and stops[1][0] - margin < 2 * STOP and len(stops[1]) > 4 * len(stops[0])
    zero = stops[stray][len(stops[stray]) // 2]
    indents: dict[float, str] = {}
    for stop in stops:
        width = round(stop[len(stop) // 2] - zero)
        indents |= dict.fromkeys(stop, " " * min(width, MOST_SPACES))
    return indents


def _pitch(columns: list[list[Row]]) -> float:
    """The usual distance from one row to the next."""
    every, wrapped = [], []
    for column in columns:
        left = min(row.left for row in column)
        full = left + WRAPPED * (max(row.right for row in column) - left)
        for above, row in pairwise(column):
            if (drop := row.y - above.y) > 1:
                every.append(drop)
                if above.right > full:
                    wrapped.append(drop)
    if not every:
        return 3.0
    tight = sorted(every)[len(every) // 8]
    usual = sorted(wrapped)[len(wrapped) // 2] if len(wrapped) > 2 else tight
    # Where entries of one line have empty lines between them, most full rows are not wrapped ones.
    return tight if usual > 1.8 * tight else usual
