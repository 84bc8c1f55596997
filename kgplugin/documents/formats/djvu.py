"""DjVu XML, as djvutoxml and the Internet Archive write it. Text may stand at any level, from column to character."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from kgplugin.documents.files import File
from kgplugin.documents.formats.markup import Element, elements, numbers, stacked
from kgplugin.documents.sheets import Corners, Leaf, Sheet, Word, around


def leaves(file: File) -> Iterator[Leaf]:
    return (partial(_sheet, page) for page in elements(file, ["OBJECT"]))


def _sheet(page: Element) -> Sheet:
    lines: list[list[Word]] = []
    for part in page.iter("HIDDENTEXT", "PAGECOLUMN", "REGION", "PARAGRAPH", "LINE"):
        if words := part.findall("WORD"):
            lines += _lines([("".join(map(str.strip, word.itertext())), _box(word)) for word in words])
        elif not len(part):
            lines += stacked((part.text or "").strip().splitlines(), _box(part))
    sheet = Sheet.of(lines, numbers(page, "width", "height"))
    sheet.image = next((param.get("value") for param in page.iterfind("PARAM[@name='PAGE']")), page.get("usemap"))
    return sheet


def _lines(words: list[Word]) -> Iterator[list[Word]]:
    """Where a file has no line zones, djvutoxml puts all the words in one. A line ends where the next is below it."""
    start = 0
    for index, ((_, before), (_, box)) in enumerate(pairwise(words), 1):
        if box[0] < before[0] and box[1] + box[3] > 2 * before[3]:
            yield words[start:index]
            start = index
    yield words[start:]


def _box(element: Element) -> Corners:
    """The coordinates are left, bottom, right and top, and maybe a baseline."""
    if not element.get("coords"):
        return around(map(_box, element.iterfind("CHARACTER")))
    left, bottom, right, top = map(float, element.get("coords").split(",")[:4])
    return left, min(top, bottom), right, max(top, bottom)
