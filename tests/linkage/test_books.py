"""Loaded books, through the command."""

import csv
import runpy
import subprocess
import sys
from pathlib import Path

import pyoxigraph as ox
import pytest

from kgplugin import KnowledgeGraph
from kgplugin.linkage import link

PAGE = """12. Josiah Thornbury, b. 1740, d. 1801; m. 1765, Hannah Pell, who was b. 1744. Their children:
1. Ruth, b. 1767, d. 1768.
2. Ruth, b. 1769, m. Amos Crane.
3. William, b. 1772.
4. Elizabeth, b. 1775, d. 1850.
"""
OTHER_PAGE = """301. Josiah Thombury, b. 1740; m. Hannah Pell. Their children:
1. Ruth, b. 1769.
2. Wm., b. 1772.
3. Eliz., d. 1850.
"""


@pytest.fixture
def benchmark():
    return runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "linkage.py"))


def test_two_pages_and_a_decision_that_outlives_a_reload(kgplugin, tmp_path):
    def links():
        rows = csv.DictReader(kgplugin("query", "links", "--format", "csv", cwd=tmp_path).stdout.splitlines())
        return {frozenset((row["leftName"], row["rightName"])): (row["left"], row["right"]) for row in rows}

    (tmp_path / "one.txt").write_text(PAGE)
    (tmp_path / "other.txt").write_text(OTHER_PAGE)
    kg = KnowledgeGraph(tmp_path / "kgplugin.kg")
    kg.load(tmp_path / "one.txt")
    kg.load(tmp_path / "other.txt")
    assert "links: 5;" in kgplugin("link", cwd=tmp_path).stderr
    found = links()
    births = {row["person"]: row["birth"] for row in kg.query("people")}
    assert [births[iri] for iri in found[frozenset(["Ruth"])]] == ["1769", "1769"]

    kgplugin("link", "one.txt", "other.txt", "--different", *found[frozenset(["William", "Wm."])], cwd=tmp_path)
    (tmp_path / "one.txt").write_text(f"THE THORNBURYS.\n\n{PAGE}")
    kg.load(tmp_path / "one.txt")
    assert len(links()) == 4
    link(kg)
    assert found.keys() - links().keys() == {frozenset(["William", "Wm."])}
    for command in (("drop", "other.txt"), ("query", "links"), ("export", "--format", "gedcom")):
        assert "run `kgplugin link`" in kgplugin(*command, cwd=tmp_path).stderr


def test_without_the_extra_there_is_one_message(tmp_path):
    script = "import sys; sys.modules['duckdb'] = None; from kgplugin.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "link"], capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (
        1,
        "Error: linking needs DuckDB: pip install 'kgplugin[link]'\n",
    )


@pytest.mark.parametrize("book", ["auburn", "ely", "franssen", "horton", "stephens"])
def test_a_book_and_its_ocr_twin(book, corpus, benchmark):
    kg = KnowledgeGraph(ox.Store())
    kg.load(corpus / "families" / f"{book}.txt")
    kg.load(corpus / "families" / f"{book}-ocr.txt")
    link(kg)
    counts = benchmark["judge"](kg, book, errors=True)
    assert counts["right"] >= 0.99 * counts["found"] and counts["right"] >= 0.96 * counts["true"] > 0


def test_invented_families_that_hand_down_their_names(benchmark, tmp_path):
    benchmark["invent"](tmp_path / "store", 2000)
    kg = KnowledgeGraph(tmp_path / "store")
    link(kg)
    precision, recall = benchmark["accuracy"](kg)
    assert precision >= 0.99 and recall >= 0.95
