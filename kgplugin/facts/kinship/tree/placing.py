"""One pass over a book's entries, in which each makes its choice. After a change, only some choose again.

A choice rests on the scene that the entries before it have left open, on the keys that it looked under, and on the
people that it weighed. When an entry changes or moves, these are due to choose again: the next entry, if the scene
differs, and the later ones that looked at it or under its keys. If its line has changed, so are its descendants, and
those that looked at them.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property

from kgplugin.facts.kinship.tree.candidates import UNDER_A_KEY, keys_of
from kgplugin.facts.kinship.tree.choice import Choice
from kgplugin.facts.kinship.tree.entries import START, Entry
from kgplugin.facts.kinship.tree.finding import Changes
from kgplugin.facts.kinship.tree.forest import SAME, Forest, Places, Scene
from kgplugin.facts.kinship.tree.weighing import Weighing

FAR = 300
"""Entries. Over fewer, it is quicker to go on with a forest than to begin another."""


class Placing:
    def __init__(self, entries: Sequence[Entry], weighing: Weighing) -> None:
        self.weighing, self.places = weighing, Places()
        self.choices: dict[Entry, Choice] = {}
        self._keys: dict[Entry, list[Hashable]] = {}
        self._scenes: dict[Entry, Scene] = {}
        """The scene after each entry."""
        forest = Forest(self.places, 0)
        for entry in entries:
            self._place(weighing.choice(entry, entries, forest), forest)

    def _place(self, choice: Choice, forest: Forest) -> None:
        entry = choice.entry
        forest.place(entry, choice.option)
        person = forest.person[entry]
        self.choices[entry], self._scenes[entry] = choice, forest.scene()
        self.places.first[entry] = person.entries[0]
        self.places.parent[entry] = person.parent.entries[0] if person.parent else None
        self._keys[entry] = forest.keys_of(entry, choice.option) + keys_of(entry, person.parent, self.weighing.uses)
        self.places.add(entry, self._keys[entry])

    @cached_property
    def _lookers(self) -> dict[Hashable, set[Entry]]:
        """By a key or a person's first entry, the entries whose choices have rested on it."""
        lookers: dict[Hashable, set[Entry]] = defaultdict(set)
        for entry in self.choices:
            self._note_looks(entry, lookers)
        return lookers

    def _note_looks(self, entry: Entry, lookers: dict[Hashable, set[Entry]]) -> None:
        choice, scene, places = self.choices[entry], self._scenes[entry], self.places
        seen = [entry.before, entry.under, *(option.target for option in choice.options)]
        if len(choice.options) > 1:
            seen += [scene.heading, *scene.heads[-2:]]
        people = {person for at in seen if at in places.first for person in (places.first[at], places.parent[at])}
        for looked_at in (*people, *choice.looked_under):
            lookers[looked_at].add(entry)

    def lookers_at(self, entry: Entry) -> set[Entry]:
        """The entries whose choices have rested on its person."""
        return self._lookers.get(self.places.first.get(entry), set())

    def lookers_under(self, keys: Iterable[Hashable], entry: Entry) -> Iterator[Entry]:
        """The later entries that would find it there."""
        for key in keys:
            later = self.places.after(key, entry.start, UNDER_A_KEY)
            last = later[-1].start if len(later) == UNDER_A_KEY else None
            for looker in self._lookers.get(key, ()):
                if entry.start < looker.start and (last is None or looker.start <= last):
                    yield looker

    def keys_of(self, entry: Entry) -> Sequence[Hashable]:
        return self._keys.get(entry, ())

    def update(self, entries: Sequence[Entry], changes: Changes, others_due: Iterable[Entry]) -> set[Entry]:
        """Give the entries that have chosen again, with those that they were placed by."""
        lookers, due, touched, passed_on = self._lookers, bytearray(len(entries) + 1), set[Entry](), set[Entry]()

        def make_due(others: Iterable[Entry], after: int = -1) -> None:
            for other in others:
                if other.start > after and other.is_among(entries):
                    due[other.index] = True

        def unsettle(entry: Entry, is_lineal: bool) -> None:
            """Make due all that rests on its present place."""
            for person in filter(None, (self.places.first[entry], self.places.parent[entry])):
                make_due(lookers.get(person, ()), entry.start)
            for descendant in self._descendants(self.places.first[entry], passed_on) if is_lineal else ():
                make_due((*self.places.mentions(descendant), *lookers.get(descendant, ())), entry.start)

        make_due((*others_due, *changes.revised))
        for entry in changes.gone:
            unsettle(entry, is_lineal=True)
            make_due(self.lookers_under(self._keys[entry], entry))
            due[bisect_right(entries, entry.start, key=START)] = True
        for entry in changes.gone:
            touched.update(filter(None, [self.choices.pop(entry).option.target]))
            self.places.remove(entry, self._keys.pop(entry))
            del self._scenes[entry], self.places.first[entry], self.places.parent[entry]

        forest, done = Forest(self.places, 0), 0
        while (index := due.find(True, done, len(entries))) >= 0:
            if index - done > FAR:
                last = entries[index - 1]
                forest, done = Forest(self.places, last.start + 1, self._scenes[last]), index
            for passed in entries[done:index]:
                forest.place(passed, self.choices[passed].option)
            entry, done = entries[index], index + 1
            old, keys, scene = self.choices.get(entry), self._keys.get(entry, []), self._scenes.get(entry)
            was_moved, choice = entry in self.weighing.moved, self.weighing.choice(entry, entries, forest)
            is_moved = not old or self._place_of(entry) != _place_by(choice, forest)
            is_changed = is_moved or entry in changes.revised or was_moved != (entry in self.weighing.moved)
            if old and is_changed:
                unsettle(entry, is_moved or entry in changes.renamed)
            self.places.remove(entry, keys)
            self._place(choice, forest)
            self._note_looks(entry, lookers)
            if is_moved:
                unsettle(entry, is_lineal=True)
            new_keys = {*keys} | {*self._keys[entry]} if is_changed else {*keys} ^ {*self._keys[entry]}
            make_due(self.lookers_under(new_keys, entry))
            due[done] |= is_changed or scene != self._scenes[entry]
            touched.update(filter(None, (entry, old.option.target if old else None)))
        return touched - changes.gone

    def _place_of(self, entry: Entry) -> tuple[Entry, Entry | None]:
        return self.places.first[entry], self.places.parent[entry]

    def _descendants(self, person: Entry, known: set[Entry]) -> Iterator[Entry]:
        """The person and all below who are not yet in `known`, to which they are added."""
        waiting = [person]
        for descendant in waiting:
            if descendant not in known:
                known.add(descendant)
                waiting += self.places.children(descendant)
                yield descendant


def _place_by(choice: Choice, forest: Forest) -> tuple[Entry, Entry | None]:
    """The first entry of the person that a choice makes its entry, and that of the parent."""
    kind, target = choice.option
    parent = forest.parent_by(choice.option)
    first = forest.person[target].entries[0] if target and kind == SAME else choice.entry
    return first, parent.entries[0] if parent else None
