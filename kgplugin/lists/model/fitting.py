"""Fit a wrapper's weights to pages in which everything is labelled."""

from collections.abc import Sequence

from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.labels.inline import parse_labelled
from kgplugin.lists.model.constraints import constrain_all
from kgplugin.lists.model.wrapper import Inventory, Rates, Wrapper
from kgplugin.lists.tokens.word_table import words_of

RATE = 0.25
DROPOUT = 0.2


def labelled_sequence(labelled: str, cues: Array, inventory: Inventory) -> tuple[Array, Array]:
    text, records = parse_labelled(labelled, inventory.kinds)
    words = words_of(text, cues)
    return words, constrain_all(words, records, inventory)


def train(wrapper: Wrapper, sequences: Sequence[tuple[Array, Array]], *shares: float) -> None:
    """One epoch for each share, at that share of the usual learning rate."""
    for share in shares:
        for words, constraints in sequences:
            wrapper.decode(words, constraints, Rates(RATE * share, RATE * share, DROPOUT))
