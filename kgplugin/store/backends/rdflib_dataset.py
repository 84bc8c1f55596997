"""An `rdflib.Dataset` of the caller's.

Queries run on a copy in Oxigraph, which is made again when the caller has changed the dataset. The answers are then
those of every other store, come many times sooner, and no FROM clause makes rdflib fetch a URL.
"""

from collections.abc import Iterable
from typing import Any

import pyoxigraph as ox
import rdflib
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID
from rdflib.store import TripleAddedEvent

from kgplugin.errors import InputError
from kgplugin.store.backends.changes import Change, difference, run_update
from kgplugin.store.backends.embedded import Embedded

_STRING = "http://www.w3.org/2001/XMLSchema#string"


class RdflibDataset(Embedded):
    def __init__(self, dataset: rdflib.Dataset) -> None:
        if not isinstance(dataset, rdflib.ConjunctiveGraph):
            raise InputError(f"a store is a folder, a URL, a pyoxigraph.Store or an rdflib.Dataset, not {dataset!r}")
        super().__init__()
        self._store = dataset.store
        self._copy, self._version = ox.Store(), 0
        self._sizes: dict[Any, int] | None = None
        self._store.dispatcher.subscribe(TripleAddedEvent, self._outdate)

    def _outdate(self, _event: object) -> None:
        self._sizes = None

    def _graph_sizes(self) -> dict[Any, int]:
        """A removal shows only in these, since rdflib sends no event for one."""
        return {graph.identifier: len(graph) for graph in self._store.contexts()}

    @property
    def version(self) -> int:
        self.reader()
        return self._version

    def reader(self) -> ox.Store:
        with self._lock:
            if (sizes := self._graph_sizes()) != self._sizes:
                self._copy = ox.Store()
                for graph in self._store.contexts():
                    is_default = graph.identifier == DATASET_DEFAULT_GRAPH_ID
                    name = ox.DefaultGraph() if is_default else _oxigraph_term(graph.identifier)
                    triples = (map(_oxigraph_term, triple) for triple in graph)
                    self._copy.bulk_extend(ox.Quad(s, p, o, name) for s, p, o in triples)
                self._sizes, self._version = sizes, self._version + 1
            return self._copy

    def update(self, text: str, base_iri: str | None = None) -> None:
        self._apply(text, base_iri, [None])

    def commit(self, change: Change) -> None:
        with self._lock:
            touched = {*change.graphs, *change.patches, *(graph for graph, _ in change.nodes)}
            self._apply(difference(self.reader(), change).update, None, [*map(ox.NamedNode, touched)])

    def _apply(self, update: str, base_iri: str | None, graphs: Iterable[ox.NamedNode | None]) -> None:
        """Change the copy, then make the same change to the dataset."""
        with self._lock:
            copy = self.reader()
            old = {quad for graph in graphs for quad in copy.quads_for_pattern(None, None, None, graph)}
            run_update(copy, update, base_iri)
            new = {quad for graph in graphs for quad in copy.quads_for_pattern(None, None, None, graph)}
            self._sizes = None
            contexts = {name: self._context(name) for name in {quad.graph_name for quad in old ^ new}}
            for quad in old - new:
                self._remove(contexts[quad.graph_name], *rdflib_triple(quad))
            self._store.addN((*rdflib_triple(quad), contexts[quad.graph_name]) for quad in new - old)
            for name, context in contexts.items():
                if not isinstance(name, ox.DefaultGraph) and not len(context):
                    self._store.remove_graph(context)
            self._sizes, self._version = self._graph_sizes(), self._version + 1

    def _context(self, name: Any) -> rdflib.Graph:
        identifier = DATASET_DEFAULT_GRAPH_ID if isinstance(name, ox.DefaultGraph) else _rdflib_term(name)
        return rdflib.Graph(self._store, identifier)

    def _remove(self, graph: rdflib.Graph, subject: Any, predicate: Any, value: Any) -> None:
        # The copy spells numbers and times in its own way.
        graph.remove((subject, predicate, value))
        if isinstance(value, rdflib.Literal) and value.value is not None:
            for other in list(graph.objects(subject, predicate)):
                if isinstance(other, rdflib.Literal) and (other.value, other.language) == (value.value, value.language):
                    graph.remove((subject, predicate, other))


def rdflib_triple(quad: ox.Quad | ox.Triple) -> tuple[Any, Any, Any]:
    return _rdflib_term(quad.subject), _rdflib_term(quad.predicate), _rdflib_term(quad.object)


def _rdflib_term(term: Any) -> Any:
    if isinstance(term, ox.Literal):
        plain = term.language or term.datatype.value == _STRING
        return rdflib.Literal(term.value, term.language, None if plain else term.datatype.value, normalize=False)
    return rdflib.BNode(term.value) if isinstance(term, ox.BlankNode) else rdflib.URIRef(term.value)


def _oxigraph_term(term: Any) -> Any:
    try:
        if isinstance(term, rdflib.Literal):
            datatype = term.datatype and ox.NamedNode(term.datatype)
            return ox.Literal(str(term), datatype=datatype or None, language=term.language)
        return ox.BlankNode(term) if isinstance(term, rdflib.BNode) else ox.NamedNode(term)
    except ValueError:  # rdflib takes names that RDF does not, such as relative IRIs
        return ox.BlankNode(f"b{term.encode().hex()}")
