"""Give a folder's wasted space back, by writing its database anew.

A deleted quad takes room twice, as itself and as the mark of its deletion, and Oxigraph never removes a string. So a
folder counts what it deletes, and is written anew once that may be a third of its size. The cost is then in proportion
to what was deleted.

The new database is published as a snapshot first, with a mark beside it. Whoever finds the mark makes the folder's own
files those of the snapshot, so it does not matter where a process is killed.
"""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

import pyoxigraph as ox

from kgplugin.store.backends.bulk import fill
from kgplugin.store.backends.snapshots import Snapshots

WASTED_SHARE, LEAST_WASTE = 1 / 3, 250_000
_TALLY = "kgplugin.deleted"
_OF_THE_DATABASE = re.compile(r"CURRENT|IDENTITY|(MANIFEST|OPTIONS)-\d+|\d+\.(sst|log)")


def is_wasteful(folder: Path, snapshots: Snapshots, deleted: int) -> bool:
    """Add so many bytes to the tally, and say whether the database is due to be written anew."""
    with suppress(OSError, ValueError):
        deleted += int((folder / _TALLY).read_bytes())
    (folder / _TALLY).write_text(str(deleted), "ascii")
    size = sum(path.stat().st_size for path in snapshots.path(snapshots.newest()).iterdir())
    return 2 * deleted > max(LEAST_WASTE, WASTED_SHARE * size)


def publish_anew(folder: Path, snapshots: Snapshots) -> None:
    """Add a snapshot with the quads of the newest one. If there is no room for it, nothing changes."""
    scratch = snapshots.folder / "anew"
    with suppress(OSError, RuntimeError):
        _copy_newest(snapshots, scratch)
        (folder / _TALLY).unlink()
    shutil.rmtree(scratch, ignore_errors=True)


def _copy_newest(snapshots: Snapshots, scratch: Path) -> None:
    number = snapshots.newest()
    old, new = ox.Store.read_only(str(snapshots.path(number))), ox.Store(scratch)
    fill(new, iter(old), old.named_graphs())
    _mark(snapshots, number + 1).touch()
    new.backup(snapshots.path(number + 1))


def adopt_newest(folder: Path, snapshots: Snapshots) -> None:
    """If the newest snapshot was written anew, replace the files of the database, which must be closed."""
    number = snapshots.newest()
    if _mark(snapshots, number).exists():
        for path in _database_files(folder):
            path.unlink()
        for path in _database_files(snapshots.path(number)):
            (_link if path.suffix == ".sst" else shutil.copyfile)(path, folder / path.name)
        _mark(snapshots, number).unlink()


def _link(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # a file system without hard links
        shutil.copyfile(source, target)


def _mark(snapshots: Snapshots, number: int) -> Path:
    return snapshots.folder / f"{number}.anew"


def _database_files(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if _OF_THE_DATABASE.fullmatch(path.name)]
