"""A page as its file gives it: words with boxes, in lines. Every format is read into this."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from kgplugin.documents.cleaning import LIGATURES, UNSEEN
from kgplugin.documents.document import Scan, Source
from kgplugin.documents.styles import WIDTH, Style

if TYPE_CHECKING:
    from PIL.Image import Image

Corners = Sequence[float]
"""Left, top, right and bottom."""
Word = tuple[str, Corners]
NOWHERE = (0, 0, 0, 0)

_SPELLING = str.maketrans(LIGATURES | dict.fromkeys([*UNSEEN, *map(chr, range(9)), *map(chr, range(14, 28))], ""))
_ODD = re.compile("[" + "".join(map(chr, _SPELLING)) + "\xad]")


@dataclass
class Sheet:
    words: list[str]
    corners: NDArray[np.float64]
    """A row for each word."""
    starts: NDArray[np.intp]
    """The first word of each line."""
    size: tuple[int, int] | None = None
    in_pixels: bool = True
    """False where the file measures in another unit, so that the size of the page's image is a guess."""
    ordered: bool = False
    """The file states its reading order, or its table cells, so no columns are to be looked for."""
    printed: str | None = None
    image: str | None = None
    """The name that the file gives for the page's image."""
    scan: Scan | None = None
    source: Source = field(default_factory=Source)
    turn: int = 0
    """The quarter turns clockwise that bring the text upright. `corners` are on the page so turned; `size` is not."""
    asides: list["Sheet"] = field(default_factory=list)
    """The page's text that runs in other directions."""
    styles: NDArray[np.float64] = field(default_factory=lambda: np.zeros((0, WIDTH)))
    """A row for each `Style`, on the page as it is shown."""

    @classmethod
    def of(cls, lines: Iterable[Iterable[Word]], size: Sequence[float] = (), styles: Iterable[Style] = ()) -> "Sheet":
        """A `Word` that holds several words shares its box among them, by their lengths."""
        words: list[str] = []
        corners: list[Corners] = []
        starts = []
        for line in lines:
            start = len(words)
            for text, box in line:
                parts = text.split()
                words += parts
                corners += [box] if len(parts) == 1 else _shares(parts, box)
            if len(words) > start:
                starts.append(start)
        known = (round(size[0]), round(size[1])) if size and min(size) >= 1 else None
        boxes, rows = np.array(corners, float).reshape(-1, 4), np.array([*styles], float).reshape(-1, WIDTH)
        return cls(words, boxes, np.array(starts, np.intp), known, styles=rows)

    def resize(self, size: tuple[int, int]) -> None:
        if self.size:
            scales = [size[0] / self.size[0], size[1] / self.size[1]]
            self.corners *= (scales[::-1] if self.turn % 2 else scales) * 2
            self.styles[:, :4] *= scales * 2
        self.size = size
        for aside in self.asides:
            aside.resize(size)

    def packed_styles(self) -> bytes:
        return np.fmin(self.styles, 2**30).clip(0).round().astype("<i4").tobytes()

    def respell(self) -> None:
        """Spell the words in one way: composed accents, no ligatures, and a soft hyphen only where it was printed."""
        text = " ".join(self.words)
        if _ODD.search(text):
            text = re.sub("\xad(?= |$)", "-", text).replace("\xad", "").translate(_SPELLING)
        elif unicodedata.is_normalized("NFC", text):
            return
        self.words = [word or "\ufffd" for word in unicodedata.normalize("NFC", text).split(" ")]


@dataclass
class Picture:
    """A page with no text yet."""

    image: "Image"
    """In shades of grey."""
    dpi: int | None
    sheet: Sheet
    """What is known without OCR."""


Leaf = Callable[[], Sheet | Picture]
"""Reads one page. A format yields one for each, so that a page that is not wanted costs little. Call it at once."""


def _shares(parts: list[str], box: Corners) -> list[Corners]:
    left, top, right, bottom = box
    parts = [unicodedata.normalize("NFC", part) for part in parts]
    step = (right - left) / max(1, len(" ".join(parts)))
    shares: list[Corners] = []
    for part in parts:
        shares.append((left, top, left + step * len(part), bottom))
        left += step * (len(part) + 1)
    return shares


def around(boxes: Iterable[Corners]) -> Corners:
    """The box that holds them all."""
    lefts, tops, rights, bottoms = zip(*([box for box in boxes if any(box)] or [NOWHERE]), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
