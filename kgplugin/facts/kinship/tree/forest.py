"""The people and ties that the choices so far have made."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from kgplugin.facts.comparison.names import Words
from kgplugin.facts.kinship.tree.entries import HEAD, IN_PROSE, LISTED, Entry
from kgplugin.facts.kinship.tree.words import known_first_names
from kgplugin.facts.names import FEMALE, MALE

SAME, CHILD, SIBLING, ROOT = "same", "child", "sibling", "root"
LONGEST_LINE, MOST_KEPT = 12, 6
"""The ancestors, and the mentions, spouses or surnames of one person, that are compared."""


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


class Forest:
    def __init__(self) -> None:
        self.person: dict[Entry, Person] = {}
        self.last: Entry | None = None
        """The last entry that is a record."""
        self.last_listed: Entry | None = None
        self.heads: list[Entry] = []
        """The entries that have opened a family."""
        self.in_prose: list[Entry] = []
        """The names in prose since the last list."""
        self.heading: Entry | None = None
        """The X of the last "Children of X"."""
        self.last_named: dict[str, Entry] = {}
        """By a first name, the last entry that has it."""
        self.last_continued: Entry | None = None
        """The line in a list that the last head continued."""

    def parent_by(self, option: Option) -> Person | None:
        if not option.target:
            return None
        target = self.person[option.target]
        return target if option.kind == CHILD else target.parent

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
        self.last_named |= dict.fromkeys(entry.words[:1], entry)
        self.heading = entry if "announced" in entry.signs else self.heading
        if entry.origin == IN_PROSE:
            self.in_prose.append(entry)
            return
        is_successor = entry.is_in_capitals and entry.has_list and option.kind == CHILD
        if (entry.origin == HEAD and option.kind != SIBLING) or option.kind == SAME or is_successor:
            self.heads.append(entry)
        if option.kind == SIBLING or (entry.origin == LISTED and option.kind != SAME):
            above = self.person[entry].parent
            self.heads += [name for name in self.in_prose[-MOST_KEPT:] if self.person[name] is above][-1:]
            self.last_listed = entry
            if option.kind == SIBLING:
                self.in_prose = []
        self.last = entry
