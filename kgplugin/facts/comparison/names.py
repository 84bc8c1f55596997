"""How well two names agree, allowing for short forms, other spellings and OCR errors. Words come from `word_key`."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import product

from rapidfuzz.distance import Indel, Levenshtein

from kgplugin.languages import classed

Words = tuple[str, ...]

SAME_NAME, ALIKE_NAME, SAME_INITIAL = 3, 2, 1
"""What `compare_given` gives for one given name."""
_RUN_TOGETHER = {"rn": "m", "tt": "n", "ri": "n", "cl": "d", "ii": "u", "vv": "w"}
SHARED_LETTERS, FEW_LETTERS = 0.65, 0.4
"""The share of two words' letters, in order, from which one may be the other badly misread, or faintly like it."""


class Fit(IntEnum):
    DIFFERENT = 0
    FAINT = 1
    """A known given name, and an unknown word that begins like it."""
    UNKNOWN = 2
    ELSEWHERE = 3
    """As a second given name, or as a married name."""
    INITIAL = 4
    GARBLED = 5
    ALIKE = 6
    """An abbreviation, a pet name, another spelling or a slight misreading."""
    SAME = 7
    WHOLE = 8
    """Given name and surname both."""


_FIRST_WEIGHTS = {Fit.SAME: SAME_NAME, Fit.ALIKE: ALIKE_NAME, Fit.INITIAL: SAME_INITIAL}
_LATER_WEIGHTS = {Fit.SAME: 2, Fit.ALIKE: 1.5, Fit.INITIAL: 1}


@lru_cache(maxsize=1 << 16)
def compare_words(one: str, other: str) -> Fit:
    short, long = sorted((one, other), key=len)
    if len(short) <= 1:
        return Fit.INITIAL if one == other or (short and long.startswith(short)) else Fit.DIFFERENT
    if one == other:
        return Fit.SAME
    known = classed("names", "given")
    both_known = short in known and long in known
    if both_known and (known[short] != known[long] or short[0] != long[0]):
        return Fit.DIFFERENT  # Augustus and Augusta, Harry and Larry
    if (len(short) >= 4 and long.startswith(short) and short not in known) or _outline(short) == _outline(long):
        return Fit.ALIKE
    allowed = 0 if len(long) < 4 else 1 if len(long) < 7 or both_known else 2
    if Levenshtein.distance(short, long, score_cutoff=allowed) <= allowed:
        return Fit.ALIKE
    # Two real names are no misreading of each other, and twins often have names that are much alike.
    return Fit.DIFFERENT if both_known or Indel.normalized_similarity(one, other) < SHARED_LETTERS else Fit.GARBLED


@lru_cache(maxsize=1 << 16)
def _outline(word: str) -> str:
    """With the letters that OCR runs together or doubles made the same."""
    return re.sub(r"(.)\1", r"\1", re.sub("|".join(_RUN_TOGETHER), lambda pair: _RUN_TOGETHER[pair[0]], word))


@lru_cache(maxsize=1 << 17)
def best_fit(one: Words, other: Words) -> Fit:
    """Of any word of one with any of the other."""
    return max((compare_words(*pair) for pair in product(one, other)), default=Fit.UNKNOWN)


@lru_cache(maxsize=1 << 16)
def compare_given(one: Words, other: Words) -> float:
    """The evidence that two lists of given names are one person's: 3 for one same name, below 0 if they differ."""
    if not one or not other:
        return 0
    if (first := _FIRST_WEIGHTS.get(compare_words(one[0], other[0]))) is None:
        short, long = sorted((one, other), key=len)
        shared = sum(len(word) > 1 and best_fit((word,), long) >= Fit.ALIKE for word in short)
        return 0.5 if shared == len(short) else -1 if shared else -5  # known by a second name, or one was changed
    short, long = sorted((one[1:], other[1:]), key=len)
    return first + sum(max(_LATER_WEIGHTS.get(compare_words(word, name), -2) for name in long) for word in short)


@lru_cache(maxsize=1 << 17)
def fit_of_givens(one: tuple[Words, ...], other: tuple[Words, ...]) -> tuple[Fit, Fit]:
    """Of the first given name and of the others, in the two spellings that agree best."""
    return max((_fit_of_given(*pair) for pair in product(one, other)), default=(Fit.UNKNOWN, Fit.UNKNOWN))


def _fit_of_given(one: Words, other: Words) -> tuple[Fit, Fit]:
    first, known = compare_words(one[0], other[0]), classed("names", "given")
    if first == Fit.DIFFERENT and "".join(one) == "".join(other):  # a space was lost
        return Fit.ALIKE, Fit.UNKNOWN
    if first == Fit.DIFFERENT and compare_given(one, other) > 0:
        return Fit.ELSEWHERE, Fit.UNKNOWN
    if first == Fit.DIFFERENT and one[0][0] == other[0][0] and (one[0] in known) != (other[0] in known):
        first = Fit.FAINT if Indel.normalized_similarity(one[0], other[0]) >= FEW_LETTERS else first
    fewer, more = sorted((one[1:], other[1:]), key=lambda words: (len(words), words))
    return first, min((best_fit((word,), more) for word in fewer), default=Fit.UNKNOWN)
