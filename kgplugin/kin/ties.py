"""Walk from person to person in a store, fetching only those who are reached.

A person is the set of their observations: one, or several where linkage has joined books. Each generation costs a few
queries, whatever else the store holds. Those who were reached then become a `Tree`, as whole books do for GEDCOM.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import Any
from urllib.parse import unquote

import pyoxigraph as ox

from kgplugin.documents import Document
from kgplugin.facts import record_of
from kgplugin.facts.kinship.people import EVENT, OBSERVATION, PARENT
from kgplugin.kin.namesakes import not_one_person
from kgplugin.kin.observations import COUPLE, Observation, Observer
from kgplugin.kin.statements import Statements, cited_property
from kgplugin.kin.tree import Tree
from kgplugin.shapes import load_shape
from kgplugin.shapes.vocabulary import TYPE, is_iri
from kgplugin.store import Entry, KnowledgeGraph, NotFound
from kgplugin.store.links import LINKER
from kgplugin.store.links.graph import MEMBER

BATCH = 200
"""IRIs in one query."""
ELSEWHERE = "another graph"
"""The source of the people whom kgplugin did not load."""

Who = frozenset[str]
"""The IRIs of one person's observations."""


class Ties:
    def __init__(self, kg: KnowledgeGraph) -> None:
        self._kg, self._statements = kg, Statements()
        self._entries = kg.graphs()
        links = [entry for entry in self._entries if entry.made_by == LINKER]
        self._links = max(links, key=lambda entry: entry.time).graph if links else None
        self._fetched: set[str] = set()
        self._who: dict[str, Who] = {}
        self._reconstructions: dict[str, str] = {}
        self._children: dict[str, set[str]] = {}
        self._spouses: dict[str, set[str]] = {}

    def find(self, person: str) -> Who:
        """By name, or by the IRI of an observation, of a record that was joined to one, or of a reconstruction."""
        if not re.fullmatch(r"[a-z][a-z0-9+.-]*:\S+", iri := person.strip()):
            return self._named(iri)
        if is_iri(iri):
            linked = self._triples("node", [iri] if self._links else [], self._links)
            members = [member for _, tie, member in linked if tie == MEMBER]
            for found in self.people([iri]) or self.people([*members, *self._joined_to(iri)]):
                return found
        raise NotFound(f"{iri}: no such person in the store")

    def _named(self, words: str) -> Who:
        """Someone whom linked books name alike is one person, and no choice."""
        hits = self._kg.named(words) if words else []
        self.people(hit.iri for hit in hits)
        found = {self._who[hit.iri]: hit for hit in reversed(hits) if hit.iri in self._who}
        if len(found) != 1:
            raise not_one_person(words, [*reversed(found.values())])
        return next(iter(found))

    def _joined_to(self, iri: str) -> list[str]:
        entry = self._entry(iri)
        return [self._kg.basis(entry).same.get(iri, iri)] if entry else []

    def people(self, iris: Iterable[str]) -> list[Who]:
        """Each once, in the order of their IRIs. What is no person is passed over."""
        iris = sorted(set(iris))
        new = [iri for iri in iris if iri not in self._fetched]
        groups = self._linked(new)
        self._fetch({*new, *chain.from_iterable(groups.values())})
        for iri in filter(self._is_person, new):
            who = frozenset(filter(self._is_person, groups.get(self._reconstructions.get(iri, ""), [iri])))
            self._who |= dict.fromkeys(who, who)
        return [*dict.fromkeys(self._who[iri] for iri in iris if iri in self._who)]

    def parents(self, *people: Who) -> list[Who]:
        return self.people(parent for iri in chain(*people) for parent in self._statements.texts(iri, PARENT))

    def children(self, *people: Who) -> list[Who]:
        return self.people(child for iri in chain(*people) for child in self._children.get(iri, ()))

    def spouses(self, *people: Who) -> list[Who]:
        return self.people(spouse for iri in chain(*people) for spouse in self._spouses.get(iri, ()))

    def line(self, start: Who, upwards: bool, generations: int | None = None) -> dict[Who, int]:
        """A person and their ancestors or descendants, each with the fewest generations between."""
        found, latest = {start: 0}, [start]
        for distance in count(1):
            if not latest or (generations is not None and distance > generations):
                break
            latest = [who for who in (self.parents if upwards else self.children)(*latest) if who not in found]
            found |= dict.fromkeys(latest, distance)
        return found

    def branch(self, start: Who, generations: int | None = None) -> list[Who]:
        """A person and their descendants, with their spouses and the other parents of their children."""
        line = [*self.line(start, False, generations)]
        return [*dict.fromkeys([*line, *self.spouses(*line), *self.parents(*line[1:])])]

    def tree(self, people: Iterable[Who]) -> Tree:
        """Of these people, with all their parents and spouses. Those relatives' other ties may be missing."""
        people = [*people]
        iris = set(chain(*people, *self.parents(*people), *self.spouses(*people)))
        self._fetch_evidence(iris)
        books: dict[tuple[str, ...], list[str]] = {}
        for iri in iris:
            books.setdefault(_book_key(iri), []).append(iri)
        order = {entry.graph: index for index, entry in enumerate(self._entries)}
        found = [seen for held in books.values() for seen in self._observed(held)]
        return Tree(sorted(found, key=lambda seen: order.get(seen.book.graph, len(order))), self._reconstructions)

    def _entry(self, iri: str) -> Entry | None:
        key = _book_key(iri)
        return next((entry for entry in self._entries if key == (entry.document, entry.shape)), None)

    def _observed(self, iris: list[str]) -> list[Observation]:
        kg = self._kg
        if entry := self._entry(iris[0]):
            document, shape, records = kg.document(entry.graph), kg.shape(entry.graph), kg.records(entry.graph)
            return Observer(entry, document, shape, self._statements, records).people(iris)
        document = Document("", ELSEWHERE)
        return Observer(Entry(""), document, load_shape("family"), self._statements, []).people(iris)

    def _is_person(self, iri: str) -> bool:
        return OBSERVATION in self._statements.texts(iri, TYPE)

    def _linked(self, iris: list[str]) -> dict[str, list[str]]:
        """The observations of each reconstruction that one of these is part of."""
        groups: dict[str, list[str]] = {}
        if self._links:
            found = {person for person, tie, _ in self._triples("value", iris, self._links) if tie == MEMBER}
            for person, tie, member in self._triples("node", found, self._links):
                if tie == MEMBER:
                    groups.setdefault(person, []).append(member)
                    self._reconstructions[member] = person
        return groups

    def _fetch(self, iris: Iterable[str], cited: bool = True) -> None:
        """What is said of some things and, if they may be `cited`, what points at them."""
        new = set(iris) - self._fetched
        self._fetched |= new
        said = set(self._triples("node", new))
        pointing = set(self._triples("value", new if cited else ()))
        self._statements.add(triple for triple in said if not cited_property(triple[1]))
        self._statements.add(triple for triple in pointing if cited_property(triple[1]))
        for subject, tie, value in said | pointing:
            if tie == PARENT:
                self._children.setdefault(value, set()).add(subject)
            elif tie == COUPLE:
                self._spouses.setdefault(subject, set()).add(value)
                self._spouses.setdefault(value, set()).add(subject)

    def _fetch_evidence(self, people: set[str]) -> None:
        """The parts of some people, such as their marriages, and the spans that any of these was read from."""
        things, latest = set(people), people
        while latest:
            values = (
                pair for iri in latest for pair in self._statements.values(iri) if pair[0] not in (PARENT, COUPLE)
            )
            latest = {value for tie, value in values if tie == EVENT or (record_of(value) and is_iri(value))} - things
            things |= latest
            self._fetch(latest)
        self._fetch((span for iri in things for span in self._statements.spans(iri)), cited=False)

    def _triples(self, role: str, iris: Iterable[str], graph: str | None = None) -> Iterator[tuple[str, str, str]]:
        """Those that have one of the IRIs as their "node", or as their "value"."""
        nodes: list[Any] = [ox.NamedNode(iri) for iri in iris if is_iri(iri)]
        for start in range(0, len(nodes), BATCH):
            for row in self._kg.backend.select("triples", graph, **{role: nodes[start : start + BATCH]}):
                yield row["node"].value, row["property"].value, row["value"].value


def _book_key(iri: str) -> tuple[str, ...]:
    """The document's hash and the shape's name, as a record's IRI has them. Empty for any other IRI."""
    return tuple(map(unquote, iri.rpartition("record/")[2].split("/")[:2])) if record_of(iri) else ()
