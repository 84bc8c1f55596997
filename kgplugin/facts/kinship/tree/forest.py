"""The people and ties that the choices so far have made."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from math import inf
from typing import NamedTuple

from kgplugin.facts.comparison.names import Words
from kgplugin.facts.kinship.tree.entries import HEAD, IN_PROSE, LISTED, Entry
from kgplugin.facts.kinship.tree.filing import Files
from kgplugin.facts.kinship.tree.words import known_first_names
from kgplugin.facts.names import FEMALE, MALE

SAME, CHILD, SIBLING, ROOT = "same", "child", "sibling", "root"
LONGEST_LINE, MOST_KEPT = 12, 6
"""The ancestors, and the mentions, spouses or surnames of one person, that are compared."""
IN_SCENE = 12
"""The last heads, and the last names in prose, that a choice can see."""
_FOLLOWS, _NAMED = object(), object()


class Option(NamedTuple):
    """One way to place an entry: as the same person as the target, as its child, as the next in its list, or not."""

    kind: str
    target: Entry | None = None


class Person:
    """What the mentions so far say of someone."""

    def __init__(self, entry: Entry, parent: "Person | None") -> None:
        self.entries, self.parent = [entry], parent
        self.children: list[Entry] = []
        self.birth, self.death = entry.birth, entry.death
        self.is_continued = entry.origin == HEAD

    def add(self, entry: Entry) -> None:
        self.entries = [*self.entries[: MOST_KEPT - 1], entry]
        self.birth, self.death = self.birth or entry.birth, self.death or entry.death
        self.is_continued |= entry.origin != IN_PROSE
        for outdated in ("names", "spouses", "sex", "line", "family_names", "numbers"):
            vars(self).pop(outdated, None)

    @cached_property
    def names(self) -> tuple[Words, ...]:
        return tuple(dict.fromkeys(entry.words for entry in self.entries if entry.words))

    @cached_property
    def spouses(self) -> tuple[Words, ...]:
        return tuple(dict.fromkeys(words for entry in self.entries for words in entry.spouses))[:MOST_KEPT]

    @cached_property
    def sex(self) -> str | None:
        return next((entry.sex for entry in self.entries if entry.sex), None)

    @cached_property
    def numbers(self) -> set[tuple[str, str]]:
        return {pair for entry in self.entries for pair in entry.opening.numbers}

    @property
    def first_names(self) -> Words:
        return tuple(
            dict.fromkeys(name for entry in self.entries for name in (*entry.words[:1], entry.cited_name) if name)
        )

    def _ancestors(self) -> Iterator["Person"]:
        person: Person | None = self
        for _ in range(LONGEST_LINE):
            if person:
                yield person
                person = person.parent

    @cached_property
    def line(self) -> tuple[Words, ...]:
        """The first names of this person, of the parent, and so on up. Above the top, those that the book tells."""
        people = [*self._ancestors()]
        told = (entry.cited_line or [words[0] for words in entry.parents[:1]] for entry in people[-1].entries)
        return (*(person.first_names for person in people), *((name,) for name in max(told, key=len)))

    def generation(self) -> int | None:
        """By the nearest mark in the line."""
        for steps, person in zip(range(3), self._ancestors(), strict=False):
            if marks := [entry.generation for entry in person.entries if entry.generation]:
                return marks[-1] + steps
        return None

    @cached_property
    def family_names(self) -> Words:
        """The surnames that this person's children may bear."""
        surnames: list[str] = []
        for person in self._ancestors():
            surnames += [words[-1] for words in person.spouses if len(words) > 1 and person.sex != MALE]
            if person.sex == FEMALE:
                break
            printed = [entry for entry in person.entries if ends_in_surname(entry.words)]
            surnames += [entry.words[-1] for entry in printed]
            if any(entry.origin != LISTED for entry in printed):
                break
        return tuple(dict.fromkeys(surnames))[-MOST_KEPT:]


def ends_in_surname(words: Words) -> bool:
    return len(words) > 1 and len(words[-1]) > 1 and words[-1] not in known_first_names()


class Scene(NamedTuple):
    """What the entries so far have left open for the next one."""

    last: Entry | None = None
    """The last entry that is a record."""
    last_listed: Entry | None = None
    heads: tuple[Entry, ...] = ()
    """The last entries that have opened a family."""
    in_prose: tuple[Entry, ...] = ()
    """The last names in prose since a list."""
    heading: Entry | None = None
    """The X of the last "Children of X"."""
    last_continued: Entry | None = None
    """The line in a list that the last head continued."""


