"""load, extract, text, query, graphs, drop and validate, as a user types them."""

import csv
import json
import shutil

import pytest
from click.testing import CliRunner

from kgplugin import KnowledgeGraph
from kgplugin.cli import main
from kgplugin.documents import clean
from kgplugin.resources import ONTOLOGIES
from kgplugin.store import TripleStore

SAMPLE = (ONTOLOGIES / "sample.txt").read_text("utf-8")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("KGPLUGIN_STORE", raising=False)
    (tmp_path / "book.txt").write_text(SAMPLE, "utf-8")

    def invoke(*words, status=0):
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    return invoke


def test_load_says_what_it_did_and_what_to_run_next(run):
    loaded = run("load", "book.txt", "--store", "my family.kg", "--title", "The Thornburys", "--year", "1890")
    assert loaded.stdout == ""
    assert "book.txt: 9 records" in loaded.stderr
    assert "Doubtful and left out" in loaded.stderr
    assert "kgplugin query children --store 'my family.kg'" in loaded.stderr
    assert "(unchanged)" in run("load", "book.txt", "--store", "my family.kg").stderr
    entry = json.loads(run("graphs", "--json", "--store", "my family.kg").stdout)
    assert (entry["title"], entry["year"], entry["records"]) == ("The Thornburys", 1890, 9)


def test_each_fact_points_at_its_characters(run):
    run("load", "book.txt")
    text = run("text", "book.txt").stdout
    rows = list(csv.DictReader(run("query", "provenance", "--format", "csv").stdout.splitlines()))
    assert all(row["span"] == f"{row['document']}#char={row['start']},{row['end']}" for row in rows)
    assert len(rows) > 30
    assert all(clean(text[int(row["start"]) : int(row["end"])]) == row["value"] for row in rows)


def test_query_takes_a_name_a_file_or_text(run, tmp_path):
    run("load", "book.txt")
    table = run("query", "children", "--bind", "parentName=Mercy Dunmore").stdout.splitlines()
    assert (len(table), "childName" in table[0], "Mercy Ann" in table[2]) == (3, True, True)
    assert "kgplugin search" in run("query", "children", "--bind", "parentName=Zebulon").stderr
    (tmp_path / "any.rq").write_text("ASK { ?s ?p 'Amos' }", "utf-16")
    assert json.loads(run("query", "any.rq", "--format", "json").stdout)["boolean"] is True
    assert run("query", "CONSTRUCT { <urn:a> <urn:b> 'c' } {}").stdout == '<urn:a> <urn:b> "c" .\n'
    assert "\x1b" not in run("query", 'SELECT ("\\u001B[2J" AS ?x) {}').stdout
    assert "--bind parentName" in run("query").stdout
    assert "one of ancestors" in run("query", "childs", status=1).stderr
    assert "no such store" in run("query", "people", "--store", "typo.kg", status=1).stderr


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("cp1252", "\r")])
def test_encodings_and_line_ends_give_the_same_facts(run, tmp_path, encoding, ending):
    text = SAMPLE.replace("Lydia", "Lydïa")
    for store, data in (("clean.kg", text.encode()), ("saved.kg", text.replace("\n", ending).encode(encoding))):
        (tmp_path / "book.txt").write_bytes(data)
        run("load", "book.txt", "--store", store)
    assert run("export", "--store", "clean.kg").stdout == run("export", "--store", "saved.kg").stdout != ""


def labels(path, start=0, end=9):
    return json.dumps(
        {"start": start, "end": end, "kind": "Child", "fields": [{"path": path, "start": start, "end": end}]}
    )


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("missing.txt", None, ["missing.txt"]),
        ("empty.txt", " \n", ["empty.txt"]),
        ("binary.txt", "\0\1\2\3\xff" * 9, ["binary.txt"]),
        ("broken.ttl", "@prefix sh: <", ["book.txt", "--shape", "broken.ttl"]),
        ("book.jsonl", labels("Shoe"), ["book.txt", "--examples", "book.jsonl"]),
        ("book.jsonl", labels("Name", 5, 10**6), ["book.txt", "--examples", "book.jsonl"]),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(run, tmp_path, name, content, words):
    if content is not None:
        (tmp_path / name).write_bytes(content.encode("latin-1"))
    [message] = run("load", *words, status=1).stderr.splitlines()
    assert message.startswith(f"Error: {name}")
    assert not (tmp_path / "kgplugin.kg").exists()


def test_a_text_with_no_list_says_so(run, tmp_path):
    (tmp_path / "letter.txt").write_text("We had rain all week, and the hay is still out.\n")
    assert "letter.txt: no list was found" in run("load", "letter.txt").stderr
    assert "letter.txt: no list was found" in run("extract", "letter.txt").stderr


def test_the_files_that_failed_are_listed(run):
    assert "1 file failed: gone.txt" in run("load", "gone.txt", "book.txt", "--jobs", "1", status=1).stderr
    assert "book.txt" in run("graphs").stdout


