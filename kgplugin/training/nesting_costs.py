"""Fit the costs of nesting to the kinds and parents of labelled pages, as a conditional random field.

A wide search gives each page a lattice of readings. The costs are then moved from their priors so that the readings
with the fewest errors take most of the probability. Errors are counted rather than forbidden, since the right reading
is not in the lattice when a record was no candidate. The start classifier must not have seen the pages, or the fit
would trust it too much.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse
from sklearn.linear_model import LogisticRegression

from kgplugin.lists.kernel import Array, kernel
from kgplugin.lists.model.constraints import WordIndex
from kgplugin.lists.nesting.beam_search import nest, price, search
from kgplugin.lists.nesting.costs import BIAS, HEADLESS, NO_RECORD, PRIORS, RULES, SLOPE, Costs, weights_of
from kgplugin.lists.nesting.lattice import Lattice
from kgplugin.lists.nesting.traits import log_odds
from kgplugin.records import Record

BEAM, MARGIN = 40, 12.0
ROUNDS, STEPS = 2, 60
"""How often the lattices are made again under the new costs, and the optimiser's steps on each."""
ERROR = 3.0
"""What each error takes from the log weight of a reading as a target."""
RULE_SPREAD, TRAIT_SPREAD = 0.7, 0.3
"""The standard deviations of the costs about their priors."""
LEAST_PARENTS, LEAST_ERRORS = 100, 20
"""With fewer labelled parents nothing is fitted. With fewer wrong parents, or right ones, the confidence is not."""
NEAR = 3
"""A record may be found to start at any of its first so many words."""
UNSCORED = "Unscored"

Sample = tuple[Array, Array, Sequence[Record]]
"""A page's words, the predictions of `Wrapper.find_starts`, and the labelled records."""


class Truth(NamedTuple):
    """For each word: whether the labels speak of it, whether a record starts, and the first word of its parent."""

    scored: Array
    starts: Array
    parents: Array
    listed: Array


def truth_of(words: Array, predictions: Array, records: Sequence[Record]) -> Truth:
    """A record is taken to start at the likeliest of its first words, or at a later one that is likelier by half."""
    index, firsts = WordIndex(words), {}
    scored, starts, listed = np.ones(len(words), bool), np.zeros(len(words), bool), np.zeros(len(words), bool)
    for record in records:
        first, end = index.under(record.start, record.end)
        if record.kind == UNSCORED:
            scored[first:end] = False
        elif record.fields and first < end and not all(field.inferred for field in record.fields):
            p = predictions["p_record"][first:end] - (np.arange(end - first) >= NEAR) / 2
            firsts[record.start] = first + int(p.argmax())
    parents, kinds = np.zeros(len(words), int), {record.kind for record in records if record.parent is not None}
    for record in records:
        if (at := firsts.get(record.start)) and record.fields:
            starts[at], parents[at], listed[at] = True, firsts.get(record.parent, 0), record.kind in kinds
    return Truth(scored, starts, parents, listed)


def _errors(lattice: Lattice, truth: Truth) -> Array:
    """Whether each node is wrong. Where a parent was no candidate, it is right to have none."""
    at, choices = lattice.entries["word"][lattice.nodes["entry"]], lattice.nodes["choice"]
    parents = np.where(np.isin(truth.parents, lattice.entries["word"]), truth.parents, 0)[at]
    placed = (lattice.parents == parents) & ((choices >= HEADLESS) == truth.listed[at])
    return truth.scored[at] & np.where(choices == NO_RECORD, truth.starts[at], ~(truth.starts[at] & placed))


@kernel
def _price_all(nodes: Array, entries: Array, costs: Costs) -> None:
    for at in range(1, len(nodes)):
        price(nodes[at], nodes, entries, costs)


def _features(lattice: Lattice) -> sparse.csr_array:
    """A row for each node and a column for each cost."""
    nodes, rows, values = lattice.nodes.copy(), [], []
    for weights in np.eye(len(PRIORS)):
        _price_all(nodes, lattice.entries, Costs.of(weights, lattice.traits))
        rows.append(np.flatnonzero(nodes["cost"]))
        values.append(nodes["cost"][rows[-1]])
    columns = np.concatenate(values), np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    return sparse.csc_array(columns, (len(nodes), len(PRIORS))).tocsr()


def _fitted(pages: Sequence[tuple[Lattice, Truth]], start: Array) -> Array:
    tables = [(lattice, _features(lattice), ERROR * _errors(lattice, truth)) for lattice, truth in pages]
    priors, spreads = weights_of({}), np.array([RULE_SPREAD if name in RULES else TRAIT_SPREAD for name in PRIORS])

    def loss(deviations: Array) -> tuple[float, Array]:
        weights = (priors + spreads * deviations).astype(np.float32)
        total, gradient = deviations @ deviations / 2, deviations.copy()
        for lattice, features, errors in tables:
            costs = features @ weights
            (p, log_sum), (wanted, wanted_log_sum) = lattice.probabilities(costs), lattice.probabilities(costs + errors)
            total += log_sum - wanted_log_sum
            gradient += spreads * ((wanted - p).astype(np.float32) @ features)
        return total, gradient

    best = optimize.minimize(loss, (start - priors) / spreads, jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
    return priors + spreads * best.x


def _calibration(
    samples: Sequence[Sample], truths: Sequence[Truth], under: Array, costs: dict[str, float]
) -> dict[str, float]:
    p, right = [], []
    for (words, predictions, _), truth in zip(samples, truths, strict=True):
        places = nest(words, predictions.copy(), under, costs)
        places = places[(places["parent"] > 0) & truth.scored[places["word"]]]
        p += places["p"].tolist()
        right += (truth.parents[places["word"]] == places["parent"]).tolist()
    if min(right.count(True), right.count(False)) < LEAST_ERRORS:
        return {}
    line = LogisticRegression().fit(log_odds(np.array(p))[:, None], right)
    return {SLOPE: round(float(line.coef_[0, 0]), 3), BIAS: round(float(line.intercept_[0]), 3)}


def fit_costs(samples: Sequence[Sample], under: Array) -> dict[str, float]:
    """The costs by name, and the calibration of a parent's confidence. Empty if too few records have a parent."""
    truths, weights = [truth_of(*sample) for sample in samples], weights_of({})
    if sum(np.count_nonzero(truth.parents) for truth in truths) < LEAST_PARENTS:
        return {}
    for _ in range(ROUNDS):
        lattices = [search(words, predictions, under, weights, BEAM, MARGIN) for words, predictions, _ in samples]
        weights = _fitted([page for page in zip(lattices, truths, strict=True) if len(page[0].entries)], weights)
    costs = dict(zip(PRIORS, weights.round(3).tolist(), strict=True))
    return costs | _calibration(samples, truths, under, costs)
