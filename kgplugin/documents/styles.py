"""How a page is printed, as its file states it: stretches of type with their size and weight, and rules.

A style is a row of left, top, right, bottom, size and flags. It is tied to the words by its box alone, so it holds
however they are put in order. Only the ratios of sizes have a meaning; 0 is unknown.
"""

import re
from collections.abc import Sequence

BOLD, ITALIC, RULE, UNPRINTED = 1, 2, 4, 8
"""Unprinted type is white on white, as a typesetter's marks are."""
WIDTH = 6
"""Numbers in a row."""

Style = Sequence[float]

_BOLD = re.compile(r"bold|black|heavy|demi|negrit|gras\b|[-,]bd|cmbx", re.IGNORECASE)
_ITALIC = re.compile(r"ital|obli|[-,](bd)?it\b", re.IGNORECASE)


def flags_of(name: str) -> int:
    """From the name of a font or of a style, such as `Times-BoldItalic` or `bold italics`."""
    return BOLD * bool(_BOLD.search(name)) + ITALIC * bool(_ITALIC.search(name))


def style(box: Sequence[float], points: float | str | None, flags: int) -> Style:
    """A size that is no number is unknown."""
    size = re.match(r"\d{1,4}(\.\d+)?", str(points))
    return (*box, 10 * float(size[0]) if size else 0, flags)


def rule(box: Sequence[float]) -> Style:
    return (*box, 0, RULE)
