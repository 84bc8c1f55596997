"""What is to be exported: some graphs of a store, whole, or as far as they are checked or of one branch."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain, pairwise
from typing import TypeVar

from kgplugin.errors import InputError
from kgplugin.exports.branch import branch_part
from kgplugin.exports.checked import checked_part
from kgplugin.exports.summary import Summary
from kgplugin.facts import document_of
from kgplugin.facts.things import Assembly
from kgplugin.kin.observations import has_people
from kgplugin.kin.statements import triples_in, triples_of
from kgplugin.kin.ties import Ties, Who
from kgplugin.kin.tree import Person, Tree
from kgplugin.store import Entry, KnowledgeGraph, StoredRecord
from kgplugin.store.links import LINKER, current_links, links_are_outdated

T = TypeVar("T")


def read_ahead(read: Callable[[Entry], T], entries: list[Entry]) -> Generator[T, None, None]:
    """The store reads the next graph on another core, while the caller works on this one."""
    with ThreadPoolExecutor(1) as reader:
        asked = (reader.submit(read, entry) for entry in entries)
        for graph, _next in pairwise(chain(asked, [None])):
            assert graph
            yield graph.result()


class Selection:
    def __init__(self, kg: KnowledgeGraph, graphs: Iterable[str] | str | None, only_checked: bool) -> None:
        self.kg, self.only_checked = kg, only_checked
        self.chosen = kg.graphs(graphs)
        self.entries = self.chosen
        """Those of the chosen graphs that have something of the branch."""
        self._counts: dict[Entry, tuple[int, int]] = {}
        """Of the records that were taken, and of those left out as unchecked."""
        self.founder: Who = frozenset()
        self.generations: int | None = None
        self.branch: frozenset[str] | None = None
        """The observations of the people to whom it is limited."""

    def limit_to_branch(self, person: str, generations: int | None) -> None:
        """To a person, their descendants and the partners of all, and so to the books that name any of them."""
        ties = Ties(self.kg)
        self.founder, self.generations = ties.find(person), generations
        self.branch = frozenset[str]().union(*ties.branch(self.founder, generations))
        documents = set(map(document_of, self.branch))
        self.entries = [entry for entry in self.entries if entry.document in documents or entry.made_by == LINKER]
        if not self.documents:
            raise InputError("nobody of this branch is in the books that were chosen")

    def holds(self, observation: str) -> bool:
        return self.branch is None or observation in self.branch

    def people_of(self, tree: Tree) -> list[Person]:
        if self.branch is None:
            return tree.people
        return [person for person in tree.people if any(self.holds(seen.iri) for seen in person.observations)]

    @property
    def documents(self) -> list[Entry]:
        """The graphs that were read from a text, and not made by a job."""
        return [entry for entry in self.entries if entry.document]

    @cached_property
    def of_people(self) -> set[str]:
        """The chosen graphs whose shape has people."""
        return {entry.graph for entry in self.chosen if entry.document and has_people(self.kg.shape(entry.graph))}

    def records(self, entry: Entry) -> list[StoredRecord]:
        records = [stored for stored in self.kg.records(entry.graph) if self.holds(stored.subject)]
        taken = [stored for stored in records if stored.checked or not self.only_checked]
        self._counts[entry] = len(taken), len(records) - len(taken)
        return taken

    def assembly(self, entry: Entry) -> Assembly:
        """The typed values of every record, checked or not, before any mentions are joined."""
        records = (stored.record for stored in self.kg.records(entry.graph))
        return Assembly(self.kg.document(entry.graph).text, self.kg.shape(entry.graph), records)

    def nquads(self, entry: Entry) -> bytes:
        """With the people outside the branch, of whom the others' facts may speak."""
        if entry.made_by == LINKER:
            return current_links(self.kg.backend, entry).nquads()
        if not self.only_checked:
            return self.kg.backend.nquads(entry.graph)
        checked = {stored.record.start for stored in self.kg.records(entry.graph) if stored.checked}
        return checked_part(self.kg.backend.nquads(entry.graph), self.assembly(entry), checked) if checked else b""

    def triples(self, entry: Entry) -> Iterator[Sequence[str]]:
        """Those of a book's `nquads`, for `Statements`."""
        return triples_in(self.nquads(entry)) if self.only_checked else triples_of(self.kg.backend, entry.graph)

    def graphs(self) -> Iterator[bytes]:
        """The N-Quads of each graph in turn. Nobody has checked what a job made."""
        for nquads in read_ahead(self.nquads, self.documents if self.only_checked else self.entries):
            yield nquads if self.branch is None else branch_part(nquads, self.branch)

    @cached_property
    def links(self) -> Entry | None:
        """A graph of links that was chosen, or else the newest."""
        links = [entry for entry in self.entries if entry.made_by == LINKER]
        links = links or [entry for entry in self.kg.graphs() if entry.made_by == LINKER]
        return max(links, key=lambda entry: entry.time, default=None)

    @cached_property
    def reconstructions(self) -> dict[str, str]:
        """For each linked observation, its person."""
        return current_links(self.kg.backend, self.links).person_of if self.links else {}

    def has_outdated_links(self) -> bool:
        return self.links is not None and links_are_outdated(self.kg.backend, self.links)

    def summary(self, documents: list[Entry] | None = None) -> Summary:
        """Of the records of these documents, or else of all."""
        documents = self.documents if documents is None else documents
        if not self.only_checked and self.branch is None:
            return Summary(sum(entry.records for entry in documents))
        for entry in set(documents) - self._counts.keys():
            self.records(entry)
        counts = [self._counts[entry] for entry in documents]
        return Summary(sum(taken for taken, _ in counts), sum(left for _, left in counts))
