"""Page images, through Pillow. A TIFF may hold many."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PIL import ExifTags, Image, ImageOps
from PIL.TiffImagePlugin import TiffImageFile

from kgplugin.documents import limits
from kgplugin.documents.files import File, scan_of
from kgplugin.documents.sheets import Leaf, Picture, Sheet
from kgplugin.documents.thumbnails import page_frames
from kgplugin.errors import InputError

KINDS = ("JPEG", "PNG", "TIFF", "JPEG2000", "WEBP", "GIF", "BMP", "PPM")


def leaves(file: File) -> Iterator[Leaf]:
    with _opened(file) as image:
        for frame in _page_frames(file, image):
            yield partial(_leaf, file, image, frame)


def render(file: File, frame: int) -> Image.Image:
    with _opened(file) as image:
        return _upright(file, image, frame)


def size_of(file: File, frame: int) -> tuple[int, int]:
    with _opened(file) as image:
        image.seek(frame)
        # Pillow has already turned the size of a TIFF.
        sideways = image.format != "TIFF" and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return (image.height, image.width) if sideways else image.size


def frames_of(file: File) -> list[int]:
    """The frame of each page."""
    with _opened(file) as image:
        return _page_frames(file, image)


def picture(image: Image.Image, dpi: float | None, sheet: Sheet) -> Picture:
    sheet.resize(image.size)
    # Cameras and screens say 72 or 96 whatever they show, and Tesseract does better to guess.
    return Picture(image.convert("L"), round(dpi) if dpi and dpi >= 100 else None, sheet)


def _page_frames(file: File, image: Image.Image) -> list[int]:
    return page_frames(image, partial(_upright, file, image)) if isinstance(image, TiffImageFile) else [0]


def _leaf(file: File, image: Image.Image, frame: int) -> Picture:
    sheet = Sheet.of([])
    sheet.scan = scan_of(file, frame)
    return picture(_upright(file, image, frame), float(image.info.get("dpi", (0,))[0]), sheet)


@contextmanager
def _reporting(file: File) -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError as error:
        raise InputError(f"{file}: the image is past the limit of {limits.PIXELS:,} pixels; scale it down") from error
    except (OSError, EOFError, SyntaxError, TypeError) as error:
        raise InputError(f"{file}: the image is damaged or cut off; fetch it again") from error


@contextmanager
def _opened(file: File) -> Iterator[Image.Image]:
    with _reporting(file):
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(file.path if file.in_place else io.BytesIO(file.read(limits.HELD)), formats=KINDS)
        with image:
            yield image


def _upright(file: File, image: Image.Image, frame: int) -> Image.Image:
    """As a viewer shows it: turned as the camera says, on white, with eight bits a colour."""
    with _reporting(file):
        image.seek(frame)
        if image.width * image.height > limits.PIXELS:
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(image)
        if image.mode.startswith("I"):
            image = image.convert("I").point(lambda value: value / 256)
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        return image.convert("RGB")
