"""A `pyoxigraph.Store` of the caller's, who may be reading it at any time."""

import pyoxigraph as ox

from kgplugin.store.backends.changes import Change, difference, run_update
from kgplugin.store.backends.embedded import Embedded


class PyoxigraphStore(Embedded):
    def __init__(self, store: ox.Store) -> None:
        super().__init__()
        self._store, self._version = store, 0

    @property
    def version(self) -> int:
        return self._version

    def reader(self) -> ox.Store:
        return self._store

    def update(self, text: str, base_iri: str | None = None) -> None:
        with self.writing():
            run_update(self._store, text, base_iri)
            self._version += 1

    def commit(self, change: Change) -> None:
        with self.writing():
            self.update(difference(self._store, change).update)
