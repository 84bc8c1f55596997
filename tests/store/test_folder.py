"""A folder under kills, a full disk, and several processes at once. benchmarks/kills.py is the long form."""

import shutil
import subprocess
import sys
import threading
from unittest.mock import MagicMock

import pyoxigraph as ox
import pytest

from kgplugin import InputError
from kgplugin.store import NotFound, StoreError, TripleStore
from kgplugin.store.backends import bulk
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.nodes import CATALOGUE

WRITER = """
import itertools, sys
from kgplugin.errors import KgpluginError
from kgplugin.store import TripleStore
from kgplugin.store.backends import bulk
from kgplugin.store.backends.changes import Change

backend = TripleStore(sys.argv[1]).backend

def write(graph, mark, size=3000):
    nquads = "".join(f'<urn:{n}> <urn:mark> "{mark}-{n}" <{graph}> .\\n' for n in range(size))
    backend.commit(Change({("urn:kgplugin:test", graph): {"mark": f"{mark}-0"}}, {graph: nquads.encode()}))
"""
FOR_EVER = """
for turn in itertools.count():
    bulk.LARGEST_TRANSACTION = 10 ** 9 if turn % 2 else 0
    write("urn:old", turn)
    print(flush=True)
    backend.commit(Change({("urn:kgplugin:test", "urn:new"): {}}, {"urn:new": b""}))
    write("urn:new", turn)
"""


def writer(folder, script):
    return subprocess.Popen([sys.executable, "-c", WRITER + script, folder], stdout=subprocess.PIPE, text=True)


def whole_graphs(store):
    """Each graph's mark, having checked that it is whole and as its entry says, all in one query."""
    rows = store.query("""SELECT ?g (COUNT(*) AS ?n) (MIN(?o) AS ?least) (MAX(?o) AS ?most) (SAMPLE(?said) AS ?entry)
        { GRAPH ?g { ?s <urn:mark> ?o } OPTIONAL { ?g <https://w3id.org/kgplugin#mark> ?said } } GROUP BY ?g""")
    for row in rows:
        assert (row["n"], row["least"], row["most"]) == (3000, row["entry"], row["entry"][:-1] + "999")
    return {row["g"]: row["least"] for row in rows}


def test_a_reader_beside_a_writer_that_is_killed_sees_whole_graphs(tmp_path):
    folder = tmp_path / "kg"
    for delay in (0.0, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3):
        with writer(folder, FOR_EVER) as process:
            process.stdout.readline()
            threading.Timer(delay, process.kill).start()
            reader = TripleStore(folder)
            while process.poll() is None:
                assert "urn:old" in whole_graphs(reader)
        first = whole_graphs(TripleStore(folder))
        reader.backend.commit(Change())
        assert "urn:old" in first
        assert whole_graphs(reader) == first


@pytest.mark.parametrize("fatal", ["bulk.run_update", "folder_writes._publish"])
@pytest.mark.parametrize("graph", ["urn:old", "urn:new"])
def test_a_kill_after_a_bulk_load_and_before_its_snapshot_is_undone(tmp_path, graph, fatal):
    script = f"""
from kgplugin.store.backends import folder_writes
write("urn:old", 1)
bulk.LARGEST_TRANSACTION, {fatal} = 0, lambda *_: __import__("os")._exit(9)
write("{graph}", 2)"""
    with writer(tmp_path / "kg", script) as process:
        assert process.wait() == 9
    store = TripleStore(tmp_path / "kg")
    assert whole_graphs(store) == {"urn:old": "1-0"}
    assert store.backend.nodes("urn:kgplugin:test") == {"urn:old": {"mark": "1-0"}}
    assert sorted(store.backend.graph_names()) == ["urn:kgplugin:test", "urn:old"]


@pytest.mark.parametrize("graph", ["urn:old", "urn:new"])
def test_a_full_disk_leaves_the_old_graph(tmp_path, graph):
    script = f"""
import resource
write("urn:old", 1)
resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))
try:
    write("{graph}", 2, 40_000)
except KgpluginError as error:
    print(error)"""
    with writer(tmp_path / "kg", script) as process:
        assert "cannot be written" in process.stdout.read()
    assert not list((tmp_path / "kg").glob("bulk-*"))
    assert whole_graphs(TripleStore(tmp_path / "kg")) == {"urn:old": "1-0"}


def test_a_graph_written_and_removed_in_pieces_is_whole(tmp_path):
    script = """
bulk.LARGEST_TRANSACTION, bulk.BULK_PIECE, bulk.DELETED_AT_ONCE = 0, 50_000, 700
write("urn:old", 1)
backend.update("INSERT DATA { GRAPH <urn:old> { [] <urn:mark> 0 } }")
write("urn:old", 2)
write("urn:gone", 3)
backend.commit(Change(graphs={"urn:gone": b""}))"""
    with writer(tmp_path / "kg", script) as process:
        assert process.wait() == 0
    assert whole_graphs(TripleStore(tmp_path / "kg")) == {"urn:old": "2-0"}
    assert not TripleStore(tmp_path / "kg").has_graph("urn:gone")


@pytest.mark.parametrize("first_is_empty", [False, True])
def test_a_database_is_compacted_once_before_any_bulk_load(tmp_path, first_is_empty):
    """The crash that this averts takes thousands of tries: benchmarks/new_stores.py makes them."""
    database, journal = ox.Store(tmp_path), tmp_path / "journal"
    watched = MagicMock(wraps=database)
    database.update("INSERT DATA { GRAPH <urn:theirs> { <urn:a> <urn:b> <urn:c> } }")
    for graph in ("urn:one", "urn:two", "urn:three"):
        nquads = "" if first_is_empty and graph == "urn:one" else f"<urn:a> <urn:b> <urn:c> <{graph}> .\n"
        bulk.commit(watched, Change({(CATALOGUE, graph): {"madeBy": "test"}}, {graph: nquads.encode()}), journal)
    calls = [name for name, *_ in watched.method_calls if name in ("optimize", "bulk_load")]
    assert calls == ["optimize", *["bulk_load"] * (3 - first_is_empty)]


