"""A hash of what the features compute, by which stored weights are known to fit this code.

It is taken over the keys that fire on `feature_hash_sample.txt`, an invented page with every move fixed by its labels.
So it changes with a template, the tokenizer or the decoder's memory, and not with a name. The sample has its own cue
words, so that the language files are free to grow.
"""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np

from kgplugin.lists.model.fitting import labelled_sequence
from kgplugin.lists.model.network_inputs import keys_of
from kgplugin.lists.model.wrapper import Inventory, Label, Rates, Wrapper
from kgplugin.lists.tokens.cue_words import Cue, cue_table

_CUES = """event.born event.died event.married kin.son kin.child who.he who.she lead.children section.births link.and
    link.at link.of link.is link.common name.title name.particle given.ann given.tom place.county trade.smith month.may
    qualifier.about"""
"""Each as `role.class`. A class has one word: its name."""
_PATHS = (
    "Number",
    "Name",
    "Birth.Date",
    "Birth.Place",
    "Death.Date",
    "Death.Place",
    "Spouse.Name",
    "Spouse.Death.Date",
)


@cache
def feature_hash(with_network: bool = False) -> str:
    cues = cue_table({Cue(*cue.split(".")): [cue.split(".")[1]] for cue in _CUES.split()})
    inventory = Inventory(("A", "B"), tuple(Label.among(path, _PATHS) for path in _PATHS), "Spouse.Name")
    sample = Path(__file__).with_name("feature_hash_sample.txt").read_text(encoding="utf-8")
    wrapper = Wrapper(inventory, room=4000)
    words, constraints = labelled_sequence(sample, cues, inventory)
    inputs = [keys_of(words).ravel()] if with_network else []
    # At so low a rate every move stays a surprise, so each key that fires is entered, whatever the rounding.
    wrapper.decode(words, constraints, Rates(1e-9, 1e-9))
    keys = [np.unique(classifier.slots >> 24) for classifier in wrapper.classifiers]
    columns = [parts.ravel() for parts in inventory.parts]
    return hashlib.sha256(np.concatenate(keys + columns + inputs).astype("<i8").tobytes()).hexdigest()[:16]
