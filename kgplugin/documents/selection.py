"""The pages that the user wants."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from kgplugin.documents.files import File
from kgplugin.documents.limits import PAGES
from kgplugin.errors import InputError

_Page = TypeVar("_Page")


class Wanted:
    """Places in the scan, from 1."""

    def __init__(self, pages: str | Iterable[int] | None) -> None:
        self.all = pages is None
        if isinstance(pages, str):
            self._ranges = [_range(part, pages) for part in pages.split(",")]
        else:
            self._ranges = [range(1, PAGES + 2)] if pages is None else [range(page, page + 1) for page in pages]
        self._last = max((pages[-1] for pages in self._ranges), default=0)

    def among(self, pages: Iterable[_Page], file: File) -> Iterator[tuple[int, _Page]]:
        """Those that are wanted, each with its place. Pages past the last of them are not looked at."""
        number, found = 0, False
        for number, page in enumerate(pages, 1):
            if number > PAGES:
                raise InputError(f"{file}: more pages than the limit of {PAGES:,}")
            if any(number in wanted for wanted in self._ranges):
                found = True
                yield number, page
            if number >= self._last:
                break
        if not found:
            raise InputError(
                f"{file}: has no such page, as it ends at page {number}" if number else f"{file}: has no pages"
            )


def _range(part: str, pages: str) -> range:
    found = re.fullmatch(
        r"([0-9]{1,9})(?:(-|–|\.\.)([0-9]{0,9}))?", part.replace(" ", "") if "-" in part else part.strip()
    )
    numbers = range(int(found[1]), int(found[3] or (PAGES + 1 if found[2] else found[1])) + 1) if found else range(0)
    if not numbers or numbers[0] < 1:
        raise InputError(f"cannot read the pages {pages!r}: write them as 7, 150-160, 150- or 1-4,9, counting from 1")
    return numbers
