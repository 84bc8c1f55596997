"""Operations on whole columns of a table of words."""

import numpy as np

from kgplugin.lists.compiled_loops import Array


def key_of(*columns: Array) -> Array:
    """One number for each row of some columns."""
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        key = key * 1000003 + column
    return key


def last_where(where: Array) -> Array:
    """For each place, the last one up to it where something holds."""
    return np.maximum.accumulate(np.where(where, np.arange(len(where)), 0))
