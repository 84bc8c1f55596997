"""The costs of nesting, in log odds: their names, and the prior value of each.

A cost is the weight of one feature in `rules`. A bundled reader carries costs that were fitted to labelled pages. The
fit starts from the priors, and a reader that has only examples uses them as they are.
"""

from collections.abc import Mapping

import numpy as np

from kgplugin.lists.compiled_loops import Array, Row, row_type

PRIORS = {
    # The start classifier's opinion
    "unlikely_record": 1.0,  # for each unit of its log odds against a record
    "record": 0.0,
    "no_record": 0.7,  # for dropping an entry of a list, which would otherwise be the cheap way out of any flaw in it
    "unlikely_kind": 1.0,  # for each unit by which the start classifier scores the kind below certainty
    # The number, in going on with a list
    "skipped_number": 2.0,
    "wrong_number": 3.0,
    "other_style": 4.5,
    "other_brackets": 1.5,  # `(2)` after `1.`
    "lost_number": 2.0,
    "restart": 6.0,
    "other_generation": 7.0,
    "misread_generation": 1.5,  # beside another number a generation is a Roman numeral, which OCR often gets wrong
    # The layout, in going on with one
    "leaves_paragraph": 3.5,
    "enters_paragraph": 2.5,
    "other_indent": 2.5,
    "past_the_end": 2.5,  # a run-in list has ended after `and`, or at a stronger mark than the one between its entries
    "counted_on": -1.6,  # for each of the first three, when the entry has the next number all the same
    "same_indent": 0.0,
    "same_form": 0.0,
    "same_sentence": 0.0,
    "far_sibling": 0.0,  # by the log of the sentences between, in a list with no numbers or paragraphs
    "after_lead_in": 3.5,
    "after_prose": 0.7,
    "other_raised_figure": 2.0,  # a generation mark, as in John³
    "born_near_sibling": 0.0,
    "born_far_from_sibling": 0.7,
    # Opening one
    "unannounced": 1.0,
    "not_first": 3.0,
    "runs_on": 0.6,  # in place of `not_first`, where the numbers seem to run through the book
    "deeper": 4.5,
    "set_apart": -2.0,  # for each sign of a new list: a lead-in, indentation, its own style of number, a run-in start
    "deeper_after_prose": 1.4,
    "set_as_parent": 1.0,
    "parent_in_other_paragraph": 1.5,  # for a list that starts inside a line
    "headless_head": 3.0,  # a listed record that has no parent, but a list under it, is likelier a head
    # The parent, in either
    "wrong_raised_figure": 2.0,
    "born_too_soon": 2.0,
    "born_too_late": 1.0,
    # A list with no head
    "headless": 5.0,
    "headless_after_prose": 2.5,
    "headless_midway": 3.0,
    "opens_text": 1.0,
    "lone": 3.2,  # for a listed record that opens the text; paid back when another joins its list
    # Standing at the top
    "head_after_lead_in": 3.5,
    "head_after_empty_lead_in": 1.0,  # in its place, for a line that is set like the last head or has its own lead-in
    "out_of_order": 1.2,
    "set_as_last_head": 0.0,
}

_COSTS = row_type("", " ".join(PRIORS))


def weights_of(costs: Mapping[str, float]) -> Array:
    """The costs in the order of `PRIORS`, which also gives those that are missing."""
    return np.array([costs.get(name, prior) for name, prior in PRIORS.items()])


def by_name(weights: Array) -> Row:
    """The weights as a row, in which a kernel can read each by its name."""
    return weights.astype(np.float32).view(_COSTS)[0]
