"""Documents for timing that no reader was tuned to: invented text of each shape, and that text in each format."""

import gzip
import random
from html import escape
from pathlib import Path

LINES_A_PAGE = 45
SYLLABLES = "ab bel cor dun el fen gar hol ing kes lor mar nor pen ros wick tam ver".split()  # noqa: SIM905
MEN = "Abel Silas Enoch Reuben Asa Eli Jabez Lemuel Orrin Titus Ezra Amos Nathan Philo".split()  # noqa: SIM905
WOMEN = "Mercy Patience Tabitha Dorcas Huldah Lois Phebe Rhoda Electa Olive Keziah Ruth".split()  # noqa: SIM905
MONTHS = "Jan. Feb. March April May June July Aug. Sept. Oct. Nov. Dec.".split()  # noqa: SIM905
NUMERALS = "i ii iii iv v vi vii viii".split()  # noqa: SIM905

AWKWARD = {
    "one line": lambda share: " ".join(text("family", 4200 * share).split())[: int(10_000_000 * share)],
    "one word": lambda share: "a" * int(10_000_000 * share),
    "empty lines": lambda share: "\n" * int(1_000_000 * share) + text("family", 1),
    "digits only": lambda share: "".join(random.Random(0).choices("0123456789" * 2 + "   \n", k=int(2e6 * share))),
    "a deep list": lambda share: "".join(
        f"{' ' * depth}{depth + 1}. {MEN[depth % len(MEN)]} Quill, b. {1700 + depth % 200}. Children:\n"
        for depth in range(int(1000 * share**0.5))  # its size grows as the square of its depth
    ),
}
"""Each at a share of its full size."""


class _Draw(random.Random):
    def word(self):
        return "".join(self.choices(SYLLABLES, k=self.randint(2, 3))).title()

    def day(self, year):
        return f"{self.choice(MONTHS)} {self.randint(1, 28)}, {year}"

    def family(self, number):
        born, surname = self.randint(1650, 1850), self.word()
        yield f"{number}. {self.choice(MEN)} {surname}, b. {self.day(born)}, at {self.word()};"
        yield f"m. {self.day(born + 25)}, {self.choice(WOMEN)} {self.word()}. He d. {self.day(born + 70)}. Children:"
        for place, numeral in enumerate(NUMERALS[: self.randint(1, 8)]):
            rest = self.choice(["", f"; d. {born + 60}", f", at {self.word()}"])
            yield f"    {numeral}. {self.choice(MEN + WOMEN)}, b. {self.day(born + 26 + 2 * place)}{rest}."
        yield ""

    def directory(self, _):
        trade = self.choice(["tailleur", "épicier", "md de vins", "serrurier", "avocat", "horloger"])
        yield f"{self.word()}, {trade}, {self.choice(['r.', 'quai', 'boul.'])} {self.word()}, {self.randint(1, 99)}."

    def journal(self, number):
        if number % 10 == 1:
            yield f"COMARCA DE {self.word().upper()}"
        yield f"Processo {self.randrange(10**7):07}-{self.randint(10, 99)}.2030.8.26.0100"
        yield f"Autor: {self.word()} {self.word()} - Réu: {self.word()} {self.word()}"
        yield f"Fica a parte intimada a juntar os documentos no prazo de {self.randint(5, 30)} dias, sob pena"
        yield f"de extinção do feito. Advogado: {self.word()} {self.word()} (OAB {self.randint(1000, 99999)}/SP)"


def text(shape, pages, seed=0):
    draw, lines, number = _Draw(seed), [], 0
    while len(lines) < pages * LINES_A_PAGE:
        number += 1
        lines += getattr(draw, shape)(number)
    return "\n".join(lines) + "\n"


def _pages(content):
    """Each page's lines, as lists of (word, left, top, right, bottom)."""
    lines = content.splitlines()
    for first in range(0, len(lines), LINES_A_PAGE):
        page = []
        for row, line in enumerate(lines[first : first + LINES_A_PAGE]):
            at, words = len(line) - len(line.lstrip()), []
            for word in line.split():
                words.append((word, 100 + 20 * at, 100 + 50 * row, 100 + 20 * (at + len(word)), 135 + 50 * row))
                at += len(word) + 1
            page += [words] if words else []
        yield page


