"""People as a book mentions them, and as they stand once mentions are joined."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from kgplugin.facts.dates import Date
from kgplugin.facts.names import FEMALE, Name, given_key, word_key
from kgplugin.facts.things import Thing
from kgplugin.records import Field
from kgplugin.shapes.vocabulary import KG, PICO, SDO

OBSERVATION, CHILD = PICO + "PersonObservation", KG + "Child"
NAME, SURNAME, SEX, NUMBER = SDO + "name", SDO + "familyName", SDO + "gender", SDO + "identifier"
CHILD_NUMBER = KG + "childNumber"
PARENT, EVENT = SDO + "parent", PICO + "hasLifeEvent"
RECORD, SPOUSE, NAMED = range(3)
"""How a mention comes to be in the book: as a record, as a spouse, or as someone's parent."""
CORRECTED, STATED, MAIDEN, PRINTED, BY_HABIT, OF_NAMED_FATHER, AS_SPOUSE, OF_LIST, AS_PARENT, GUESSED = range(-1, 9)
"""What shows a surname, from the surest down. A mother is often named by her husband's."""
MOST_RELATIVES = 8
"""Parents, spouses or spellings kept for comparing, which bounds the work on a much-mentioned person."""


class Clue(NamedTuple):
    """A surname or a sex, and the field that shows it. The lowest rank is the best."""

    rank: int
    text: str
    field: Field | None
    inferred: bool = True


@dataclass(eq=False, slots=True)
class Marriage:
    thing: Thing
    people: list["Mention"]
    date: Date | None
    place: int
    """The index in `Marriage[2]`."""

    def other(self, mention: "Mention") -> "Mention | None":
        return next((partner for partner in self.people if partner.person is not mention.person), None)


@dataclass(eq=False, slots=True)
class Person:
    """All that the mentions joined so far say."""

    mentions: list["Mention"]
    birth: Date | None
    death: Date | None
    listed: bool
    """Whether one of the mentions is an entry in a list of children."""
    continued: bool
    """Whether one of them is a record of its own."""
    givens: list[tuple[str, ...]] = field(default_factory=list)
    surnames: list[str] = field(default_factory=list)
    sex: Clue | None = None
    surname: Clue | None = None
    parents: list["Mention"] = field(default_factory=list)
    spouses: list["Mention"] = field(default_factory=list)
    apart: list["Mention"] = field(default_factory=list)
    """Mentions that a user has said are someone else."""
    disputed: int | None = None
    """The rank at which clues to the sex disagree. Only a surer one counts then."""
    patronymic: bool = False
    """Whether the family names children after the father's first name, and so hands down no surname."""

    def note_sex(self, clue: Clue) -> None:
        if self.disputed is not None and clue.rank >= self.disputed:
            return
        if not self.sex or clue.rank < self.sex.rank:
            self.sex = clue
        elif clue.rank == self.sex.rank != STATED and clue.text != self.sex.text:
            self.dispute_sex()

    def dispute_sex(self) -> None:
        if self.sex:
            self.disputed = self.sex.rank
            self.sex = None

    def note_surname(self, clue: Clue) -> None:
        if not self.surname or clue.rank < self.surname.rank:
            self.surname = clue
        _add(self.surnames, [word_key(clue.text)])

    def has_middle_name(self, word: str) -> bool:
        return any(word_key(word) in given[1:] for given in self.givens)

    def absorb(self, other: "Person") -> None:
        for mention in other.mentions:
            mention.person = self
        self.mentions += other.mentions
        self.apart += other.apart
        self.birth, self.death = _fuller(self.birth, other.birth), _fuller(self.death, other.death)
        self.listed |= other.listed
        self.continued |= other.continued
        self.patronymic |= other.patronymic
        for one, two in ((self, other), (other, self)):
            # What was taken for a surname is a middle name, as the other mention shows.
            if (clue := one.surname) and clue.rank == BY_HABIT and two.surname and two.has_middle_name(clue.text):
                one.surname = None
        _add(self.givens, other.givens)
        _add(self.surnames, other.surnames)
        self.parents, self.spouses = distinct(self.parents + other.parents), distinct(self.spouses + other.spouses)
        if other.sex:
            self.note_sex(other.sex)
        if other.surname:
            self.note_surname(other.surname)


