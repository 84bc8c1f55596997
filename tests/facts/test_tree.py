"""A genealogy comes out as one tree, however it is printed, and what is doubtful becomes a question."""

from random import Random

import pytest
from fixtures.marks import labelled

from kgplugin import Document, ListReader, facts, load_shape
from kgplugin.facts import Decision, Guesses
from kgplugin.facts.kinship import Assembler
from kgplugin.facts.kinship.ties import Ruling
from kgplugin.records import Reading
from kgplugin.training.trees.build import build
from kgplugin.training.trees.misreading import misread
from kgplugin.training.trees.printing import Printer

FAMILY = load_shape("family")
TWO_BRANCHES = """
{Number:1}. {Name:JOSIAH THORN} m. {Marriage.Spouse.Name:Abigail Penrose}.

  {Number:2}. {Name:Caleb}.
  {Number:3}. {Name:Amos}.

{Number:2}. {Name:CALEB THORN} (Josiah) m. {Marriage.Spouse.Name:Hannah Whitlock}.

  {Number:4}. {Name:John}.
  {Number:5}. {Name:Ruth}.

{Number:3}. {Name:AMOS THORN} (Josiah) m. {Marriage.Spouse.Name:Lois Oakes}.

  {Number:6}. {Name:John}.
  {Number:7}. {Name:Mercy}.

"""
GRANDCHILDREN = " m. {Marriage.Spouse.Name:Ann Bell}.\n\n  {Number:8}. {Name:Silas}.\n  {Number:9}. {Name:Levi}.\n"


class Book:
    """A marked text, as a reader might have guessed it."""

    def __init__(self, graph_of_records, marked, change=list, settled=()):
        self.text, records = labelled(marked, ("Head", "Child"))
        self._graph_of, self._guesses = graph_of_records, Guesses(change(records), settled)
        self.decide()

    def decide(self, *decisions):
        sure = Reading(tuple(self._guesses.records)).sure()
        self.graph = self._graph_of(Document(self.text), "family", sure, decisions=decisions, guesses=self._guesses)
        self.doubts = self.graph.made.doubts

    def line(self, name):
        """The first names of the ancestors, without their spouses, from the parent up."""
        rows = [row for row in self.graph.query("children") if "Spouse" not in row["parent"]]
        person, line = next((row["child"] for row in rows if row["childName"] == name), None), []
        while row := next((row for row in rows if row["child"] == person), None):
            person = row["parent"]
            line.append(row["parentName"].split()[0].title())
        return line


@pytest.fixture
def book(graph_of_records):
    return lambda *arguments, **options: Book(graph_of_records, *arguments, **options)


@pytest.mark.parametrize(
    "head",
    [
        "{Number:4}. {Name:JOHN THORN}",
        "{Name:JOHN THORN} (4)",
        "{Name:JOHN THORN} (Caleb, Josiah)",
        "{Name:JOHN THORN} (Josiah, Caleb)",
        "{Name:JOHN THORN}, son of {Parent.Name:Caleb} and {Parent[2].Name:Hannah},",
        "{Number:4}. {Name:JAN THORN}",
    ],
)
def test_a_head_is_told_from_his_cousin(book, head):
    family = book(TWO_BRANCHES + head + GRANDCHILDREN)
    assert family.line("Silas")[1:] == ["Caleb", "Josiah"]
    assert sum("Parent" not in mention for mention in family.graph.made.same) == 3


def test_a_head_whose_name_was_misread_keeps_its_place(book):
    head = "{Number:4}. {Name:Jxfl THORN} (Caleb, Josiah)"
    assert book(TWO_BRANCHES + head + GRANDCHILDREN).line("Silas")[1:] == ["Caleb", "Josiah"]


def test_a_doubtful_name_is_asserted_where_the_tree_bears_it_out(book):
    def doubtful(records):
        return [
            record._replace(fields=tuple(field._replace(confidence=0.4) for field in record.fields))
            if record.kind == "Head" and record.start > 5
            else record
            for record in records
        ]

    assert book(TWO_BRANCHES, doubtful).line("Mercy") == ["Amos", "Josiah"]


LIFE = """THE THORN FAMILY.

JOSIAH THORN, the ancestor of this family, came to Hull about 1650. He bought land of Peter Gale, and built a mill.

Josiah was often a selectman, and his will was proved in 1699. His children were:

{Number:1}. {Name:Caleb}, b. {Birth.Date:1652}.
{Number:2}. {Name:Amos}, b. {Birth.Date:1655}.
"""


def as_children(records):
    return [record._replace(kind="Child", list=0) for record in records]


def test_the_founder_is_found_in_prose(book):
    found = book(LIFE, as_children)
    assert found.line("Amos") == ["Josiah"]
    assert "JOSIAH THORN" in found.graph.column("provenance", "value")
    assert found.graph.about("Peter Gale") == found.graph.violations() == []


