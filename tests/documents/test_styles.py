"""Each OCR format's word on type and rules: a bold heading of 15 points, a rule, and two lines of 10 points."""

import pytest
from reportlab.pdfgen.canvas import Canvas

from kgplugin.documents import open_document
from kgplugin.documents.typography import typography_of

LINES = [("Notices", 100, 15), ("Abcdefg", 200, 10), ("Hijklmn", 240, 10)]


def each(template):
    return "".join(
        template.format(word=word, top=top, foot=top + 30, size=size, bold=int(size > 10), face="bold" * (size > 10))
        for word, top, size in LINES
    )


FILES = {
    "page.hocr": '<html><body><div class="ocr_page" title="bbox 0 0 900 900">'
    + each(
        '<span class="ocr_line"><span class="ocrx_word" title="bbox 100 {top} 300 {foot}; x_fsize {size}; '
        'x_font Times-{face}">{word}</span></span>'
    )
    + '<div class="ocr_separator" title="bbox 100 170 300 172"></div></div></body></html>',
    "alto.xml": '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Styles><TextStyle ID="s10" FONTSIZE="10"/>'
    '<TextStyle ID="s15" FONTSIZE="15" FONTSTYLE="bold"/></Styles><Layout><Page WIDTH="900" HEIGHT="900"><PrintSpace>'
    + each(
        '<TextBlock STYLEREFS="s{size}"><TextLine HPOS="100" VPOS="{top}" WIDTH="200" HEIGHT="30">'
        '<String CONTENT="{word}"/></TextLine></TextBlock>'
    )
    + '<GraphicalElement HPOS="100" VPOS="170" WIDTH="200" HEIGHT="2"/></PrintSpace></Page></Layout></alto>',
    "abbyy.xml": '<document xmlns="http://www.abbyy.com/FineReader_xml/FineReader10-schema-v1.xml">'
    '<page width="900" height="900"><block blockType="Text"><text><par>'
    + each(
        '<line l="100" t="{top}" r="300" b="{foot}"><formatting fs="{size}." bold="{bold}">{word}</formatting></line>'
    )
    + '</par></text></block><block blockType="Separator" l="100" t="170" r="300" b="172"/></page></document>',
    "page.xml": '<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">'
    '<Page imageWidth="900" imageHeight="900"><TextRegion id="r">'
    + each(
        '<TextLine><Coords points="100,{top} 300,{foot}"/><TextEquiv><Unicode>{word}</Unicode></TextEquiv>'
        '<TextStyle fontSize="{size}" bold="{bold}"/></TextLine>'
    )
    + '</TextRegion><SeparatorRegion id="s"><Coords points="100,170 300,172"/></SeparatorRegion></Page></PcGts>',
}


@pytest.mark.parametrize("name", FILES)
def test_size_weight_and_rules_are_carried(tmp_path, name):
    (tmp_path / name).write_text(FILES[name], encoding="utf-8")
    typography = typography_of(open_document(tmp_path / name))
    assert typography.size.tolist() == [1.5, 1, 1]
    assert typography.bold.tolist() == [3, 0, 0]
    assert typography.rule_above.tolist() == [0, 1, 0]


def test_white_type_is_unprinted_unless_it_stands_on_a_dark_ground(tmp_path):
    canvas = Canvas(str(tmp_path / "marks.pdf"))
    canvas.rect(50, 695, 300, 20, fill=True)
    canvas.rect(40, 600, 400, 200, fill=False)
    for y, gray, line in [
        (700, 1, "A REVERSED HEADING"),
        (680, 0, "A notice."),
        (666, 1, "<mark 7>"),
        (652, 0, "More."),
    ]:
        canvas.setFillGray(gray)
        canvas.drawString(60, y, line)
    canvas.save()
    document = open_document(tmp_path / "marks.pdf")
    typography = typography_of(document)
    assert typography.unprinted.tolist() == [0, 0, 1, 0]
    assert typography.drop[3] > 0.8
    assert "<mark 7>" in document.text
