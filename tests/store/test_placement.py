"""A load neither drops a passage that the store has, nor doubles one."""

import random

import pyoxigraph as ox
import pytest

from kgplugin import InputError, KnowledgeGraph
from kgplugin.documents import Document, Source, open_document
from kgplugin.store import NotFound


def facts(kg):
    return sorted((row["property"], row["value"]) for row in kg.query("provenance"))


def facts_of(file, **options):
    kg = KnowledgeGraph(ox.Store())
    kg.load(file, **options)
    return facts(kg)


@pytest.fixture
def paged(invent):
    """Twenty pages, with two families on each."""
    path = invent("book.txt", 1, 40)
    families = path.read_text().split("\n\n")
    path.write_text("".join(f"{one}\n\n{other}\n\f" for one, other in zip(families[::2], families[1::2], strict=True)))
    return path


def misread(text, seed=1):
    pick = random.Random(seed)
    return "".join(pick.choice("celn") if char.islower() and pick.random() < 0.08 else char for char in text)


def as_scan(path):
    document = open_document(path)
    pages = (page.__class__(**vars(page) | {"boxes": bytes(16), "size": (9, 9)}) for page in document.pages)
    return Document(document.text, "book.pdf", pages=tuple(pages))


@pytest.mark.parametrize(
    ("ranges", "together"),
    [
        (["3-8", "5-14"], "3-14"),
        (["5-14", "3-8"], "3-14"),
        (["1-10", "10-20"], "1-20"),
        (["1-4", "9-12", "4-9"], "1-12"),
        (["1", "2", "3", None], None),
        ([None, "1-18"], None),
        ([None, "7"], None),
        (["2-19", "1-3,20"], "1-20"),
    ],
)
def test_ranges_of_pages_add_up(memory, paged, ranges, together):
    for pages in ranges:
        memory.load(paged, pages=pages)
    [entry] = memory.graphs()
    assert memory.document(entry.graph).text == open_document(paged, pages=together).text
    assert facts(memory) == facts_of(paged, pages=together)
    assert {memory.load(paged, pages=pages).state for pages in ranges} == {"unchanged"}


def test_any_ranges_give_each_page_once(paged):
    pick = random.Random(3)
    for _ in range(8):
        kg, wanted = KnowledgeGraph(ox.Store()), set()
        for first, last in (sorted(pick.choices(range(1, 21), k=2)) for _ in range(4)):
            kg.load(paged, pages=f"{first}-{last}")
            wanted |= {*range(first, last + 1)}
            assert sorted(p.number for entry in kg.graphs() for p in kg.document(entry.graph).pages) == sorted(wanted)


def test_better_ocr_of_some_pages_takes_their_place(memory, paged, tmp_path):
    (poor := tmp_path / "poor" / "book.txt").parent.mkdir()
    poor.write_text(misread(paged.read_text()))
    memory.load(poor)
    memory.load(paged, pages="4-5")
    pages = poor.read_text().split("\f")[:-1]
    pages[3:5] = paged.read_text().split("\f")[3:5]
    assert [memory.document(entry.graph).text for entry in memory.graphs()] == ["\f".join(pages)]


def test_the_corrections_of_every_part_reach_the_whole(memory, paged):
    for page in "123":
        head = memory.records(memory.load(paged, pages=page).graph)[0]
        memory.correct("value", head.iri, path="Occupation", value=f"cooper {page}")
    assert memory.load(paged).stranded == ()
    trades = memory.query("SELECT ?trade { ?who <https://schema.org/hasOccupation> ?trade } ORDER BY ?trade")
    assert [row["trade"] for row in trades] == ["cooper 1", "cooper 2", "cooper 3"]


def test_a_remote_store_names_the_pages_to_load(oxigraph, paged):
    kg = KnowledgeGraph(oxigraph)
    kg.load(paged, pages="3-8")
    with pytest.raises(InputError, match="`--pages 3-14` reads them together"):
        kg.load(paged, pages="5-14")
    assert kg.load(paged, pages="3-14").state == "replaced"
    assert facts(kg) == facts_of(paged, pages="3-14")


@pytest.mark.parametrize(
    ("name", "families", "first", "message"),
    [
        ("b/book.txt", 10, 0, "in the longer book.txt"),
        ("b/book.txt", 1, 12, "in the longer book.txt"),
        ("b/book.txt", 29, 0, "lacks 1 passage of the stored book.txt, from “30. "),
        ("b/book.txt", 30, 15, "runs on from"),
        ("a/book.txt", 15, 0, "--replace puts it in place"),
    ],
)
def test_a_text_that_would_drop_or_double_a_passage_is_refused(memory, invent, name, families, first, message):
    whole = memory.load(invent("a/book.txt", 1, 30))
    before, other = facts(memory), invent(name, 1, families, first)
    with pytest.raises(InputError, match=message):
        memory.load(other)
    assert facts(memory) == before
    assert memory.load(other, replace=True).graph == whole.graph
    assert facts(memory) == facts_of(other)


