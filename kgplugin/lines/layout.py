"""Columns for what the page shows of a line. All are measured against the issue's own usual type and spacing."""

import numpy as np

from kgplugin.documents.typography import Typography
from kgplugin.lines.grouping import counts
from kgplugin.lines.templates import Columns, mix
from kgplugin.lines.tokens import Column

LEFT, INDENTED, CENTRED, RIGHT, FULL = range(5)
UNKNOWN_SPACE = 7
"""At the top of a column."""


def layout_columns(typography: Typography, number: Column, key: Column) -> Columns:
    """For the lines with these indices. One that has no box is taken to be printed like the next that has."""
    places = typography.number.searchsorted(number)
    lines = Typography._make(values.take(places, mode="clip") for values in typography)
    indent, slack, size = lines.indent, lines.slack, lines.size
    drops = lines.drop[np.isfinite(lines.drop)]
    extra = lines.drop - (np.quantile(drops, 0.3) if len(drops) else 0)
    space = np.where(np.isnan(extra), UNKNOWN_SPACE, np.digitize(extra, [0.15, 0.45, 0.8, 1.4, 2.4]))
    gaps = np.sort(extra[extra > 0.15])
    wider = np.digitize((len(gaps) - gaps.searchsorted(extra * 0.85)) / len(extra), [0.03, 0.08, 0.16, 0.3])
    centred = (indent > 0.3) & (abs(indent - slack) < 0.5 + 0.04 * indent)
    align = np.select(
        [centred, (indent > 3.5) & (slack < 0.5), indent > 0.6, slack < 0.5], [CENTRED, RIGHT, INDENTED, FULL]
    )
    sizes = np.round(np.log(size) / 0.04).astype(np.int64)
    larger = np.unique(sizes[sizes > 0])
    style = mix(sizes, lines.bold, lines.italic)
    return {
        "size": np.digitize(size, [0.8, 0.96, 1.04, 1.16, 1.3, 1.6]),
        "size step": np.digitize(size / np.roll(size, 1), [0.85, 0.97, 1.03, 1.18]),
        "size rank": np.where(sizes > 0, np.minimum(larger.searchsorted(sizes), 3), -1),
        "larger sizes": np.minimum(len(larger) - larger.searchsorted(sizes, "right"), 3),
        "bold": lines.bold,
        "italic": lines.italic,
        "style": mix(style, np.minimum(lines.rule_below, 1).round().astype(np.int64)),
        "same style": style == np.roll(style, 1),
        "style share": np.digitize(counts(style) / len(style), [0.01, 0.04, 0.12, 0.35]),
        "align": align,
        "inset": np.digitize(indent, [0.6, 2, 4, 8]),
        "slack": np.digitize(slack / lines.measure, [0.02, 0.1, 0.3, 0.6]),
        "space": space,
        "cells": np.digitize(lines.widest_space, [1.2, 3]),
        "tabular": np.digitize(np.convolve(lines.widest_space > 1.2, np.ones(9))[4:-4], [1, 3, 6]),
        "space share": np.where(np.isin(space, [0, UNKNOWN_SPACE]), -space - 1, wider),
        "rule above": np.digitize(lines.rule_above, [0.05, 0.6]),
        "rule below": np.digitize(lines.rule_below, [0.05, 0.6]),
        "from top": np.digitize(lines.above, [1, 2, 3, 5, 9]),
        "from foot": np.digitize(lines.below, [1, 2, 3, 5, 9]),
        "height": np.digitize(lines.height, [0.05, 0.075, 0.1, 0.13, 0.5, 0.88, 0.91, 0.94]),
        "upright": lines.upright,
        "in place": _in_place(lines, key),
    }  # fmt: skip


def _in_place(lines: Typography, key: Column) -> Column:
    """On what share of the pages the same words stand at the same height: 0 for no other, and 4 on a single page."""
    pages = len(np.unique(lines.page))
    if pages == 1:
        return np.full(len(key), 4)
    found = np.maximum(*(counts(mix(key, (lines.height * 100 + shift).astype(np.int64))) for shift in (0, 0.5)))
    share: Column = np.digitize((found - 1) / (pages - 1), [1e-9, 0.3, 0.7])
    return share
