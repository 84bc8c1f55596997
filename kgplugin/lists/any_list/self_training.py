"""Self-training: read a sample of the text by the examples, count that reading as evidence, and read again."""

from collections.abc import Container, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kgplugin.lists.any_list.chain import Chain, Posterior
from kgplugin.lists.any_list.evidence import READ_SMOOTHING, TAUGHT_SMOOTHING, Counts, Evidence
from kgplugin.lists.any_list.features import BEGINS, CONTINUES, ENDED, Features
from kgplugin.lists.any_list.labels import FIELD, PROSE, RECORD, Constraints, Labels, Lesson
from kgplugin.lists.any_list.prior import Prior, one_hot
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.tokens.scanning import SEMICOLON

ROUNDS = 4
"""The readings of the sample before that of the whole text."""
SAMPLE, STRETCHES = 5000, 10
AROUND = 25
"""The words on each side of an example that are in the sample."""
BLOCK, OVERLAP = 6000, 150
"""A long text is read in blocks of so many words, each with some of its neighbours'."""
RESTART = 5.0
"""The cost of going back, within a record, to the field that opens it. It keeps records that run on from merging."""
LATE_OPENING, EARLY = 4.0, 2
"""The cost of opening a record with a field that is not among the first so many of an example."""
MID_ROW = 8.0
"""The cost of opening a record inside a row of a table, where each example has its rows to itself."""
PAST_THE_END = 8.0
"""The cost of going on past the column or the semicolon at which an example ends, inside its line."""
SURPLUS, DECODINGS = 8.0, 4
"""The cost of a value that its record has once too often, and how many times the text is decoded to be rid of all."""
BATCH = 128
"""The words whose evidence stays in the processor's cache."""


class Tags(NamedTuple):
    """The likeliest reading, with a row for each word."""

    record: Array
    """The label of its kind of record, or prose."""
    label: Array
    """Its label within the record, or prose."""
    opens_record: Array
    opens: Array
    p_label: Array
    p_edge: Array
    """The probability that its label begins here, or continues, as is said."""
    p_last: Array
    """The probability that its label ends with it."""
    p_record: Array
    """The probability that its record begins here, or continues, as is said."""
    rival: Array
    """The next likeliest label."""


def _near(marked: Array, reach: int) -> Array:
    return np.convolve(marked, np.ones(2 * reach + 1))[reach:-reach] > 0


