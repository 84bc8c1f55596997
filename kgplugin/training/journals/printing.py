"""Print an invented journal as a PDF, and note where each line of each class went."""

import io
import random
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from kgplugin.lines.classes import FURTHER
from kgplugin.training.journals.design import ALL, Paragraph, design_for, paragraphs_of
from kgplugin.training.journals.grammar import Copy

WIDTH, HEIGHT = 595, 842
GUTTER = 18
_FONTS = {
    "Times": ("Times-Roman", "Times-Bold", "Times-Italic", "Times-BoldItalic"),
    "Helvetica": ("Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Helvetica-BoldOblique"),
}

Word = tuple[str, str]
"""Its text and its font."""


class PrintedLine(NamedTuple):
    """In points, from the top left corner of its page."""

    page: int
    left: float
    right: float
    baseline: float
    label: str


@cache
def _width(word: Word) -> float:
    """At size 1, with the space after it."""
    return stringWidth(word[0] + " ", word[1], 1)


class Printer:
    def __init__(self, copy: Copy, rng: random.Random) -> None:
        self.lines: list[PrintedLine] = []
        """All but the running heads and feet."""
        self._copy, self._rng, self._design = copy, rng, design_for(copy, rng)
        self._canvas = Canvas(io.BytesIO(), (WIDTH, HEIGHT), pageCompression=0, invariant=True)
        self._columns, self._size = int(self._design["columns"]), float(self._design["size"])
        self._margin = rng.uniform(30, 85 if self._columns == 1 else 45)
        self._measure = (WIDTH - 2 * self._margin + GUTTER) / self._columns - GUTTER
        self._top, self._bottom = rng.uniform(68, 100), HEIGHT - rng.uniform(62, 85)
        self._folio, self._furniture_seed = int(10 ** rng.uniform(0, 3.5)), rng.random()
        self._page, self._column, self._y = 0, 0, self._top
        self._print_furniture(first=True)

    def pdf(self) -> bytes:
        for paragraph in paragraphs_of(self._copy, self._design, self._rng):
            self._print(paragraph)
        self._print_furniture(first=False)
        return bytes(self._canvas.getpdfdata())

    def _print(self, paragraph: Paragraph) -> None:
        leading, label = float(self._design["leading"]), paragraph.label
        ruled = paragraph.rule in ("short", "full")
        self._y += max(paragraph.above, 0.3 * (paragraph.rule != "none")) * leading * self._size
        rows = [[]] if paragraph.text[0] == "|" else list(self._wrapped(paragraph, self._measure))
        for number, words in enumerate(rows):
            if self._y + leading * paragraph.size > self._bottom:
                self._next_column()
            left = self._margin + self._column * (self._measure + GUTTER)
            right, top = left + self._measure, self._y
            if ruled and not number:
                inset = 0.38 * self._measure * (paragraph.rule == "short")
                self._canvas.line(left + inset, HEIGHT - top, right - inset, HEIGHT - top)
                self._y += 0.4 * self._size * (paragraph.label != "process")
            self._y += leading * paragraph.size
            if paragraph.rule in ("box", "shade") and not number:
                self._frame(left, top, len(rows) * leading * paragraph.size + 3, paragraph.rule == "shade")
            if words:
                align = "left" if paragraph.align == "justified" and number == len(rows) - 1 else paragraph.align
                start = left + paragraph.indent * paragraph.size * (not number)
                self._set(words, paragraph.size, start, right, self._y, align)
            else:
                self._set_cells(paragraph, left)
            if paragraph.rule == "under" and number == len(rows) - 1:
                self._canvas.line(left, HEIGHT - self._y - 3, right, HEIGHT - self._y - 3)
            self.lines.append(PrintedLine(self._page, left, right, self._y, label))
            label = FURTHER.get(label, label)
        self._y += 4 * (paragraph.rule in ("box", "shade", "under"))

    def _wrapped(self, paragraph: Paragraph, measure: float) -> Iterator[list[Word]]:
        fonts, room = _FONTS[paragraph.face], measure * (0.7 if paragraph.narrow else 1) / paragraph.size
        row: list[Word] = []
        used, stressed = paragraph.indent, 0
        for number, text in enumerate(paragraph.text.split()):
            if paragraph.stress and not number % 3:
                stressed = self._rng.random() < paragraph.stress
            word = text, fonts[(number < paragraph.bold or stressed) + 2 * paragraph.italic]
            if row and used + _width(word) > room:
                yield row
                row, used = [], 0
            row.append(word)
            used += _width(word)
        yield row

    def _set(self, words: list[Word], size: float, left: float, right: float, baseline: float, align: str) -> None:
        slack = right - left - size * (sum(map(_width, words)) - _width(("", words[-1][1])))
        text = self._canvas.beginText(left + slack * {"centre": 0.5, "right": 1}.get(align, 0), HEIGHT - baseline)
        text.setWordSpace(min(slack / max(1, len(words) - 1), size / 4) if align == "justified" else 0)
        for font, run in groupby(words, lambda word: word[1]):
            text.setFont(font, size)
            text.textOut("".join(word + " " for word, _ in run))
        self._canvas.drawText(text)

    def _set_cells(self, row: Paragraph, left: float) -> None:
        cells = row.text.split("|")[1:]
        step = self._measure / len(cells)
        for number, cell in enumerate(cells):
            if words := next(self._wrapped(replace(row, text=cell), step)):
                self._set(words, row.size, left + number * step, left + (number + 1) * step, self._y, "left")

    def _frame(self, left: float, top: float, height: float, shaded: bool) -> None:
        self._canvas.setFillGray(0.85)
        self._canvas.rect(left, HEIGHT - top - height, self._measure, height, stroke=not shaded, fill=shaded)
        self._canvas.setFillGray(0)

    def _next_column(self) -> None:
        self._column, self._y = (self._column + 1) % self._columns, self._top
        if not self._column:
            self._print_furniture(first=False)
            self._canvas.showPage()
            self._page += 1
            self._print_furniture(first=True)

    def _print_furniture(self, first: bool) -> None:
        """A page's head and foot. Either may come before its text in the file, or after."""
        rng = random.Random(self._furniture_seed)
        for text, is_head in ((self._copy.head, True), (self._copy.foot, False)):
            size, align = self._size + rng.choice([-1, -1, 0, 0, 2]), rng.choice(["left", "centre", "right"])
            shown, early = rng.random() < (0.95 if is_head else 0.5), rng.random() < (0.8 if is_head else 0.4)
            bold, ruled, sideways = ALL * (rng.random() < 0.3), rng.random() < 0.6, rng.random() < 0.2 and not is_head
            clear = rng.uniform(4, 20)
            if rng.random() < 0.3 and self._page % 2:  # facing pages mirror each other
                text = " / ".join(
                    re.sub(r"(.*\S) (\{page\})$|^(\{page\}) (.*)", r"\2\4 \1\3", row) for row in text.split(" / ")
                )
            if not shown or early != first:
                continue
            rows = text.replace("{page}", str(self._folio + self._page)).split(" / ")
            y = self._top - clear - 1.3 * size * (len(rows) - 1) if is_head else self._bottom + clear + size
            self._canvas.saveState()
            if sideways:
                self._canvas.transform(0, 1, -1, 0, WIDTH - 22 + HEIGHT - y, 0)
            elif ruled:
                level = HEIGHT - (self._top - 1 if is_head else self._bottom + 3)
                self._canvas.line(self._margin, level, WIDTH - self._margin, level)
            for number, row in enumerate(rows):
                words = next(self._wrapped(Paragraph(row, "nil", self._design["face"], size, bold=bold), WIDTH - 70))
                self._set(words, size, self._margin, WIDTH - self._margin, y + 1.3 * size * number, align)
            self._canvas.restoreState()