class Places(Files):
    """Where each entry is placed. A person is given by their first entry."""

    def __init__(self) -> None:
        super().__init__()
        self.first: dict[Entry, Entry] = {}
        self.parent: dict[Entry, Entry | None] = {}

    def mentions(self, person: Entry) -> Sequence[Entry]:
        return self.all((SAME, person))

    def children(self, person: Entry) -> Sequence[Entry]:
        return self.all((CHILD, person))

    def followers(self, target: Entry) -> Sequence[Entry]:
        """The entries whose option has this target."""
        return self.all((_FOLLOWS, target))


class _People(dict[Entry, Person]):
    """As they stand at an offset. Someone is put together from the places when they are first asked for."""

    def __init__(self, places: Places, now: float) -> None:
        self.places, self.now = places, now

    def __missing__(self, entry: Entry) -> Person:
        places, line = self.places, [self.places.first[entry]]
        while (above := places.parent[line[-1]]) and above not in self:
            line.append(above)
        for first in reversed(line):
            parent = places.parent[first]
            person = self[first] = Person(first, self[parent] if parent else None)
            for mention in places.before((SAME, first), self.now)[1:]:
                self[mention] = person
                person.add(mention)
            person.children = [child for child in places.before((CHILD, first), self.now) if child.origin != IN_PROSE]
        return person


class Forest:
    """As it stands before an offset of the text, whatever has been placed after that."""

    def __init__(self, places: Places, now: float = inf, scene: Scene = Scene()) -> None:  # noqa: B008
        self.person = _People(places, now)
        self.last, self.last_listed, self.heads, self.in_prose, self.heading, self.last_continued = scene

    def scene(self) -> Scene:
        return Scene(self.last, self.last_listed, self.heads, self.in_prose, self.heading, self.last_continued)

    def find(self, entry: Entry | None) -> Person | None:
        """Its person, if it has been placed."""
        return self.person[entry] if entry and entry.start < self.person.now else None

    def filed(self, key: Hashable, most: int) -> list[Entry]:
        return self.person.places.before(key, self.person.now, most)

    def last_named(self, first_name: str) -> Entry | None:
        return next(iter(self.filed((_NAMED, first_name), 1)), None)

    def parent_by(self, option: Option) -> Person | None:
        if not option.target:
            return None
        target = self.person[option.target]
        return target if option.kind == CHILD else target.parent

    def keys_of(self, entry: Entry, option: Option) -> list[Hashable]:
        """Those under which an entry that has been placed is to be filed in the places."""
        person = self.person[entry]
        keys: list[Hashable] = [(SAME, person.entries[0]), (_FOLLOWS, option.target)]
        if entry.words:
            keys.append((_NAMED, entry.words[0]))
        if person.parent and person.entries[0] is entry:
            keys.append((CHILD, person.parent.entries[0]))
        return keys

    def place(self, entry: Entry, option: Option) -> None:
        if option.kind == SAME and option.target:
            person = self.person[entry] = self.person[option.target]
            person.add(entry)
            if entry.origin != IN_PROSE and person.entries[0].origin == LISTED:
                self.last_continued = person.entries[0]
        else:
            parent = self.parent_by(option)
            self.person[entry] = Person(entry, parent)
            if parent and entry.origin != IN_PROSE:
                parent.children.append(entry)
        self.person.now = entry.start + 1
        self.heading = entry if "announced" in entry.signs else self.heading
        if entry.origin == IN_PROSE:
            self.in_prose = (*self.in_prose, entry)[-IN_SCENE:]
            return
        is_successor = entry.is_in_capitals and entry.has_list and option.kind == CHILD
        if (entry.origin == HEAD and option.kind != SIBLING) or option.kind == SAME or is_successor:
            self.heads = (*self.heads, entry)[-IN_SCENE:]
        if option.kind == SIBLING or (entry.origin == LISTED and option.kind != SAME):
            above = self.person[entry].parent
            if named := [name for name in self.in_prose[-MOST_KEPT:] if self.person[name] is above]:
                self.heads = (*self.heads, named[-1])[-IN_SCENE:]
            self.last_listed = entry
            if option.kind == SIBLING:
                self.in_prose = ()
        self.last = entry
