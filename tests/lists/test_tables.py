"""Tables are lists, and what is printed once holds for the records below."""

import pytest
from lists.outlines import outline, taught, values

from kgplugin import Field, ListReader, Record, Shape
from kgplugin.lists.labels.inline import parse_labelled

HEADS = "Name                 Age   Trade         Origin\n"
FIRST = (
    "<Entry><Name>Amos Hale</Name>            <Age>24</Age>    "
    "<Trade>Cooper</Trade>        <Origin>Eastwick</Origin></Entry>\n"
)
ROWS = f"""\
Ruth Ash             31    Spinner       Millbrook
Caleb Oakes          45                  Harbury
Lydia Pell                 Servant       Wexcombe
Silas Crane          19    Smith
Henry Budd           52    Farmer        Harbury
\f{HEADS}\
Moses Webb           28    Joiner        Eastwick
Edith Dale           36                  Millbrook
Owen Carr            40    Miller        Harbury
"""


def rows_of(text, records):
    return [" / ".join(values(text, record).get(path, "") for path in HEADS.split()) for record in records]


def field(text, path, words, after="", **more):
    start = text.index(words, text.index(after))
    return Field(path, start, start + len(words), **more)


def line(text, words, *fields, kind="Entry"):
    start = text.rfind("\n", 0, text.index(words)) + 1
    return Record(start, text.index("\n", start), kind, fields)


def test_an_empty_cell_does_not_pull_the_next_one_left_and_heads_are_no_record():
    text, reader = taught(HEADS + FIRST + ROWS)
    assert rows_of(text, reader.read(text).records)[1:] == [
        "Ruth Ash / 31 / Spinner / Millbrook",
        "Caleb Oakes / 45 /  / Harbury",
        "Lydia Pell /  / Servant / Wexcombe",
        "Silas Crane / 19 / Smith / ",
        "Henry Budd / 52 / Farmer / Harbury",
        "Moses Webb / 28 / Joiner / Eastwick",
        "Edith Dale / 36 /  / Millbrook",
        "Owen Carr / 40 / Miller / Harbury",
    ]


@pytest.mark.parametrize("rule", [" | ", "\t"])
def test_cells_may_be_parted_by_rules_or_tabs_alone(rule):
    rows = [
        "<Entry><Name>Amos Hale</Name>;<Age>24</Age>;<Trade>Cooper</Trade>;<Origin>Eastwick</Origin></Entry>",
        *("Ruth Ash;31;Spinner;Millbrook", "Caleb Oakes;45;;Harbury", "Lydia Pell;;Servant;Wexcombe"),
        *("Henry Budd;52;Farmer;Harbury", "Owen Carr;40;Miller;Harbury"),
    ]
    text, reader = taught("\n".join(rows).replace(";", rule) + "\n")
    assert rows_of(text, reader.read(text).records)[1:] == [row.replace(";", " / ") for row in rows[1:]]


def test_a_wrapped_cell_is_one_value():
    wrapped = "Levi Frome           33    Maker of      Wexcombe\n                           sails\n"
    text, reader = taught(HEADS + FIRST + wrapped + ROWS)
    assert rows_of(text, reader.read(text).records)[1:3] == [
        "Levi Frome / 33 / Maker of sails / Wexcombe",
        "Ruth Ash / 31 / Spinner / Millbrook",
    ]


@pytest.mark.parametrize("mark", ['"', "do.", "Ditto", "„"])
def test_a_ditto_mark_cites_the_value_above(mark):
    dittos = f"Levi Frome           33    {mark:14}Wexcombe\nAnn Lee              17    {mark:14}{mark}\n"
    text, reader = taught(HEADS + FIRST + dittos + ROWS)
    assert outline(text, reader.read(text).records)[1:3] == [
        "Entry: Name = Levi Frome | Age = 33 | Trade ~ Cooper | Origin = Wexcombe",
        "Entry: Name = Ann Lee | Age = 17 | Trade ~ Cooper | Origin ~ Wexcombe",
    ]


