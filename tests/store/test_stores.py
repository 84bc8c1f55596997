"""One suite, on all five stores."""

import io

import pyoxigraph as ox
import pytest

from kgplugin import Field, InputError, KnowledgeGraph, Record
from kgplugin.documents import Source, clean
from kgplugin.examples import Example
from kgplugin.exports import export
from kgplugin.resources import ONTOLOGIES
from kgplugin.store import NotFound, named_queries

THEIRS = "https://example.org/theirs"
THEIR_TRIPLE = ox.Triple(ox.NamedNode("urn:a"), ox.NamedNode("urn:b"), ox.Literal("c"))
PROSE = "carried away in the flood"


def labels(examples):
    return [example.without_context() for example in examples]


def rows(kg, name, **values):
    return sorted(str(sorted(row.items())) for row in kg.query(name, **values))


def lesson(text):
    start = text.index("iii. Amos")
    fields = (Field("ChildNumber", start, start + 3), Field("Name", start + 5, start + 9))
    fields += (Field("Birth.Date", start + 14, start + 18), Field("Death.Date", start + 23, start + 27))
    return Example.of(text, [Record(start, start + 28, "Child", fields)])


def test_every_store_gives_the_same_rows(kg, memory, book):
    kg.load(book)
    memory.load(book)
    assert len(kg.query("children")) >= 7
    for name in ("children", "people", "provenance"):
        assert rows(kg, name) == rows(memory, name), name
    for values in ({"parentName": "Josiah Thornbury"}, {"parent": kg.query("children")[0]["parent"]}):
        assert rows(kg, "children", **values) == rows(memory, "children", **values) != []
    text = book.read_text()
    assert all(clean(text[row["start"] : row["end"]]) == row["value"] for row in kg.query("provenance"))


def test_a_bound_value_is_never_syntax(kg, book):
    kg.load(book)
    for value in ('x" } UNION { ?a ?b ?c } #', "\\u0022 }", "é𝄞\n'''", "<urn:a> }"):
        assert kg.query("children", parentName=value) == []
        assert kg.query("SELECT ?echo { ?s ?p ?o BIND(STR(?given) AS ?echo) } LIMIT 1", given=value) == [
            {"echo": value}
        ]


def test_loading_again_changes_nothing(kg, book, everything):
    first = kg.load(book, source=Source("The Thornburys", "A. Reed", 1890, "https://example.org/t"))
    before = everything(kg)
    again = kg.load(book)
    assert (first.state, again.state, again.facts) == ("new", "unchanged", first.facts)
    assert everything(kg) == before
    [entry] = kg.graphs()
    assert (entry.file_name, entry.shape, entry.source.year) == ("thornbury.txt", "family", 1890)
    assert entry.facts == len(kg.query("provenance"))
    assert kg.validate() == []


def test_other_graphs_are_never_touched(kg, book, everything):
    kg.write_graph(THEIRS, [THEIR_TRIPLE])
    with pytest.raises(InputError, match="left alone"):
        kg.load(book, graph=THEIRS)
    with pytest.raises(InputError, match="left alone"):
        kg.put_graph(THEIRS, b"", "link")
    with pytest.raises(NotFound):
        kg.drop(THEIRS)
    assert everything(kg) == {("urn:a", "urn:b", "c", THEIRS)}
    graph = kg.load(book).graph
    kg.drop("thornbury.txt")
    assert (kg.graphs(), kg.query("people"), kg.has_graph(graph)) == ([], [], False)
    assert not any("Thornbury" in str(quad) for quad in everything(kg))
    assert list(kg.triples(THEIRS)) == [THEIR_TRIPLE]


def test_a_new_text_replaces_the_old_and_keeps_what_was_taught(kg, memory, book, record):
    good = book.read_text()
    book.write_text(bad := good.replace("Millbrook", "MiIlbrook").replace("Eastwick", "Eastvvick"))
    graph = kg.load(book, examples=lesson(bad)).graph
    kg.correct("value", record(kg, graph, "Ruth").iri, path="Birth.Date", value="Oct. 1, 1768", by="Ann")
    book.write_text("PREFACE\n\nA word to the reader.\n\n" + good)
    report = kg.load(book)
    assert (report.state, report.graph, report.stranded) == ("replaced", graph, ())
    assert labels(kg.examples("family")) == labels([lesson(book.read_text())])
    assert [row["birth"] for row in kg.query("people", name="Ruth")] == ["1768-10-01"]
    memory.load(book, examples=lesson(book.read_text()))
    assert len(kg.query("people")) == len(memory.query("people"))


def test_a_second_machine_gets_the_same_facts(kg, where, book, record):
    graph = kg.load(book, examples=lesson(book.read_text())).graph
    kg.correct("delete", record(kg, graph, "Lydia").iri)
    before = rows(kg, "people")
    kg.drop(graph)
    with KnowledgeGraph(where) as other:
        other.load(book)
        assert rows(other, "people") == before
        assert len(other.examples()) == 1


