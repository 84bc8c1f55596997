"""A change to a store, and the SPARQL Update that makes it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import pyoxigraph as ox

from kgplugin.errors import InputError
from kgplugin.store.backends.backend import KG, Node, quads_of
from kgplugin.store.backends.embedded import dumped
from kgplugin.store.querying.guard import syntax_error

QUAD_ON_DISK = 300
"""Bytes, in all the indexes."""


class Patch(NamedTuple):
    """The N-Quads that a graph loses and gains."""

    removed: bytes
    added: bytes


class Change:
    """Graphs and nodes to be replaced together. An empty one is removed."""

    def __init__(
        self, nodes: Mapping[tuple[str, str], Node] | None = None, graphs: Mapping[str, bytes] | None = None
    ) -> None:
        self.graphs = dict(graphs or {})
        """The N-Quads of each graph."""
        self.nodes = dict(nodes or {})
        """By graph and subject."""
        self.patches: dict[str, Patch] = {}
        """By graph, for a back end that takes them."""

    def __bool__(self) -> bool:
        return bool(self.graphs or self.nodes or self.patches)

    def add(self, other: "Change") -> "Change":
        self.graphs |= other.graphs
        self.nodes |= other.nodes
        self.patches |= other.patches
        return self

    def node_quads(self) -> Iterator[ox.Quad]:
        for (graph, subject), node in self.nodes.items():
            for name, value in node.items():
                if value is not None:
                    term = value if isinstance(value, ox.NamedNode | ox.Literal) else ox.Literal(value)
                    yield ox.Quad(ox.NamedNode(subject), ox.NamedNode(KG + name), term, ox.NamedNode(graph))

    def node_nquads(self) -> bytes:
        return ox.serialize(self.node_quads(), format=ox.RdfFormat.N_QUADS) or b""


def data_block(verb: str, graph: str | None, triples: Iterable[ox.Triple]) -> str:
    """`INSERT DATA` or `DELETE DATA` for one graph."""
    body = (ox.serialize(triples, format=ox.RdfFormat.N_TRIPLES) or b"").decode()
    return f"{verb} DATA {{ GRAPH {ox.NamedNode(graph)} {{\n{body}}} }}" if graph else f"{verb} DATA {{\n{body}}}"


def data_blocks(verb: str, quads: Iterable[ox.Quad]) -> list[str]:
    graphs: dict[Any, list[ox.Triple]] = {}
    for quad in quads:
        graphs.setdefault(quad.graph_name, []).append(quad.triple)
    return [data_block(verb, graph.value, triples) for graph, triples in graphs.items()]


def run_update(store: ox.Store, text: str, base_iri: str | None = None) -> None:
    try:
        store.update(text, base_iri=base_iri)
    except SyntaxError as error:
        raise syntax_error(error, text, True, base_iri) from None
    except RuntimeError as error:
        raise InputError(f"the update failed: {error}") from None


def quads_in(store: ox.Store, graph: str, subject: str | None = None) -> Iterator[ox.Quad]:
    return store.quads_for_pattern(ox.NamedNode(subject) if subject else None, None, None, ox.NamedNode(graph))


class Difference(NamedTuple):
    update: str
    """One transaction, which touches only what a change alters."""
    freed: int
    """About how many bytes of a database it deletes."""


def difference(store: ox.Store, change: Change) -> Difference:
    steps, new, dropped = [], set(change.node_quads()), 0
    old = {quad for graph, subject in change.nodes for quad in quads_in(store, graph, subject)}
    removed, added = [*(old - new)], [*(new - old)]
    strings = sum(len(quad.object.value) for quad in removed if isinstance(quad.object, ox.Literal))
    for graph, nquads in change.graphs.items():
        wanted, old_quads = set(nquads.splitlines()), dumped(store, graph)
        present = set(old_quads.splitlines())
        # DELETE DATA cannot name a blank node.
        if 2 * len(present & wanted) < len(present) or not old_quads or b"_:" in old_quads:
            steps.append(f"DROP SILENT GRAPH {ox.NamedNode(graph)}")
            present, dropped = set(), dropped + len(present)
        removed += quads_of(b"\n".join(present - wanted))
        added += quads_of(b"\n".join(wanted - present))
    for patch in change.patches.values():
        removed += quads_of(patch.removed)
        added += quads_of(patch.added)
    update = ";\n".join([*steps, *data_blocks("DELETE", removed), *data_blocks("INSERT", added)])
    return Difference(update, strings + QUAD_ON_DISK * (dropped + len(removed)))
