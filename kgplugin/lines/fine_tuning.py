"""Tune a trained CRF to new labels, however few, which crfsuite cannot do.

The change in the weights makes the labelled states likely, summed over all that the unlabelled lines may be, at a
cost that grows with its square. So the CRF keeps what it knew wherever the labels do not contradict it.

One answer must not upset the rest of an issue. So a feature costs more to change the more lines it would move that have
no label and are read surely, and less the more labelled lines speak for the change.
"""

from collections.abc import Sequence

import numpy as np

from kgplugin.lines.crf import ITERATIONS, UNKNOWN, Crf, Run, Scores, constrain, expectations
from kgplugin.lines.templates import ABSENT

AROUND = 4
"""Lines on each side of a labelled one that count. Those further off hardly change its marginals."""
COST = 0.2
"""The L2 penalty on the change."""
SPILL, SURE = 0.3, 0.9
"""What each such line adds to the penalty, as a share of it, and the confidence from which a line counts as one."""
MARGIN = 3.0
"""By how much a labelled state should beat the others. Without it, what the CRF gets narrowly right teaches nothing."""
PLAUSIBLE = 0.02
"""A feature's weight for a state is tuned only if a line that has it has this probability of that state."""


def fine_tuned(crf: Crf, runs: Sequence[Run]) -> Crf:
    from scipy import ndimage, optimize, sparse  # only learning needs it

    rows, states = (
        np.vstack([run.features for run in runs]),
        np.concatenate([run.states for run in runs]),
    )
    near = ndimage.binary_dilation(states != UNKNOWN, iterations=AROUND)
    if not near.any():
        return crf
    settled = rows[(states == UNKNOWN) & (crf.decode(crf.scores(rows))[1].max(axis=1) > SURE)]
    rows, states = rows[near], states[near]
    features, places = np.unique(rows.ravel(), return_inverse=True)
    has = sparse.csr_array((1.0 * (rows.ravel() != ABSENT), places, np.arange(0, rows.size + 1, rows.shape[1])))
    before, size = crf.scores(rows), len(crf.transitions)
    # A state that the labels lack is a rival only where the CRF chose it, so that it can still be found tomorrow.
    each, chosen = np.arange(size), crf.decode(before)[0]
    rivals = (np.isin(each, states) | (each == chosen[:, None])) & (each != states[:, None])
    before += MARGIN * rivals * (states != UNKNOWN)[:, None]
    marginals = sum(crf.decode(scores)[1] for scores in (before, constrain(before.copy(), states)))
    free = np.nonzero(has.T @ (marginals > PLAUSIBLE))
    table = np.zeros((len(features), size))
    moved = np.append(len(settled), np.bincount(settled.ravel(), minlength=ABSENT + 1)[features])
    support = np.append((states != UNKNOWN).sum(), has.T @ (states != UNKNOWN))
    costs = COST * (1 + SPILL * moved / np.maximum(support, 1) ** 2)
    # The change is sought in units that all cost the same, which the optimiser finds much sooner.
    units = np.sqrt(COST / np.append(costs[:1].repeat(size**2), costs[1:][free[0]]))

    def loss(scaled: Scores) -> tuple[float, Scores]:
        change = scaled * units
        table[free] = change[size**2 :]
        scores, transitions = before + has @ table, crf.transitions + change[: size**2].reshape(size, size)
        total, lines, steps = expectations(scores, transitions)
        labelled = expectations(constrain(scores, states), transitions)
        total, lines, steps = total - labelled[0], lines - labelled[1], steps - labelled[2]
        gradient = units * np.append(steps, (has.T @ lines)[free])
        return total + COST * float(scaled @ scaled), gradient + 2 * COST * scaled

    start, options = np.zeros(size**2 + len(free[0])), {"maxiter": ITERATIONS, "ftol": 1e-4}
    change = units * optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    weights = np.column_stack([features[free[0]], free[1], change[size**2 :]])
    return crf.plus(Crf(weights, change[: size**2].reshape(size, size)))
