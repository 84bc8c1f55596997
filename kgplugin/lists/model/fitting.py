"""Train a wrapper on pages drawn from patterns."""

from collections.abc import Iterable, Sequence

import numpy as np

from kgplugin.lists.arrays import Array
from kgplugin.lists.labels.inline import parse_labelled
from kgplugin.lists.model.constraints import constrain_all
from kgplugin.lists.model.tags import CONSTRAINT
from kgplugin.lists.model.wrapper import Inventory, Rates, Wrapper
from kgplugin.lists.tokens.word_table import words_of

RATE = 0.25
DROPOUT = 0.2


def labelled_sequences(pages: Iterable[tuple[str, str]], inventory: Inventory) -> list[tuple[Array, Array]]:
    """The words of each labelled page, which comes with its language, and what is told of them."""
    sequences = []
    for labelled, language in pages:
        text, records = parse_labelled(labelled, inventory.kinds)
        words = words_of(text, language)
        constraints = np.zeros(len(words), CONSTRAINT)
        constrain_all(constraints, words, records, inventory)
        sequences.append((words, constraints))
    return sequences


def train(wrapper: Wrapper, sequences: Sequence[tuple[Array, Array]], *shares: float) -> None:
    """Go through the drills once at each pace, as a share of the usual rate."""
    for share in shares:
        for words, constraints in sequences:
            wrapper.decode(words, constraints, Rates(RATE * share, RATE * share, DROPOUT))
