"""Plain text, folders, zips, page ranges and bad files."""

import gzip
import shutil
import subprocess
import sys
import unicodedata
import zipfile

import pytest

from kgplugin import Document, InputError, open_document
from kgplugin.documents import Region, Source, limits

TEXT = "1. Zoë Grifﬁn,  b.\xa01820,\tat Wex\xadcombe. \n\n\f2. René, née Ash.\n\f"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_plain_text_changes_only_in_encoding_line_ends_and_accents(saved, encoding, end):
    document = open_document(saved(unicodedata.normalize("NFD", TEXT).replace("\n", end).encode(encoding)))
    assert document.text == TEXT
    assert [document.text[page.start : page.end] for page in document.pages] == TEXT.split("\f")[:2]


def test_windows_1252(saved):
    assert open_document(saved("René — “Ash”".encode("cp1252"))).text == "René — “Ash”"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["é", "Renée Ash■by, b. 1790\n" + "Amos Ash, b. 1791.\n" * 40, "Ã la ¤ ñ ■■ Łódź"])
def test_unicode_is_never_taken_for_another_encoding(saved, encoding, text):
    assert open_document(saved(("\ufeff" * (encoding != "utf-8") + text).encode(encoding))).text == text


def test_no_other_encoding_is_guessed(saved):
    with pytest.raises(InputError, match="not UTF-8"):
        open_document(saved("Jürgen Müller, geb. zu Lübeck, Küfer in Münster.".encode("cp850")))


def test_a_text_without_form_feeds_claims_no_page(saved):
    document = open_document(saved("<Name>Amos</Name>, b. 1791."))
    assert (document.pages, document.page_at(3), document.regions(0, 4)) == ((), None, [])


def test_plain_text_loads_no_heavy_library(saved):
    script = "import sys, kgplugin; kgplugin.open_document(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script, saved(TEXT)], capture_output=True, text=True, check=True)
    assert not {"numpy", "PIL", "pypdfium2"} & set(loaded.stdout.split())


@pytest.mark.parametrize(("pages", "numbers"), [("2-3", [2, 3]), ("4-", [4, 5]), ("1, 4-9", [1, 4, 5]), ([2], [2])])
def test_a_part_keeps_its_page_numbers(saved, hocr, pdf, pages, numbers):
    five = [[(0, 0, f"leaf{n}")] for n in range(1, 6)]
    for path in (saved("\f".join(f"leaf{n}\n" for n in range(1, 6))), hocr(*five), pdf(*five)):
        document = open_document(path, pages=pages)
        assert document.text == "\f".join(f"leaf{n}\n" for n in numbers)
        assert [region.page for region in document.regions(0, len(document.text))] == numbers


@pytest.mark.parametrize(
    ("pages", "cause"), [("9", "ends at page 2"), ("3-1", "write them"), ("0", "from 1"), ("x", "'x'")]
)
def test_pages_that_are_not_there(saved, pages, cause):
    with pytest.raises(InputError, match=cause):
        open_document(saved(TEXT), pages=pages)


def test_a_folder_or_zip_is_one_document_in_natural_order(hocr, saved, tmp_path):
    for number in (10, 2, 1):
        hocr([(0, 0, f"leaf{number}")], name=f"book/p{number}.hocr")
        saved("the same page again", f"book/p{number}.txt")
    saved("leaf3\f", "book/p3.txt")
    saved("Notes.", "book/README.txt")
    saved("<?xml version='1.0'?><mets/>", "book/mets.xml")
    saved(b"\0\1", "book/.DS_Store")
    for path in (tmp_path / "book", shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "book")):
        assert open_document(path).text == "leaf1\n\fleaf2\n\fleaf3\n\fleaf10\n"


def test_printed_numbers_are_those_that_keep_step_with_the_scan(saved):
    heads = ["THE THORNE FAMILY", "14  THE THORNE FAMILY", "THIRD GENERATION.  15", "l6 THE THORNE FAMILY", "- 17 -"]
    document = open_document(saved("\f".join(f"{head}\n\n3. Amos, b. 1791\nRuth, d. 1860\n" for head in heads)))
    assert [page.printed for page in document.pages] == [None, "14", "15", "16", "17"]


