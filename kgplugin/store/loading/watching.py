"""Notice the files in a folder that have been saved and are complete."""

import signal
import sys
import time
from pathlib import Path

SETTLE = 2.0
"""Seconds for which a file must stay as it is."""
_UNFINISHED = (".part", ".partial", ".tmp", ".crdownload", ".download", ".filepart", ".swp", "~")


class Watched:
    """Each file in the folder is a document, and so is each folder in it, of one file a page."""

    def __init__(self, folder: Path, settle: float = SETTLE) -> None:
        self.folder, self._settle = folder, settle
        self._seen: dict[Path, tuple[object, float]] = {}
        self._given: dict[Path, object] = {}

    def ready(self) -> list[tuple[Path, object]]:
        """Each document that has newly come to rest, with what tells this state of it from another."""
        found: list[tuple[Path, object]] = []
        seen = {}
        for path in sorted(self.folder.glob("*")):
            if _is_scratch(path) or (path / "CURRENT").exists() or (path / "kgplugin.lock").exists():
                continue
            try:
                files = [own for own in (path, *sorted(path.rglob("*"))) if own.is_file()]  # a pipe would never end
                state = [(own.name, own.stat().st_size, own.stat().st_mtime_ns) for own in files]
            except OSError:  # it went as we looked
                continue
            seen[path] = (
                before if (before := self._seen.get(path)) and before[0] == state else (state, time.monotonic())
            )
            at_rest = before and time.monotonic() - seen[path][1] >= self._settle
            if at_rest and files and self._given.get(path) != state and not any(map(_is_being_written, files)):
                self._given[path] = state
                found.append((path, state))
        self._seen = seen
        return found

    def retry(self) -> None:
        """Give everything again, after the store has failed."""
        self._given.clear()


def _is_scratch(path: Path) -> bool:
    return path.name.startswith((".", "~$")) or path.name.lower().endswith(_UNFINISHED)


def _is_being_written(path: Path) -> bool:
    """Linux grants no read lease on a file that is open for writing, and Windows does not open it."""
    if path.name.lower().endswith(_UNFINISHED):
        return True
    try:
        with path.open("rb") as file:
            if sys.platform == "linux":
                import fcntl

                fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # the usual signal for a broken lease would kill us
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return isinstance(error, PermissionError if sys.platform == "win32" else BlockingIOError)
    return False
