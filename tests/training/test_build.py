"""A user builds a reader from labels of their own, and reads with it."""

import json
import os
import subprocess
import sys
from random import Random

import numpy as np
import pytest

from kgplugin.lists.bundled.catalogue import header_of
from kgplugin.lists.records.confidence import probability
from kgplugin.training.calibration import fit_calibration

GIVEN = ["Aino", "Eero", "Helmi", "Juho", "Kaisa", "Lauri", "Maija", "Olavi", "Saara", "Toivo"]
SURNAMES = ["Aalto", "Heino", "Kivi", "Lahti", "Niemi", "Rautio", "Salo", "Virta"]


def finnish(random, count):
    """Entries in a language that has no cue words, with the death before the birth."""
    return "".join(
        f"<Head><Name>{random.choice(GIVEN)} {random.choice(SURNAMES)}</Name>, kuollut "
        f"<Death.Date>{random.randint(1850, 1900)}</Death.Date>, syntynyt "
        f"<Birth.Date>{random.randint(1790, 1840)}</Birth.Date>.</Head>\n"
        for _ in range(count)
    )


def build(*words, status=0):
    command = [sys.executable, "-m", "kgplugin.lists.build", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr


def test_a_reader_learns_a_users_language_and_leaves_a_work_out(torch, kgplugin, tmp_path):
    labelled, plain, built, random = tmp_path / "labelled", tmp_path / "plain", tmp_path / "built", Random(0)
    labelled.mkdir()
    plain.mkdir()
    for work in "abcd":
        (labelled / f"{work}-1.txt").write_text(finnish(random, 15), "utf-8")
    (plain / "e.txt").write_text(entry := "Veikko Koski, kuollut 1871, syntynyt 1802.\n", "utf-8")
    folders = "--labelled", labelled, "--unlabelled", plain, "--without", "d"
    build("family", *folders, "--pretrained", "", "--effort", 0.02, "--folds", "--output", built)

    assert header_of(built / "family.npz")["works"] == ["a", "b", "c", "e"]
    folds = [header_of(fold / "family.npz")["works"] for fold in sorted(built.glob("fold-*"))]
    assert folds == [["b", "c", "e"], ["a", "c", "e"], ["a", "b", "e"]]
    (tmp_path / "book.txt").write_text(entry * 3, "utf-8")
    done = kgplugin("extract", "--all", tmp_path / "book.txt", env=os.environ | {"KGPLUGIN_READERS": str(built)})
    fields = [(field["path"], field["text"]) for field in json.loads(done.stdout.splitlines()[1])["fields"]]
    assert fields == [("Name", "Veikko Koski"), ("Death.Date", "1871"), ("Birth.Date", "1802")]


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["family", "--labelled", "EMPTY"], 1, "no labelled pages"),
        (["ships", "-o", "EMPTY"], 1, "no list reader is bundled for ships"),
        (["--labelled", "EMPTY"], 2, "name the one reader"),
    ],
)
def test_a_build_that_cannot_work_says_why_at_once(tmp_path, words, status, cause):
    assert cause in build(*(tmp_path if word == "EMPTY" else word for word in words), status=status)


def test_a_folder_with_no_reader_is_not_passed_over(kgplugin, tmp_path):
    (tmp_path / "book.txt").write_text("1. Ann Vesk, b. 1701.\n")
    done = kgplugin("extract", tmp_path / "book.txt", status=1, env=os.environ | {"KGPLUGIN_READERS": str(tmp_path)})
    assert "KGPLUGIN_READERS" in done.stderr


def test_confidence_is_fitted_to_hold_on_most_pages_and_not_only_in_the_sum():
    random, pages = np.random.default_rng(0), []
    for hardness in np.linspace(-1.5, 1.5, 40):
        columns = {"bias": np.ones(400), "log odds": random.normal(3, 3, 400)}
        pages.append((columns, random.random(400) < probability({"bias": hardness, "log odds": 0.5}, columns)))
    weights = fit_calibration(pages, [])
    assert weights["log odds"] == pytest.approx(0.5, abs=0.05)
    holds = [right.mean() >= probability(weights, columns).mean() for columns, right in pages]
    assert 0.75 < np.mean(holds) < 0.95
    assert fit_calibration([(pages[0][0], np.ones(400, bool))], []) == {}
