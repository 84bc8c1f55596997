"""The observations as a table for Splink, with how common each name is."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any

import pyarrow as pa

from kgplugin.facts import word_key
from kgplugin.linkage.observations import Observation
from kgplugin.shapes.vocabulary import is_iri
from kgplugin.store.catalogue.nodes import digest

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

    def of(self, names: Iterable[str], rarest: float = RAREST) -> float:
        """The share of the commonest of these names."""
        return max((max(self._counts[name] / self._total, rarest) for name in names), default=UNKNOWN)


def surname_shares(observations: Iterable[Observation]) -> Shares:
    return Shares(person.surnames[0] for person in observations if person.surnames)


def table_of(observations: Sequence[Observation]) -> pa.Table:
    givens = Shares(person.givens[0][0] for person in observations if person.givens)
    surnames, columns = surname_shares(observations), {}

    def add(name: str, type: pa.DataType, value: Callable[..., Any], of: Iterable[Any] = observations) -> None:
        columns[name] = pa.array([value(row) if row else None for row in of], type)

    def given(person: Observation, rarest: float = RAREST_RELATIVE) -> float:
        return givens.of((words[0] for words in person.givens), rarest)

    def whole(person: Observation) -> float:
        return given(person) * surnames.of(person.surnames, RAREST_RELATIVE)

    number, share, text = pa.int32(), pa.float64(), pa.string()
    add("unique_id", number, lambda person: person.index)
    add("given_share", share, lambda person: given(person, RAREST) if person.givens else None)
    add("has_second_name", number, lambda person: 1 if any(len(words) > 1 for words in person.givens) else None)
    add("surname_share", share, lambda seen: surnames.of(seen.surnames) if seen.surnames or seen.married else None)
    for name, kind in (("sex", text), ("era", number), ("number", text), ("child_number", text)):
        add(name, kind, attrgetter(name))
    add("birth_place", text, lambda person: _place(person.stated.get("birthPlace")))
    add("death_place", text, lambda person: _place(person.stated.get("deathPlace")))
    for event in ("birth", "death", "marriage"):
        periods = [getattr(person, event) for person in observations]
        for part in ("year", "month", "day", "first", "last"):
            columns[f"{event}_{part}"] = pa.array([period and getattr(period, part) for period in periods], number)
        add(f"{event}_later", pa.bool_(), lambda period: period.later, periods)
    mothers, partners = [person.mother for person in observations], [person.partners for person in observations]
    add("father_share", share, given, [person.father for person in observations])
    add("mother_share", share, given, mothers)
    add("mother_whole_share", share, whole, mothers)
    add("spouse_share", share, lambda some: max(map(given, some)), partners)
    add("spouse_whole_share", share, lambda some: max(map(whole, some)), partners)
    return pa.table(columns)


def _place(place: str | None) -> str | None:
    """The town alone, since sources differ in what they add to it."""
    if place and is_iri(place):
        return digest(place)  # so that two IRIs are not alike
    return word_key(place.partition(",")[0]) or None if place else None