def _markup(content, around, page, line, word):
    """Each template has `{}` for what it holds."""

    def filled(template, inner, left, top, right, bottom):
        return template.format(inner, l=left, t=top, r=right, b=bottom, w=right - left, h=bottom - top)

    def row(words):
        inner = " ".join(filled(word, escape(box[0]), *box[1:]) for box in words)
        return filled(line, inner, *words[0][1:3], *words[-1][3:])

    pages = (filled(page, "\n".join(map(row, lines)), 0, 0, 2400, 2500) for lines in _pages(content))
    return around.format("\n".join(pages)).encode()


def _tsv(content):
    rows = ["level page_num block_num par_num line_num word_num left top width height conf text".split()]  # noqa: SIM905
    for number, lines in enumerate(_pages(content), 1):
        rows.append([1, number, 0, 0, 0, 0, 0, 0, 2400, 2500, -1, ""])
        for row, words in enumerate(lines, 1):
            for place, (word, left, top, right, bottom) in enumerate(words, 1):
                rows.append([5, number, 1, 1, row, place, left, top, right - left, bottom - top, 95, word])
    return "".join("\t".join(map(str, row)) + "\n" for row in rows).encode()


def _pdf(content):
    from io import BytesIO

    import matplotlib
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    lines, written = content.splitlines(), BytesIO()
    with matplotlib.rc_context({"pdf.use14corefonts": True, "font.weight": "medium"}), PdfPages(written) as book:
        for first in range(0, len(lines), LINES_A_PAGE):
            page = Figure((8, 11))
            for row, line in enumerate(lines[first : first + LINES_A_PAGE]):
                page.text(0.1 + 0.03 * line.startswith(" "), 0.95 - 0.02 * row, line.strip())
            book.savefig(page)
    return written.getvalue()


FORMATS = {
    "txt": str.encode,
    "txt.gz": lambda content: gzip.compress(content.encode()),
    "hocr": lambda content: _markup(
        content,
        "<html><head><meta charset='utf-8'/></head><body>{}</body></html>",
        "<div class='ocr_page' title='bbox {l} {t} {r} {b}'>{}</div>",
        "<span class='ocr_line' title='bbox {l} {t} {r} {b}'>{}</span>",
        "<span class='ocrx_word' title='bbox {l} {t} {r} {b}'>{}</span>",
    ),
    "alto.xml": lambda content: _markup(
        content,
        "<alto xmlns='http://www.loc.gov/standards/alto/ns-v4#'><Layout>{}</Layout></alto>",
        "<Page WIDTH='{w}' HEIGHT='{h}'><PrintSpace><TextBlock>{}</TextBlock></PrintSpace></Page>",
        "<TextLine HPOS='{l}' VPOS='{t}' WIDTH='{w}' HEIGHT='{h}'>{}</TextLine>",
        "<String CONTENT='{}' HPOS='{l}' VPOS='{t}' WIDTH='{w}' HEIGHT='{h}'/>",
    ),
    "page.xml": lambda content: _markup(
        content,
        "<PcGts xmlns='http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15'>{}</PcGts>",
        "<Page imageWidth='{w}' imageHeight='{h}'><TextRegion>{}</TextRegion></Page>",
        "<TextLine><Coords points='{l},{t} {r},{b}'/>{}</TextLine>",
        "<Word><Coords points='{l},{t} {r},{b}'/><TextEquiv><Unicode>{}</Unicode></TextEquiv></Word>",
    ),
    "abbyy.xml": lambda content: _markup(
        content,
        "<document xmlns='http://www.abbyy.com/FineReader_xml/FineReader10-schema-v1.xml'>{}</document>",
        "<page width='{w}' height='{h}'><block blockType='Text'><text><par>{}</par></text></block></page>",
        "<line l='{l}' t='{t}' r='{r}' b='{b}'><formatting>{}</formatting></line>",
        "{}",
    ),
    "djvu.xml": lambda content: _markup(
        content,
        "<DjVuXML><BODY>{}</BODY></DjVuXML>",
        "<OBJECT width='{w}' height='{h}'><HIDDENTEXT><PARAGRAPH>{}</PARAGRAPH></HIDDENTEXT></OBJECT>",
        "<LINE>{}</LINE>",
        "<WORD coords='{l},{b},{r},{t}'>{}</WORD>",
    ),
    "tsv": _tsv,
    "pdf": _pdf,
}


def saved(folder: Path, shape, pages, seed=0, format="txt"):
    path = folder / f"{shape}-{pages}-{seed}.{format}"
    if not path.exists():
        path.write_bytes(FORMATS[format](text(shape, pages, seed)))
    return path