SHIPS = """\
Ship Petrel.
Amos Hale, aged 24, M, cooper.
Ruth Ash, aged 31, F, spinner.
Caleb Oakes, aged 45, M, smith.

Ship Osprey.
Lydia Pell, aged 19, F, servant.
Henry Budd, aged 52, M, farmer.

Ship Morning Star.
Edith Dale, aged 36, F, weaver.
Owen Carr, aged 40, X, miller.
"""
AMOS = field(SHIPS, "Name", "Amos Hale"), field(SHIPS, "Age", "24"), field(SHIPS, "Trade", "cooper")


def column(text, records, path):
    return [values(text, record).get(path) for record in records]


def test_a_heading_holds_for_the_records_below_it():
    reader = ListReader()
    reader.teach(SHIPS, [line(SHIPS, "Amos", *AMOS, field(SHIPS, "Ship", "Petrel", inferred=True))])
    assert column(SHIPS, reader.read(SHIPS).records, "Ship") == ["Petrel"] * 3 + ["Osprey"] * 2 + ["Morning Star"] * 2


def test_a_choice_is_learned_and_a_spelling_that_is_none_is_asked_about():
    example = line(SHIPS, "Amos", *AMOS)
    reader = ListReader(Shape.from_records([example]).with_blank("Entry", "Sex", choices=["Male", "Female"]))
    reader.teach(SHIPS, [example._replace(fields=(*AMOS, field(SHIPS, "Sex", "M", "24", inferred=True, value="Male")))])
    reading = reader.read(SHIPS)
    people = [record for record in reading.sure() if "Age" in values(SHIPS, record)]
    assert column(SHIPS, people, "Sex") == ["Male", "Female", "Male", "Female", "Male", "Female", None]
    assert "X" in [SHIPS[question.start : question.end] for question in reading.questions]


def test_a_choice_may_follow_from_a_word_in_another_field():
    text = "Mrs. Ann Lee, 40 acres.\nAmos Hale, 12 acres.\nMrs. Ruth Ash, 31 acres.\n"
    sex, reader = field(text, "Sex", "Mrs.", inferred=True, value="Female"), ListReader()
    reader.teach(text, [line(text, "Ann", field(text, "Name", "Mrs. Ann Lee"), field(text, "Acres", "40"), sex)])
    assert column(text, reader.read(text).records, "Sex") == ["Female", None, "Female"]


ROLL = "{}, 12 acres.\nAsh, Caleb, 40 acres.\n—— Ruth, 7 acres.\n—— Levi, 31 acres.\nBudd, Henry, 9 acres.\n"


@pytest.mark.parametrize(
    ("first", "path", "expected"),
    [
        ("<Surname>Ames</Surname>, <Given>John</Given>", "Surname", ["Ames", "Ash", "Ash", "Ash", "Budd"]),
        ("<Name>Ames, John</Name>", "Name", ["Ames, John", "Ash, Caleb", "Ash, Ruth", "Ash, Levi", "Budd, Henry"]),
    ],
)
def test_a_dash_stands_for_the_surname_above(first, path, expected):
    labelled = "<Entry>" + ROLL.format(first).replace("12 acres.", "<Acres>12</Acres> acres.</Entry>")
    text, reader = taught(labelled, shape=Shape.from_records(parse_labelled(labelled, ["Entry"])[1]))
    assert column(text, reader.read(text).records, path) == expected


def test_the_questions_run_out_only_when_no_line_or_word_is_passed_over():
    odd = "Levi Frome (drowned)  33   Cooper        Wexcombe\nTotal of this page\n"
    text, reader = taught(HEADS + FIRST + odd + ROWS)
    asked = []
    while questions := reader.read(text).questions:
        start, end, guess = questions[0][:3]
        asked.append(text[start:end])
        assert len(asked) < 25
        reader.teach(text, [guess] if guess else [], within=(start, end))
    assert any("drowned" in words for words in asked)
    assert any("Total" in words for words in asked)


