"""Which records of a document bear on one another's facts: those of which one seeks a key that the other offers."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

ABOVE, SAME, MENTIONED, COMPARED, CITED = range(5)
"""The sorts of key: the start of a record that others are under or continue; the person of several records; a person
whom other records name; names by which people are compared; and the start of a record that a surname comes from."""

Key = tuple[int, Any]


class Keys(NamedTuple):
    offered: set[Key]
    sought: set[Key]


class Meetings(dict[int, Keys]):
    """The keys of records, by their starts."""

    def __missing__(self, start: int) -> Keys:
        keys = self[start] = Keys({(ABOVE, start)}, set())
        return keys

    def offer(self, start: int, sort: int, value: Hashable) -> None:
        self[start].offered.add((sort, value))

    def seek(self, start: int, sort: int, value: Hashable) -> None:
        self[start].sought.add((sort, value))

    def meet(self, start: int, sort: int, *values: Hashable) -> None:
        for value in values:
            self.offer(start, sort, value)
            self.seek(start, sort, value)


class Neighbours:
    def __init__(self, keys: Iterable[tuple[int, Keys]]) -> None:
        self._keys: dict[int, Keys] = {}
        self._offering: dict[Key, set[int]] = defaultdict(set)
        self._seeking: dict[Key, set[int]] = defaultdict(set)
        self.add(keys)

    def add(self, more: Iterable[tuple[int, Keys]]) -> None:
        """A record keeps any keys that it had, since one neighbour too many does no harm."""
        for start, keys in more:
            known = self._keys.get(start)
            self._keys[start] = Keys(known.offered | keys.offered, known.sought | keys.sought) if known else keys
            for key in keys.offered:
                self._offering[key].add(start)
            for key in keys.sought:
                self._seeking[key].add(start)

    def family(self, starts: Iterable[int]) -> set[int]:
        """These people, those above and under them, and those who name them or whom they name."""
        return self._with(self._with(self._with(starts, SAME), ABOVE, MENTIONED), SAME)

    def siblings(self, starts: Iterable[int]) -> set[int]:
        return self._with(self._sought(self._with(starts, SAME), ABOVE), ABOVE)

    def namesakes(self, starts: Iterable[int]) -> set[int]:
        """These and the people that they are compared with, each with the record above."""
        found = self._with(self._with(self._with(starts, SAME), COMPARED), SAME)
        return found | self._sought(found, ABOVE)

    def ancestors(self, starts: Iterable[int]) -> set[int]:
        """These, those above them to the top, and those that their surnames come from."""
        found = generation = {*starts}
        while generation := self._with(self._sought(generation, ABOVE, CITED), SAME) - found:
            found |= generation
        return found

    def _sought(self, starts: Iterable[int], *sorts: int) -> set[int]:
        return {value for keys in self._keys_of(starts) for sort, value in keys.sought if sort in sorts}

    def _with(self, starts: Iterable[int], *sorts: int) -> set[int]:
        """These, and their neighbours by keys of some sorts."""
        found = {*starts}
        offered = {key for keys in self._keys_of(found) for key in keys.offered if key[0] in sorts}
        sought = {key for keys in self._keys_of(found) for key in keys.sought if key[0] in sorts}
        return found.union(*map(self._seeking.__getitem__, offered), *map(self._offering.__getitem__, sought))

    def _keys_of(self, starts: Iterable[int]) -> Iterator[Keys]:
        return filter(None, map(self._keys.get, starts))