def test_a_remote_store_gets_only_the_cited_passages(kg, where, book, everything):
    graph, remote = kg.load(book).graph, isinstance(where, str)
    assert any(PROSE in str(quad) for quad in everything(kg)) != remote
    assert not any(str(book.parent) in str(quad) for quad in everything(kg))
    fact = kg.query("provenance")[0]
    quote = kg.annotation(fact["span"])["target"][0]["selector"][2]
    assert clean(quote["exact"]) == fact["value"]
    assert "░" not in quote["prefix"] + quote["suffix"]
    kg.teach("family", lesson(book.read_text()))
    assert [report.state for report in kg.load_stale()] == ["failed" if remote else "replaced"]
    kg.load(book, keep_text=True)
    assert kg.document(graph).text == book.read_text()


def test_the_inbox_takes_plain_sparql_update(kg, book, invent):
    texts = [ox.Literal(path.read_text()) for path in (book, invent("other.txt", 1, 2))]
    kg.update(f"""PREFIX kg: <https://w3id.org/kgplugin#>
        INSERT {{ GRAPH <urn:kgplugin:inbox> {{
            <urn:first> kg:text {texts[0]} ; kg:shape "{ONTOLOGIES / "family.ttl"}" .
            <urn:second> kg:text {texts[0]} ; kg:shape "family" ; kg:title "The Thornburys" ; kg:year 1890 .
            [] kg:text {texts[1]} .
        }} }} WHERE {{}}""")
    uploaded = kg.submit("../../third.txt", invent("third.txt", 2, 2).read_bytes())
    assert (uploaded.state, uploaded.name) == ("pending", "third.txt")
    assert sorted(job.state for job in kg.run_pending()) == ["done", "done", "done", "failed"]
    assert "no such shape" in kg.job("urn:first").error
    assert kg.entry(kg.job("urn:second").graph).source == Source("The Thornburys", year=1890)
    assert kg.job(uploaded.id).facts > 0
    assert kg.query('ASK { <urn:second> <https://w3id.org/kgplugin#state> "done" }') is True
    assert (kg.run_pending(), len(kg.graphs()), len(kg.jobs())) == ([], 3, 4)


def test_a_backup_restores_everything(kg, memory, book, tmp_path, record):
    graph = kg.load(book, examples=lesson(book.read_text()), keep_text=True).graph
    kg.correct("check", record(kg, graph, "Ruth").iri)
    kg.remember("review", {"at": 3})
    kg.put_graph("urn:links", b"<urn:a> <urn:b> <urn:c> .\n", "link")
    kg.backup(tmp_path / "copy")
    memory.restore(tmp_path / "copy")
    assert (memory.examples(), memory.state("review")) == (kg.examples(), {"at": 3})
    assert memory.records(graph) == kg.records(graph)
    assert record(memory, graph, "Ruth").checked
    assert rows(memory, "provenance") == rows(kg, "provenance")
    assert memory.load(book).state == "unchanged"
    assert memory.has_graph("urn:links")
    with pytest.raises(InputError, match="in use"):
        memory.restore(tmp_path / "copy")


def test_a_backup_restores_into_any_store(kg, where, memory, book, tmp_path, everything):
    memory.load(book, examples=lesson(book.read_text()[: book.read_text().index(PROSE) - 50]))
    memory.backup(tmp_path / "copy")
    kg.restore(tmp_path / "copy")
    assert rows(kg, "children") == rows(memory, "children")
    assert labels(kg.examples()) == labels(memory.examples())
    assert any(PROSE in str(quad) for quad in everything(kg)) != isinstance(where, str)


def test_a_large_answer_is_whole(kg, memory, invent):
    """The test's Virtuoso cuts answers at 500 rows."""
    book, exports = invent("long.txt", 1, 60), [io.BytesIO(), io.BytesIO()]
    for store, output in zip((kg, memory), exports, strict=True):
        store.load(book)
        export(store, output, "jsonl")
    assert len(rows(kg, "provenance")) > 500
    assert rows(kg, "provenance") == rows(memory, "provenance")
    assert exports[0].getvalue() == exports[1].getvalue()
    assert len(set(kg.triples(kg.graphs()[0].graph))) == kg.graphs()[0].quads


def test_the_default_graph_is_the_union_unless_a_dataset_is_named(kg):
    kg.write_graph(THEIRS, [THEIR_TRIPLE])
    kg.put_graph("urn:ours", b'<urn:a> <urn:b> "d" .\n', "test")
    assert len(kg.query("SELECT ?o { <urn:a> <urn:b> ?o }")) == 2
    assert kg.query("SELECT ?o FROM <urn:ours> { <urn:a> <urn:b> ?o }") == [{"o": "d"}]
    assert kg.query("CONSTRUCT { ?s ?p 1 } FROM <urn:ours> { ?s ?p ?o }") == [("urn:a", "urn:b", 1)]
    assert kg.query("ASK { <urn:a> <urn:b> 'e' }") is False


def test_each_named_query_runs(kg, memory, book):
    kg.load(book)
    memory.load(book)
    for name in named_queries():
        assert len(kg.query(name)) == len(memory.query(name)), name
