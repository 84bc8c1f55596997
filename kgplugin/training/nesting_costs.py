"""Fit the costs of nesting to the kinds and parents of labelled pages, as a conditional random field.

A wide search gives each page a lattice of readings. The costs are then moved from their priors so that the readings
with the fewest errors take most of the probability. Errors are counted rather than forbidden, since the right reading
is not in the lattice when a record was no candidate. The start classifier must not have seen the pages, or the fit
would trust it too much.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse
from sklearn.linear_model import LogisticRegression

from kgplugin.lists.compiled_loops import Array, Row, kernel
from kgplugin.lists.model.constraints import WordIndex
from kgplugin.lists.nesting.beam_search import search
from kgplugin.lists.nesting.confidence import UNFITTED, evidence_of
from kgplugin.lists.nesting.costs import PRIORS, by_name, weights_of
from kgplugin.lists.nesting.lattice import HEADLESS, NO_RECORD, Lattice
from kgplugin.lists.nesting.rules import price
from kgplugin.records import Record

BEAM, MARGIN = 40, 12.0
ROUNDS, STEPS = 2, 60
"""How often the lattices are made again under the new costs, and the optimiser's steps on each."""
ERROR = 3.0
"""What each error takes from the log weight of a reading as a target."""
HARD_PAGE = 5.0
"""A page with this much loss counts half. Its errors are not independent, and it must not outvote the others."""
SPREAD = 0.5
"""The standard deviation of a cost about its prior."""
LEAST_PARENTS, LEAST_ERRORS = 100, 20
"""With fewer labelled parents nothing is fitted. With fewer wrong parents, or right ones, the confidence is not."""
NEAR = 3
"""A record may be found to start at any of its first so many words."""
UNSCORED = "Unscored"

Sample = tuple[Array, Array, Sequence[Record]]
"""A page's words, the predictions of `Wrapper.find_starts`, and the labelled records."""


class Truth(NamedTuple):
    """For each word: whether the labels speak of it, whether a record starts, its parent's first word, and
    whether it is of a kind that is listed."""

    scored: Array
    starts: Array
    parents: Array
    listed: Array


def _truth_of(words: Array, predictions: Array, records: Sequence[Record], listed_kinds: set[str]) -> Truth:
    """A record is taken to start at the likeliest of its first words, or at a later one that is likelier by half."""
    index, firsts = WordIndex(words), dict[int, int]()
    scored, starts, listed = np.ones(len(words), bool), np.zeros(len(words), bool), np.zeros(len(words), bool)
    for record in records:
        first, end = index.under(record.start, record.end)
        if record.kind == UNSCORED:
            scored[first:end] = False
        elif record.fields and first < end and not all(field.inferred for field in record.fields):
            p = predictions["p_record"][first:end] - (np.arange(end - first) >= NEAR) / 2
            firsts[record.start] = first + int(p.argmax())
    parents = np.zeros(len(words), int)
    for record in records:
        if (at := firsts.get(record.start)) and record.fields:
            starts[at], listed[at] = True, record.kind in listed_kinds
            parents[at] = 0 if record.parent is None else firsts.get(record.parent, 0)
    return Truth(scored, starts, parents, listed)


def _errors(lattice: Lattice, truth: Truth) -> Array:
    """Whether each node is wrong. Where a parent was no candidate, it is right to have none."""
    at, choices = lattice.entries["word"][lattice.nodes["entry"]], lattice.nodes["choice"]
    parents = np.where(np.isin(truth.parents, lattice.entries["word"]), truth.parents, 0)[at]
    placed = (lattice.parents == parents) & ((choices >= HEADLESS) == truth.listed[at])
    return truth.scored[at] & np.where(choices == NO_RECORD, truth.starts[at], ~(truth.starts[at] & placed))


@kernel
def _price_all(nodes: Array, entries: Array, costs: Row) -> None:
    for at in range(1, len(nodes)):
        price(nodes[at], nodes, entries, costs)


def features_of(lattice: Lattice) -> Array:
    """A row for each cost and a column for each node."""
    nodes, features = lattice.nodes.copy(), np.zeros((len(PRIORS), len(lattice.nodes)), np.float32)
    for row, weights in zip(features, np.eye(len(PRIORS)), strict=True):
        _price_all(nodes, lattice.entries, by_name(weights))
        row[:] = nodes["cost"]
    return features


def _fitted(pages: Sequence[tuple[Lattice, Truth]], start: Array) -> Array:
    tables = [
        (lattice, sparse.csr_array(features_of(lattice).T), ERROR * _errors(lattice, truth)) for lattice, truth in pages
    ]
    priors = weights_of({})

    def loss(deviations: Array) -> tuple[float, Array]:
        weights = (priors + SPREAD * deviations).astype(np.float32)
        total, gradient = deviations @ deviations / 2, deviations.copy()
        for lattice, features, errors in tables:
            costs = features @ weights
            (p, log_sum), (wanted, wanted_log_sum) = lattice.probabilities(costs), lattice.probabilities(costs + errors)
            misfit = 1 + (log_sum - wanted_log_sum) / HARD_PAGE
            total += HARD_PAGE * np.log(misfit)
            gradient += SPREAD / misfit * ((wanted - p).astype(np.float32) @ features)
        return total, gradient

    best = optimize.minimize(loss, (start - priors) / SPREAD, jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
    return priors + SPREAD * best.x


def _calibration(pages: Sequence[tuple[Lattice, Truth]]) -> dict[str, float]:
    evidence, right = [], []
    for lattice, truth in pages:
        path, (p, _) = lattice.cheapest(), lattice.probabilities(lattice.nodes["cost"])
        at, parents = lattice.entries["word"], lattice.parents[path]
        judged = (parents > 0) & truth.scored[at]
        evidence.append(evidence_of(lattice, p, path)[judged])
        right += (truth.parents[at] == parents)[judged].tolist()
    if min(right.count(True), right.count(False)) < LEAST_ERRORS:
        return {}
    model = LogisticRegression(fit_intercept=False).fit(np.concatenate(evidence), right)
    return dict(zip(UNFITTED, model.coef_[0].round(3).tolist(), strict=True))


def fit_costs(samples: Sequence[Sample], under: Array) -> dict[str, float]:
    """The costs by name, and the calibration of a parent's confidence. Empty if too few records have a parent."""
    listed_kinds = {record.kind for _, _, records in samples for record in records if record.parent is not None}
    truths, weights = [_truth_of(*sample, listed_kinds) for sample in samples], weights_of({})
    if sum(np.count_nonzero(truth.parents) for truth in truths) < LEAST_PARENTS:
        return {}

    def searched(weights: Array, *width: Any) -> list[tuple[Lattice, Truth]]:
        lattices = (search(words, predictions, under, weights, *width) for words, predictions, _ in samples)
        return [(lattice, truth) for lattice, truth in zip(lattices, truths, strict=True) if len(lattice.entries)]

    for _ in range(ROUNDS):
        weights = _fitted(searched(weights, BEAM, MARGIN), weights).round(3)
    return dict(zip(PRIORS, weights.tolist(), strict=True)) | _calibration(searched(weights))
