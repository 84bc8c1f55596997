import json

import pytest
from click.testing import CliRunner
from PIL import Image

from kgplugin.cli import main

NAMES = (
    "Ann Lee",
    "Amos Hale",
    "Ruth Ash",
    "Caleb Oakes",
    "Lydia Penrose",
    "Silas Dunmore",
    "Mercy Whitlock",
    "Jo Ely",
)


def evaluate(*words, status=0):
    result = CliRunner().invoke(main, ["evaluate", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture
def crew(tmp_path):
    rows = (f"<Sailor>{name}</Sailor>, aged <Age>{20 + at}</Age>.\n" for at, name in enumerate(NAMES))
    (path := tmp_path / "crew.txt").write_text("".join(rows))
    return path


def test_labelled_text_with_paths_of_its_own_is_scored_and_drawn(crew, tmp_path):
    figures = json.loads(evaluate(crew, "--json", "--plot", tmp_path / "f.png").stdout)
    assert (figures["labels"], figures["bundled"]) == (8, [])
    assert [point["labels"] for point in figures["curve"]] == [0, 2, 4, 6, 8]
    for system in ("kgplugin", "CRF"):
        assert figures["systems"][system]["field"]["labelled"] == 8
        assert figures["systems"][system]["word"]["f"] > 99
    assert Image.open(tmp_path / "f.png").width > 1000


def test_the_report_says_what_each_system_was_given(corpus):
    said = " ".join(
        evaluate(*(corpus / "families" / name for name in ("ely.txt", "ely-ocr.jsonl")), "--budget", 15).stdout.split()
    )
    for words in ("same 28 labels", "given the record boundaries", "bundled family reader", "McNemar", "ely-ocr 14"):
        assert words in said


def test_each_document_gets_the_shape_that_its_labels_fit(corpus):
    files = corpus / "families" / "ely.txt", corpus / "directories" / "bottin1-1820.txt"
    assert json.loads(evaluate(*files, "--budget", 0, "--json").stdout)["bundled"] == ["directory", "family"]


def test_a_journal_goes_to_its_own_report(tmp_path):
    (tmp_path / "day.txt").write_text("TRIBUNAL DE JUSTIÇA\nProcesso nº 12\nVistos.\n", encoding="utf-8")
    (tmp_path / "day.labels").write_text("ititle\niprocess\nprocess\n")
    assert json.loads(evaluate(tmp_path, "--no-table", "--json").stdout)["default"][0]["lines"] == 3
    assert "--plot is not for journals" in evaluate(tmp_path, "--plot", "f.png", status=2).stderr


def test_bad_input_gets_one_line(crew, tmp_path):
    (tmp_path / "plain.txt").write_text("No labels here.\n")
    (tmp_path / "broken.txt").write_text("Ann\n")
    (tmp_path / "broken.jsonl").write_text('{"start": 0, "end": 99, "fields": [{"path": "A", "start": 0, "end": 2}]}\n')
    (tmp_path / "empty").mkdir()
    for name, cause in {
        "missing.jsonl": "no such file",
        "plain.txt": "no labelled record",
        "broken.jsonl": "line 1: the record has the span 0-99",
        "empty": "has no labels",
    }.items():
        [line] = evaluate(tmp_path / name, status=1).stderr.splitlines()
        assert f"{name}: {cause}" in line
    assert "has no blank Sailor" in evaluate(crew, "--shape", "family", status=1).stderr
    assert "--folds is not for lists" in evaluate(crew, "--folds", 3, status=2).stderr
    assert "--plot takes" in evaluate(crew, "--plot", "f.doc", status=2).stderr
