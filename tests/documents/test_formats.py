"""Each format, on real files and on the corners of its specification."""

import gzip
import json

import pytest

from kgplugin import open_document
from kgplugin.documents import Box, Source


def box(document, word):
    start = document.text.index(word)
    return document.regions(start, start + len(word))[0].box


def test_real_files_read_as_expected_whatever_their_names_and_gzipped_too(corpus, saved):
    expectations = json.loads((corpus / "formats/expected.json").read_text("utf-8"))
    assert len(expectations) > 10
    for name, expected in expectations.items():
        document = open_document(corpus / "formats" / name)
        text = " ".join(document.text.split())
        places = [text.index(phrase) for phrase in expected["phrases"]]
        assert places == sorted(places), name
        assert not [phrase for phrase in expected["never"] if phrase in text], name
        assert len(document.pages) == document.text.count("\f") + 1 == expected["pages"], name
        packed = saved(gzip.compress((corpus / "formats" / name).read_bytes(), 1))
        assert open_document(packed).text == document.text, name


@pytest.mark.parametrize("suffix", ["hocr", "alto.xml", "tsv", "pdf"])
def test_every_form_of_a_scan_gives_the_same_text_and_boxes(corpus, suffix):
    reference, document = (open_document(corpus / f"scans/stephens.{ending}") for ending in ("tsv", suffix))
    assert document.text == reference.text
    assert document.text.split() == open_document(corpus / "scans/stephens.txt").text.split()
    for word in ("JOSHUA", "STUBERT", "Trumbo"):
        assert box(document, word) == pytest.approx(box(reference, word), abs=10)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_xml_saved_again_by_an_editor(hocr, saved, encoding):
    markup = hocr([(0, 0, "Zoe\u0308 Grif\xadﬁn, Wex\xad")]).read_text("utf-8")
    markup = markup.replace("?>", ' encoding="UTF-8"?>').replace("\n", "\r\n")
    assert open_document(saved(markup.encode(encoding))).text == "Zoë Griffin, Wex-\n"


HOCR = """<html><head><meta name="DC.title" content="The Thorne Family"/>
<meta name="DC.date" content="1901-05"/></head>
<body><div class="ocr_page" title='image "a;b.png"; bbox 0 0 900 900; lpageno xii'>
<span class="ocr_line" title="bbox 10 10 200 30">
<em><span class="ocrx_word" title="bbox 10 10 50 30">Ren&eacute;</span>
</em> <span class="ocrx_word" title="x_wconf 9; bbox 60 10 120 30">
  <span class="ocrx_cinfo" title="x_bboxes 60 10 70 30">A</span>
  <span class="ocrx_cinfo" title="x_bboxes 70 10 80 30">sh</span>
</span></span>
<span class="ocr_line" title="bbox 10 40 100 60">b.&nbsp;<span class="alternatives"><ins class="alt">1820</ins><del
class="alt">1826</del></span></span></div></body></html>"""


@pytest.mark.parametrize("prologue", ["", '<?xml version="1.0"?><!DOCTYPE html SYSTEM "absent.dtd">'])
def test_hocr_as_html_and_as_xhtml(saved, prologue):
    document = open_document(saved(prologue + HOCR))
    assert document.text == "René Ash\nb. 1820\n"
    assert box(document, "Ash") == Box(60, 10, 60, 20)
    assert (document.pages[0].printed, document.source) == ("xii", Source("The Thorne Family", year=1901))


def hocr_word(text, left, top=10):
    return f'<span class="ocrx_word" title="bbox {left} {top} {left + 10 * len(text)} {top + 20}">{text}</span>'


def hocr_line(content, top=10):
    return f'<span class="ocr_line" title="bbox 10 {top} 150 {top + 20}">{content}</span>'


CAPITAL = '<span class="ocr_dropcap" title="bbox 10 10 20 60">{}</span>'.format
PARAGRAPH = '<p class="ocr_par" title="bbox 10 10 150 60">{}</p>'.format
REST = hocr_word("uth", 20) + hocr_word("Pell", 60)


