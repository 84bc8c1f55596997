"""One text, with its pages, its word boxes and the source that it is a reading of.

A word is a run of characters between spaces and line ends. A page keeps one box for each of its words, in order, so
the text itself says which box is whose and no offsets are stored.
"""

import base64
import json
import re
import struct
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import NamedTuple

from kgplugin.errors import InputError
from kgplugin.examples import text_hash

FORMAT = 1
CORNERS = struct.Struct("<4i")
"""A word's left, top, right and bottom."""

_WORD = re.compile(r"[^ \n]+")


@dataclass(frozen=True)
class Source:
    """The book or journal. It outlives any one text of it."""

    title: str | None = None
    author: str | None = None
    year: int | None = None
    url: str | None = None

    def __or__(self, other: "Source") -> "Source":
        """These fields, with the missing ones taken from the other."""
        return Source(**{name: value or getattr(other, name) for name, value in vars(self).items()})


class Box(NamedTuple):
    """Pixels of the page image, from its top left corner."""

    x: int
    y: int
    w: int
    h: int


class Region(NamedTuple):
    """The part of a span that lies on one line, or on one page where the page has no boxes."""

    page: int
    box: Box | None = None


class Scan(NamedTuple):
    """Where a page's image is: an image file or a PDF, maybe inside a zip."""

    path: str
    member: str | None
    frame: int
    length: int
    """Of the file, in bytes. It tells when another file has taken its place."""


@dataclass(frozen=True)
class Page:
    start: int
    end: int
    number: int
    """The place in the scan, from 1."""
    printed: str | None = None
    """The number printed on the page."""
    size: tuple[int, int] | None = None
    """The width and height that the boxes are measured in."""
    scan: Scan | None = None
    boxes: bytes = field(default=b"", repr=False)
    """The `CORNERS` of each word."""
    styles: bytes = field(default=b"", repr=False)
    """Its type and rules, where the file states them: the rows that `styles` describes, as 32-bit integers."""


@dataclass(frozen=True)
class Document:
    text: str = field(repr=False)
    name: str = ""
    """The name of the file, without its folder."""
    source: Source = Source()
    pages: tuple[Page, ...] = field(default=(), repr=False)
    """Empty for a plain text with no form feed, whose pages are not known."""

    @cached_property
    def hash(self) -> str:
        return text_hash(self.text)

    @cached_property
    def _starts(self) -> list[int]:
        return [page.start for page in self.pages]

    def page(self, number: int) -> Page | None:
        """The page with this place in the scan, if it was read."""
        return next((page for page in self.pages if page.number == number), None)

    def page_at(self, offset: int) -> Page | None:
        """The page that holds a character. A form feed belongs to the page that it ends."""
        index = bisect_right(self._starts, offset) - 1
        return self.pages[index] if index >= 0 and offset < len(self.text) else None

    def regions(self, start: int, end: int) -> list[Region]:
        """Where a span is printed, in reading order: a box around its words for each line that it touches."""
        regions: list[Region] = []
        for page in self.pages[max(0, bisect_right(self._starts, start) - 1) : bisect_right(self._starts, end - 1)]:
            first, last = max(start, page.start), min(end, page.end)
            if self.text[first:last].strip():
                regions += [Region(page.number, box) for box in self._boxes(page, first, last)] or [Region(page.number)]
        return regions

    def _boxes(self, page: Page, start: int, end: int) -> Iterator[Box]:
        before = len(_WORD.findall(self.text, page.start, start + 1)) - (self.text[start] not in " \n")
        for line in self.text[start:end].split("\n"):
            after = before + len(_WORD.findall(line))
            words = CORNERS.iter_unpack(page.boxes[before * CORNERS.size : after * CORNERS.size])
            if placed := [corners for corners in words if any(corners)]:
                lefts, tops, rights, bottoms = zip(*placed, strict=True)
                yield Box(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))
            before = after

    def layout(self) -> str:
        """Everything but the text, as one compact string for `restore`."""
        pages = [[p.start, p.end, p.number, p.printed, p.size, p.scan, len(p.boxes)] for p in self.pages]
        boxes = b"".join(page.boxes for page in self.pages)
        # Grouping the bytes by their place in a box halves the compressed size.
        planes = b"".join(boxes[plane :: CORNERS.size] for plane in range(CORNERS.size))
        packed = base64.b64encode(zlib.compress(planes, 1)).decode()
        row = {"format": FORMAT, "name": self.name, "source": asdict(self.source), "pages": pages, "boxes": packed}
        if any(page.styles for page in self.pages):
            row["styles"] = [base64.b64encode(zlib.compress(page.styles, 1)).decode() for page in self.pages]
        return json.dumps(row, separators=(",", ":"))

    @classmethod
    def restore(cls, text: str, layout: str) -> "Document":
        row = json.loads(layout)
        if row["format"] > FORMAT:
            raise InputError(
                f"a document's layout has format {row['format']}, newer than this kgplugin reads: upgrade it"
            )
        planes = zlib.decompress(base64.b64decode(row["boxes"]))
        boxes, words = bytearray(len(planes)), len(planes) // CORNERS.size
        for plane in range(CORNERS.size):
            boxes[plane :: CORNERS.size] = planes[plane * words : (plane + 1) * words]
        pages, used = [], 0
        styles = (zlib.decompress(base64.b64decode(packed)) for packed in row.get("styles", ()))
        for start, end, number, printed, size, scan, length in row["pages"]:
            size, scan, corners = size and tuple(size), scan and Scan(*scan), bytes(boxes[used : used + length])
            pages.append(Page(start, end, number, printed, size, scan, corners, next(styles, b"")))
            used += length
        return cls(text, row["name"], Source(**row["source"]), tuple(pages))
