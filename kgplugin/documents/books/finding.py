"""From the paths that a user gives to documents, and from one document's path to the files of its pages.

Every book has a path that opens it alone: its file, its folder, a path inside a zip, or `folder/p*` for numbered pages
that share their folder with another book.
"""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kgplugin.documents.books.grouping import (
    PassedOver,
    books_among,
    distinct,
    page_format,
    without_notes_and_backups,
)
from kgplugin.documents.books.names import has_archive_ending, name_of
from kgplugin.documents.books.renderings import PageFile, Rendering
from kgplugin.documents.files import File, files_in, is_zip
from kgplugin.documents.formats import known_format
from kgplugin.errors import InputError

EBOOKS = (".epub", ".djvu", ".mobi")
"""Formats that archives offer beside the ones that are read."""


def find_documents(paths: Iterable[str | Path], *, named: bool = True) -> list[str]:
    """A path for each distinct book in these files, folders and zips. What is passed over is logged as a warning.

    A path that cannot be read is kept, for `open_document` to say why. `named` says that a user chose the paths.
    """
    given = {File(Path(path)): str(path) for path in paths}
    if named and len(given) == 1 and not any(file.path.is_dir() or is_zip(file.path) for file in given):
        return list(given.values())
    passed = PassedOver()
    with ExitStack() as stack:
        files = without_notes_and_backups(list(given), passed, named)
        found = [book for file in files for book in _books_at(file, given[file], stack)]
        readable = [rendering for _, rendering in found if rendering]
        kept = set(distinct(readable, passed, _may_be_one_item if named else None))
    documents, names = [], {rendering.name for rendering in kept}
    for path, rendering in found:
        file = File(Path(path).absolute())
        if not rendering and file.path.suffix.lower() in EBOOKS and name_of(file) in names:
            passed.add("the same book is read in another format", File(Path(path)))
        elif not rendering or rendering in kept:
            documents.append(path)
    passed.tell()
    return documents


def _books_at(whole: File, given: str, stack: ExitStack) -> list[tuple[str, Rendering | None]]:
    with suppress(InputError, OSError):
        if whole.path.is_dir() or is_zip(whole.path):
            passed = PassedOver()
            files = stack.enter_context(files_in(whole))
            books = books_among(files or [], passed)
            if len(books) > 1:
                passed.tell(whole.path)
                return [(str(_path_of(book, books, whole.path)), book) for book in books]
            return [(given, books[0] if books else None)]
        if whole.path.is_file() and (format := page_format(whole)):
            return [(given, Rendering({name_of(File(whole.path.absolute())): (whole, format)}))]
    return [(given, None)]


def _may_be_one_item(one: Rendering, other: Rendering) -> bool:
    """Two files of one format that a user names are two books, unless an archive's endings say otherwise."""
    by_archive = any(side.name.in_workspace or has_archive_ending(side.first[0]) for side in (one, other))
    return one.name.folder == other.name.folder and (one.format != other.format or by_archive)


def _path_of(book: Rendering, books: list[Rendering], top: Path) -> Path:
    places = [file.place for file, _ in book.files.values()]
    if len(places) == 1:
        return places[0]
    folder = Path(os.path.commonpath(places))
    others = (file.place for other in books if other is not book for file, _ in other.files.values())
    return (
        folder / _pattern(book, folder) if folder == top or any(folder in place.parents for place in others) else folder
    )


def _pattern(book: Rendering, folder: Path) -> str:
    """`p*` for `p1.hocr` and the pages after it."""
    names = ["-".join(file.place.relative_to(folder).parts) for file, _ in book.files.values()]
    return (os.path.commonprefix(names).rstrip("0123456789") or names[0]) + "*"  # noqa: RUF071


@contextmanager
def pages_at(whole: File) -> Iterator[tuple[list[File] | None, list[PageFile]]]:
    """All the files at a path, or None if it is one file; and those to read, in order."""
    is_pattern = whole.path.name.endswith("*") and not os.path.lexists(whole.path)
    folder = whole.path.parent if is_pattern else whole.path
    with files_in(File(folder) if is_pattern else whole) as files:
        if files is None:
            yield None, [(whole, known_format(whole))]
            return
        passed = PassedOver()
        books = books_among(files, passed)
        if is_pattern:
            books = [book for book in books if _pattern(book, folder) == whole.path.name]
        elif books:
            passed.tell(folder)
        if not books:
            raise InputError(f"{whole}: holds no page in a format that kgplugin reads")
        if len(books) > 1:
            logging.getLogger("kgplugin").warning(
                f"{whole}: holds {len(books):,} books, read here as one text; `kgplugin load` keeps them apart"
            )
        yield files, [page for book in books for page in book.files.values()]
