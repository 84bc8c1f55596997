"""Constrain where records start, from answers: these label a few words, and do not say where their record began."""

from collections.abc import Sequence

import numpy as np

from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.model.tags import EXACTLY, FIRST_KIND, FREE, FURNITURE, GO_ON, INSIDE, NO_RECORD, PROSE
from kgplugin.lists.model.wrapper import Wrapper
from kgplugin.lists.tokens.cue_words import KIN, LINK
from kgplugin.lists.tokens.units import DATE, PART_DATE

NEAR_START = 8
"""A field that opens records, such as a name, is at most this many words into one."""
REACH = 250
LIKELY_RECORD = 0.25


def _would_open(word: Array, after_its_kind: bool) -> bool:
    """Whether a record that began here would have this word in an opening field.

    "A son" or a date is in none. A line may begin with a generation, or with the words that introduce a family.
    """
    may_lead = word["breaks"] and (word["sequence"] or not after_its_kind)
    return bool(not may_lead and word["unit"] not in (DATE, PART_DATE) and word["role"] not in (KIN, LINK))


def constrain_starts(
    wrapper: Wrapper, words: Array, constraints: Array, answers: Sequence[tuple[int, int, bool]], named: Sequence[bool]
) -> Array:
    """Add constraints on starts where the wrapper would contradict an answer.

    An answer is its first word, the move that starts its kind, and whether its first field opens records. A kind
    that is not `named` by the user is left as it is: it may be either what they call a record, or what they do not.
    Give the words of such records that were called prose. They are unwanted, but the wrapper did not misread them.
    """
    starts, unbound = constraints["start"], constraints.copy()
    unbound["start"][starts == NO_RECORD] = FREE
    predictions = wrapper.find_starts(words, unbound)
    opened = np.maximum.accumulate(np.where(predictions["start"] > FURNITURE, np.arange(len(constraints)), 0))
    unwanted = (starts == NO_RECORD) & ~np.array([True] * FIRST_KIND + [*named])[predictions["start"][opened]]
    for at in np.flatnonzero((starts == NO_RECORD) & (predictions["start"] >= FIRST_KIND)).tolist():
        move = predictions["start"][at]
        starts[at] = EXACTLY + (PROSE if named[move - FIRST_KIND] else move)
    for at, move, opens in answers:
        low = max(1, at - REACH)
        opened = low + np.flatnonzero(predictions["start"][low : at + 1] > FURNITURE)
        start = int(opened[-1]) if len(opened) else low
        predicted = int(predictions["start"][start])
        denied = start == at and not opens and predicted >= FIRST_KIND and named[predicted - FIRST_KIND]
        if denied and _would_open(words[at], move in predictions["start"][opened[-2:-1]]):
            starts[at], predictions["start"][at] = INSIDE, GO_ON
            continue
        if opens and at - start > NEAR_START:
            start = at - NEAR_START
            while start < at and starts[start] != FREE:
                start += 1
        elif predicted == move or (predicted >= FIRST_KIND and not named[predicted - FIRST_KIND]):
            starts[start] = EXACTLY + predicted if opens else starts[start]
            continue
        elif predicted < FIRST_KIND and not opens and predictions["p_record"][start] < LIKELY_RECORD:
            records = opened[predictions["start"][opened] >= FIRST_KIND]
            start = int(records[-1]) if len(records) and predictions["start"][records[-1]] == move else start
        p_record = predictions["p_record"][start : at + 1]
        start = start + int(np.argmax(p_record)) if p_record.max() > 0 else at
        between = starts[start:at]
        between[between == FREE] = INSIDE
        starts[start] = EXACTLY + move
    return unwanted
