"""Page images, and cut-outs with a span marked. They are read from the user's files, and never copied to a store."""

from typing import TYPE_CHECKING

from kgplugin.documents.document import Box, Document, Scan
from kgplugin.documents.formats import format_of
from kgplugin.documents.scans import file_of
from kgplugin.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

LINES_AROUND = 3
"""The context above and below a span, in heights of its own line."""
OTHER_SHAPE = 0.05
"""An image whose proportions differ by more from the page's is not of that page."""
HIGHLIGHT = (255, 225, 90)
OUTLINE = (200, 30, 30)


def image_size(scan: Scan) -> tuple[int, int]:
    from kgplugin.documents.formats import image

    with file_of(scan) as file:
        return image.size_of(file, scan.frame)


def page_image(document: Document, number: int) -> "Image | None":
    """The image of a page, at the size that its boxes are measured in. None if there is none, or no longer."""
    from kgplugin.documents.formats import image, pdf

    page = document.page(number)
    if not (page and page.scan and page.size):
        return None
    try:
        with file_of(page.scan) as file:
            is_pdf = format_of(file) == "pdf"
            shown = pdf.render(file, page.scan.frame, page.size[0]) if is_pdf else image.render(file, page.scan.frame)
    except InputError:
        return None
    if abs(shown.width * page.size[1] / shown.height / page.size[0] - 1) > OTHER_SHAPE:
        return None
    return shown if shown.size == page.size else shown.resize(page.size)


def cut_out(document: Document, start: int, end: int) -> "Image | None":
    """The lines around a span, with its words marked. Each page that it touches gives a strip."""
    from PIL import Image

    boxes: dict[int, list[Box]] = {}
    for number, box in document.regions(start, end):
        if box:
            boxes.setdefault(number, []).append(box)
    strips = [_strip(image, marked) for number, marked in boxes.items() if (image := page_image(document, number))]
    if not strips:
        return None
    whole = Image.new("RGB", (max(strip.width for strip in strips), sum(strip.height for strip in strips)), "white")
    top = 0
    for strip in strips:
        whole.paste(strip, (0, top))
        top += strip.height
    return whole


def _strip(image: "Image", boxes: list[Box]) -> "Image":
    from PIL import Image, ImageChops, ImageDraw

    line = max(8, *(min(box.h, 4 * box.w) for box in boxes))  # A sideways line is as high as it is long.
    pad = line // 8
    marks = Image.new("RGB", image.size, "white")
    pen = ImageDraw.Draw(marks)
    for x, y, w, h in boxes:
        pen.rectangle((x - pad, y - pad, x + max(w, 0) + pad, y + max(h, 0) + pad), HIGHLIGHT, OUTLINE, 1 + line // 20)
    # A book's whole line is kept, but not a newspaper's seven columns.
    across, down = 40 * line, LINES_AROUND * line
    left, top = min(box.x for box in boxes) - across, min(box.y for box in boxes) - down
    right, bottom = max(box.x + box.w for box in boxes) + across, max(box.y + box.h for box in boxes) + down
    left, top = min(max(0, left), image.width - 1), min(max(0, top), image.height - 1)
    frame = left, top, min(image.width, right), min(image.height, bottom)
    return ImageChops.multiply(image.crop(frame), marks.crop(frame))
