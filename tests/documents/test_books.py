"""Folders with several books, several renderings of one book, and backup copies."""

import gzip
import io
import random
import shutil

import pytest
from PIL import Image

from kgplugin import open_document
from kgplugin.documents import find_documents
from kgplugin.store.loading.watching import Watched


def book(surname, seed=0, lines=30):
    pick = random.Random(surname if seed == 0 else seed)
    names, places = ["Amos", "Ruth", "Silas", "Edith", "Jonas", "Mercy"], ["Harbury", "Wexcombe", "Oxley"]
    return "".join(
        f"{n}. {pick.choice(names)} {surname}, b. {pick.randrange(1700, 1800)} at {pick.choice(places)}.\n"
        for n in range(1, lines + 1)
    )


def picture(shade=255):
    Image.new("L", (20, 20), shade).save(data := io.BytesIO(), "png")
    return data.getvalue()


def page_xml(text):
    return f"<PcGts><Page><TextRegion><TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextRegion></Page></PcGts>"


def texts(*paths):
    return [open_document(path).text for path in find_documents(paths)]


@pytest.mark.parametrize("zipped", [False, True])
def test_every_distinct_book_is_a_document(saved, pdf, typed, tmp_path, caplog, zipped):
    saved(pdf(typed(book("Ash"))).read_bytes(), "shelf/ash.pdf")
    saved(book("Pell", seed=1), "shelf/pell.txt")
    saved(book("Thorne", seed=1), "shelf/thorne.txt")  # the same but for the surname
    saved(book("Quill"), "shelf/ash.txt")  # the same name, and other words
    for number in (1, 2, 10):
        saved(f"leaf{number}\n", f"shelf/p{number}.txt")
        saved(f"folio{number}\n", f"shelf/register/{number}.txt")
    saved("a,b", "shelf/list.csv")
    shelf = shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "shelf") if zipped else tmp_path / "shelf"
    books = [book("Ash"), book("Quill"), book("Pell", seed=1), book("Thorne", seed=1)]
    books += ["leaf1\n\fleaf2\n\fleaf10\n", "folio1\n\ffolio2\n\ffolio10\n"]
    assert sorted(texts(shelf)) == sorted(books)
    assert "list.csv: not in a format" in caplog.text
    assert sorted(open_document(shelf).text.split("\f")) == sorted("\f".join(books).split("\f"))


@pytest.fixture
def item(saved, hocr, pdf, typed, tmp_path):
    """As the Internet Archive offers a book."""
    text = book("Ash")
    markup = hocr(typed(text), name="item/ash00pell_hocr.html").read_bytes()
    saved(gzip.compress(markup), "item/ash00pell_chocr.html.gz")
    saved(text.replace("Amos", "Arnos", 3).replace("Harbury", "Har-\nbury", 2), "item/ash00pell_djvu.txt")
    for name in ("ash00pell.pdf", "ash00pell_bw.pdf"):
        saved(pdf(typed(text)).read_bytes(), f"item/{name}")
    saved("<?xml version='1.0'?><metadata/>", "item/ash00pell_meta.xml")
    saved(b"AT&TFORM", "item/ash00pell.djvu")
    saved(picture(), "item/__ia_thumb.jpg")
    saved(picture(), "ash00pell_jp2/ash00pell_0000.png")
    shutil.make_archive(tmp_path / "item/ash00pell_jp2", "zip", tmp_path, "ash00pell_jp2")
    return tmp_path / "item"


def test_an_archives_item_is_read_once(item, caplog):
    assert find_documents([item]) == [str(item)]
    assert open_document(item).text == book("Ash")
    assert all(file.name in caplog.text for file in item.iterdir())
    assert find_documents(sorted(item.iterdir())) == [str(item / "ash00pell_hocr.html")]


def test_a_whole_text_outranks_a_part_in_a_better_format(saved, hocr, typed, tmp_path):
    hocr(typed(book("Ash", lines=24)), name="item/ash.hocr")
    saved(book("Ash"), "item/ash.txt")
    assert texts(tmp_path / "item") == [book("Ash")]


