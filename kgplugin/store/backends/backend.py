"""What every kind of store does: answer SPARQL, and make a change whole or not at all."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

import pyoxigraph as ox

from kgplugin.store.querying.named_queries import internal_query
from kgplugin.store.querying.terms import native

if TYPE_CHECKING:
    from kgplugin.store.backends.changes import Change
    from kgplugin.store.querying.binding import Value

KG = "https://w3id.org/kgplugin#"
OWN = "urn:kgplugin:"
"""The start of the name of each graph in which kgplugin keeps its metadata."""
CATALOGUE, TEXTS, READINGS = f"{OWN}catalogue", f"{OWN}texts", f"{OWN}readings"
BATCH = 200
"""The values that are bound in one query."""

Node = Mapping[str, Any]
"""The properties of one subject in a metadata graph: a value for each `kg:` property, by its local name."""
Answer = ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples
Graphs = Sequence[str] | None


def quads_of(nquads: bytes) -> Iterator[ox.Quad]:
    yield from ox.parse(nquads, ox.RdfFormat.N_QUADS)


def nquads_of(graph: str, triples: Iterable[ox.Triple]) -> bytes:
    name = ox.NamedNode(graph)
    quads = (ox.Quad(triple.subject, triple.predicate, triple.object, name) for triple in triples)
    return ox.serialize(quads, format=ox.RdfFormat.N_QUADS) or b""


def distinct_triples(triples: Iterable[ox.Triple | ox.Quad]) -> ox.QueryTriples:
    """As the answer to a query."""
    store = ox.Store()
    store.extend(ox.Quad(triple.subject, triple.predicate, triple.object) for triple in triples)
    answer = store.query(internal_query("construct"))
    assert isinstance(answer, ox.QueryTriples)
    return answer


class Backend(ABC):
    where: str | None = None
    """The folder or URL by which another process can open this store."""
    public = False
    """Whether others may be reading it, so that it gets no whole book and no local path unasked."""
    takes_patches = False
    """Whether a change may give only the quads that a graph loses and gains."""

    def __init__(self) -> None:
        self._lock = threading.RLock()

    @abstractmethod
    def query(self, text: str, default: Graphs = None, named: Graphs = None, base_iri: str | None = None) -> Answer:
        """Where neither the query nor the caller names a dataset, the default graph is the union of all.

        A triple may match once for each graph that has it. An engine in this process raises `SyntaxError`.
        """

    @abstractmethod
    def update(self, text: str, base_iri: str | None = None) -> None: ...

    @abstractmethod
    def commit(self, change: "Change") -> None: ...

    @property
    def version(self) -> int | None:
        """A number that grows with each write, where that can be known."""
        return None

    def writing(self) -> AbstractContextManager[object]:
        """Keep other writers out, so that what is read here is still true at the commit."""
        return self._lock

    def lease(self) -> object:
        """An object that keeps this thread's snapshot open. Hold it while the last answer is being read."""
        return None

    def sorts_by_triple(self) -> bool:
        """Whether a scan of the union gives the copies of a triple one after another."""
        return False

    def close(self) -> None:  # noqa: B027
        pass

    def select(self, name: str, graph: str | None = None, **bindings: "Value | list[Value]") -> ox.QuerySolutions:
        """Run an internal query on one graph."""
        from kgplugin.store.querying.binding import bound

        answer = self.query(str(bound(internal_query(name), bindings)), [graph] if graph else None)
        assert isinstance(answer, ox.QuerySolutions)
        return answer

    def triples_with(self, part: str, iris: Sequence[ox.NamedNode], graph: str | None = None) -> Iterator[ox.Triple]:
        """Those whose "node" or "value" is one of the IRIs, which are asked for a few at a time."""
        for start in range(0, len(iris), BATCH):
            batch: list[Value] = [*iris[start : start + BATCH]]
            rows = self.select("triples", graph, **{part: batch})
            yield from (ox.Triple(*row) for row in rows)

    def has_triples(self, graph: str) -> bool:
        return bool(self.query(internal_query("any"), [graph]))

    def has_quads(self, nquads: bytes) -> bool:
        """Whether it has them all. Only a back end that takes patches can tell."""
        return False

    def has_graph(self, graph: str) -> bool:
        """Some stores also know a graph that is empty."""
        return self.has_triples(graph)

    @abstractmethod
    def graph_names(self) -> list[str]: ...

    def triples(self, graph: str | None) -> Iterator[ox.Triple]:
        return (ox.Triple(*row) for row in self.select("triples", graph))

    def nquads(self, graph: str) -> bytes:
        return nquads_of(graph, self.triples(graph))

    def node(self, graph: str, subject: str) -> Node:
        return _nodes(self.select("triples", graph, node=ox.NamedNode(subject))).get(subject, {})

    def nodes(self, graph: str, having: list[str] | None = None) -> dict[str, Node]:
        """The nodes of a metadata graph: all, or those with one of these values for any property."""
        if having is None:
            return _nodes(self.select("triples", graph))
        return _nodes(self.select("nodes", graph, wanted=[*map(ox.Literal, having)]))


def _nodes(solutions: ox.QuerySolutions) -> dict[str, Node]:
    found: dict[str, Any] = {}
    for subject, predicate, value in solutions:
        found.setdefault(native(subject), {})[predicate.value.removeprefix(KG)] = native(value)
    return found