def size_of(folder):
    return sum({(stat := path.stat()).st_ino: stat.st_size for path in folder.rglob("*") if path.is_file()}.values())


def test_replacing_and_dropping_give_the_space_back_and_lose_nothing(tmp_path):
    theirs = (
        "INSERT DATA { [] <urn:knows> <urn:b> . GRAPH <urn:theirs> { <urn:a> <urn:b> 1 } }; CREATE GRAPH <urn:bare>"
    )
    start = f'backend.update("{theirs}")\nwrite("urn:old", 0)\n'
    scripts = {"fresh": "", "reloaded": "for turn in range(1, 7): write('urn:old', turn)"}
    scripts["dropped"] = "write('urn:new', 'secret', 20_000)\nbackend.commit(Change(graphs={'urn:new': b''}))"
    for name, script in scripts.items():
        with writer(tmp_path / name, start + script) as process:
            assert process.wait() == 0
        assert size_of(tmp_path / name) <= 2 * size_of(tmp_path / "fresh")
        store = TripleStore(tmp_path / name)
        assert whole_graphs(store) == {"urn:old": "6-0" if name == "reloaded" else "0-0"}
        assert (len([*store.backend.triples(None)]), len([*store.backend.triples("urn:theirs")])) == (1, 1)
        assert store.has_graph("urn:bare")
        assert len(ox.Store(tmp_path / name)) == len(store.backend.reader())


@pytest.mark.parametrize("fatal", ["fill", "_link", "shutil.copyfile"])
def test_a_kill_while_the_database_is_written_anew_loses_nothing(tmp_path, fatal):
    script = f"""
from kgplugin.store.backends import reclaiming
write("urn:old", 1)
reclaiming.{fatal} = lambda *_: __import__("os")._exit(9)
write("urn:old", 2)"""
    with writer(tmp_path / "kg", script) as process:
        assert process.wait() == 9
    store = TripleStore(tmp_path / "kg")
    assert whole_graphs(store) == {"urn:old": "2-0"}
    store.update("INSERT DATA { <urn:a> <urn:b> 1 }")
    assert whole_graphs(store) == {"urn:old": "2-0"}
    assert len(ox.Store(tmp_path / "kg")) == 3002


def test_a_blank_node_of_a_large_graph_stays_one(tmp_path, monkeypatch):
    monkeypatch.setattr("kgplugin.store.backends.bulk.BULK_PIECE", 1000)
    store, nquads = TripleStore(tmp_path / "kg"), "".join(f"_:one <urn:has> <urn:{n}> <urn:g> .\n" for n in range(200))
    store.backend.commit(Change(graphs={"urn:g": nquads.encode()}))
    assert [row["n"] for row in store.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o } GROUP BY ?s")] == [200]


def test_writers_take_turns_and_a_slow_reader_keeps_its_snapshot(tmp_path):
    store = TripleStore(tmp_path / "kg")
    store.update("INSERT DATA { <urn:a> <urn:b> 1, 2, 3 }")
    slow, snapshot = store.evaluate("SELECT * { ?s ?p ?o }"), tmp_path / "kg" / "snapshots" / str(store.version)
    processes = [writer(store.where, f"for n in range(3): write('urn:{letter}' + str(n), n)") for letter in "ab"]
    store.update("CLEAR DEFAULT")
    assert [(process.communicate(), process.returncode)[1] for process in processes] == [0, 0]
    assert (snapshot.exists(), len(list(slow)), len(whole_graphs(store))) == (True, 3, 6)
    store.close()
    store.backend.commit(Change())
    assert len(list((tmp_path / "kg" / "snapshots").iterdir())) == 1


def test_a_failed_write_leaves_the_folder_free(tmp_path):
    with pytest.raises(InputError, match="line 1") as caught:
        TripleStore(tmp_path / "kg").update("not SPARQL")
    with writer(tmp_path / "kg", "write('urn:new', 1)") as process:
        assert process.wait() == 0, caught


def test_the_folder_is_an_oxigraph_database(tmp_path):
    store = TripleStore(tmp_path / "kg")
    store.update("INSERT DATA { <urn:a> <urn:b> 1 }")
    other = ox.Store(tmp_path / "kg")
    other.update("INSERT { ?s ?p 2 } WHERE { ?s ?p 1 }")
    with pytest.raises(StoreError, match="another program has it open"):
        store.update("CLEAR ALL")
    del other
    assert len(store.query("SELECT * { ?s ?p ?o }")) == 2


def test_a_reader_follows_a_folder_that_is_made_again(tmp_path):
    reader = TripleStore(tmp_path / "kg")
    for value in (1, 2):
        shutil.rmtree(tmp_path / "kg", ignore_errors=True)
        TripleStore(tmp_path / "kg").update(f"INSERT DATA {{ <urn:a> <urn:b> {value} }}")
        assert reader.query("SELECT ?o { ?s ?p ?o }") == [{"o": value}]


def test_another_folder_is_not_taken_for_a_store(tmp_path):
    (tmp_path / "letter.txt").touch()
    with pytest.raises(InputError, match="not a store"):
        TripleStore(tmp_path)
    with pytest.raises(NotFound, match="no such store"):
        TripleStore(tmp_path / "typo.kg", create=False)
