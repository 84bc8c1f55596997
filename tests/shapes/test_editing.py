import pytest

from kgplugin import Field, InputError, Record, Shape, load_shape
from kgplugin.shapes import parse_shape


def test_a_form_is_built_from_nothing():
    shape = Shape.empty("crew").with_kind("Man").with_blank("Man", "Full name", required=True)
    shape = shape.with_blank("Man", "Voyage", nested=True, repeats=True).with_blank("Man", "Voyage.Port.Name")
    shape = shape.with_blank("Man", "Voyage.Date", datatype="date")
    shape = shape.with_blank("Man", "Rank", choices=["Mate", "Cook"], roles=True, repeats=True)
    assert shape.paths("Man") == ("Full name", "Voyage.Port.Name", "Voyage.Date", "Rank")
    assert shape.blank("Man", "Full name").required
    assert [shape.blank("Man", path).repeats for path in ("Voyage", "Voyage.Port", "Rank")] == [True, False, True]
    assert [*shape.blank("Man", "Rank").choices] == ["Mate", "Cook"]
    assert shape.blank("Man", "Voyage.Date").is_date
    assert parse_shape(shape.to_turtle(), "crew") == shape


def test_a_blank_is_changed_in_its_place_and_removed_without_a_trace():
    small = Shape.empty("crew").with_blank("Man", "Age").with_blank("Man", "Name")
    changed = small.with_blank("Man", "Age", datatype="integer", repeats=True)
    assert changed.paths("Man") == ("Age", "Name")
    assert changed.blank("Man", "Age").repeats
    assert small.with_blank("Man", "Voyage.Date", datatype="date").without_blank("Man", "Voyage") == small
    assert small.with_blank("Ship", "Name").without_blank("Ship", "") == small


def test_a_grown_family_shape_still_composes():
    family = load_shape("family")
    grown = family.with_blank("Child", "Death.Cause").without_blank("Child", "Burial")
    assert "Marriage.Spouse.Death.Cause" in grown.paths("Head")
    assert [path for path in grown.paths("Head") if "Cause" not in path] == [
        path for path in family.paths("Head") if "Burial" not in path
    ]
    assert grown.kinship
    assert [*grown.kinds] == ["Head", "Child"]


def test_growing_keeps_what_was_not_understood():
    shape = parse_shape(
        """@prefix : <https://example.org/> . @prefix sh: <http://www.w3.org/ns/shacl#> .
        :Ship sh:targetClass :S ; :by "Ann Reed" ; sh:property [ sh:path :z ; sh:equals :a ] , [ sh:path :a ] .""",
        "ships",
    )
    grown = shape.with_blank("Entry", "Master.Name")
    assert grown.paths("Entry") == ("z", "a", "Master.Name")
    assert grown.unknown == shape.unknown != ()
    assert "Ann Reed" in grown.to_turtle()


def test_a_shape_is_taken_from_records():
    def record(kind, *paths):
        return Record(0, 1, kind, tuple(Field(path, 0, 1) for path in paths))

    records = [
        record("Firm", "Name", "Office.Street", "Trade", "Trade"),
        record("Firm", "Office[2].Street"),
        record("Note"),
    ]
    shape = Shape.from_records(records)
    assert [*shape.kinds] == ["Firm", "Note"]
    assert [name for name, blank in shape.kinds["Firm"].blanks.items() if blank.repeats] == ["Office", "Trade"]
    assert [shape.check(record) for record in records] == [[], [], []]
    assert shape.with_records(records) is shape


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        ("Name.First", {}, "Name takes a value"),
        ("<b>", {}, "cannot name a blank"),
        ("Age", {"datatype": "number"}, "no datatype"),
        ("Age", {"datatype": "urn:a b"}, "no datatype"),
        ("Rank", {"roles": True}, "choices"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(path, options, message):
    with pytest.raises(InputError, match=message):
        load_shape("family").with_blank("Head", path, **options)
