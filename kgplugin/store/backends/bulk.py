"""Make a change to a folder's database quickly, and whole or not at all.

A bulk load is three times as fast as a transaction, and not atomic. So a change with a graph that is new, much changed
or dropped is first listed in a journal, which counts until the next snapshot. Whoever finds a journal puts all that it
lists back as the newest snapshot has it.

Each bulk load, and each transaction, adds a file to every index, and at twenty files a write waits while the indexes
are rewritten. That is why the journal is outside the database, and why new nodes go in with the graphs.

RocksDB can crash if a bulk load meets the compaction that first fills the lowest level of an index. So a database is
compacted once, with a seed in it, before it gets its catalogue or any bulk load. The catalogue then keeps that level
from emptying.
"""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pyoxigraph as ox

from kgplugin.atomic_files import written_whole
from kgplugin.store.backends.backend import CATALOGUE, OWN, quads_of
from kgplugin.store.backends.changes import QUAD_ON_DISK, Change, data_block, difference, quads_in, run_update

LARGEST_TRANSACTION = 4_000_000
"""Bytes of new N-Quads. A transaction needs twenty times that in memory."""
SAMPLE, DELETED_AT_ONCE, FILLED_AT_ONCE = 200, 20_000, 100_000
"""Quads."""
BULK_PIECE = 26_000_000
"""Bytes of N-Quads. The bulk loader needs five times that in memory."""
_SEED = ox.NamedNode(f"{OWN}seed")


def commit(store: ox.Store, change: Change, journal: Path) -> int:
    """Returns about how many bytes of the database it has deleted."""
    rest, bulk = Change(change.nodes), Change()
    rest.patches = change.patches
    for graph, nquads in change.graphs.items():
        is_new = not store.contains_named_graph(ox.NamedNode(graph))
        is_bulk = bool(nquads) if is_new else not nquads or _missing_bytes(store, nquads) > LARGEST_TRANSACTION
        (bulk if is_bulk else rest).graphs[graph] = nquads
    is_first = not _has(store, CATALOGUE) and (bulk or any(graph == CATALOGUE for graph, _ in change.nodes))
    if bulk or is_first:
        with written_whole(journal, parents=True) as file:
            graphs = [*change.graphs, *change.patches, _SEED.value]
            file.write(json.dumps([*change.nodes, *([graph] for graph in graphs)]).encode())
    if is_first:
        _compact_with_seed(store)
        rest.graphs[_SEED.value] = b""
    removed = sum(_remove(store, ox.NamedNode(graph)) for graph in bulk.graphs)
    if any(bulk.graphs.values()):
        bulk.nodes = {key: rest.nodes.pop(key) for key in change.nodes if not _has(store, *key)}
        for piece in _pieces([*bulk.graphs.values(), bulk.node_nquads()]):
            store.bulk_load(piece, ox.RdfFormat.N_QUADS, lenient=True)
    update, freed = difference(store, rest)
    run_update(store, update)
    return freed + removed * QUAD_ON_DISK


def fill(store: ox.Store, quads: Iterator[ox.Quad], graphs: Iterable[ox.NamedNode | ox.BlankNode]) -> None:
    """Load a new database, which nobody reads yet."""
    _compact_with_seed(store)
    while piece := list(islice(quads, FILLED_AT_ONCE)):
        store.bulk_extend(piece)
    for graph in graphs:
        if not store.contains_named_graph(graph):
            store.add_graph(graph)
    store.remove_graph(_SEED)


def _compact_with_seed(store: ox.Store) -> None:
    store.add(ox.Quad(_SEED, _SEED, _SEED, _SEED))
    store.flush()
    store.optimize()


def undo(store: ox.Store, journal: Path, snapshot: Path) -> None:
    old = ox.Store.read_only(str(snapshot)) if snapshot.is_dir() else ox.Store()
    for graph, *node in json.loads(journal.read_bytes()):
        if node:
            for quad in list(quads_in(store, graph, *node)):
                store.remove(quad)
            store.extend(quads_in(old, graph, *node))
        else:
            _remove(store, ox.NamedNode(graph))
            store.bulk_extend(quads_in(old, graph))


def _has(store: ox.Store, graph: str, subject: str | None = None) -> bool:
    return any(True for _ in quads_in(store, graph, subject))


def _missing_bytes(store: ox.Store, nquads: bytes) -> float:
    """About how many of the bytes are of quads that the store lacks, by a sample of the lines."""
    starts = {nquads.rfind(b"\n", 0, len(nquads) * at // SAMPLE) + 1 for at in range(SAMPLE)}
    lines = (nquads[start : nquads.find(b"\n", start) + 1 or None] for start in starts)
    return len(nquads) * sum(quad not in store for line in lines for quad in quads_of(line)) / len(starts)


def _remove(store: ox.Store, graph: ox.NamedNode) -> int:
    """In several transactions, since one needs over a kilobyte of memory for each quad. Returns how many there were."""
    quads, count = store.quads_for_pattern(None, None, None, graph), 0
    while len(triples := [quad.triple for quad in islice(quads, DELETED_AT_ONCE)]) == DELETED_AT_ONCE:
        count += len(triples)
        with suppress(SyntaxError):  # DELETE DATA cannot name a blank node
            store.update(data_block("DELETE", graph.value, triples))
    if store.contains_named_graph(graph):
        store.remove_graph(graph)
    return count + len(triples)


def _pieces(graphs: Collection[bytes]) -> Iterator[bytes]:
    """Whole lines of N-Quads, in pieces of even size: small graphs together, and a large one in parts."""
    total = sum(map(len, graphs))
    size = total // max(1, round(total / BULK_PIECE)) + 1
    parts, room = list[memoryview](), size
    for nquads in graphs:
        # Each bulk load names the blank nodes anew, so a graph that may have any is not cut.
        start, first_cut = 0, len(nquads) if len(nquads) > room and b"_:" in nquads else 0
        while start < len(nquads):
            end = nquads.find(b"\n", max(first_cut, start + room)) + 1 or len(nquads)
            parts.append(memoryview(nquads)[start:end])
            room, start = room - (end - start), end
            if room <= 0:
                yield b"".join(parts)
                parts, room = [], size
    if parts:
        yield b"".join(parts)
