"""How far the names of two observations, and of their relatives, agree. Splink calls these from its SQL."""

from enum import IntEnum
from functools import lru_cache
from itertools import product

from rapidfuzz.distance import Indel

from kgplugin.facts import compare_given, compare_words, names
from kgplugin.languages import classed
from kgplugin.linkage.observations import PARTNERS, Observation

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
    SAME = 7
    WHOLE = 8
    """Given name and surname both."""


_FITS = {names.SAME: Fit.SAME, names.ALIKE: Fit.ALIKE, names.INITIAL: Fit.INITIAL}
Words = tuple[str, ...]


def first_name(one: Observation, other: Observation) -> Fit:
    return _givens(one.givens, other.givens)[0]


def second_names(one: Observation, other: Observation) -> Fit:
    return _givens(one.givens, other.givens)[1]


def surname(one: Observation, other: Observation) -> Fit:
    fit = _best(one.surnames, other.surnames)
    if fit <= Fit.UNKNOWN and (_married_as(one, other) or _married_as(other, one)):
        return Fit.ELSEWHERE
    return fit


def father(one: Observation, other: Observation) -> Fit:
    """By given name alone: his surname has been counted as the child's."""
    fit = _parent(one.father, other.father)
    return Fit.SAME if fit == Fit.WHOLE else fit


def mother(one: Observation, other: Observation) -> Fit:
    return _parent(one.mother, other.mother)


def spouse(one: Observation, other: Observation) -> Fit:
    pairs = product(one.partners[:PARTNERS], other.partners[:PARTNERS])
    return max((_relative(own, its) for own, its in pairs), default=Fit.UNKNOWN)


def _parent(one: Observation | None, other: Observation | None) -> Fit:
    if not one or not other:
        return Fit.UNKNOWN
    fit = _relative(one, other)
    return Fit.UNKNOWN if fit == Fit.DIFFERENT and not (one.sex and other.sex) else fit


def _relative(one: Observation, other: Observation) -> Fit:
    """WHOLE, SAME for the given name alone, INITIAL for any lesser likeness, UNKNOWN or DIFFERENT."""
    first, second = _givens(one.givens, other.givens)
    if first == Fit.DIFFERENT:
        return Fit.DIFFERENT
    last = _best(one.surnames, other.surnames)
    if last == Fit.DIFFERENT:
        return Fit.UNKNOWN if first >= Fit.ALIKE and second != Fit.DIFFERENT else Fit.DIFFERENT
    if second == Fit.DIFFERENT:
        return Fit.UNKNOWN
    if first >= Fit.ALIKE:
        return Fit.WHOLE if last >= Fit.GARBLED else Fit.SAME
    return Fit.UNKNOWN if first == last == Fit.UNKNOWN else Fit.INITIAL


def _married_as(wife: Observation, other: Observation) -> bool:
    """Whether the other bears the wife's married name, and not as a daughter does."""
    if not wife.married or other.sex == names.MALE or other.married:
        return False
    born_to_it = other.listed or (other.father and _best(other.father.surnames, other.surnames) >= Fit.ALIKE)
    return not born_to_it and _best(wife.married, other.surnames) >= Fit.ALIKE


@lru_cache(maxsize=1 << 17)
def _givens(one: tuple[Words, ...], other: tuple[Words, ...]) -> tuple[Fit, Fit]:
    """Of the first given name and of the others, in the two spellings that agree best."""
    return max((_given(own, its) for own, its in product(one, other)), default=(Fit.UNKNOWN, Fit.UNKNOWN))


def _given(one: Words, other: Words) -> tuple[Fit, Fit]:
    first = _word(one[0], other[0])
    if first == Fit.DIFFERENT and "".join(one) == "".join(other):  # a space was lost
        return Fit.ALIKE, Fit.UNKNOWN
    if first == Fit.DIFFERENT and compare_given(one, other) > 0:
        return Fit.ELSEWHERE, Fit.UNKNOWN
    if first == Fit.DIFFERENT and one[0][0] == other[0][0] and _is_known(one[0]) != _is_known(other[0]):
        first = Fit.FAINT if Indel.normalized_similarity(one[0], other[0]) >= FEW_LETTERS else first
    fewer, more = sorted((one[1:], other[1:]), key=lambda words: (len(words), words))
    return first, min((_best((word,), more) for word in fewer), default=Fit.UNKNOWN)


@lru_cache(maxsize=1 << 17)
def _best(one: Words, other: Words) -> Fit:
    return max((_word(own, its) for own, its in product(one, other)), default=Fit.UNKNOWN)


def _word(one: str, other: str) -> Fit:
    if fit := _FITS.get(compare_words(one, other)):
        return fit
    if Indel.normalized_similarity(one, other) < SHARED_LETTERS:
        return Fit.DIFFERENT
    # Two real names are no misreading of each other, and twins often have names that are much alike.
    return Fit.DIFFERENT if _is_known(one) and _is_known(other) else Fit.GARBLED


def _is_known(given: str) -> bool:
    return given in classed("names", "given")
