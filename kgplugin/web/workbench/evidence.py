"""A record as it is printed: cut from the scan where there is one, and as text with its fields marked."""

from collections.abc import Iterator
from typing import NamedTuple

from kgplugin.documents import Box, Document
from kgplugin.records import Field, Record
from kgplugin.store import Entry
from kgplugin.web.workbench.addresses import address_of
from kgplugin.web.workbench.screens import has_scan

LONGEST = 1200
"""Characters of a record that are shown."""
LONGEST_MARK = 150
"""A longer value, such as the body of a publication, would hide the values within it."""
NARROWEST = 36
"""The least width of a cutting, in heights of a line, so that a short record is not magnified."""


class Cutting(NamedTuple):
    url: str
    size: tuple[int, int]
    frame: Box
    marks: list[tuple[Box, Field]]


class Evidence(NamedTuple):
    pieces: list[tuple[str, Field | None]]
    cuttings: list[Cutting]


def evidence_of(entry: Entry, document: Document, record: Record) -> Evidence:
    end = min(record.end, record.start + LONGEST)
    printed = sorted((field for field in record.fields if not field.inferred), key=lambda field: field[1:3])
    short = (field for field in printed if field.end - field.start <= LONGEST_MARK)
    fields = [field for field in short if record.start <= field.start and field.end <= end]
    pieces, at = list[tuple[str, Field | None]](), record.start
    for field in fields:
        if field.start >= at:
            pieces += [(document.text[at : field.start], None), (document.text[field.start : field.end], field)]
            at = field.end
    pieces.append((document.text[at:end] + "…" * (end < record.end), None))
    return Evidence(pieces, [*cuttings_of(entry, document, record.start, end, fields)])


def cuttings_of(entry: Entry, document: Document, start: int, end: int, fields: list[Field]) -> Iterator[Cutting]:
    """One for each scanned page that a passage is on."""
    lines = document.regions(start, end)
    marks = [(region, field) for field in fields for region in document.regions(field.start, field.end)]
    for number in dict.fromkeys(line.page for line in lines):
        page, boxes = document.page(number), [box for at, box in lines if at == number and box]
        if page and page.size and boxes and has_scan(page):
            pad = max(2, min(box.h for box in boxes) // 4)
            left, top = min(box.x for box in boxes) - pad, min(box.y for box in boxes) - pad
            width = max(*(box.x + box.w + pad - left for box in boxes), NARROWEST * max(box.h for box in boxes))
            frame = Box(left, top, width, max(box.y + box.h for box in boxes) + pad - top)
            on_page = [(box, field) for (at, box), field in marks if at == number and box]
            yield Cutting(address_of("teaching.scan", entry, number=number), page.size, frame, on_page)
