"""ALTO 2 to 4, from the Library of Congress. The text is each String's CONTENT, which is what the page prints."""

from collections.abc import Iterator
from functools import partial

from kgplugin.documents.cleaning import HYPHENS
from kgplugin.documents.files import File
from kgplugin.documents.formats.markup import Element, elements, name_of, numbers
from kgplugin.documents.sheets import Corners, Leaf, Sheet, Word, around
from kgplugin.documents.styles import Style, flags_of, rule, style

DPI = 300
"""Assumed for a file that measures in lengths, until the page's image is found."""
TOUCHING = 0.1
"""The widest gap inside a word, over its height."""
_PIXELS = {"mm10": DPI / 254, "inch1200": DPI / 1200}


def leaves(file: File) -> Iterator[Leaf]:
    unit, image, order = "pixel", None, []
    fonts: dict[str, tuple[str, str]] = {}
    for element in elements(file, ["Description", "TextStyle", "ReadingOrder", "Page"]):
        if name_of(element) == "Description":
            unit = element.findtext("{*}MeasurementUnit", unit).strip()
            image = element.findtext("{*}sourceImageInformation/{*}fileName")
        elif name_of(element) == "TextStyle":
            fonts[element.get("ID", "")] = element.get("FONTSIZE", ""), element.get("FONTSTYLE", "")
        elif name_of(element) == "ReadingOrder":
            order = [name for ref in element.iter("{*}ElementRef") for name in ref.get("REF", "").split()]
        else:
            yield partial(_sheet, element, _PIXELS.get(unit), image, order, fonts)
            image = None


def _sheet(
    page: Element, scale: float | None, image: str | None, order: list[str], fonts: dict[str, tuple[str, str]]
) -> Sheet:
    stated = order or _chains(page)
    lines = list(page.iter("{*}TextLine"))
    if stated:
        named = {part.get("ID"): part for part in page.iter("{*}ComposedBlock", "{*}TextBlock", "{*}TextLine")}
        listed = [line for name in stated if name in named for line in named[name].iter("{*}TextLine")]
        lines = list(dict.fromkeys([*page.iterfind("{*}TopMargin//{*}TextLine"), *listed, *lines]))
    else:
        # The schema puts the foot of the page before its body.
        lines.sort(key=set(page.iterfind("{*}BottomMargin//{*}TextLine")).__contains__)
    words = map(partial(_words, has_spaces=page.find(".//{*}SP") is not None), lines)
    size = [length * (scale or 1) for length in numbers(page, "WIDTH", "HEIGHT")]
    sheet = Sheet.of(words, size, _styles(page, fonts))
    sheet.corners *= scale or 1
    sheet.styles[:, :4] *= scale or 1
    sheet.in_pixels, sheet.ordered = scale is None, bool(stated)
    sheet.image, sheet.printed = image, page.get("PRINTED_IMG_NR") or None
    return sheet


def _styles(page: Element, fonts: dict[str, tuple[str, str]]) -> Iterator[Style]:
    """Each line has the type of its first word, which may leave that to the line or the block."""
    for line in page.iter("{*}TextLine"):
        if (word := line.find("{*}String")) is not None:
            names = " ".join(part.get("STYLEREFS", "") for part in (word, line, line.getparent())).split()
            size, face = next((fonts[name] for name in names if name in fonts), ("", ""))
            size, face = word.get("FONTSIZE", size), word.get("STYLE", face)
            if size or face:
                yield style(_box(line), size, flags_of(face))
    yield from (rule(_box(part)) for part in page.iter("{*}GraphicalElement"))


def _chains(page: Element) -> list[str]:
    """The blocks in the order that IDNEXT gives, if any has it."""
    following = {part.get("ID"): part.get("IDNEXT") for part in page.iter("{*}ComposedBlock", "{*}TextBlock")}
    followers = set(filter(None, following.values()))
    order: dict[str, None] = {}
    for block in page.iter("{*}ComposedBlock", "{*}TextBlock") if followers else ():
        name = block.get("ID")
        if name not in followers and (name_of(block) == "TextBlock" or following[name]):
            while name in following and name not in order:
                order[name] = None
                name = following[name]
    return list(order)


def _words(line: Element, has_spaces: bool) -> list[Word]:
    """Where the page marks its spaces, Strings that touch are one word whose style changes."""
    words: list[Word] = []
    for part in line.iterchildren("{*}String", "{*}HYP"):
        if name_of(part) == "String":
            text, box = part.get("CONTENT", ""), _box(part if part.get("WIDTH") else line)
            unspaced = has_spaces and words and name_of(part.getprevious()) == "String"
            if unspaced and abs(box[0] - words[-1][1][2]) <= TOUCHING * (box[3] - box[1]):
                start, start_box = words.pop()
                text, box = start + text, around([start_box, box])
            words.append((text, box))
        if words and (name_of(part) == "HYP" or part.get("SUBS_TYPE") == "HypPart1"):
            text, box = words[-1]
            words[-1] = text.rstrip(HYPHENS + "=–") + "-", (*box[:2], max(box[2], _box(part)[2]), box[3])
    return words


def _box(element: Element) -> Corners:
    left, top, width, height = numbers(element, "HPOS", "VPOS", "WIDTH", "HEIGHT")
    return left, top, left + width, top + height
