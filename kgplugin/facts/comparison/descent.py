"""What descent rules out: nobody is their own ancestor, and nobody who died as a child married."""

from collections.abc import Callable, Iterable
from typing import TypeVar

GROWN = 13
"""The least age at a wedding or at a child's birth."""
GENERATION, OLDEST_PARENT = 30, 80
MOST_ANCESTORS = 40
T = TypeVar("T")


def may_be_parent(born: int | None, died: int | None, child_born: int) -> bool:
    """By the years alone. A father may die before the birth."""
    return (born is None or GROWN <= child_born - born <= OLDEST_PARENT) and (died is None or child_born <= died + 1)


def descends(person: T, ancestor: T, parents_of: Callable[[T], Iterable[T]], generations: int = MOST_ANCESTORS) -> bool:
    """Only the nearest ancestors are looked through."""
    line = [(parent, 1) for parent in parents_of(person)]
    for relative, generation in line:
        if relative is ancestor:
            return True
        if generation < generations and len(line) < MOST_ANCESTORS:
            line += [(parent, generation + 1) for parent in parents_of(relative)]
    return False
