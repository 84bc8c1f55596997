"""A document cut into what one screen shows: its pages, and pieces of a text that has none or very long ones."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from kgplugin.documents import Document, Page
from kgplugin.documents.document import CORNERS
from kgplugin.facts import pages_of
from kgplugin.records import Record
from kgplugin.store import Entry
from kgplugin.web.workbench.addresses import address_of

PIECE = 3000
LONGEST_PAGE = 12_000
"""Characters. A longer page is cut too, unless it has a scan."""


class Screen(NamedTuple):
    start: int
    end: int
    page: Page | None

    def overlapping(self, records: Sequence[Record]) -> list[Record]:
        return [record for record in records if record.start < self.end and self.start < record.end]


def has_scan(page: Page | None) -> bool:
    return bool(page and page.scan and page.size and page.boxes and Path(page.scan.path).exists())


@lru_cache(maxsize=4)
def screens_of(document: Document) -> list[Screen]:
    screens = []
    for page in document.pages:
        whole = page.boxes or page.end - page.start <= LONGEST_PAGE
        spans = [(page.start, page.end)] if whole else _pieces(document.text, page.start, page.end)
        screens += [Screen(*span, page) for span in spans]
    return screens or [Screen(*span, None) for span in _pieces(document.text, 0, len(document.text))]


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > 1.5 * PIECE:
        places = ((text.rfind(gap, start + PIECE // 2, start + PIECE), gap) for gap in ("\n\n", "\n", " "))
        cut = next((at + len(gap) for at, gap in places if at >= 0), start + PIECE)
        yield start, cut
        start = cut
    yield start, end


def screen_at(document: Document, offset: int) -> int:
    return max(0, bisect_right(screens_of(document), offset, key=lambda screen: screen.start) - 1)


def described(entry: Entry, document: Document, index: int) -> dict[str, Any]:
    """What `screen.js` draws."""
    screens = screens_of(document)
    index = min(max(index, 0), len(screens) - 1)
    start, end, page = screens[index]
    found = {"index": index, "count": len(screens), "start": start, "end": end, "text": document.text[start:end]}
    if page and has_scan(page):
        url = address_of("teaching.scan", entry, number=page.number)
        found["scan"] = {"url": url, "size": page.size, "boxes": [*CORNERS.iter_unpack(page.boxes)]}
    return found | {"label": pages_of(document, start, start) if page and page.printed else ""}
