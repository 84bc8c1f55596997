"""Fit the weights of the evidence for confidence, on pages that were read by a model that had not seen them."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from kgplugin.lists.adapting.induction import from_bundle
from kgplugin.lists.adapting.passages import Passage
from kgplugin.lists.bundled.bundle import Bundle
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.model.tags import FIRST_KIND, GO_ON
from kgplugin.lists.reader import tag
from kgplugin.shapes import load_shape
from kgplugin.training.corpus import Page
from kgplugin.training.targets import tagged, tags_of

LEAST_ERRORS = 30
"""With fewer wrong values than this, or right ones, nothing is fitted."""
PATH_SCALE, PAGE_SCALE = 0.3, 0.7
"""The size of a path's column and of a page's. A smaller one holds its offset nearer to 0."""
HARDER_PAGES = 0.15
"""Confidence is made to hold on all but this share of pages, and so is too low on most."""

Outcomes = tuple[dict[str, Array], Array]
"""The evidence for each value that was read, and whether it is right."""


def outcomes(reader: Bundle, page: Page) -> Outcomes:
    """A value is right if it has the path and just the words of a labelled one."""
    words, constraints = tagged(page, reader.inventory)
    read, _ = tag(from_bundle([], load_shape(reader.name), reader), Passage.of(page.text, words, []))
    _, values, labels, _ = tags_of(constraints).T
    goes_on = values == GO_ON
    right = (labels[read.firsts] == read.labels) & ~goes_on[read.firsts] & ~goes_on[read.lasts + 1]
    right &= read.count_between(goes_on, read.firsts, read.lasts) == read.lasts - read.firsts
    scored = (values[read.firsts] >= 0) & (read.moves[read.segments_of(read.firsts)] >= FIRST_KIND)
    columns = read.evidence | {path: read.labels == label for path, label in reader.inventory.index.items()}
    return {name: column[scored] for name, column in columns.items()}, right[scored]


def fit_calibration(pages: Sequence[Outcomes], paths: Sequence[str]) -> dict[str, float]:
    """Each page gets an offset as well, for what its evidence does not show. The bias is that of a hard page.

    A page on which nothing is right gets none, so that the evidence must tell it from the others.
    """
    right = np.concatenate([right for _, right in pages])
    if min(right.sum(), (~right).sum()) < LEAST_ERRORS:
        return {}
    names, sizes = list(pages[0][0]), [len(right) for _, right in pages]
    scales = np.array([PATH_SCALE if name in paths else 1 for name in names])
    table = np.stack([np.concatenate([columns[name] for columns, _ in pages]) for name in names], axis=1)
    readable = np.array([right.any() for _, right in pages])
    table = np.hstack([table * scales, np.repeat(np.eye(len(pages))[:, readable], sizes, axis=0) * PAGE_SCALE])
    fitted = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(table, right).coef_[0]
    weights = fitted[: len(names)] * scales
    weights[names.index("bias")] += np.quantile(fitted[len(names) :] * PAGE_SCALE, HARDER_PAGES)
    return dict(zip(names, weights.round(4).tolist(), strict=True))