class Problem:
    """The described texts, with the examples of each."""

    def __init__(self, features: Features, lessons: Sequence[Sequence[Lesson]], repeating: Container[str] = ()) -> None:
        """`repeating` are paths that a record may have several times, even if no example does."""
        self.features = features
        self.labels = Labels(record for of_text in lessons for records, _ in of_text for record in records)
        self.chain, self.constraints = Chain(self.labels), Constraints(features, self.labels)
        once = [label.role == FIELD and label.path not in repeating for label in self.labels.all]
        self.single = once & ~self.labels.repeats
        for text, of_text in enumerate(lessons):
            for records, within in of_text:
                self.constraints.add(text, records, within)

    @cached_property
    def _certain(self) -> tuple[Array, Array]:
        """The words at the examples, and the events there that follow from them whatever the scores."""
        labelled = self.constraints.labelled
        words = np.flatnonzero(_near(labelled, 1))
        allowed = self.constraints.allowed[words]
        events = self.chain.posterior(np.zeros(allowed.shape), np.zeros_like(self.constraints.order), allowed).events
        given = np.stack([labelled[words], labelled[words], labelled[words - 1]], 1)[:, None]
        return words, ((events > 0.99) & given).astype(np.float32)

    @cached_property
    def _taught(self) -> Counts:
        return Counts(self.features, *self._certain, self.constraints.order, TAUGHT_SMOOTHING)

    def order_costs(self, evidence: Evidence) -> Array:
        """By two labels. A field that opens the examples, or most records of the last reading, seldom follows one.

        And one that comes late in the examples seldom opens a record.
        """
        labels, taught, read = self.labels, self.constraints.order > 0, evidence.read.order
        is_field, starts = labels.roles == FIELD, (labels.records, np.arange(len(labels)))
        opening = read[starts] / (read.sum(0) + 1)
        restarts = np.maximum(self.constraints.later().T & taught[starts], np.outer(1 - opening, opening**2))
        costs = RESTART * restarts * np.outer(is_field, is_field & ~labels.repeats)
        costs[starts] += LATE_OPENING * (is_field & ~self.constraints.early(EARLY))
        return costs * ~taught

    @cached_property
    def _mid_row(self) -> Array:
        """The words at which a record would open inside a row, if no example does so or ends there."""
        features, (words, certain) = self.features, self._certain
        inside = (features.columns > 0) & (features.words["breaks"] == 0)
        edges = words[certain[:, self.labels.roles == RECORD][..., [BEGINS, ENDED]].any((1, 2))]
        return inside & (features.columns[edges].any() and not inside[edges].any())

    @cached_property
    def _past_the_end(self) -> Array:
        """The words that stand as one after an example does, unless a later field of a record is labelled so."""
        (words, certain), labels, columns = self._certain, self.labels, self.features.columns
        opens_cell, after_semicolon = np.diff(columns, prepend=0) != 0, self.features.words["mark"] == SEMICOLON
        places = np.where(columns > 0, columns * opens_cell, -1 * after_semicolon)
        is_later = (labels.roles == FIELD) & (self.constraints.order[labels.records, np.arange(len(labels))] == 0)
        ends = words[certain[:, labels.roles == RECORD, ENDED].any(1)]
        ends = ends[(self.features.words["breaks"][ends] == 0) | (places[ends] < 0)]
        later = words[certain[:, is_later, BEGINS].any(1)]
        return np.isin(places, np.setdiff1d(places[ends], [0, *places[later]]))

    def evidence(self, words: Array, reading: Posterior) -> Evidence:
        """From a reading of some words, among which are all those at the examples."""
        (near, certain), events = self._certain, reading.events.copy()
        events[words.searchsorted(near)] *= 1 - certain
        return Evidence(self.labels, self._taught, Counts(self.features, words, events, reading.order, READ_SMOOTHING))

    def first_evidence(self) -> Evidence:
        """From the examples alone."""
        words, certain = self._certain
        return self.evidence(words, Posterior(certain, np.zeros_like(self.constraints.order)))

    def sample(self) -> Array:
        """The words round the examples, and stretches from all over the last text."""
        low, high = self.features.bounds[-2:]
        chosen = _near(self.constraints.labelled, AROUND)
        size = min(high - low, SAMPLE) // STRETCHES + 1
        for start in np.linspace(low, high - size, STRETCHES + 1).astype(int):
            chosen[max(low, start) : start + size] = True
        return np.flatnonzero(chosen)

    def posterior(self, words: Array, scores: Array, order: Array) -> Posterior:
        return self.chain.posterior(scores, order, self.constraints.allowed[words])

    def scores(self, prior: Prior, evidence: Evidence, words: Array) -> tuple[Array, Array]:
        profiles, traits = evidence.of_labels(), self.features.traits
        batches = (words[at : at + BATCH] for at in range(0, len(words), BATCH))
        scores = [
            prior.word_layers(evidence.of_words(batch), one_hot(traits[batch]), profiles)[-1] for batch in batches
        ]
        joined = np.concatenate(scores)
        joined[..., BEGINS] -= MID_ROW * np.outer(self._mid_row[words], self.labels.roles == RECORD)
        joined[..., CONTINUES] -= PAST_THE_END * np.outer(self._past_the_end[words], self.labels.roles == RECORD)
        return joined, prior.order_layers(evidence.of_order())[-1] - self.order_costs(evidence)

    def _surplus(self, best: Array, events: Array) -> tuple[Array, Array]:
        """The first word and the label of each value that is given more often than it may be, but the surest."""
        records = np.cumsum((best[..., BEGINS] & self.labels.is_outer).any(1))
        words, labels = np.nonzero(best[..., BEGINS] & self.single)
        order = np.lexsort((-events[words, labels, BEGINS], labels, records[words]))
        words, labels = words[order], labels[order]
        again = (np.diff(labels, prepend=-1) == 0) & (np.diff(records[words], prepend=-1) == 0)
        return words[again], labels[again]

    def _best(self, words: Array, scores: Array, order: Array, events: Array) -> Array:
        """The likeliest reading. Where a record has a field too often, it is read again without the surplus."""
        allowed, scores = self.constraints.allowed[words], scores.copy()
        for _ in range(DECODINGS):
            at, labels = self._surplus(best := self.chain.best(scores, order, allowed), events)
            if not len(at):
                break
            scores[at, labels, BEGINS] -= SURPLUS
        return best

    def tags(self, words: Array, scores: Array, order: Array) -> Tags:
        events = self.posterior(words, scores, order).events
        best, rows = self._best(words, scores, order, events), np.arange(len(words))
        has, outer = best[..., BEGINS] | best[..., CONTINUES], self.labels.is_outer
        record, label = (has & outer).argmax(1), (has & ~outer).argmax(1)
        opens_record, opens = best[rows, record, BEGINS], best[rows, label, BEGINS]
        shares = events[..., BEGINS] + events[..., CONTINUES]
        p_label, p_last = shares[rows, label], events[np.minimum(rows + 1, len(rows) - 1), label, ENDED]
        p_edge, p_record = events[rows, label, 1 - opens], events[rows, record, 1 - opens_record]
        shares[:, outer & (np.arange(len(outer)) != PROSE)] = shares[rows, label] = -1
        return Tags(record, label, opens_record, opens, p_label, p_edge, p_last, p_record, shares.argmax(1))

    def learn(self, prior: Prior) -> Evidence:
        evidence, sample = self.first_evidence(), self.sample()
        for _ in range(ROUNDS):
            evidence = self.evidence(sample, self.posterior(sample, *self.scores(prior, evidence, sample)))
        return evidence

    def solve(self, prior: Prior, evidence: Evidence) -> Tags:
        """The reading of the last text."""
        (low, high), blocks = self.features.bounds[-2:], []
        for start in range(low, high, BLOCK):
            words = np.arange(max(low, start - OVERLAP), min(high, start + BLOCK + OVERLAP))
            kept = (words >= start) & (words < start + BLOCK)
            blocks.append([column[kept] for column in self.tags(words, *self.scores(prior, evidence, words))])
        return Tags(*map(np.concatenate, zip(*blocks, strict=True)))