def test_the_users_source_outranks_the_files(saved):
    path = saved("The Project Gutenberg eBook\n\nTitle: The Thorne\n       Family\n\nAuthor: E. Thorne\n")
    assert open_document(path, source=Source(author="Edith Thorne")).source == Source(
        "The Thorne Family", "Edith Thorne"
    )


def test_a_plugin_is_tried_first(saved):
    document = open_document(saved(b"\0", "own.bin"), formats=[lambda path: None, lambda path: Document("read")])
    assert (document.text, document.name) == ("read", "own.bin")


def test_regions_and_the_stored_layout(hocr):
    document = open_document(hocr([(0, 0, "Amos Thorne"), (0, 1, "of Wexcombe")], [(0, 0, "cooper")]))
    restored = Document.restore(document.text, document.layout())
    assert restored == document
    assert restored.regions(7, len(document.text) - 3) == [
        Region(1, (150, 100, 60, 18)),
        Region(1, (100, 128, 110, 18)),
        Region(2, (100, 100, 60, 18)),
    ]
    with pytest.raises(InputError, match="newer"):
        Document.restore(document.text, document.layout().replace('"format":1', '"format":2'))


ENTITY = '<?xml version="1.0"?><!DOCTYPE alto [<!ENTITY a "word">]><alto><Page><String CONTENT="&a;"/></Page></alto>'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (bytes(range(256)), "binary"),
        (gzip.compress(b"words " * 999)[:-12], "cut off"),
        (b"PK\3\4 and no more", "damaged"),
        (b"\x89PNG\r\n\x1a\n and no more", "damaged"),
        (b"%PDF-1.4\nnothing\n%%EOF", "damaged"),
        ("<alto><Layout><Page></Layout></alto>", "malformed"),
        ("<alto><Layout/></alto>", "no pages"),
        ("<alto><Page WIDTH='wide'/></alto>", "not a number"),
        ("<alto><Page WIDTH='9' HEIGHT='9'/></alto>", "no text"),
        ("<alto>" + "<a>" * 5000, "malformed"),
        ("<html><body><div class='ocr_page'><span class='ocr_line'>cut", "cut off"),
        ("<?xml version='1.0'?><TEI/>", "not hOCR"),
        ("level\tpage_num\tleft\n", "no column"),
        (ENTITY, "entities"),
        (ENTITY.encode("utf-16"), "entities"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(saved, content, cause):
    path = saved(content)
    with pytest.raises(InputError) as refusal:
        open_document(path)
    name, _, message = str(refusal.value).partition(": ")
    assert (name, cause in message, "\n" in message) == (str(path), True, False)


def test_a_missing_file_and_an_empty_folder(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt: No such file"):
        open_document(tmp_path / "absent.txt")
    with pytest.raises(InputError, match="holds no page"):
        open_document(tmp_path)


def test_a_dtd_is_not_read(saved):
    dtd = saved('<!ENTITY a "SECRET"> and what would not parse', "own.dtd")
    page = "<DjVuXML><OBJECT><LINE><WORD>Amos&a;</WORD></LINE></OBJECT></DjVuXML>"
    text = open_document(saved(f'<!DOCTYPE DjVuXML SYSTEM "{dtd}">{page}')).text
    assert "Amos" in text
    assert "SECRET" not in text


def test_a_cut_off_or_encrypted_pdf(pdf, saved):
    page = [(0, 0, "word")]
    with pytest.raises(InputError, match="cut off"):
        open_document(saved(pdf(page).read_bytes()[:-80]))
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >> /ID [<33> <33>]"
    with pytest.raises(InputError, match="encrypted"):
        open_document(pdf(page, trailer=lock))


def test_limits_of_size_and_expansion(saved, tmp_path):
    spaces = b" " * (limits.SMALL + limits.MB)
    with zipfile.ZipFile(tmp_path / "packed.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("1.txt", spaces)
    for path in (saved(gzip.compress(spaces)), tmp_path / "packed.zip"):
        with pytest.raises(InputError, match="expands past"):
            open_document(path)
    with saved("words").open("r+b") as sparse:
        sparse.truncate(limits.TEXT + 1)
    with pytest.raises(InputError, match="larger than"):
        open_document(tmp_path / "file")
    with pytest.raises(InputError, match="more pages"):
        open_document(saved("a\f" * (limits.PAGES + 5)))
