"""Observations become a tree: one person for each that is linked, and one family for each couple."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from kgplugin.facts import Date, Name, parse_date
from kgplugin.facts.kinship.people import SEX
from kgplugin.facts.names import word_key
from kgplugin.facts.spellings import attestation
from kgplugin.kin.observations import Fact, Observation
from kgplugin.shapes.paths import folded
from kgplugin.shapes.vocabulary import KG, PICO, SDO

BIRTH, BAPTISM = (SDO + "birthDate", SDO + "birthPlace"), (KG + "baptismDate", KG + "baptismPlace")
DEATH, BURIAL = (SDO + "deathDate", SDO + "deathPlace"), (KG + "burialDate", KG + "burialPlace")
WEDDING = (PICO + "eventDate", PICO + "eventPlace")
RESIDENCE, OCCUPATION = SDO + "homeLocation", SDO + "hasOccupation"


@dataclass(eq=False, slots=True)
class Observed:
    observations: list[Observation] = field(default_factory=list)

    @property
    def properties(self) -> set[str]:
        return {property for seen in self.observations for property in seen.facts}

    def facts(self, property: str) -> Sequence[Fact]:
        if len(self.observations) == 1:
            return self.observations[0].facts.get(property, ())
        return [fact for seen in self.observations for fact in seen.facts.get(property, ())]

    def dates(self, *events: tuple[str, str]) -> list[Date]:
        return [fact.date for event in events for fact in self.facts(event[0]) if fact.date]


@dataclass(eq=False, slots=True)
class Person(Observed):
    iri: str = ""
    sex: str = ""
    """Empty, "Male" or "Female"."""
    child_in: list["Family"] = field(default_factory=list)
    partner_in: list["Family"] = field(default_factory=list)

    @property
    def parents(self) -> list["Person"]:
        """The father first. More than two, if books disagree."""
        return [*dict.fromkeys(parent for family in self.child_in for parent in family.partners)]

    @property
    def hedge(self) -> str:
        """What a book says against the tie to the parents, such as "adopted"."""
        return next((seen.hedge for seen in self.observations if seen.hedge), "")

    @property
    def spellings(self) -> list[tuple[Name, list[Observation]]]:
        """Each among the books, case and punctuation aside. First a corrected one, or else the best attested."""
        if len(self.observations) == 1:
            return [(self.observations[0].name, self.observations)]
        groups: dict[tuple[str, str], list[Observation]] = {}
        for seen in self.observations:
            groups.setdefault((folded(seen.name.given), folded(seen.name.surname)), []).append(seen)
        found = [
            (max((seen.name for seen in group), key=lambda parts: len("".join(parts))), group)
            for group in groups.values()
        ]
        return sorted(found, key=self._worth, reverse=True) if len(found) > 1 else found

    def _worth(self, spelling: tuple[Name, list[Observation]]) -> tuple[object, ...]:
        def times_printed(word: str) -> int:
            return sum(seen.book.words[word] for seen in self.observations)

        name, observations = spelling
        corrected = any(seen.is_renamed for seen in observations)
        words = attestation(f"{name.given} {name.surname}", times_printed)
        return corrected, bool(name.given and name.surname), len(observations), words

    @property
    def name_parts(self) -> Name:
        """Of the leading spelling, with words in capitals set as names are."""
        title, given, surname, suffix, _ = self.spellings[0][0]
        given = given.removesuffix(f" {suffix}") if suffix else given
        title, given, surname = (re.sub(r"[^\W\d_]{2,}", _in_name_case, part) for part in (title, given, surname))
        return Name(title, given, surname, suffix)

    @property
    def name(self) -> str:
        """A dash stands for a first name that is not known."""
        parts = self.name_parts
        return " ".join(filter(None, parts if parts.title or parts.given else ["——" * any(parts), *parts])) or "Unnamed"

    @property
    def index_key(self) -> tuple[bool, str, str]:
        """For an index: by surname, and last those who have none."""
        name = self.name_parts
        return not name.surname, word_key(name.surname), word_key(name.given)

    @property
    def weddings(self) -> list[Date]:
        return [date for family in self.partner_in for date in family.dates(WEDDING)]


@dataclass(eq=False, slots=True)
class Family(Observed):
    """Its observations are of the marriage. People who are only named as someone's parents have none."""

    partners: Sequence[Person] = ()
    """The husband first."""
    children: list[Person] = field(default_factory=list)

    @property
    def is_marriage(self) -> bool:
        """Whether a book says that the two married."""
        partners = [seen for partner in self.partners for seen in partner.observations]
        return bool(self.observations) or any(one.iri in other.spouses for one in partners for other in partners)

    def partner_of(self, person: Person) -> Person | None:
        return next((partner for partner in self.partners if partner is not person), None)

    @property
    def members(self) -> list[Person]:
        return [*self.partners, *self.children]


