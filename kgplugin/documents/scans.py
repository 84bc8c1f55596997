"""Find the image of a page that an OCR file describes.

A file names its image by a path on the machine that made it, if at all, so only the last part of the name is used, and
only beside the file or in its folder or zip. A file cannot have an image from anywhere else shown.
"""

import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kgplugin.documents.document import Scan
from kgplugin.documents.files import File, reporting, scan_of
from kgplugin.errors import InputError

SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".jp2", ".webp", ".gif", ".bmp", ".pgm", ".pbm", ".ppm", ".pdf")
OCR_FOLDERS = ("page", "alto", "hocr")
"""Transkribus exports its XML to such a folder, under the one with the images."""


@contextmanager
def file_of(scan: Scan) -> Iterator[File]:
    path = Path(scan.path)
    with reporting(path), ExitStack() as stack:
        if not path.is_file() or path.stat().st_size != scan.length:
            raise InputError(f"{path}: no longer the file that was read")
        yield File(path, stack.enter_context(zipfile.ZipFile(path)) if scan.member else None, scan.member)


class Album:
    """The images that lie with the files of one document."""

    def __init__(self, files: Sequence[File]) -> None:
        self._images: dict[str, list[File]] = {}
        self._named: Counter[tuple[str, str]] = Counter()
        self._frames: dict[str, list[int]] = {}
        for file in files:
            if file.place.suffix.lower() in SUFFIXES:
                self._images.setdefault(file.stem, []).append(file)

    @classmethod
    def beside(cls, file: File) -> "Album":
        folder = file.path.absolute().parent
        folders = [folder, folder.parent] if folder.name in OCR_FOLDERS else [folder]
        readable = [folder for folder in folders if os.access(folder, os.R_OK)]
        names = [(folder, name) for folder in readable for name in os.listdir(folder)]  # noqa: PTH208
        return cls([File(folder / name) for folder, name in names if name.lower().endswith(SUFFIXES)])

    def find(self, file: File, index: int, stated: str | None) -> Scan | None:
        """The image of a file's page, counted from 0: by its stated name, else as `book-3.jpg`, else in `book.tif`."""
        number = index + 1
        names = [(f"{file.stem}{mark}{number:0{digits}}", 0) for mark in "-_" for digits in (1, 2, 3, 4)]
        if stated:
            names.insert(0, (File(Path(re.split(r"[/\\]", stated.strip())[-1])).stem, -1))
        for stem, page in [*names, (file.stem, index)]:
            # Volumes may each have their own 0001.jpg.
            images = self._images.get(stem, [])
            if image := max(images, key=lambda image: _nearness(image, file), default=None):
                many = image.place.suffix.lower() in (".tif", ".tiff", ".pdf") and self._named[str(file), stem]
                self._named[str(file), stem] += 1
                return scan_of(image, self._frame(image, page if page >= 0 else index if many else 0))
        return None

    def _frame(self, image: File, page: int) -> int:
        """A TIFF may hold thumbnails between its pages."""
        if image.place.suffix.lower() not in (".tif", ".tiff"):
            return page
        if str(image) not in self._frames:
            from kgplugin.documents.formats.image import frames_of

            self._frames[str(image)] = []
            with suppress(InputError):
                self._frames[str(image)] = frames_of(image)
        frames = self._frames[str(image)]
        return frames[page] if page < len(frames) else page


def _nearness(image: File, file: File) -> tuple[int, int]:
    return len({*image.place.parents} & {*file.place.parents}), -SUFFIXES.index(image.place.suffix.lower())
