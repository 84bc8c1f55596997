"""A folder of N-Quads files, for any store's bulk loader. It can be loaded into, and not queried.

Each graph has a file, and a small one for its catalogue entry, which is written last. Only the small files are read
back, so that a second run skips what the first one finished.
"""

import hashlib
from pathlib import Path

import pyoxigraph as ox

from kgplugin.atomic_files import written_whole
from kgplugin.store.backends.backend import CATALOGUE, READINGS, TEXTS, Node
from kgplugin.store.backends.changes import Change
from kgplugin.store.backends.pyoxigraph_store import PyoxigraphStore


class NQuadsFiles(PyoxigraphStore):
    public = True

    def __init__(self, folder: Path) -> None:
        super().__init__(ox.Store())
        self.folder = folder
        for path in folder.glob("*.kgplugin.nq"):
            self._store.load(path=path)

    def has_triples(self, graph: str) -> bool:
        return self._path(graph, "nq").exists()

    def node(self, graph: str, subject: str) -> Node:
        """A text is fetched from its graph's file only when a new one must be compared with it."""
        if graph not in (TEXTS, READINGS) or not self.has_triples(subject):
            return super().node(graph, subject)
        with self._path(subject, "nq").open("rb") as file:
            lines = [line for line in file if line.endswith(f"<{graph}> .\n".encode())]
        (store := ox.Store()).load(b"".join(lines), ox.RdfFormat.N_QUADS)
        return PyoxigraphStore(store).node(graph, subject)

    def commit(self, change: Change) -> None:
        bulky = {key: node for key, node in change.nodes.items() if key[0] in (TEXTS, READINGS)}
        small = {key: node for key, node in change.nodes.items() if key not in bulky}
        for graph, nquads in change.graphs.items():
            document = Change({key: node for key, node in bulky.items() if key[1] == graph})
            self._write(self._path(graph, "nq"), nquads + document.node_nquads())
        for key in sorted(small, key=lambda key: key[0] == CATALOGUE):
            self._write(self._path(key[1], "kgplugin.nq"), Change({key: small[key]}).node_nquads())
        super().commit(Change(small))

    def _path(self, subject: str, suffix: str) -> Path:
        return self.folder / f"{hashlib.sha256(subject.encode()).hexdigest()[:24]}.{suffix}"

    def _write(self, path: Path, data: bytes) -> None:
        if not data:
            path.unlink(missing_ok=True)
            return
        with written_whole(path, parents=True) as file:
            file.write(data)
