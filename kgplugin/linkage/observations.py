"""PiCo triples become observations: each person's names, dates and relatives, in the form that they are compared in."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from statistics import median_low
from typing import NamedTuple

import pyoxigraph as ox

from kgplugin.facts import READ, Name, given_key, sex_of, span_of, split_name, word_key
from kgplugin.facts.comparison.dates import Period, born_at_age, period_of
from kgplugin.facts.comparison.descent import GENERATION
from kgplugin.facts.names import FEMALE, MALE
from kgplugin.shapes.vocabulary import KG, PICO, PRIMARY_SOURCE, RDF, RDFS, SDO, TYPE

PNV = "https://w3id.org/pnv#"
EVENT_TYPES = "https://terms.personsincontext.org/eventtypes/"
MARRIAGE = f"{EVENT_TYPES}83"
MARRYING_AGE = 25
PARTNERS = 6
"""Of one observation. Any more are not compared."""
NAMELESS = {"nn", "unknown", "onbekend"}

_TERMS = {
    SDO: "name alternateName additionalName givenName familyName gender identifier birthDate birthPlace deathDate "
    "deathPlace parent children spouse dateCreated",
    PICO: "hasAge hasLifeEvent eventType eventDate",
    KG: "childNumber baptismDate burialDate birthQualifier baptismQualifier deathQualifier burialQualifier "
    "eventQualifier",
    PNV: "literalName",
    RDF: "value",
}
_READ = {namespace + term: term for namespace, terms in _TERMS.items() for term in terms.split()}
_READ |= {iri.replace("https:", "http:"): term for iri, term in _READ.items() if iri.startswith(SDO)}
_READ |= {TYPE: "type", PRIMARY_SOURCE: "source", f"{RDFS}label": "value", f"{PNV}givenName": "givenName"}
_READ[f"{READ}{SDO}name"] = "names"
_SEXES = {"male": MALE, "female": FEMALE, "m": MALE, "f": FEMALE}

Node = dict[str, tuple[str, ...]]
"""The values of one subject, by the local name of the property."""


class Part(NamedTuple):
    number: int
    triples: Iterable[ox.Triple]
    is_book: bool
    """Loaded by kgplugin, which has already joined the mentions of each person in it."""


@dataclass(slots=True, eq=False)
class Observation:
    iri: str
    index: int = -1
    part: int = -1
    source: str = ""
    in_book: bool = False
    listed: bool = False
    """Stands in a list of children."""
    stated: dict[str, str] = field(default_factory=dict)
    """What a reconstruction may repeat, by the local name of the property."""
    givens: tuple[tuple[str, ...], ...] = ()
    """Each way that the given names are written."""
    surnames: tuple[str, ...] = ()
    """At birth, as far as can be told."""
    married: tuple[str, ...] = ()
    sex: str | None = None
    number: str | None = None
    child_number: str | None = None
    birth: Period | None = None
    death: Period | None = None
    marriage: Period | None = None
    era: int | None = None
    """The year of birth, or a guess at it from the dates of the family."""
    eras: tuple[int, int] | None = None
    """The earliest and the latest such guess, if there are several. One misread date moves only one of them."""
    parents: tuple["Observation", ...] = ()
    children: tuple["Observation", ...] = ()
    spouses: tuple["Observation", ...] = ()
    partners: tuple["Observation", ...] = ()
    """Spouses, and the other parents of the children."""
    father: "Observation | None" = None
    mother: "Observation | None" = None
    named: Sequence["Observation"] = ()
    """Everyone that its book names, in the order of the text."""
    mentions: tuple[int, ...] = ()
    """Its own places there."""

    def shares_book(self, other: "Observation") -> bool:
        return self.in_book and self.part == other.part

    def shares_source(self, other: "Observation") -> bool:
        return self.part == other.part and self.source == other.source

    def __repr__(self) -> str:
        return f"<{self.iri}>"


def people_of(parts: Iterable[Part]) -> list[Observation]:
    """The observations, and those of their relatives that are none, and so are in no part. None has an index yet."""
    nodes: dict[str, Node] = defaultdict(dict)
    found: dict[str, Observation] = {}
    texts: dict[str, str] = {}
    for part in parts:
        spans = []
        for subject, predicate, value in part.triples:
            if (term := _READ.get(predicate.value)) == "names":
                spans.append((span_of(_key(subject)), _key(value)))
            elif term and not isinstance(value, ox.Triple):
                key, text = _key(subject), _key(value)
                if text == f"{PICO}PersonObservation" and term == "type" and key not in found:
                    found[key] = Observation(key, part=part.number, in_book=part.is_book)
                node = nodes[key]
                node[term] = (*node.get(term, ()), texts.setdefault(text, text))
        named = [found[iri] for _, iri in sorted(span for span in spans if span[0]) if iri in found]
        for place, person in enumerate(named):
            person.named, person.mentions = named, (*person.mentions, place)
    _relate(found, nodes)
    for person in found.values():
        _describe(person, nodes)
    for person in found.values():
        _place_parents(person)
    for person in found.values():
        _settle_surnames(person)
        _place_in_time(person)
    return [*found.values()]


def indexed(people: Iterable[Observation]) -> tuple[list[Observation], int]:
    """The observations in the order of their IRIs, and how many more are blank nodes, which serve only as relatives."""
    found = [person for person in people if person.part >= 0]
    observations = sorted((seen for seen in found if not seen.iri.startswith("_:")), key=attrgetter("iri"))
    for index, person in enumerate(observations):
        person.index = index
    return observations, len(found) - len(observations)


def _key(term: object) -> str:
    return term.value if isinstance(term, ox.NamedNode | ox.Literal) else str(term)


def _relate(found: dict[str, Observation], nodes: dict[str, Node]) -> None:
    """Either side may state a tie. A relative that is no observation is added, for its name."""
    ties: dict[tuple[str, str], set[str]] = defaultdict(set)
    ways = {"parent": ("parents", "children"), "children": ("children", "parents"), "spouse": ("spouses", "spouses")}
    for iri in list(found):
        for term, (way, back) in ways.items():
            for key in nodes[iri].get(term, ()):
                key = key if key in found else nodes.get(key, {}).get("value", (key,))[0]
                if key not in nodes and ":" not in key:  # a name in place of a node
                    nodes[f"_:{term}:{iri}:{key}"] = {"name": (key,)}
                    key = f"_:{term}:{iri}:{key}"
                if key != iri:
                    found.setdefault(key, Observation(key))
                    ties[iri, way].add(key)
                    ties[key, back].add(iri)
    for (iri, way), keys in ties.items():
        setattr(found[iri], way, tuple(found[key] for key in sorted(keys)))
    for person in found.values():
        others = (parent for child in person.children for parent in child.parents[:2] if parent is not person)
        person.partners = tuple(dict.fromkeys([*person.spouses, *others]))


def _describe(person: Observation, nodes: dict[str, Node]) -> None:
    node = nodes.get(person.iri, {})

    def texts(term: str, of: Node = node) -> list[str]:
        """A value may be a node of its own, as a place or a structured name is."""
        return sorted(
            next((nodes[key][inner][0] for inner in ("literalName", "value", "name") if inner in nodes[key]), "")
            if key in nodes
            else key
            for key in of.get(term, ())
        )

    def period(event: str, of: Node = node, later: bool = False) -> Period | None:
        qualifier = min(of.get(f"{event}Qualifier", ("",)))
        periods = (period_of(text, qualifier, later) for text in texts(f"{event}Date", of))
        return max(filter(None, periods), key=lambda period: period.precision, default=None)

    for term in ("name", "givenName", "familyName", "birthDate", "birthPlace", "deathDate", "deathPlace"):
        if term in node and (text := max(texts(term), key=len)):
            person.stated[term] = text
    person.stated |= {term: min(node[term]) for term in ("birthQualifier", "deathQualifier") if term in node}
    if sex := _SEXES.get(min(node.get("gender", ("",))).rpartition("/")[2].lower()):
        person.sex = person.stated["gender"] = sex
    person.source, person.listed = min(node.get("source", ("",))), f"{KG}Child" in node.get("type", ())
    printed = [*texts("name"), *texts("alternateName"), *texts("additionalName")]
    _name(person, printed, texts("givenName"), texts("familyName"))
    if person.in_book:  # anyone else's identifier is the key of a row
        digits = "".join(re.findall(r"\d", min(node.get("identifier", ("",)))))
        person.number = digits if len(digits) > 1 else None  # every book has a No. 1
    person.child_number = min(node.get("childNumber", ("",))).strip(" .,()").lower() or None

    events = [nodes[key] for key in node.get("hasLifeEvent", ()) if key in nodes]
    weddings = (period("event", event) for event in events if MARRIAGE in event.get("eventType", ()))
    person.marriage = min(filter(None, weddings), key=lambda period: (period.year, period.precision), default=None)
    person.birth = period("birth") or period("baptism", later=True)
    person.death = period("death") or period("burial", later=True)
    if not person.birth and "hasAge" in node:
        dated = texts("dateCreated", nodes.get(person.source, {}))
        dated += [text for event in events for text in texts("eventDate", event)]
        person.birth = born_at_age(min(node["hasAge"]), person.death or (period_of(dated[0]) if dated else None))


def _name(person: Observation, printed: list[str], givens: list[str], surnames: list[str]) -> None:
    """The stated parts of the name come first. The whole name adds second given names, and maiden or married ones."""
    family = [word_key(surname) for surname in surnames]
    names = [split_name(text) for text in printed if word_key(text) not in NAMELESS]
    married = [word_key(name.married) for name in names]
    for name in names:
        # Where the parts are stated and the last word is not the surname, it may be a given name.
        if name.married or not (givens or family) or word_key(name.surname) in family:
            family.insert(0 if name.married else len(family), word_key(name.surname))
            givens = [*givens, name.given]
        elif not givens:
            givens = [f"{name.given} {name.surname}"]
    keys = {given_key(given) for given in givens if word_key(given) not in NAMELESS} - {()}
    fullest = (key for key in keys if not any(key != other and key == other[: len(key)] for other in keys))
    person.givens = tuple(sorted(fullest, key=lambda key: (-len(key[0]), key)))
    person.married = tuple(dict.fromkeys(filter(None, married)))
    person.surnames = tuple(key for key in dict.fromkeys(family) if key and key not in (*NAMELESS, *person.married))
    if not person.sex and not person.in_book:
        person.sex = next(filter(None, map(sex_of, [*names, *(Name(given=given) for given in givens)])), None)


def _place_parents(person: Observation) -> None:
    """Where the sex does not tell, the father is named first."""
    ranked = sorted(person.parents, key=lambda parent: {MALE: 0, None: 1}.get(parent.sex, 2))
    person.father = next((parent for parent in ranked if parent.sex != FEMALE), None)
    person.mother = next((one for one in reversed(ranked) if one.sex != MALE and one is not person.father), None)


def _settle_surnames(person: Observation) -> None:
    """A wife may go by her husband's surname, and then her own is not known."""
    if person.sex == FEMALE:
        husbands = [surname for man in person.partners[:PARTNERS] if man.sex != FEMALE for surname in man.surnames]
        person.married = tuple(dict.fromkeys([*person.married, *husbands]))
        inherited = person.father.surnames if person.father else ()
        if any(surname in person.married for surname in person.surnames):
            person.surnames = tuple(key for key in person.surnames if key not in person.married) or inherited


def _place_in_time(person: Observation) -> None:
    relatives = ((person.parents, GENERATION), (person.partners, 0), (person.children, -GENERATION))
    guesses = [one.birth.year + later for some, later in relatives for one in some if one.birth]
    guesses += [person.marriage.year - MARRYING_AGE] if person.marriage else []
    person.era = person.birth.year if person.birth else median_low(guesses) if guesses else None
    guesses += [person.birth.year] if person.birth else []
    guesses += {one.marriage.year + GENERATION - MARRYING_AGE for one in person.parents if one.marriage}
    person.eras = (min(guesses), max(guesses)) if len(guesses) > 1 else None
