"""Which pairs are worth scoring.

Each observation has many keys, from its surname alone to its whole name and year of birth, and those that share a key
are a block. Blocks are taken from the smallest up until a budget is spent. So two pages compare nearly everyone, a
large store compares those who share something rare, and the work grows only as fast as the data.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kgplugin.linkage.observations import Observation

LEAST_BUDGET, PAIRS_EACH = 50_000, 12
"""Pairs, counted once for each block that has them."""
NEIGHBOURS = 6
"""Whatever the budget, each member of a specific block is compared with this many of the others."""
LARGEST = 1000

Key = tuple[object, ...]


def candidates(connection: duckdb.DuckDBPyConnection, observations: Sequence[Observation]) -> list[NDArray[np.int32]]:
    """Two columns of indexes, the lesser first. The people of one book are not compared with each other."""
    books = np.array([person.part if person.in_book else -1 - person.index for person in observations], np.int32)
    tables = []
    for keys_of in (_broad, _specific):
        keys = [{hash(key) for key in keys_of(person) if None not in key} for person in observations]
        ids = np.repeat(np.arange(len(observations), dtype=np.int32), [*map(len, keys)])
        columns = {"key": np.fromiter(chain.from_iterable(keys), np.int64, len(ids)), "id": ids, "book": books[ids]}
        tables.append(pa.table(columns | {"specific": np.full(len(ids), keys_of is _specific)}))
    connection.register("keys", pa.concat_tables(tables))
    limits = {"budget": LEAST_BUDGET + PAIRS_EACH * len(observations), "neighbours": NEIGHBOURS, "largest": LARGEST}
    query = Path(__file__).with_name("blocking.sql").read_text("utf-8")
    pairs = connection.sql(query, params=limits).fetchnumpy()
    connection.unregister("keys")
    return [np.asarray(column) for column in pairs.values()]


def _given(person: Observation | None) -> str | None:
    return person.givens[0][0] if person and person.givens else None


def _specific(person: Observation) -> Iterator[Key]:
    """Few people share one of these, unless they are one person."""
    given, father, mother = _given(person), _given(person.father), _given(person.mother)
    for surname in person.surnames[:2] + person.married[:2]:
        yield "born", given, surname, person.birth and person.birth.year
        yield "died", given, surname, person.death and person.death.year
        yield "parents", given, surname, father, mother
        for partner in person.partners[:3]:
            yield "couple", given, surname, _given(partner)
    yield "birthday", given, person.birth[:3] if person.birth and person.birth.day else None


def _broad(person: Observation) -> Iterator[Key]:
    """Each leaves out something that may be misread or missing."""
    given, year, father = _given(person), person.birth and person.birth.year, _given(person.father)
    surnames = person.surnames[:2] + person.married[:2]
    yield "given, year", given, year
    yield "given, parents", given, father, _given(person.mother)
    for words in person.givens[:3]:
        yield "given", words[0]
        for surname in surnames:
            yield "name", words[0], surname
    for period in (person.birth, person.death, person.marriage):
        if period and period.day:
            yield "day", period[:3]
            for surname in surnames:
                yield "surname, day", surname, period[:3]
    for surname in surnames:
        yield "surname", surname
        yield "name, father", given, surname, father
        if year:
            yield "surname, year", surname, year
            yield "name, time", given, surname, year // 8
            yield "name, time", given, surname, (year + 4) // 8