class Tree:
    def __init__(self, observations: Iterable[Observation], reconstructions: Mapping[str, str]) -> None:
        people: dict[str, Person] = {}
        self._observed: dict[str, Person] = {}
        for observation in observations:
            iri = reconstructions.get(observation.iri, observation.iri)
            person = self._observed[observation.iri] = people.setdefault(iri, Person(iri=iri))
            person.observations.append(observation)
        self.people = [*people.values()]
        for person in self.people:
            person.sex = best(sexes).value if (sexes := person.facts(SEX)) else ""
        self._families: dict[object, Family] = {}
        self._marry()
        for person in self.people:
            self._give_parents(person)
        for person in self.people:
            if len(person.partner_in) > 1 and all(family.dates(WEDDING) for family in person.partner_in):
                person.partner_in.sort(key=lambda family: family.dates(WEDDING)[0].iso())
        self.families = [*self._families.values()]

    def dissolve(self) -> None:
        """Cut the ties, whose circles would keep it in memory until the collector had walked through all of it."""
        for family in self.families:
            family.partners, family.children = (), []

    def has(self, observations: Iterable[str]) -> bool:
        return bool(self._found(observations))

    def person(self, observations: Iterable[str]) -> Person:
        """The one of whom these are observations."""
        return self._found(observations)[0]

    def _family(self, partners: Iterable[Person], apart: object = None) -> Family:
        ordered = sorted(dict.fromkeys(partners), key=lambda partner: {"Male": 0, "Female": 2}.get(partner.sex, 1))[:2]
        key = (frozenset(ordered), apart)
        if key not in self._families:
            self._families[key] = Family(partners=ordered)
            for partner in ordered:
                partner.partner_in.append(self._families[key])
        return self._families[key]

    def _marry(self) -> None:
        couples: dict[Observation, dict[Person, None]] = {}
        for person in self.people:
            for marriage in (marriage for seen in person.observations for marriage in seen.marriages):
                couples.setdefault(marriage, {})[person] = None
        named = {marriage: couple for marriage, couple in couples.items() if len(couple) > 1}
        dated = {(partner, _year(marriage)): couple for marriage, couple in named.items() for partner in couple}
        for marriage, couple in couples.items():
            # A marriage to someone unnamed is not where the children of an unknown other parent belong.
            if len(couple) == 1 and (year := _year(marriage)):
                couple = dated.get((next(iter(couple)), year), couple)
            apart = None if len(couple) > 1 else _year(marriage) or marriage
            self._family(couple, apart).observations.append(marriage)
        for person in self.people:
            for spouse in self._found(iri for seen in person.observations for iri in seen.spouses):
                if spouse is not person:
                    self._family([person, spouse])

    def _give_parents(self, child: Person) -> None:
        """Books that disagree give a child two families. To name only one of the parents is not to disagree."""
        given = ([one for one in self._found(seen.parents) if one is not child] for seen in child.observations)
        couples = sorted(filter(None, given), key=len, reverse=True)
        placed: set[Person] = set()
        for parents in couples:
            if not placed.issuperset(parents):
                placed.update(parents)
                child.child_in.append(family := self._family(parents))
                family.children.append(child)

    def _found(self, iris: Iterable[str]) -> list[Person]:
        return [self._observed[iri] for iri in iris if iri in self._observed]


def best(facts: Sequence[Fact]) -> Fact:
    """Of what several books say: a correction, then the surest and most exact, then the commonest, then the first."""
    if len(facts) == 1:
        return facts[0]
    counts = Counter(fact.value for fact in facts)

    def worth(fact: Fact) -> tuple[object, ...]:
        exactness = (not fact.date.qualifier, fact.date.precision) if fact.date else ()
        plainly = any(not (cited.inferred or cited.hedge) for cited in fact.citations)
        corrected = any(cited.corrected_by for cited in fact.citations)
        return corrected, bool(fact.date), plainly, exactness, counts[fact.value]

    return max(facts, key=worth)


def alike(facts: Iterable[Fact]) -> Iterable[list[Fact]]:
    """Grouped by blank and value."""
    groups: dict[tuple[str, str], list[Fact]] = {}
    for fact in facts:
        groups.setdefault((fact.label, fact.value.casefold()), []).append(fact)
    return groups.values()


def disagreeing(facts: Sequence[Fact]) -> list[str]:
    """The printings that cannot mean the value that was chosen, in quotation marks."""
    chosen, found = best(facts), dict[str, None]()
    for fact in facts:
        for cited in fact.citations:
            text = cited.says or fact.value
            if not chosen.date:
                differs = text.casefold() not in chosen.value.casefold()
            elif differs := fact is not chosen or len(fact.citations) > 1:
                date = fact.date if text == fact.value else parse_date(text)
                differs = bool(date and not date.agrees(chosen.date))
            if differs:
                found[f'"{text}"'] = None
    return [*found]


def _in_name_case(word: re.Match[str]) -> str:
    """HORTON and McKAY become Horton and McKay. A numeral stays."""
    found = re.fullmatch(r"(Ma?c|MC)?(.+)", word[0])
    if not found or not found[2].isupper() or re.fullmatch("[IVX]+", word[0]):
        return word[0]
    return (found[1] or "").capitalize() + found[2].capitalize()


def _year(marriage: Observation) -> int | None:
    return next((fact.date.year for fact in marriage.facts.get(WEDDING[0], ()) if fact.date), None)
