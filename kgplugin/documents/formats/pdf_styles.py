"""The type and the rules of a PDF page that is no scan. Each call to PDFium costs, so few words are asked about."""

import ctypes
from collections import deque
from collections.abc import Callable
from itertools import compress, repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from kgplugin.documents.glyphs import Indices
from kgplugin.documents.rows import Numbers
from kgplugin.documents.styles import BOLD, ITALIC, UNPRINTED, flags_of

HEAVY = 650
"""The weight from which a font with no telling name is bold."""
MOST_OBJECTS = 4000
"""A page with more is a drawing, or is set letter by letter. Its rules are not looked for."""
SHORTEST_RULE = 20
"""Points."""
_ITALIC_FLAG, _FORCE_BOLD_FLAG = 1 << 6, 1 << 18
_POINTER = ctypes.c_void_p


def by_address(function: Any, result: type, *arguments: type) -> Callable[..., Any]:
    """A function of raw's, taking plain addresses: that halves the cost of a call, and a page needs thousands."""
    return ctypes.PYFUNCTYPE(result, _POINTER, *arguments)(ctypes.cast(function, _POINTER).value or 0)


_text_object = by_address(raw.FPDFText_GetTextObject, _POINTER, ctypes.c_int)
_font = by_address(raw.FPDFTextObj_GetFont, _POINTER)
_render_mode = by_address(raw.FPDFTextObj_GetTextRenderMode, ctypes.c_int)
_page_object = by_address(raw.FPDFPage_GetObject, _POINTER, ctypes.c_int)
_object_type = by_address(raw.FPDFPageObj_GetType, ctypes.c_int)
_bounds = by_address(raw.FPDFPageObj_GetBounds, ctypes.c_int, *[_POINTER] * 4)
_fill = by_address(raw.FPDFPageObj_GetFillColor, ctypes.c_int, *[_POINTER] * 4)


def type_flags(page: pdfium.PdfPage, text: pdfium.PdfTextPage, places: Indices) -> Indices:
    """Whether each of these characters is bold, italic or unprinted.

    A page with no bold font may stroke its type instead.
    """
    chosen = places.tolist()
    objects = list(map(_text_object, repeat(ctypes.cast(text.raw, _POINTER).value), chosen))
    fonts = list(map(_font, objects))
    known = {font: _font_flags(text, place) for font, place in dict(zip(fonts, chosen, strict=True)).items()}
    flags: Indices = np.fromiter(map(known.get, fonts), np.intp)
    if not (flags & BOLD).any():
        flags |= BOLD * (np.fromiter(map(_render_mode, objects), np.intp) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
    white = [
        at for at in np.flatnonzero(_are_white(objects)) if _render_mode(objects[at]) == raw.FPDF_TEXTRENDERMODE_FILL
    ]
    if white and (grounds := _grounds(page)) is not None:
        left, bottom, right, top = _bounds_of([objects[at] for at in white])[:, :, None]
        x, y = (left + right) / 2, (bottom + top) / 2
        shows = ((grounds[0] < x) & (x < grounds[2]) & (grounds[1] < y) & (y < grounds[3])).any(axis=1)
        flags[white] |= UNPRINTED * ~shows
    return flags


def _are_white(objects: list[int]) -> NDArray[np.bool_]:
    white: NDArray[np.bool_] = (_four_each(_fill, objects, np.uint32)[:3] == 255).all(axis=0)
    return white


def _grounds(page: pdfium.PdfPage) -> Numbers | None:
    """The bounds of all that white type may show against. None if the page has too many objects to tell."""
    objects, filled, stroked = _objects(page), ctypes.c_int(), ctypes.c_int()

    def is_ground(part: int, is_white: bool) -> bool:
        if _object_type(part) != raw.FPDF_PAGEOBJ_PATH:
            return bool(_object_type(part) != raw.FPDF_PAGEOBJ_TEXT)
        raw.FPDFPath_GetDrawMode(ctypes.cast(part, raw.FPDF_PAGEOBJECT), filled, stroked)
        return bool(filled.value) and not is_white

    return _bounds_of([*compress(objects, map(is_ground, objects, _are_white(objects)))]) if objects else None


def _font_flags(text: pdfium.PdfTextPage, place: int) -> int:
    name, flags = ctypes.create_string_buffer(256), ctypes.c_int()
    raw.FPDFText_GetFontInfo(text, place, name, len(name), flags)
    named = name.value.decode("latin-1")
    # PDFium guesses the weight from the width of the stems, which many files overstate.
    heavy = raw.FPDFText_GetFontWeight(text, place) >= HEAVY and not any(map(named.__contains__, ("Regular", "Roman")))
    bold = heavy or flags.value & _FORCE_BOLD_FLAG
    return flags_of(named) | BOLD * bool(bold) | ITALIC * bool(flags.value & _ITALIC_FLAG)


def rule_bounds(page: pdfium.PdfPage) -> Numbers:
    """Rows of left, bottom, right and top, in the PDF's own units, of the lines, frames and shaded boxes."""
    objects = _objects(page)
    bounds = _bounds_of([*compress(objects, map(raw.FPDF_PAGEOBJ_PATH.__eq__, map(_object_type, objects)))])
    finite: Numbers = bounds[:, np.isfinite(bounds).all(axis=0)]
    return finite[:, finite[2] - finite[0] >= SHORTEST_RULE]


def _objects(page: pdfium.PdfPage) -> list[int]:
    count = raw.FPDFPage_CountObjects(page)
    indices = range(count if count <= MOST_OBJECTS else 0)
    return list(map(_page_object, repeat(ctypes.cast(page.raw, _POINTER).value), indices))


def _bounds_of(objects: list[int]) -> Numbers:
    return _four_each(_bounds, objects, np.float32).astype(float)


def _four_each(function: Callable[..., int], objects: list[int], kind: type) -> NDArray[Any]:
    """Call a function that fills in four numbers of four bytes for an object. A row for each of the numbers."""
    numbers: NDArray[Any] = np.zeros((len(objects), 4), kind)
    start, end = numbers.ctypes.data, numbers.ctypes.data + numbers.nbytes
    deque(map(function, objects, *(range(start + offset, end, 16) for offset in (0, 4, 8, 12))), 0)
    return numbers.T
