"""Page images, cut-outs and OCR."""

import shutil

import pytest
from PIL import Image, ImageChops, ImageOps, TiffImagePlugin

from kgplugin import Document, InputError, open_document
from kgplugin.documents import cut_out, page_image

LINES = [(0, 0, "Amos Thorne was born at Wexcombe"), (0, 1, "and married Ruth Pell of Harbury")]


def ink(image):
    return ImageOps.invert(image.convert("L")).point(lambda value: 255 * (value > 128)).getbbox()


@pytest.fixture
def scan(pdf, tmp_path):
    path = tmp_path / "scan.png"
    page_image(open_document(pdf(LINES)), 1).crop((0, 0, 1200, 500)).save(path, dpi=(300, 300))
    return path


@pytest.mark.parametrize(
    "page",
    [
        {},
        {"page_keys": "/CropBox [20 300 500 780]"},
        {"page_keys": "/Rotate 90 /CropBox [10 20 500 780]", "matrix": "0 1 -1 0 800 0"},
        {"page_keys": "/Rotate 180", "matrix": "-1 0 0 -1 800 800"},
        {"page_keys": "/Rotate 270", "matrix": "0 -1 1 0 0 800"},
    ],
)
def test_the_boxes_of_a_cropped_or_turned_pdf_cover_the_ink(pdf, page):
    document = open_document(pdf(LINES, **page))
    assert document.text.splitlines() == [text for _, _, text in LINES]
    first, last = (region.box for region in document.regions(0, len(document.text)))
    assert ink(page_image(document, 1)) == pytest.approx((first.x, first.y, last.x + last.w, last.y + last.h), abs=20)


@pytest.mark.parametrize("suffix", ["hocr", "alto.xml", "tsv", "pdf"])
def test_a_box_covers_its_word_in_the_scan(corpus, program, tmp_path, suffix):
    program("tesseract")
    document = open_document(corpus / f"scans/stephens.{suffix}")
    start = document.text.index("ELIZABETH HARTSOOK")
    [(page, (x, y, w, h))] = document.regions(start, start + 18)
    image = page_image(document, page)
    assert image.size == Image.open(corpus / f"scans/stephens-{page}.jpg").size
    ImageOps.expand(image.crop((x - 3, y - 3, x + w + 3, y + h + 3)), 20, "#eee").save(tmp_path / "words.png")
    assert open_document(tmp_path / "words.png").text.strip(" ,\n") == "ELIZABETH HARTSOOK"


def test_a_cut_out_marks_the_span_until_the_file_is_replaced(pdf):
    document = open_document(pdf(LINES))
    stored = Document.restore(document.text, document.layout())
    red, _, blue = cut_out(stored, 5, 11).split()
    left, _, right, _ = ImageChops.difference(red, blue).getbbox()
    x, _, w, _ = document.regions(5, 11)[0].box
    assert (left, right) == pytest.approx((x, x + w), abs=10)
    pdf(LINES, LINES)
    assert cut_out(stored, 5, 11) is None


def test_an_image_is_looked_for_only_beside_the_file(hocr, tmp_path):
    Image.new("L", (700, 1000)).save(tmp_path / "leaf.png")
    assert page_image(open_document(hocr(LINES, name="far/a.hocr", title=f'image "{tmp_path}/leaf.png"')), 1) is None
    assert page_image(open_document(hocr(LINES, title='image "C:\\scans\\leaf.tif"')), 1).size == (1400, 2000)


def test_images_in_a_zip(hocr, tmp_path):
    hocr(LINES, name="book/1.hocr")
    Image.new("L", (1400, 2000)).save(tmp_path / "book/1.png")
    assert cut_out(open_document(shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "book")), 0, 4)


@pytest.mark.parametrize("suffix", ["tif", "pdf"])
def test_pages_without_text_go_through_tesseract(scan, program, suffix):
    program("tesseract")
    image, path = Image.open(scan), scan.with_suffix(f".{suffix}")
    image.save(path, save_all=True, append_images=[Image.new("RGB", image.size, "white"), image], dpi=(300, 300))
    document = open_document(path, language="en")
    assert [page.split() for page in document.text.split("\f")] == [
        words := " ".join(text for _, _, text in LINES).split(),
        [],
        words,
    ]
    assert document.regions(0, 4)[0].box[:2] == pytest.approx(ink(image)[:2], abs=5)


