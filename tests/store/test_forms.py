"""Changing a form that has been taught with."""

import pytest

from kgplugin import Field, InputError, Record, Shape
from kgplugin.examples import Example

CREW = """\
1. Amos Hale, aged 24, of Eastwick.
2. Caleb Oakes, aged 6 mos, of Millbrook.
3. Silas Dunmore, aged 19, of Eastwick.
4. Josiah Ash, aged 44, of Ashby.
"""


@pytest.fixture
def crew(memory, tmp_path):
    """A session in which the first two sailors are filled in."""
    (file := tmp_path / "crew.txt").write_text(CREW)
    shape = Shape.empty("crew").with_blank("Sailor", "Nmae").with_blank("Sailor", "Age", datatype="integer")
    session = memory.session(memory.load(file, shape.with_blank("Sailor", "Home.Town"), keep_empty=True).graph)
    for line, values in enumerate((("Amos Hale", "24", "Eastwick"), ("Caleb Oakes", "6 mos", "Millbrook"))):
        spans = [(CREW.index(words), CREW.index(words) + len(words)) for words in values]
        fields = tuple(Field(path, *span) for path, span in zip(("Nmae", "Age", "Home.Town"), spans, strict=True))
        session.teach(Example.of(CREW, [Record(CREW.index(f"{line + 1}. "), fields[-1].end, "Sailor", fields)]))
    return session


def values(session, index=0):
    fields = session.kg.records(session.graph)[index].record.fields
    return {field.path: field.value or CREW[field.start : field.end] for field in fields}


def test_examples_and_corrections_follow_a_renaming_and_its_undoing(crew):
    kg = crew.kg
    kg.correct("value", kg.records(crew.graph)[0].iri, path="Home.Town", value="East Wick")
    undone = kg.correct("value", kg.records(crew.graph)[0].iri, path="Nmae", value="Amos Hail")
    crew.undo()
    before = set(kg.triples(crew.graph))
    steps = [crew.change("Sailor", "Nmae", "Name"), crew.change("Sailor", "Home", "Port (last)")]
    steps.append(crew.change("Sailor", name="Hand"))
    assert steps[0].step.words == "renamed Nmae to Name"
    crew.redo(undone.id)
    assert values(crew) == {"Name": "Amos Hail", "Age": "24", "Port (last).Town": "East Wick"}
    assert [stored.record.kind for stored in kg.records(crew.graph)] == ["Hand"] * 4
    assert kg.validate() == [] and "nmae" not in crew.shape().to_turtle()
    for step in [undone, *(outcome.step for outcome in steps)]:
        crew.undo(step.id)
    assert set(kg.triples(crew.graph)) == before


def test_a_renaming_reaches_the_other_documents_of_the_form(crew, tmp_path):
    (other := tmp_path / "other.txt").write_text("1. Eli Quill, aged 30, of Saltby.\n2. Asa Moss, aged 9, of Ford.\n")
    graph = crew.kg.load(other, "crew").graph
    crew.kg.correct("value", crew.kg.records(graph)[0].iri, path="Age", value="31")
    crew.change("Sailor", "Age", "Years")
    assert [field.value for field in crew.kg.records(graph)[0].record.fields if field.path == "Years"] == ["31"]


def test_a_blank_takes_something_else_and_keeps_its_other_options(crew):
    assert [*crew.misfits()] == [("Age", CREW.index("6 mos"))]
    assert "'6 mos'" in crew.kg.review(crew.graph)[1].problems[0]
    crew.change("Sailor", "Age", required=False, repeats=True)
    assert crew.misfits()
    crew.change("Sailor", "Age", datatype="string")
    assert (values(crew, 1)["Age"], crew.misfits(), crew.shape().blank("Sailor", "Age").repeats) == ("6 mos", {}, True)
    crew.undo()
    assert "Age" not in values(crew, 1)


def test_a_removed_blank_leaves_the_records_and_comes_back_with_its_labels(crew):
    crew.kg.correct("check", crew.kg.records(crew.graph)[0].iri)
    removal = crew.remove("Sailor", "Home").step
    first = crew.reading().records[0]
    assert [field.path for field in first.fields] == ["Nmae", "Age"]
    assert not any("Home" in str(item.record) + str(item.problems) for item in crew.kg.review(crew.graph))
    crew.teach(Example.of(CREW, [first]))
    crew.undo()
    crew.change("Sailor", "Nmae", "Home")
    assert values(crew) == {"Home": "Amos Hale", "Age": "24"}
    crew.undo()
    crew.undo(removal.id)
    assert values(crew)["Home.Town"] == "Eastwick"


def test_a_removed_kind_is_no_longer_read(crew):
    crew.add("Cook")
    crew.remove("Sailor")
    assert crew.reading().records == ()
    crew.undo()
    assert len(crew.reading().records) == 4


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda session: session.remove("Child"), "reads nothing without Child"),
        (lambda session: session.change("Child", "Occupation", "Trade"), "knows Occupation by this name"),
        (lambda session: session.change("Child", "Marriage", datatype="date"), "holds other blanks"),
        (lambda session: session.add("Child", "occupation"), "has Occupation already"),
        (lambda session: session.change("Child", "Ship", "Boat"), "no Ship"),
    ],
)
def test_an_edit_that_would_break_the_form_is_refused(memory, book, edit, message):
    session = memory.session(memory.load(book).graph)
    with pytest.raises(InputError, match=message):
        edit(session)
    assert session.history() == []


def test_a_blank_that_was_added_to_a_shared_form_is_renamed_on_every_path(memory, book):
    session = memory.session(memory.load(book).graph)
    session.add("Head", "Birth.Hour (about)")
    memory.correct("value", memory.records(session.graph)[0].iri, path="Marriage.Spouse.Birth.Hour (about)", value="6")
    session.change("Child", "Birth.Hour (about)", "Time")
    assert "Marriage.Spouse.Birth.Time" in [field.path for field in memory.records(session.graph)[0].record.fields]


def test_a_form_is_removed_with_all_that_was_taught_once_no_document_has_it(crew):
    kg = crew.kg
    kg.correct("check", kg.records(crew.graph)[0].iri)
    with pytest.raises(InputError, match="remove that document first"):
        kg.drop_shape("crew")
    kg.drop(crew.graph)
    kg.drop_shape("crew")
    assert (kg.shapes(), kg.lessons(), kg.corrections()) == ([], [], [])
