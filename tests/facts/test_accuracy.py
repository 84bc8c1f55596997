"""Whole real books, through the store. Each floor is a point under the figure in docs/figures.md."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("book", "answers", "rooted", "parents"),
    [("franssen", 0, 97, 97), ("nehgr1", 0, 86, 96.5), ("stephens", 12, 99, 99)],
)
def test_the_tree_of_a_genealogy(corpus, book, answers, rooted, parents):
    command = [sys.executable, corpus.parent / "bench" / "trees.py", corpus / "trees" / f"{book}.tree", "--json"]
    figures = json.loads(subprocess.run([*command, f"--answers={answers}"], capture_output=True, check=True).stdout)
    assert figures["rooted"] >= rooted and figures["parents"] >= parents and figures["misplaced"] <= 1


@pytest.mark.parametrize(("register", "precision", "recall"), [("auburn", 0.989, 0.971), ("haddam", 0.99, 0.94)])
def test_the_siblings_of_a_register(corpus, register, precision, recall):
    benchmark = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "reconstitution.py"))
    source, *rows = (benchmark["LABELS"] / f"{register}.families").read_text().splitlines()
    lines, siblings, _ = benchmark["labelled"](rows)
    found, _ = benchmark["found"](corpus / source, lines)
    assert len(found & siblings) >= max(precision * len(found), recall * len(siblings))
