"""What is to be learned at each word of a labelled page: constraints for the classifiers, and tags for the network."""

import numpy as np

from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.labels.inline import LEAD_IN_KIND
from kgplugin.lists.model.constraints import WordIndex, constrain_all
from kgplugin.lists.model.tags import EXACTLY, FIRST_KIND, FIRST_LEAF, FREE, FURNITURE, GO_ON, NO_VALUE, PROSE
from kgplugin.lists.model.wrapper import Inventory
from kgplugin.lists.tokens.columns import last_where
from kgplugin.lists.tokens.cue_words import DITTO, NO_ROLE, THERE, lexicon
from kgplugin.lists.tokens.scanning import CAPITALS
from kgplugin.lists.tokens.word_table import words_of
from kgplugin.training.corpus import UNSCORED, Page

Tagged = tuple[Array, Array]
"""A page's words and their constraints."""


def words_on(page: Page) -> Array:
    return words_of(page.text, lexicon(page.language) if page.language else None)


def tagged(page: Page, inventory: Inventory) -> Tagged:
    """What labels leave open stays free: unscored passages, and what the reader must find though it is no field.

    That is the values of lead-ins, "there", ditto marks and a surname above a list. Only drawn books label those.
    """
    words = words_on(page)
    constraints = constrain_all(words, [record for record in page.records if record.kind != UNSCORED], inventory)
    if not page.work:
        return words, constraints
    starts, values, index = constraints["start"], constraints["value"], WordIndex(words)
    for record in page.records:
        first, end = index.under(record.start, record.end)
        if record.kind == UNSCORED or (record.kind == LEAD_IN_KIND and not record.fields):
            values[first:end] = constraints["label"][first:end] = FREE
        if record.kind == UNSCORED and not any(
            other.fields and other.start <= record.start and record.end <= other.end for other in page.records
        ):
            starts[first:end] = FREE
            starts[end] = EXACTLY + PROSE if starts[end] == EXACTLY + GO_ON else starts[end]
    values[np.isin(words["cue"], (THERE, DITTO)) & (values == EXACTLY + NO_VALUE)] = FREE
    alone = (words["breaks"][:-1] > 0) & (words["breaks"][1:] > 0) & (words["role"][:-1] == NO_ROLE)
    headings = np.flatnonzero(alone & (words["form"][:-1] == CAPITALS) & (values[:-1] == EXACTLY + NO_VALUE))
    headings = headings[(starts[headings] <= EXACTLY + PROSE) & (starts[headings + 1] >= EXACTLY + FIRST_KIND)]
    starts[headings] = values[headings] = FREE
    return words, constraints


def head_sizes(inventory: Inventory) -> list[int]:
    """The moves of the three classifiers; and what a word is part of, which only helps the network to learn."""
    starts = FIRST_KIND + len(inventory.kinds)
    return [starts, FIRST_LEAF + len(inventory.leaves), len(inventory.labels), starts - PROSE]


def tags_of(constraints: Array) -> Array:
    """For each word and head, the right move, or -1 if it is not known. Every word of a value has its label."""
    starts, values, labels = (np.maximum(constraints[name] - EXACTLY, -1) for name in ("start", "value", "label"))
    labels = np.where(values == GO_ON, labels[last_where(labels >= 0)], labels)
    opened = starts[last_where((starts > FURNITURE) | (starts < 0))]
    tags = np.stack([starts, values, labels, np.where(opened < 0, -1, np.maximum(opened - PROSE, 0))], axis=1)
    tags[0] = tags[-1] = -1
    return tags.astype(np.int16)
