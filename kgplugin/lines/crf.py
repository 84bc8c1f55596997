"""A linear-chain CRF, kept as plain numbers. A state's score is a weight for each feature, plus a network's say."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kgplugin.jit import jit
from kgplugin.lines.network import Network, rows_of, summed
from kgplugin.lines.templates import ABSENT, Features
from kgplugin.lines.tokens import Column

Scores = NDArray[np.float64]

FORBIDDEN = -40.0
"""The score of what must not happen. It is finite so that a user's answers can always be obeyed."""
UNKNOWN = -1
ITERATIONS = 60


class Run(NamedTuple):
    """Consecutive lines, and their states where these are known."""

    features: Features
    states: Column


class Crf:
    def __init__(self, weights: ArrayLike, transitions: Scores, network: Network | None = None) -> None:
        """`weights` has rows of a feature, a state and a weight. Those of the same feature and state add up."""
        given = np.array(weights, float).reshape(-1, 3)
        if not (np.isfinite(given).all() and np.isfinite(transitions).all()):
            raise ValueError("a weight is not a number")
        features, rows = np.unique(given[:, 0].astype(np.int64), return_inverse=True)
        table = np.zeros((len(features), len(transitions)))
        np.add.at(table, (rows, given[:, 1].astype(np.int64)), given[:, 2])
        table, self.transitions, self.network = table.round(3), transitions.round(3), network
        self._table, self._rows = table.astype(np.float32), rows_of(features)
        rows, states = self._table.nonzero()
        self.weights = np.column_stack([features[rows], states, table[rows, states]])

    @classmethod
    def train(cls, runs: Sequence[Run], size: int, l1: float, l2: float) -> "Crf":
        from sklearn_crfsuite import CRF  # takes seconds, and only training needs it

        trainer = CRF(c1=l1, c2=l2, max_iterations=ITERATIONS, all_possible_transitions=True)
        names = (
            [[str(feature) for feature in row if feature != ABSENT] for row in run.features.tolist()] for run in runs
        )
        trainer.fit(names, [list(map(str, run.states)) for run in runs])
        learned = [(int(name), int(state), weight) for (name, state), weight in trainer.state_features_.items()]
        transitions = np.zeros((size, size))
        for (before, after), weight in trainer.transition_features_.items():
            transitions[int(before), int(after)] = weight
        return cls(learned, transitions)

    def plus(self, other: "Crf") -> "Crf":
        """With the weights and transitions of another, which has no network."""
        return Crf(np.vstack([self.weights, other.weights]), self.transitions + other.transitions, self.network)

    def times(self, factor: float) -> "Crf":
        return Crf(
            self.weights * (1, 1, factor), self.transitions * factor, self.network and self.network.times(factor)
        )

    def scores(self, features: Features) -> Scores:
        """The emission score of each state at each line."""
        scores = summed(features, self._rows, self._table).astype(float)
        return scores + self.network.scores(features) if self.network else scores

    def decode(self, scores: Scores) -> tuple[Column, Scores]:
        """The likeliest sequence of states, and the probability of each state at each line."""
        return _decode(_potentials(scores), np.exp(self.transitions))[:2]

    def to_dict(self) -> dict[str, Any]:
        weights = [(int(feature), int(state), weight) for feature, state, weight in self.weights.tolist()]
        network = {"network": self.network.to_dict()} if self.network else {}
        return {"transitions": self.transitions.round(3).tolist(), "weights": weights, **network}

    @classmethod
    def from_dict(cls, row: dict[str, Any], size: int) -> "Crf":
        network = Network.from_dict(row["network"], size) if "network" in row else None
        return cls(row["weights"], np.array(row["transitions"], float).reshape(size, size), network)


def constrain(scores: Scores, states: Column) -> Scores:
    """Rule out, in place, all but the known state of each line that has one."""
    known = np.flatnonzero(states != UNKNOWN)
    wanted = scores[known, states[known]]
    scores[known] = wanted[:, None] + 5 * FORBIDDEN
    scores[known, states[known]] = wanted
    return scores


def expectations(scores: Scores, transitions: Scores) -> tuple[float, Scores, Scores]:
    """The log partition function, each line's marginals, and the expected count of each transition."""
    potentials, steps = _potentials(scores), np.exp(transitions)
    _, marginals, forward, backward = _decode(potentials, steps)
    arriving, onward = forward[:-1] @ steps, potentials[1:] * backward[1:]
    total = (
        scores.max(axis=1).sum() + np.log(potentials[0].sum()) + np.log((arriving * potentials[1:]).sum(axis=1)).sum()
    )
    return total, marginals, steps * (forward[:-1].T @ (onward / (arriving * onward).sum(axis=1, keepdims=True)))


def _potentials(scores: Scores) -> Scores:
    best = np.ascontiguousarray(scores.T).max(axis=0)  # many times as fast as along the short axis
    potentials: Scores = np.exp(np.maximum(scores - best[:, None], 5 * FORBIDDEN))
    return potentials


@jit("(f8[:, ::1], f8[:, ::1], i8[::1], f8[::1])")
def add_votes(scores: Scores, marginals: Scores, groups: Column, pull: Scores) -> None:
    """Add to each line's scores the share of each state among the other lines of its group, times `pull`."""
    sums, sizes = np.zeros_like(marginals), np.bincount(groups)
    for line, group in enumerate(groups):
        for state in range(len(pull)):
            sums[group, state] += marginals[line, state]
    for line, group in enumerate(groups):
        for state in range(len(pull)):
            scores[line, state] += pull[state] * (sums[group, state] - marginals[line, state]) / sizes[group]


@jit("(f8[::1],)")
def _normalise(weights: Scores) -> None:
    """In a loop, since Numba takes seconds to compile an assignment to a slice."""
    total = weights.sum()
    for state in range(len(weights)):
        weights[state] /= total


@jit("(f8[:, ::1], f8[:, ::1])")
def _decode(potentials: Scores, steps: Scores) -> tuple[Column, Scores, Scores, Scores]:
    """Viterbi and forward-backward together, scaled at each line."""
    length, size = potentials.shape
    best, forward, backward = potentials.copy(), potentials.copy(), np.ones((length, size))
    came_from, path = np.zeros((length, size), np.int8), np.zeros(length, np.int64)
    if length:
        _normalise(forward[0])
    for line in range(1, length):
        mirror = length - 1 - line
        best_sum = forward_sum = backward_sum = 0.0
        for state in range(size):
            top = into = out = 0.0
            for other in range(size):
                if best[line - 1, other] * steps[other, state] > top:
                    top, came_from[line, state] = best[line - 1, other] * steps[other, state], other
                into += forward[line - 1, other] * steps[other, state]
                out += steps[state, other] * potentials[mirror + 1, other] * backward[mirror + 1, other]
            best[line, state] *= top
            forward[line, state] *= into
            backward[mirror, state] = out
            best_sum += best[line, state]
            forward_sum += forward[line, state]
            backward_sum += out
        for state in range(size):
            best[line, state] /= best_sum
            forward[line, state] /= forward_sum
            backward[mirror, state] /= backward_sum
    marginals = np.zeros((length, size))
    for line in range(length - 1, -1, -1):
        path[line] = best[line].argmax() if line == length - 1 else came_from[line + 1, path[line + 1]]
        for state in range(size):
            marginals[line, state] = forward[line, state] * backward[line, state]
        _normalise(marginals[line])
    return path, marginals, forward, backward
