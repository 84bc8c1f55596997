"""Train a CRF and its network together, by gradient descent with Adam, one issue at a time.

Invented journals have few words and few layouts. So that neither is learned by heart, each step hides some templates:
often all that read the wording, and always a few at random. Only the CRF's
own weights see the wording.
"""

from collections.abc import Sequence

import numpy as np

from kgplugin.jit import jit
from kgplugin.lines.crf import Crf, Run, constrain, expectations
from kgplugin.lines.formulas import Mask
from kgplugin.lines.network import Network, Table, rows_of, summed
from kgplugin.lines.templates import ABSENT, BUCKETS, Features
from kgplugin.lines.tokens import Column

EPOCHS, RATE, DECAY = 3, 0.004, 0.05
NO_WORDING, DROPOUT = 0.6, 0.15
FEWEST_ISSUES = 12
"""A feature that fewer issues have gets no weight."""
SMALLEST = 0.04
"""A smaller weight is left out."""


def trained_crf(runs: Sequence[Run], templates: Sequence[str], wording: Sequence[str], size: int, units: int) -> Crf:
    rng = np.random.default_rng(0)
    is_wording = np.isin(templates, wording)
    wide, deep = _common(runs, np.ones_like(is_wording)), _common(runs, ~is_wording)
    wide_rows, deep_rows = rows_of(wide), rows_of(deep)
    shapes = {(len(wide), size): 0, (len(deep), units): 0.03, (units, size): 0.1, (size, size): 0}
    tables = [rng.normal(0, spread, shape).astype(np.float32) for shape, spread in shapes.items()]
    weights, hidden, output, transitions = tables
    gradients, means, squares = ([np.zeros_like(table) for table in tables] for _ in range(3))
    order = np.concatenate([rng.permutation(len(runs)) for _ in range(EPOCHS)])
    for step, (features, states) in enumerate(map(runs.__getitem__, order)):
        dropped = is_wording * (rng.random() < NO_WORDING)
        features = np.where(dropped | (rng.random(len(templates)) < DROPOUT), np.int32(ABSENT), features)
        active = np.maximum(summed(features, deep_rows, hidden), 0)
        scores = summed(features, wide_rows, weights) + active @ output
        free = expectations(scores.astype(float), transitions.astype(float))
        labelled = expectations(constrain(scores.astype(float), states), transitions.astype(float))
        errors, steps = (free[1] - labelled[1]).astype(np.float32), free[2] - labelled[2]
        _spread(features, wide_rows, errors, gradients[0])
        _spread(features, deep_rows, errors @ output.T * (active > 0), gradients[1])
        gradients[2][:], gradients[3][:] = active.T @ errors, steps
        rate = RATE * min(step / 200, 1 - step / len(order))
        for table, gradient, mean, square in zip(tables, gradients, means, squares, strict=True):
            _descend(table.ravel(), gradient.ravel(), mean.ravel(), square.ravel(), rate)
    rows, states = np.nonzero(abs(weights) > SMALLEST)
    kept = np.column_stack([wide[rows], states, weights[rows, states]])
    return Crf(kept, transitions.astype(float), Network(deep, hidden, output))


def _common(runs: Sequence[Run], chosen: Mask) -> Column:
    """The features of the chosen templates that enough issues have."""
    issues = np.zeros(BUCKETS + 1, np.int32)
    for run in runs:
        issues[run.features[:, chosen]] += 1
    return np.flatnonzero(issues[:BUCKETS] >= FEWEST_ISSUES)


@jit(fastmath=True)
def _spread(features: Features, rows: Features, errors: Table, gradient: Table) -> None:
    for line in range(len(features)):
        error = errors[line]
        if np.abs(error).max() > 1e-4:
            for template in range(features.shape[1]):
                row = rows[features[line, template]]
                if row:
                    total = gradient[row - 1]
                    for unit in range(len(error)):
                        total[unit] += error[unit]


@jit(fastmath=True, error_model="numpy")
def _descend(weights: Table, gradient: Table, mean: Table, square: Table, rate: float) -> None:
    """One step of Adam with weight decay. It clears the gradient."""
    single = np.float32
    for at in range(len(weights)):
        # The tiny terms keep the averages of an unused weight from becoming subnormal, which is slow.
        mean[at] += single(0.1) * (gradient[at] - mean[at]) + single(1e-20)
        square[at] += single(0.002) * (gradient[at] * gradient[at] - square[at]) + single(1e-20)
        weights[at] -= single(rate) * (mean[at] / (np.sqrt(square[at]) + single(0.02)) + single(DECAY) * weights[at])
        gradient[at] = 0
