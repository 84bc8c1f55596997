import builtins
import json
import shutil

import pytest
import regex
from click.testing import CliRunner

from kgplugin import KnowledgeGraph, load_shape
from kgplugin.cli import main
from kgplugin.resources import ONTOLOGIES

CREW = """\
CREW OF THE PETREL
1. Amos Hale, aged 24, of Eastwick.
2. Caleb Oakes, aged 31, of Millbrook.
3. Silas Dunmore, aged 19, of Eastwick.
4. Josiah Ash, aged 4, of Ashby.
5. Abel Pen-
   rose, aged 40, of Millbrook.
"""
FIRST = "2 No = 1; Sailor = Amos Hale; Age = 24; Home = Eastwick"


class Terminal:
    def __init__(self, folder):
        self.store, self.book, self.crew = folder / "kg", folder / "sample.txt", folder / "crew.txt"
        shutil.copy(ONTOLOGIES / "sample.txt", self.book)
        self.crew.write_text(CREW)

    def teach(self, *words, answers=(), status=0):
        command = ["teach", *map(str, words), "--store", str(self.store)]
        result = CliRunner().invoke(main, command, "".join(f"{answer}\n" for answer in answers), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def examples(self):
        """Each as its labelled stretch, or None for a whole record, and its values."""
        with KnowledgeGraph(self.store) as kg:
            return [
                (
                    example.within
                    and example.passage[example.within[0] - example.offset : example.within[1] - example.offset],
                    {
                        f.path: example.passage[f.start - example.offset : f.end - example.offset]
                        for r in example.records
                        for f in r.fields
                    },
                )
                for example in kg.examples()
            ]

    def values(self, file, path):
        with KnowledgeGraph(self.store) as kg:
            text = kg.document(file.name).text
            return [
                text[f.start : f.end]
                for stored in kg.records(file.name)
                for f in stored.record.fields
                if f.path == path
            ]


@pytest.fixture
def terminal(tmp_path):
    return Terminal(tmp_path)


def test_a_new_shape_starts_from_one_record_and_is_saved_as_shacl(terminal, tmp_path, kgplugin):
    options = "--shape", "crew", "--store", terminal.store, "--save-shape", tmp_path / "crew.ttl"
    said = kgplugin("teach", terminal.crew, *options, input=f"\n{FIRST}\n").stdout
    assert "[[CREW OF THE PETREL]]" in said
    assert "There is no guess yet" in said
    assert regex.search(r"\d records changed\. \d records, \d+ of \d+ values doubtful", said)
    assert terminal.values(terminal.crew, "Age")[:3] == ["24", "31", "19"]
    assert load_shape(tmp_path / "crew.ttl").paths("Entry") == ("No", "Sailor", "Age", "Home")


def test_a_first_record_as_labelled_text_may_be_broken_over_lines(terminal):
    typed = "<Hand>5. <Name>Abel Penrose</Name>, aged <Age>40</Age>, of Millbrook.</Hand>"
    assert "(Hand)" in terminal.teach(terminal.crew, "--shape", "crew", answers=[typed]).stdout
    assert terminal.examples() == [(None, {"Name": "Abel Pen-\n   rose", "Age": "40"})]


def test_an_answer_that_is_unclear_keeps_nothing(terminal):
    faults = {
        "5 Sailor = Josiah Ash; Age = 4": '"4" is there 2 times',
        "2 Sailor = Nobody": '"Nobody" is not at the marked words',
        "2 Sailor = Caleb Oakes": "Not every value is in the marked lines",
        "2 Sailor = Amos Hale; Last = Hale": "overlaps another field",
        "2 Sailor =": "Write each value as in",
        "<Sailor>Amos": "<Sailor> is never closed",
        "<Home>Eastwick</Home>": "is there 2 times",
        "99": "Line 99 is blank or past the end",
        "u": "nothing to undo",
    }
    said = terminal.teach(terminal.crew, "--shape", "crew", answers=faults).stdout
    assert [cause for cause in faults.values() if cause not in said] == []
    with KnowledgeGraph(terminal.store) as kg:
        assert (kg.examples(), kg.shapes(), kg.graphs()) == ([], [], [])


@pytest.mark.parametrize(
    ("answers", "kept"),
    [
        (["10", ""], (None, {"ChildNumber": "iii", "Name": "Amos", "Birth.Date": "1772", "Death.Date": "1773"})),
        (["10 burial date = 1773"], ("1773", {"Burial.Date": "1773"})),
        (["m. 1790, <Spouse.Name>Silas</Spouse.Name>"], ("m. 1790, Silas", {"Marriage.Spouse.Name": "Silas"})),
        (["5 Parent.Name = Ruth Ashby"], ("Ruth Ashby", {"Parent[2].Name": "Ruth Ashby"})),
        (["16 Spouse.Name = Dunmore"], ("Dunmore", {"Marriage[2].Spouse.Name": "Dunmore"})),
        (["9 new Spouse.Alias = Underhill"], ("Underhill", {"Marriage.Spouse.Alias": "Underhill"})),
        (["10", "prose"], ("iii. Amos, b. 1772, d. 1773.", {})),
        (["10", "nothing"], ("iii. Amos, b. 1772, d. 1773.", {})),
        (["1 Name = THORNBURY", "1 Head: Name = THORNBURY"], (None, {"Name": "THORNBURY"})),
    ],
)
def test_an_example_says_what_the_user_did_and_no_more(terminal, answers, kept):
    terminal.teach(terminal.book, answers=answers)
    assert terminal.examples() == [kept]


def test_a_question_is_answered_by_a_new_field_and_is_not_asked_again(terminal):
    terminal.crew.write_text(
        CREW.replace("31, of Millbrook.", "31, of Millbrook; d. 1802.").replace("Ashby.", "Ashby; d. 1799.")
    )
    said = terminal.teach(terminal.crew, "--shape", "crew", answers=[FIRST, *["s"] * 20]).stdout
    marks = regex.findall(r"(?s)\[\[(.*?)\]\]", said.partition("Kept:")[2])
    skips = ["s"] * next(at for at, mark in enumerate(marks) if mark in ("1802", "1799"))
    said = terminal.teach("crew.txt", answers=[*skips, "Died", "new Died", *["s"] * 20]).stdout
    assert "To add it, put `new` before your answer" in said
    assert f"[[{marks[len(skips)]}]]" not in said.partition("The shape has grown")[2]
    assert marks[len(skips)] in terminal.values(terminal.crew, "Died")


def test_a_choice_cites_the_marked_words(terminal):
    terminal.teach(terminal.book, answers=["19 sex = female"])
    with KnowledgeGraph(terminal.store) as kg:
        assert kg.examples()[0].records[0].fields[-1][::6] == ("Sex", "Female")


def test_undo_takes_back_the_field_and_brings_back_an_earlier_answer(terminal):
    terminal.teach(terminal.book, answers=["10 Burial.Date = 1773", "10 Baptism.Date = 1773"])
    before = terminal.examples()
    terminal.teach(terminal.book, answers=["10 Burial.Date = 1773", "10 new Lost = 1773", "u", "undo"])
    assert terminal.examples() == before
    with KnowledgeGraph(terminal.store) as kg:
        assert kg.find_shape("family") == load_shape("family")


def test_a_later_run_undoes_and_redoes_a_step_and_names_it(terminal):
    terminal.teach(terminal.book, answers=["10 new Lost = 1773"])
    assert "Undone: gave “1773” as Lost, and added Lost" in terminal.teach(terminal.book, answers=["u"]).stdout
    assert terminal.values(terminal.book, "Lost") == []
    assert "Redone: gave “1773”" in terminal.teach(terminal.book, answers=["r"]).stdout
    assert "1773" in terminal.values(terminal.book, "Lost")


def test_ctrl_c_still_brings_the_facts_of_a_stored_document_up_to_date(terminal, monkeypatch):
    terminal.teach(terminal.book)
    terminal.book.unlink()
    answers = ["10 Burial.Date = 1773"]

    def typed(_):
        if not answers:
            raise KeyboardInterrupt
        return answers.pop()

    monkeypatch.setattr(builtins, "input", typed)
    assert "(replaced)" in terminal.teach("sample.txt").stderr
    assert "1773" in terminal.values(terminal.book, "Burial.Date")


def test_show_prints_a_regex_a_line_and_makes_no_store(terminal):
    lines = terminal.teach(terminal.book, "--show").stdout.splitlines()
    rows = [json.loads(line) for line in terminal.teach(terminal.book, "--show", "--json").stdout.splitlines()]
    assert [line for line in lines if line and line[0] != "#"] == [row["pattern"] for row in rows]
    names = [match["Name"] for row in rows for match in regex.finditer(row["pattern"], terminal.book.read_text())]
    assert {"Josiah Thornbury", "Amos", "Mercy Ann"} <= set(names)
    assert not terminal.store.exists()


def test_examples_make_a_new_shape_and_show_needs_no_file(terminal, tmp_path):
    labels = tmp_path / "labels.txt"
    labels.write_text("<No>7</No>. <Sailor>Jo Ely</Sailor>, aged <Age>52</Age>, of <Home>Lyme</Home>.\n")
    terminal.teach(terminal.crew, "--shape", "crew", "--examples", labels)
    assert "(?P<Sailor>" in terminal.teach("--show").stdout


def test_a_journal_is_asked_about_its_lines_and_loaded(terminal):
    terminal.crew.write_text("TRIBUNAL DE JUSTIÇA\nVALE SERENO\nProcesso nº 12\nVistos.\n", encoding="utf-8")
    said = terminal.teach(terminal.crew, "--shape", "journal", answers=["2 city", "3 ip", "4", "pro"]).stdout
    assert "Kept: line 2 is city" in said
    with KnowledgeGraph(terminal.store) as kg:
        assert [row["city"] for row in kg.query("publications")] == ["VALE SERENO"]


def test_no_control_character_reaches_the_terminal(terminal):
    terminal.crew.write_text("Amos \x1b]0;title\x07 Hale and the rest of the crew of the Petrel\n")
    assert "Amos  ]0;title  Hale" in terminal.teach(terminal.crew, "--shape", "crew").stdout


def test_bad_input_gets_one_line(terminal):
    assert terminal.teach("missing.txt", status=1).stderr == "Error: missing.txt: no such file\n"
    assert not terminal.store.exists()
    terminal.teach(terminal.book)
    assert "nor such a document in the store" in terminal.teach("missing.txt", status=1).stderr
    assert "lost.ttl" in terminal.teach(terminal.book, "--shape", "lost.ttl", status=1).stderr
    assert "--json goes with --show" in terminal.teach(terminal.book, "--json", status=2).stderr
