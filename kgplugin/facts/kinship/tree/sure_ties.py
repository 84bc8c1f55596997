"""The ties that are sure enough to assert."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from kgplugin.facts.comparison.descent import may_be_parent
from kgplugin.facts.kinship.tree.choice import Choice
from kgplugin.facts.kinship.tree.entries import Entry
from kgplugin.facts.kinship.tree.forest import MOST_KEPT, SAME, SIBLING, Places
from kgplugin.records import SURE

BEYOND_DATES = 0.95
"""The probability from which a tie is trusted above a date or a generation mark that makes it impossible."""


class SureTies:
    def __init__(self) -> None:
        self.same: dict[Entry, Entry] = {}
        """For an entry that continues an earlier one, that one."""
        self.parent: dict[Entry, Entry] = {}
        """For the first entry of a person, an entry of the parent."""
        self.children: dict[Entry, set[Entry]] = defaultdict(set)
        """The other way round."""
        self.first: dict[Entry, Entry] = {}
        self.mentions: dict[Entry, list[Entry]] = {}
        """By a person's first entry, all of them."""
        self._sureness: dict[Entry, float] = {}
        self._likely_parent: dict[Entry, Entry | None] = {}

    def forget(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if parent := self.parent.pop(entry, None):
                self.children[parent].remove(entry)
            self.same.pop(entry, None)
            self.mentions.pop(entry, None)

    def update(self, choices: Sequence[Choice], places: Places) -> set[Entry]:
        """Give the entries whose ties change. The choices are in order: whole sets of siblings and their mentions."""
        entries = [choice.entry for choice in choices]
        before = [*map(self._ties_of, entries)]
        self.forget(entries)
        for choice in choices:
            self._add(choice, places)
        for entry in filter(self.parent.__contains__, entries):
            is_grandchild = entry.under is self.parent[entry] and not entry.is_settled and entry.opening.is_grandchild
            if is_grandchild or (self._sureness[entry] < BEYOND_DATES and self._is_impossible(entry)):
                del self.parent[entry]
            else:
                self.children[self.parent[entry]].add(entry)
        return {entry for entry, ties in zip(entries, before, strict=True) if ties != self._ties_of(entry)}

    def _ties_of(self, entry: Entry) -> object:
        return self.first.get(entry), self.same.get(entry), self.parent.get(entry)

    def _add(self, choice: Choice, places: Places) -> None:
        entry, (kind, target) = choice.entry, choice.option
        parent, sureness = target, choice.parent_probability
        if target and kind in (SAME, SIBLING):
            parent = self._likely_parent[target]
            sureness = sureness if choice.is_decided else min(sureness, self._sureness[target])
        if kind != SAME and entry.under and places.first[entry.under] is places.parent[entry]:
            parent = entry.under
        self._likely_parent[entry], self._sureness[entry] = parent, sureness
        if target and kind == SAME and choice.probability >= SURE * choice.parent_probability >= SURE * SURE:
            self.same[entry] = target
        elif parent and sureness >= SURE:
            self.parent[entry] = parent
        self.first[entry] = self.first[self.same[entry]] if entry in self.same else entry
        self.mentions.setdefault(self.first[entry], []).append(entry)

    def _is_impossible(self, child: Entry) -> bool:
        parent = self.first[self.parent[child]]
        above = next((entry.generation for entry in self.mentions[parent][:MOST_KEPT] if entry.generation), None)
        if above and child.generation and child.generation != above + 1:
            return True
        births, deaths = (self._years(parent, role) for role in ("birth", "death"))
        lives = product(births or (None,), deaths or (None,), self._years(child, "birth"))
        return not all(may_be_parent(born, died, year) for born, died, year in lives)

    def _years(self, person: Entry, role: str) -> list[int]:
        dates = (pair for entry in self.mentions[person][:MOST_KEPT] for pair in entry.dates(role))
        return [date.year for field, date in dates if field.confidence >= SURE and date.qualifier in ("", "about")]
