"""A store that the released code wrote opens whole, before and after it is read again."""

import io
import json
import os
import runpy
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from kgplugin import KnowledgeGraph
from kgplugin.linkage import link
from kgplugin.resources import ONTOLOGIES

RELEASED = "55cc362"
SCRIPTS = Path(__file__).with_name("released")
contents = runpy.run_path(SCRIPTS / "contents.py")["contents"]

AS_READ = ("individuals", "provenance", "links")

ISSUE = [
    ("ititle", "Vara de Família"),
    ("iprocess", "Processo nº 0001234-56.2031.8.26.0100"),
    ("process", "A audiência fica marcada para 3 de março."),
    ("blank", ""),
    ("iprocess", "Processo nº 0007777-11.2030.8.26.0100"),
    ("process", "Arquivem-se os autos."),
]
CREW = """\
@prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix ex: <https://example.org/crew#> .
ex:Sailor a sh:NodeShape ; sh:targetClass ex:Sailor ;
    sh:property [ sh:path ex:name ; sh:name "Name" ; sh:maxCount 1 ],
                [ sh:path ex:rank ; sh:name "Rank" ; sh:maxCount 1 ] .
"""
SCANNED = ["1. Enoch Quill, b. May 2, 1741; m. Dorcas Hale. Their children:", "i. Asa, b. June 9, 1770."]


def hocr(lines):
    def line(row, text):
        top, placed = 100 + 40 * row, ((100 + 50 * row + 90 * n, word) for n, word in enumerate(text.split()))
        words = (f'<span class="ocrx_word" title="bbox {x} {top} {x + 80} {top + 30}">{w}</span>' for x, w in placed)
        return f'<span class="ocr_line">{" ".join(words)}</span>'

    page = "".join(line(row, text) for row, text in enumerate(lines))
    return f'<html><body><div class="ocr_page" title="bbox 0 0 2000 3000">{page}</div></body></html>'


@pytest.fixture(scope="module")
def released(tmp_path_factory, program, missing):
    """The folder of a store that the released commit filled, and what that commit found in it."""
    code, folder = tmp_path_factory.mktemp("code"), tmp_path_factory.mktemp("released")
    archive = subprocess.run([program("git"), "archive", RELEASED], cwd=SCRIPTS.parents[2], capture_output=True)
    if archive.returncode:
        missing(f"commit {RELEASED}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(code, filter="data")
    sample = (ONTOLOGIES / "sample.txt").read_text("utf-8")
    inputs = {
        "book.txt": sample,
        "cousins.txt": "AS OUR COUSINS HAVE IT\n\n" + sample,
        "scan.hocr": hocr(SCANNED),
        "issue.txt": "".join(f"{line}\n" for _, line in ISSUE),
        "issue.labels": "".join(f"{label}\n" for label, _ in ISSUE),
        "crew.ttl": CREW,
        "crew.txt": "Abel Oakes, mate.\nSilas Penrose, cook.\nEli Marlowe, steward.\n",
        "crew-example.txt": "<Name>Abel Oakes</Name>, <Rank>mate</Rank>.\n",
    }
    for name, text in inputs.items():
        (folder / name).write_text(text, "utf-8")
    command, environment = [sys.executable, SCRIPTS / "make_store.py"], os.environ | {"PYTHONPATH": str(code)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert str(code) in done.stderr, "the released code was not the code that ran"
    return folder, json.loads(done.stdout)


@pytest.fixture
def kg(released, tmp_path):
    shutil.copytree(released[0] / "released.kg", tmp_path / "released.kg")
    with KnowledgeGraph(tmp_path / "released.kg") as opened:
        yield opened


def assert_whole(kg, written):
    """Queries may have gained columns."""
    found = contents(kg)
    for name, kept in written.items():
        assert kept, name
        if isinstance(kept, list) and isinstance(kept[0], dict):
            found[name] = sorted(({column: row[column] for column in kept[0]} for row in found[name]), key=str)
        assert found[name] == kept, name


def both(kg, released):
    return released[1], contents(kg)


def test_it_opens_whole(kg, released):
    assert_whole(kg, released[1])
    assert kg.validate() == []


def test_it_is_whole_after_today_s_reader_has_read_it(kg, released):
    assert [report.state for report in kg.load_stale()] == ["replaced"] * 5
    assert list(kg.load_stale()) == []
    # Today's reader may read a value better. The links that rested on that value wait for the next run.
    assert_whole(kg, {name: kept for name, kept in released[1].items() if name not in AS_READ})
    assert kg.validate() == []
    then, now = ({(row["span"], row["value"]) for row in each["provenance"]} for each in both(kg, released))
    assert then <= now
    assert kg.query("links")
    link(kg)
    then, now = ({(row["left"], row["right"]) for row in each["links"]} for each in both(kg, released))
    assert then <= now


def test_its_files_are_known_by_their_paths_and_its_corrections_can_be_taken_back(kg, released):
    book = released[0] / "book.txt"
    assert kg.load(book).graph == kg.entry(str(book)).graph
    assert len(kg.graphs()) == len(released[1]["graphs"])
    kg.forget(*(fix.id for fix in kg.corrections()))
    assert {row["birth"] for row in kg.query("people", name="Amos")} == {"1772"}