@dataclass(eq=False, slots=True)
class Mention:
    thing: Thing
    role: int
    person: Person
    printed: str
    name: Name = field(default_factory=Name)
    parents: list["Mention"] = field(default_factory=list)
    marriages: list[Marriage] = field(default_factory=list)
    children: list["Mention"] = field(default_factory=list)
    """Those listed under it."""
    under: "Mention | None" = None
    field: Field | None = None
    """Where the name is printed."""

    @property
    def start(self) -> int:
        """That of its record."""
        return self.thing.record.start

    @property
    def listed(self) -> bool:
        return self.role == RECORD and (self.thing.under is not None or CHILD in self.thing.classes)

    @property
    def is_corrected(self) -> bool:
        """Whether a user has given its name."""
        return bool(self.field and self.field.corrected_by)

    @property
    def sex(self) -> str | None:
        return self.person.sex.text if self.person.sex else None

    @property
    def spouses(self) -> list["Mention"]:
        return [other for marriage in self.marriages if (other := marriage.other(self))]

    def text(self, property: str) -> str:
        return value.text if (value := self.thing.first(property)) else ""

    def take_name(self, name: Name, rank: int) -> None:
        self.name = name
        if name.given:
            _add(self.person.givens, [given_key(name.given)])
        if name.surname:
            is_given = self.is_corrected and (self.role != NAMED or name.married or self.sex != FEMALE)
            rank = CORRECTED if is_given else MAIDEN if name.married else rank
            self.person.note_surname(Clue(rank, name.surname, self.field, False))
        if name.married:
            _add(self.person.surnames, [word_key(name.married)])

    def inherit(self, clue: Clue, rank: int) -> None:
        self.person.note_surname(Clue(rank, clue.text, clue.field))

    def let_go(self) -> None:
        """Break the cycles that it is in, so that it is freed without the collector."""
        del self.person, self.parents, self.marriages, self.children


def mentions_in(things: Iterable[Thing]) -> list[Mention]:
    """The people among the things, each record's before the next one's, with the relatives named beside them."""
    mentions: dict[Thing, Mention] = {}
    for thing in things:
        if OBSERVATION in thing.classes:
            name = thing.first(NAME)
            birth = _date(thing, SDO + "birthDate") or _baptised(thing)
            death = _date(thing, SDO + "deathDate") or _date(thing, KG + "burialDate")
            person = Person([], birth, death, False, False)
            role, printed = RECORD if thing.is_record else SPOUSE, name.text if name and name.field else ""
            mention = mentions[thing] = Mention(thing, role, person, printed, field=name.field if name else None)
            person.mentions.append(mention)
            person.listed = mention.listed
            person.continued = role == RECORD and not person.listed
    marriages: dict[Thing, Marriage] = {}
    for thing, mention in mentions.items():
        for property, other in thing.links:
            if property == PARENT and other in mentions:
                mention.parents.append(mentions[other])
                mentions[other].role = NAMED
            elif property == EVENT:
                if other not in marriages:
                    index = other.key.rpartition("/")[2].partition(".")[2]
                    place = int(index) if index.isdigit() else 1
                    marriages[other] = Marriage(other, [], _date(other, PICO + "eventDate"), place)
                marriages[other].people.append(mention)
                mention.marriages.append(marriages[other])
        if thing.under in mentions:
            mention.under = mentions[thing.under]
            mention.under.children.append(mention)
    for mention in mentions.values():
        if mention.marriages:
            mention.person.spouses = mention.spouses[:MOST_RELATIVES]
    return [*mentions.values()]


def distinct(mentions: Iterable[Mention]) -> list[Mention]:
    """One mention of each person."""
    first: dict[Person, Mention] = {}
    for mention in mentions:
        first.setdefault(mention.person, mention)
    return [*first.values()][:MOST_RELATIVES]


@lru_cache(maxsize=1 << 16)
def in_title_case(name: str) -> str:
    """`McCLISH` as `McClish`, so that a part of a name reads the same wherever the book prints it."""
    return re.sub(r"[^\W\d_a-zß-ÿ]{2,}", lambda run: run[0].capitalize() if run[0].isupper() else run[0], name)


def _date(thing: Thing, property: str) -> Date | None:
    return values[0].date if (values := thing.values.get(property)) else None


def _baptised(thing: Thing) -> Date | None:
    """A baptism tells about when someone was born."""
    date = _date(thing, KG + "baptismDate")
    return date and date._replace(qualifier="about")


def _fuller(one: Date | None, other: Date | None) -> Date | None:
    return other if not one or (other and other.precision > one.precision) else one


def _add(known: list[Any], more: Iterable[Any]) -> None:
    for item in more:
        if item not in known and len(known) < MOST_RELATIVES:
            known.append(item)
