"""How far the names of two observations, and of their relatives, agree."""

from itertools import product

from kgplugin.facts.comparison.names import Fit, best_fit, fit_of_givens
from kgplugin.facts.names import MALE
from kgplugin.linkage.observations import PARTNERS, Observation


def first_name(one: Observation, other: Observation) -> Fit:
    return fit_of_givens(one.givens, other.givens)[0]


def second_names(one: Observation, other: Observation) -> Fit:
    return fit_of_givens(one.givens, other.givens)[1]


def surname(one: Observation, other: Observation) -> Fit:
    fit = best_fit(one.surnames, other.surnames)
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
    return max((_relative(first, second) for first, second in pairs), default=Fit.UNKNOWN)


def _parent(one: Observation | None, other: Observation | None) -> Fit:
    if not one or not other:
        return Fit.UNKNOWN
    fit = _relative(one, other)
    return Fit.UNKNOWN if fit == Fit.DIFFERENT and not (one.sex and other.sex) else fit


def _relative(one: Observation, other: Observation) -> Fit:
    """WHOLE, SAME for the given name alone, INITIAL for any lesser likeness, UNKNOWN or DIFFERENT."""
    first, second = fit_of_givens(one.givens, other.givens)
    if first == Fit.DIFFERENT:
        return Fit.DIFFERENT
    last = best_fit(one.surnames, other.surnames)
    if last == Fit.DIFFERENT:
        return Fit.UNKNOWN if first >= Fit.ALIKE and second != Fit.DIFFERENT else Fit.DIFFERENT
    if second == Fit.DIFFERENT:
        return Fit.UNKNOWN
    if first >= Fit.ALIKE:
        return Fit.WHOLE if last >= Fit.GARBLED else Fit.SAME
    return Fit.UNKNOWN if first == last == Fit.UNKNOWN else Fit.INITIAL


def _married_as(wife: Observation, other: Observation) -> bool:
    """Whether the other bears the wife's married name, and not as a daughter does."""
    if not wife.married or other.sex == MALE or other.married:
        return False
    born_to_it = other.listed or (other.father and best_fit(other.father.surnames, other.surnames) >= Fit.ALIKE)
    return not born_to_it and best_fit(wife.married, other.surnames) >= Fit.ALIKE
