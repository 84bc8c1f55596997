"""Plug-ins, and the inbox and watched folder through which documents arrive."""

import os
import sys

import pyoxigraph as ox
import pytest

from kgplugin import Document, InputError, KnowledgeGraph, hookimpl
from kgplugin.store.backends.backend import KG
from kgplugin.store.loading.loader import Loader
from kgplugin.store.loading.watching import Watched


class Backwards:
    @hookimpl
    def open_document(self, path):
        return Document(path.read_text()[::-1]) if path.suffix == ".rev" else None


class WithoutAmos:
    @hookimpl
    def revise_records(self, document, records):
        if "SECRET" in document.text:
            raise InputError("is not to be published")
        return [record for record in records if "iii. Amos" not in document.text[record.start : record.end]]


class Listener:
    def __init__(self):
        self.heard = []

    @hookimpl
    def graph_loaded(self, entry):
        self.heard.append(("loaded", entry.file_name))
        raise RuntimeError("a listener's fault must not undo a load")

    @hookimpl
    def graph_dropped(self, entry):
        self.heard.append(("dropped", entry.file_name))


def test_a_plugin_adds_a_format(memory, book):
    book.with_suffix(".rev").write_text(book.read_text()[::-1])
    kg = KnowledgeGraph(ox.Store(), plugins=[Backwards()])
    assert kg.load(book.with_suffix(".rev")).facts == memory.load(book).facts


def test_a_plugin_changes_or_vetoes_records(memory, book):
    memory.load(book)
    kg = KnowledgeGraph(memory.backend, plugins=[WithoutAmos()])
    assert kg.query("people", name="Amos")
    assert kg.load(book).state == "replaced"
    assert "Amos" not in {row["name"] for row in kg.query("people")}
    book.write_text(book.read_text() + "SECRET")
    with pytest.raises(InputError, match=r"thornbury\.txt: is not to be published"):
        kg.load(book)


def test_a_plugin_hears_of_graphs(book):
    kg = KnowledgeGraph(ox.Store(), plugins=[listener := Listener()])
    kg.load(book)
    kg.drop(kg.load(book).graph)
    assert listener.heard == [("loaded", "thornbury.txt"), ("dropped", "thornbury.txt")]


def test_an_installed_plugin_is_found(kgplugin, tmp_path):
    (tmp_path / "loud.py").write_text(
        "from kgplugin import Document, hookimpl\n"
        "@hookimpl\n"
        "def open_document(path):\n"
        "    return Document(path.read_text().upper())\n"
    )
    (installed := tmp_path / "loud-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: loud\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[kgplugin]\nloud = loud\n")
    (tmp_path / "a.txt").write_text("quiet")
    assert kgplugin("text", tmp_path / "a.txt", env=os.environ | {"PYTHONPATH": str(tmp_path)}).stdout == "QUIET"


def test_a_job_that_keeps_stopping_the_process_fails_and_the_rest_are_done(tmp_path, book, monkeypatch):
    kg = KnowledgeGraph(tmp_path / "family.kg")
    fatal = kg.submit("fatal.txt", b"1. Ann")
    with monkeypatch.context() as patch:
        patch.setattr(Loader, "run", lambda *_: sys.exit("killed"))
        for _ in range(3):
            with pytest.raises(SystemExit):
                kg.run_pending()
    good = kg.submit("good.txt", book.read_bytes())
    assert [job.state for job in KnowledgeGraph(kg.where).run_pending()] == ["failed", "done"]
    assert kg.job(fatal.id).error == "fatal.txt: stopped the reader 3 times"
    assert kg.job(good.id).graph == kg.graphs()[0].graph


def test_a_job_with_odd_values_stops_no_other(memory, book):
    memory.update(f"""PREFIX kg: <https://w3id.org/kgplugin#> INSERT DATA {{ GRAPH <urn:kgplugin:inbox> {{
        <urn:1> kg:text "Rain all week." ; kg:time 5 ; kg:state "pending" ; kg:attempts "many" .
        <urn:2> kg:text "1. Ann" ; kg:shape "<urn:a> <urn:b> {"[ <urn:b> " * 5000}" ; kg:time "today" .
        <urn:3> kg:text {ox.Literal(book.read_text())} }} }}""")
    assert len(memory.jobs()) == 3
    assert {job.iri: job.state for job in memory.run_pending()} == {
        "urn:1": "failed",
        "urn:2": "failed",
        "urn:3": "done",
    }


def test_a_text_that_arrives_while_its_job_runs_is_not_lost(book):
    def insert(text):
        kg.update(f"INSERT DATA {{ GRAPH <urn:kgplugin:inbox> {{ <urn:job> <{KG}text> {ox.Literal(text)} }} }}")

    class Impatient:
        @hookimpl
        def graph_loaded(self):
            insert(better)

    kg, better = KnowledgeGraph(ox.Store(), plugins=[Impatient()]), "PREFACE\n\n" + book.read_text()
    insert(book.read_text())
    assert [job.state for _ in range(3) for job in kg.run_pending()] == ["pending", "done"]
    assert [kg.document(entry.graph).text for entry in kg.graphs()] == [better]


def test_a_job_cannot_name_a_file(memory, book):
    memory.update(f"""PREFIX kg: <https://w3id.org/kgplugin#> INSERT DATA {{ GRAPH <urn:kgplugin:inbox> {{
        <urn:job> kg:upload "{book.parent}" ; kg:fileName "{book.name}" }} }}""")
    assert [job.error for job in memory.run_pending()] == ["thornbury.txt: kg:upload names no file that was uploaded"]


def test_a_half_written_file_waits(memory, book, tmp_path):
    (folder := tmp_path / "in").mkdir()
    watched = Watched(folder, settle=0)

    def states():
        return [(job.name, job.state) for _ in range(2) for job in memory.run_folder(watched)]

    (folder / "later.txt.part").write_bytes(book.read_bytes())
    (folder / "empty.txt").touch()
    os.mkfifo(folder / "pipe")
    with (folder / "book.txt").open("w") as file:
        print(book.read_text()[:500], end="", file=file, flush=True)
        assert list(memory.run_folder(watched)) == []
        if sys.platform == "linux":
            assert states() == [("empty.txt", "failed")]
        file.write(book.read_text()[500:])
    assert ("book.txt", "done") in states()
    assert memory.document("book.txt").text == book.read_text()
    watched = Watched(folder, settle=0)
    assert states() == []
