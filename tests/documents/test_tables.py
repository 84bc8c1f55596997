"""A table in a PDF or in OCR boxes reaches the text by rows, in aligned columns."""

import pytest

from kgplugin import open_document

STOPS = 0, 24, 31, 46
ROWS = [
    ("Name", "Age", "Trade", "Origin"),
    ("Amos Hale", "24", "cooper", "Eastwick"),
    ("Ruth Ash", "", "spinner", "Millbrook"),
    ("Bartholomew Dunmore", "51", "", "Harbury"),
    ("Levi Frome", "19", "maker of", "Wexcombe"),
    ("", "", "sails", ""),
    ("Ann Lee", "7", "", "do."),
    ("Silas Crane", "33", "smith", "Eastwick"),
]
CELLS = [(x, y, cell) for y, row in enumerate(ROWS) for x, cell in zip(STOPS, row, strict=True) if cell]
TYPED = ["".join(map(str.ljust, row, (24, 7, 15, 0))).rstrip() for row in ROWS]
ORDERS = {
    "by rows": CELLS,
    "by columns": sorted(CELLS),
    "by cells": sorted(CELLS, key=lambda cell: (cell[1] - (cell[2] == "sails"), cell[0])),
}


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("kind", ["hocr", "pdf"])
def test_a_table_comes_out_by_rows_in_whatever_order_the_file_has_it(request, kind, order):
    page = [(0, -3, "Passengers of the brig Petrel"), *ORDERS[order], (0, 11, "Sworn before me at the port.")]
    lines = open_document(request.getfixturevalue(kind)([(x, y + 3, text) for x, y, text in page])).text.splitlines()
    assert [*filter(None, lines)] == ["Passengers of the brig Petrel", *TYPED, "Sworn before me at the port."]


def test_columns_stay_aligned_in_type_that_is_not_of_one_width(hocr):
    path = hocr(CELLS)
    path.write_text(path.read_text().replace(">Bartholomew<", ">Illimitillilliam-Bartholomew<"))
    lines = open_document(path).text.splitlines()
    assert len({line.index(row[3]) for line, row in zip(lines, ROWS, strict=True) if row[3]}) == 1


def test_names_and_figures_that_an_engine_read_as_two_columns_are_rows(hocr):
    rows = [("Amos Hale", "$9 00"), ("Ruth Ash", "7 50"), ("Levi Frome", ""), ("Ann Lee", "3 00"), ("Owen Carr", "12")]
    page = [(30 * column, y, row[column]) for column in (0, 1) for y, row in enumerate(rows) if row[column]]
    assert open_document(hocr(page)).text.splitlines() == [f"{name:30}{paid}".rstrip() for name, paid in rows]


def test_a_table_in_one_column_of_a_page_takes_nothing_from_the_next(hocr):
    notice = [(0, y, "The following persons came ashore from the brig, and were") for y in (0, 1, 2, 3, 14, 15, 16, 17)]
    beside = [(66, y, f"Sale of timber on the common, lot {y}, by order") for y in range(18)]
    text = open_document(hocr([*notice[:4], *((x, y + 5, cell) for x, y, cell in CELLS), *notice[4:], *beside])).text
    assert text.rindex("brig") < text.index("Sale")


def test_an_index_in_two_columns_is_still_read_down(hocr):
    names = [f"{letter}{name}" for letter in "BD" for name in ("ale", "ash", "ell", "ench", "ott", "unn")]
    page = [(30 * (at // 6), at % 6, f"{name:12}{at + 10}") for at, name in enumerate(names)]
    assert open_document(hocr(page)).text.split()[::2] == names
