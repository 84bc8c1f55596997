"""The text layer of a PDF page: the words that are on the page as it is shown, a sheet for each direction.

PDFium orders the glyphs of a line from left to right on the shown page. So the page is turned for each direction that
its text has, and read again.
"""

import ctypes
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import repeat
from typing import TypeVar

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from kgplugin.documents import glyphs as mending
from kgplugin.documents.formats.pdf_styles import by_address, rule_bounds, type_flags
from kgplugin.documents.glyphs import JOINED, NEW_LINE, SPACED, Glyphs, Indices, Setting
from kgplugin.documents.rows import Numbers
from kgplugin.documents.sheets import Sheet
from kgplugin.documents.styles import RULE

HYPHEN = 0xFFFE
"""PDFium's mark for a hyphen at the end of a line. It stands for the line break too."""

_Length = TypeVar("_Length", float, Numbers)

_SPACE = np.array([chr(code).isspace() or code < 32 for code in range(0x3002)])


_char_box = by_address(raw.FPDFText_GetLooseCharBox, ctypes.c_int, ctypes.c_int, ctypes.c_void_p)
_char_matrix = by_address(raw.FPDFText_GetMatrix, ctypes.c_int, ctypes.c_int, ctypes.c_void_p)
_font_size = by_address(raw.FPDFText_GetFontSize, ctypes.c_double, ctypes.c_int)


def sheet_of(page: pdfium.PdfPage, size: tuple[int, int], scanned: bool) -> Sheet:
    """The direction with the most text, and the others as its asides. `size` is that of the shown page, in pixels."""
    shown = page.get_rotation() // 90
    sheets, turns = [], [0]
    try:
        for turn in turns:
            if turn:
                page.set_rotation((shown + turn) % 4 * 90)
            with closing(page.get_textpage()) as text:
                layer = _Layer(page, text, (size[turn % 2], size[1 - turn % 2]), scanned)
                directions = layer.directions()
                sheets.append(replace(layer.sheet(directions == 0), size=size, turn=turn))
                if not (turn or scanned):
                    sheets[0].styles = layer.styles()
            if not turn:
                turns += sorted(set(directions[directions > 0].tolist()))
    finally:
        if turns[1:]:
            page.set_rotation(shown * 90)
    main, *others = sorted(sheets, key=lambda sheet: -len("".join(sheet.words)))
    main.asides = [sheet for sheet in others if sheet.words]
    return main


