"""The prior: two small networks that turn a list's evidence into the chain's scores.

They were trained on many kinds of list, each read from a few examples. So they know how far to trust each view, what
punctuation and layout usually mean, and how a name, a date or a title usually begins and ends. They know no label.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kgplugin.errors import InputError
from kgplugin.lists.any_list.features import TRAIT_VALUES
from kgplugin.lists.compiled_loops import Array
from kgplugin.resources import ONTOLOGIES

PATH = ONTOLOGIES / "lists.npz"
FORMAT = 2


def one_hot(traits: Array) -> Array:
    """A sparse row for each word, with a 1 for the value of each trait."""
    count, width = traits.shape
    places = (traits + TRAIT_VALUES * np.arange(width, dtype=np.int32)).ravel()
    starts = np.arange(count + 1, dtype=np.int32) * width
    return csr_array((np.ones(len(places), np.float32), places, starts), (count, width * TRAIT_VALUES))


class Prior(NamedTuple):
    lifts: Array
    traits: Array
    profiles: Array
    hidden: Array
    hidden_bias: Array
    events: Array
    order: Array
    order_bias: Array
    follows: Array

    def word_layers(self, lifts: Array, traits: Array, profiles: Array) -> tuple[Array, Array, Array]:
        """The two hidden layers, with a row for each word and label, and the scores by word, label and event."""
        figures, words, labels = lifts.shape
        first = (lifts.reshape(figures, -1).T @ self.lifts).reshape(words, labels, -1)
        first += (traits @ self.traits)[:, None]
        first += profiles @ self.profiles
        first = np.maximum(first, 0, out=first).reshape(words * labels, -1)
        second = first @ self.hidden
        second += self.hidden_bias
        np.maximum(second, 0, out=second)
        return first, second, (second @ self.events).reshape(words, labels, -1)

    def order_layers(self, figures: Array) -> tuple[Array, Array]:
        """The hidden layer, and the score of each label's following each."""
        hidden = np.maximum(figures.reshape(len(figures), -1).T @ self.order + self.order_bias, 0)
        return hidden, (hidden @ self.follows).reshape(figures.shape[1:])

    def save(self, path: Path) -> None:
        np.savez_compressed(path, format=FORMAT, **self._asdict())


@cache
def prior(path: Path = PATH) -> Prior:
    with np.load(path) as arrays:
        if (found := arrays["format"]) != FORMAT:
            raise InputError(f"{path} has format {found}, and this kgplugin reads {FORMAT}: install it again")
        return Prior(*(arrays[name] for name in Prior._fields))
