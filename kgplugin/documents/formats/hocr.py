"""hOCR 1.2: HTML whose classes name the parts of a page, and whose titles hold their boxes."""

import html
import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from lxml import etree

from kgplugin.documents.document import Source
from kgplugin.documents.files import File
from kgplugin.documents.formats import bare
from kgplugin.documents.formats.markup import Element, elements, name_of, stacked
from kgplugin.documents.metadata import source_from
from kgplugin.documents.sheets import NOWHERE, Corners, Leaf, Sheet, Word, around
from kgplugin.documents.styles import BOLD, ITALIC, Style, flags_of, rule, style

_BBOX = re.compile(r"\bbbox\s+(-?[\d.]+)\s+(-?[\d.]+)\s+(-?[\d.]+)\s+(-?[\d.]+)")
_WORDS = ("ocrx_word", "ocr_word")
_LINES = ("ocr_line", "ocrx_line")
_INLINE = re.compile(r"ocrx?_(word|cinfo|glyph|chem|math|font|symbol)")
_HTML_BLOCKS = frozenset(
    ["p", "div", "li", "dt", "dd", "tr", "pre", "blockquote", *(f"h{level}" for level in range(1, 7))]
)
WORDS_OF_A_LETTER = ("A", "I", "O", "À")
"""A drop capital that is one of these, with a space after it, does not begin the next word."""


def leaves(file: File) -> Iterator[Leaf]:
    said: dict[str, str] = {}
    tags = ["meta", "div", "section", "article", "body"]
    for element in elements(file, tags, _is_wanted, html=not bare(file.head).startswith(b"<?xml")):
        if name_of(element) == "meta":
            said.setdefault(element.get("name", "").lower(), element.get("content") or element.get("value") or "")
        else:
            source = source_from(*(said.get(f"dc.{name}") for name in ("title", "creator", "date", "identifier")))
            yield partial(_sheet, element, source, "ocropus" in said.get("ocr-system", "").lower())


def _is_wanted(element: Element) -> bool:
    return "ocr_page" in element.get("class", "").split() or name_of(element) == "meta"


def _sheet(page: Element, source: Source, ocropus: bool) -> Sheet:
    # The DTD is not read, so HTML's entities, such as &nbsp;, are resolved here.
    for entity in list(page.iter(etree.Entity)):
        entity.tail = html.unescape(entity.text) + (entity.tail or "")
    etree.strip_elements(page, etree.Entity, "{*}del", "{*}script", "{*}style", with_tail=False)
    for image in page.iter("{*}img"):
        if re.search("ocr_(dropcap|glyph)", image.get("class", "") + image.getparent().get("class", "")):
            image.text = image.get("alt")
    flow = _Flow()
    flow.block(page)
    sheet = Sheet.of(flow.finished(), _box(page)[2:], [*flow.styles, *map(rule, flow.rules)])
    tops = sheet.corners[sheet.starts, 1]
    if ocropus and (tops[1:] < tops[:-1]).sum() > len(tops) / 2:
        # OCRopus measures up from the foot of a page whose height it may not give.
        height = sheet.size[1] if sheet.size else sheet.corners[:, 3].max() + sheet.corners[:, 1].min()
        sheet.corners[:, [1, 3]] = height - sheet.corners[:, [3, 1]]
        sheet.styles[:, [1, 3]] = height - sheet.styles[:, [3, 1]]
    sheet.source, sheet.printed = source, _property(page, "lpageno")
    sheet.image = _property(page, "image") or _property(page, "file")
    return sheet


class _Flow:
    """Collects a page's lines as a browser would show them.

    Engines give lines many classes (ocr_caption, ocr_header), so every block element ends a line, as does `<br>`. Text
    outside word elements has no box, and is placed in the room that its neighbours leave in the element around it.
    """

    def __init__(self) -> None:
        self.lines: list[list[Word]] = []
        self.styles: list[Style] = []
        """Of each line's first word."""
        self.rules: list[Corners] = []
        self._line: list[Word] = []
        self._bare = ""
        """The text since the last word element."""
        self._dropcap: Word | None = None

    def block(self, element: Element) -> None:
        self._end_line()
        first, box = len(self.lines), _box(element)
        if element.get("class") == "ocr_separator":
            self.rules.append(box)
        self._inline(element, element)
        self._end_line()
        if any(box) and (lines := self.lines[first:]):
            self.lines[first:] = _placed(lines, box)

    def _inline(self, element: Element, block: Element) -> None:
        self._text(element.text, block)
        for child in element:
            classes = child.get("class", "")
            if "ocr_dropcap" in classes:
                self._end_bare()
                self._dropcap = _spelling(child).strip(), _box(child)
                if child.tail == " " and self._dropcap[0] in WORDS_OF_A_LETTER:
                    self._word("", NOWHERE)
            elif _is_word(child, classes):
                if not self._line and any((opening := _style(child))[4:]):
                    self.styles.append(opening)
                self._word(_spelling(child), _box(child))
            elif name_of(child) == "br":
                self._end_line()
            elif _is_block(child, classes, block):
                self.block(child)
            else:
                self._bare += " " * (name_of(child) in ("td", "th"))
                self._inline(child, block)
            self._text(child.tail, block)

    def _text(self, text: str | None, block: Element) -> None:
        if not text or text.isspace() or "\n" not in text or not _keeps_line_ends(block):
            self._bare += text or ""
            return
        *whole, last = text.split("\n")
        for line in whole:
            self._bare += line
            self._end_line()
        self._bare = last

    def _word(self, text: str, box: Corners) -> None:
        if self._bare in ("-", "'", "’") and self._line:  # inside a compound
            start, start_box = self._line.pop()
            self._bare, text, box = "", start + self._bare + text, around([start_box, box])
        elif self._bare and not self._bare[-1].isspace() and (" " in self._bare or not self._line):
            opening = self._bare.split()[-1]
            self._bare, text = self._bare.removesuffix(opening), opening + text
        self._end_bare()
        self._add(text, box)

    def _end_bare(self) -> None:
        text, self._bare = self._bare, ""
        if text and not text[0].isspace() and self._line and not self._dropcap:
            ending = text.split()[0]
            self._line[-1] = self._line[-1][0] + ending, self._line[-1][1]
            text = text.removeprefix(ending)
        if text and not text.isspace():
            self._add(text, NOWHERE)

    def _add(self, text: str, box: Corners) -> None:
        if self._dropcap:
            (letter, tall), self._dropcap = self._dropcap, None
            text, box = letter + text.lstrip(), (tall[0], *box[1:]) if any(tall) and any(box) else box
        self._line.append((text, box))

    def _end_line(self) -> None:
        self._end_bare()
        if any(text.strip() for text, _ in self._line):
            self.lines.append(self._line)
        self._line = []

    def finished(self) -> list[list[Word]]:
        return [*self.lines, [self._dropcap]] if self._dropcap else self.lines