@pytest.mark.parametrize(("degrees", "suffix"), [(90, "png"), (180, "png"), (270, "tif"), (90, "pdf")])
def test_a_turned_scan_is_read_upright_and_keeps_its_boxes(scan, program, degrees, suffix):
    program("tesseract")
    path = scan.with_name(f"turned.{suffix}")
    Image.open(scan).rotate(degrees, expand=True).save(path, dpi=(300, 300))
    document = open_document(path)
    assert document.text.splitlines() == [text for _, _, text in LINES]
    x, y, w, h = document.regions(0, 4)[0].box
    amos = Image.open(scan)
    amos.paste("white", (275, 0, 1200, 500))
    amos.paste("white", (0, 265, 1200, 500))
    assert (x, y, x + w, y + h) == pytest.approx(ink(amos.rotate(degrees, expand=True)), abs=5)


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
def test_a_photograph_is_turned_as_the_camera_says(scan, program, saved, suffix):
    program("tesseract")
    exif, path = Image.Exif(), scan.with_name(f"photo.{suffix}")
    exif[274] = 6
    Image.open(scan).rotate(90, expand=True).save(path, exif=exif)
    document = open_document(path)
    assert document.text.splitlines() == [text for _, _, text in LINES]
    assert document.regions(0, 4)[0].box[:2] == pytest.approx(ink(page_image(document, 1))[:2], abs=5)
    unsized = saved("<html><div class='ocr_page'><span class='ocr_line'>Amos</span></div></html>", "photo.hocr")
    assert open_document(unsized).pages[0].size == (1200, 500)


def write_tiff(path, frames):
    """Each frame is an image and its tags."""
    with TiffImagePlugin.AppendingTiffWriter(path, new=True) as tiff:
        for image, tags in frames:
            image.save(tiff, "TIFF", tiffinfo=tags)
            tiff.newFrame()
    return path


@pytest.mark.parametrize("tags", [{254: 1}, {254: 3}, {255: 2}, {}])
@pytest.mark.parametrize("scaling", [Image.Resampling.LANCZOS, Image.Resampling.NEAREST])
def test_the_reduced_copies_in_a_tiff_are_not_pages(scan, hocr, tags, scaling):
    first, second = Image.open(scan), ImageOps.mirror(Image.open(scan))
    thumbnail, half, late = (
        first.resize((128, 53), scaling),
        first.resize((600, 250), scaling),
        second.resize((800, 333), scaling),
    )
    write_tiff(scan.with_name("book.tif"), [(thumbnail, tags), (first, {}), (half, tags), (second, {}), (late, tags)])
    assert [page.scan.frame for page in open_document(hocr(LINES, LINES)).pages] == [1, 3]


def test_a_smaller_page_with_other_words_is_no_thumbnail(scan, pdf, program):
    program("tesseract")
    other = pdf([(0, 0, LINES[0][2].replace("Amos", "Seth")), LINES[1]])
    small = page_image(open_document(other), 1).crop((0, 0, 1200, 500)).resize((800, 333))
    path = write_tiff(scan.with_name("book.tif"), [(Image.open(scan), {}), (small, {}), (small.reduce(2), {254: 1})])
    assert [page.split()[0] for page in open_document(path).text.split("\f")] == ["Amos", "Seth"]


def test_a_language_that_tesseract_lacks(scan, program):
    program("tesseract")
    with pytest.raises(InputError, match=r"no language 'xyz', only .*eng"):
        open_document(scan, language="xyz")


def test_without_tesseract_the_message_says_how_to_get_it(scan, hocr, monkeypatch, caplog):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="apt install tesseract-ocr"):
        open_document(scan)
    folder = hocr(LINES, LINES, name="book/p1.hocr").parent
    shutil.copy(scan, folder / "p2.png")
    assert len(open_document(folder).pages) == 3
    assert "no text on page 3" in caplog.text
