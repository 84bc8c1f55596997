"""What the two sides of many pairs have in common, as people are joined so far. Sparse matrices find it at once."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kgplugin.linkage.observations import Observation
from kgplugin.linkage.ties import surroundings

Indexes = NDArray[np.int64]


class Overlaps:
    def __init__(self, observations: Sequence[Observation]) -> None:
        self._size = len(observations)
        self._surroundings = cache(lambda seen: {one.index for one in surroundings(seen)} - {-1})
        numbers: dict[tuple[int, str], int] = {}
        sources = [
            numbers.setdefault((seen.part, seen.source), len(numbers)) if seen.source else -1 for seen in observations
        ]
        self._sources = self._matrix(np.arange(self._size), np.array(sources))

    def learn(self, people: Sequence[Sequence[Observation]]) -> None:
        """Who is joined. Call it before asking."""
        self._person = np.arange(self._size)
        members = [*chain.from_iterable(people)]
        persons = np.array([person[0].index for person in people for _ in person], np.int64)
        self._person[[seen.index for seen in members]] = persons
        near = [*map(self._surroundings, members)]
        rows = np.fromiter(chain.from_iterable(near), np.int64)
        self._people_near = self._matrix(rows, persons.repeat([*map(len, near)]))
        membership = self._matrix(np.arange(self._size), self._person)
        self._sources_of_people = (membership.T @ self._sources).tocsr()

    def are_one(self, left: Indexes, right: Indexes) -> NDArray[np.bool_]:
        return np.asarray(self._person[left] == self._person[right])

    def share_source(self, left: Indexes, right: Indexes) -> NDArray[np.bool_]:
        """Whether one source has both people."""
        return _intersect(self._sources_of_people, self._person[left], self._person[right])

    def may_be_tied(self, left: Indexes, right: Indexes) -> NDArray[np.bool_]:
        """Whether both are in the surroundings of one linked person."""
        return _intersect(self._people_near, left, right)

    def _matrix(self, rows: Indexes, columns: Indexes) -> Any:
        """A column of -1 is left out."""
        places = rows[columns >= 0], columns[columns >= 0]
        return csr_array((np.ones(len(places[0]), bool), places), shape=(self._size, self._size))


def _intersect(matrix: Any, left: Indexes, right: Indexes) -> NDArray[np.bool_]:
    return np.asarray(np.diff(matrix[left].multiply(matrix[right]).indptr) > 0)