@pytest.mark.parametrize("prologue", ["", '<?xml version="1.0"?>'])
@pytest.mark.parametrize(
    ("body", "text"),
    [
        (hocr_line(CAPITAL("R") + "uth Pell"), "Ruth Pell"),
        (hocr_line(f"{CAPITAL('R')}\n  {REST}"), "Ruth Pell"),
        (PARAGRAPH(CAPITAL("R") + hocr_line(REST)), "Ruth Pell"),
        (hocr_line(CAPITAL('<img src="r.png" alt="R"/>') + REST), "Ruth Pell"),
        (hocr_line(hocr_word(CAPITAL("R") + "uth", 10)), "Ruth"),
        (hocr_line(f"{CAPITAL('A')} {hocr_word('son', 30)}"), "A son"),
        (hocr_line(f"Ruth ({hocr_word('Pell', 70)}), <i>wid.</i>"), "Ruth (Pell), wid."),
        (hocr_line(f"{hocr_word('Ruth', 10)}-{hocr_word('Ann', 60)}"), "Ruth-Ann"),
        (hocr_line("Ruth\n   Pell"), "Ruth Pell"),
        (hocr_line("Ruth<br/>Pell"), "Ruth\nPell"),
        (PARAGRAPH("Ruth\nPell<br/>\nAmos <b>Ash</b><br/>"), "Ruth Pell\nAmos Ash"),
        (PARAGRAPH("Ruth Pell\nAmos Ash"), "Ruth Pell\nAmos Ash"),
        (PARAGRAPH(f"{hocr_word('Ruth', 10)}<br/>{hocr_word('Amos', 10, 35)}"), "Ruth\nAmos"),
        (f"Pells{hocr_line(hocr_word('Ruth', 10, 40), 40)}Amos<p>Silas</p>", "Pells\nRuth\nAmos\nSilas"),
        ("<table><tr><td>Ruth</td><td>1790</td></tr><tr><td>Amos</td></tr></table>", "Ruth 1790\nAmos"),
    ],
)
def test_hocr_loses_no_text_and_fuses_no_lines(saved, prologue, body, text):
    page = f'{prologue}<html><body><div class="ocr_page" title="bbox 0 0 900 900">{body}</div></body></html>'
    assert open_document(saved(page)).text == text + "\n"


@pytest.mark.parametrize(
    ("stated", "encoding", "name"),
    [
        ("", "cp1252", "René"),
        ("iso-8859-1", "utf-8", "René"),
        ("utf-8", "utf-16", "René"),
        ("iso-8859-2", "l2", "Łódź"),
    ],
)
def test_hocr_as_html_in_any_usual_encoding(saved, stated, encoding, name):
    head = f'<meta charset="{stated}">' * bool(stated)
    page = f'<html><head>{head}</head><body><div class="ocr_page">{name}</div></body></html>'
    assert open_document(saved(page.encode(encoding))).text == name + "\n"


def alto(body, unit="pixel", order=""):
    return (
        f'<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description><MeasurementUnit>{unit}</MeasurementUnit>'
        f'</Description>{order}<Layout><Page WIDTH="2400" HEIGHT="2400" PRINTED_IMG_NR="7">'
        f"{body}</Page></Layout></alto>"
    )


def block(word, y, more=""):
    string = f'<String CONTENT="{word}" HPOS="120.0" VPOS="{y}" WIDTH="120" HEIGHT="40"/>'
    return f'<TextBlock ID="{word}" {more}><TextLine>{string}</TextLine></TextBlock>'


def test_alto_order_margins_and_units(saved):
    plain = block("one", 100) + block("two", 200) + block("six", 300)
    chained = block("one", 100, 'IDNEXT="six"') + block("two", 200) + block("six", 300, 'IDNEXT="two"')
    order = '<ReadingOrder><OrderedGroup><ElementRef REF="six"/><ElementRef REF="one"/></OrderedGroup></ReadingOrder>'
    footed = f"<BottomMargin>{block('foot', 900)}</BottomMargin><PrintSpace>{plain}</PrintSpace>"
    assert open_document(saved(alto(chained))).text.split() == ["one", "six", "two"]
    assert open_document(saved(alto(plain, order=order))).text.split() == ["six", "one", "two"]
    assert open_document(saved(alto(footed))).text.split() == ["one", "two", "six", "foot"]
    document = open_document(saved(alto(plain, "inch1200")))
    assert (box(document, "one"), document.pages[0].size, document.pages[0].printed) == (
        (30, 25, 30, 10),
        (600, 600),
        "7",
    )


@pytest.mark.parametrize(
    "broken", ['"Wex⸗"/>', '"Wex⸗" SUBS_TYPE="HypPart1"/>', '"Wex="/><HYP CONTENT="-"/>', '"Wex"/><HYP CONTENT="⸗"/>']
)
def test_alto_has_one_plain_hyphen_for_a_broken_word(saved, broken):
    line = f"<TextLine><String CONTENT={broken}</TextLine><TextLine><String CONTENT='combe'/></TextLine>"
    assert open_document(saved(alto(line))).text == "Wex-\ncombe\n"


def test_alto_strings_that_touch_are_one_word(saved):
    strings = [
        f'<String CONTENT="{text}" HPOS="{x}" WIDTH="20" HEIGHT="20"/>' for text, x in [("b.", 0), (18, 30), (20, 50)]
    ]
    assert open_document(saved(alto("<TextLine>{}<SP/>{}{}</TextLine>".format(*strings)))).text == "b. 1820\n"


