"""Examples and corrections: kept, undone, and carried to a new text."""

import pytest

from kgplugin import InputError, Record
from kgplugin.examples import Example
from kgplugin.store import NotFound


@pytest.fixture
def graph(memory, book):
    return memory.load(book).graph


@pytest.fixture
def iri(memory, graph, record):
    return lambda words: record(memory, graph, words).iri


def facts(kg, graph):
    return set(kg.triples(graph))


def parents(kg, name):
    return {row["parentName"] for row in kg.query("children", childName=name)}


def test_a_corrected_value_keeps_the_printed_one_and_says_who(memory, graph, iri):
    memory.correct("value", iri("iii. Amos"), path="birth date", value="1771", by="Ann Reed")
    [fact] = [row for row in memory.query("provenance", subject=iri("iii. Amos")) if row["corrected"]]
    assert (fact["value"], fact["corrected"]) == ("1772", "1771")
    assert memory.query("people", name="Amos")[0]["birth"] == "1771"
    assert memory.query('ASK { ?span <https://w3id.org/kgplugin#correctedBy> "Ann Reed" }')


@pytest.mark.parametrize(
    ("kind", "words", "value"),
    [
        ("value", ["iii. Amos"], {"path": "Death.Date", "value": ""}),
        ("value", ["iii. Amos"], {"path": "Occupation", "value": "cooper"}),
        ("delete", ["iii. Amos"], {}),
        ("delete", ["1. Josiah"], {}),
        ("move", ["iii. Amos", "2. Caleb"], {"force": True}),
        ("move", ["iii. Amos"], {}),
        ("different", ["i. Caleb", "2. Caleb"], {}),
    ],
)
def test_a_correction_survives_reloading_and_can_be_undone(memory, graph, book, iri, kind, words, value):
    before = facts(memory, graph)
    correction = memory.correct(kind, *map(iri, words), **value)
    after = facts(memory, graph)
    assert after != before
    assert memory.validate() == []
    memory.drop(graph)
    memory.load(book)
    assert facts(memory, graph) == after
    memory.forget(correction.id)
    assert (facts(memory, graph), memory.corrections()) == (before, [])


def test_a_moved_child_has_its_new_parent(memory, iri):
    memory.correct("move", iri("iii. Amos"), iri("2. Caleb"), force=True)
    assert "Caleb Thornbury" in parents(memory, "Amos")
    assert "Josiah Thornbury" not in parents(memory, "Amos")


def test_a_checked_record_holds_until_it_is_taught_again(memory, graph, book, record):
    amos = record(memory, graph, "iii. Amos")
    memory.correct("check", amos.iri)
    assert [stored.iri for stored in memory.records(graph) if stored.checked] == [amos.iri]
    memory.teach("family", Example.of(book.read_text(), [amos.record._replace(fields=amos.record.fields[:2])]))
    memory.reread(graph)
    assert not any(stored.checked for stored in memory.records(graph))


def test_what_cannot_be_corrected_changes_nothing(memory, graph, iri, everything):
    before = everything(memory)
    with pytest.raises(InputError, match="no blank Shoe"):
        memory.correct("value", iri("iii. Amos"), path="Shoe", value="9")
    with pytest.raises(InputError, match="listed under it"):
        memory.correct("move", iri("1. Josiah"), iri("iii. Amos"))
    with pytest.raises(NotFound):
        memory.correct("delete", iri("iii. Amos") + "1")
    with pytest.raises(NotFound):
        memory.forget("nothing")
    assert everything(memory) == before


def test_corrections_are_carried_by_their_quotations_or_listed_and_kept(memory, graph, book, iri, invent, record):
    other = record(memory, memory.load(invent("other.txt", 1)).graph, "1. ").iri
    same = memory.correct("same", iri("ii. Ruth") + "/Marriage/Spouse", other)
    foreign = memory.correct("different", iri("ii. Ruth"), "https://example.org/someone")
    lost = memory.correct("value", iri("iii. Amos"), path="Name", value="Amoz")
    text = book.read_text()
    book.write_text("PREFACE\n\n" + text.replace("    iii. Amos, b. 1772, d. 1773.\n", ""))
    [stranded] = memory.load(book, replace=True).stranded
    assert stranded.startswith(f"correction {lost.id} (value: iii. Amos")
    assert {fix.id: fix.subjects for fix in memory.corrections(graph)} == {
        same.id: (iri("ii. Ruth") + "/Marriage/Spouse", other),
        foreign.id: (iri("ii. Ruth"), "https://example.org/someone"),
        lost.id: ("",),
    }
    book.write_text("FOREWORD\n\n" + text)
    assert memory.load(book).stranded == ()
    assert memory.query("people", name="Amoz")


def test_an_example_can_be_taken_back(memory, graph, book, record):
    before, amos = facts(memory, graph), record(memory, graph, "iii. Amos").record
    [lesson] = memory.teach("family", Example.of(book.read_text(), [], within=(amos.start, amos.end)))
    book.unlink()
    assert memory.reread(graph).state == "replaced"
    assert "Amos" not in {row["name"] for row in memory.query("people")}
    memory.forget(lesson.id)
    assert [report.state for report in memory.load_stale()] == ["replaced"]
    assert facts(memory, graph) == before


def test_a_grown_shape_stands_in_for_the_bundled_one(memory, graph, book, record):
    amos = record(memory, graph, "iii. Amos").record
    example = Example.of(book.read_text(), [amos._replace(fields=(amos.fields[0]._replace(path="Nickname"),))])
    with pytest.raises(InputError, match="no blank Nickname"):
        memory.teach("family", example)
    family = memory.find_shape("family")
    memory.teach(grown := family.with_blank("Child", "Nickname"), example)
    assert (memory.find_shape("family"), memory.shape(graph)) == (grown, family)
    memory.load(book)
    assert memory.shape(graph) == grown
    memory.teach(family)
    assert memory.find_shape("family") == family


def test_a_newer_format_is_refused(memory, graph, book):
    memory.teach("family", Example.of(book.read_text(), [Record(0, 10, "Furniture")]))
    memory.update("""PREFIX kg: <https://w3id.org/kgplugin#>
        DELETE { GRAPH ?g { ?s kg:format ?now } } INSERT { GRAPH ?g { ?s kg:format 99 } }
        WHERE { GRAPH ?g { ?s kg:format ?now } }
    """)
    for call in (memory.graphs, memory.examples, lambda: memory.load(book)):
        with pytest.raises(InputError, match="newer than this kgplugin"):
            call()
