"""PAGE XML, from PRImA, as OCR-D, eScriptorium and Transkribus write it.

Text may stand on a region, its lines and their words at once. A line's text is the one that people correct, so it is
used, and the words give their boxes while they still agree with it.
"""

import re
from collections.abc import Iterator
from functools import partial

from kgplugin.documents.files import File
from kgplugin.documents.formats.markup import Element, elements, name_of, numbers, stacked
from kgplugin.documents.sheets import NOWHERE, Corners, Leaf, Sheet, Word, around
from kgplugin.documents.styles import BOLD, ITALIC, Style, rule, style

_HOLDERS = ("{*}TextRegion", "{*}TableCell")


def leaves(file: File) -> Iterator[Leaf]:
    return (partial(_sheet, page) for page in elements(file, ["Page"]))


def _sheet(page: Element) -> Sheet:
    named = {region.get("id"): region for region in page.iter("*") if name_of(region).endswith("Region")}
    stated = [named[name] for order in page.iterfind("{*}ReadingOrder") for name in _order(order) if name in named]
    # Running heads are usually left out of the reading order, and belong before it.
    top = min((_box(region)[1] for region in stated), default=0)
    heads = [region for region in page.iterchildren("{*}TextRegion") if region not in stated and _box(region)[3] <= top]
    holders = dict.fromkeys(holder for region in [*heads, *stated, *page] for holder in _holders(region))
    lines = (line for holder in holders for line in _lines(holder))
    sheet = Sheet.of(lines, numbers(page, "imageWidth", "imageHeight"), _styles(page))
    sheet.ordered = bool(stated) or page.find(".//{*}TableRegion") is not None
    sheet.image = page.get("imageFilename")
    for region in holders:
        if region.get("type") == "page-number" or "type:page-number" in region.get("custom", ""):
            number = re.fullmatch(r"\W*(\w{1,8})\W*", " ".join(text for line in _lines(region) for text, _ in line))
            sheet.printed = number[1] if number else None
    return sheet


def _styles(page: Element) -> Iterator[Style]:
    """Each line has the type of its first word, which may leave that to the line or the region."""
    for line in page.iter("{*}TextLine") if page.find(".//{*}TextStyle") is not None else ():
        stated = (line.find(f"{path}/{{*}}TextStyle") for path in ("{*}Word[1]", "."))
        for font in [font for font in (*stated, line.getparent().find("{*}TextStyle")) if font is not None][:1]:
            bold, italic = (font.get(name) in ("1", "true") for name in ("bold", "italic"))
            yield style(_box(line), font.get("fontSize"), BOLD * bold + ITALIC * italic)
    yield from (rule(_box(region)) for region in page.iter("{*}SeparatorRegion"))


def _order(group: Element) -> Iterator[str]:
    for member in sorted(group.iterchildren("*"), key=_index):
        yield from _order(member)
        yield member.get("regionRef")


def _index(element: Element) -> int:
    custom = re.search(r"readingOrder\s*\{\s*index:\s*(\d+)", element.get("custom", ""))
    return int(element.get("index") or (custom[1] if custom else 0))


def _holders(region: Element) -> list[Element]:
    """The regions and cells in a region that may hold lines. A table is read by rows."""
    holders = list(region.iter(*_HOLDERS))
    return sorted(holders, key=_cell) if name_of(region) == "TableRegion" else holders


def _cell(holder: Element) -> list[float]:
    role = holder.find("{*}Roles/{*}TableCellRole")
    return numbers(holder, "row", "col") if role is None else numbers(role, "rowIndex", "columnIndex")


def _lines(holder: Element) -> list[list[Word]]:
    lines = [_words(line) for line in sorted(holder.iterchildren("{*}TextLine"), key=_index)]
    if any(text.strip() for line in lines for text, _ in line) or holder.find("{*}TextRegion") is not None:
        return lines
    return stacked(_text(holder).splitlines(), _box(holder))


def _words(line: Element) -> list[Word]:
    words = [
        (_text(word) or "".join(map(_text, word.iterfind("{*}Glyph"))), _box(word)) for word in line.iter("{*}Word")
    ]
    text = _text(line)
    if not text.strip():
        return words
    if "".join(text.split()) != "".join(word for word, _ in words):
        return [(text, _box(line))]
    # Punctuation is often a Word of its own, with no space before it in the line.
    boxes = (box for word, box in words for _ in word)
    return [(part, around([next(boxes) for _ in part])) for part in text.split()]


def _text(element: Element) -> str:
    """Of several readings, the one with the lowest index is the main one."""
    readings = sorted(element.iterchildren("{*}TextEquiv"), key=_index)
    return readings[0].findtext("{*}Unicode") or readings[0].findtext("{*}PlainText") or "" if readings else ""


def _box(element: Element) -> Corners:
    coords = element.find("{*}Coords")
    if coords is None:
        return NOWHERE
    flat = [float(number) for number in coords.get("points", "").replace(",", " ").split()]
    flat += [number for point in coords.iterchildren("{*}Point") for number in numbers(point, "x", "y")]
    return (min(flat[::2]), min(flat[1::2]), max(flat[::2]), max(flat[1::2])) if len(flat) > 1 else NOWHERE