def test_page_xml_takes_the_main_reading_and_a_region_without_lines(saved):
    def text(content, index=0):
        return f'<TextEquiv index="{index}"><Unicode>{content}</Unicode></TextEquiv>'

    words = f'<Word><Coords points="10,10 50,30"/>{text("Amos")}</Word>'
    words += f'<Word><Coords points="50,10 60,30"/>{text(",")}</Word>'
    page = f"""<PcGts><Page imageWidth="900" imageHeight="900">
      <TextRegion id="a"><TextLine>{words}{text("Arnos,", 2)}{text("Amos,", 1)}</TextLine>{text("Amos,")}</TextRegion>
      <TextRegion id="b"><Coords><Point x="10" y="40"/><Point x="70" y="100"/></Coords>
        {text("cooper&#10;Mill")}</TextRegion>
    </Page></PcGts>"""
    document = open_document(saved(page))
    assert document.text == "Amos,\ncooper\nMill\n"
    assert (box(document, "Amos,"), box(document, "Mill")) == ((10, 10, 50, 20), (10, 70, 40, 30))


def test_abbyy_leaves_out_the_readings_that_were_not_chosen(saved):
    def char(letter, x):
        variants = "<charRecVariants><charRecVariant>#</charRecVariant></charRecVariants>"
        return f'<charParams l="{x}" t="5" r="{x + 10}" b="25">{variants}{letter}</charParams>'

    other = f"<variantText>X{char('X', 0)}</variantText>"
    other = f"<wordRecVariants><wordRecVariant>{other}</wordRecVariant></wordRecVariants>"
    line = other + "".join(char(letter, 10 * x) for x, letter in enumerate("of Wex¬"))
    page = f'<page><block blockType="Text"><line><formatting>{line}</formatting></line></block></page>'
    document = open_document(saved(f"<document>{page}</document>"))
    assert (document.text, box(document, "Wex-")) == ("of Wex-\n", (30, 5, 40, 20))


def test_djvu_text_at_any_level(saved):
    word = '<WORD coords="10,30,30,10,28"><CHARACTER>o</CHARACTER> <CHARACTER>f</CHARACTER></WORD>'
    pages = f'<OBJECT><LINE>{word}</LINE><LINE coords="10,60,100,40">Mill lane</LINE></OBJECT><OBJECT/>'
    document = open_document(saved(f"<DjVuXML><BODY>{pages}</BODY></DjVuXML>"))
    assert (document.text, box(document, "of")) == ("of\nMill lane\n\f", (10, 10, 20, 20))


def test_djvu_separators_are_line_ends_wherever_a_chunk_ends(saved):
    page = '<OBJECT><PARAGRAPH coords="10,70,90,10">Ruth Ash&#10;Amos&#31;&#29;&#11;</PARAGRAPH></OBJECT>'
    for padding in range(2**16 - 100, 2**16 - 70):
        assert open_document(saved(f"<DjVuXML>{' ' * padding}{page}</DjVuXML>")).text == "Ruth Ash\nAmos\n"


def test_djvu_words_without_line_zones(saved):
    words = '<WORD coords="10,30,50,10">Ruth</WORD><WORD coords="60,30,90,10">Ash</WORD>'
    words += '<WORD><CHARACTER coords="10,60,20,40">b</CHARACTER><CHARACTER coords="20,60,30,40">.</CHARACTER></WORD>'
    assert open_document(saved(f"<DjVuXML><OBJECT><LINE>{words}</LINE></OBJECT></DjVuXML>")).text == "Ruth Ash\nb.\n"


def test_tsv_has_bare_quotation_marks(saved):
    rows = [
        "level page_num block_num par_num line_num word_num left top width height conf text",
        "1 1 0 0 0 0 0 0 900 900 -1 ",
        '5 1 1 1 1 1 10 10 40 20 96 "Amo',
        '5 1 1 1 1 2 60 10 40 20 96 Ash"',
    ]
    assert open_document(saved("\r\n".join(rows).replace(" ", "\t"))).text == '"Amo Ash"\n'


def test_pdf_hyphens_labels_and_metadata(pdf):
    info = "/Info << /Title (The Thorne Family) /Author (Administrator) >>"
    labels = "/PageLabels << /Nums [0 << /S /r /St 4 >>] >>"
    document = open_document(pdf([(0, 0, "born at Wex-"), (0, 1, "combe in 1791")], [], trailer=info, catalog=labels))
    assert document.text == "born at Wex-\ncombe in 1791\n\f"
    assert [page.printed for page in document.pages] == ["iv", "v"]
    assert document.source.author is None


@pytest.mark.parametrize("title", ["Microsoft Word - thorne.doc", "untitled", "scan0001", "Scanned Document", "a.pdf"])
def test_a_programs_own_title_names_no_source(hocr, title):
    assert open_document(hocr([(0, 0, "word")], head=f'<meta name="DC.title" content="{title}"/>')).source == Source()
