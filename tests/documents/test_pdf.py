"""The text layer of a PDF is read as the page shows it."""

import random
import zlib

import pytest
from PIL import ImageOps

from kgplugin import open_document
from kgplugin.documents import page_image

LINES = [
    "1. Hannah Bellwood, b. 11 April 1800, at Little Hill;",
    "m. Aaron Pell, a well-known miller of Wex-",
    "combe. Their children:",
    "    i. Emmett, b. 22 Nov. 1822.",
    "    ii. Philippa, d. 1833.",
]
TEXT = "".join(line + "\n" for line in LINES)
TURNS = ["1 0 0 1 0 0", "0 1 -1 0 600 0", "-1 0 0 -1 600 600", "0 -1 1 0 0 600"]
FONTS = (
    "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding << /BaseEncoding /WinAnsiEncoding"
    " /Differences [1 /caron /dotlessi /acute /ff] >> /ToUnicode 6 0 R >>"
    " /I << /Type /Font /Subtype /Type1 /BaseFont /Times-Italic >>"
    " /H << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"
    " /T << /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding /WinAnsiEncoding >> >>"
)
COMBINING_ACUTE = b"1 beginbfchar <03> <0301> endbfchar"


def show(text, column=0, row=0, size=10, dx=0, dy=0, font="F"):
    """On a grid of 10-point Courier, whose characters are 6 points wide."""
    place = f"{60 + 6 * column + dx} {540 - 12 * row + dy}"
    return f"BT /{font} {size} Tf {place} Td <{text.encode('cp1252').hex()}> Tj ET\n"


def pieces(lines, unit):
    """Each line, word or character, with its column and row."""
    for row, line in enumerate(lines):
        column = 0
        for piece in {"line": [line], "word": line.split(" "), "character": line}[unit]:
            if piece.strip():
                yield piece, column, row
            column += len(piece) + (unit == "word")


def printed(lines, unit="line", **how):
    return "".join(show(*piece, **how) for piece in pieces(lines, unit))


@pytest.fixture
def read(tmp_path):
    """Open a one-page PDF. Each of `xobjects` is the keys and the data of /X0, /X1 and so on."""

    def write(content, page="", inherited="/MediaBox [0 0 600 600]", xobjects=()):
        names = " ".join(f"/X{index} {index + 7} 0 R" for index in range(len(xobjects)))
        streams = [
            (keys, zlib.compress(data)) for keys, data in [("", content.encode()), ("", COMBINING_ACUTE), *xobjects]
        ]
        objects = [
            b"<< /Type /Catalog /Pages 2 0 R >>",
            f"<< /Type /Pages /Count 1 /Kids [3 0 R] {inherited} >>".encode(),
            f"<< /Type /Page /Parent 2 0 R /Resources 4 0 R /Contents 5 0 R {page} >>".encode(),
            f"<< {FONTS} /XObject << {names} >> >>".encode(),
            *(
                f"<< {keys} /Filter /FlateDecode /Length {len(data)} >>\nstream\n".encode() + data + b"\nendstream"
                for keys, data in streams
            ),
        ]
        data, table = b"%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, body in enumerate(objects, 1):
            table += f"{len(data):010} 00000 n \n"
            data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
        table += f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(data)}\n%%EOF\n"
        path = tmp_path / f"{zlib.crc32(data + table.encode())}.pdf"
        path.write_bytes(data + table.encode())
        return open_document(path)

    return write


def form(content, matrix=TURNS[0]):
    return f"/Subtype /Form /BBox [0 0 2000 2000] /Matrix [{matrix}] /Resources 4 0 R", content.encode()


def bitmap(image):
    keys = f"/Subtype /Image /Width {image.width} /Height {image.height} /ColorSpace /DeviceGray /BitsPerComponent 8"
    return keys, image.convert("L").tobytes()


def assert_boxes_cover_the_ink(document):
    image = ImageOps.invert(page_image(document, 1).convert("L")).point(lambda value: 255 * (value > 128))
    boxes = [region.box for region in document.regions(0, len(document.text))]
    assert all(image.crop((x, y, x + w, y + h)).getbbox() for x, y, w, h in boxes)
    for x, y, w, h in boxes:
        image.paste(0, (x - 4, y - 4, x + w + 4, y + h + 4))
    assert image.getbbox() is None


@pytest.mark.parametrize(
    ("page", "inherited"),
    [
        ("/CropBox [450 0 900 600]", "/MediaBox [0 0 900 600]"),
        ("", "/MediaBox [0 0 900 600] /CropBox [450 100 900 580]"),
        ("/MediaBox [450 -50 900 600] /Rotate 90", ""),
        ("/CropBox [900 600 0 0]", "/MediaBox [450 0 900 600] /Rotate 180"),
        ("/CropBox [0 0 50 50]", "/MediaBox [450 0 900 600]"),
    ],
)
def test_only_what_is_on_the_page_is_read(read, page, inherited):
    across = [("Left page of the spread, on the same rows".ljust(72) + line) for line in LINES]
    document = read(printed(across, "word") + show("Printer's slug", 72, -8), page, inherited)
    assert document.text == TEXT
    assert_boxes_cover_the_ink(document)


