"""Self-training: read a sample of the text by the examples, count that reading as evidence, and read again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgplugin.lists.any_list.chain import Chain, Posterior
from kgplugin.lists.any_list.evidence import Evidence
from kgplugin.lists.any_list.features import BEGINS, CONTINUES, ENDED, Features
from kgplugin.lists.any_list.labels import PROSE, Constraints, Labels, Lesson
from kgplugin.lists.any_list.prior import Prior, one_hot
from kgplugin.lists.kernel import Array

ROUNDS = 3
"""The readings of the sample before that of the whole text."""
SAMPLE, STRETCHES = 5000, 10
AROUND = 25
"""The words on each side of an example that are in the sample."""
BLOCK, OVERLAP = 6000, 150
"""A long text is read in blocks of so many words, each with some of its neighbours'."""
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

    def __init__(self, features: Features, lessons: Sequence[Sequence[Lesson]]) -> None:
        self.features = features
        self.labels = Labels(record for of_text in lessons for records, _ in of_text for record in records)
        self.chain, self.constraints = Chain(self.labels), Constraints(features, self.labels)
        for text, of_text in enumerate(lessons):
            for records, within in of_text:
                self.constraints.add(text, records, within)

    def evidence(self, words: Array, reading: Posterior) -> Evidence:
        return Evidence(self.features, self.labels, self.constraints.labelled, words, reading)

    def first_evidence(self) -> Evidence:
        """What follows from the examples for certain."""
        words, whole = np.flatnonzero(_near(self.constraints.labelled, 1)), self.constraints.whole
        allowed, order = self.constraints.allowed[words], np.zeros((len(self.labels),) * 2)
        events, follows = self.chain.posterior(np.zeros(allowed.shape), order, allowed, whole[words] | whole[words - 1])
        follows[0] = 0
        return self.evidence(words, Posterior((events > 0.99).astype(np.float32), follows * (follows > 0.9)))

    def sample(self) -> Array:
        """The words round the examples, and stretches from all over the last text."""
        low, high = self.features.bounds[-2:]
        chosen = _near(self.constraints.labelled, AROUND)
        size = min(high - low, SAMPLE) // STRETCHES + 1
        for start in np.linspace(low, high - size, STRETCHES + 1).astype(int):
            chosen[max(low, start) : start + size] = True
        return np.flatnonzero(chosen)

    def posterior(self, words: Array, scores: Array, order: Array) -> Posterior:
        labelled = self.constraints.labelled
        return self.chain.posterior(
            scores, order, self.constraints.allowed[words], labelled[words] | labelled[words - 1]
        )

    def scores(self, prior: Prior, evidence: Evidence, words: Array) -> tuple[Array, Array]:
        profiles, traits = evidence.of_labels(), self.features.traits
        batches = (words[at : at + BATCH] for at in range(0, len(words), BATCH))
        scores = [
            prior.word_layers(evidence.of_words(batch), one_hot(traits[batch]), profiles)[-1] for batch in batches
        ]
        return np.concatenate(scores), prior.order_layers(evidence.of_order())[-1]

    def tags(self, words: Array, scores: Array, order: Array) -> Tags:
        events = self.posterior(words, scores, order).events
        best, rows = self.chain.best(scores, order, self.constraints.allowed[words]), np.arange(len(words))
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
