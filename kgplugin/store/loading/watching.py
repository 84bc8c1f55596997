"""Notice the files in a folder that have been saved and are complete."""

import re
import signal
import sys
import time
from pathlib import Path

from kgplugin.documents import find_documents

SETTLE = 2.0
"""Seconds for which a file must stay as it is."""
_UNFINISHED = (".part", ".partial", ".tmp", ".crdownload", ".download", ".filepart")


class Watched:
    """The folder holds the documents that `kgplugin load FOLDER/*` would find."""

    def __init__(self, folder: Path, settle: float = SETTLE) -> None:
        self.folder, self._settle = folder, settle
        self._seen: dict[Path, tuple[object, float]] = {}
        self._given: dict[Path, object] = {}

    def ready(self) -> list[tuple[Path, object]]:
        """Each document that has newly come to rest, with the sizes and times of its files."""
        new = self._newly_at_rest()
        # An earlier file with a word of its name in common may be a better rendering of a new one.
        words = {word for path in new for word in _words(path)}
        earlier = [path for path in self._given if path not in new and path in self._seen and words & _words(path)]
        self._given |= new
        documents = map(Path, find_documents([*earlier, *new], named=False) if new else ())
        entries = ((path, self.folder / path.relative_to(self.folder).parts[0]) for path in documents)
        return [(path, new[entry]) for path, entry in entries if entry in new]

    def _newly_at_rest(self) -> dict[Path, object]:
        found: dict[Path, object] = {}
        seen = {}
        for path in sorted(self.folder.glob("*")):
            if _is_scratch(path) or (path / "CURRENT").exists() or (path / "kgplugin.lock").exists():
                continue
            try:
                files = [file for file in (path, *sorted(path.rglob("*"))) if file.is_file()]  # a pipe would never end
                state = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
            except OSError:  # it went as we looked
                continue
            before = self._seen.get(path)
            seen[path] = before if before and before[0] == state else (state, time.monotonic())
            at_rest = before and time.monotonic() - seen[path][1] >= self._settle
            if at_rest and files and self._given.get(path) != state and not any(map(_is_being_written, files)):
                found[path] = state
        self._seen = seen
        return found

    def retry(self) -> None:
        """Give everything again, after the store has failed."""
        self._given.clear()


def _words(path: Path) -> set[str]:
    return set(re.findall(r"[^\W_]+", path.name.casefold().partition(".")[0]))


def _is_scratch(path: Path) -> bool:
    return path.name.startswith((".", "~$")) or path.name.lower().endswith(_UNFINISHED)


def _is_being_written(path: Path) -> bool:
    """Linux grants no read lease on a file that is open for writing, and Windows does not open it."""
    if path.name.startswith("."):  # such as an editor's swap file, which is never read
        return False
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
