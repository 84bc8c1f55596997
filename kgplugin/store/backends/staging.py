"""Change a server that cannot take the change as one request: Virtuoso, or any server for a very large graph.

The triples go in pieces to staging graphs, through the Graph Store Protocol, and are counted there. One statement then
puts them all in place. Staged triples wear disguised predicates, so that no query for facts meets half a graph.
"""

import time
import uuid
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import pyoxigraph as ox

from kgplugin.store.backends.backend import KG, OWN
from kgplugin.store.backends.changes import Change
from kgplugin.store.errors import Refused, StoreError
from kgplugin.store.querying.terms import rows_of

if TYPE_CHECKING:
    from kgplugin.store.backends.remote import Remote

PIECE = 20_000
"""Triples in one request, unless the server finds that too large."""
ABANDONED = 24 * 3600
"""Seconds after which a staging graph is taken for a killed client's."""
STAGING = f"{OWN}staging"
"""The graph that lists the staging graphs, with their times."""
_DISGUISE = f"{OWN}staged:"
_PREAMBLE = f"@prefix kg: <{KG}> .\n".encode().ljust(1 << 16, b"\n")
"""Virtuoso ignores the media type, and guesses it from this many bytes."""


def commit_in_stages(remote: "Remote", change: Change, quads: list[ox.Quad]) -> None:
    triples: dict[Any, set[ox.Triple]] = {}
    for subject, predicate, value, graph in quads:
        triples.setdefault(graph, set()).add(ox.Triple(subject, ox.NamedNode(_DISGUISE + predicate.value), value))
    stages = {graph: f"{STAGING}:{uuid.uuid4().hex}" for graph in triples}
    now = int(time.time())
    abandoned = [name for name, node in remote.nodes(STAGING).items() if node["time"] < now - ABANDONED]
    if stages:
        listing = " ".join(f"<{name}> <{KG}time> {now} ." for name in stages.values())
        remote.change(f"INSERT DATA {{ GRAPH <{STAGING}> {{ {listing} }} }}")
    try:
        for graph, name in stages.items():
            _send(remote, name, list(triples[graph]))
        remote.change(_swap(change, stages))
    finally:
        with suppress(StoreError):
            for name in [*stages.values(), *abandoned]:
                remote.change(f"DROP SILENT GRAPH <{name}>; DELETE WHERE {{ GRAPH <{STAGING}> {{ <{name}> ?p ?o }} }}")


def _send(remote: "Remote", graph: str, triples: list[ox.Triple]) -> None:
    endpoint, headers = remote.endpoint, {"Content-Type": "text/turtle"}
    sent, size = 0, PIECE
    while piece := triples[sent : sent + size]:
        data = _PREAMBLE + (ox.serialize(piece, format=ox.RdfFormat.N_TRIPLES) or b"")
        try:
            endpoint.send("POST", endpoint.graph_store_url, params={"graph": graph}, data=data, headers=headers)
            sent += len(piece)
        except Refused as error:
            if error.status != 413 or not (size := len(piece) // 2):
                raise
    if (arrived := next(rows_of(remote.select("count", graph)))["count"]) != len(triples):
        raise StoreError(f"{endpoint.url}: the server kept {arrived} of the {len(triples)} triples sent to it")


def _swap(change: Change, stages: dict[Any, str]) -> str:
    """A single statement, because Virtuoso commits between the statements of a request."""
    old = {ox.NamedNode(graph): "" for graph in change.graphs}
    for graph, subject in change.nodes:
        old[ox.NamedNode(graph)] = f"{old.get(ox.NamedNode(graph), '')} {ox.NamedNode(subject)}"
    deleted, inserted, branches = [], [], []
    for n, (name, subjects) in enumerate(old.items()):
        deleted.append(f"GRAPH {name} {{ ?s{n} ?p{n} ?o{n} }}")
        branches.append(f"{{ {subjects and f'VALUES ?s{n} {{ {subjects} }}'} {deleted[-1]} }}")
    for n, (name, stage) in enumerate(stages.items(), len(old)):
        inserted.append(f"GRAPH {name} {{ ?s{n} ?p{n} ?o{n} }}")
        unmasked = f"BIND(IRI(SUBSTR(STR(?q{n}), {len(_DISGUISE) + 1})) AS ?p{n})"
        branches.append(f"{{ GRAPH <{stage}> {{ ?s{n} ?q{n} ?o{n} }} {unmasked} }}")
    insert = f"INSERT {{ {' '.join(inserted)} }}" if inserted else ""
    return f"DELETE {{ {' '.join(deleted)} }} {insert} WHERE {{ {' UNION '.join(branches)} }}"
