"""Which graph a text goes to, and many documents at once."""

import gzip
import io
import os
import shutil
import signal
import subprocess
import sys
import time

import pyoxigraph as ox
import pytest
import rdflib

from kgplugin import InputError, KnowledgeGraph, resources
from kgplugin.documents import Source
from kgplugin.exports import export
from kgplugin.resources import ONTOLOGIES
from kgplugin.store.backends.nquads_files import NQuadsFiles


def exported(kg):
    output = io.BytesIO()
    export(kg, output)
    return output.getvalue()


def test_two_books_with_one_file_name_are_both_kept(memory, invent):
    first = memory.load(invent("scan.txt", 1))
    second = memory.load(invent("scan.txt", 2))
    assert (second.state, second.notes) == ("new", ())
    assert {entry.graph: entry.facts for entry in memory.graphs()} == {
        report.graph: report.facts for report in (first, second)
    }
    with pytest.raises(InputError, match="several graphs"):
        memory.drop("scan.txt")


def test_more_pages_replace_and_the_source_outlives_its_text(memory, invent):
    first = memory.load(invent("a/book.txt", 1, 8), source=Source("The Ashbys", year=1890))
    more = memory.load(invent("b/Book.text", 1, 20))
    assert (more.state, more.graph) == ("replaced", first.graph)
    assert [(entry.facts, entry.source.title) for entry in memory.graphs()] == [(more.facts, "The Ashbys")]
    assert len(memory.query("provenance")) == more.facts > first.facts


def test_another_name_is_another_source_unless_the_title_is_the_same(memory, invent):
    memory.load(invent("one.txt", 1, 8), source=Source("The Ashbys"))
    assert memory.load(invent("two.txt", 1, 9)).state == "new"
    assert memory.load(invent("three.txt", 1, 10), source=Source("The Ashbys")).state == "replaced"
    assert memory.load(invent("copy.txt", 1, 10)).notes[0].endswith("has the same text as three.txt")


@pytest.mark.parametrize("name", ["auburn", "ely", "franssen", "horton", "stephens"])
def test_real_ocr_is_replaced_by_better_ocr_and_not_by_another_book(memory, corpus, tmp_path, name):
    other = "horton" if name != "horton" else "stephens"
    states = []
    for file in (f"{name}-ocr.txt", f"{name}.txt", f"{other}.txt"):
        (tmp_path / "book.txt").write_bytes((corpus / "families" / file).read_bytes())
        states.append(memory.load(tmp_path / "book.txt").state)
    assert states == ["new", "replaced", "new"]


def test_the_user_names_the_base_once_and_any_graph(memory, book, invent):
    named = KnowledgeGraph(memory.backend, "https://example.org/kg")
    assert named.load(book).graph.startswith("https://example.org/kg/graph/")
    assert memory.load(book, graph="urn:thornbury").state == "replaced"
    assert memory.load(book).graph == "urn:thornbury"
    assert [entry.graph for entry in memory.graphs()] == ["urn:thornbury"]
    assert all(row["person"].startswith("https://example.org/kg/") for row in memory.query("people"))
    with pytest.raises(InputError, match=r"base is https://example\.org/kg/"):
        KnowledgeGraph(memory.backend, "https://example.org/other/")


def test_a_graph_dropped_behind_our_back_is_written_again(memory, book):
    memory.update(f"CLEAR GRAPH <{memory.load(book).graph}>")
    assert memory.load(book).state == "replaced"
    assert memory.query("children")


def test_only_documents_whose_shape_changed_are_stale(memory, book, invent, tmp_path):
    shape = tmp_path / "kin.ttl"
    shape.write_text((ONTOLOGIES / "family.ttl").read_text("utf-8"), "utf-8")
    memory.load(book, shape, keep_empty=True)
    memory.load(invent("other.txt", 1))
    assert list(memory.load_stale()) == []
    book.unlink()
    with shape.open("a") as file:
        file.write("\n<urn:a> <urn:b> <urn:c> .")
    assert [(report.name, report.state) for report in memory.load_stale()] == [("thornbury.txt", "replaced")]
    shape.unlink()
    assert list(memory.load_stale()) == []
    assert memory.find_shape("kin") == memory.shape("thornbury.txt")


def test_other_weights_make_a_document_stale(memory, book, tmp_path, monkeypatch):
    shutil.copytree(ONTOLOGIES, installed := tmp_path / "ontologies")
    monkeypatch.setattr(resources, "ONTOLOGIES", installed)
    memory.load(book)
    try:
        resources.release_digest.cache_clear()
        assert list(memory.load_stale()) == []
        (installed / "family" / "reader.npz").write_bytes(b"better")
        resources.release_digest.cache_clear()
        assert [report.state for report in memory.load_stale()] == ["replaced"]
    finally:
        resources.release_digest.cache_clear()


