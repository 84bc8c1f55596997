"""One write to a folder's database: open it, change it, publish a snapshot and close it. The caller has the lock."""

import gc
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pyoxigraph as ox

from kgplugin.store.backends.bulk import undo
from kgplugin.store.backends.reclaiming import adopt_newest, is_wasteful, publish_anew
from kgplugin.store.backends.snapshots import Snapshots, lock
from kgplugin.store.errors import StoreError, disk_fault

Work = Callable[[ox.Store], int | None]
"""A change to the database. It may say how many bytes it has deleted."""


def write(folder: Path, snapshots: Snapshots, work: Work) -> None:
    """The database closes when the last reference to it goes, so no traceback may keep one."""
    if failures := _attempt(folder, snapshots, work):
        gc.collect()
        raise failures.pop()  # a name for it would make a cycle, which keeps the callers' frames


def _attempt(folder: Path, snapshots: Snapshots, work: Work) -> list[BaseException]:
    try:
        adopt_newest(folder, snapshots)
        store = ox.Store(folder)
        if snapshots.journal().exists():
            undo(store, snapshots.journal(), snapshots.path(snapshots.newest()))
            _publish(store, snapshots)
        deleted = work(store)
        _publish(store, snapshots)
    except (OSError, RuntimeError) as error:
        if "LOCK" in str(error):
            return [StoreError(f"{folder}: cannot be written: another program has it open")]
        _tidy(folder)
        return [StoreError(f"{folder}: cannot be written: {disk_fault(error)}")]
    except BaseException as error:
        error.__context__ = error.__cause__ = None
        return [error.with_traceback(None)]
    with suppress(OSError, RuntimeError):  # the change is made, and the next write takes up what is left of this
        if deleted and is_wasteful(folder, snapshots, deleted):
            publish_anew(folder, snapshots)
            del store
            adopt_newest(folder, snapshots)
            _publish(ox.Store(folder), snapshots)
    _tidy(folder)
    return []


def _publish(store: ox.Store, snapshots: Snapshots) -> None:
    """Add a checkpoint, which appears whole, and remove those that nobody reads."""
    snapshots.folder.mkdir(exist_ok=True)
    new = snapshots.path(snapshots.newest() + 1)
    store.backup(new)
    for old in snapshots.folder.iterdir():
        with suppress(OSError):
            if old.is_file():
                old.unlink()
            elif old != new:
                shutil.rmtree(_retired(old) if old.name.isdigit() else old)


def _retired(snapshot: Path) -> Path:
    """Rename it, or raise `OSError` if it has a reader."""
    if sys.platform == "win32":  # where an open file stops the renaming
        return snapshot.rename(snapshot.with_suffix(".old"))
    with (snapshot / "CURRENT").open("rb") as lease:
        lock(lease, shared=False)
        return snapshot.rename(snapshot.with_suffix(".old"))


def _tidy(folder: Path) -> None:
    """Each opening leaves a log, and a bulk load that was cut off leaves files that nothing else would remove."""
    with suppress(OSError):
        for path in (*folder.glob("LOG.old.*"), *folder.glob("bulk-*.sst")):
            path.unlink()
