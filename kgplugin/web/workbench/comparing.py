"""Two people side by side: what each book says of its own, and the words in which it does."""

from collections import defaultdict
from typing import NamedTuple

from kgplugin.documents import clean
from kgplugin.facts import record_of
from kgplugin.web.site import site
from kgplugin.web.workbench import things

RELATIVES = {"parent": "Parents", "spouse": "Spouses", "child": "Children", "sibling": "Brothers and sisters"}
LONGEST_QUOTATION = 320


class Side(NamedTuple):
    person: things.Person
    said: dict[str, list[str]]
    """The values under each label."""
    quotation: str
    span: str
    """Where the name is printed."""


def side_of(iri: str) -> Side:
    """Someone else's observation has no text, and only its dates and relatives are shown."""
    person, said = things.person_of(iri), defaultdict[str, list[str]](list)
    facts = [*things.facts_of(iri, person.entry)] if person.entry else []
    for fact in facts:
        if fact.label not in ("Name", "Surname", "Number", "Child number") and fact.value not in said[fact.label]:
            said[fact.label].append(fact.value)
    for row in things.rows("people", person=iri)[: not person.entry]:
        said |= {f"{event.title()} › Date": [row[event]] for event in ("birth", "death") if row[event]}
    relatives = {(row["relation"], row["relative"]): row["relativeName"] for row in things.rows("family", person=iri)}
    for (relation, _), name in sorted(relatives.items(), key=lambda relative: relative[1]):
        said[RELATIVES[relation]].append(name)
    return Side(person, dict(said), _quotation(person), facts[0].span if facts else "")


def labels_of(*sides: Side) -> list[str]:
    """First the facts, and then the relatives."""
    labels = dict.fromkeys(label for side in sides for label in side.said)
    return sorted(labels, key=lambda label: [*RELATIVES.values()].index(label) if label in RELATIVES.values() else -1)


def _quotation(person: things.Person) -> str:
    """The record that is the person's own, or that names them."""
    if not (person.entry and (named := record_of(person.iri))):
        return ""
    kg, graph, start = site().kg, person.entry.graph, named[1]
    end = next((stored.record.end for stored in kg.records(graph) if stored.record.start == start), start)
    return clean(kg.document(graph).text[start : min(end, start + LONGEST_QUOTATION)]) + "…" * (
        end > start + LONGEST_QUOTATION
    )
