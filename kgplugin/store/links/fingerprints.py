"""Recognise the people of a book in its next reading, by the facts that links rest on."""

import re
from collections import defaultdict
from typing import Any

from kgplugin.facts import record_of
from kgplugin.facts.kinship.people import EVENT, OBSERVATION, PARENT
from kgplugin.shapes.vocabulary import KG, PICO, SDO, TYPE
from kgplugin.store.backends.backend import quads_of

NAMES = [SDO + term for term in ("name", "alternateName", "givenName", "familyName", "gender")]
BIRTHS = [SDO + "birthDate", KG + "baptismDate"]
_OF_PERSON = [*NAMES, *BIRTHS, *(SDO + term for term in ("birthPlace", "deathDate", "deathPlace", "identifier"))]
_OF_PERSON += [KG + term for term in ("childNumber", "burialDate")]
_OF_PERSON += [f"{KG}{event}Qualifier" for event in ("birth", "baptism", "death", "burial")]
_OF_MARRIAGE = [PICO + "eventDate", KG + "eventQualifier"]
SPOUSE = SDO + "spouse"
_READ = "|".join(map(re.escape, [*_OF_PERSON, *_OF_MARRIAGE, PARENT, SPOUSE, EVENT, TYPE]))
_LINES = re.compile(rf"^\S+ <(?:{_READ})> .*\n".encode(), re.MULTILINE)

Fingerprints = dict[str, list[str]]
"""For each fingerprint, the observations that have it, in the order of the text."""


def fingerprints_of(nquads: bytes) -> Fingerprints:
    """A person's names, dates and places, and the names of their parents and spouses.

    Linkage dates someone with no birth by their relatives, so then the relatives' facts count in full.
    """
    if OBSERVATION.encode() not in nquads:
        return {}
    values: dict[tuple[str, str], list[str]] = defaultdict(list)
    quad: Any
    for quad in quads_of(b"".join(_LINES.findall(nquads))):
        values[quad.subject.value, quad.predicate.value].append(quad.object.value)
        if quad.predicate.value == PARENT:
            values[quad.object.value, "children"].append(quad.subject.value)

    def said(subject: str, properties: list[str]) -> str:
        return repr([sorted(values.get((subject, property), ())) for property in properties])

    people = [subject for (subject, property), found in values.items() if property == TYPE and OBSERVATION in found]
    names, facts = {person: said(person, NAMES) for person in people}, {}
    for person in people:
        weddings = sorted(said(event, _OF_MARRIAGE) for event in values.get((person, EVENT), ()))
        facts[person] = said(person, _OF_PERSON) + repr(weddings)
    fingerprints: Fingerprints = defaultdict(list)
    for person in sorted(people, key=lambda iri: (record_of(iri) or ("", 0), iri)):
        dated = any((person, birth) in values for birth in BIRTHS)
        known, ties = (names, [PARENT, SPOUSE]) if dated else (facts, [PARENT, SPOUSE, "children"])
        relatives = [sorted(known.get(iri, "") for iri in values.get((person, tie), ())) for tie in ties]
        fingerprints[facts[person] + repr(relatives)].append(person)
    return dict(fingerprints)


def successors(before: Fingerprints, after: Fingerprints) -> dict[str, str | None]:
    """The IRI that each earlier observation has now. None if it has gone or changed, or cannot be told from another."""
    found: dict[str, str | None] = {}
    for fingerprint, earlier in before.items():
        later = after.get(fingerprint, [])
        found |= dict.fromkeys(earlier) | {iri: iri for iri in set(earlier) & set(later)}
        if len(earlier) == len(later):
            found |= zip(earlier, later, strict=True)
    return found
