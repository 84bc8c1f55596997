"""One example and the page's own regularity settle where the records are, and how far each value runs."""

import textwrap

import pytest
from lists.outlines import taught, values

from kgplugin import Field, ListReader, Record, Shape

GIFTS = [
    ("Ames, Lydia", "a silver cup with two handles, made for the first minister of the parish", "1791"),
    ("Ash, Caleb", "an oak chest", "1802"),
    ("Bell, Owen", "a map of the common fields, drawn before the enclosure and coloured by hand", "1788"),
    ("Budd, Henry", "two brass candlesticks", "1815"),
    ("Carr, Edith", "the log of a whaling voyage to the southern ocean, with sketches of the islands", "1833"),
    ("Crane, Silas", "a sampler", "1799"),
    ("Dale, Ruth", "a clock in a walnut case, which stood in the hall of the old tavern until the fire", "1840"),
    ("Frome, Levi", "a pair of pistols, and a flask for powder", "1812"),
]
PATHS = "Donor", "Gift", "Year"


def set_out(width=200, indents=("", ""), between="\n", numbered=False):
    """The gifts in some layout, with the first labelled."""
    written = [f"{f'{at}. ' * numbered}{{}}: {{}}, {{}}.".format(*gift) for at, gift in enumerate(GIFTS, 1)]
    first, *rest = map(textwrap.TextWrapper(width, *indents).fill, written)
    before, _, after = first.partition("Ames, Lydia: ")
    gift = after.removesuffix("1791.").rstrip()[:-1]
    gap = after[len(gift) : -len("1791.")]
    example = f"{before.lstrip()}<Donor>Ames, Lydia</Donor>: <Gift>{gift}</Gift>{gap}<Year>1791</Year>."
    return "GIFTS TO THE SOCIETY.\n\n" + between.join([f"{indents[0]}<Entry>{example}</Entry>", *rest]) + "\n"


@pytest.mark.parametrize(
    "layout",
    [
        pytest.param({}, id="one a line"),
        pytest.param({"width": 44, "indents": ("", "    ")}, id="hanging indents"),
        pytest.param({"width": 44, "indents": ("   ", "")}, id="indented paragraphs"),
        pytest.param({"width": 44, "between": "\n\n"}, id="spaced paragraphs"),
        pytest.param({"width": 44, "numbered": True}, id="running numbers"),
        pytest.param({"width": 44}, id="alphabetical order alone"),
    ],
)
def test_every_record_is_found_and_no_long_value_is_cut_short(layout):
    text, reader = taught(set_out(**layout))
    assert [tuple(map(values(text, record).get, PATHS)) for record in reader.read(text).records] == GIFTS


def test_records_may_run_on_between_semicolons():
    jurors = [("Caleb Oakes", "smith"), ("Henry Budd", "farmer"), ("Owen Carr", None), ("Levi T. Frome", "miller")]
    jurors += [("Silas Crane", "inn keeper"), ("Moses Webb", "joiner")]
    rest = textwrap.fill("; ".join(", ".join(filter(None, juror)) for juror in jurors), 48)
    text, reader = taught(f"The jury were: <Entry><Name>Amos Hale</Name>, <Trade>cooper</Trade></Entry>;\n{rest}.\n")
    found = [values(text, record) for record in reader.read(text).records[1:]]
    assert [(juror["Name"], juror.get("Trade")) for juror in found] == jurors


@pytest.mark.parametrize(("repeats", "most"), [(False, 1), (True, 2)])
def test_a_value_comes_no_more_often_than_the_shape_allows(repeats, most):
    text = "Amos Hale, cooper, 1801.\nRuth Ash, spinner, 1803.\nLevi Frome, smith, 1804, 1809.\nAnn Lee, dyer, 1811.\n"
    example = Record(0, 24, "Entry", (Field("Name", 0, 9), Field("Trade", 11, 17)))
    reader = ListReader(Shape.from_records([example]).with_blank("Entry", "Year", repeats=repeats))
    reader.teach(text, [example._replace(fields=(*example.fields, Field("Year", 19, 23)))])
    reader.teach(text, [Record(69, 73, "Entry", (Field("Year", 69, 73),))], within=(69, 73))
    reading = reader.read(text)
    assert sum(field.path.startswith("Year") for field in reading.records[2].fields) == most
    assert repeats or "1809" in [text[question.start : question.end] for question in reading.questions]


def test_where_two_steps_may_repeat_the_index_goes_where_the_example_has_it():
    shape = Shape.from_records([Record(0, 9, "Entry", (Field("Name", 0, 3), Field("Voyage[2].Year", 5, 9)))])
    text, reader = taught(
        "<Entry><Name>Petrel</Name>, sailed <Voyage.Year>1801</Voyage.Year>, <Voyage[2].Year>1804</Voyage[2].Year>."
        "</Entry>\nOsprey, sailed 1802, 1806.\nHeron, sailed 1803, 1805, 1809.\n",
        shape=shape.with_blank("Entry", "Voyage.Year", repeats=True),
    )
    heron = {"Name": "Heron", "Voyage.Year": "1803", "Voyage[2].Year": "1805", "Voyage[3].Year": "1809"}
    assert values(text, reader.read(text).records[-1]) == heron


def test_notes_between_the_records_give_no_fact():
    notes = (
        "\nNote 1. The cup was lost for some years, and was found by Moses Webb, of Harbury,\n"
        "in 1822. His son sold it back to the parish. It has been mended twice.\n\n"
        "Note 2. The chest is said to have come from Wexcombe. Nothing is known of its maker,\n"
        "who may have been Abel Quill. The lock is modern.\n\n"
    )
    text, reader = taught(set_out().replace("Budd, Henry", notes + "Budd, Henry") + notes)
    assert [values(text, record).get("Donor") for record in reader.read(text).sure()] == [gift[0] for gift in GIFTS]
