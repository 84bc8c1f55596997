"""Train the three classifiers, by themselves: beside the network they would leave all the work to it."""

from collections.abc import Sequence
from random import Random

from kgplugin.lists.model.classifier import Weights
from kgplugin.lists.model.fitting import train
from kgplugin.lists.model.wrapper import Inventory, Wrapper
from kgplugin.training.targets import Tagged

ROOM = 1_000_000
KEPT = 20_000
"""The features that each classifier keeps. So few stay in the processor's cache."""


def trained(
    inventory: Inventory, known: Sequence[Weights], pages: Sequence[Tagged], *stages: Sequence[float]
) -> tuple[Weights, ...]:
    """A stage is an epoch at each of some shares of the usual rate. The first chooses the features that are kept."""
    weights, shuffled = tuple(known), Random(0).sample(pages, len(pages))
    for number, shares in enumerate(stages):
        wrapper = Wrapper(inventory, weights, room=0 if number else ROOM)
        train(wrapper, shuffled, *shares)
        weights = tuple(classifier.weights(KEPT) for classifier in wrapper.classifiers)
    return weights


def scaled(weights: Sequence[Weights], factor: float) -> tuple[Weights, ...]:
    """Weights whose scores are multiplied by a factor, those of the hidden layer too."""
    return tuple(part._replace(rows=part.rows * factor) for part in weights)
