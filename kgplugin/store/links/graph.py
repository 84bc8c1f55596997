"""A graph of links in memory, from which links can be taken out. docs/linkage.md has the model."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import pyoxigraph as ox

from kgplugin.facts.kinship.people import PARENT
from kgplugin.shapes.vocabulary import KG, PICO, PROV, SDO, TYPE
from kgplugin.store.backends.backend import Backend, nquads_of
from kgplugin.store.catalogue.nodes import digest
from kgplugin.store.links.fingerprints import SPOUSE

THROUGH_OTHERS = "joined through other observations"
"""In a link's evidence: linkage found the two to be one person without judging this pair."""
ENOUGH_ALONE = 20
"""Bits of evidence with which such a link holds after the others have gone: a whole name with a date, or with kin."""
MEMBER = PROV + "wasDerivedFrom"
_ABOUT_ITSELF = (TYPE, PROV + "wasGeneratedBy")


class Link(NamedTuple):
    iri: str
    ends: frozenset[str]
    joined: bool
    decided: bool
    evidence: str

    @property
    def stands_alone(self) -> bool:
        weights = map(float, re.findall(r" ([+-]\d+\.\d)\b", self.evidence))
        return THROUGH_OTHERS not in self.evidence or sum(weights) >= ENOUGH_ALONE


class LinkGraph:
    def __init__(self, backend: Backend, graph: str) -> None:
        self._backend, self._graph = backend, graph
        self._nodes: dict[Any, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
        for subject, predicate, value in backend.triples(graph):
            self._nodes[subject][predicate.value].append(value)
        self.people = {iri: self._texts(iri, MEMBER) for iri in self._instances(PICO + "PersonReconstruction")}
        """The observations of each reconstruction."""
        self.links = [
            Link(
                iri,
                frozenset(self._texts(iri, KG + "left") + self._texts(iri, KG + "right")),
                sort == "Link",
                bool(self._texts(iri, KG + "decidedBy")),
                "".join(self._texts(iri, KG + "evidence")),
            )
            for sort in ("Link", "PossibleLink")
            for iri in self._instances(KG + sort)
        ]

    @property
    def person_of(self) -> dict[str, str]:
        return {member: person for person, members in self.people.items() for member in members}

    def _instances(self, sort: str) -> list[str]:
        wanted = ox.NamedNode(sort)
        return sorted(subject.value for subject, node in self._nodes.items() if wanted in node.get(TYPE, ()))

    def _texts(self, iri: str, property: str) -> list[str]:
        return sorted(value.value for value in self._nodes[ox.NamedNode(iri)].get(property, ()))

    def keep(self, holds: Callable[[Link], bool], changed: set[str]) -> None:
        """Remove the other links, and part the people that they joined. `changed` are the members with new facts."""
        person_of = self.person_of
        lost = {link for link in self.links if not holds(link)}
        broken = {person_of.get(end) for link in lost if link.joined for end in link.ends}
        lost |= {link for link in self.links if not link.stands_alone and person_of.get(min(link.ends)) in broken}
        for link in lost:
            del self._nodes[ox.NamedNode(link.iri)]
        self.links = [link for link in self.links if link not in lost]
        broken |= {person_of.get(member) for member in changed}

        groups: dict[str, set[str]] = {}
        for link in self.links:
            if link.joined and person_of.get(min(link.ends)) in broken:
                group = set(link.ends).union(*(groups.get(end, ()) for end in link.ends))
                groups |= dict.fromkeys(group, group)
        parts: dict[str, Mapping[str, list[Any]]] = {}
        for person in sorted(filter(None, broken)):
            node = self._nodes.pop(ox.NamedNode(person))
            firsts = [member for member in self.people.pop(person) if member == min(groups.get(member, [""]))]
            for number, first in enumerate(firsts):
                part = f"{person}-{digest(first)}" if number else person
                self.people[part], parts[part] = sorted(groups[first]), node
        self._describe(parts, changed)
        gone = {ox.NamedNode(person) for person in broken if person and person not in self.people}
        for person in self.people:
            for tie in (PARENT, SPOUSE):
                node = self._nodes[ox.NamedNode(person)]
                node[tie] = [relative for relative in node[tie] if relative not in gone]

    def _describe(self, parts: Mapping[str, Mapping[str, list[Any]]], changed: set[str]) -> None:
        """Of what was said of a whole person, each part keeps what one of its unchanged observations says."""
        person_of = {member: ox.NamedNode(person) for member, person in self.person_of.items()}
        said: dict[tuple[str, str], set[Any]] = defaultdict(set)
        asked = [ox.NamedNode(member) for part in parts for member in self.people[part] if member not in changed]
        triple: Any
        for triple in self._backend.triples_with("node", asked):
            member, property, value = triple
            said[person_of[member.value].value, property.value].add(person_of.get(value.value, value))
        for part, whole in parts.items():
            node = self._nodes[ox.NamedNode(part)]
            for property, values in whole.items():
                node[property] = [
                    value for value in values if property in _ABOUT_ITSELF or value in said[part, property]
                ]
            node[SDO + "name"] = node[SDO + "name"] or sorted(said[part, SDO + "name"], key=str)[:1]
            node[MEMBER] = [*map(ox.NamedNode, self.people[part])]

    def rename(self, renamed: Mapping[str, str]) -> None:
        """Give observations their new IRIs."""

        def named(iris: Iterable[str]) -> list[ox.NamedNode]:
            return [*map(ox.NamedNode, sorted(renamed.get(iri, iri) for iri in iris))]

        for link in self.links:
            node, ends = self._nodes[ox.NamedNode(link.iri)], named(link.ends)
            node[KG + "left"], node[KG + "right"] = ends[:1], ends[1:]
        for person, members in self.people.items():
            self._nodes[ox.NamedNode(person)][MEMBER] = named(members)

    def nquads(self) -> bytes:
        triples = (
            ox.Triple(subject, ox.NamedNode(property), value)
            for subject, node in self._nodes.items()
            for property, values in node.items()
            for value in values
        )
        return nquads_of(self._graph, triples)
