"""Change a server that cannot take the change as one request: Virtuoso, or any server for a very large graph.

The triples go in pieces to staging graphs, through the Graph Store Protocol, and are counted there. One statement then
swaps them all into place. Staged triples have disguised predicates, so that no query for facts meets half a graph.

A request that got no answer is sent again, and the first may still arrive, at any time. So the swap needs a token, and
uses it up. The server makes the token, so a late request for one makes another, which no swap names. A late piece makes
its staging graph again, but each piece says when it was sent, and a later write finds and removes that graph.
"""

import time
import uuid
from contextlib import suppress
from typing import Any, Protocol

import pyoxigraph as ox

from kgplugin.store.backends.backend import KG, OWN, Node
from kgplugin.store.backends.changes import Change
from kgplugin.store.backends.endpoint import Endpoint
from kgplugin.store.errors import Refused, StoreError
from kgplugin.store.querying.terms import Row, rows_of

PIECE = 20_000
"""Triples in one request, unless the server finds that too large."""
ABANDONED = 24 * 3600
"""Seconds after which a staging graph is taken for a killed client's."""
STAGING = f"{OWN}staging"
"""The graph that lists the changes under way, with their tokens."""
_DISGUISE = f"{OWN}staged:"
_PREAMBLE = f"@prefix kg: <{KG}> .\n".encode().ljust(1 << 16, b"\n")
"""Virtuoso ignores the media type, and guesses it from this many bytes."""


class Server(Protocol):
    endpoint: Endpoint

    def node(self, graph: str, subject: str) -> Node: ...
    def select(self, name: str, graph: str) -> ox.QuerySolutions: ...
    def select_in_named_graphs(self, name: str) -> list[Row]: ...


def commit_in_stages(server: Server, change: Change, quads: list[ox.Quad]) -> None:
    triples: dict[Any, set[ox.Triple]] = {}
    for subject, predicate, value, graph in quads:
        triples.setdefault(graph, set()).add(ox.Triple(subject, ox.NamedNode(_DISGUISE + predicate.value), value))
    swap, now, post = f"{STAGING}:{uuid.uuid4().hex}", int(time.time()), server.endpoint.post_update
    stages = {graph: f"{swap}:{number}" for number, graph in enumerate(triples)}
    listing = f"GRAPH <{STAGING}> {{ <{swap}> <{KG}time> {now} ; <{KG}token> ?token }}"
    post(f"INSERT {{ {listing} }} WHERE {{ BIND(STRUUID() AS ?token) }}")
    listed = server.select_in_named_graphs("staged")
    token = next((row["token"] for row in listed if row["name"] == swap), "")
    abandoned = [row["name"] for row in listed if row["time"] < now - ABANDONED]
    try:
        for graph, stage in stages.items():
            _send(server, stage, list(triples[graph]), now)
        post(_swap(change, stages, ox.Literal(token)))
        if "swapped" not in server.node(STAGING, swap):
            raise StoreError(f"{server.endpoint.url}: the staged change was removed before it was made: try again")
    finally:
        with suppress(StoreError):
            for name in sorted({swap, *stages.values(), *abandoned}):  # a token goes before its graphs
                post(f"DELETE WHERE {{ GRAPH <{STAGING}> {{ <{name}> ?p ?o }} }}; DROP SILENT GRAPH <{name}>")


def _send(server: Server, stage: str, triples: list[ox.Triple], now: int) -> None:
    endpoint, start = server.endpoint, _PREAMBLE + f"<{stage}> kg:time {now} .\n".encode()
    sent, size = 0, PIECE
    while piece := triples[sent : sent + size]:
        try:
            endpoint.post_graph(
                stage, start + (ox.serialize(piece, format=ox.RdfFormat.N_TRIPLES) or b""), start.strip()
            )
            sent += len(piece)
        except Refused as error:
            if error.status != 413 or not (size := len(piece) // 2):
                raise
    if (arrived := next(rows_of(server.select("count", stage)))["count"] - 1) != len(triples):
        raise StoreError(f"{endpoint.url}: the server kept {arrived} of the {len(triples)} triples sent to it")


def _swap(change: Change, stages: dict[Any, str], token: ox.Literal) -> str:
    """A single statement, because Virtuoso commits between the statements of a request."""
    old = {ox.NamedNode(graph): "" for graph in change.graphs}
    for graph, subject in change.nodes:
        old[ox.NamedNode(graph)] = f"{old.get(ox.NamedNode(graph), '')} {ox.NamedNode(subject)}"
    has_token = f"GRAPH <{STAGING}> {{ ?swap <{KG}token> {token} }}"
    deleted, inserted = [has_token], [f"GRAPH <{STAGING}> {{ ?swap <{KG}swapped> 1 }}"]
    branches = [f"{{ {has_token} }}"]
    for n, (name, subjects) in enumerate(old.items()):
        deleted.append(f"GRAPH {name} {{ ?s{n} ?p{n} ?o{n} }}")
        branches.append(f"{{ {subjects and f'VALUES ?s{n} {{ {subjects} }}'} {deleted[-1]} }}")
    for n, (name, stage) in enumerate(stages.items(), len(old)):
        inserted.append(f"GRAPH {name} {{ ?s{n} ?p{n} ?o{n} }}")
        unmasked = f"FILTER(?q{n} != <{KG}time>) BIND(IRI(SUBSTR(STR(?q{n}), {len(_DISGUISE) + 1})) AS ?p{n})"
        branches.append(f"{{ GRAPH <{stage}> {{ ?s{n} ?q{n} ?o{n} }} {unmasked} }}")
    where = f"{has_token.replace('?swap', '?pending')} {' UNION '.join(branches)}"
    return f"DELETE {{ {' '.join(deleted)} }} INSERT {{ {' '.join(inserted)} }} WHERE {{ {where} }}"
