"""Where a folder keeps what one run of linkage can spare the next. Any of it may be deleted at any time."""

from pathlib import Path
from shutil import rmtree

from kgplugin.store.backends.backend import Backend
from kgplugin.store.backends.folder import Folder
from kgplugin.store.catalogue.nodes import digest

LEVELS = "levels.npz"


def cache_folder(backend: Backend) -> Path | None:
    """Other stores have none, so that no copy of their facts is left on this machine."""
    return backend.path / "link-cache" if isinstance(backend, Folder) else None


def book_file(folder: Path, graph: str) -> Path:
    return folder / f"{digest(graph)}.json"


def clear_cache(backend: Backend, graph: str | None = None) -> None:
    """Of a graph that was dropped or edited, or else of all."""
    if not (folder := cache_folder(backend)):
        return
    if graph is None:
        rmtree(folder, ignore_errors=True)
        return
    book, unfinished = book_file(folder, graph), folder.glob(".*.part")
    for path in [*unfinished, folder / LEVELS, book] if book.exists() else [*unfinished]:
        path.unlink(missing_ok=True)
