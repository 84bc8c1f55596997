"""Which pairs are worth scoring.

Each observation has many keys, from its surname alone to its whole name and year of birth, and those that share a key
are a block. Blocks are taken from the smallest up until a budget is spent. So two pages compare nearly everyone, a
large store compares those who share something rare, and the work grows only as fast as the data.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from kgplugin.linkage.observations import Observation

LEAST_BUDGET, PAIRS_EACH = 50_000, 12
"""Pairs, counted once for each block that has them."""
NEIGHBOURS = 6
"""Whatever the budget, each member of a specific block is compared with this many of the others."""
LARGEST = 1000

Key = tuple[object, ...]


def candidates(connection: duckdb.DuckDBPyConnection, observations: Sequence[Observation]) -> pa.Table:
    """Two columns of indexes, the lesser first. The people of one book are not compared with each other."""
    rows = (
        (hash(key), person.index, person.part if person.in_book else -1 - person.index, specific)
        for person in observations
        for specific, keys in enumerate((_broad(person), _specific(person)))
        for key in set(keys)
        if None not in key
    )
    keys = np.fromiter(rows, [("key", "i8"), ("id", "i4"), ("book", "i4"), ("specific", "?")])
    connection.register("keys", pa.table({name: keys[name].copy() for name in ("key", "id", "book", "specific")}))
    limits = {"budget": LEAST_BUDGET + PAIRS_EACH * len(observations), "neighbours": NEIGHBOURS, "largest": LARGEST}
    query = Path(__file__).with_name("blocking.sql").read_text("utf-8")
    pairs = connection.sql(query, params=limits).to_arrow_table()
    connection.unregister("keys")
    return pairs


def _given(person: Observation | None) -> str | None:
    return person.givens[0][0] if person and person.givens else None


def _specific(person: Observation) -> Iterator[Key]:
    """Few people share one of these, unless they are one person."""
    given = _given(person)
    for surname in (*person.surnames[:2], *person.married[:2]):
        yield "born", given, surname, person.birth and person.birth.year
        yield "died", given, surname, person.death and person.death.year
        yield "parents", given, surname, _given(person.father), _given(person.mother)
        yield from (("couple", given, surname, _given(partner)) for partner in person.partners[:3])
    yield "birthday", given, person.birth[:3] if person.birth and person.birth.day else None


def _broad(person: Observation) -> Iterator[Key]:
    """Each leaves out something that may be misread or missing."""
    given, year = _given(person), person.birth and person.birth.year
    days = [period[:3] for period in (person.birth, person.death, person.marriage) if period and period.day]
    yield from (("given", words[0]) for words in person.givens[:3])
    yield from (("day", day) for day in days)
    yield "given, year", given, year
    yield "given, parents", given, _given(person.father), _given(person.mother)
    for surname in (*person.surnames[:2], *person.married[:2]):
        yield "surname", surname
        yield "surname, year", surname, year
        yield from (("name", words[0], surname) for words in person.givens[:3])
        yield from (("surname, day", surname, day) for day in days)
        yield "name, father", given, surname, _given(person.father)
        yield from (("name, time", given, surname, (year + shift) // 8) for shift in (0, 4) if year)
