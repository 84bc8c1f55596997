"""The costs of nesting, in log odds: their names, and the prior value of each.

A cost is the weight of one feature of a placement. A feature is either a rule of `rules`, which compares an entry with
its sibling or parent, or a trait of `traits` for a group of choices, such as "opening: after a colon". A bundled
reader carries fitted costs. The fit starts from the priors, and a reader that has only examples uses them as they are.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from kgplugin.lists.kernel import Array, Row, row_type
from kgplugin.lists.nesting.traits import TRAITS

CHOICES = NO_RECORD, TOP, HEADLESS, OPENING, DEEPER, CONTINUING, RESUMING = range(7)
"""What an entry may be: no record; a record at the top; the first of a list under no record, under a record at the
top, or under a listed one; the next of the innermost open list, or of an outer one."""
GROUPS = {
    "record": CHOICES[TOP:],
    "listed": CHOICES[HEADLESS:],
    "headless": (HEADLESS,),
    "opening": (OPENING, DEEPER),
    "deeper": (DEEPER,),
    "continuing": (CONTINUING, RESUMING),
    "resuming": (RESUMING,),
}

RULES = {
    "unlikely_kind": 1.0,  # for each unit by which the start classifier scores the kind below certainty
    # The number, in going on with a list
    "next_number": 0.0,
    "skipped_number": 2.0,
    "wrong_number": 3.0,
    "other_style": 4.5,
    "other_brackets": 0.0,
    "lost_number": 2.0,
    "restart": 6.0,
    "other_generation": 7.0,
    "misread_generation": 1.5,  # beside another number a generation is a Roman numeral, which OCR often gets wrong
    # The layout, in going on with one
    "leaves_paragraph": 3.5,
    "enters_paragraph": 2.5,
    "other_indent": 2.5,
    "past_the_end": 2.5,  # a run-in list has ended after `and`, or at a stronger mark than the one between its entries
    "counted_on": -1.6,  # for each of those four, when the entry has the next number all the same
    "same_indent": 0.0,
    "same_mark": 0.0,
    "same_form": 0.0,
    "same_sentence": 0.0,
    "far_sibling": 0.0,
    "sibling_in_other_paragraph": 0.0,
    "after_lead_in": 3.5,
    "after_prose": 0.7,
    "born_near_sibling": 0.0,
    "born_far_from_sibling": 0.0,
    # Opening one
    "unannounced": 1.0,
    "not_first": 3.0,
    "runs_on": 0.6,  # in place of `not_first`, where the numbers seem to run through the book
    "deeper": 4.5,
    "set_apart": -2.0,  # for each sign of a new list: a lead-in, indentation, its own style of number, a run-in start
    "deeper_after_prose": 1.4,
    "indented": 0.0,
    "flush": 0.0,
    "outdented": 0.0,
    "numbered_as_parent": 0.0,
    "far_parent": 0.0,
    "parent_in_same_sentence": 0.0,
    "parent_in_other_paragraph": 0.0,
    "parent_inside_line": 0.0,
    "headless_head": 3.0,  # a listed record that has no parent, but a list under it, is likelier a head
    # The parent, in either
    "born_too_soon": 0.0,
    "born_in_time": 0.0,
    "born_too_late": 0.0,
    "parent_named": 0.0,
    "other_named": 0.0,
    # A list with no head
    "headless": 5.0,
    "headless_after_prose": 2.5,
    "headless_midway": 3.0,
    "opens_text": 1.0,
    "lone": 3.2,  # for a listed record that opens the text; paid back when another joins its list
    # Standing at the top
    "head_after_lead_in": 3.5,
    "out_of_order": 1.2,
    "next_head": 0.0,
    "set_as_last_head": 0.0,
    "counts_on_from_child": 0.0,
    "after_childless_head": 0.0,
}
PRIORS = (
    RULES
    | {f"{group}: {trait}": 0.0 for group in GROUPS for trait in TRAITS}
    | {"record: log odds": -1.0, "record: listed kind": -0.7}
)
SLOPE, BIAS = "confidence: slope", "confidence: bias"
"""Kept with the costs: the line from the search's log odds of a parent to the real ones."""

_RULES = row_type("", " ".join(RULES))
_MEMBERS = np.array([[choice in members for choice in CHOICES] for members in GROUPS.values()], np.float32)


class Costs(NamedTuple):
    rules: Row
    choices: Array
    """For each entry and choice, the cost of the entry's traits."""

    @classmethod
    def of(cls, weights: Array, traits: Array) -> "Costs":
        """From a weight for each name in `PRIORS`, and the traits of some entries."""
        rules, by_group = np.split(weights.astype(np.float32), [len(RULES)])
        return cls(rules.view(_RULES)[0], traits @ (by_group.reshape(len(GROUPS), -1).T @ _MEMBERS))


def weights_of(costs: Mapping[str, float]) -> Array:
    """The costs in the order of `PRIORS`, which also gives those that are missing."""
    return np.array([costs.get(name, prior) for name, prior in PRIORS.items()])
