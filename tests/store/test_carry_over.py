"""Examples and corrections reach a better text, and a public store gets none of the text around them."""

import pytest

from kgplugin import KnowledgeGraph
from kgplugin.examples import Example

SECRET = "The family papers are in the blue chest."


def test_corrections_and_examples_hold_after_a_drop_and_a_better_text(memory, book, record, tmp_path):
    graph, text = memory.load(book).graph, book.read_text()
    memory.correct("value", record(memory, graph, "iii. Amos").iri, path="Name", value="Amoz")
    ruth = record(memory, graph, "ii. Ruth").record
    memory.teach("family", Example.of(text, [], within=(ruth.start, ruth.end)))
    memory.drop(graph)
    (better := tmp_path / "better.txt").write_text("\n" + text)
    assert memory.load(better).stranded == ()
    assert memory.query("people", name="Amoz")
    assert "Ruth" not in {row["name"] for row in memory.query("people")}


def test_another_book_takes_no_correction_of_a_dropped_one(memory, invent):
    graph = memory.load(invent("book.txt", 1)).graph
    for stored in memory.records(graph):
        memory.correct("value", stored.iri, path="Occupation", value="cooper")
    memory.drop(graph)
    for seed in range(2, 6):
        assert memory.corrections(memory.load(invent("book.txt", seed)).graph) == []


def test_of_two_texts_in_one_load_only_the_first_takes_them(memory, book, record, tmp_path):
    graph = memory.load(book).graph
    memory.correct("value", record(memory, graph, "iii. Amos").iri, path="Name", value="Amoz")
    memory.drop(graph)
    for lines, name in enumerate(["one.txt", "two.txt"], 1):
        (tmp_path / name).write_text("\n" * lines + book.read_text())
    reports = list(memory.load_all([tmp_path / "one.txt", tmp_path / "two.txt"]))
    assert [len(memory.corrections(report.graph)) for report in reports] == [1, 0]
    assert len(memory.query("people", name="Amoz")) == 1


@pytest.mark.parametrize(
    ("poor", "better", "birth", "death"),
    [
        ("b. 1772.", "b. 1772, d. 1773.", "1772", "1773"),
        ("b. 1772, d. 1773.", "b. May 4, 1772, d. 1773.", "May 4, 1772", "1773"),
    ],
)
def test_a_checked_record_takes_what_a_better_text_adds(memory, book, record, poor, better, birth, death):
    text = book.read_text()
    book.write_text(text.replace("b. 1772, d. 1773.", poor))
    graph = memory.load(book).graph
    for words in ("iii. Amos", "ii. Ruth"):
        memory.correct("check", record(memory, graph, words).iri)
    book.write_text(text := text.replace("b. 1772, d. 1773.", better))
    memory.load(book)
    amos = record(memory, graph, "iii. Amos")
    values = {field.path: text[field.start : field.end] for field in amos.record.fields}
    assert (values["Birth.Date"], values["Death.Date"]) == (birth, death)
    assert (amos.checked, record(memory, graph, "ii. Ruth").checked) == (False, True)


def test_a_public_store_gets_no_text_around_an_example_or_a_correction(oxigraph, book, record, everything):
    kg, text = KnowledgeGraph(oxigraph), book.read_text().replace("d. 1773.\n", f"d. 1773.\n\n{SECRET}\n")
    book.write_text(text)
    graph = kg.load(book).graph
    amos, prose = record(kg, graph, "iii. Amos"), (text.index(SECRET), text.index(SECRET) + len(SECRET))
    kg.teach("family", [Example.of(text, [amos.record]), Example.of(text, [], within=prose)])
    kg.correct("value", amos.iri, path="Name", value="Amoz")
    assert "blue chest" not in str(everything(kg))
    book.write_text("PREFACE\n\n" + text)
    kg.load(book)
    assert kg.query("people", name="Amoz")
    assert "blue chest" not in str(everything(kg))
    kg.drop(graph)
    assert "Dunmore" not in str(everything(kg))
    book.write_text("FOREWORD\n\n" + text)
    kg.load(book)
    assert kg.query("people", name="Amoz")


def test_restoring_into_a_public_store_sends_none_either(oxigraph, book, record, everything, tmp_path):
    book.write_text(text := book.read_text().replace("d. 1773.\n", f"d. 1773.\n\n{SECRET}\n"))
    with KnowledgeGraph(tmp_path / "family.kg") as local:
        amos = record(local, local.load(book).graph, "iii. Amos")
        local.teach("family", Example.of(text, [amos.record]))
        local.correct("value", amos.iri, path="Name", value="Amoz")
    kg = KnowledgeGraph(oxigraph)
    kg.restore(tmp_path / "family.kg")
    assert (len(kg.examples()), len(kg.corrections())) == (1, 1)
    assert "blue chest" not in str(everything(kg))
