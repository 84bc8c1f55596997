"""A text with some stretches cut out, and the way back from its offsets to those of the whole."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from kgplugin.lists.compiled_loops import Array

_PARTS_WORDS = frozenset("0123456789⁰¹²³⁴⁵⁶⁷⁸⁹")


class BareText(NamedTuple):
    text: str
    cuts: Array
    """Where in `text` something was cut out."""
    shifts: Array
    """How much is missing before the first cut, which is nothing, and after each."""

    @classmethod
    def of(cls, text: str, stretches: Iterable[tuple[int, int]]) -> "BareText":
        """The stretches are in order, and apart. A number between two words leaves a space: John³Tew."""
        pieces, cuts, shifts, done = [], [], [0], 0
        for start, end in stretches:
            between_words = text[start - 1 : start].isalpha() and text[end : end + 1].isupper()
            space = " " * (between_words and not _PARTS_WORDS.isdisjoint(text[start:end]))
            pieces += [text[done:start], space]
            cuts.append(start - shifts[-1] + len(space))
            shifts.append(shifts[-1] + end - start - len(space))
            done = end
        return cls("".join([*pieces, text[done:]]), np.array(cuts, np.int32), np.array(shifts, np.int32))

    def starts(self, offsets: Array) -> Array:
        """The offsets in the whole text, after anything that was cut out just there."""
        return offsets + self.shifts[self.cuts.searchsorted(offsets, "right")]

    def ends(self, offsets: Array) -> Array:
        """The same, before it."""
        return offsets + self.shifts[self.cuts.searchsorted(offsets)]
