"""Open a file, a folder or a zip as one document."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from kgplugin.documents import limits
from kgplugin.documents.books.finding import pages_at
from kgplugin.documents.books.renderings import PageFile
from kgplugin.documents.document import Document, Page, Source
from kgplugin.documents.files import File
from kgplugin.documents.folios import printed_numbers
from kgplugin.documents.metadata import source_in
from kgplugin.documents.plain import decode
from kgplugin.documents.selection import Wanted
from kgplugin.errors import InputError

_Part = tuple[str, Page, Source]
"""A page's text, the page with no place in the document yet, and what its file says of the source."""


def open_document(
    path: str | Path,
    *,
    pages: str | Iterable[int] | None = None,
    language: str | None = None,
    source: Source | None = None,
    formats: Iterable[Callable[[Path], Document | None]] = (),
) -> Document:
    """Read a file of any known format, or a folder or zip with a file for each page.

    `pages` are places in the scan, such as "150-160". `language` is for Tesseract. What `source` says outranks what
    the file says. `formats` are tried first, and return None for a file that is not theirs.
    """
    whole, wanted = File(Path(path)), Wanted(pages)
    document = next(filter(None, (read(whole.path) for read in formats if whole.path.exists())), None)
    if document is None:
        with pages_at(whole) as (files, chosen):
            document = _read(whole, files, chosen, wanted, language)
    elif not wanted.all:
        every = document.pages or (Page(0, len(document.text), 1),)
        parts = [
            (document.text[page.start : page.end], page, document.source) for _, page in wanted.among(every, whole)
        ]
        document = _bound(parts)
    if not document.text.strip():
        raise InputError(f"{whole}: " + ("there is no text on these pages" if document.pages else "the file is empty"))
    name = document.name or whole.path.absolute().name
    return replace(document, name=name, source=(source or Source()) | document.source)


def _read(
    whole: File, files: list[File] | None, chosen: list[PageFile], wanted: Wanted, language: str | None
) -> Document:
    if len(chosen) == 1 and chosen[0][1] == "text":
        return _plain(chosen[0][0], wanted)
    from kgplugin.documents.paging import parts_of

    return _bound(list(parts_of(whole, files, chosen, wanted, language)))


def _plain(file: File, wanted: Wanted) -> Document:
    text = decode(file.read(limits.TEXT), str(file))
    texts = text.split("\f", limits.PAGES + 1)
    # Many programs end the last page with a form feed too.
    closed = len(texts) > 1 and not texts[-1].strip()
    parts = [(page, Page(0, 0, number), Source()) for number, page in wanted.among(texts[: len(texts) - closed], file)]
    bound = _bound(parts)
    return Document(text if wanted.all else bound.text, "", source_in(text), bound.pages if len(texts) > 1 else ())


def _bound(parts: list[_Part]) -> Document:
    """The pages as one text, with a form feed between each two."""
    pages, start, source = [], 0, Source()
    numbers = printed_numbers([(page.number, text) for text, page, _ in parts])
    for (text, page, said), printed in zip(parts, numbers, strict=True):
        pages.append(replace(page, start=start, end=start + len(text), printed=page.printed or printed))
        start += len(text) + 1
        source = source if said == source else source | said
    return Document("\f".join(text for text, _, _ in parts), "", source, tuple(pages))