def test_an_own_shape_with_a_bundled_name_stays_apart(memory, book, invent, tmp_path):
    (turtle := tmp_path / "family.ttl").write_text(
        (ONTOLOGIES / "family.ttl").read_text("utf-8") + "<urn:a> a <urn:b> ."
    )
    memory.load(book, turtle)
    memory.load(invent("other.txt", 1))
    turtle.unlink()
    assert (memory.reread("thornbury.txt").state, list(memory.load_stale())) == ("unchanged", [])
    assert memory.shape("thornbury.txt") != memory.shape("other.txt") == memory.find_shape("family")


def test_a_shape_can_be_read_from_a_graph(memory, book):
    triples = ox.parse(path=ONTOLOGIES / "family.ttl", base_iri="urn:base")
    memory.write_graph("https://example.org/shapes/family", (quad.triple for quad in triples))
    assert memory.load(book, "https://example.org/shapes/family").facts > 0
    with pytest.raises(InputError, match="no such graph to read a shape from"):
        memory.load(book, "https://example.org/shapes/none")


def test_rdflib_parses_a_book(memory, book):
    dataset = rdflib.Dataset()
    dataset.parse(book, format="kgplugin")
    graph = memory.load(book).graph
    assert len(dataset.graph(graph)) == memory.entry(graph).quads
    assert len(KnowledgeGraph(dataset).query("provenance")) == len(memory.query("provenance"))
    assert len(rdflib.Graph().parse(data=book.read_text(), format="kgplugin")) > 50
    assert len(rdflib.Graph().parse(io.StringIO(book.read_text()), format="kgplugin")) > 50
    assert len(rdflib.Graph().parse(data=gzip.compress(book.read_bytes()), format="kgplugin")) > 50


@pytest.fixture
def shelf(invent, tmp_path):
    """Books that replace, repeat and share a name with one another, and two bad files."""
    (tmp_path / "binary.txt").write_bytes(bytes(range(256)))
    books = [invent("a/book.txt", 1), invent("b/book.txt", 2), invent("c/book.txt", 1, 12), invent("copy.txt", 2)]
    return [*books, tmp_path / "binary.txt", tmp_path / "missing.txt", *(invent(f"{n}.txt", n) for n in range(3, 9))]


STATES = ["new", "new", "replaced", "unchanged", "failed", "failed", *["new"] * 6]


def test_workers_give_the_quads_of_a_serial_run(memory, shelf, tmp_path):
    for file in shelf:
        next(memory.load_all([file]))
    kg = KnowledgeGraph(tmp_path / "shelf.kg")
    assert [report.state for report in kg.load_all(shelf, jobs=2)] == STATES
    assert exported(kg) == exported(memory)
    version = kg.version
    assert {report.state for report in kg.load_all(shelf[1:])} == {"unchanged", "failed"}
    assert kg.version == version


FATAL = """
import os, pathlib, signal
from kgplugin import hookimpl

@hookimpl
def revise_records(document):
    mark = pathlib.Path(__file__).with_name("killed")
    if document.name == "5.txt" and ({always} or not mark.exists()):
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
"""


def test_a_document_that_kills_its_worker_fails_alone(shelf, tmp_path, monkeypatch):
    (tmp_path / "always_fatal.py").write_text(FATAL.format(always=True))
    monkeypatch.syspath_prepend(tmp_path)
    reports = KnowledgeGraph(ox.Store(), plugins=["always_fatal"]).load_all(shelf[7:10], jobs=2)
    assert [report.state for report in reports] == ["new", "failed", "new"]


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler with two worker processes, which nothing restarts."""
    dask, file = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
    shared = ["--scheduler-file", file, "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", *shared, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
    options = {"env": os.environ | {"PYTHONPATH": str(tmp_path)}, "stderr": subprocess.DEVNULL}
    started = [
        subprocess.Popen(command, **options)
        for command in ([*dask, "scheduler", *shared, "--port", "0"], worker, worker)
    ]
    try:
        from distributed import Client

        with Client(scheduler_file=file, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client.scheduler.address, started[1:]
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_a_cluster_with_a_killed_worker_gives_the_quads_of_a_serial_run(
    memory, shelf, cluster, oxigraph, tmp_path, monkeypatch
):
    (tmp_path / "once_fatal.py").write_text(FATAL.format(always=False))
    monkeypatch.syspath_prepend(tmp_path)
    address, workers = cluster
    list(memory.load_all(shelf))
    remote = KnowledgeGraph(oxigraph, plugins=["once_fatal"])
    assert [report.state for report in remote.load_all(shelf, scheduler=address)] == STATES
    deadline = time.monotonic() + 120
    while -signal.SIGKILL not in [worker.poll() for worker in workers]:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert exported(remote) == exported(memory)

    folder, bulk = tmp_path / "quads", ox.Store()
    assert [report.state for report in KnowledgeGraph(NQuadsFiles(folder)).load_all(shelf, scheduler=address)] == STATES
    for file in folder.glob("*.nq"):
        bulk.bulk_load(path=file)
    assert exported(KnowledgeGraph(bulk)) == exported(memory)
    assert {report.state for report in KnowledgeGraph(NQuadsFiles(folder)).load_all(shelf[6:])} == {"unchanged"}
