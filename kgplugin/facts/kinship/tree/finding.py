"""Find the entries of a text: one for each record of a person, and one for each name in prose that may head a family.

An entry stays the same object while its record is corrected, so the choices that name it hold.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from kgplugin.differences import differing
from kgplugin.documents import clean
from kgplugin.facts.kinship.ties import Guesses, Overlaps
from kgplugin.facts.kinship.tree.entries import HEAD, IN_PROSE, LIKELY, LISTED, START, Entry, Paths
from kgplugin.facts.kinship.tree.openings import is_grandparent
from kgplugin.facts.kinship.tree.prose import ProseName, heads_inside, names_in, signs_of
from kgplugin.facts.kinship.tree.words import name_words
from kgplugin.record_table import RecordTable, starts_near
from kgplugin.records import Field, Record, Span

REACH = 40
"""The characters past the start of a head in which a name is looked for, if the reader found none."""
LONGEST_LIFE, HEADING = 15_000, 300
"""The characters before a list in which its parent is looked for, and those before any entry for a heading."""


class Changes(NamedTuple):
    revised: set[Entry]
    """Those that are new, or are not as they were."""
    renamed: set[Entry]
    """Those of them that hand down something else to their descendants."""
    gone: set[Entry]


class _Place(NamedTuple):
    """Where a record stands among the others, which are given by their starts."""

    origin: str
    room: Span
    under: int | None
    before: int | None
    has_list: bool


class Finder:
    def __init__(self, text: str, paths: Paths) -> None:
        self._text, self._paths = text, paths
        self._names_in, self._heads_inside = cache(partial(names_in, text)), cache(partial(heads_inside, text))
        self.entries: list[Entry] = []
        """In the order of the book."""
        self.at: dict[int, Entry] = {}
        """The same, by their starts."""
        self.corrected: set[Entry] = set()
        """The entries that are not as they were read, or are gone."""
        self._guesses, self._records = Guesses(()), RecordTable()
        self._places: dict[int, _Place] = {}
        self._prose: dict[int, tuple[ProseName, Span]] = {}
        self._first_names: frozenset[str] | None = None
        """Those that the lists use more than once, as they were read."""
        self._known: dict[tuple[int, bool], Entry] = {}
        self._made_from: dict[Entry, object] = {}
        self._as_read: dict[Entry, object] = {}

    def read(self, as_read: Guesses) -> list[Entry]:
        """Begin on a reading, with whatever is known of the text from earlier ones."""
        self._first_names = None
        self.update(as_read, is_rearranged=True)
        self._as_read, self.corrected = dict(self._made_from), set()
        return self.entries

    def update(self, guesses: Guesses, is_rearranged: bool = False) -> Changes:
        """Nothing is looked for in the passages that a user has settled."""
        old, records, changes = self._records, RecordTable.of(guesses.records), Changes(set(), set(), set())
        due = old.differing(records) | ({*guesses.detached} ^ {*self._guesses.detached})
        is_rearranged |= any(_outline(old.at.get(start)) != _outline(records.at.get(start)) for start in due)
        if is_rearranged:
            places = self._placed([record for record in records.at.values() if record.kind in self._paths.origins])
            due, self._places = due | differing(self._places, places), places
        if spans := {*guesses.settled} ^ {*self._guesses.settled}:
            due.update(starts_near(spans, [*self._places]), starts_near(spans, sorted(self._prose)))
        self._guesses, self._records, is_settled = guesses, records, Overlaps(guesses.settled)
        for start in filter(self._places.__contains__, due):
            before = None if is_rearranged else _bearing_on_prose(self.at[start])
            self._find_in_record(records.at[start], is_settled, changes)
            is_rearranged = is_rearranged or before != _bearing_on_prose(self.at[start])
        if is_rearranged:
            prose = dict(self._in_prose([self.at[start] for start in self._places]))
            due, self._prose = due | differing(self._prose, prose), prose
        for start in (start for start in due if start not in self._places):
            self._find_in_prose(start, is_settled, changes)
        if is_rearranged or changes.gone or len(self.at) != len(self.entries):
            self.entries = sorted(self.at.values(), key=START)
            for index, entry in enumerate(self.entries):
                entry.index = index
        for entry in changes.revised | changes.gone:
            is_as_read = self._as_read.get(entry) == self._made_from.get(entry)
            (self.corrected.discard if is_as_read else self.corrected.add)(entry)
        return changes

    def _placed(self, records: Sequence[Record]) -> dict[int, _Place]:
        starts = {record.start for record in records}
        with_lists = {record.parent for record in records if record.parent != record.start}
        next_starts = [record.start for record in records[1:]] + [len(self._text)]
        last: dict[tuple[int | None, int | None], int] = {}
        places, last_end = {}, 0
        for record, next_start in zip(records, next_starts, strict=False):
            start, parent, before = record.start, record.parent, None
            origin = self._paths.origins[record.kind] if parent is None else LISTED
            if origin == LISTED:
                key = parent, record.list if parent is None else None
                before, last[key] = last.get(key), start
            under = parent if parent in starts and parent != start else None
            places[start] = _Place(origin, (min(last_end, start), next_start), under, before, start in with_lists)
            last_end = record.end
        return places

    def _entry(self, start: int, is_in_prose: bool = False) -> Entry:
        if (start, is_in_prose) not in self._known:
            self._known[start, is_in_prose] = Entry(self._text, start)
        return self._known[start, is_in_prose]

    def _find_in_record(self, record: Record, is_settled: Overlaps, changes: Changes) -> None:
        text, paths, (origin, room, under, before, has_list) = self._text, self._paths, self._places[record.start]
        fields: dict[str, list[Field]] = {}
        for field in record.fields:
            role = paths.role(record.kind, field.path)
            if role == "parent" and not is_settled(field[1:3]) and is_grandparent(text, field.start):
                role = "grandparent"
            if role and (field.confidence >= LIKELY or role == "name") and 0 <= field.start < field.end <= len(text):
                fields.setdefault(role, []).append(field)
        settled, detached = is_settled(record[:2]), origin == LISTED and record.start in self._guesses.detached
        if origin == HEAD and "name" not in fields and record.kind in paths.name_of and not settled:
            names = self._names_in((record.start, min(record.end + REACH, room[1], record.start + 2 * REACH)))
            fields["name"] = [Field(paths.name_of[record.kind], *name.span, LIKELY) for name in names[:1]]
        entry, made_from = self._entry(record.start), (record, fields, self._places[record.start], settled, detached)
        if self._is_revised(entry, made_from, changes):
            heritage = entry.heritage if entry in self._made_from else None
            entry.describe(record, origin, fields, room)
            entry.under, entry.before = (None if at is None else self._entry(at) for at in (under, before))
            entry.has_list, entry.is_settled, entry.is_detached = has_list, settled, detached
            entry.signs = signs_of(text, entry.span) if entry.name and origin == HEAD else ()
            if heritage and heritage != entry.heritage:
                changes.renamed.add(entry)
            self._made_from[entry] = made_from

    def _find_in_prose(self, start: int, is_settled: Overlaps, changes: Changes) -> None:
        entry, kind = self._entry(start, is_in_prose=True), self._paths.head
        if not kind or start not in self._prose or is_settled(self._prose[start][0].span):
            self._remove(start, changes)
        elif self._is_revised(entry, self._prose[start], changes):
            name, room = self._made_from[entry] = self._prose[start]
            field = Field(self._paths.name_of[kind], *name.span)
            entry.describe(Record(*name.span, kind, (field,)), IN_PROSE, {"name": [field]}, room)
            entry.signs = name.signs

    def _is_revised(self, entry: Entry, made_from: object, changes: Changes) -> bool:
        if self._made_from.get(entry) == made_from:
            return False
        if self.at.get(entry.start) is not entry:
            self._remove(entry.start, changes)
        self.at[entry.start] = entry
        changes.revised.add(entry)
        return True

    def _remove(self, start: int, changes: Changes) -> None:
        if entry := self.at.pop(start, None):
            del self._made_from[entry]
            changes.gone.add(entry)

    def _in_prose(self, entries: list[Entry]) -> Iterator[tuple[int, tuple[ProseName, Span]]]:
        """Before a list that may have lost its head, any name that stands out. Elsewhere, only "Children of X"."""
        uses = Counter(entry.words[0] for entry in entries if entry.words and entry.origin == LISTED)
        if self._first_names is None:
            self._first_names = frozenset(word for word, count in uses.items() if count > 1 and len(word) > 2)
        first_names, wanted_from = self._first_names, len(self._text)
        for earlier, entry in reversed([*zip([None, *entries], entries, strict=False)]) if uses else ():
            start, end = max(earlier.record.end, earlier.span[1]) if earlier else 0, entry.start
            if _may_lack_a_head(entry, earlier):
                wanted_from = end - LONGEST_LIFE
            elif entry.origin == LISTED and entry.before:
                wanted_from = len(self._text)
            is_wanted = wanted_from < end
            names = self._heads_inside((earlier.span[1], start), first_names) if earlier else []
            if end - start > 8:
                passage = max(start, wanted_from if is_wanted else end - HEADING), end
                names = names + self._names_in(passage, first_names, only_announced=not is_wanted)
            for name in names:
                room = (start if name.span[0] >= start or not earlier else earlier.span[1]), end
                if name_words(clean(self._text[slice(*name.span)])):
                    yield name.span[0], (name._replace(signs=(*name.signs, *["last"] * (name is names[-1]))), room)


def _outline(record: Record | None) -> object:
    return record and (record.end, record.kind, record.parent, record.list)


def _bearing_on_prose(entry: Entry) -> object:
    return entry.span, bool(entry.words), entry.record.parent_confidence


def _may_lack_a_head(entry: Entry, earlier: Entry | None) -> bool:
    if not earlier:
        return True
    if entry.origin != LISTED:
        return "announced" in entry.signs and not entry.opening.numbers
    if entry.before:
        starts_again = any(value == "1" for _, value in entry.opening.label_numbers)
        return starts_again or entry.record.start - earlier.record.end > 60 > entry.record.parent_confidence * 65
    under = entry.under
    return not (under is earlier and under.words and entry.record.start - under.record.end < 60)
