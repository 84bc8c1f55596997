"""Adapt a model to the user's labels.

The bundled model knows what journals have in common. A few answers tune that knowledge without unlearning the
rest. Once the user has labelled enough to show their journal's habits, these count in three more ways:

- the tuned CRF is averaged with a sparse one trained on their labels alone, which finds the few cues that never fail;
- like lines stop voting on each other, if their journal repeats its headings inside its publications;
- a closing formula counts only if their publications nearly all have one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgplugin.lines.classes import OPENED_BY
from kgplugin.lines.crf import FORBIDDEN, UNKNOWN, Crf, Run
from kgplugin.lines.features import furniture_features, similarity_groups, text_features
from kgplugin.lines.fine_tuning import fine_tuned
from kgplugin.lines.formulas import Mask, closing_formula
from kgplugin.lines.model import BLANK, BODY, NIL, STATES, Model
from kgplugin.lines.templates import Columns
from kgplugin.lines.tokens import Column

ENOUGH_LINES = 500
SPARSE = 0.1, 0.01
"""The L1 and L2 penalties of the CRF that is trained on the labels alone."""
SPARSE_SHARE = 0.35
NEARLY_ALL = 0.9
MOST_LOOKALIKES = 0.15
"""With this many body lines for each heading or first line that they resemble, resemblance is no evidence."""


class TrainingIssue(NamedTuple):
    """The lines of an issue that are not blank, and their states where these are known."""

    columns: Columns
    states: Column


def adapt(model: Model, issues: Sequence[TrainingIssue]) -> Model:
    """Fine-tune to labelled issues."""
    heads = [running_heads(TrainingIssue(issue.columns, model.decode(*issue)[0])) for issue in issues]
    furniture, text = zip(*map(runs_of, issues, heads), strict=True)
    model = model._replace(furniture=fine_tuned(model.furniture, furniture), text=ordered(model.text, text))
    if sum((issue.states != UNKNOWN).sum() for issue in issues) < ENOUGH_LINES:
        return model._replace(text=fine_tuned(model.text, text))
    sparse = Crf.train(_labelled(text), BLANK, *SPARSE)
    crf = fine_tuned(model.text, text).times(1 - SPARSE_SHARE).plus(sparse.times(SPARSE_SHARE))
    lookalikes = np.sum(list(map(_lookalikes, issues, heads)), axis=0)
    trust = np.maximum(0, 1 - lookalikes[:, 0] / (lookalikes[:, 1] + 1) / MOST_LOOKALIKES)
    closes = all(
        closing_formula(states[~running] == BODY, columns["two"][~running])[1] > NEARLY_ALL
        for (columns, states), running in zip(issues, heads, strict=True)
    )
    return Model(model.furniture, ordered(crf, text), trust.round(2).tolist(), closes / 2)


def running_heads(issue: TrainingIssue) -> Mask:
    """The `nil` lines amid the text, and their repetitions. The others are the cover and the closing matter."""
    nil: Mask = issue.states == NIL
    amid = nil & np.maximum.accumulate(~nil) & np.maximum.accumulate(~nil[::-1])[::-1]
    return nil & np.isin(issue.columns["key"], issue.columns["key"][amid])


def runs_of(issue: TrainingIssue, running: Mask) -> tuple[Run, Run]:
    """The training sequence of each of the two CRFs."""
    columns, states = issue
    kept, unknown = np.flatnonzero(~running), states == UNKNOWN
    return (
        Run(furniture_features(columns), np.where(unknown, UNKNOWN, running)),
        Run(text_features(columns, kept), states[kept]),
    )


def _labelled(runs: Sequence[Run]) -> list[Run]:
    """The unbroken stretches of lines whose states are known."""
    return [
        Run(features[start:end], states[start:end])
        for features, states in runs
        for start, end in np.flatnonzero(np.diff(states != UNKNOWN, prepend=False, append=False)).reshape(-1, 2)
    ]


def _lookalikes(issue: TrainingIssue, running: Mask) -> list[tuple[int, int]]:
    """For each grouping, how many body lines are like a heading or first line, and how many of those there are."""
    states = issue.states[~running]
    marked = ~np.isin(states, [BODY, NIL, UNKNOWN])
    return [
        (np.minimum(np.bincount(groups, states == BODY), np.bincount(groups, marked)).sum(), marked.sum())
        for groups in similarity_groups(issue.columns, np.flatnonzero(~running))
    ]


def ordered(crf: Crf, runs: Sequence[Run]) -> Crf:
    """Rule out the orders of classes that make no sense, unless the labels have them."""
    allowed, seen = np.ones((BLANK, BLANK), bool), np.zeros((BLANK, BLANK), bool)
    for further, first in OPENED_BY.items():
        allowed[:, STATES[further]] = np.isin(np.arange(BLANK), [STATES[first], STATES[further]])
    for _, states in _labelled(runs):
        seen[states[:-1], states[1:]] = True
    transitions = np.where(seen & (crf.transitions <= FORBIDDEN), 0, crf.transitions)
    return Crf(crf.weights, np.where(allowed | seen, transitions, FORBIDDEN), crf.network)
