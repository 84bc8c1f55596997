"""Turn each page into text: read its file, run Tesseract where it has none, and lay out its words."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module

from kgplugin.documents import limits
from kgplugin.documents.document import Page, Source
from kgplugin.documents.files import File
from kgplugin.documents.formats import OCR
from kgplugin.documents.images import image_size
from kgplugin.documents.plain import decode
from kgplugin.documents.scans import Album
from kgplugin.documents.selection import Wanted
from kgplugin.documents.sheets import Leaf, Picture, Sheet
from kgplugin.documents.tesseract import Tesseract
from kgplugin.documents.turning import set_turned
from kgplugin.documents.typesetting import Typesetter
from kgplugin.errors import InputError


def parts_of(
    whole: File, files: list[File] | None, chosen: list[tuple[File, str]], wanted: Wanted, language: str | None
) -> Iterator[tuple[str, Page, Source]]:
    """Only a few pages are held as sheets at any time."""
    album = Album.beside(whole) if files is None and chosen[0][1] in OCR else Album(files or [])
    leaves = (leaf for file, name in chosen for leaf in _leaves(file, name, album))
    read = Tesseract(str(whole), language).read((number, leaf()) for number, leaf in wanted.among(leaves, whole))
    typesetter = Typesetter()
    for number, sheet in _with_progress(read, whole.path.name):
        if isinstance(sheet, str):
            yield sheet, Page(0, 0, number), Source()
        else:
            text, boxes = set_turned(typesetter, sheet)
            page = Page(0, 0, number, sheet.printed, sheet.size, sheet.scan, boxes, sheet.packed_styles())
            yield text, page, sheet.source


def _leaves(file: File, name: str, album: Album) -> Iterator[Callable[[], Sheet | Picture | str]]:
    if name == "text":
        for text in decode(file.read(limits.TEXT), str(file)).removesuffix("\f").split("\f"):
            yield partial(str, text if text.endswith("\n") or not text else text + "\n")
    else:
        for index, leaf in enumerate(import_module(f"kgplugin.documents.formats.{name}").leaves(file)):
            yield partial(_with_image, leaf, file, index, album) if name in OCR else leaf
    file.forget()


def _with_image(leaf: Leaf, file: File, index: int, album: Album) -> Sheet | Picture:
    try:
        sheet = leaf()
    except (ValueError, OverflowError) as error:
        raise InputError(f"{file}: page {index + 1} has a position that is not a number ({error})") from error
    if isinstance(sheet, Sheet):
        sheet.scan = album.find(file, index, sheet.image)
        if sheet.scan and not (sheet.size and sheet.in_pixels):
            with suppress(InputError):
                sheet.resize(image_size(sheet.scan))
    return sheet


def _with_progress(pages: Iterable[tuple[int, Sheet | str]], name: str) -> Iterable[tuple[int, Sheet | str]]:
    if not (sys.stderr and sys.stderr.isatty()):
        return pages
    from tqdm import tqdm

    return tqdm(pages, name, unit=" pages", delay=2, leave=False)