def _is_word(element: Element, classes: str) -> bool:
    if "ocrx_word" not in classes and "ocr_word" not in classes:
        return False
    return not len(element) or not any(inner.get("class") in _WORDS or name_of(inner) == "br" for inner in element)


def _is_line(element: Element) -> bool:
    return any(name in element.get("class", "") for name in _LINES)


def _is_block(element: Element, classes: str, block: Element) -> bool:
    if "ocr" in classes:
        return _is_line(element) or not (_INLINE.search(classes) or _is_line(block))
    return name_of(element) in _HTML_BLOCKS and not _is_line(block)


def _keeps_line_ends(block: Element) -> bool:
    """A paragraph that marks neither its lines nor its words has them as they are typed."""
    marks = (name_of(inner) == "br" or "_word" in inner.get("class", "") for inner in block.iterchildren("*"))
    return not (_is_line(block) or any(marks))


def _placed(lines: list[list[Word]], box: Corners) -> list[list[Word]]:
    """The lines of a block, with a box for whatever has none."""
    if all(any(corners) for line in lines for _, corners in line):
        return lines
    runs = [list(run) for _, run in groupby(lines, lambda line: any(_extent(line)))]
    placed: list[list[Word]] = []
    for run in runs:
        texts = [" ".join(text for text, _ in line) for line in run]
        if any(_extent(run[0])):
            placed += (_filled(line, box) for line in run)
        elif len(runs) == 1:
            placed += stacked(texts, box)
        else:  # the block may be far larger than this text, which goes next to a line that has a box
            beside = placed[-1] if placed else runs[1][0]
            left, top, right, bottom = _extent(beside)
            width = (right - left) * max(map(len, texts)) / len(" ".join(text for text, _ in beside))
            height = (bottom - top) * len(run)
            top = bottom if placed else top - height
            placed += stacked(texts, (left, top, left + width, top + height))
    return placed


def _extent(line: list[Word]) -> Corners:
    return around(corners for _, corners in line)


def _filled(line: list[Word], box: Corners) -> list[Word]:
    """Text without a box lies between the words on either side of it."""
    _, top, _, bottom = _extent(line)
    space, filled = (bottom - top) / 3, []
    for index, (text, corners) in enumerate(line):
        if not any(corners):
            left = next((before[2] + space for _, before in reversed(line[:index]) if any(before)), box[0])
            right = next((after[0] - space for _, after in line[index:] if any(after)), box[2])
            corners = (left, top, max(left, right), bottom)
        filled.append((text, corners))
    return filled


def _spelling(word: Element) -> str:
    if not len(word):
        return word.text or ""
    # Tesseract lists the characters that it did not choose in nested spans.
    for choices in [span for span in word if span.get("id", "").startswith(("lstm_choices", "timestep", "symbol"))]:
        choices.clear(keep_tail=True)
    # The space around a character's own span only lays out the file.
    return "".join(text.strip() if "\n" in text else text for text in word.itertext())


def _style(word: Element) -> Style:
    tags = {name_of(inner) for inner in word}
    flags = BOLD * bool(tags & {"b", "strong"}) | ITALIC * bool(tags & {"i", "em"})
    return style(_box(word), _property(word, "x_fsize"), flags | flags_of(_property(word, "x_font") or ""))


def _box(element: Element) -> Corners:
    found = _BBOX.search(element.get("title", ""))
    return tuple(map(float, found.groups())) if found else NOWHERE


def _property(element: Element, name: str) -> str | None:
    found = re.search(rf'(?:^|;)\s*{name}\s+(?:"([^"]*)"|([^;]*))', element.get("title", ""))
    return (found[1] or found[2] or "").strip() or None if found else None
