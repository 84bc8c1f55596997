"""From examples to a wrapper, if a bundled reader already finds what they label.

The wrapper starts from that reader's weights, and is then trained on the examples themselves.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from kgplugin.lists.adapting.adapted_wrapper import AdaptedWrapper
from kgplugin.lists.adapting.label_alignment import Alignment, align
from kgplugin.lists.adapting.passages import Passage
from kgplugin.lists.bundled.bundle import Bundle, bundle
from kgplugin.lists.bundled.catalogue import bundled_name_for, bundled_names
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.labels.inline import LEAD_IN_KIND
from kgplugin.lists.model.tags import CONSTRAINT
from kgplugin.lists.model.wrapper import Rates, Wrapper
from kgplugin.records import unindexed
from kgplugin.shapes import Shape

LEAST_MATCH, CLEAR_MATCH = 0.62, 0.9
"""Below the first, a bundled reader is not used. Above the second, nothing else is tried."""
RIVAL_DOUBT, MISFIT = 2.0, 0.3
"""Between them, it is used if it has less than so many times the doubt of a reader that knows only the examples. So
much of what it misses in the examples counts as doubt."""
EPOCHS = 4
RATES = Rates(starts=0.2, values=0.13, dropout=0.1)

_NEXT_CELL = re.compile(r" {2,}\w")

Rival = Callable[[], float]
"""Gives the share of words that a reader of the examples alone expects to get right."""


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


def _best_match(passages: Sequence[Passage], shape: Shape | None, sample: Array, rival: Rival) -> AdaptedWrapper | None:
    """A bundled reader's match is how well it fits the examples, times how sure it is of a sample of the text."""
    matches = [(*_matched(base.wrapper, sample), base) for base in map(bundle, bundled_names())]
    best, match, doubt = None, LEAST_MATCH, 1.0
    for right, taken, base in sorted(matches, key=lambda scored: -scored[0] / scored[1]):
        if (sureness := right / taken) <= match:
            break
        alignment = align(base, passages)
        takes_heading_for_record = LEAD_IN_KIND in alignment.names
        if (score := sureness * alignment.fit**0.5) > match and not takes_heading_for_record:
            best, match, doubt = (base, alignment), score, 1 - sureness + MISFIT * (1 - alignment.fit)
    if best and (match > CLEAR_MATCH or doubt < RIVAL_DOUBT * (1 - rival())):
        return AdaptedWrapper.start(passages, shape, *best)
    return None


def _ends_in_row(text: str, end: int) -> bool:
    """Whether a cell follows that has others below it. No bundled reader knows of columns."""
    if not (found := _NEXT_CELL.match(text, end)):
        return False
    column = found.end() - text.rfind("\n", 0, end) - 1
    below = text[end : end + 1000].split("\n")[1:3]
    return all(_NEXT_CELL.match(line, column - 3) for line in below)


def induce(passages: Sequence[Passage], shape: Shape | None, sample: Array, rival: Rival) -> AdaptedWrapper | None:
    """A wrapper for a text, of which `sample` is some words. None if no bundled reader suits it."""
    adapted: AdaptedWrapper | None = None
    if shape and (name := bundled_name_for(shape)):
        adapted = from_bundle(passages, shape, bundle(name))
    elif any(_ends_in_row(passage.text, record.end) for passage in passages for record in passage.whole):
        return None
    elif any(record.fields for passage in passages for record in passage.records):
        adapted = _best_match(passages, shape, sample, rival)
    if adapted is None:
        return None
    sequences = [(passage.words, adapted.constraints(passage, learning=True)) for passage in passages]
    for words, constraints in sequences * EPOCHS:
        adapted.wrapper.decode(words, constraints, RATES)
    return adapted
