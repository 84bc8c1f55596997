"""A person's sketch in sentences: the life, each marriage, and the children of each. No passage is quoted."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from kgplugin.exports.privacy.living import Privacy
from kgplugin.exports.report.notes import Note, Notes
from kgplugin.exports.report.numbering import Numbering, roman, with_children
from kgplugin.facts.kinship.people import NAME
from kgplugin.facts.names import FEMALE, MALE
from kgplugin.kin.evidence import tie_between
from kgplugin.kin.observations import COUPLE, Citation
from kgplugin.kin.terms import CHILD, step_term
from kgplugin.kin.tree import (
    BAPTISM,
    BIRTH,
    BURIAL,
    DEATH,
    OCCUPATION,
    RESIDENCE,
    WEDDING,
    Family,
    Observed,
    Person,
    alike,
)
from kgplugin.kin.wording import event_of, hedged, in_place, remarks_on

EVENTS = (
    (BIRTH, "birth", "was born", "b."),
    (BAPTISM, "baptism", "was baptised", "bp."),
    (DEATH, "death", "died", "d."),
    (BURIAL, "burial", "was buried", "bur."),
)
"""The properties, the noun, the verb, and its short form in a list of children."""


class Named(NamedTuple):
    """A name as it stands in a sentence. `person` is None for one who is withheld."""

    person: Person | None
    generation: int | None = None
    leads: bool = False
    """Set in small capitals, as each person's is where they are first told of."""
    see: int | None = None
    """The number of the sketch that tells of them."""


Text = list[str | Named | int]
"""Words, names, and the numbers of notes."""


class Child(NamedTuple):
    number: int | None
    numeral: str
    text: Text


class Children(NamedTuple):
    heading: Text
    children: list[Child]
    withheld: int


class Sketch(NamedTuple):
    number: int
    generation: int
    named: Named
    lineage: list[Named]
    paragraphs: list[Text]
    lists: list[Children]
    notes: dict[int, Note]


