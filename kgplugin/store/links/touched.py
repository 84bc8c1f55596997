"""The people whom a change touches, as they were and as they will be."""

from collections.abc import Iterator
from pathlib import Path

import pyoxigraph as ox

from kgplugin.facts.kinship.people import EVENT, PARENT
from kgplugin.store.backends.backend import Backend, nquads_of, quads_of
from kgplugin.store.backends.changes import Change, Patch
from kgplugin.store.links.fingerprints import SPOUSE

_TIES = {*map(ox.NamedNode, (PARENT, SPOUSE, EVENT))}
_STEPS = 2
"""From a marriage to its people, and to their relatives. Any that lie beyond are missing both before and after."""


def links_query(name: str) -> str:
    return Path(__file__).with_name(f"{name}.rq").read_text("utf-8")


def has_people(backend: Backend, graph: str) -> bool:
    return bool(backend.query(links_query("has-people"), [graph]))


def touched_by(backend: Backend, change: Change) -> Iterator[tuple[bytes, bytes]]:
    """For each graph, its N-Quads before and after. For a patch they are only those of the people near it."""
    for graph, nquads in change.graphs.items():
        yield backend.nquads(graph) if has_people(backend, graph) else b"", nquads
    for graph, patch in change.patches.items():
        yield _near(backend, graph, patch)


def _near(backend: Backend, graph: str, patch: Patch) -> tuple[bytes, bytes]:
    removed, added = ({quad.triple for quad in quads_of(nquads)} for nquads in patch)
    triples, seen = set[ox.Triple](), set[object]()
    reached = {triple.subject for triple in removed | added} | _ends(removed | added)
    for _ in range(_STEPS + 1):
        nodes, seen = [node for node in reached - seen if isinstance(node, ox.NamedNode)], seen | reached
        found = {*backend.triples_with("node", nodes, graph)}
        found.update(triple for triple in backend.triples_with("value", nodes, graph) if triple.predicate in _TIES)
        triples, reached = triples | found, _ends(found)
    return nquads_of(graph, triples), nquads_of(graph, (triples - removed) | added)


def _ends(triples: set[ox.Triple]) -> set[object]:
    return {end for subject, property, value in triples if property in _TIES for end in (subject, value)}