def test_pages_and_their_images_may_be_named_differently(saved, tmp_path):
    for number in (1, 2):
        saved(f"leaf{number}\n", f"book/page{number}.txt")
        saved(picture(number), f"book/DSC_000{number}.png")
    assert texts(tmp_path / "book") == ["leaf1\n\fleaf2\n"]


def test_a_second_edition_that_adds_one_line_is_not_lost(saved, tmp_path):
    saved(book("Ash", lines=60), "shelf/ash.txt")
    saved(book("Ash", lines=61), "shelf/the ash family.txt")
    assert texts(tmp_path / "shelf") == [book("Ash", lines=61)]


def test_two_texts_that_a_user_names_stay_two(saved):
    paths = [saved(book("Ash"), name) for name in ("ash.txt", "ash-ocr.txt", "ash.txt~")]
    assert find_documents(paths) == [str(path) for path in paths[:2]]


def test_a_damaged_rendering_gives_way(item, caplog):
    for name in ("ash00pell_hocr.html", "ash00pell_chocr.html.gz"):
        (item / name).write_bytes((item / name).read_bytes()[:600])
    assert texts(item) == [book("Ash")]
    assert "damaged" in caplog.text


def test_a_workspace_gives_the_last_text_of_each_page(saved, tmp_path):
    for number in (1, 2):
        saved(picture(), f"work/OCR-D-IMG/scan_{number}.png")
        saved(picture(), f"work/OCR-D-BIN/OCR-D-BIN_000{number}_region0001.IMG-BIN.png")
        saved(page_xml(""), f"work/OCR-D-BIN/OCR-D-BIN_000{number}.xml")
        saved(page_xml(f"Arnos {number}"), f"work/OCR-D-OCR/OCR-D-OCR_000{number}.xml")
    saved(page_xml("Amos 2"), "work/OCR-D-OCR-COR/OCR-D-OCR-COR_0002.xml")
    saved("<?xml version='1.0'?><mets/>", "work/mets.xml")
    assert texts(tmp_path / "work") == ["Arnos 1\n\fAmos 2\n"]


@pytest.mark.parametrize(
    "copy",
    ["p2.txt~", "p2.txt.bak", "p2.bak", "p2.bak.txt", "#p2.txt#", "p2.txt.~1~", "p2 - Copy.txt", "p2 copy 2.txt",
     "Copy of p2.txt", "p2 (1).txt", "p2_old.txt", "p2.old.txt", "backup/p2.txt", "old/p2.txt", "p2.txt.orig"],
)  # fmt: skip
def test_a_backup_copy_of_a_page_is_passed_over(saved, tmp_path, caplog, copy):
    pages = [book(surname, lines=3) for surname in ("Ash", "Pell", "Thorne")]
    for number, page in enumerate(pages, 1):
        saved(page, f"book/p{number}.txt")
    saved(pages[1].replace("Pell", "Pcll", 1), f"book/{copy}")
    assert texts(tmp_path / "book") == ["\f".join(pages)]
    assert f"passed over {copy}" in caplog.text


def test_pages_that_only_look_like_copies_are_all_read(saved, tmp_path):
    names = ["12r", "12v", "13r", "13r (2)", "13v", "index"]
    for name in names:
        saved(book(f"Ash{name}", lines=3), f"book/{name}.txt")
    assert texts(tmp_path / "book") == ["\f".join(book(f"Ash{name}", lines=3) for name in names)]


def test_watch_passes_over_a_worse_rendering_that_comes_later(item, saved):
    def ready():
        return [path.name for _ in range(2) for path, _ in watched.ready()]

    watched = Watched(item, settle=0)
    assert ready() == ["ash00pell_hocr.html"]
    saved(book("Ash"), "item/ash00pell.txt")
    for name in ("p1.txt", "p1.txt~", "p2.txt"):
        saved(name, f"item/pages/{name}")
    assert ready() == ["pages"]
