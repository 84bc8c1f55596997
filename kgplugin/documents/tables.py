"""Find the tables of a page by their word boxes, so that they are read by rows and set in aligned columns.

A file may give a table row by row, cell by cell or column by column, and type is not of one width. So a table is found
from where its words are: a band of lines with gutters down it, whose columns are mostly short and unlike each other.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Indexes = NDArray[np.intp]

# Lengths are in character widths.
SAME_LINE = 0.6
GUTTER = 1.3
LEAST_ROWS, LEAST_COLUMNS = 4, 3
"""Two columns are enough if the second has figures: ages, acres, sums."""
MOST_BETWEEN = 3
"""The lines of one cell that may stand between two rows."""
CROSSING = 0.1
"""The share of rows that may run across a gutter, as a heading does."""
LONG = 22
"""A page with two columns of cells this long is running text."""
PROSE_BEFORE, PROSE_AFTER = 8, 25
"""So many long lines outside a table make a column of the page. It takes more on the right, where remarks wrap."""
ALIKE = 0.15
"""Columns whose shares of digits differ by less are of one kind."""
INDENT = 1.5
"""A cell that starts nearer than this to its column's edge starts at it."""
WIDEST = 400
STEPS = 4
"""How finely a character's width is divided to find gutters."""
RULES = frozenset("|│┃¦")
_FIGURE = re.compile(r"[$£€]?\d[\d.,/½¼¾]*[a-z]?\.?")


class Table(NamedTuple):
    lines: list[Indexes]
    """The words of each, from left to right."""
    stops: dict[int, int]
    """For each word that opens a cell, its place in the line of text."""


def _bands(counts: Indexes, is_row: NDArray[np.bool_]) -> Iterator[tuple[int, int]]:
    """The first and last line of each run with enough lines of several cells. The last row may have a second line."""
    rows = np.flatnonzero(counts > 1)
    for band in np.split(rows, np.flatnonzero(np.diff(rows) > MOST_BETWEEN + 1) + 1):
        if np.count_nonzero(is_row[band]) >= max(LEAST_ROWS, len(band) / 2):
            yield int(band[0]), min(len(counts) - 1, int(band[-1]) + 1)


def _gutters(left: Numbers, right: Numbers, rows: int) -> Numbers:
    """The clearest place in each gutter between some cells."""
    edge = left.min()
    starts, ends = (((side - edge).clip(0, WIDEST) * STEPS).astype(int) for side in (left, right))
    size = max(starts.max(), ends.max()) + 1
    covered = np.cumsum(np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size))
    runs = np.flatnonzero(np.diff(covered <= CROSSING * rows, prepend=False, append=False)).reshape(-1, 2)
    inner = [(start, end) for start, end in runs if start > 0 and end < size and end - start >= GUTTER * STEPS]
    return np.array([edge + (end - 1.5 - np.argmin(covered[start:end][::-1])) / STEPS for start, end in inner])


def _is_table(columns: list[list[str]]) -> bool:
    """Columns of running text are long. Those of an index, or of one list of names, repeat each other."""
    if not all(columns) or sum(np.median([*map(len, cells)]) >= LONG for cells in columns) > 1:
        return False
    digits = np.array([sum(map(str.isdigit, text := "".join(cells))) / len(text) for cells in columns])
    if len(columns) < LEAST_COLUMNS:
        return bool(digits[0] < ALIKE and digits[1] > 0.5)
    periods = (period for period in range(1, len(columns) // 2 + 1) if len(columns) % period == 0)
    return not any(np.abs(digits[period:] - digits[:-period]).max() < ALIKE for period in periods)


def _parts_prose(gutter: float, prose: Numbers) -> bool:
    """Whether a gutter is the page's own, with a column of running text on both sides or on one."""
    before, after = int(np.sum(prose[:, 1] < gutter)), int(np.sum(prose[:, 0] > gutter - GUTTER))
    across = len(prose) - before - after
    alone = before >= max(PROSE_BEFORE, 3 * across) or after >= max(PROSE_AFTER, 3 * across)
    return alone or min(before, after) >= max(LEAST_ROWS, across)


def _table(words: list[str], left: Numbers, right: Numbers, lines: list[list[Indexes]], prose: Numbers) -> Table | None:
    """`lines` has the words of each cell of each line. `prose` has both ends of the page's other long cells."""
    rows = [line for line in lines if len(line) > 1]
    solid = [[word for word in cell.tolist() if words[word] not in RULES] for line in rows for cell in line]
    firsts, lasts = np.array([(cell[0], cell[-1]) for cell in solid if cell] or [(0, 0)]).T
    gutters = _gutters(left[firsts], right[lasts], len(rows))
    if not len(gutters) or any(_parts_prose(gutter, prose) for gutter in gutters):
        return None
    whole = [np.concatenate(line) for line in lines]
    cells: list[list[tuple[int, str]]] = [[] for _ in range(len(gutters) + 1)]
    for line in whole:
        columns = gutters.searchsorted(left[line])
        crosses = (columns != gutters.searchsorted(right[line])) & [words[word] not in RULES for word in line]
        for column in np.unique(columns) if not crosses.any() else ():
            cell = line[columns == column].tolist()
            cells[column].append((cell[0], " ".join(words[word] for word in cell)))
    if not _is_table([[text for _, text in column] for column in cells]):
        return None
    stops: dict[int, int] = {}
    stop, margin = 0, min(left[word] for word, _ in cells[0])
    for column in cells:
        edge = min(left[word] for word, _ in column)
        stop = max(stop, round(edge - margin))
        indents = [round(left[word] - edge) if left[word] - edge >= INDENT else 0 for word, _ in column]
        stops |= {word: stop + indent for (word, _), indent in zip(column, indents, strict=True)}
        stop += max(indent + len(text) for (_, text), indent in zip(column, indents, strict=True)) + 2
    return Table(whole, stops)


def tables_in(words: list[str], left: Numbers, right: Numbers, heights: Numbers) -> Iterator[Table]:
    """`heights` has the height of each word's line."""
    down = heights.argsort(kind="stable")
    line = np.empty(len(words), np.intp)
    line[down] = np.cumsum(np.diff(heights[down], prepend=heights[down[0]]) > SAME_LINE)
    order = np.lexsort((left, line))
    opens_line = np.diff(line[order], prepend=-1) > 0
    is_rule = np.array([word in RULES for word in words])[order]
    opens = opens_line | (left[order] - np.roll(right[order], 1) >= GUTTER) | np.roll(is_rule, 1)
    firsts = np.append(np.flatnonzero(opens_line), len(order))
    counts, cell_firsts = np.bincount(line[order], opens).astype(np.intp), np.flatnonzero(opens)
    is_row, last_cells = counts >= LEAST_COLUMNS, cell_firsts[counts.cumsum() - 1]
    for at in np.flatnonzero(counts == 2).tolist():
        is_row[at] = all(_FIGURE.fullmatch(words[word]) for word in order[last_cells[at] : firsts[at + 1]])
    ends = np.column_stack([left[order[cell_firsts]], np.maximum.reduceat(right[order], cell_firsts)])
    is_long, cell_lines = ends[:, 1] - ends[:, 0] >= LONG, line[order[cell_firsts]]
    for first, last in _bands(counts, is_row):
        prose = ends[is_long & ((cell_lines < first) | (cell_lines > last))]
        spans = (slice(firsts[at], firsts[at + 1]) for at in range(first, last + 1))
        lines = [np.split(order[span], np.flatnonzero(opens[span])[1:]) for span in spans]
        if table := _table(words, left, right, lines, prose):
            yield table
