"""Questions on a book's tree, what is withheld as impossible, and corrections that hold everywhere."""

import io

import pytest
from fixtures.books import NAMESAKES, QUILLS

from kgplugin import InputError, Queried
from kgplugin.exports import export


class Book:
    def __init__(self, kg, path, text):
        self.kg, self.path = kg, path
        self.load(text)

    def load(self, text):
        self.path.write_text(text, "utf-8")
        self.text, self.report = text, self.kg.load(self.path)
        self.graph, self.session = self.report.graph, self.kg.session(self.report.graph)

    def relate(self, one, kind, other, **options):
        return self.session.relate(kind, self.session.find(one)[0], self.session.find(other)[0], **options)

    def iri(self, words):
        start = self.text.index(words)
        return next(row.iri for row in self.kg.records(self.graph) if row.record.start <= start < row.record.end)

    def person(self, name):
        [row] = self.kg.query("people", name=name)
        return row

    def parents(self, name):
        return {row["parentName"] for row in self.kg.query("children", childName=name)}

    def asked(self, *kinds):
        return [question for question in self.kg.questions() if question.kind in kinds]

    def facts(self):
        return set(self.kg.triples(self.graph))

    def gedcom(self):
        export(self.kg, output := io.BytesIO(), "gedcom", include_living=True)
        return output.getvalue().decode().splitlines()

    def lines(self, tag):
        return [line[2:].removeprefix(f"{tag} ") for line in self.gedcom() if line[2:].startswith(f"{tag} ")]


@pytest.fixture
def opened(memory, tmp_path):
    return lambda text: Book(memory, tmp_path / "quill.txt", text)


def test_a_tie_is_asked_about_answered_and_undone(opened):
    book = opened(NAMESAKES)
    before, questions = book.facts(), book.kg.questions()
    assert [question.gain for question in questions] == sorted((question.gain for question in questions), reverse=True)
    question = next(asked for asked in book.asked("same") if "It would connect 4 people." in asked.wording)
    assert question.wording.startswith("Is this Asa Quill that Asa?")
    assert [NAMESAKES[start:end] for start, end in question.spans] == ["Asa Quill", "Asa"]
    with pytest.raises(InputError, match="True or False"):
        book.kg.answer(question, [])

    assert book.kg.answer(question, True).step.words.startswith("joined “Asa Quill")
    father = "Enoch Quill" if question.other[0] < NAMESAKES.index("Abel") else "Abel Quill"
    assert father in book.parents("Asa Quill")
    assert question.spans not in [asked.spans for asked in book.kg.questions()]
    book.session.undo()
    assert (book.facts(), book.kg.questions()) == (before, questions)

    book.kg.answer(question, False)
    assert father not in book.parents("Asa Quill")
    assert question.spans not in [asked.spans for asked in book.kg.questions()]


def test_the_questions_of_two_books_are_ranked_together(opened, tmp_path):
    book = opened(NAMESAKES)
    (tmp_path / "other.txt").write_text(QUILLS.replace("4 Oct. 1772.", "4 Oct. 1772; d. 1727."))
    graphs, questions = {book.graph, book.kg.load(tmp_path / "other.txt").graph}, book.kg.questions()
    assert {question.graph for question in questions} == graphs
    assert [question.gain for question in questions] == sorted((question.gain for question in questions), reverse=True)


def test_a_move_holds_in_a_better_text(opened):
    book = opened(QUILLS.replace("Nancy", "Naney").replace("Enoch", "Enoeh"))
    book.relate("Naney", "parent", "Enoeh")
    book.load("THE QUILLS OF EASTWICK\n\n" + QUILLS)
    assert (book.report.state, book.report.stranded) == ("replaced", ())
    assert "Enoch Quill" in book.parents("Nancy") and "Abel Penrose" not in book.parents("Nancy")
    book.session.undo()
    assert book.parents("Nancy") == {"Abel Penrose", "Patience Ashby"}


def test_the_last_word_on_a_tie_holds_however_it_was_given(opened):
    book = opened(QUILLS)
    listed, head = book.session.find("Asa")
    assert listed.person == head.person
    book.session.relate("different", listed, head)
    assert len({named.person for named in book.session.find("Asa")}) == 2
    book.kg.correct("same", head.mention, listed.mention)
    assert len({named.person for named in book.session.find("Asa")}) == 1

    book.relate("Nancy", "parent", "Enoch")
    book.kg.correct("move", book.iri("Nancy"), book.iri("Abel"))
    assert book.parents("Nancy") == {"Abel Penrose", "Patience Ashby"}
    book.relate("Nancy", "not parent", "Patience")
    assert book.parents("Nancy") == {"Abel Penrose"}


