"""ABBYY FineReader XML, versions 6 to 10: lines of text, most often with a box for each character."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from kgplugin.documents.files import File
from kgplugin.documents.formats.markup import Element, elements, numbers
from kgplugin.documents.sheets import Leaf, Sheet, Word, around
from kgplugin.documents.styles import BOLD, ITALIC, Style, rule, style


def leaves(file: File) -> Iterator[Leaf]:
    return (partial(_sheet, page) for page in elements(file, ["page"]))


def _sheet(page: Element) -> Sheet:
    sheet = Sheet.of(map(_words, page.iter("{*}line")), numbers(page, "width", "height"), _styles(page))
    sheet.ordered = page.find("{*}block/{*}row") is not None
    return sheet


def _styles(page: Element) -> Iterator[Style]:
    """Each line has the type that it opens with."""
    for line in page.iter("{*}line"):
        if (opening := line.find("{*}formatting")) is not None:
            bold, italic = (opening.get(name) in ("1", "true") for name in ("bold", "italic"))
            yield style(numbers(line, *"ltrb"), opening.get("fs"), BOLD * bold + ITALIC * italic)
    yield from (rule(numbers(block, *"ltrb")) for block in page.iterfind("{*}block[@blockType='Separator']"))


def _words(line: Element) -> list[Word]:
    # Characters deeper down are the readings that the engine did not choose.
    characters = [(_direct_text(char).strip(), char) for char in line.iterfind("{*}formatting/{*}charParams")]
    if not characters:
        return [("".join(map(_direct_text, line.iterfind("{*}formatting"))), numbers(line, *"ltrb"))]
    runs = [list(run) for printed, run in groupby(characters, lambda pair: bool(pair[0])) if printed]
    words = [("".join(text for text, _ in run), around(numbers(char, *"ltrb") for _, char in run)) for run in runs]
    if words and words[-1][0].endswith("¬"):
        words[-1] = words[-1][0][:-1] + "-", words[-1][1]
    return words


def _direct_text(element: Element) -> str:
    return (element.text or "") + "".join(child.tail or "" for child in element)
