"""Observations become a tree: one person for each that is linked, and one family for each couple."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from kgplugin.exports.gedcom.observations import Fact, Observation
from kgplugin.facts import Date
from kgplugin.facts.kinship.people import SEX
from kgplugin.shapes.vocabulary import KG, PICO, SDO

BIRTH, BAPTISM = (SDO + "birthDate", SDO + "birthPlace"), (KG + "baptismDate", KG + "baptismPlace")
DEATH, BURIAL = (SDO + "deathDate", SDO + "deathPlace"), (KG + "burialDate", KG + "burialPlace")
WEDDING = (PICO + "eventDate", PICO + "eventPlace")


@dataclass(eq=False, slots=True)
class Observed:
    observations: list[Observation] = field(default_factory=list)

    def facts(self, property: str) -> list[Fact]:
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
    def weddings(self) -> list[Date]:
        return [date for family in self.partner_in for date in family.dates(WEDDING)]


@dataclass(eq=False, slots=True)
class Family(Observed):
    """Its observations are of the marriage. People who are only named as someone's parents have none."""

    partners: Sequence[Person] = ()
    """The husband first."""
    children: list[Person] = field(default_factory=list)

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


def _year(marriage: Observation) -> int | None:
    return next((fact.date.year for fact in marriage.facts.get(WEDDING[0], ()) if fact.date), None)
