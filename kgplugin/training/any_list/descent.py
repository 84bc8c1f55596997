"""Fit the prior by gradient descent on the likelihood of the right labels, in every round of every dialogue."""

from collections.abc import Callable
from random import Random

import numpy as np
from tqdm import trange

from kgplugin.lists.any_list.chain import LARGEST, Posterior
from kgplugin.lists.any_list.evidence import Evidence
from kgplugin.lists.any_list.features import TRAIT_VALUES
from kgplugin.lists.any_list.prior import Prior, one_hot
from kgplugin.lists.any_list.questions import doubts
from kgplugin.lists.compiled_loops import Array
from kgplugin.training.any_list.dialogues import Dialogue

FIRST, SECOND, ORDER = 64, 32, 24
"""The sizes of the hidden layers."""
RATE, RATE_AGAIN, DECAY = 4e-3, 1.5e-3, 0.03
HIDDEN_TRAITS = 0.15
"""The share of traits that are hidden in each reading, so that no list is known by its looks."""
DIALOGUES = 40
"""Those that go on side by side."""
ROUNDS = 2, 3, 3, 5
SLIGHT = 0.05
"""Most labels are rightly ruled out. Errors smaller than this are sampled, and weighed up to it."""


def _untrained(dialogue: Dialogue) -> Prior:
    evidence, random = dialogue.problem.first_evidence(), np.random.default_rng(0)
    layers = [
        ((2 * len(dialogue.features.symbols), FIRST), 0.08),
        ((dialogue.features.traits.shape[1] * TRAIT_VALUES, FIRST), 0.02),
        ((evidence.of_labels().shape[1], FIRST), 0.1),
        ((FIRST, SECOND), 0.2),
        ((SECOND,), 0),
        ((SECOND, 3), 0.1),
        ((len(evidence.of_order()), ORDER), 0.2),
        ((ORDER,), 0),
        ((ORDER,), 0.1),
    ]
    return Prior(*(random.normal(0, scale, size).astype(np.float32) for size, scale in layers))


class _Adam:
    def __init__(self, prior: Prior) -> None:
        self.prior, self.steps, self.usual = prior, 0, 1.0
        self.means, self.squares = ([np.zeros_like(weights) for weights in prior] for _ in range(2))

    def step(self, gradients: list[Array], rate: float) -> None:
        """A gradient much longer than usual is cut back, since one list may be unlike all others."""
        length = float(np.sqrt(sum((gradient**2).sum() for gradient in gradients)))
        scale = min(1, 1.5 * self.usual / (length + 1e-9))
        self.steps, self.usual = self.steps + 1, 0.98 * self.usual + 0.02 * length
        for weights, gradient, mean, square in zip(self.prior, gradients, self.means, self.squares, strict=True):
            mean += 0.1 * (scale * gradient - mean)
            square += 0.005 * ((scale * gradient) ** 2 - square)
            weights -= rate * (mean / (np.sqrt(square / (1 - 0.995**self.steps)) + 1e-6) + DECAY * weights)


def _within_bounds(errors: Array, scores: Array) -> Array:
    """The chain cuts scores off. An error that pushed one further out would never be mended: the weights diverge."""
    return errors * ((abs(scores) < LARGEST) | (errors * scores > 0))


def _read(
    prior: Prior, dialogue: Dialogue, evidence: Evidence, traits: Array, lots: np.random.Generator
) -> tuple[list[Array], Array, Array, Posterior]:
    """One round: the gradients, the scores of words and of their order, and the reading."""
    problem, words = dialogue.problem, np.arange(len(dialogue.right))
    lifts, profiles, figures = evidence.of_words(words), evidence.of_labels(), evidence.of_order()
    first, second, scores = prior.word_layers(lifts, traits, profiles)
    hidden, order = prior.order_layers(figures)
    order = order - problem.order_costs(evidence)
    read = problem.posterior(words, scores, order)
    right, scale = problem.chain.posterior(scores, order, dialogue.right), np.float32(np.sqrt(500 * len(words)))
    errors = _within_bounds(read.events - right.events, scores).reshape(-1, 3)
    to_order = _within_bounds(read.order - right.order, order).ravel() / scale
    chances = np.minimum(abs(errors) @ np.full(3, 1 / SLIGHT, np.float32), 1)
    rows = np.flatnonzero(lots.random(len(chances), np.float32) < chances)
    to_scores, first, second = errors[rows] / (scale * chances[rows, None]), first[rows], second[rows]
    to_second = to_scores @ prior.events.T * (second > 0)
    to_first = to_second @ prior.hidden.T * (first > 0)
    to_hidden = np.outer(to_order.astype(np.float32), prior.follows) * (hidden > 0)
    gradients = [
        lifts.reshape(len(lifts), -1)[:, rows] @ to_first,
        traits[rows // len(profiles)].T @ to_first,
        profiles[rows % len(profiles)].T @ to_first,
        first.T @ to_second,
        to_second.sum(0),
        second.T @ to_scores,
        figures.reshape(len(figures), -1) @ to_hidden,
        to_hidden.sum(0),
        hidden.T @ to_order,
    ]
    return gradients, scores, order, read


def fit(new_dialogue: Callable[[], Dialogue], readings: int, random: Random, start: Prior | None = None) -> Prior:
    """Train a new prior, or go on more gently from a trained one."""
    dialogues, lots = [new_dialogue() for _ in range(DIALOGUES)], np.random.default_rng(readings)
    adam = _Adam(Prior(*map(np.copy, start)) if start else _untrained(dialogues[0]))
    for reading in trange(readings, desc="any list", unit="reading", disable=None):
        dialogue = dialogues[turn := random.randrange(DIALOGUES)]
        problem, traits = dialogue.problem, one_hot(dialogue.features.traits)
        shown = np.array([random.random() > HIDDEN_TRAITS for _ in dialogue.features.traits.T], np.float32)
        traits.data *= np.tile(shown / (1 - HIDDEN_TRAITS), traits.shape[0])
        rate = (RATE_AGAIN if start else RATE) * min(1, (reading + 1) / 30, 1.6 * (1.01 - reading / readings))
        words, read = np.arange(traits.shape[0]), None
        for _ in range(random.choice(ROUNDS)):
            evidence = problem.evidence(words, read) if read else problem.first_evidence()
            gradients, scores, order, read = _read(adam.prior, dialogue, evidence, traits, lots)
            adam.step(gradients, rate)
        if not dialogue.answer(doubts(problem, problem.tags(words, scores, order))):
            dialogues[turn] = new_dialogue()
    return adam.prior
