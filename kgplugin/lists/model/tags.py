"""The tag set. The decoder picks a move for three things at each word: what starts here, whether a value starts or
goes on, and which path that has.

A `CONSTRAINT` says which moves the labels allow, as a row of `allowed`. The same rows are the targets in training and
bind the decoder in reading, so a reading never contradicts an answer. A `PREDICTION` is what the decoder gives.
"""

from functools import cache

import numpy as np

from kgplugin.lists.compiled_loops import Array, row_type

GO_ON = 0
FURNITURE, PROSE, LEAD_IN, FIRST_KIND = 1, 2, 3, 4
"""What may start at a word. FURNITURE is one line, such as a running head, after which the text goes on."""
NO_VALUE, FIRST_LEAF = 1, 2
"""What a word may be, if it does not GO_ON with a value. A leaf is the last step of a path: the type of a value."""

FREE, INSIDE, NO_RECORD, BREAK, ANY_RECORD, EXACTLY = range(6)
"""Anything; going on, or furniture; no new record; anything but going on; a new record; and `EXACTLY + move`."""

CONSTRAINT = row_type("start value label")
PREDICTION = np.dtype(
    [
        ("start", np.int32),
        ("asked", np.int32),  # whether a start was considered here
        ("p_start", np.float32),
        ("p_record", np.float32),
        ("kind", np.int32),  # the likeliest move that starts a record
        ("p_kind", np.float32),
        ("rival_kind", np.int32),
        ("otherwise", np.int32),  # the likeliest that does not
        ("size", np.int32),  # of the value that starts here, in words
        ("label", np.int32),  # of that value; for a word with none, of the likeliest leaf
        ("rival", np.int32),
        ("p", np.float32),  # the probability that all of this value is right, or that there is none
    ],
    align=True,
)


@cache
def allowed(moves: int) -> Array:
    """For each constraint, which of so many moves it allows."""
    move = np.arange(moves)
    loose = [move >= 0, move <= FURNITURE, move < FIRST_KIND, move != GO_ON, move >= FIRST_KIND]
    return np.vstack([*loose, np.eye(moves, dtype=np.bool_)])
