"""Oxigraph in this process."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

import pyoxigraph as ox

from kgplugin.errors import InputError
from kgplugin.store.backends.backend import Answer, Backend, Graphs, quads_of
from kgplugin.store.querying.tokens import names_dataset


class Embedded(Backend):
    takes_patches = True

    @abstractmethod
    def reader(self) -> ox.Store:
        """The store to read from, in which no graph is half written."""

    def query(self, text: str, default: Graphs = None, named: Graphs = None, base_iri: str | None = None) -> Answer:
        dataset: dict[str, Any] = {"use_default_graph_as_union": not names_dataset(text)}
        if default or named:
            dataset = {"default_graph": _named(default), "named_graphs": _named(named)}
        try:
            return self.reader().query(text, base_iri=base_iri, **dataset)
        except RuntimeError as error:
            raise InputError(f"the query failed: {error}") from None

    def has_quads(self, nquads: bytes) -> bool:
        return all(map(self.reader().__contains__, quads_of(nquads)))

    def has_graph(self, graph: str) -> bool:
        return self.reader().contains_named_graph(ox.NamedNode(graph))

    def graph_names(self) -> list[str]:
        return [graph.value for graph in self.reader().named_graphs() if isinstance(graph, ox.NamedNode)]

    def triples(self, graph: str | None) -> Iterator[ox.Triple]:
        name = ox.NamedNode(graph) if graph else ox.DefaultGraph()
        quads, _lease = self.reader().quads_for_pattern(None, None, None, name), self.lease()
        yield from (quad.triple for quad in quads)

    def nquads(self, graph: str) -> bytes:
        return dumped(self.reader(), graph)


def dumped(store: ox.Store, graph: str) -> bytes:
    name = ox.NamedNode(graph)
    triples = store.dump(format=ox.RdfFormat.N_TRIPLES, from_graph=name) or b""
    return triples.replace(b" .\n", f" {name} .\n".encode())


def _named(graphs: Graphs) -> list[ox.NamedNode]:
    try:
        return [ox.NamedNode(graph) for graph in graphs or ()]
    except ValueError as error:
        raise InputError(f"a graph's name is not an IRI: {error}") from None