class Writer:
    def __init__(self, numbering: Numbering, privacy: Privacy) -> None:
        self._numbering, self._privacy, self._notes = numbering, privacy, Notes()
        self._number = 0
        self._cited: list[Citation] = []
        self._remarks: list[str] = []
        self.sources = self._notes.sources
        self.index: dict[Person, set[int]] = {}
        """Everyone who is named, with the sketches that name them."""
        self.withheld: set[Person] = set()
        self._families: set[Family] = set()

    @property
    def families(self) -> int:
        return len(self._families)

    def sketch(self, person: Person) -> Sketch:
        numbering = self._numbering
        self._number, generation = numbering.numbers[person], numbering.generation[person]
        named = self._named(person, generation, leads=True)
        paragraphs: list[Text] = [[" may be alive, and is withheld."]]
        if named.person:
            paragraphs = [self._life(person), *self._marriages(person)]
        lists = [*self._lists(person)]
        lineage = [
            Named(None if self._privacy.withholds(one) else one, numbering.generation[one], see=numbering.numbers[one])
            for one in numbering.lineage(person)
        ]
        return Sketch(self._number, generation, named, lineage, paragraphs, lists, self._notes.take())

    def surnames(self) -> list[tuple[str, list[tuple[Person, list[int]]]]]:
        """The index of names."""
        people = sorted(self.index, key=lambda person: (person.index_key, min(self.index[person])))
        groups = ([*group] for _, group in groupby(people, key=lambda person: person.index_key[:2]))
        return [(group[0].name_parts.surname, [(one, sorted(self.index[one])) for one in group]) for group in groups]

    def _is_shown(self, person: Person) -> bool:
        if self._privacy.withholds(person):
            self.withheld.add(person)
        return person not in self.withheld

    def _named(
        self, person: Person, generation: int | None = None, leads: bool = False, see: int | None = None
    ) -> Named:
        if not self._is_shown(person):
            return Named(None, generation, leads)
        self.index.setdefault(person, set()).add(self._number)
        return Named(person, generation, leads, see)

    def _note(self) -> Text:
        """One for all that has been said since the last."""
        number = self._notes.add(self._cited, self._remarks)
        self._cited, self._remarks = [], []
        return [number] if number else []

    def _cite_name(self, person: Person) -> None:
        for seen in person.observations:
            names = [cited for fact in seen.facts.get(NAME, ()) for cited in fact.citations]
            self._cited += [
                cited for cited in names if any(one.start <= cited.start < one.end for one in seen.entries)
            ] or names[:1]
        if others := [f"“{name.given} {name.surname}".strip() + "”" for name, _ in person.spellings[1:] if name.given]:
            self._remarks.append(f"The name is also given as {' and as '.join(others)}.")

    def _event(self, observed: Observed, properties: tuple[str, str], noun: str) -> str:
        for part, facts in zip(("date", "place"), map(observed.facts, properties), strict=True):
            self._cited += (cited for fact in facts for cited in fact.citations)
            self._remarks += remarks_on(f"{part} of {noun}", facts)
        return str(event_of(observed, properties))

    def _events(self, person: Person, short: bool = False) -> list[str]:
        told = ((brief if short else verb, self._event(person, event, noun)) for event, noun, verb, brief in EVENTS)
        return [f"{verb} {words}" for verb, words in told if words]

    def _values(self, person: Person, property: str, worded: Callable[[str], str] = str) -> list[str]:
        groups = [*alike(person.facts(property))]
        self._cited += (cited for facts in groups for fact in facts for cited in fact.citations)
        return [hedged(facts[0], worded(facts[0].value)) for facts in groups]

    def _parents(self, person: Person) -> Text:
        """As in "daughter of A and B"."""
        parents = [parent for family in person.child_in[:1] for parent in family.partners if self._is_shown(parent)]
        self._cited += filter(None, (tie_between(person, parent) for parent in parents))
        kind = step_term(CHILD, person) + f" ({person.hedge})" * bool(person.hedge)
        return [f"{kind} of ", *_and([self._named(parent) for parent in parents])] if parents else []

    def _life(self, person: Person) -> Text:
        """What follows the name and the lineage."""
        self._cite_name(person)
        parents = [] if person in self._numbering.parent else self._parents(person)
        text: Text = [", ", *parents] if parents else []
        if events := self._events(person):
            text += ["," * bool(parents), f" {_listed(events)}"]
        text += [".", *self._note()]
        homes, trades = self._values(person, RESIDENCE, in_place), self._values(person, OCCUPATION)
        if homes:
            text.append(f" {_pronoun(person)} lived {_listed(homes, '; ')}.")
        if trades:
            text.append(f" {'Occupations' if trades[1:] else 'Occupation'}: {'; '.join(trades)}.")
        return text + self._note()

    def _weddings(self, person: Person) -> Iterator[tuple[str, Person | None]]:
        """When and where, and whom. A marriage is a fact about both partners, so it is withheld with either."""
        marriages = [family for family in person.partner_in if family.is_marriage]
        for number, family in enumerate(marriages, 1):
            if all(map(self._is_shown, family.partners)) and not self._privacy.withholds(family):
                self._families.add(family)
                spouse = family.partner_of(person)
                self._cited += (cited for fact in family.facts(COUPLE)[:1] for cited in fact.citations if not spouse)
                self._cited += filter(None, [tie_between(person, spouse)] if spouse else [])
                doubt = next((f"({seen.hedge})" for seen in family.observations if seen.hedge), "")
                parts = (f"({number})" * (len(marriages) > 1), doubt, self._event(family, WEDDING, "marriage"))
                yield "".join(f" {part}" for part in parts if part), spouse

    def _spouse(self, spouse: Person | None, wedding: str, short: bool = False) -> Text:
        """One who is a descendant too is told of in their own place."""
        if not spouse:
            return [wedding or ", but the spouse is not named"]
        text: Text = [wedding, ", " if wedding[-1:] not in ("", ")") else " "]
        if spouse in self._numbering.generation:
            numbers = self._numbering.numbers
            return [
                *text,
                self._named(spouse, leads=True, see=numbers.get(spouse) or numbers[self._numbering.parent[spouse]]),
            ]
        text.append(self._named(spouse, leads=True))
        if short and (events := self._events(spouse, short)):
            text.append(f" ({'; '.join(events)})")
        if parents := self._parents(spouse):
            text += [", ", *parents]
        return text

    def _marriages(self, person: Person) -> Iterator[Text]:
        for wedding, spouse in self._weddings(person):
            text = [f"{_pronoun(person)} married", *self._spouse(spouse, wedding), ".", *self._note()]
            if spouse and spouse not in self._numbering.generation:
                homes = self._values(spouse, RESIDENCE, in_place)
                if told := self._events(spouse) + [f"lived {_listed(homes, '; ')}"] * bool(homes):
                    text += [f" {spouse.name_parts.given or _pronoun(spouse)} {_listed(told)}.", *self._note()]
            yield text

    def _lists(self, person: Person) -> Iterator[Children]:
        numbering, count = self._numbering, 0
        for family in with_children(person):
            children = [child for child in family.children if child in numbering.generation]
            if not children:
                continue
            self._families.add(family)
            other = family.partner_of(person)
            parents = [self._named(person, numbering.generation[person])]
            parents += [self._named(other)] if other and parents[0].person and self._is_shown(other) else []
            heading: Text = ["Children of " if children[1:] else "Child of ", *_and(parents)]
            if not other and len(person.partner_in) > 1:
                heading.append(
                    f", whose {({MALE: 'mother', FEMALE: 'father'}).get(person.sex, 'other parent')} is not established"
                )
            first = numbering.listed_under[family]
            if first is not person and first in numbering.numbers:
                yield Children([*heading, f": see no. {numbering.numbers[first]}."], [], 0)
                continue
            shown = [child for child in children if self._is_shown(child) or child in numbering.numbers]
            lines = [
                Child(numbering.numbers.get(child), roman(count + place), self._child(child, person, place == 1))
                for place, child in enumerate(shown, 1)
            ]
            count += len(shown)
            yield Children([*heading, ":" if shown else "."], lines, len(children) - len(shown))

    def _child(self, child: Person, parent: Person, is_first: bool) -> Text:
        """One who has a sketch gets only the birth here."""
        named = self._named(child, self._numbering.generation[child] if is_first else None, leads=True)
        if not named.person:
            return [named, "."]
        text: Text = [named, f" ({child.hedge})" * bool(child.hedge)]
        if len(child.child_in) > 1:
            self._remarks.append("The sources differ on the parents.")
        if child in self._numbering.numbers:
            self._cited += filter(None, [tie_between(child, parent)])
            birth = event_of(child, BIRTH)
            self._cited += birth.date.citations if birth.date else ()
            return [*text, f", b. {birth.when}" * bool(birth.date), ".", *self._note()]
        self._cite_name(child)
        clauses: list[Text] = [[event] for event in self._events(child, short=True)]
        clauses += (["m.", *self._spouse(spouse, wedding, short=True)] for wedding, spouse in self._weddings(child))
        clauses += ([f"lived {home}"] for home in self._values(child, RESIDENCE, in_place))
        clauses += ([trade] for trade in self._values(child, OCCUPATION))
        for place, clause in enumerate(clauses):
            text += ["; " if place else ", ", *clause]
        return [*text, ".", *self._note()]


def _pronoun(person: Person) -> str:
    return {MALE: "He", FEMALE: "She"}.get(person.sex) or person.name_parts.given or person.name


def _listed(parts: list[str], between: str = ", ") -> str:
    return f"{between.join(parts[:-1])}{between}and {parts[-1]}" if parts[1:] else "".join(parts)


def _and(names: Iterable[Named]) -> Text:
    text: Text = []
    for name in names:
        text += [" and ", name]
    return text[1:]


def tidied(text: Text) -> Text:
    """Without a full stop after one that ends an abbreviation."""
    kept: Text = []
    for part in filter(None, text):
        last = kept[-1] if kept else ""
        ending = last.person.name if isinstance(last, Named) and last.person and not last.see else last
        if not (part == "." and isinstance(ending, str) and ending.endswith(".")):
            kept.append(re.sub(r"\.\.$", ".", part) if isinstance(part, str) else part)
    return kept
