"""Reading order: each column whole, from top to bottom.

An engine sees rules and type that word boxes do not show, so the file's order is kept, but for two faults. Rows that
run across a gutter are cut there. And where the file goes to and fro between columns, each piece is put back under
the one that it continues. A table also has gutters, but is read by rows: its cells are short or unlike each other.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import inf

from kgplugin.documents.folios import is_folio
from kgplugin.documents.rows import MARKER, SAME_ROW, WIDE, Grid, Row

# Lengths are in character widths.
LEAST_ROWS = 3
"""That must have text on both sides of a gutter."""
RIVER_ROWS, RIVER = 8, 3
"""Spaces may line up by chance over fewer rows than this, at less than this width."""
FULL = 22
"""Rows this long on both sides are running text."""
SHORT = 12
"""Rows shorter than this are a table's cells."""
ALIKE = 0.12
"""Between those lengths, the columns of one list differ by less than this in their shares of digits."""
CELL_GAP = 2.5
APART = 4
"""A page's first or last row at this distance from the rest may be furniture."""
BELOW = 10
"""How far under a piece of a column the next piece may start."""
OUTDENT = 12
"""A row that starts this far left of a column is not part of it."""
MOST_COLUMNS = 12
MOST_GAPS = 60
"""A row with more is not running text."""

_DIGITS = re.compile(r"\d+")


def columns_of(grid: Grid, ordered: bool) -> list[list[Row]]:
    """The rows in reading order, in runs that each go down one column."""
    rows = grid.rows()
    if ordered:
        return list(_runs(rows))
    head, body, foot = _furniture(grid, rows)
    return _gathered(_runs([*head, *_Gutters(grid).cut(body, MOST_COLUMNS), *foot]))


def _furniture(grid: Grid, rows: list[Row]) -> tuple[list[Row], list[Row], list[Row]]:
    """A running head or foot belongs to no column, though an engine may read it with the one that is nearest."""
    heights = sorted(row.y for row in rows)
    top, bottom = bisect_left(heights, heights[0] + 2 * SAME_ROW), bisect_right(heights, heights[-1] - 2 * SAME_ROW)
    if top >= bottom:
        return [], rows, []
    high = heights[top] if heights[top] - heights[top - 1] > APART else heights[0]
    low = heights[bottom - 1] if heights[bottom] - heights[bottom - 1] > APART else heights[-1]
    head, foot = [row for row in rows if row.y < high], [row for row in rows if row.y > low]

    def is_furniture(edge: list[Row], end: Row) -> bool:
        """The columns' own first or last rows may stand apart too, but have no page number standing alone."""
        lone = any({row.first + 1, row.last - 1} & grid.gaps.keys() or row.last - row.first == 1 for row in edge)
        numbered = any(is_folio(grid.words[word]) for row in edge for word in (row.first, row.last - 1))
        return (lone and numbered) or (len(edge) == 1 and edge != [end])

    head, foot = head if is_furniture(head, rows[0]) else [], foot if is_furniture(foot, rows[-1]) else []
    return head, [row for row in rows if row not in head and row not in foot], foot


