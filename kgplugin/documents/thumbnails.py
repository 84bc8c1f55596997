"""Which frames of a TIFF are pages. The others are thumbnails, or the lower levels of a pyramid.

A tag should say so, but many programs leave it out. A frame without it is left out only if it is a larger frame's
picture over again: a page that is merely small is kept.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from PIL.TiffImagePlugin import TiffImageFile

NEW_SUBFILE_TYPE, REDUCED_OR_MASK = 254, 0b101
SUBFILE_TYPE, REDUCED = 255, 2
SMALLER = 0.85
"""The most that a reduced copy's width is of its page's."""
GLANCE = (48, 48)
"""The size at which the likeliest page is picked."""
LEGIBLE = 400
"""Pixels. In a copy with no side this long, words cannot be told apart, and a likeness is enough."""
LIKENESS = 0.5
"""The least correlation between a page and its copy."""
DIFFERENCE = 0.4
"""The most that any spot of a legible copy differs from its page, as a share of the page's contrast."""


def page_frames(tiff: TiffImageFile, picture: Callable[[int], Image.Image]) -> list[int]:
    sizes, tagged = {}, set()
    for frame in range(tiff.n_frames):
        tiff.seek(frame)
        sizes[frame] = tiff.size
        if tiff.tag_v2.get(NEW_SUBFILE_TYPE, 0) & REDUCED_OR_MASK or tiff.tag_v2.get(SUBFILE_TYPE) == REDUCED:
            tagged.add(frame)
    frames = [frame for frame in sizes if frame not in tagged] or list(sizes)
    widths, heights = np.array([sizes[frame] for frame in frames]).T
    glance = cache(lambda frame: _shades(picture(frame), GLANCE))

    def is_copy(frame: int) -> bool:
        width, height = sizes[frame]
        larger = (width <= SMALLER * widths) & (abs(heights * width / widths - height) < 2 + height / 100)
        if not larger.any():
            return False
        page = min(np.array(frames)[larger].tolist(), key=lambda page: abs(glance(page) - glance(frame)).sum())
        return _shows(picture(frame), picture(page))

    return [frame for frame in frames if not is_copy(frame)]


def _shows(small: Image.Image, large: Image.Image) -> bool:
    size = (small.width + 1) // 2, (small.height + 1) // 2
    copy, page = _shades(small, size), _shades(large, size)
    if not (copy.any() and page.any()):
        return not (copy.any() or page.any())
    alike = (copy * page).mean() > LIKENESS * copy.std() * page.std()
    return bool(alike and (max(small.size) < LEGIBLE or abs(copy - page).max() < DIFFERENCE * np.ptp(page)))


def _shades(image: Image.Image, size: tuple[int, int]) -> NDArray[np.float64]:
    """Around their mean, and blurred, since programs scale down in different ways."""
    shades = np.asarray(image.convert("L").resize(size, Image.Resampling.BOX).filter(ImageFilter.BoxBlur(1)), float)
    shades -= shades.mean()
    return shades
