"""Observations as a table, with the columns that the SQL of the comparisons names."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import attrgetter

import pyarrow as pa

from kgplugin.facts import word_key
from kgplugin.linkage.observations import Observation
from kgplugin.shapes.vocabulary import is_iri
from kgplugin.store.catalogue.nodes import digest


def table_of(observations: Sequence[Observation]) -> pa.Table:
    number, text = pa.int32(), pa.string()
    has: dict[str, Callable[[Observation], object]] = {
        "given": attrgetter("givens"),
        "second_name": lambda person: any(len(words) > 1 for words in person.givens),
        "surname": lambda person: person.surnames or person.married,
        "father": attrgetter("father"),
        "mother": attrgetter("mother"),
        "spouse": attrgetter("partners"),
    }
    columns = {f"has_{name}": pa.array([*map(bool, map(value, observations))]) for name, value in has.items()}
    for name, kind in (("sex", text), ("era", number), ("number", text), ("child_number", text)):
        columns[name] = pa.array([*map(attrgetter(name), observations)], kind)
    for event in ("birth", "death"):
        columns[f"{event}_place"] = pa.array([_place(seen.stated.get(f"{event}Place")) for seen in observations], text)
    for event in ("birth", "death", "marriage"):
        periods = [*map(attrgetter(event), observations)]
        for part in ("year", "month", "day", "first", "last", "later"):
            values = [period and getattr(period, part) for period in periods]
            columns[f"{event}_{part}"] = pa.array(values, pa.bool_() if part == "later" else number)
    return pa.table(columns)


@lru_cache(maxsize=1 << 14)
def _place(place: str | None) -> str | None:
    """The town alone, since sources differ in what they add to it."""
    if place and is_iri(place):
        return digest(place)  # so that two IRIs are not alike
    return word_key(place.partition(",")[0]) or None if place else None