@pytest.mark.parametrize("unit", ["line", "word", "character"])
@pytest.mark.parametrize("matrix", TURNS)
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_text_in_any_direction_on_a_page_turned_any_way(read, rotation, matrix, unit):
    document = read(f"{matrix} cm\n{printed(LINES, unit)}", f"/Rotate {rotation} /CropBox [20 10 590 560]")
    assert document.text == TEXT
    if unit == "word":
        assert_boxes_cover_the_ink(document)


@pytest.mark.parametrize("unit", ["line", "word", "character"])
@pytest.mark.parametrize("matrix", TURNS[1:])
def test_text_in_another_direction_follows_the_rest(read, matrix, unit):
    note = ["Bound by Ives and Son", "of Harbury"]
    content = printed(LINES[:2], unit) + "/X0 Do\n" + printed(["", "", *LINES[2:]], unit)
    document = read(content, xobjects=[form(printed(note, unit, dx=120, dy=30), matrix)])
    assert document.text == TEXT + "\nBound by Ives and Son\nof Harbury\n"
    assert_boxes_cover_the_ink(document)


def test_a_negative_font_size_turns_text_over(read):
    content = "".join(show(word, 70 - column, -row, size=-10, dy=-99) for word, column, row in pieces(LINES, "word"))
    assert read(content).text == TEXT


def raised(line, size=7, rise=4):
    """In Times, with what stands in braces raised."""
    parts = line.replace("}", "{").split("{")
    states = ["/T 11 Tf 0 Ts", f"/T {size} Tf {rise} Ts"]
    return (
        "BT 60 540 Td "
        + " ".join(f"{states[n % 2]} <{part.encode().hex()}> Tj" for n, part in enumerate(parts))
        + " ET"
    )


@pytest.mark.parametrize(("size", "rise"), [(7, 4), (6, 5), (9, 4.5), (7, 2.5), (11, 4)])
@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("Amos{3} Pell (Seth{2}, Job{1}), b. 2{4} May 1790.{12}", "Amos³ Pell (Seth², Job¹), b. 2⁴ May 1790.¹²"),
        ("d. 1861{7,8}; m. {5}3 June, aged 2{1}0", "d. 1861⁷,⁸; m. ⁵3 June, aged 2¹0"),
        ("{14}W{m} M{c}Kay, b. 22{nd} May, 4{th} son", "¹⁴Wm McKay, b. 22nd May, 4th son"),
    ],
)
@pytest.mark.parametrize("matrix", TURNS[:2])
def test_raised_digits_are_superscripts_and_raised_letters_stay_in_their_word(read, line, text, size, rise, matrix):
    assert read(f"{matrix} cm {raised(line, size, rise)}").text == text + "\n"


def test_raised_digits_that_are_printed_last(read):
    marks = show("3", 4, size=6, dy=4) + show("4", 15, size=6, dy=4) + show("12", 7, 1, size=6, dy=4)
    document = read(printed(["Amos  Pell, b 2  May", "d. 1861"], "word") + marks)
    assert document.text == "Amos³ Pell, b 2⁴ May\nd. 1861¹²\n"


@pytest.mark.parametrize(("size", "rise"), [(7, 0), (7, -3), (11, 0.5)])
def test_digits_that_are_small_or_lowered_are_not_raised(read, size, rise):
    assert read(raised("b. 1{8}16 at {12} Mill Lane", size, rise)).text.replace(" ", "") == "b.1816at12MillLane\n"


def test_hidden_ocr_wavers_and_has_no_marks(read):
    content = "3 Tr " + show("b. May", size=11) + show("12", 7, size=8, dy=3) + show("1816", 9.2, size=11)
    assert read(content).text.split() == ["b.", "May", "12", "1816"]


@pytest.mark.parametrize("unit", ["line", "word", "character"])
@pytest.mark.parametrize("offsets", [[(0, 0)], [(0.3, 0)], [(-1, 0.8)], [(0.9, 0), (0, 0.9), (0.9, 0.9)]])
@pytest.mark.parametrize("at_once", [True, False])
def test_overprinted_text_is_read_once_with_its_double_letters(read, unit, offsets, at_once):
    strikes = [[show(*piece, dx=dx, dy=dy) for piece in pieces(LINES, unit)] for dx, dy in [(0, 0), *offsets]]
    content = "".join(map("".join, zip(*strikes, strict=True) if at_once else strikes))
    assert read(content).text == TEXT


@pytest.mark.parametrize("seed", range(25))
def test_any_stretch_may_be_overprinted_before_or_after(read, seed):
    chance = random.Random(seed)
    bold = ""
    for row, line in enumerate(LINES):
        start = chance.randrange(len(line) - 1)
        bold += show(line[start : chance.randint(start + 1, len(line))], start, row, dx=chance.uniform(0.2, 1))
    assert read(bold + printed(LINES) if seed % 2 else printed(LINES) + bold).text == TEXT


