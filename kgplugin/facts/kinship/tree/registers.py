"""The records that are entries of a register. Their order says nothing of descent, so the tree leaves them alone."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate

from kgplugin.facts.kinship.ties import Guesses
from kgplugin.facts.kinship.tree.entries import HEAD, Paths
from kgplugin.record_table import RecordTable
from kgplugin.records import Record

AROUND, MOSTLY, FEWEST = 10, 0.7, 4
"""A record is in a register if, of those within this many of it, this share and this number tell of one event."""
LONGEST_ENTRY = 400
"""Characters."""


class Register:
    """If the reading has one, it is looked for again when a record has changed in more than the text of its values."""

    def __init__(self, paths: Paths, as_read: Guesses) -> None:
        self._paths, self._records = paths, RecordTable.of(as_read.records)
        self._find()
        self._is_in_book = bool(self._entries)

    def _find(self) -> None:
        self._entries = _register_records(self._records, self._paths)
        self.keys = {str(entry.start) for entry in self._entries}

    def left_out_of(self, guesses: Guesses) -> Guesses:
        old, new = self._records, RecordTable.of(guesses.records)
        self._records = new
        if self._is_in_book and any(_outline(old.at.get(at)) != _outline(new.at.get(at)) for at in old.differing(new)):
            self._find()
        return Guesses(new, guesses.settled, guesses.detached).without(self._entries)

    def under_headings(self, records: RecordTable, detached: Collection[int]) -> RecordTable:
        """An entry whose heading was in doubt gets it back, if a later entry is surely under the same one."""
        guessed = {entry.start: entry.parent for entry in self._entries if entry.parent is not None}
        last = {record.parent: start for start, record in records.at.items()} if guessed else {}
        loose = (record for start in guessed if (record := records.at.get(start)) and record.parent is None)
        return records.revised(
            {
                record.start: record._replace(parent=guessed[record.start])
                for record in loose
                if record.start < last.get(guessed[record.start], 0) and record.start not in detached
            }
        )


def _outline(record: Record | None) -> object:
    return record and (record[:3], record.parent, [(*field[:2], field.inferred) for field in record.fields])


def _register_records(records: Sequence[Record], paths: Paths) -> list[Record]:
    """Those that are in no family's list and head none, amid records of one event each; and their surname headings."""
    records = sorted((record for record in records if record.kind in paths.origins), key=lambda record: record.start)
    lists: dict[int | None, list[Record]] = defaultdict(list)
    for record in records:
        lists[record.parent].append(record)
    headings = {
        head.start: head for head in records if head.start in lists and _is_heading(head, lists[head.start], paths)
    }
    # A name alone, of which the rest was not read, counts neither way.
    records = [
        record
        for record in records
        if record.start not in headings
        and (record.parent is not None or record.start in lists or _roles(record, paths).keys() - {"name", None})
    ]
    is_loose = [record.start not in lists and _is_in_no_family(record, headings, paths) for record in records]
    is_plain = [is_loose[at] and _is_one_event(record, paths) for at, record in enumerate(records)]
    counts = [0, *accumulate(is_plain)]

    def is_dense(first: int, last: int, fewest: float) -> bool:
        first, last = max(0, first), min(len(records), last + 1)
        return counts[last] - counts[first] >= max(fewest, MOSTLY * (last - first))

    def is_amid_entries(at: int) -> bool:
        at_an_end = is_plain[at] and any(is_dense(first, first + AROUND, AROUND) for first in (at - AROUND, at))
        return at_an_end or is_dense(at - AROUND, at + AROUND, FEWEST)

    entries = [record for at, record in enumerate(records) if is_loose[at] and is_amid_entries(at)]
    above = {entry.parent for entry in entries}
    return entries + [heading for start, heading in headings.items() if start in above]


def _roles(record: Record, paths: Paths) -> Counter[str | None]:
    return Counter(paths.role(record.kind, field.path) for field in record.fields if not field.inferred)


def _is_heading(head: Record, listed: list[Record], paths: Paths) -> bool:
    """A name alone, over entries that take their surname from it or name parents of their own."""
    if len(head.fields) != 1:
        return False
    citing = (any(field.start == head.fields[0].start for field in entry.fields) for entry in listed)
    return any(citing) or 2 * sum(_roles(entry, paths)["parent"] == 2 for entry in listed) > len(listed)


def _is_in_no_family(record: Record, headings: dict[int, Record], paths: Paths) -> bool:
    if record.parent is not None:
        return record.parent in headings
    return paths.origins[record.kind] == HEAD or "parent" in _roles(record, paths)


def _is_one_event(record: Record, paths: Paths) -> bool:
    roles = _roles(record, paths)
    is_born = roles["birth"] or roles["baptism"]
    is_life = roles["wedding"] + bool(roles["death"]) > 1 or (is_born and (roles["wedding"] or roles["spouse"]))
    return record.end - record.start <= LONGEST_ENTRY and not is_life and bool(roles.keys() - {"name", None})