class _Gutters:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        opening = {*grid.starts.tolist(), *grid.gaps}
        numbered = {word for word in grid.gaps if word - 1 in opening and MARKER.fullmatch(grid.words[word - 1])}
        self.gaps = [word for word in grid.gaps if word not in numbered]
        """The words that follow a wide gap, except the gap after a list's number."""
        self._lefts: list[float] = grid.left.tolist() if self.gaps else []
        self._rights: list[float] = grid.right.tolist() if self.gaps else []
        self._known_spaces: dict[Row, list[tuple[int, float, float]]] = {}

    def _in(self, row: Row) -> list[int]:
        first, last = bisect_right(self.gaps, row.first), bisect_left(self.gaps, row.last)
        return self.gaps[first:last] if last - first <= MOST_GAPS else []

    def cut(self, rows: list[Row], most: int) -> list[Row]:
        if len(self.gaps) < LEAST_ROWS or not most:
            return rows
        done: list[Row] = []
        tried: set[int] = set()
        top = 0
        for index, row in enumerate(rows):
            for word in self._in(row):
                if index < top or word in tried:
                    continue
                first, cuts = self._follow(rows, index, word, top)
                tried.update(cuts)
                if len(cuts) < LEAST_ROWS:
                    continue
                band = list(zip(rows[first : first + len(cuts)], cuts, strict=True))
                if self._are_columns([(row, cut) for row, cut in band if row.first < cut < row.last]):
                    left = [self.grid.part(row, row.first, cut) for row, cut in band if cut > row.first]
                    right = [self.grid.part(row, cut, row.last) for row, cut in band if cut < row.last]
                    done += rows[top:first] + self.cut(left, most - 1) + self.cut(right, most - 1)
                    top = first + len(cuts)
        return done + rows[top:]

    def _follow(self, rows: list[Row], index: int, word: int, top: int) -> tuple[int, list[int]]:
        """Follow a gap while it stays clear: its first row, and each row's first word past it."""
        left, right = self._rights[word - 1], self._lefts[word]
        cuts, spaces = {index: word}, self._known_spaces
        for step, stop in ((1, len(rows)), (-1, top - 1)):
            for at in range(index + step, stop, step):
                row, clear, width = rows[at], (0, 0.0, 0.0), 0.0
                for cut, start, end in spaces.get(row) or self._spaces(row):
                    if start < right and end > left:
                        start, end = start if start > left else left, end if end < right else right
                        if end - start > width:
                            clear, width = (cut, start, end), end - start
                if width < WIDE or (row.y - rows[at - step].y) * step < -APART:
                    break
                cuts[at], left, right = clear
        return min(cuts), [cuts[at] for at in sorted(cuts)]

    def _spaces(self, row: Row) -> list[tuple[int, float, float]]:
        """Before the row, after it and inside it: the word that follows each space, and the space's two ends."""
        inside = [(word, self._rights[word - 1], self._lefts[word]) for word in self._in(row)]
        self._known_spaces[row] = [(row.first, -inf, row.left), (row.last, row.right, inf), *inside]
        return self._known_spaces[row]

    def _continues(self, across: list[tuple[Row, int]]) -> bool:
        """Do most right sides open alike, with "b." or a date, while the left sides do not?"""
        lefts = Counter(_DIGITS.sub("0", self.grid.words[row.first]) for row, _ in across)
        [(opening, count)] = Counter(_DIGITS.sub("0", self.grid.words[cut]) for _, cut in across).most_common(1)
        return (
            (opening == "0" or opening.islower()) and count > 0.7 * len(across) and lefts[opening] < 0.2 * len(across)
        )

    def _are_columns(self, across: list[tuple[Row, int]]) -> bool:
        grid, lefts, rights = self.grid, self._lefts, self._rights
        if len(across) < LEAST_ROWS:
            return False
        width = min(lefts[cut] for _, cut in across) - max(rights[cut - 1] for _, cut in across)
        if (len(across) < RIVER_ROWS and width < RIVER) or self._continues(across):
            return False
        shortest = []
        for row, cut in across:
            bounds = [
                row.first,
                *(word for word in self._in(row) if word == cut or grid.gaps[word] > CELL_GAP),
                row.last,
            ]
            shortest.append(min(rights[last - 1] - lefts[first] for first, last in pairwise(bounds)))
        shortest.sort()
        left = "".join(word for row, cut in across for word in grid.words[row.first : cut])
        right = "".join(word for row, cut in across for word in grid.words[cut : row.last])
        alike = abs(sum(map(str.isdigit, left)) / len(left) - sum(map(str.isdigit, right)) / len(right)) < ALIKE
        return bool(shortest[len(across) // 2] >= FULL or (alike and shortest[len(across) * 3 // 4] >= SHORT))


def _runs(rows: list[Row]) -> Iterator[list[Row]]:
    start, left, right = 0, rows[0].left, rows[0].right
    for index, (above, row) in enumerate(pairwise(rows), 1):
        if row.y < above.y - SAME_ROW or row.left > right + WIDE or row.left < left - OUTDENT:
            yield rows[start:index]
            start, left, right = index, row.left, row.right
        if row.left < left:
            left = row.left
        if row.right > right:
            right = row.right
    yield rows[start:]


def _gathered(runs: Iterator[list[Row]]) -> list[list[Row]]:
    columns: list[list[Row]] = []
    lefts: list[float] = []
    for run in runs:
        left, right = min(row.left for row in run), max(row.right for row in run)
        home = None
        for index in range(len(columns) - 1, max(-1, len(columns) - MOST_COLUMNS), -1):
            if lefts[index] < right:
                last = columns[index][-1]
                home = index if 0 < run[0].y - last.y < BELOW and abs(left - lefts[index]) < OUTDENT else None
                break
        if home is None:
            columns.append(run)
            lefts.append(left)
        else:
            columns[home] += run
    return columns