@pytest.mark.parametrize("font", "TIH")
@pytest.mark.parametrize("offsets", [[0], [0, 0.4], [0, 1]])
def test_narrow_and_overhanging_letters_are_overprinted_like_any(read, font, offsets):
    line = "viii. Clifford Jeffs of Hajji Hill, b. 1811..."
    assert read(
        "".join(show(line, size=8, dx=dx, font=font) + show("Ann", 0, 2) * 6 for dx in offsets)
    ).text.split() == [*line.split(), "Ann"]


def test_overprinting_by_stepping_back(read):
    content = "BT /F 10 Tf 60 540 Td [(b. Philippa) 4700 (Philippa) 100 ( and A) 500 (A) 100 (nn)] TJ ET"
    assert read(content).text == "b. Philippa and Ann\n"


def test_narrow_double_letters_ligatures_and_words_that_collide_are_kept(read):
    tight = "BT /T 10 Tf -0.6 Tc 60 540 Td (viii. Will, 1111...) Tj 0 Tc ET\n"
    document = read(tight + show("Cli\x04ord", 0, 1) + show("1816", 0, 3) + show("Mill", 0, 4) + show("1819", 0, 3))
    assert sorted(document.text.split()) == ["1111...", "1816", "1819", "Clifford", "Mill", "Will,", "viii."]


@pytest.mark.parametrize("when", ["before", "after", "first", "last"])
@pytest.mark.parametrize("matrix", TURNS[::3])
def test_accents_that_are_printed_apart_join_their_letters(read, when, matrix):
    lines = ["Renee Muller, Francois Dvorak", "Emile Lo\x02c Nunez, d´Arc ^2"]
    accents = {(3, 0): "´", (7, 0): "¨", (18, 0): "¸", (26, 0): "\x01", (27, 0): "\x03"}
    accents |= {(0, 1): "´", (8, 1): "¨", (13, 1): "˜"}
    letters, marks = [], []
    for letter, *place in pieces(lines, "character"):
        letters.append(show(letter, *place))
        marks.append(show(accents.get(tuple(place), ""), *place, dy=2.5 * letter.isupper()))
    pair = (marks, letters) if when in ("before", "first") else (letters, marks)
    content = "".join(map("".join, pair if when in ("first", "last") else zip(*pair, strict=True)))
    assert read(f"{matrix} cm {content}").text == "Renée Müller, François Dvořák\nÉmile Loïc Nuñez, d´Arc ^2\n"


def test_accents_in_the_text_that_a_glyph_stands_for(read):
    spelled = "e\u0302\u0303".encode("utf-16-be").hex()
    content = f"BT /T 10 Tf 60 540 Td (Nguy) Tj /Span << /ActualText <feff{spelled}> >> BDC (e) Tj EMC (n Loc) Tj ET"
    assert read(content).text == "Nguyễn Loc\n"


@pytest.mark.parametrize("seed", range(20))
def test_every_word_of_a_jumble_has_a_box(read, seed):
    chance = random.Random(seed)
    content = ""
    for _ in range(150):
        text = "".join(chance.choices("ae1-´¸ \x03\x04", k=chance.randint(1, 4)))
        glyphs = show(text, chance.uniform(-12, 9), chance.uniform(0, 3), chance.choice([0, 1e-3, 6, 10, 10, 900]))
        content += f"q {chance.choice([*TURNS, '0 0 0 0 0 0', '1 0 0 -1 0 600'])} cm {glyphs} Q\n"
    document = read(content)
    assert len(document.pages[0].boxes) == 16 * len(document.text.split())


def test_accents_as_tex_prints_them(read):
    content = r"BT /T 10 Tf 60 540 Td [(Ren\264) 388 (ee Andr\264) 388 (e M\250) 416 (uller, Ma\250) 305 (itre)] TJ ET"
    assert read(content).text == "Renée André Müller, Maïtre\n"


@pytest.mark.parametrize("tiles", [1, 6])
def test_a_stamped_scan_inside_forms_goes_through_tesseract(read, program, tiles):
    program("tesseract")
    lines = ["Amos Thorne was born at Wexcombe and married", "Ruth Pell of Harbury in the spring of that year"]
    scan = page_image(read(printed(lines), "/CropBox [50 504 350 564]"), 1)
    width = scan.width // tiles
    strips = [bitmap(scan.crop((n * width, 0, (n + 1) * width, scan.height))) for n in range(tiles)]
    drawn = "".join(f"q {600 / tiles} 0 0 120 {600 / tiles * n} 0 cm /X{n + 2} Do Q\n" for n in range(tiles))
    rules = "0 0 m 1 0 l S\n" * 3
    document = read(
        rules + "/X0 Do\n" + rules + show("Town Library", 0, 44, size=6),
        "/MediaBox [0 0 300 80]",
        xobjects=[form("1 0 0 1 0 20 cm /X1 Do"), form(drawn, "0.5 0 0 0.5 0 0"), *strips],
    )
    assert document.text.splitlines()[:2] == lines
    assert document.pages[0].size == pytest.approx((1250, 333), abs=3)
