"""A sheet's lines as straight rows, measured in character widths.

A scan is rarely straight, and one degree moves the margin by two characters down a page. Lines start at a few fixed
stops, so the skew is the slope at which their left ends bunch most tightly.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgplugin.documents.sheets import Sheet
from kgplugin.documents.tables import tables_in

SLOPES = np.linspace(-0.06, 0.06, 81)[:, None]
"""The skews that are tried: up to three and a half degrees."""
BUNCH = 0.5
"""Left ends further apart than this are at different stops."""
SAME_ROW = 0.9
"""How far apart in height two parts of one row may be. Rows are two or three characters apart."""
MARKER_REACH = 8
"""How far a list's number may stand from its entry."""
WIDE = 1.3
"""A gap that may be a gutter between columns."""

MARKER = re.compile(r"[+*(\[]?(?:\d{1,5}|[ivxl]{1,6}|[IVXL]{1,6})[.,)\]]?|[+*•]|[a-z][.)]")
_DATE = re.compile(
    r"([a-z]{1,4}[.,]? )?(\d\d? )?([^\W\d]{3,9}[.,]? )?(\d\d?[.,]? |\d\d?[-./]\d\d?[-./])?[12]\d{3}[.,;]?"
)

Numbers = NDArray[np.float64]


class Row(NamedTuple):
    """Words that are printed side by side: those from `first` up to `last`."""

    first: int
    last: int
    left: float
    right: float
    y: float


def middle(values: Numbers) -> float:
    """A median, at a fifth of the cost of NumPy's."""
    return float(np.sort(values)[len(values) // 2])


def character_width(sheet: Sheet) -> float | None:
    """None for a sheet whose words mostly have no boxes, or run up the page."""
    if not sheet.words:
        return None
    lengths = np.fromiter(map(len, sheet.words), float, len(sheet.words))
    widths = sheet.corners[:, 2] - sheet.corners[:, 0]
    ends = np.append(sheet.starts[1:], len(lengths)) - 1
    across, down = np.abs(sheet.corners[ends, :2] - sheet.corners[sheet.starts, :2]).sum(axis=0)
    width = middle(widths / lengths)
    return width if width > 0 and across >= down else None


class Grid:
    """The words of a sheet with the skew taken out."""

    def __init__(self, sheet: Sheet, unit: float) -> None:
        left, top, right, bottom = sheet.corners.T / unit
        # Most words sit on the baseline, while their tops vary.
        y = (top + 3 * bottom) / 4
        self.slope = _skew(left[sheet.starts], y[sheet.starts])
        self.words, self.corners, self.starts = sheet.words, sheet.corners, sheet.starts
        self.left, self.right, self.y = left - self.slope * y, right - self.slope * y, y + self.slope * left
        self.stops: dict[int, int] = {}
        """For each word that opens a cell of a table, its place in the line of text."""
        if not self._join_tables():
            self._return_strays()
        self._join_lines()
        gaps = np.append(0, self.left[1:] - self.right[:-1])
        gaps[self.starts] = gaps[[*self.stops]] = 0
        wide = np.flatnonzero(gaps >= WIDE)
        self.gaps: dict[int, float] = dict(zip(wide.tolist(), gaps[wide].tolist(), strict=True))
        """The wide gaps inside rows, by the word that follows each."""

    def rows(self) -> list[Row]:
        bounds = [*self.starts.tolist(), len(self.words)]
        return list(map(Row, bounds, bounds[1:], *(column.tolist() for column in self._measure())))

    def part(self, row: Row, first: int, last: int) -> Row:
        return Row(first, last, float(self.left[first]), float(self.right[last - 1]), row.y)

    def _measure(self) -> tuple[Numbers, Numbers, Numbers]:
        counts = np.append(self.starts[1:], len(self.words)) - self.starts
        left, right = np.minimum.reduceat(self.left, self.starts), np.maximum.reduceat(self.right, self.starts)
        return left, right, np.add.reduceat(self.y, self.starts) / counts

    def _return_strays(self) -> None:
        """An engine often reads a list's numbers, or its dates, as a column of their own. Put each back in its row."""
        lines = list(pairwise([*self.starts.tolist(), len(self.words)]))
        short = {n: " ".join(self.words[first:last]) for n, (first, last) in enumerate(lines) if last - first < 6}
        markers = [n for n, text in short.items() if MARKER.fullmatch(text)]
        dated = {n for n, text in short.items() if _DATE.fullmatch(text)}
        dates = [n for n in sorted(dated) if any({n + a, n + b} <= dated for a, b in ((-2, -1), (-1, 1), (1, 2)))]
        if not 0 < (len(markers) + len(dates)) * len(lines) < 10**7:
            return
        left, right, y = self._measure()
        places = np.arange(len(lines), dtype=float)

        def spaces(line: int) -> tuple[Numbers, Numbers]:
            """To each line before it in its row, and to each line after it."""
            beside = np.abs(y - y[line]) < SAME_ROW
            before, after = left[line] - right, left - right[line]
            return np.where(beside & (before > 0), before, np.inf), np.where(beside & (after > 0), after, np.inf)

        for line in reversed(markers):
            before, after = spaces(line)
            # The ragged end of a column to the left may come close, too.
            if after.min() < min(MARKER_REACH, 2 * before.min()):
                places[line] = places[after.argmin()] - 0.01
        for line in dates:
            before, _ = spaces(line)
            if places[line] == line and before.min() < np.inf and before.argmin() < line:
                places[line] = places[before.argmin()] + 0.01
        if (np.diff(places) > 0).all():
            return
        self._reorder([range(*lines[index]) for index in places.argsort(kind="stable")])

    def _join_tables(self) -> bool:
        """Put the lines of each table where its first word was. Say whether there is any."""
        counts = np.diff(self.starts, append=len(self.words))
        tables = [*tables_in(self.words, self.left, self.right, np.repeat(self._measure()[2], counts))]
        if not tables:
            return False
        taken = {word for table in tables for line in table.lines for word in line.tolist()}
        bounds = pairwise([*self.starts.tolist(), len(self.words)])
        placed = [(first, [word for word in range(first, last) if word not in taken]) for first, last in bounds]
        for table in tables:
            placed += [(min(map(min, table.lines)), line.tolist()) for line in table.lines]
        order = self._reorder([line for _, line in sorted(placed, key=itemgetter(0)) if line])
        stops = {word: stop for table in tables for word, stop in table.stops.items()}
        self.stops = {place: stops[word] for place, word in enumerate(order) if word in stops}
        return True

    def _reorder(self, lines: Sequence[Sequence[int]]) -> list[int]:
        order = [word for line in lines for word in line]
        self.words = [self.words[word] for word in order]
        self.corners, self.left, self.right, self.y = (
            column[order] for column in (self.corners, self.left, self.right, self.y)
        )
        self.starts = np.cumsum([0, *map(len, lines[:-1])])
        return order

    def _join_lines(self) -> None:
        """A line that goes on beside the one before it is the same row."""
        after = self.starts[1:]
        beside = (self.left[after] > self.right[after - 1] - 1) & (np.abs(self.y[after] - self.y[after - 1]) < SAME_ROW)
        self.starts = np.append(0, after[~beside])


def _skew(left: Numbers, y: Numbers) -> float:
    if len(left) < 4:
        return 0.0
    step = 1 + len(left) // 200
    ends = np.sort(left[::step] - SLOPES * y[::step])
    spread = sum(np.minimum(ends[:, apart:] - ends[:, :-apart], BUNCH).sum(axis=1) for apart in (1, 3))
    return float(SLOPES[np.argmin(spread + np.abs(SLOPES[:, 0])), 0])
