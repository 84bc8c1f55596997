import json
import os

import pytest
from click.testing import CliRunner

from kgplugin import KnowledgeGraph
from kgplugin.cli import journal_evaluation, main


def test_the_next_day_needs_neither_examples_nor_training(kgplugin, days, saved, tmp_path):
    labelled = [(lines, [label.replace("city", "notebook") for label in labels]) for lines, labels in days]
    first, second, third = (saved(*day, name=f"day{n}").with_suffix(".txt") for n, day in enumerate(labelled))
    options = ["--shape", "journal", "--store", tmp_path / "kg"]
    kgplugin("load", second, *options, "--examples", first.with_suffix(".labels"))
    imports = kgplugin("load", third, *options, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "kgplugin.lines" in imports
    assert "sklearn" not in imports
    with KnowledgeGraph(tmp_path / "kg") as kg:
        rows = list(kg.query("publications"))
    assert len(rows) == sum(labels.count("iprocess") for _, labels in days[1:])
    assert not any(row["city"] for row in rows)


def test_publications_conform_and_are_found_by_word_case_city_and_lawyer(page, saved, tmp_path):
    labels = saved(*page)
    with KnowledgeGraph(tmp_path / "kg") as kg:
        kg.load(labels.with_suffix(".txt"), shape="journal", examples=labels)

        def found(query, **bindings):
            return [str(row["body"])[:19] for row in kg.query(query, bindings)]

        first, second, third = found("publications")
        assert (first, second, third) == ("Processo nº 0001234", "Processo nº 0007777", "Edital de citação d")
        assert found("publications-by-word", words="trazer os DOCUMENTOS ate") == [first]
        [head] = kg.query("publications-by-word", {"words": "página 2"})
        assert (head["cut"], head["issue"], head["line"]) == ("none", "issue", 12)
        assert found("publications-by-case", number="77771120308260100") == [second]
        assert found("publications-by-city", name="sao bras") == [third]
        assert found("publications-by-lawyer", number="12345", state="sc") == [first]
        assert found("publications-by-lawyer", number="12345", state="SP") == []
        days = kg.query("SELECT ?day { ?_ <https://w3id.org/kgplugin#mentionedDate> ?day } ORDER BY ?day")
        assert [str(row["day"]) for row in days] == ["2031-03-03", "2031-03-04"]
        assert kg.validate() == []


def test_wrong_labels_leave_the_store_empty(kgplugin, page, saved, tmp_path):
    labels = saved(page[0], page[1][:5])
    options = ["--shape", "journal", "--store", tmp_path / "kg", "--examples", labels]
    said = kgplugin("load", labels.with_suffix(".txt"), *options, status=1).stderr
    assert "issue.labels, line 6" in said
    with KnowledgeGraph(tmp_path / "kg") as kg:
        assert (kg.graphs(), kg.examples()) == ([], [])


def test_the_dialogue_keeps_answers_and_takes_them_back(page, saved, tmp_path):
    def teach(*options, typed=""):
        words = ["teach", str(saved(*page).with_suffix(".txt")), "--shape", "journal", "--store", str(tmp_path / "kg")]
        return CliRunner().invoke(main, [*words, *options], typed, catch_exceptions=False).stdout

    said = teach(typed="?\n9 nil\n1 nil\nu\n2 ci\n")
    assert "first line of a top heading" in said
    assert "Line 9 is blank" in said
    with KnowledgeGraph(tmp_path / "kg") as kg:
        assert [record.kind for example in kg.examples() for record in example.records] == ["city"]
    assert teach("--show").splitlines()[3].split()[:3] == ["2", "city", "1.00"]


@pytest.mark.parametrize("learn_words", [False, True])
def test_evaluation_gives_all_42_cases_both_ways(days, saved, tmp_path, capsys, learn_words):
    for number, day in enumerate(days[:2]):
        saved(*day, name=f"day{number}")
    assert journal_evaluation.is_journal(tmp_path)
    journal_evaluation.report([tmp_path], folds=2, learn_words=learn_words, as_json=learn_words)
    said = capsys.readouterr().out
    if learn_words:
        cases = json.loads(said)["cases"]
        assert len(cases) == 42
        assert max(case["unseen"]["line accuracy"] for case in cases) > 90.2
    else:
        assert "Line accuracy by 2-fold cross-validation" in said
        assert [len(row.split()) for row in said.splitlines() if row.startswith("patterns")] == [7] * 3
