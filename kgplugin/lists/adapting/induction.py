"""From examples to a wrapper.

If a bundled reader already finds what the examples label, the wrapper starts from its weights. Otherwise the examples
are generalised by the six operators, and it learns from the variants. When both could serve, the one that matches the
text better does. Either way, it is then trained on the examples themselves.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kgplugin.lists.adapting.adapted_wrapper import AdaptedWrapper
from kgplugin.lists.adapting.label_alignment import Alignment, align
from kgplugin.lists.adapting.passages import Passage
from kgplugin.lists.bundled.bundle import Bundle, bundle
from kgplugin.lists.bundled.catalogue import bundled_name_for, bundled_names
from kgplugin.lists.kernel import Array
from kgplugin.lists.model.fitting import labelled_sequences, train
from kgplugin.lists.model.tags import CONSTRAINT
from kgplugin.lists.model.wrapper import Rates, Wrapper
from kgplugin.lists.variants.operators import pages_of
from kgplugin.records import unindexed
from kgplugin.shapes import Shape

LEAST_MATCH, CLEAR_MATCH = 0.62, 0.87
"""Below the first, a bundled reader is not used. Above the second, nothing else is tried."""
FAIR_MATCH, MANY_FIELDS = 0.72, 30
"""With so many fields to judge by, a lesser match is clear."""
UNAIDED = 0.95
"""The factor on the match of a wrapper that knows only the examples. It is overconfident, so its doubt counts twice."""
EPOCHS = 4
RATES = Rates(starts=0.2, values=0.13, dropout=0.1)


def _matched(wrapper: Wrapper, words: Array) -> tuple[float, int]:
    """How many words a wrapper expects to get right, and how many it takes for values."""
    predictions = wrapper.decode(words, np.zeros(len(words), CONSTRAINT))
    return float(predictions["p"] @ predictions["size"]), max(1, int(predictions["size"].sum()))


def from_bundle(passages: Sequence[Passage], shape: Shape, base: Bundle) -> AdaptedWrapper:
    same = {name: name for name in (*base.inventory.kinds, *base.inventory.index)}
    paths = {unindexed(field.path) for passage in passages for record in passage.records for field in record.fields}
    alignment = align(base, passages) if paths - same.keys() else Alignment()
    steps = {step: step for name in same for step in name.split(".")}
    return AdaptedWrapper.start(passages, shape, base, replace(alignment, names=same, steps=steps))


def _from_variants(passages: Sequence[Passage], shape: Shape | None) -> AdaptedWrapper:
    adapted = AdaptedWrapper.start(passages, shape, None, Alignment())
    whole = [(passage.text, record) for passage in passages for record in passage.whole]
    cut = [(passage.text, record) for passage in passages for record in passage.records if record.fields]
    train(adapted.wrapper, labelled_sequences(pages_of(whole or cut), adapted.wrapper.inventory), 1, 0.5)
    return adapted


def _best_match(passages: Sequence[Passage], shape: Shape | None, sample: Array) -> AdaptedWrapper:
    """A wrapper's match is how well it fits the examples, times how sure it is of a sample of the text.

    A wrapper from the examples alone is marked down if it finds fewer values than a bundled one that fits them.
    """
    matches = [(*_matched(base.wrapper, sample), base) for base in map(bundle, bundled_names())]
    best, match, expected = None, LEAST_MATCH, 0.0
    for right, taken, base in sorted(matches, key=lambda scored: -scored[0] / scored[1]):
        if right / taken > match and (score := right / taken * (alignment := align(base, passages)).fit ** 0.5) > match:
            best = AdaptedWrapper.start(passages, shape, base, alignment)
            match, expected = score, taken * alignment.fit**2
    fields = sum(len(record.fields) for passage in passages for record in passage.records)
    if best and match > (FAIR_MATCH if fields >= MANY_FIELDS else CLEAR_MATCH):
        return best
    unaided = _from_variants(passages, shape)
    right, taken = _matched(unaided.wrapper, sample)
    return best if best and match > UNAIDED * right / taken * right / max(taken, expected) else unaided


def induce(passages: Sequence[Passage], shape: Shape | None, sample: Array) -> AdaptedWrapper | None:
    """A wrapper for a text, of which `sample` is some words. None if there is nothing to go by."""
    if shape and (name := bundled_name_for(shape)):
        adapted = from_bundle(passages, shape, bundle(name))
    elif any(record.fields for passage in passages for record in passage.records):
        adapted = _best_match(passages, shape, sample)
    else:
        return None
    sequences = [(passage.words, adapted.constraints(passage, learning=True)) for passage in passages]
    for words, constraints in sequences * EPOCHS:
        adapted.wrapper.decode(words, constraints, RATES)
    return adapted
