"""Keep an index in step with a store, and search it.

Nothing is indexed while a document is loaded or corrected. Each search first compares the catalogue with the index,
and indexes the graphs that have changed. A folder keeps its index in a file. Any other store's is in memory, so that
nothing is sent to a remote store and no copy of its text is left on this machine.
"""

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from kgplugin.errors import InputError
from kgplugin.garbage_collection import without_collecting
from kgplugin.search.index import Index, Places
from kgplugin.search.items import KINDS, Hit, Reach, Results
from kgplugin.store.backends.backend import CATALOGUE, OWN, Backend
from kgplugin.store.backends.folder import Folder
from kgplugin.store.errors import StoreError

if TYPE_CHECKING:
    from kgplugin.search.ranking import Matches
    from kgplugin.search.vocabulary import Vocabulary

FORMAT = 2
"""Raise it when the items, their words or the tables change: every graph is then indexed again."""
FILE = "search.sqlite"
STEP = 3
"""Seconds of indexing after which the work is saved."""


class Finder:
    def __init__(self, backend: Backend) -> None:
        self._backend, self._lock = backend, threading.RLock()
        self._in_memory: Index | None = None
        self._vocabulary: tuple[str | None, Vocabulary] | None = None

    def search(self, words: str, kind: str | None, graphs: Iterable[str] | None, page: int, size: int) -> Results:
        if kind not in (None, *KINDS):
            raise InputError(f"{kind}: no such kind: give one of {', '.join(KINDS)}")
        if page < 1 or size < 1:
            raise InputError("the page and its size must be 1 or more")
        with self._current() as index:
            found = self._ranked(index, words, graphs)
            counts = {name: int((found.kinds == number).sum()) for number, name in enumerate(KINDS)}
            found = found.only(found.kinds == KINDS.index(kind)) if kind else found
            total = len(found.postings)
            shown = found.only(slice(min(total, (page - 1) * size), min(total, page * size)))
            hits = zip(index.hits(shown.keys.tolist()), shown.is_exact.tolist(), strict=True)
            return Results(
                [hit._replace(is_exact=exact) for hit, exact in hits], total, counts, page, -(-total // size)
            )

    def named(self, name: str, kind: str, graphs: Iterable[str] | None, closest: bool) -> list[Hit]:
        """The things that have a name: all of them, or only those whose name is closest to it."""
        with self._current() as index:
            found = self._ranked(index, name, graphs, Reach.CLOSE if closest else Reach.WIDE)
            found = found.only(
                (found.kinds == KINDS.index(kind))
                & (found.is_named | (kind == "entry" and not closest) | (not name.strip() and not closest))
            )
            if closest and len(found.scores):
                found = found.only(found.scores > found.scores.max() - 1e-9)
            return index.hits(found.keys.tolist())

    def places(self) -> Places:
        with self._current() as index:
            return index.places()

    def forget(self, graph: str | None = None) -> None:
        """Remove a graph that was dropped or edited, or else all, with those that the catalogue no longer has."""
        if not (self._in_memory or ((path := self._path()) and path.exists())):
            return
        with self._opened() as index:
            with index.transaction(writes=True):
                catalogue = self._backend.nodes(CATALOGUE)
                index.write_note("version", "")
                for other in index.stamps():
                    if graph in (None, other) or other not in catalogue:
                        index.remove(other)
            index.compact()

    def _ranked(
        self, index: Index, words: str, graphs: Iterable[str] | None, reach: Reach = Reach.PARTIAL
    ) -> "Matches":
        from kgplugin.search.ranking import ranked
        from kgplugin.search.vocabulary import Vocabulary

        edition = index.note("edition")
        if not self._vocabulary or self._vocabulary[0] != edition:
            self._vocabulary = edition, Vocabulary((index.note("words") or "").split())
        return ranked(index, self._vocabulary[1], words, None if graphs is None else index.numbers(graphs), reach)

    def _path(self) -> Path | None:
        """None too for a folder that cannot be written."""
        is_writable = (
            isinstance(self._backend, Folder) and self._backend.version and os.access(self._backend.path, os.W_OK)
        )
        return Path(self._backend.where or "") / FILE if is_writable else None

    @contextmanager
    def _opened(self) -> Iterator[Index]:
        with self._lock:
            try:
                if path := self._path():
                    with closing(Index(path)) as index:
                        yield index
                else:
                    self._in_memory = self._in_memory or Index(None)
                    yield self._in_memory
            except sqlite3.DatabaseError as error:
                raise StoreError(
                    f"{self._path()}: {error}: delete this file, and the next search makes it anew"
                ) from None

    @contextmanager
    def _current(self) -> Iterator[Index]:
        """The index as the store now is. A search that is stopped while it indexes loses only its last step."""
        with self._opened() as index:
            with index.transaction():
                if self._is_current(index):
                    yield index
                    return
            while True:
                with index.transaction(writes=True):
                    if not self._step(index):
                        continue
                with index.transaction():
                    if index.note("edition"):  # or else another process has begun to change it
                        yield index
                        return

    def _version(self) -> str | None:
        """Only a folder's version counts every write."""
        return f"{FORMAT} {self._backend.version}" if isinstance(self._backend, Folder) else None

    def _is_current(self, index: Index) -> bool:
        if version := self._version():
            return index.note("version") == version
        return index.note("edition") is not None and index.stamps() == self._stamps()

    def _stamps(self) -> dict[str, str]:
        """For each graph to be searched, a text that changes when it does."""
        people = {graph.value: count.value for graph, count in self._backend.select("people-counts") if graph}
        entries = {graph: node for graph, node in self._backend.nodes(CATALOGUE).items() if "document" in node}
        graphs = [*sorted(entries), *(graph for graph in sorted(people) if not graph.startswith(OWN))]
        return {graph: f"{FORMAT} {people.get(graph)} {sorted(entries.get(graph, {}).items())}" for graph in graphs}

    def _step(self, index: Index) -> bool:
        """Index the graphs that have changed, for a few seconds. Says whether that was all."""
        version, wanted, indexed = self._version(), self._stamps(), index.stamps()
        for graph in indexed.keys() - wanted.keys():
            index.remove(graph)
        until = monotonic() + STEP
        for graph, stamp in wanted.items():
            if indexed.get(graph) != stamp:
                if monotonic() > until:
                    return False
                self._index_graph(index, graph, stamp)
        if index.note("edition") is None:
            index.write_note("words", index.all_words())
            index.write_note("edition", os.urandom(8).hex())
        index.write_note("version", version or "")
        return True

    def _index_graph(self, index: Index, graph: str, stamp: str) -> None:
        from kgplugin.store.catalogue.entries import Catalogue
        from kgplugin.store.catalogue.texts import kept_document
        from kgplugin.store.searching.graph_items import GraphItems

        entry = Catalogue(self._backend).entry(graph)
        document = kept_document(self._backend, entry) if entry and entry.document else None
        with without_collecting():
            items = GraphItems(graph, self._backend.triples(graph), document, index.places())
            index.put(graph, stamp, [*items], items.places)