def test_one_missing_child_is_a_passage_and_a_running_head_is_none(memory, invent):
    book = invent("book.txt", 1, 30)
    lines = book.read_text().splitlines(keepends=True)
    book.write_text("".join([*lines[:50], "THE DESCENDANTS OF THE FOUNDER\n\n", *lines[50:]]))
    memory.load(book)
    book.write_text("".join(lines))
    assert memory.load(book).state == "replaced"
    book.write_text("".join(lines[:72] + lines[73:]))
    with pytest.raises(InputError, match="lacks 1 passage"):
        memory.load(book)


def test_a_second_book_that_shares_most_of_the_first_is_kept_beside_it(memory, invent):
    first = memory.load(invent("a/book.txt", 1, 30))
    second = invent("b/book.txt", 1, 27)
    second.write_text(second.read_text() + "\n" + invent("more.txt", 2, 4).read_text())
    report = memory.load(second)
    assert (report.state, len(report.notes)) == ("new", 1)
    assert sorted(entry.facts for entry in memory.graphs()) == sorted([first.facts, report.facts])


@pytest.mark.parametrize("name", ["a/book.txt", "b/book.txt"])
def test_better_ocr_with_a_corrected_year_replaces(memory, invent, name):
    poor = invent("a/book.txt", 1, 30)
    poor.write_text(misread(poor.read_text()))
    memory.load(poor, source=Source(year=1980))
    assert memory.load(invent(name, 1, 30), source=Source(year=1890)).state == "replaced"
    assert [entry.year for entry in memory.graphs()] == [1890]


def test_each_year_of_a_directory_is_a_source(memory, invent):
    for year, families, first in [(1851, 40, 0), (1852, 42, 0), (1853, 41, 1)]:
        report = memory.load(invent(f"{year}.txt", 1, families, first), source=Source("Directory", year=year))
        assert report.state == "new"


def test_plain_text_does_not_displace_a_scan(memory, paged):
    graph = memory.load(scan := as_scan(paged)).graph
    assert memory.load(paged).state == "unchanged"
    paged.write_text(paged.read_text().replace("Abel", "Able"))
    with pytest.raises(InputError, match=r"would displace the scanned pages of book\.pdf"):
        memory.load(paged)
    assert memory.document(graph).pages == scan.pages
    assert memory.load(paged, replace=True).graph == graph


def test_a_path_means_that_path(memory, invent, tmp_path, monkeypatch):
    first, second = invent("vol1/book.txt", 1), invent("vol2/book.txt", 2)
    graph = memory.load(first).graph
    assert memory.entry("book.txt").graph == graph
    monkeypatch.chdir(second.parent)
    for name in (str(second), "../vol2/book.txt", "./book.txt", "book.txt", "nowhere/book.txt"):
        with pytest.raises(NotFound, match="was not loaded"):
            memory.drop(name)
    other = memory.load("book.txt").graph
    assert [memory.entry(name).graph for name in ("book.txt", "../vol1/book.txt")] == [other, graph]
    memory.drop(str(second))
    assert [entry.graph for entry in memory.graphs()] == [graph]


@pytest.mark.parametrize(("replace", "graphs"), [(True, 1), (False, 2)])
def test_a_job_says_what_it_found_and_is_settled(tmp_path, invent, replace, graphs):
    with KnowledgeGraph(tmp_path / "store") as kg:
        kg.load(invent("book.txt", 1, 30))
        job = kg.submit("book.txt", invent("part.txt", 1, 10).read_bytes())
        assert kg.run_pending()[0].conflict == "the store has this text already, in the longer book.txt"
        kg.resubmit(job.id, replace=replace)
        [done] = kg.run_pending()
        assert (done.outcome, done.conflict, len(kg.graphs())) == ("replaced" if replace else "new", "", graphs)
        with pytest.raises(InputError, match="no conflict"):
            kg.resubmit(job.id, replace=True)


def test_a_book_is_described_anew_in_each_of_its_graphs_and_keeps_its_corrections(memory, book):
    graph = memory.load(book, source=Source("Thornbry", "Ann Reed")).graph
    memory.load(book, "directory", keep_empty=True)
    memory.correct("value", memory.records(graph)[0].iri, path="Name", value="Jo Thornbury")
    memory.describe(graph, Source("Thornbury", year=1901))
    assert memory.load(book).state == "unchanged"
    assert [entry.source for entry in memory.graphs()] == [Source("Thornbury", year=1901)] * 2
    assert not any("Thornbry" in str(triple) or "Ann Reed" in str(triple) for triple in memory.triples(graph))
    assert memory.document(graph).source.title == "Thornbury" and memory.query("people", name="Jo Thornbury")
