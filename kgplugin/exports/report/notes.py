"""The notes under a sketch: book and page, and whatever a careful reader should know of a value."""

import re
from collections.abc import Iterable
from textwrap import shorten
from typing import NamedTuple

from kgplugin.documents import Source
from kgplugin.kin.observations import Book, Citation

SHORT_TITLE = 48
"""Characters."""
NEAR_LINES = 3
"""Lines this close together are cited as one range."""


class Note(NamedTuple):
    places: tuple[tuple[str, str], ...]
    """Each a book's short title and its pages."""
    remarks: tuple[str, ...]


class Notes:
    """They are numbered through the report. Within a sketch, the same note keeps its number."""

    def __init__(self) -> None:
        self.sources: dict[str, Source] = {}
        """By short title."""
        self._titles: dict[str, str] = {}
        self._open: dict[Note, int] = {}
        self._count = 0

    def add(self, cited: Iterable[Citation], remarks: Iterable[str] = ()) -> int | None:
        pages: dict[str, dict[str, None]] = {}
        for citation in sorted(cited, key=lambda citation: citation.start):
            pages.setdefault(self._title(citation.book), {})[citation.page] = None
        note = Note(
            tuple((title, _joined([*held])) for title, held in sorted(pages.items())), (*dict.fromkeys(remarks),)
        )
        if any(note) and note not in self._open:
            self._open[note] = self._count = self._count + 1
        return self._open.get(note)

    def take(self) -> dict[int, Note]:
        """Those of the sketch that has just been written."""
        taken, self._open = self._open, {}
        return {number: note for note, number in taken.items()}

    def _title(self, book: Book) -> str:
        if book.source_id not in self._titles:
            main = re.split("[;:]", book.source.title or "")[0].strip() or "Untitled"
            title = shorten(main, SHORT_TITLE, placeholder="…").removeprefix("…") or main[:SHORT_TITLE]
            title += f" ({len(self.sources) + 1})" * (title in self.sources)
            self._titles[book.source_id], self.sources[title] = title, book.source
        return self._titles[book.source_id]


def _joined(pages: list[str]) -> str:
    """A text with no pages is cited by line: `lines 12–14, 90`."""
    if len(pages) == 1 or not all(page.startswith("line ") for page in pages):
        return ", ".join(pages)
    runs: list[list[int]] = []
    for line in (int(page.removeprefix("line ")) for page in pages):
        if runs and line - runs[-1][-1] <= NEAR_LINES:
            runs[-1].append(line)
        else:
            runs.append([line])
    return "lines " + ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)
