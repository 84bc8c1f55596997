"""Self-training: learn from the unlabelled text, within the constraints of the examples.

The wrapper reads a sample, and is then trained to give what it was sure of with half of its features hidden. So the
book's own names, places and wordings come to count, each as often as it matches, and settle the doubtful cases.
"""

import numpy as np

from kgplugin.lists.adapting.adapted_wrapper import AdaptedWrapper
from kgplugin.lists.adapting.passages import Passage
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.model.tags import BREAK, EXACTLY, FIRST_LEAF, GO_ON, NO_VALUE
from kgplugin.lists.model.wrapper import Rates, Wrapper

SAMPLES, SAMPLE = 3, 550
"""The parts of a long text that are read, and the words in each."""
SURE = 0.9
RATES = Rates(starts=0.02, values=0.1, dropout=0.5)


def _pseudo_labels(wrapper: Wrapper, predictions: Array, constraints: Array) -> Array:
    """Constraints that fix the sure predictions. Those of the examples come first."""
    pseudo = np.zeros_like(constraints)
    starts, values = pseudo["start"], pseudo["value"]
    sure = predictions["p_start"] > SURE
    starts[sure] = EXACTLY + predictions["start"][sure]
    values[(predictions["p"] > SURE) & (predictions["size"] == 0)] = EXACTLY + NO_VALUE
    firsts = np.flatnonzero((predictions["p"] > SURE) & (predictions["size"] > 0))
    sizes, labels = predictions["size"][firsts], predictions["label"][firsts]
    values[firsts + sizes] = np.where(values[firsts + sizes], values[firsts + sizes], BREAK)
    values[np.repeat(firsts + sizes - sizes.cumsum(), sizes) + np.arange(sizes.sum())] = EXACTLY + GO_ON
    values[firsts] = EXACTLY + FIRST_LEAF + wrapper.inventory.rows["leaf"][labels]
    pseudo["label"][firsts] = EXACTLY + labels
    for column in pseudo.dtype.names or ():
        pseudo[column] = np.where(constraints[column], constraints[column], pseudo[column])
    return pseudo


def self_train(adapted: AdaptedWrapper, passage: Passage) -> None:
    for sample in passage.samples(SAMPLES, SAMPLE):
        wrapper, constraints = adapted.wrapper, adapted.constraints(sample, learning=True)
        wrapper.reseed()  # or else any new example would change which features are hidden, and so other records
        predictions, _ = adapted.decode(sample.words, constraints)
        wrapper.decode(sample.words, _pseudo_labels(wrapper, predictions, constraints), RATES)
