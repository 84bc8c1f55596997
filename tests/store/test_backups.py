"""A backup has all that the store holds, and no trace of what it no longer holds."""

import pyoxigraph as ox
import pytest

from kgplugin import KnowledgeGraph
from kgplugin.store.backends.changes import Change

GONE, KEPT = "QxZ7vKw9Jm3pYhF8", "Bn4tLr6cWs2dGe5U"
"""Words that no compression shortens, so that a search of the bytes finds them."""


def traces(folder, word):
    return [path for path in folder.rglob("*") if path.is_file() and word.encode() in path.read_bytes()]


def upload(kg, name, data, **options):
    job = kg.submit(name, data, **options)
    kg.run_pending(keep_text=True)
    return kg.job(job.id).graph


@pytest.mark.parametrize("where", ["folder", "oxigraph"], indirect=True)
@pytest.mark.parametrize("way", ["drop", "replace"])
def test_a_text_that_is_gone_is_in_no_later_backup(kg, invent, tmp_path, way):
    first, second = (invent(f"{seed}.txt", seed).read_text() for seed in (1, 2))
    text = f"PREFACE {GONE}\n\n{first}"
    assert not upload(kg, "book.txt", text.encode(), shape="missing")
    kg.update(f"""PREFIX kg: <https://w3id.org/kgplugin#>
        INSERT DATA {{ GRAPH <urn:kgplugin:inbox> {{ <urn:job> kg:text {ox.Literal(text)} ; kg:shape "missing" }} }}""")
    graph = upload(kg, "book.txt", text.encode())
    upload(kg, "other.txt", f"PREFACE {KEPT}\n\n{second}".encode())
    kg.backup(tmp_path / "before")
    assert {path.suffix for path in traces(tmp_path / "before", GONE)} >= {".txt", ".sst"}
    if way == "drop":
        kg.drop(graph)
    else:
        kg.load(invent("book.txt", 1), graph=graph, replace=True, keep_text=True)
    kg.submit("waiting.txt", b"Not read yet.")
    kg.backup(tmp_path / "after")
    assert traces(tmp_path / "after", GONE) == []
    assert {path.name for path in (tmp_path / "after").glob("uploads/*/*")} == {"other.txt", "waiting.txt"}
    assert KnowledgeGraph(tmp_path / "after").graphs() == kg.graphs()


def test_an_upload_that_was_loaded_with_no_checksum_is_kept(book, tmp_path):
    kg = KnowledgeGraph(tmp_path / "kg")
    graph = upload(kg, "book.txt", book.read_bytes())
    key = ("urn:kgplugin:catalogue", graph)
    kg.backend.commit(Change({key: {**kg.backend.node(*key), "checksum": None}}))
    kg.backup(tmp_path / "copy")
    assert [path.name for path in (tmp_path / "copy").glob("uploads/*/*")] == ["book.txt"]


def test_a_backup_of_a_folder_has_the_users_graphs_as_they_are(tmp_path):
    kg = KnowledgeGraph(tmp_path / "kg")
    kg.update("CREATE GRAPH <urn:empty>; INSERT DATA { _:b <urn:p> 1 GRAPH <urn:g> { _:b <urn:p> 'x'@nl } }")
    kg.backup(tmp_path / "copy")
    original, copy = ox.Store(tmp_path / "kg"), ox.Store(tmp_path / "copy")
    assert (set(copy), set(copy.named_graphs())) == (set(original), set(original.named_graphs()))
    assert len(copy) == len(list(copy.named_graphs())) == 2
