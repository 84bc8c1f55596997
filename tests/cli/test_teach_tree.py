"""A tree in the terminal: how it stands, yes or no to two passages, and people named."""

import re

import pytest
from click.testing import CliRunner
from fixtures.books import NAMESAKES, QUILLS

from kgplugin import KnowledgeGraph
from kgplugin.cli import main


@pytest.fixture
def run(tmp_path):
    def run(command, text, *typed):
        (book := tmp_path / "quill.txt").write_text(text)
        words = [command, str(book), "--store", str(tmp_path / "kg")]
        result = CliRunner().invoke(main, words, "".join(f"{line}\n" for line in typed), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return run


@pytest.fixture
def stored(tmp_path):
    def rows(query, **bind):
        with KnowledgeGraph(tmp_path / "kg") as kg:
            return kg.query(query, **bind)

    return rows


def test_load_says_how_the_tree_stands(run):
    assert "12 people in 2 separate trees, 66% in the largest. 2 entries have no parent." in run("load", QUILLS)
    assert re.search(r"The next .* would connect or set right about \d", run("load", NAMESAKES.replace("Quill", "Ash")))


def test_two_passages_stand_side_by_side_and_enter_is_no_answer(run, tmp_path):
    run("load", NAMESAKES)
    with KnowledgeGraph(tmp_path / "kg") as kg:
        question = kg.questions()[0]
    output = run("teach", NAMESAKES, "", "y")
    first = output.partition(question.wording)[0]
    sides = zip(*(line.split("│") for line in first.splitlines() if "│" in line), strict=True)
    for side, (start, end) in zip(sides, question.spans, strict=True):
        assert f"[[{NAMESAKES[start:end]}]]" in "".join(side)
    assert question.wording in output and "Type y or n" in output
    with KnowledgeGraph(tmp_path / "kg") as kg:
        assert [made.kind for made in kg.corrections()] == [question.kind]


def test_a_date_is_typed_in(run, stored):
    output = run("teach", QUILLS.replace("4 Oct. 1772.", "4 Oct. 1772; d. 1727."), "1827")
    assert "Is “1727” right?" in output
    assert stored("people", name="Huldah")[0]["death"] == "1827"


def test_load_counts_a_date_that_it_withheld_and_suggests_teaching(run):
    book = "1. Abel Quill, b. 1761; m. Ruth Ash. Children:\n  i. Nancy, b. 1789, d. {}.\n  ii. Enoch, b. 1792.\n"
    output = run("load", book.format(1740))
    assert "Doubtful and left out: 1 value " in output and "kgplugin teach" in output
    run("teach", book.format(1740), "1840")
    output = run("load", book.format(1740))
    assert "Doubtful and left out: 0 values" in output and "kgplugin teach" not in output


def test_teach_ends_by_saying_whether_the_facts_were_replaced(run):
    book = QUILLS.replace("4 Oct. 1772.", "4 Oct. 1772; d. 1727.")
    assert run("teach", book, "q").endswith("(unchanged)\n")
    assert run("teach", book, "1827", "q").endswith("(replaced)\n")


def test_people_are_joined_parted_and_moved_by_name(run, stored):
    typed = ["move nancy under Enoch", "part Asa from Asa", "1", "part Eli from Patience", "move Zed under Enoch"]
    output = run("teach", QUILLS, *typed)
    assert "Which Asa? Type a number." in output and "Nobody in this book is called Zed." in output
    assert "Enoch Quill" in {row["parentName"] for row in stored("children", childName="Nancy")}
    assert [row["parentName"] for row in stored("children", childName="Eli")] == ["Abel Penrose"]
    assert len(stored("people")) == 13
    run("teach", QUILLS, "join Asa with Asa", "2")
    assert len(stored("people")) == 12


def test_an_impossible_move_is_made_only_if_the_user_insists(run, stored):
    for answer, father in (("n", "Abel Penrose"), ("y", "Asa Quill")):
        output = run("teach", QUILLS, "move Eli under Asa", answer)
        assert "That cannot be true: Eli, born in 1771 to Asa Quill, born in 1770. Do it anyway?" in output
        assert father in {row["parentName"] for row in stored("children", childName="Eli")}
