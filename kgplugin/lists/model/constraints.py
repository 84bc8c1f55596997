"""Turn labelled records into a `CONSTRAINT` for each word."""

from collections.abc import Mapping, Sequence

import numpy as np

from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.labels.inline import FURNITURE_KIND, LEAD_IN_KIND
from kgplugin.lists.model import tags
from kgplugin.lists.model.tags import BREAK, CONSTRAINT, EXACTLY, FREE, INSIDE, NO_RECORD
from kgplugin.lists.model.wrapper import Inventory
from kgplugin.lists.tokens.scanning import BARE
from kgplugin.records import Record, Span, unindexed

OTHER_MOVES = {FURNITURE_KIND: tags.FURNITURE, LEAD_IN_KIND: tags.LEAD_IN}


class WordIndex:
    """Finds the words that a span touches."""

    def __init__(self, words: Array) -> None:
        self.starts, self.ends = words["start"].copy(), words["end"].copy()
        self.starts[0] = self.ends[0] = -1
        self.words = words

    def is_parted(self, at: int) -> bool:
        """Whether a word comes after a mark or a line break. If not, a record may go on past its last label."""
        return bool(self.words[at]["breaks"] or self.words[at]["mark"] > BARE)

    def under(self, start: int, end: int) -> tuple[int, int]:
        last = len(self.starts) - 1
        return min(last, int(self.ends.searchsorted(start, "right"))), min(last, int(self.starts.searchsorted(end)))


def constrain(
    constraints: Array,
    index: WordIndex,
    records: Sequence[Record],
    within: Span | None,
    inventory: Inventory,
    names: Mapping[str, str],
) -> None:
    """Add one example. `names` gives the inventory's name for each of its kinds and paths, where that differs."""
    starts, values, labels = constraints["start"], constraints["value"], constraints["label"]
    low, high = index.under(*within) if within else (0, 0)
    if within:
        starts[low:high], values[low:high] = NO_RECORD, EXACTLY + tags.NO_VALUE
    for record in sorted(records, key=lambda record: record.kind == FURNITURE_KIND):
        first, end = index.under(record.start, record.end)
        if first >= end:
            continue
        if record.kind == FURNITURE_KIND:
            starts[first:end] = EXACTLY + tags.FURNITURE
            continue
        kind = OTHER_MOVES.get(record.kind) or inventory.move_of(names.get(record.kind, record.kind))
        starts[first:end], values[first:end] = INSIDE, EXACTLY + tags.NO_VALUE
        starts[first] = EXACTLY + kind if not within or record.start > within[0] else FREE
        if end < high and starts[end] == NO_RECORD:
            starts[end] = EXACTLY + tags.PROSE
        elif not within and not starts[end] and index.is_parted(end):
            starts[end] = BREAK
        for field in record.fields:
            at, stop = index.under(field.start, field.end)
            path = unindexed(field.path)
            label = inventory.index.get(names.get(path, path))
            if first <= at < stop and label is not None and not field.inferred:
                values[at:stop] = EXACTLY + tags.GO_ON
                values[at], labels[at] = EXACTLY + tags.FIRST_LEAF + inventory.rows[label]["leaf"], EXACTLY + label
                values[stop] = values[stop] or BREAK


def constrain_all(words: Array, records: Sequence[Record], inventory: Inventory) -> Array:
    """The constraints of a text in which everything is labelled, furniture too."""
    constraints = np.zeros(len(words), CONSTRAINT)
    constrain(constraints, WordIndex(words), records, (-1, int(words[-1]["end"]) + 1), inventory, {})
    starts = constraints["start"]
    after = np.flatnonzero((starts[1:] == NO_RECORD) & (starts[:-1] == EXACTLY + tags.FURNITURE)) + 1
    starts[(starts == INSIDE) | (starts == NO_RECORD)] = EXACTLY + tags.GO_ON
    starts[after] = EXACTLY + tags.PROSE
    return constraints
