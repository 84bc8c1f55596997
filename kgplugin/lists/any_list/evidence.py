"""What a list says of its own labels: how much more often than by chance each symbol goes with each.

It is counted twice: in what the examples say for certain, and in the rest of the last reading. There a word's own part
is left out, so that it does not vouch for itself. No figure depends on what a label is called or what a symbol is,
which is why one prior can weigh them in every kind of list.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csc_array

from kgplugin.lists.any_list.features import BEGINS, CONTINUES, ENDED, HAS, Features
from kgplugin.lists.any_list.labels import FIELD, RECORD, UNKNOWN, Labels
from kgplugin.lists.compiled_loops import Array

TAUGHT_SMOOTHING, READ_SMOOTHING = 0.15, 0.4
"""What is added to a count and to its expectation."""
SKIP = 0.7
"""The factor on "comes later in the record" for each field between."""


def _with_has(events: Array) -> Array:
    """By event, word and label."""
    return np.stack([*events.transpose(2, 0, 1), events[..., BEGINS] + events[..., CONTINUES]])


class Counts:
    """The events of some words, counted by symbol."""

    def __init__(self, features: Features, words: Array, events: Array, order: Array, smoothing: float) -> None:
        self.features, self.words, self.order, self.smoothing = features, words, order, smoothing
        self.events = _with_has(events)
        self.totals = self.events.sum(1)
        self.counts = np.zeros((len(features.shares), events.shape[1]), np.float32)
        views = np.searchsorted(features.events, range(HAS + 2))
        self.views = [slice(*views[event : event + 2]) for event in range(HAS + 1)]
        for view, counted in zip(self.views, self.events, strict=True) if len(words) else ():
            symbols = features.symbols[view][:, words].T
            starts = np.arange(len(words) + 1, dtype=np.int32) * symbols.shape[1]
            ones = np.ones(symbols.size, np.float32)
            self.counts += csc_array((ones, symbols.ravel(), starts), (len(self.counts), len(words))) @ counted
        self.counts[features.shares == 0] = 0
        self.counts += smoothing
        self.expected = features.shares[:, None] * self.totals[features.counted] + np.float32(smoothing)

    @cached_property
    def _lifts(self) -> Array:
        return np.log(self.counts / self.expected)

    def lifts(self, words: Array, out: Array, leave_out: bool) -> None:
        """By view, word and label: the logarithm of a count over its expectation."""
        symbols = self.features.symbols[:, words]
        if not (leave_out and len(self.words)):
            self._lifts.take(symbols, 0, out, "clip")
            return
        self.counts.take(symbols, 0, out, "clip")
        at = self.words.searchsorted(words).clip(0, len(self.words) - 1)
        for view, counted in zip(self.views, self.events, strict=True):
            out[view] -= counted[at] * (self.words[at] == words)[:, None]
        np.maximum(out, self.smoothing, out=out)
        out /= self.expected.take(symbols, 0, mode="clip")
        np.log(out, out=out)

    def profiles(self, labels: Labels) -> Array:
        """By label: how many values it has, how long they are, and what their words look like."""
        values, words, looks = self.totals[BEGINS], self.totals[HAS], self.features.looks[self.words]
        sizes = [np.log1p(values) / 2, np.log1p(words) / 3, np.log((words + 0.5) / (values + 0.5))]
        sizes.append(np.minimum(values / (values[labels.records] + 0.5), 2))
        means = [self.events[event].T @ looks / (self.totals[event][:, None] + 0.3) for event in (BEGINS, CONTINUES)]
        return np.column_stack([*sizes, *means])

    def orders(self, labels: Labels) -> list[Array]:
        """By two labels: how often the second follows the first, at once or later."""
        counts, ones = self.order, np.ones_like(self.order)
        after, before = counts.sum(1, keepdims=True), counts.sum(0, keepdims=True)
        shares = counts / (after + 0.05)
        later = shares @ np.linalg.inv(np.eye(len(labels)) - SKIP * shares * (labels.roles > RECORD)[:, None])
        chance = after * before / (counts.sum() + 1)
        return [
            *(np.log1p(count) / 2 for count in (counts, counts.T, after * ones, before * ones)),
            np.log((counts + 0.1) / (after + 1)) / 2,
            np.log((counts + 0.1) / (before + 1)) / 2,
            np.log((counts + 0.2) / (chance + 0.2)) / 2,
            *(np.log(share + 0.02) / 2 for share in (later, later.T)),
        ]


class Evidence:
    def __init__(self, labels: Labels, taught: Counts, read: Counts) -> None:
        self.labels, self.taught, self.read = labels, taught, read

    def sureness(self) -> float:
        """The share of the words in unlabelled values that are expected to have the right label."""
        shares = self.read.events[HAS][:, self.labels.roles >= UNKNOWN]
        return float((shares**2).sum() / (shares.sum() + 1e-3))

    def of_words(self, words: Array) -> Array:
        """By figure, word and label."""
        views = len(self.taught.features.symbols)
        lifts = np.empty((2 * views, len(words), len(self.labels)), np.float32)
        self.taught.lifts(words, lifts[:views], leave_out=False)
        self.read.lifts(words, lifts[views:], leave_out=True)
        return lifts

    def of_labels(self) -> Array:
        """By label and figure."""
        labels = self.labels
        roles = [labels.roles == role for role in range(FIELD + 1)]
        taught = np.full(len(labels), np.log1p(self.taught.totals[ENDED][labels.roles == FIELD].sum()) / 2)
        profiles = self.taught.profiles(labels), self.read.profiles(labels)
        return np.column_stack([*roles, labels.repeats, taught, *profiles]).astype(np.float32)

    def of_order(self) -> Array:
        """By figure and two labels."""
        labels, ones = self.labels, np.ones((len(self.labels),) * 2)
        flags = [flag * ones for flag in (labels.roles == RECORD, labels.roles == UNKNOWN, labels.repeats)]
        figures = [np.eye(len(labels)), *flags, *(flag.T for flag in flags)]
        return np.array([*figures, *self.taught.orders(labels), *self.read.orders(labels)], np.float32)