def test_to_accept_every_guess_loses_no_ditto_heading_or_wrapped_cell():
    rows = 'Levi Frome           33    Maker of      "\n                           sails\n'
    labelled = f"{HEADS}Ship Petrel.\n{FIRST}{rows}Ann Lee              17    do.           do.\nShip Osprey.\n{ROWS}"
    text, (example,) = parse_labelled(labelled, ["Entry"])
    example = example._replace(fields=(*example.fields, field(text, "Ship", "Petrel", inferred=True)))
    reader = ListReader(Shape.from_records([example]))
    reader.teach(text, [example])
    before = reader.read(text).records
    ann = "Entry: Name = Ann Lee | Age = 17 | Trade ~ Maker of sails | Origin ~ Eastwick | Ship ~ Petrel"
    assert outline(text, before)[2] == ann
    while questions := reader.read(text).questions:
        start, end, guess = questions[0][:3]
        reader.teach(text, [guess] if guess else [], within=(start, end))
    assert [values(text, record) for record in reader.read(text).sure()] == [values(text, record) for record in before]


MUSTER = """\
              SERGEANTS.                       |
  [1] Amos Hale                  12 May,  1809 |
  [2] Caleb Wexcombe Oakes,       3 June, 1810 |Corp., 4 Aug. 1806
      junior                                   |
  [3] Silas Thornbury Dunmore    21 Oct.  1811 |Corp., 9 Feb. 1808
              CORPORALS.                       |
  [4] Henry Budd                  7 Mar.  1812 |Drummer, 1 May, 1807
  [5] Bartholomew Underhill      30 Nov.  1812 |
              DRUMMERS.                        |
  [6] Owen Carr                  15 Jan.  1813 |Fifer, 2 Dec. 1811
  [7] Moses Webb                 19 July, 1814 |
"""


def test_a_row_is_one_record_and_a_centred_heading_is_no_part_of_the_cell_above():
    rank, reader = field(MUSTER, "Rank", "SERGEANTS", inferred=True), ListReader()
    name, date = field(MUSTER, "Name", "Amos Hale"), field(MUSTER, "Date", "12 May,  1809")
    reader.teach(MUSTER, [line(MUSTER, "Amos", name, date, rank)])
    assert outline(MUSTER, reader.read(MUSTER).records)[1:] == [
        "Entry: Name = Caleb Wexcombe Oakes, junior | Date = 3 June, 1810 | Rank ~ SERGEANTS",
        "Entry: Name = Silas Thornbury Dunmore | Date = 21 Oct. 1811 | Rank ~ SERGEANTS",
        "Entry: Name = Henry Budd | Date = 7 Mar. 1812 | Rank ~ CORPORALS",
        "Entry: Name = Bartholomew Underhill | Date = 30 Nov. 1812 | Rank ~ CORPORALS",
        "Entry: Name = Owen Carr | Date = 15 Jan. 1813 | Rank ~ DRUMMERS",
        "Entry: Name = Moses Webb | Date = 19 July, 1814 | Rank ~ DRUMMERS",
    ]


def test_a_row_has_two_records_if_the_example_is_half_of_one():
    text, reader = taught(
        "<Entry><Name>Amos Hale</Name>      <Acres>24</Acres></Entry>      Owen Carr      40\n"
        "Ruth Ash       31      Edith Dale     36\n"
        "Caleb Oakes    45      Moses Webb     28\n"
        "Lydia Pell     12      Henry Budd     52\n"
    )
    first_column = [("Amos Hale", "24"), ("Ruth Ash", "31"), ("Caleb Oakes", "45"), ("Lydia Pell", "12")]
    assert {*first_column} <= {tuple(values(text, record).values()) for record in reader.read(text).sure()}
    name, acres = field(text, "Name", "Owen Carr"), field(text, "Acres", "40")
    reader.teach(text, [Record(name.start, acres.end, "Entry", (name, acres))], within=(name.start, acres.end))
    assert column(text, reader.read(text).records, "Acres") == ["24", "40", "31", "36", "45", "28", "12", "52"]