def test_the_report_says_how_the_tree_stands(opened):
    book = opened(QUILLS)
    assert book.report.standing[:4] == (12, 2, 8, 2)
    assert str(book.report.standing).startswith("12 people in 2 separate trees, 66% in the largest. 2 entries have no")
    assert book.kg.load(book.path).standing == book.report.standing
    book.relate("Nancy", "parent", "Enoch")
    assert book.kg.entry(book.graph).standing[:3] == (12, 2, 9)


@pytest.mark.parametrize(
    ("printed", "misprinted", "date", "problem"),
    [
        ("4 Oct. 1772.", "4 Oct. 1772; d. 1727.", "1727", "born in 1772 and died in 1727"),
        ("m. 1795", "m. 1759", "1759", "born in 1770 and married in 1759"),
        ("June 1810", "June 1910", "3 June 1910", "born in 1741 and died in 1910"),
    ],
)
def test_an_impossible_date_is_a_question_and_no_fact(opened, printed, misprinted, date, problem):
    book = opened(QUILLS.replace(printed, misprinted))
    [question] = book.asked("date")
    assert book.text[question.start : question.end] == date and problem in question.wording
    assert not any(line.upper() == date.upper() for line in book.lines("DATE"))
    assert [(row["problem"], row["printed"]) for row in book.kg.query("implausible")] == [(problem, date)]
    assert problem in book.kg.review(book.graph)[0].problems[0]
    assert book.kg.validate() == []

    book.kg.answer(question, False)
    assert book.asked("date") == book.kg.query("implausible") == []
    book.session.undo()
    with pytest.raises(InputError, match="the right date"):
        book.kg.answer(question, "perhaps")
    book.kg.answer(question, "1790")
    assert "1790" in book.lines("DATE") and book.asked("date") == []


def test_a_date_that_the_user_vouches_for_puts_the_other_in_doubt(opened):
    book = opened(QUILLS.replace("4 Oct. 1772.", "4 Oct. 1772; d. 1770."))
    book.kg.answer(book.asked("date")[0], True)
    assert (book.person("Huldah")["birth"], book.person("Huldah")["death"]) == (None, "1770")
    assert [book.text[question.start : question.end] for question in book.asked("date")] == ["4 Oct. 1772"]
    book.kg.correct("value", book.iri("Eli"), path="Name", value="Elias")
    assert book.person("Huldah")["death"] == "1770"


@pytest.mark.parametrize("life", ["b. 4 Oct. 1742; d. 2 Feb. 1742", "b. about 1772; d. 1771", "b. 1772; d. after 1760"])
def test_old_style_and_vague_dates_do_not_clash(opened, life):
    book = opened(f"1. Enoch Quill, {life}; m. Dorcas Hale.\n\nChildren:\n   i. Asa.\n  ii. Huldah.\n")
    assert book.person("Enoch Quill")["birth"] and book.person("Enoch Quill")["death"]


def test_a_list_under_the_wrong_head_loses_its_tie_and_keeps_its_dates(opened):
    book = opened(QUILLS.replace("2 Oct. 1771", "2 Oct. 1871").replace("5 June 1773", "5 June 1873"))
    assert book.parents("Eli") == set() and book.person("Eli")["birth"] == "1871-10-02"
    assert any(question.wording.startswith("Is Eli a child of Abel Penrose?") for question in book.asked("parent"))


@pytest.mark.parametrize(
    ("one", "kind", "other", "objection"),
    [
        ("Eli", "parent", "Asa", "born in 1771"),
        ("Silas", "same", "Enoch", "Silas descends from Enoch Quill"),
        ("Abel", "same", "Huldah", "Abel Penrose was born in 1742, and Huldah was born in 1772"),
        ("Abel", "same", "Patience", "is married to"),
    ],
)
def test_an_impossible_join_or_move_is_queried(opened, one, kind, other, objection):
    book = opened(QUILLS)
    before = book.facts()
    with pytest.raises(Queried, match=objection):
        book.relate(one, kind, other)
    assert (book.facts(), book.session.history()) == (before, [])
    book.relate(one, kind, other, force=True)
    assert book.facts() != before
    assert not [row for row in book.kg.query("descendants") if row["ancestor"] == row["descendant"]]
    born = {row["person"]: int(row["birth"][:4]) for row in book.kg.query("people") if row["birth"]}
    ties = [(born.get(row["parent"], 0), born.get(row["child"], 9999)) for row in book.kg.query("children")]
    assert all(child - parent >= 13 for parent, child in ties)