def test_a_graph_with_no_document_is_listed_without_counts(run):
    with KnowledgeGraph("kgplugin.kg") as kg:
        entry = kg.put_graph("urn:test:links", b"<urn:test:a> <urn:test:same> <urn:test:b> .\n", "link")
    assert run("graphs").stdout.splitlines()[-1].split() == ["link", entry.time[:16], entry.graph]


def test_extract_prints_the_records_that_load_writes(run):
    run("load", "book.txt")
    extracted, stored = (
        [*map(json.loads, run(*words).stdout.splitlines())]
        for words in (("extract", "book.txt"), ("export", "--format", "jsonl"))
    )
    assert [row["fields"] for row in extracted] == [row["fields"] for row in stored]
    assert "Josiah Thornbury" in [field["text"] for field in extracted[0]["fields"]]


def test_pages_read_a_part(run, tmp_path):
    (tmp_path / "book.txt").write_text(SAMPLE.replace("\n2. Caleb", "\f2. Caleb"), "utf-8")
    assert run("text", "book.txt", "--pages", "2").stdout.startswith("2. Caleb")
    run("load", "book.txt", "--pages", "2")
    assert {
        row["page"] for row in csv.DictReader(run("query", "provenance", "--format", "csv").stdout.splitlines())
    } == {"2"}
    assert "(replaced)" in run("load", "book.txt").stderr
    assert "has these pages already" in run("load", "book.txt", "--pages", "2").stderr
    assert "(replaced)" in run("load", "book.txt", "--pages", "2", "--replace").stderr
    assert "Amos" not in run("query", "people").stdout


def test_validate_finds_what_others_have_broken_and_drop_removes_it(run):
    run("load", "book.txt")
    assert "book.txt: conforms" in run("validate").stderr
    TripleStore("kgplugin.kg").update(
        "INSERT { GRAPH ?g { ?s ?p 'soon' } } "
        "WHERE { GRAPH ?g { ?s ?p ?o } VALUES ?p { <https://schema.org/birthDate> } }"
    )
    assert "birthDate" in run("validate", "book.txt", status=1).stdout
    run("drop", "book.txt")
    assert run("graphs").stdout == ""
    assert "no such graph" in run("drop", "book.txt", status=1).stderr


def test_examples_are_kept_shared_and_forgotten(run, tmp_path):
    (tmp_path / "book.jsonl").write_text(run("extract", "book.txt").stdout.splitlines()[3])
    run("load", "book.txt", "--examples", "book.jsonl")
    assert "(unchanged)" in run("load", "book.txt").stderr
    [row] = run("examples", "list").stdout.splitlines()[2:]
    assert "iii. Amos" in row
    run("examples", "export", "-o", "shared.jsonl")
    run("load", "book.txt", "--examples", "shared.jsonl", "--store", "other.kg")
    assert run("examples", "export", "--store", "other.kg").stdout == (tmp_path / "shared.jsonl").read_text("utf-8")
    assert "Nothing is stale" in run("load", "--stale").stderr
    run("examples", "forget", row.split()[0])
    assert "(replaced)" in run("load", "--stale").stderr


def test_backup_and_restore(run):
    run("load", "book.txt")
    before = run("export").stdout
    run("backup", "copy")
    assert "is there already" in run("backup", "copy", status=1).stderr
    shutil.rmtree("kgplugin.kg")
    assert "Restored 1 graph" in run("restore", "copy").stderr
    assert run("export").stdout == before


def test_watch_loads_a_folder_once(run, tmp_path):
    (tmp_path / "in").mkdir()
    shutil.copy("book.txt", "in")
    (tmp_path / "in" / "bad.txt").touch()
    watch = ("watch", "in", "--once", "--interval", "0.05")
    assert [line[:19] for line in run(*watch).stderr.splitlines()] == ["Error: bad.txt: the", "book.txt: 9 records"]
    assert run(*watch).stderr == ""


def test_load_writes_nquads_files(run, tmp_path):
    run("load", "book.txt", "--output", "quads")
    assert any("Thornbury" in file.read_text("utf-8") for file in (tmp_path / "quads").glob("*.nq"))
    assert not (tmp_path / "kgplugin.kg").exists()


def test_a_query_imports_no_reader(kgplugin, run, monkeypatch):
    run("load", "book.txt")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = {line.split("|")[-1].strip() for line in kgplugin("query", "people").stderr.splitlines()}
    assert "pyoxigraph" in imported
    assert not imported & {"numpy", "rdflib", "requests", "filelock", "kgplugin.documents", "kgplugin.shapes"}


@pytest.mark.parametrize(
    ("words", "said"), [(["x" * 300 + ".txt"], "too long"), (["book.txt", "--title", "\udcff"], "UTF-8")]
)
def test_what_the_system_refuses_gets_one_line(run, words, said):
    assert said in run("load", *words, status=1).stderr.splitlines()[-1]
