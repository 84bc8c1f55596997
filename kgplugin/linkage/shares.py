"""How common each name is among the observations."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from kgplugin.linkage.observations import Observation

UNSEEN = 100
"""People taken to exist besides those in the data, so that among five people no name is one in five."""
RAREST = 1e-4
RAREST_RELATIVE = 2e-3
"""Names run in families, so a relative's name says less than its rarity suggests."""
UNKNOWN = 0.05


class Shares:
    """The share of the people who bear each name."""

    def __init__(self, names: Iterable[str]) -> None:
        self._counts = Counter(names)
        self._total = self._counts.total() + UNSEEN

    def of(self, names: Iterable[str]) -> float:
        """The share of the commonest of these names."""
        return max((max(self._counts[name] / self._total, RAREST) for name in names), default=UNKNOWN)


def surname_shares(observations: Iterable[Observation]) -> Shares:
    return Shares(person.surnames[0] for person in observations if person.surnames)


def shares_of(observations: Sequence[Observation]) -> dict[str, NDArray[np.float64]]:
    """The columns that the levels of comparisons name."""
    givens = Shares(person.givens[0][0] for person in observations if person.givens)
    surnames = surname_shares(observations)
    given, surname = cache(lambda names: givens.of(words[0] for words in names)), cache(surnames.of)
    people = [*observations, *{one for seen in observations for one in seen.parents + seen.partners if one.index < 0}]
    row = {person: number for number, person in enumerate(people)}
    own = np.array([[given(person.givens) for person in people], [surname(person.surnames) for person in people]])
    by_given, by_surname = np.maximum(own, RAREST_RELATIVE)

    def commonest(relatives: Sequence[Sequence[Observation]]) -> NDArray[np.float64]:
        """Among each one's relatives: of the given names, and of the whole names."""
        rows = [row[one] for some in relatives for one in some]
        whose = np.arange(len(relatives)).repeat([*map(len, relatives)])
        shares = np.zeros((2, len(relatives)))
        np.maximum.at(shares[0], whose, by_given[rows])
        np.maximum.at(shares[1], whose, by_given[rows] * by_surname[rows])
        return shares

    father, _ = commonest([(person.father,) if person.father else () for person in observations])
    mother, whole_mother = commonest([(person.mother,) if person.mother else () for person in observations])
    spouse, whole_spouse = commonest([person.partners for person in observations])
    return {
        "given_share": own[0],
        "surname_share": own[1],
        "father_share": father,
        "mother_share": mother,
        "mother_whole_share": whole_mother,
        "spouse_share": spouse,
        "spouse_whole_share": whole_spouse,
    }