def test_correct_is_queried_too_and_can_be_forced(opened):
    book = opened(QUILLS)
    with pytest.raises(Queried, match="born in 1771"):
        book.kg.correct("move", book.iri("Eli"), book.iri("Asa Quill"))
    book.kg.correct("move", book.iri("Eli"), book.iri("Asa Quill"), force=True)
    assert "Asa Quill" in book.parents("Eli") and book.asked("date")
    with pytest.raises(InputError, match="nobody is their own ancestor"):
        book.kg.correct("parent", book.iri("Enoch"), book.iri("Silas"), force=True)


@pytest.mark.parametrize("record", ["Asa, b.", "Asa Quill, b."])
@pytest.mark.parametrize("name", ["Asa Quilter", "Al Quill", "Jonathan Edwards Quill"])
def test_a_corrected_name_is_the_name_everywhere(opened, record, name):
    book = opened(QUILLS)
    book.kg.correct("value", book.iri(record), path="Name", value=name)
    given, _, surname = name.rpartition(" ")
    assert book.parents(name) == {"Enoch Quill", "Dorcas Hale"}
    assert name in book.parents("Silas")
    assert book.person(name)["surname"] == book.person("Silas")["surname"] == surname
    names = book.lines("NAME")
    assert f"{given} /{surname}/" in names and "Asa /Quill/" not in names


def test_the_later_of_two_corrected_names_holds(opened):
    book = opened(QUILLS)
    for record, name in (("Asa, b.", "Al Quill"), ("Asa Quill, b.", "Abner Quill"), ("Asa, b.", "Amos Quill")):
        book.kg.correct("value", book.iri(record), path="Name", value=name)
        assert book.parents("Silas") == {name, "Mercy Oakes"}


def test_a_spouse_is_renamed_by_her_own_iri(opened):
    book = opened(QUILLS)
    book.kg.correct("value", book.person("Mercy Oakes")["person"], path="Name", value="Mary Noakes")
    assert book.parents("Silas") == {"Asa Quill", "Mary Noakes"}


REGISTER = """\
BIRTHS

ASHBY.
Amos, s. Eli and Ruth, May 2, 1741.
Mary, d. Eli and Ruth, June 9, 1743.

CONCLUSION.
Silas, s. Abel and Nancy, Oct. 4, 1750.
Huldah, d. Abel and Nancy, Jan. 1, 1752.
"""


def test_a_surname_follows_the_heading_that_it_was_taken_from(opened):
    book = opened(REGISTER)
    heading = book.iri("CONCLUSION")

    def surnames():
        return {book.person(name)["surname"] for name in ("Silas", "Huldah")}

    assert surnames() == {"Conclusion"}
    book.kg.correct("value", heading, path="Name", value="CONKLIN")
    assert surnames() == {"Conklin"}
    book.kg.correct("delete", heading)
    assert {row["surname"] for row in book.kg.query("people")} == {"Ashby", None}


def test_a_hedge_shows_wherever_its_tie_does(opened):
    book = opened(QUILLS.replace("i. Asa, b.", "i. Asa (adopted), b.").replace("1795, Mercy", "1795, perhaps Mercy"))

    def hedges(query, column, **bind):
        return {row[column]: row["hedge"] for row in book.kg.query(query, **bind) if row["hedge"]}

    assert hedges("children", "childName") == {"Asa Quill": "adopted"}
    assert hedges("descendants", "descendantName", ancestorName="Enoch Quill").keys() == {
        "Asa Quill",
        "Silas",
        "Tabitha",
    }
    assert hedges("ancestors", "ancestorName", descendantName="Silas") == {"Enoch Quill": "adopted"}
    assert hedges("siblings", "siblingName", name="Huldah") == {"Asa Quill": "adopted"}
    assert hedges("spouses", "spouseName", name="Asa Quill") == {"Mercy Oakes": "perhaps"}
    assert hedges("family", "relation", name="Asa Quill") == {
        "parent": "adopted",
        "sibling": "adopted",
        "spouse": "perhaps",
    }
    assert book.lines("PEDI") == ["adopted"]
    assert 'Of the marriage, the source says "perhaps".' in book.lines("NOTE")


@pytest.mark.parametrize(
    ("lead_in", "hedge"), [("Children, probably:", "probably"), ("Children (perhaps others):", None)]
)
def test_a_lead_in_may_hedge_its_whole_list(opened, lead_in, hedge):
    book = opened(QUILLS.replace("Children:\n   i. Eli", f"{lead_in}\n   i. Eli"))
    assert {row["hedge"] for row in book.kg.query("children", parentName="Abel Penrose")} == {hedge}