def test_nobody_is_found_where_a_user_has_had_the_last_word(book):
    assert book(LIFE, as_children, settled=[(0, LIFE.index("{"))]).line("Amos") == []


def test_a_doubtful_tie_is_asked_and_the_answer_holds(book):
    unsure = book(TWO_BRANCHES + "{Name:JOHN THORN}" + GRANDCHILDREN)
    doubt = unsure.doubts[0]
    assert [unsure.text[start:end] for start, end in doubt.spans] == ["JOHN THORN", "John"]
    assert (doubt.kind, doubt.people) == ("same", 3)
    father = "Caleb" if doubt.spans[1][0] < unsure.text.index("AMOS") else "Amos"

    unsure.decide(Decision(*doubt.mentions, True))
    assert unsure.line("Silas") == ["John", father, "Josiah"]
    unsure.decide(Decision(*doubt.mentions, True), Decision(*doubt.mentions, False))
    assert unsure.line("Silas")[1:2] != [father]
    assert doubt.spans not in [other.spans for other in unsure.doubts]


def test_a_user_can_give_and_refuse_a_parent_by_the_spans_of_the_names(book):
    family = book(TWO_BRANCHES + "{Name:EZRA THORN}" + GRANDCHILDREN)

    def span(name):
        start = family.text.index(name)
        return facts.Naming().span_iri(family.graph.document.hash, start, start + len(name))

    family.decide(
        Decision(span("EZRA"), span("CALEB"), True, "parent"), Decision(span("Mercy"), span("AMOS"), False, "parent")
    )
    assert family.line("Silas") == ["Ezra", "Caleb", "Josiah"]
    assert family.line("Mercy")[:1] != ["Amos"]
    family.decide(Decision(span("JOSIAH"), span("Ruth"), True, "parent"))
    assert family.line("Ruth") == ["Caleb", "Josiah"]  # no cycle


def test_a_parent_one_year_older_is_not_asserted(book):
    marked = "{Name:Caleb Winnow}, b. {Birth.Date:1820}.\n  {Name:Seth Orrin}, b. {Birth.Date:1821}.\n"
    assert (
        book(marked, lambda records: [records[0], records[1]._replace(parent_confidence=0.8)]).line("Seth Orrin") == []
    )


def test_a_granddaughter_is_no_child(book):
    assert book("{Name:Amos Thorn} left a granddaughter,\n  {Name:Ruth}.").line("Ruth") == []
    assert book("{Name:Ruth Hale}, granddaughter of {Parent.Name:Amos Thorn}.").line("Ruth Hale") == []


@pytest.mark.parametrize("seed", range(2000, 2006))
def test_a_badly_read_book_gives_a_forest_and_doubts_in_order(seed):
    text = Printer(seed).book("invented", 40).text
    guesses = misread(ListReader.bundled("family").read(text).records, Random(seed))
    tree = Assembler(text, FAMILY, guesses).tree(Reading(tuple(guesses.records)).sure(), guesses)
    keys = {str(record.start) for record in tree.records}
    above = {str(record.start): str(record.parent) for record in tree.records if record.parent is not None}
    for child, earlier in (above | tree.parents | tree.same).items():
        assert {child, earlier} <= keys and int(earlier) < int(child)
    assert [doubt.gain for doubt in tree.doubts] == sorted((doubt.gain for doubt in tree.doubts), reverse=True)


def test_the_fit_is_repeatable_and_learns_that_names_agree():
    weights = build([], invented=4)
    assert weights == build([], invented=4)
    assert weights.features["head same"]["first name=same"] > weights.features["head same"].get(
        "first name=different", 0
    )


def test_a_list_after_children_who_were_named_in_passing_is_the_head_s(book):
    family = book(
        "{Name:JOSIAH THORN} came over in 1640 with two children,\n  {Name:Caleb} and\n  {Name:Amos}.\n\nChildren:\n\n"
        "    {ChildNumber:1}. {Name:Silas}.\n    {ChildNumber:2}. {Name:Levi}.\n",
        lambda records: [record._replace(parent_confidence=0.8) for record in records],
    )
    asked = [[family.text[start:end] for start, end in doubt.spans] for doubt in family.doubts]
    assert family.line("Levi") == ["Josiah"] or ["Silas", "JOSIAH THORN"] in asked
    assert "Amos" not in family.line("Levi")


def test_a_yes_to_a_tie_that_is_asserted_changes_no_other():
    for seed in range(6):
        text = Printer(seed).book("", 60).text
        guesses = Guesses(ListReader.bundled("family").read(text).records)
        sure = Reading(tuple(guesses.records)).sure()
        before = Assembler(text, FAMILY, guesses).tree(sure, guesses)
        for doubt in [doubt for doubt in before.doubts if doubt.asserted][:3]:
            after = Assembler(text, FAMILY, guesses).tree(sure, guesses, [Ruling(*doubt.spans, True, doubt.kind)])
            assert before.same.items() <= after.same.items()
            assert before.parents.keys() <= after.parents.keys() | after.same.keys()
