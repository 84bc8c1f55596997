"""Label a whole text at once: a linear-chain conditional random field whose states follow records and their fields.

A state is prose, a value, or a delimiter that remembers the value before it, so that the order of fields holds across
cue words. The step from one word to the next is a small graph. Each edge has up to three scores of the word (a label
begins, continues or has ended there) and one of the order (which field follows which).
"""

from typing import NamedTuple

import numpy as np

from kgplugin.lists.any_list.features import BEGINS, CONTINUES, ENDED
from kgplugin.lists.any_list.labels import DELIMITER, PROSE, RECORD, UNKNOWN, Labels
from kgplugin.lists.compiled_loops import Array, kernel

FORBIDDEN = -60.0
"""The score of what an example rules out. It is finite, so that examples at odds with each other leave a reading."""
LARGEST = 20.0


class Posterior(NamedTuple):
    events: Array
    """By word, label and event, its probability."""
    order: Array
    """How often each label is expected to follow each. A kind's label stands for the start and end of its record."""


@kernel
def _forward(edges: Array, order: Array, factors: Array, states: int, sums: Array) -> None:
    """A row of `sums` has the states before a word, the nodes between, the states after, and the total of those."""
    after = sums.shape[1] - states - 1
    for at in range(len(factors)):
        row, factor = sums[at], factors[at]
        for edge in edges:
            row[edge[1]] += row[edge[0]] * order[edge[5]] * factor[edge[2]] * factor[edge[3]] * factor[edge[4]]
        for state in range(states):
            row[-1] += row[after + state]
        for state in range(states):
            sums[at + 1, state] = row[after + state] / row[-1]


@kernel
def _backward(
    edges: Array, order: Array, factors: Array, states: int, sums: Array, events: Array, follows: Array
) -> None:
    """The last row of `sums` is used for the sums from the end."""
    rest, after = sums[-1], sums.shape[1] - states - 1
    rest[:states] = 1
    for at in range(len(factors) - 1, -1, -1):
        row, factor, event = sums[at], factors[at], events[at]
        for state in range(states):
            rest[after + state] = rest[state] / row[-1]
        rest[:after] = 0
        for index in range(len(edges) - 1, -1, -1):
            edge = edges[index]
            ahead = rest[edge[1]] * order[edge[5]] * factor[edge[2]] * factor[edge[3]] * factor[edge[4]]
            rest[edge[0]] += ahead
            share = row[edge[0]] * ahead
            if share > 1e-7:
                event[edge[2]] += share
                event[edge[3]] += share
                event[edge[4]] += share
                follows[edge[5]] += share


@kernel
def _viterbi(edges: Array, order: Array, scores: Array, states: int, best: Array, came: Array, events: Array) -> None:
    after = len(best) - states
    for at in range(len(scores)):
        score = scores[at]
        best[states:] = -1e30
        for index in range(len(edges)):
            edge = edges[index]
            total = best[edge[0]] + order[edge[5]] + score[edge[2]] + score[edge[3]] + score[edge[4]]
            if total > best[edge[1]]:
                best[edge[1]], came[at, edge[1]] = total, index
        for state in range(states):
            best[state] = best[after + state]
    node = 0
    for state in range(states):
        node = state if best[state] > best[node] else node
    for at in range(len(scores) - 1, -1, -1):
        node += after
        while node >= states:
            edge = edges[came[at, node]]
            events[at, edge[2]] = events[at, edge[3]] = events[at, edge[4]] = True
            node = edge[0]


class Chain:
    def __init__(self, labels: Labels) -> None:
        self.size = size = len(labels)
        self.states = 2 * size
        gap, done, closed, free, after = size, 2 * size, 3 * size, 3 * size + 1, 3 * size + 2
        self.nodes = after + self.states
        edges: list[tuple[int, ...]] = []

        def add(source: int, target: int, *events: tuple[int, int], follows: tuple[int, int] = (size, 0)) -> None:
            scores = [3 * label + event for label, event in events] + [3 * size] * 3
            edges.append((source, target, *scores[:3], follows[0] * size + follows[1]))

        add(PROSE, after + PROSE, (PROSE, CONTINUES))
        add(PROSE, free, (PROSE, ENDED))
        add(closed, after + PROSE, (PROSE, BEGINS))
        add(closed, free)
        for record in np.flatnonzero(labels.roles == RECORD).tolist():
            values = np.flatnonzero((labels.records == record) & (labels.roles >= UNKNOWN)).tolist()
            delimiter, goes_on = record + DELIMITER - RECORD, (record, CONTINUES)
            add(free, after + gap + record, (delimiter, BEGINS), (record, BEGINS))
            for last in (record, *values):
                add(gap + last, after + gap + last, (delimiter, CONTINUES), goes_on)
                add(gap + last, done + last, (delimiter, ENDED))
                for value in values:
                    add(done + last, after + value, (value, BEGINS), goes_on, follows=(last, value))
            for value in values:
                add(value, after + value, (value, CONTINUES), goes_on)
                add(value, after + gap + value, (value, ENDED), (delimiter, BEGINS), goes_on)
                add(value, done + value, (value, ENDED))
                add(done + value, closed, (record, ENDED), follows=(value, record))
                add(free, after + value, (value, BEGINS), (record, BEGINS), follows=(record, value))
        self.edges = np.array(sorted(edges), np.uint32)

    def _padded(self, scores: Array, order: Array, allowed: Array) -> tuple[Array, Array]:
        """Each with a last score of 0, for the edges that have fewer."""
        padded = np.zeros((len(scores), 3 * self.size + 1))
        padded[:, :-1] = np.where(allowed, scores.clip(-LARGEST, LARGEST), FORBIDDEN).reshape(len(scores), -1)
        return np.append(order.ravel().clip(-LARGEST, LARGEST), 0.0), padded

    def posterior(self, scores: Array, order: Array, allowed: Array) -> Posterior:
        order, factors = map(np.exp, self._padded(scores, order, allowed))
        sums, events = np.zeros((len(scores) + 1, self.nodes + 1)), np.zeros(factors.shape, np.float32)
        sums[0, : self.states], sums[0, PROSE], follows = 1e-30, 1, np.zeros(len(order))
        _forward(self.edges, order, factors, self.states, sums)
        _backward(self.edges, order, factors, self.states, sums, events, follows)
        return Posterior(events[:, :-1].reshape(scores.shape), follows[:-1].reshape(self.size, self.size))

    def best(self, scores: Array, order: Array, allowed: Array) -> Array:
        """By word, label and event, whether the likeliest reading has it."""
        order, padded = self._padded(scores, order, allowed)
        best, events = np.full(self.nodes, FORBIDDEN), np.zeros(padded.shape, bool)
        best[PROSE] = 0
        _viterbi(self.edges, order, padded, self.states, best, np.zeros((len(scores), self.nodes), np.int32), events)
        return events[:, :-1].reshape(scores.shape)
