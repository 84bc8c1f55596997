"""How each line of a document is printed: where it stands in its column, its type, and the rules around it."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from kgplugin.documents.document import Document, Page
from kgplugin.documents.styles import BOLD, ITALIC, RULE, UNPRINTED, WIDTH

Numbers = NDArray[np.float64]
Whole = NDArray[np.int64]

NEIGHBOURS = 14
"""Lines on each side that show where a line's column begins and ends."""
MOST_PAIRS = 4_000_000
"""Of a page's lines and styles. A page with more is a map or a drawing, and its styles are not looked at."""


class Typography(NamedTuple):
    """An array with a value for each line that has a box. Lengths are in heights of the document's usual line."""

    number: Whole
    """The index of the line in the text."""
    page: Whole
    size: Numbers
    """Over that of the usual type."""
    bold: Whole
    """1 if it opens in bold, plus 2 if it ends so."""
    italic: Whole
    indent: Numbers
    slack: Numbers
    """The room left at its right, in its column."""
    widest_space: Numbers
    """Between two of its words. That between the cells of a table is wide."""
    measure: Numbers
    """The width of its column."""
    drop: Numbers
    """How far its top is below the foot of the printed line before. NaN at the top of a column."""
    rule_above: Numbers
    """The length of a rule between it and the line before, over the width of its column. 0 for none."""
    rule_below: Numbers
    """Likewise, for one just under it."""
    height: Numbers
    """How far down the page it is, from 0 to 1."""
    above: Whole
    """How many of the page's lines stand higher."""
    below: Whole
    upright: Whole
    unprinted: Whole


def line_boxes(document: Document) -> Whole:
    """A row for each line that has a box: its index in the text, that of its page, its edges, its widest space."""
    rows, first, counted = [np.zeros((0, 7), np.int64)], 0, 0
    for index, page in enumerate(document.pages):
        first, counted = first + document.text.count("\n", counted, page.start), page.start
        words = np.frombuffer(page.boxes, "<i4").reshape(-1, 4)
        counts = np.array([len(line.split()) for line in document.text[page.start : page.end].split("\n")])
        if len(words) and counts.sum() == len(words):
            lines = np.flatnonzero(counts)
            starts = counts.cumsum()[lines] - counts[lines]
            corners = np.minimum.reduceat(words[:, :2], starts), np.maximum.reduceat(words[:, 2:], starts)
            spaces = words[:, 0] - np.roll(words[:, 2], 1)
            spaces[starts] = 0
            widest = np.maximum.reduceat(spaces, starts)
            rows.append(np.column_stack([first + lines, np.full(len(lines), index), *corners, widest]))
    boxes = np.vstack(rows)
    return boxes[(boxes[:, 4] > boxes[:, 2]) & (boxes[:, 5] > boxes[:, 3])]


def typography_of(document: Document) -> Typography | None:
    """None for a text with no boxes. Where the file states no sizes, the heights of the lines stand for them."""
    boxes = line_boxes(document)
    if not len(boxes):
        return None
    number, page = boxes[:, :2].T
    left, top, right, bottom = corners = boxes[:, 2:6].T.astype(float)
    pages, starts = np.unique(page, return_index=True)
    parts = map(_on_page, (document.pages[index] for index in pages), np.split(corners, starts[1:], axis=1))
    size, opening, closing, rule_above, rule_below, height, above, below = np.hstack(list(parts))
    widths, heights = right - left, bottom - top
    unit = _usual(heights, widths)
    size = np.where(size > 0, size / _usual(size, widths * (size > 0)) if size.any() else 1, heights / unit)
    start, end = _columns(page, left, right)
    flags = opening.astype(np.int64), closing.astype(np.int64)
    unprinted = flags[0] & flags[1] & UNPRINTED > 0
    before = np.append(0, np.maximum.accumulate(np.arange(len(page)) * ~unprinted)[:-1])
    goes_on = (page == page[before]) & (bottom > bottom[before])
    return Typography(
        number,
        page,
        size,
        (flags[0] & BOLD > 0) + 2 * (flags[1] & BOLD > 0),
        1 * (flags[0] & ITALIC > 0),
        (left - start) / unit,
        (end - right) / unit,
        boxes[:, 6] / unit,
        (end - start) / unit,
        np.where(goes_on, (top - bottom[before]) / unit, np.nan),
        rule_above / (end - start),
        rule_below / (end - start),
        height,
        above.astype(np.int64),
        below.astype(np.int64),
        1 * (heights < np.maximum(widths, 3 * unit)),
        1 * unprinted,
    )


def _usual(values: Numbers, weights: Numbers) -> float:
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))


def _on_page(page: Page, corners: Numbers) -> Numbers:
    """For each line: size, flags at its start and end, the rules above and below, and its place from top to bottom."""
    left, top, right, bottom = corners[:, :, None]
    styles = np.frombuffer(page.styles, "<i4").reshape(-1, WIDTH)
    styles = np.vstack([np.zeros(WIDTH, int), styles[: len(styles) * (len(styles) * len(left) <= MOST_PAIRS)]])
    is_rule = styles[:, 5] == RULE
    types, rules, tall = styles[~is_rule], styles[is_rule], bottom - top

    middle = (types[:, 1] + types[:, 3]) / 2
    on_line = (top < middle) & (middle < bottom) & (types[:, 0] < right) & (types[:, 2] > left)
    opening = types[np.where(on_line, types[:, 0], np.inf).argmin(axis=1)]
    closing = types[np.where(on_line, types[:, 2], -np.inf).argmax(axis=1)]

    edges, starts, ends = np.append(rules[:, 1], rules[:, 3]), np.tile(rules[:, 0], 2), np.tile(rules[:, 2], 2)
    before = np.roll(bottom, 1)
    ceiling = np.where(before < bottom, np.maximum(before, top - 4 * tall), top - tall)
    lengths = (ends - starts) * ((starts < np.maximum(right, np.roll(right, 1) * (before < bottom))) & (ends > left))
    over = (lengths * ((edges > ceiling) & (edges < top + tall / 4))).max(axis=1, initial=0)
    under = (lengths * ((edges > bottom - tall / 3) & (edges < bottom + tall / 2))).max(axis=1, initial=0)

    centres = (corners[1] + corners[3]) / 2
    above, below = np.sort(centres).searchsorted(corners[1]), len(centres) - np.sort(centres).searchsorted(corners[3])
    height = centres / (page.size[1] if page.size else corners[3].max())
    size = np.maximum(opening[:, 4], closing[:, 4])
    return np.array([size, opening[:, 5], closing[:, 5], over, under, height, above, below])


def _columns(page: Whole, left: Numbers, right: Numbers) -> tuple[Numbers, Numbers]:
    """The edges of each line's column, from the lines near it that pass over its middle. Two may overhang."""
    pages, lefts, rights = (
        sliding_window_view(np.pad(values, NEIGHBOURS, constant_values=-1), 2 * NEIGHBOURS + 1)
        for values in (page, left, right)
    )
    middle = (left + right)[:, None] / 2
    shares = (pages == page[:, None]) & (lefts < np.maximum(middle, right[:, None] - 1)) & (rights > middle)
    starts, ends = np.sort(np.where(shares, lefts, np.inf))[:, 2], np.sort(np.where(shares, rights, -np.inf))[:, -3]
    return np.minimum(starts, left), np.maximum(ends, right)
