"""PDF, through PDFium. Boxes are in the pixels of the page's scan, or at `DPI` where the page is not a scan."""

import ctypes
import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
from pypdfium2 import raw

from kgplugin.documents import limits
from kgplugin.documents.document import Source
from kgplugin.documents.files import File, scan_of
from kgplugin.documents.formats.pdf_text import sheet_of
from kgplugin.documents.metadata import source_from
from kgplugin.documents.sheets import Leaf, Picture, Sheet
from kgplugin.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

DPI = 300
LEAST_DPI = 100
"""A coarser image is only the background of a layered scan."""
STAMP_WORDS, STAMP_LINES = 15, 5
"""A scan with fewer words or lines than this, all visible, has a library's stamp and no text layer."""
COVER, SPARSE_COVER = 1 / 2, 1 / 4
"""The share of a page that a scan fills: of any page, and of one with no more text than a stamp."""

_LOCK = threading.RLock()
"""PDFium may be in use by one thread at a time."""


def leaves(file: File) -> Iterator[Leaf]:
    with _opened(file) as pdf:
        with _LOCK:
            source = source_from(pdf.get_metadata_value("Title"), pdf.get_metadata_value("Author"))
            count = len(pdf)
        for index in range(count):
            yield partial(_leaf, file, pdf, index, source)


def render(file: File, frame: int, width: int) -> "Image":
    with _opened(file) as pdf, _page(file, pdf, frame) as page:
        return _rendered(page, width)


@contextmanager
def _opened(file: File) -> Iterator[pdfium.PdfDocument]:
    with file.path.open("rb") if file.in_place else io.BytesIO(file.read(limits.HELD)) as stream:
        stream.seek(max(0, stream.seek(0, io.SEEK_END) - 2**16))
        # PDFium mends what it can of a cut-off file, and would lose the other pages in silence.
        _, end, rest = stream.read().rpartition(b"%%EOF")
        if not end or b" obj" in rest:
            raise InputError(f"{file}: the PDF is cut off; fetch it again")
        content = stream.getvalue() if isinstance(stream, io.BytesIO) else file.path
    try:
        with _LOCK:
            pdf = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{file}: the PDF is encrypted; save a copy without its password") from error
        raise InputError(f"{file}: the PDF is damaged, or has no pages; fetch it again") from error
    try:
        yield pdf
    finally:
        with _LOCK:
            pdf.close()


@contextmanager
def _page(file: File, pdf: pdfium.PdfDocument, index: int) -> Iterator[pdfium.PdfPage]:
    with _LOCK:
        try:
            page = pdf[index]
            try:
                if not min(page.get_size()):
                    # The crop box misses the media box. Take the whole of that, rather than lose the page.
                    page.set_cropbox(-1e6, -1e6, 1e6, 1e6)
                yield page
            finally:
                page.close()
        except pdfium.PdfiumError as error:
            raise InputError(f"{file}: page {index + 1} of the PDF is damaged; fetch it again") from error


def _leaf(file: File, pdf: pdfium.PdfDocument, index: int, source: Source) -> Sheet | Picture:
    with _page(file, pdf, index) as page:
        width, height = page.get_size()
        density = _scan_density(page, sparse=False)
        sheet = sheet_of(page, _pixels(width, height, density or DPI / 72)[1], scanned=bool(density))
        parts = [sheet, *sheet.asides]
        words, lines = sum(len(part.words) for part in parts), sum(len(part.starts) for part in parts)
        sparse = words < STAMP_WORDS or lines < STAMP_LINES
        density = _scan_density(page, sparse=True) if sparse else density
        scale, size = _pixels(width, height, density or DPI / 72)
        sheet.resize(size)
        sheet.source, sheet.scan = source, scan_of(file, index)
        label = pdf.get_page_label(index)
        sheet.printed = label if label and label != str(index + 1) else None
        stamped = density and sparse and not _has_hidden_text(page)
        if stamped or (not sheet.words and raw.FPDFPage_CountObjects(page)):
            from kgplugin.documents.formats.image import picture

            return picture(_rendered(page, size[0]), scale * 72, sheet)
        return sheet


def _pixels(width: float, height: float, density: float) -> tuple[float, tuple[int, int]]:
    """The density, lowered to keep within the limit, and the page's size at it."""
    scale = min(density, (limits.PIXELS / max(1, width * height)) ** 0.5)
    return scale, (max(1, round(width * scale)), max(1, round(height * scale)))


def _rendered(page: pdfium.PdfPage, width: int) -> "Image":
    bitmap = page.render(scale=(width - 0.01) / page.get_width())
    image: Image = bitmap.to_pil().convert("RGB")
    bitmap.close()
    return image


def _scan_density(page: pdfium.PdfPage, *, sparse: bool) -> float | None:
    """Pixels to the point of a scan that fills the page, whole or in tiles.

    Where there is much text, a scan is drawn just before it or just after, and the rest is not looked through.
    """
    left, bottom, right, top = page.get_bbox()
    tiles = []
    for image, placing in _objects(page, raw.FPDF_PAGEOBJ_IMAGE, ends_only=not sparse):
        across, down = ctypes.c_uint(), ctypes.c_uint()
        raw.FPDFImageObj_GetImagePixelSize(image, across, down)
        x0, y0, x1, y1 = placing.on_rect(0, 0, 1, 1)
        shown = max(0, min(x1, right) - max(x0, left)) * max(0, min(y1, top) - max(y0, bottom))
        if area := abs(placing.a * placing.d - placing.b * placing.c):
            tiles.append((min(area, shown), (across.value * down.value / area) ** 0.5))
    covered = sum(area for area, _ in tiles) if sparse else max(tiles, default=(0, 0))[0]
    if covered <= (SPARSE_COVER if sparse else COVER) * (right - left) * (top - bottom):
        return None
    largest = max(tiles)[0]
    best: float = max(density for area, density in tiles if area >= largest / 2)
    return best if best * 72 >= LEAST_DPI else DPI / 72


def _has_hidden_text(page: pdfium.PdfPage) -> bool:
    modes = (raw.FPDFTextObj_GetTextRenderMode(text) for text, _ in _objects(page, raw.FPDF_PAGEOBJ_TEXT))
    return raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes


def _objects(
    page: pdfium.PdfPage, kind: int, *, ends_only: bool = False
) -> Iterator[tuple[raw.FPDF_PAGEOBJECT, pdfium.PdfMatrix]]:
    """The objects of one kind, also those inside forms, each with the matrix that places it on the page."""
    holders = [(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, pdfium.PdfMatrix())]
    for holder, count, get, outer in holders:
        indices = range(count(holder))
        for index in {*indices[:2], *indices[-2:]} if ends_only else indices:
            part = get(holder, index)
            if (part_kind := raw.FPDFPageObj_GetType(part)) in (kind, raw.FPDF_PAGEOBJ_FORM):
                matrix = raw.FS_MATRIX()
                raw.FPDFPageObj_GetMatrix(part, matrix)
                placing = pdfium.PdfMatrix.from_raw(matrix).multiply(outer)
                if part_kind == kind:
                    yield part, placing
                else:
                    holders.append((part, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, placing))
