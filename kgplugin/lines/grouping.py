"""Group the lines that have the same value in a column. A hash table does it in a fraction of `np.unique`'s time."""

import numpy as np

from kgplugin.jit import jit
from kgplugin.lines.tokens import Column


@jit("(i8[::1],)")
def groups_of(values: Column) -> Column:
    """The group of each value, numbered from 0 in the order in which they first occur."""
    size = 2 * len(values) + 1
    firsts, groups, count = np.full(size, -1), np.empty_like(values), 0
    for at, value in enumerate(values):
        slot = value * 2654435761 % size
        while firsts[slot] >= 0 and values[firsts[slot]] != value:
            slot = (slot + 1) % size
        if firsts[slot] < 0:
            firsts[slot], groups[at] = at, count
            count += 1
        else:
            groups[at] = groups[firsts[slot]]
    return groups


def counts(values: Column) -> Column:
    """How often each value occurs."""
    groups = groups_of(values)
    return np.bincount(groups)[groups]


def commonest(values: Column) -> tuple[int, int]:
    """The value that occurs most, and how often."""
    times = counts(values)
    return int(values[times.argmax()]), int(times.max())
