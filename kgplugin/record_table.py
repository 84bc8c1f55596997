"""Records that are found by their starts, and that are revised and compared at the cost of what differs."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING

from kgplugin.differences import differing

if TYPE_CHECKING:
    from kgplugin.records import Record, Span

Rule = Callable[["Record", Mapping[int, "Record"]], "Record | None"]
"""What becomes of a record among others. It may look at the record's parent, and at no other."""


def starts_near(spans: Iterable["Span"], starts: Sequence[int]) -> Iterator[int]:
    """Of the sorted starts of some records, those of the ones that may overlap a span."""
    for start, end in spans:
        yield from starts[max(0, bisect_right(starts, start) - 1) : bisect_left(starts, end)]


class RecordTable(tuple["Record", ...]):
    """A revised table remembers the first one that it came from, and the starts at which it may differ from that."""

    _origin: "RecordTable | None" = None
    _touched: frozenset[int] = frozenset()

    @classmethod
    def of(cls, records: Iterable["Record"]) -> "RecordTable":
        return records if isinstance(records, cls) else cls(sorted(records, key=attrgetter("start")))

    def __reduce__(self) -> tuple[type, tuple[tuple["Record", ...]]]:
        return RecordTable, (tuple(self),)

    @property
    def origin(self) -> "RecordTable":
        return self if self._origin is None else self._origin

    @cached_property
    def at(self) -> dict[int, "Record"]:
        """By their starts, in order. Of two with one start it has the first, and a revised table has only that."""
        return dict(sorted({record.start: record for record in reversed(self)}.items()))

    @cached_property
    def starts(self) -> list[int]:
        return [*self.at]

    def revised(self, changes: Mapping[int, "Record | None"]) -> "RecordTable":
        """With other records at some starts, or none."""
        if not changes:
            return self
        at = self.at.copy()
        for start, record in changes.items():
            if record is None:
                at.pop(start, None)
            else:
                at[start] = record
        at = at if all(start in self.at or start not in at for start in changes) else dict(sorted(at.items()))
        table = RecordTable(at.values())
        table.at, table._origin, table._touched = at, self.origin, self._touched.union(changes)
        return table

    def differing(self, other: "RecordTable") -> set[int]:
        """The starts at which the two have other records, or only one has any."""
        if self.origin is not other.origin:
            return differing(self.at, other.at)
        mine, theirs = self.at.get, other.at.get
        return {at for at in self._touched | other._touched if mine(at) is not theirs(at) and mine(at) != theirs(at)}

    def under(self, starts: Iterable[int]) -> set[int]:
        """The starts of the records that are listed under these."""
        parents = {*starts}
        near = self._touched.union(*(self.origin._lists.get(parent, ()) for parent in parents))
        return {start for start in near if start in self.at and self.at[start].parent in parents}

    def citing(self, span: "Span") -> list[int]:
        """The starts of the records that have inferred a value from within a span."""
        first, last = (bisect_left(self._citations, (offset,)) for offset in span)
        return [start for _, start in self._citations[first:last]]

    def derived(self, rule: Rule) -> "RecordTable":
        if rule not in self._derived:
            if self._origin is None:
                self._derived[rule] = RecordTable(filter(None, (rule(record, self.at) for record in self)))
            else:
                starts = self._touched | self.under(self._touched)
                changes = {start: rule(self.at[start], self.at) if start in self.at else None for start in starts}
                self._derived[rule] = self._origin.derived(rule).revised(changes)
        return self._derived[rule]

    @cached_property
    def _derived(self) -> dict[Rule, "RecordTable"]:
        return {}

    @cached_property
    def _lists(self) -> dict[int | None, list[int]]:
        lists = defaultdict(list)
        for record in self:
            lists[record.parent].append(record.start)
        return lists

    @cached_property
    def _citations(self) -> list[tuple[int, int]]:
        return sorted((field.start, record.start) for record in self for field in record.fields if field.inferred)
