"""Tune a trained CRF to new labels, however few, which crfsuite cannot do.

The change in the weights makes the labelled states likely, summed over all that the unlabelled lines may be, at a
cost that grows with its square. So the CRF keeps what it knew wherever the labels do not contradict it.
"""

from collections.abc import Sequence

import numpy as np

from kgplugin.lines.crf import ITERATIONS, UNKNOWN, Crf, Run, Scores, constrain, expectations

AROUND = 4
"""Lines on each side of a labelled one that count. Those further off hardly change its marginals."""
COST = 0.2
"""The L2 penalty on the change."""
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
    rows, states = rows[near], states[near]
    features, places = np.unique(rows.ravel(), return_inverse=True)
    has = sparse.csr_array((np.ones(rows.size), places, np.arange(0, rows.size + 1, rows.shape[1])))
    before, size = crf.scores(rows.T.copy(), len(rows)), len(crf.transitions)
    # A state that the labels lack is a rival only where the CRF chose it, so that it can still be found tomorrow.
    each, chosen = np.arange(size), crf.decode(before)[0]
    rivals = (np.isin(each, states) | (each == chosen[:, None])) & (each != states[:, None])
    before += MARGIN * rivals * (states != UNKNOWN)[:, None]
    marginals = sum(crf.decode(scores)[1] for scores in (before, constrain(before.copy(), states)))
    free = np.nonzero(has.T @ (marginals > PLAUSIBLE))
    table = np.zeros((len(features), size))

    def loss(change: Scores) -> tuple[float, Scores]:
        table[free] = change[size**2 :]
        scores, transitions = before + has @ table, crf.transitions + change[: size**2].reshape(size, size)
        total, lines, steps = expectations(scores, transitions)
        labelled = expectations(constrain(scores, states), transitions)
        total, lines, steps = total - labelled[0], lines - labelled[1], steps - labelled[2]
        return total + COST * float(change @ change), np.append(steps, (has.T @ lines)[free]) + 2 * COST * change

    start, options = np.zeros(size**2 + len(free[0])), {"maxiter": ITERATIONS, "ftol": 1e-4}
    change = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    weights = np.column_stack([features[free[0]], free[1], change[size**2 :]])
    return crf.plus(Crf(weights, change[: size**2].reshape(size, size)))
