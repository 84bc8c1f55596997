"""What is to be linked: named graphs, RDF files, and what a user's CONSTRUCT makes of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pyoxigraph as ox

from kgplugin.documents import read_text
from kgplugin.errors import InputError
from kgplugin.facts import document_of
from kgplugin.linkage.observations import Observation, Part, people_of
from kgplugin.shapes.vocabulary import is_iri
from kgplugin.store.backends.backend import OWN
from kgplugin.store.links import LINKER, has_people
from kgplugin.store.querying.named_queries import query_text
from kgplugin.store.querying.tokens import form
from kgplugin.store.triple_store import TripleStore

if TYPE_CHECKING:
    from kgplugin.linkage.cache import Cache
    from kgplugin.store import KnowledgeGraph


class Inputs:
    def __init__(
        self, kg: "KnowledgeGraph", sources: Iterable[str | Path], construct: str | Path | None, target: str
    ) -> None:
        self._kg = kg
        entries = kg.graphs()
        derived = {entry.graph for entry in entries if entry.made_by == LINKER}
        if target not in derived and (target.startswith(OWN) or kg.has_graph(target)):
            raise InputError(f"{target}: not a graph of links, so it is left alone: choose another name")
        self._graphs: list[str] = []
        self._outside: list[list[ox.Triple]] = []
        for source in dict.fromkeys(map(str, sources)):
            self._add(source)
        if of_links := derived.intersection(self._graphs):
            raise InputError(f"{min(of_links)}: holds links, not observations: name the graphs that it was made from")
        if not self._graphs and not self._outside:
            self._graphs = [name for name in {*kg.backend.graph_names()} - derived if not name.startswith(OWN)]
        self._graphs = sorted(set(self._graphs))
        if construct:
            self._outside.append(self._constructed(construct))

    @property
    def brought(self) -> list[ox.Triple]:
        """What no graph of the store has. It is written with the links, which would otherwise point at nothing."""
        return [triple for triples in self._outside for triple in triples]

    def people(self, cache: "Cache") -> list[Observation]:
        """A book is read by itself, or taken from the cache, unless another part speaks of its people."""
        kg = self._kg
        books = {entry.graph: entry for entry in kg.graphs() if entry.document}
        graphs = [graph for graph in self._graphs if has_people(kg.backend, graph)]
        mentions = Counter(books[graph].document for graph in graphs if graph in books)

        def noted(triples: Iterable[ox.Triple]) -> Iterator[ox.Triple]:
            for triple in triples:
                for term in (triple.subject, triple.object):
                    if isinstance(term, ox.NamedNode) and (document := document_of(term.value)):
                        mentions[document] += 1
                yield triple

        def sharing() -> list[int]:
            return [at for at, graph in enumerate(graphs) if graph not in books or mentions[books[graph].document] > 1]

        def parts(numbers: list[int]) -> Iterator[Part]:
            for number in numbers:
                triples, is_book = kg.triples(graphs[number]), graphs[number] in books
                yield Part(number, triples if is_book else noted(triples), is_book)
            yield from (Part(number, noted(some), False) for number, some in enumerate(self._outside, len(graphs)))

        people = people_of(parts(together := sharing()))
        if sharing() != together:  # the reading has shown which books must be among them
            people = people_of(parts(together := sharing()))
        for number in sorted(set(range(len(graphs))) - set(together)):
            entry = books[graphs[number]]
            if (book := cache.book(entry, number)) is None:
                cache.add_book(entry, book := people_of([Part(number, kg.triples(entry.graph), True)]))
            people += book
        return people

    def _add(self, source: str) -> None:
        path = Path(source)
        if is_iri(source) and self._kg.has_graph(source):
            self._graphs.append(source)
        elif (syntax := _syntax(path)) and path.is_file():
            try:
                quads = ox.parse(read_text(path), syntax, base_iri=path.resolve().as_uri(), rename_blank_nodes=True)
                self._outside.append([quad.triple for quad in quads])
            except SyntaxError as error:
                raise InputError(f"{source}: not valid {syntax.name}: {error.msg}") from None
        else:
            self._graphs.append(self._kg.entry(source).graph)

    def _constructed(self, construct: str | Path) -> list[ox.Triple]:
        text = query_text(construct)
        if form(text)[0] != "CONSTRUCT":
            raise InputError("the mapping to PiCo must be a CONSTRUCT query")
        answers = []
        if self._graphs:
            answers.append(self._kg.evaluate(text, default_graphs=self._graphs, named_graphs=self._graphs))
        if self._outside:
            files = ox.Store()
            files.extend(ox.Quad(*triple) for triple in self.brought)
            answers.append(TripleStore(files).evaluate(text))
        triples = [triple for answer in answers if isinstance(answer, ox.QueryTriples) for triple in answer]
        if not triples:
            raise InputError("the CONSTRUCT query gave no triples: check its WHERE against the data")
        return triples


def _syntax(path: Path) -> ox.RdfFormat | None:
    """A book that was loaded may end in .txt, .xml or .json, so those are not taken for RDF."""
    extension = path.suffix.lower().lstrip(".")
    return None if extension in ("txt", "xml", "json") else ox.RdfFormat.from_extension(extension)
