"""The observations of one book as columns that JSON can hold, and back. A relative is given by its row."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from itertools import repeat
from operator import attrgetter
from typing import Any

from kgplugin.facts.comparison.dates import Period
from kgplugin.linkage.observations import Observation

_RELATIVES, _PARENTS = ("parents", "children", "spouses", "partners"), ("father", "mother")
_OF_THE_RUN = ("index", "part", "named")
_VALUES = [field.name for field in fields(Observation) if field.name not in (*_RELATIVES, *_PARENTS, *_OF_THE_RUN)]
_TUPLES: dict[str, Callable[[Any], Any]] = {
    "givens": lambda givens: tuple(map(tuple, givens)),
    **dict.fromkeys(("surnames", "married", "eras", "mentions"), tuple),
    **dict.fromkeys(("birth", "death", "marriage"), Period._make),
}
"""JSON gives lists in their place."""


def columns_of(people: Sequence[Observation]) -> dict[str, list[Any]]:
    """`people` includes the relatives that are no observations."""
    row = {person: number for number, person in enumerate(people)}
    columns = {name: [*map(attrgetter(name), people)] for name in _VALUES}
    columns |= {way: [[row[one] for one in getattr(person, way)] for person in people] for way in _RELATIVES}
    columns |= {way: [row.get(getattr(person, way)) for person in people] for way in _PARENTS}
    return columns | {"named": [row[one] for one in next((person.named for person in people if person.named), ())]}


def from_columns(columns: dict[str, list[Any]], part: int) -> list[Observation]:
    people = [*map(Observation, columns["iri"])]

    def fill(name: str, values: Any) -> None:
        any(map(setattr, people, repeat(name), values))

    for name in _VALUES:
        convert = _TUPLES.get(name)
        fill(name, [None if value is None else convert(value) for value in columns[name]] if convert else columns[name])
    for way in _RELATIVES:
        fill(way, [tuple(map(people.__getitem__, rows)) if rows else () for rows in columns[way]])
    for way in _PARENTS:
        fill(way, [None if row is None else people[row] for row in columns[way]])
    named = [people[row] for row in columns["named"]]
    fill("named", [named if person.mentions else () for person in people])
    fill("part", [part if person.in_book else -1 for person in people])
    return people
