"""A store folder: an Oxigraph database that any number of processes read and write.

Oxigraph allows one writer and no reader beside it. So nobody keeps the database open. A write takes the folder's lock,
opens it, makes its change, publishes a snapshot and lets go; every read is from the newest snapshot.
"""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pyoxigraph as ox

from kgplugin.errors import InputError
from kgplugin.store.backends.embedded import Embedded
from kgplugin.store.backends.snapshots import Snapshot, Snapshots
from kgplugin.store.errors import NotFound, StoreError

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from kgplugin.store.backends.changes import Change
    from kgplugin.store.backends.folder_writes import Work

LOCK = "kgplugin.lock"


class Folder(Embedded):
    def __init__(self, path: Path, create: bool) -> None:
        super().__init__()
        self.path = path.absolute()
        self.where = str(self.path)
        self._snapshots = Snapshots(self.path / "snapshots")
        self._open: Snapshot | None = None
        # Answers are lazy, and open the snapshot's files as they go. So each thread holds on to the one that it reads.
        self._thread = threading.local()
        try:
            names = {child.name for child in path.iterdir() if not child.name.startswith(".")}
        except FileNotFoundError:
            names = set()
        except OSError as error:
            raise InputError(f"{path}: not a store: {error.strerror}: give another --store") from None
        if names.isdisjoint(("CURRENT", LOCK)):
            if names:
                raise InputError(f"{path}: not a store, and not an empty folder: give another --store")
            if not create:
                raise NotFound(f"{path}: no such store: `kgplugin load FILE --store {path}` makes it")

    @cached_property
    def _file_lock(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self.path / LOCK)

    @property
    def version(self) -> int:
        return self._snapshots.newest()

    def close(self) -> None:
        self._open, self._thread = None, threading.local()

    def lease(self) -> object:
        return getattr(self._thread, "snapshot", None)

    def sorts_by_triple(self) -> bool:
        """The graph is the last part of a key on disk. The default graph has indexes of its own."""
        return not any(True for _ in self.triples(None))

    def reader(self) -> ox.Store:
        snapshot = self._thread.snapshot = self.snapshot()
        return snapshot.store if snapshot else ox.Store()

    def snapshot(self) -> Snapshot | None:
        """The newest one, or None before the first write."""
        self._catch_up()
        while number := self._snapshots.newest():
            snapshot, path = self._open, self._snapshots.path(number)
            try:
                if not (snapshot and snapshot.is_at(path)):
                    snapshot = self._open = Snapshot(path)
                return snapshot
            except (OSError, RuntimeError) as error:
                if number == self._snapshots.newest():  # or else it was replaced as we opened it
                    raise StoreError(f"{self.path}: cannot be read: {error}") from None
        return None

    def _catch_up(self) -> None:
        """Publish what a killed writer, or another program, left in the database. Each opening changes CURRENT."""
        number = self._snapshots.newest()
        with suppress(FileNotFoundError):
            current = (self.path / "CURRENT").read_bytes()
            if not number:
                self._write(lambda store: None)
            elif current != (self._snapshots.path(number) / "CURRENT").read_bytes():
                with suppress(OSError, StoreError), self._file_lock.acquire(blocking=False):
                    self._write(lambda store: None)

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = self._file_lock.acquire(poll_interval=0.005)
        except OSError as error:
            raise StoreError(f"{self.path}: cannot be written: {error.strerror}") from None
        with lock:
            yield

    def update(self, text: str, base_iri: str | None = None) -> None:
        from kgplugin.store.backends.changes import run_update

        self._write(lambda store: run_update(store, text, base_iri))

    def commit(self, change: "Change") -> None:
        from kgplugin.store.backends.bulk import commit

        with self.writing():
            self._catch_up()
            self._write(lambda store: commit(store, change, self._snapshots.journal()))

    def fill(self, quads: Iterator[ox.Quad], graphs: Iterable[ox.NamedNode | ox.BlankNode]) -> None:
        """Load a new folder, which nobody else knows of yet. Graphs may be empty."""
        from kgplugin.store.backends.bulk import fill

        self._write(lambda store: fill(store, quads, graphs))

    def _write(self, work: "Work") -> None:
        from kgplugin.store.backends.folder_writes import write

        with self.writing():
            self._open = self._thread.snapshot = None
            write(self.path, self._snapshots, work)
