"""The formula that most publications of one issue close with, and the numbering that they open with.

Both are found in a first reading, and give each line a score for the next: the log of the odds that they imply.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from kgplugin.lines.crf import Scores
from kgplugin.lines.grouping import commonest
from kgplugin.lines.tokens import Column

Mask = NDArray[np.bool_]

FEWEST = 6
"""Publications that it takes to show a formula."""
LEAST_SHARE, LEAST_PRECISION = 0.5, 0.7
LONGEST_STEP = 3
"""Between the numbers of two publications that are found one after the other."""


def closing_formula(further: Mask, openings: Column) -> tuple[Mask, float, float]:
    """The lines that open as most publications' last lines do, with their recall and precision as last lines.

    `further` marks the lines that go on with a publication. Both figures are 0 if the issue has no such formula.
    """
    last = openings[:-1][further[:-1] & ~further[1:]]
    if len(last) >= FEWEST:
        formula, times = commonest(last)
        closes = openings == formula
        share, precision = times / (len(last) + 1), times / ((closes & further).sum() + 1)
        if share > LEAST_SHARE and precision > LEAST_PRECISION:
            return closes, share, precision
    return np.zeros_like(further), 0, 0


def going_on(further: Mask, openings: Column) -> Scores:
    """For each line, the score of going on with a publication: less after the closing formula, and more elsewhere."""
    closes, share, precision = closing_formula(further, openings)
    return np.append(0, np.where(closes, np.log1p(-precision), -np.log1p(-share)) * further)[:-1]


def opening(first: Mask, openings: Column, serials: Column) -> Scores:
    """For each line, the score of being a first line, where most of those open alike with numbers that count up.

    Between numbers 7 and 9, a like line with number 8 gains, and any other loses.
    """
    scores = np.zeros(len(first))
    if first.sum() < FEWEST:
        return scores
    alike = openings == commonest(openings[first])[0]
    places = np.flatnonzero(first & alike)
    steps = np.diff(serials[places])
    share = (steps == 1).sum() / first.sum()
    if share > LEAST_SHARE:
        for (start, end), step in zip(pairwise(places), steps, strict=True):
            if 0 < step <= LONGEST_STEP:
                between = slice(start + 1, end)
                missed = alike[between] & (serials[between] > serials[start]) & (serials[between] < serials[end])
                scores[between] = np.where(missed, 1, -1 * (missed.sum() == step - 1))
                scores[[start, end]] = 1
    return scores * -float(np.log1p(-share))
