"""Invented journals as PDFs, in designs and with words that the bundled model has not seen."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from lines.strange_journals import JOURNALS, print_journal
from reportlab.pdfgen.canvas import Canvas

from kgplugin import KnowledgeGraph, LineClassifier
from kgplugin.documents import Document, open_document
from kgplugin.documents.typography import typography_of
from kgplugin.lines import JournalReader
from kgplugin.lines.assembly import bodies
from kgplugin.lines.evaluation import Tally
from kgplugin.training.journals import build, descent
from kgplugin.training.journals.grammar import layouts
from kgplugin.training.journals.issues import invented_issue


@pytest.mark.parametrize("grammar", ["invented.txt", "invented-es.txt", "invented-en.txt", "invented-fr.txt"])
def test_most_publications_of_a_pdf_are_asserted_and_right(shape, grammar):
    asserted = right = wanted = 0
    for layout in [layout for layout in layouts() if layout.grammar == grammar][-5:]:
        _, document, labels = invented_issue(layout, seed=100)
        records = JournalReader(shape, document=document).read(document.text).sure()
        cuts = {(document.text.count("\n", 0, r.start), document.text.count("\n", 0, r.end) + 1) for r in records}
        asserted, right = asserted + len(cuts), right + len(cuts & bodies(labels).keys())
        wanted += labels.count("iprocess")
    assert right > 0.99 * asserted
    assert right > 0.96 * wanted


@pytest.mark.parametrize("language", JOURNALS)
def test_what_is_asserted_of_a_strange_journal_is_cut_rightly(shape, tmp_path, language):
    notices = {*map(letters, print_journal(JOURNALS[language], tmp_path / "strange.pdf"))}
    document = open_document(tmp_path / "strange.pdf")
    records = JournalReader(shape, document=document).read(document.text).sure()
    read = [[document.text[f.start : f.end] for f in record.fields if f.path == "Body"] for record in records]
    right = sum(letters("".join(pieces)) in notices for pieces in read)
    assert read
    assert right >= 0.89 * len(read)


def letters(text):
    return "".join(filter(str.isalnum, text))


@pytest.fixture
def babble(tmp_path):
    """A journal in no language, in which only type and a rule tell a heading and a caption from text."""
    rng, canvas, labels = random.Random(0), Canvas(str(tmp_path / "babble.pdf")), []

    def words(count):
        return " ".join("".join(rng.choices("aeioulmnrst", k=5)) for _ in range(count)).capitalize()

    for _ in range(3):
        y = 780
        for place, label in enumerate(["ititle", *["iprocess", *["process"] * 6] * 6]):
            y -= 12 if label == "process" else 24
            canvas.setFont("Courier" if label == "process" else "Courier-Bold", 14 if label == "ititle" else 10)
            canvas.drawString(60, y, words(3) if label != "process" else words(13) if place % 7 else words(5) + ".")
            if label == "ititle":
                canvas.line(60, y - 4, 530, y - 4)
            labels.append(label)
        canvas.showPage()
    canvas.save()
    return open_document(tmp_path / "babble.pdf"), labels


def test_a_document_knows_the_type_of_its_lines_and_keeps_it(babble):
    document, labels = babble
    typography = typography_of(Document.restore(document.text, document.layout()))
    assert typography.bold.tolist() == [0 if label == "process" else 3 for label in labels]
    assert typography.size.tolist() == [1.4 if label == "ititle" else 1 for label in labels]
    assert (typography.rule_below > 0.9).tolist() == [label == "ititle" for label in labels]


def test_a_layout_stored_with_no_type_still_opens(babble):
    document = babble[0]
    released = json.dumps({name: part for name, part in json.loads(document.layout()).items() if name != "styles"})
    restored = Document.restore(document.text, released)
    assert restored.pages == tuple(replace(page, styles=b"") for page in document.pages)
    assert not typography_of(restored).bold.any()


def test_type_alone_cuts_a_journal_in_an_unknown_language(shape, babble):
    document, labels = babble
    read = [line.kind for line in JournalReader(shape, document=document).lines(document.text)]
    assert Tally.of(labels, read).f1 > 99
    assert Tally.of(labels, LineClassifier().predict([line for line in document.text.split("\n") if line])).f1 < 50


def test_every_line_is_found_with_its_issue_and_page_though_its_cut_is_doubtful(tmp_path):
    pages = [
        "e assim termina a decisão do Processo 0001234-56.2031.8.26.0100, por Belmira Calvedo (OAB/SC 12.345).\n"
        "PORTARIA Nº 1/2031\nConceder férias a Nestor Louzedo, pelo pedido 554433/31, nos autos 00012-\nDiário, 1\n",
        "Diário, 2\n00034567/2031-89, que se arquivam.\n",
    ]
    (tmp_path / "monday.txt").write_text("\f".join(pages), encoding="utf-8")
    (tmp_path / "monday.labels").write_text("process\niprocess\nprocess\nnil\nnil\nprocess\n", encoding="utf-8")
    with KnowledgeGraph(tmp_path / "kg") as kg:
        kg.load(tmp_path / "monday.txt", shape="journal", examples=tmp_path / "monday.labels")

        def found(by, **bindings):
            return [(row["issue"], row["page"], row["cut"]) for row in kg.query(f"publications-by-{by}", bindings)]

        doubtful, sure = [("monday", 1, "doubtful")], [("monday", 1, "sure")]
        assert len(list(kg.query("publications"))) == 1
        assert found("word", words="termina a decisao") == found("lawyer", number="12345", state="sc") == doubtful
        assert found("case", number="1234-56.2031.826.0100") == doubtful
        assert found("case", number="12-34567/2031-89") == found("case", number="0001200034567203189") == sure
        assert found("case", number="554433/31") == sure
        assert found("case", number="00012") == found("case", number="00034567/2031-89") == []
        assert [cut for _, _, cut in found("word", words="diario, 2")] == ["none"]
        assert kg.validate() == []

        for typed in ("1234–56.2031.826.0100", "00012345620318260100", "Belmira Calvedo", "OAB 12345"):
            hit = kg.search(typed).hits[0]
            assert (hit.kind, hit.source, hit.page) == ("publication", "monday.txt", "scan 1")
            assert hit.is_exact and "its cut is doubtful" in hit.detail
            assert kg.annotation(hit.iri)
        (hit,) = kg.search("12-34567/2031-89").hits
        assert hit.label.startswith("PORTARIA") and "doubtful" not in hit.detail
        assert not kg.search("0001234-57.2031.8.26.0100").hits
        assert [hit.kind for hit in kg.search("Diário").hits] == ["text", "text"]


def test_training_learns_a_layout(monkeypatch):
    monkeypatch.setattr(build, "PRINTINGS", 12)
    monkeypatch.setattr(descent, "EPOCHS", 16)
    layout = next(layout for layout in layouts() if layout.grammar == "invented-es.txt")
    classifier = LineClassifier.from_json(build.trained_json(build.invented_views([layout])))
    lines, labels = invented_issue(layout, seed=100).bare()
    assert Tally.of(labels, classifier.predict(lines)).f1 > 99
    assert np.isfinite(classifier.classify(lines).confidence).all()


def test_a_pdf_that_was_stored_with_no_type_gets_it_from_its_file(babble, tmp_path):
    document = babble[0]
    with KnowledgeGraph(tmp_path / "kg") as kg:
        kg.load(replace(document, pages=tuple(replace(page, styles=b"") for page in document.pages)), shape="journal")
        report = kg.load(tmp_path / "babble.pdf", shape="journal")
        assert report.state == "replaced"
        assert kg.document(report.graph).pages[0].styles
