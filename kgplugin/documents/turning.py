"""Text that is sideways or upside down. It is laid out upright, and its boxes go back to the page as that is shown."""

import numpy as np

from kgplugin.documents.rows import Numbers
from kgplugin.documents.sheets import Sheet
from kgplugin.documents.typesetting import Typesetter


def set_turned(typesetter: Typesetter, sheet: Sheet) -> tuple[str, bytes]:
    """The text of a page and its boxes. What runs in other directions follows, after an empty line."""
    texts, boxes = [], b""
    for part in (sheet, *sheet.asides):
        text, packed = (typesetter if part is sheet else Typesetter()).set(part)
        if part.turn and part.size:
            corners = np.frombuffer(packed, "<i4").reshape(-1, 4).astype(float)
            packed = _turned_back(corners, part.size, part.turn).clip(0).astype("<i4").tobytes()
        texts.append(text)
        boxes += packed
    return "\n".join(texts), boxes


def _turned_back(corners: Numbers, size: tuple[int, int], turn: int) -> Numbers:
    for quarter in range(turn, 0, -1):
        left, top, right, bottom = corners.T
        width = size[quarter % 2]
        corners = np.column_stack((top, width - right, bottom, width - left))
    return corners