class _Layer:
    """The glyphs of a page as it is turned now. Asking for a box is slow, so most letters inside words get none."""

    def __init__(self, page: pdfium.PdfPage, text: pdfium.PdfTextPage, size: tuple[int, int], scanned: bool) -> None:
        self._text, self._size, self._scanned = text, size, scanned
        self._address = ctypes.cast(text.raw, ctypes.c_void_p).value
        self._bounds, self._rotation = page.get_bbox(), page.get_rotation() // 90
        self._codes = codes = _characters(text)
        self._places = places = np.flatnonzero(~_SPACE.take(codes, mode="clip"))
        """PDFium's index of each glyph."""
        breaks = (np.diff(places, prepend=-2) > 1).astype(np.int8)
        line_starts = places.searchsorted(np.append(-1, np.flatnonzero((codes == 10) | (codes == HYPHEN))), "right")
        breaks[line_starts[line_starts < len(places)]] = NEW_LINE
        printed = codes[places]
        printed[printed == HYPHEN] = ord("-")
        self._glyphs = Glyphs(printed, breaks, np.zeros((4, len(places))), np.arange(len(places)))
        self._measured = mending.telltales(self._glyphs)
        self._measure(np.flatnonzero(self._measured))
        self._firsts, self._lasts = self._glyphs.word_ends()
        self._page, self._line_ends = page, np.concatenate(mending.runs(breaks == NEW_LINE))
        self._line_turns, self._line_sizes = self._turns_and_sizes(self._line_ends)

    def directions(self) -> Indices:
        """For each word, the quarter turns clockwise that bring it upright. Most pages are known by their lines."""
        if not self._line_turns.any():
            return np.zeros(len(self._firsts), np.intp)
        return self._turns_and_sizes(self._firsts)[0]

    def styles(self) -> Numbers:
        """The type of the first and of the last glyph of each upright line, each for its half; and the rules."""
        ends, upright = self._line_ends, self._line_turns == 0
        boxes = self._glyphs.boxes.take(ends, 1)
        lines = len(ends) // 2
        boxes[2, :lines] = boxes[0, lines:] = (boxes[0, :lines] + boxes[2, lines:]) / 2
        types = np.vstack([boxes, 10 * self._line_sizes, type_flags(self._page, self._text, self._places[ends])])
        rules = self._placed(rule_bounds(self._page))
        return np.hstack([types[:, upright], np.vstack([rules, np.outer([0, RULE], np.ones(rules.shape[1]))])]).T

    def sheet(self, upright: NDArray[np.bool_]) -> Sheet:
        """Of the upright words whose middle is on the page."""
        glyphs, firsts, lasts = self._glyphs, self._firsts, self._lasts
        left, top, right, bottom = _around(glyphs.boxes.take(firsts, 1), glyphs.boxes.take(lasts, 1))
        width, height = self._size
        wanted = upright & (abs(left + right - width) <= width) & (abs(top + bottom - height) <= height)
        if not wanted.any():
            return Sheet.of([])
        self._mend_lines()
        kept = np.flatnonzero(np.repeat(wanted, lasts - firsts + 1))
        settings = cache(self._setting)
        if mending.needs_mending(glyphs[kept[self._measured[kept]]], settings):
            self._measure(kept[~self._measured[kept]])
            glyphs = mending.mended(glyphs.only(kept), settings)
        elif not wanted.all():
            glyphs = glyphs.only(kept)
        firsts, lasts = glyphs.word_ends()
        ends, places = glyphs.boxes.take(lasts, 1), self._places[glyphs.numbers[lasts]]
        if self._counts_spaces(int(places[0])):
            ends = self._boxes(places + (np.append(self._codes, 0)[places + 1] == 32))
        corners = _around(glyphs.boxes.take(firsts, 1), ends).T
        return Sheet(glyphs.words(), corners, np.flatnonzero(glyphs.breaks[firsts] == NEW_LINE))

    def _mend_lines(self) -> None:
        """PDFium guesses which way lines run. Where it is wrong, it ends one after each glyph, or runs two together."""
        glyphs, firsts = self._glyphs, self._firsts[1:]
        gap, drop = glyphs.steps(firsts)
        glyphs.breaks[firsts[(abs(drop) > mending.SAME_ROW) & (gap < -1)]] = NEW_LINE
        goes_on = (glyphs.breaks[firsts] == NEW_LINE) & (abs(drop) < mending.LEVEL) & (gap > -0.5) & (gap < 1)
        spaced = (gap > mending.SPACE) | (self._codes[self._places[firsts - 1] + 1] == 32)
        glyphs.breaks[firsts[goes_on]] = np.where(spaced[goes_on], SPACED, JOINED)

    def _measure(self, chosen: Indices) -> None:
        self._glyphs.boxes[:, chosen] = self._boxes(self._places[chosen])

    def _boxes(self, places: Indices) -> Numbers:
        return self._placed(self._each(_char_box, places, 4))

    def _placed(self, corners: Numbers) -> Numbers:
        x, y = self._in_pixels(corners[::2], corners[1::2])
        return np.array([np.minimum(*x), np.minimum(*y), np.maximum(*x), np.maximum(*y)])

    def _turns_and_sizes(self, chosen: Indices) -> tuple[Indices, Numbers]:
        places = self._places[chosen]
        across, up, slant, height, *_ = self._each(_char_matrix, places, 6)
        turns: Indices = (np.rint(np.arctan2(up, across) / (np.pi / 2)).astype(np.intp) - self._rotation) % 4
        # A negative font size turns the text over too.
        sizes = np.fromiter(map(_font_size, repeat(self._address), places.tolist()), float)
        return (turns + 2 * (sizes < 0)) % 4, abs(sizes) * np.hypot(slant, height)

    def _each(self, function: Callable[..., float], places: Indices, count: int) -> Numbers:
        """Call a function that fills in `count` floats for a character. A row for each of the floats."""
        filled = np.zeros((len(places), count), np.float32)
        addresses = range(filled.ctypes.data, filled.ctypes.data + filled.nbytes, 4 * count)
        deque(map(function, repeat(self._address), places.tolist(), addresses), 0)
        filled[~np.isfinite(filled)] = 0
        return filled.T.astype(float, order="C")

    def _setting(self, number: int) -> Setting:
        text, place = self._text, int(self._places[number])
        x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
        raw.FPDFText_GetCharOrigin(text, place, x, y)
        raw.FPDFText_GetMatrix(text, place, matrix)
        size = raw.FPDFText_GetFontSize(text, place)
        start, baseline = self._in_pixels(x.value, y.value)
        _, head = self._in_pixels(x.value + matrix.c * size, y.value + matrix.d * size)
        left, bottom, right, top = text.get_charbox(place)
        ink, _ = self._in_pixels((left + right) / 2, (top + bottom) / 2)
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text, place))
        return Setting(
            start, baseline, abs(baseline - head), ink, self._scanned or mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        )

    def _in_pixels(self, x: _Length, y: _Length) -> tuple[_Length, _Length]:
        """A point of the PDF, which counts up from the foot of the page before it is cropped and turned."""
        left, bottom, right, top = self._bounds
        x, y = (x - left) / (right - left), (y - top) / (bottom - top)
        for _ in range(self._rotation):
            x, y = 1 - y, x
        return x * self._size[0], y * self._size[1]

    def _counts_spaces(self, last: int) -> bool:
        """Tesseract fits each word together with the space after it into the word's box."""
        font = ctypes.create_string_buffer(32)
        raw.FPDFText_GetFontInfo(self._text, last, font, len(font), None)
        if font.value != b"GlyphLessFont" or last + 1 >= len(self._codes):
            return False
        word, space = (raw.FPDFText_GetTextObject(self._text, index) for index in (last, last + 1))
        return bool(space) and ctypes.addressof(word.contents) == ctypes.addressof(space.contents)


def _around(first: Numbers, last: Numbers) -> Numbers:
    return np.concatenate((np.minimum(first[:2], last[:2]), np.maximum(first[2:], last[2:])))


def _characters(text: pdfium.PdfTextPage) -> NDArray[np.uint16]:
    """A UTF-16 unit for each of PDFium's characters."""
    count = text.count_chars()
    codes = np.zeros(2 * count + 1, np.uint16)
    if (
        count
        and raw.FPDFText_GetText(text, 0, count, codes.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort))) != count + 1
    ):
        # The text leaves out control characters, and no longer lines up with the boxes.
        each = (HYPHEN if raw.FPDFText_IsHyphen(text, n) else raw.FPDFText_GetUnicode(text, n) for n in range(count))
        return np.array([code if code <= 0xFFFF else 0xFFFD for code in each], np.uint16)
    return codes[:count]
