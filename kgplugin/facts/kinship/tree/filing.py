"""Entries under keys, so that the few that matter to a choice are found without a search."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from kgplugin.facts.kinship.tree.entries import START, Entry


class Files:
    """Each key has its entries in the order of the book."""

    def __init__(self) -> None:
        self._filed: dict[Hashable, list[Entry]] = defaultdict(list)

    def add(self, entry: Entry, keys: Iterable[Hashable]) -> None:
        for key in keys:
            entries = self._filed[key]
            if entries and entries[-1].start > entry.start:
                insort(entries, entry, key=START)
            else:
                entries.append(entry)

    def remove(self, entry: Entry, keys: Iterable[Hashable]) -> None:
        for key in keys:
            entries = self._filed[key]
            del entries[bisect_left(entries, entry.start, key=START)]

    def all(self, key: Hashable) -> Sequence[Entry]:
        return self._filed.get(key, ())

    def before(self, key: Hashable, offset: float, most: int | None = None) -> list[Entry]:
        """Those that start before an offset, or the last so many of them."""
        entries = self._filed.get(key, [])
        end = bisect_left(entries, offset, key=START) if entries and entries[-1].start >= offset else len(entries)
        return entries[max(0, end - most) if most else 0 : end]

    def after(self, key: Hashable, offset: int, most: int) -> list[Entry]:
        entries = self._filed.get(key, [])
        first = bisect_left(entries, offset + 1, key=START)
        return entries[first : first + most]
