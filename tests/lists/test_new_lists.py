"""One labelled record teaches a kind of list that no bundled reader knows."""

import pytest
from lists.outlines import outline, taught, values

from kgplugin import Field, InputError, ListReader, Record

WRECKS = """\
<Entry><Ship>Petrel</Ship>, <Tons>240</Tons> tons; master <Master>Amos Hale</Master>; lost <Year>1821</Year>.</Entry>
Osprey, 310 tons; master Caleb Oakes; lost 1824.
Curlew, 185 tons; master Silas Crane; lost 1830.
{}
Plover, 420 tons; master Henry Budd; lost 1836.
"""
GANNET = {"Ship": "Gannet", "Tons": "275", "Master": "Levi Frome", "Year": "1833"}


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        pytest.param("GANNET, 275a tons; master Levi Frome; lost 1833.",
                     {"Ship": "GANNET", "Tons": "275a"}, id="class"),
        pytest.param("Gannet. 275 tous; rnaster Levi Frome; lost l833.", {"Year": "l833"}, id="confusion"),
        pytest.param("Io, 9 tons; master Bartholomew Ash; lost 1833.",
                     {"Ship": "Io", "Tons": "9", "Master": "Bartholomew Ash"}, id="length"),
        pytest.param("Morning Star, 275 tons; master Frome; lost 1833.",
                     {"Ship": "Morning Star", "Master": "Frome"}, id="word count"),
        pytest.param("Gannet, 275 tons; lost 1833.", {"Master": None}, id="deletion"),
        pytest.param("Gannet, 275 tons (rebuilt after a fire); master Levi Frome; lost 1833.", {}, id="insertion"),
        pytest.param("Star of the Sea (a prize); rnaster Levi T. Frome; lost l833.",
                     {"Ship": "Star of the Sea", "Tons": None, "Master": "Levi T. Frome", "Year": "l833"}, id="all"),
    ],
)  # fmt: skip
def test_a_record_may_differ_from_the_example_by_any_operators(line, changes):
    text, reader = taught(WRECKS.format(line))
    records = reader.read(text).records
    assert [text[record.start : record.end] for record in records] == text.splitlines()
    assert values(text, records[3]) == {path: value for path, value in (GANNET | changes).items() if value}
    assert values(text, records[4]) == {"Ship": "Plover", "Tons": "420", "Master": "Henry Budd", "Year": "1836"}


def test_records_are_found_in_running_text_and_in_another_document():
    _, reader = taught(WRECKS.format("Gannet, 275 tons; master Levi Frome; lost 1833."))
    text = (
        "LOSSES ON THE NORTH SHORE.\n\n"
        "The winter gales were the worst that the port had known, and few owners were insured.\n\n"
        "Heron, 150 tons; master John Pell; lost 1841.\n"
        "Tern, 95 tons; master Moses\n  Webb; lost 1842.\n\n"
        "No other vessel was lost until the light was built on the outer ledge.\n"
    )
    assert outline(text, reader.read(text).sure()) == [
        "Entry: Ship = Heron | Tons = 150 | Master = John Pell | Year = 1841",
        "Entry: Ship = Tern | Tons = 95 | Master = Moses Webb | Year = 1842",
    ]


def test_a_list_may_run_on_in_a_paragraph():
    text, reader = taught(
        "The prizes went to <Entry><Who>Ann Lee</Who> (<Crop>barley</Crop>, <Bushels>40</Bushels> bu.)</Entry>; "
        "Amos Hale (oats, 52 bu.); Ruth Ash (rye, 31 bu.); Levi Budd (wheat, 28 bu.).\n"
    )
    assert [values(text, record) for record in reader.read(text).sure()][1:] == [
        {"Who": "Amos Hale", "Crop": "oats", "Bushels": "52"},
        {"Who": "Ruth Ash", "Crop": "rye", "Bushels": "31"},
        {"Who": "Levi Budd", "Crop": "wheat", "Bushels": "28"},
    ]


def test_one_record_of_each_kind_teaches_which_is_listed_under_which():
    text = (
        "Brig Petrel, of 240 tons.\n  Amos Hale, aged 24.\n  Caleb Oakes, aged 31.\n"
        "Brig Osprey, of 310 tons.\n  Silas Crane, aged 19.\n  Levi Frome, aged 45.\n"
    )
    reader = ListReader()
    ship = Record(0, 25, "Ship", (Field("Name", 5, 11), Field("Tons", 16, 19)))
    reader.teach(text, [ship, Record(28, 47, "Hand", (Field("Name", 28, 37), Field("Age", 44, 46)), parent=0)])
    assert outline(text, reader.read(text).records) == [
        "Ship: Name = Petrel | Tons = 240",
        "  Hand: Name = Amos Hale | Age = 24",
        "  Hand: Name = Caleb Oakes | Age = 31",
        "Ship: Name = Osprey | Tons = 310",
        "  Hand: Name = Silas Crane | Age = 19",
        "  Hand: Name = Levi Frome | Age = 45",
    ]


def test_two_kinds_may_be_mixed_in_one_list():
    text, reader = taught(
        "<Sale>Sold <Lot>14</Lot> acres to <Buyer>Amos Hale</Buyer>.</Sale>\n"
        "<Lease><Tenant>Ruth Ash</Tenant>, tenant for <Term>7</Term> years.</Lease>\n"
        "Levi Budd, tenant for 21 years.\nSold 30 acres to Caleb Oakes.\nAnn Webb, tenant for 3 years.\n",
        "Sale",
        "Lease",
    )
    assert outline(text, reader.read(text).records)[2:] == [
        "Lease: Tenant = Levi Budd | Term = 21",
        "Sale: Lot = 30 | Buyer = Caleb Oakes",
        "Lease: Tenant = Ann Webb | Term = 3",
    ]


def test_a_family_list_is_read_in_the_user_s_own_names():
    text, reader = taught(
        "<Entry><No>1</No>. <Who>Enoch</Who>, b. <Born>1785</Born>.</Entry>\n"
        "2. Ruth Hale, b. May 6, 1787, d. 1790.\n3. Aaron, born 1790.\n"
    )
    reading = reader.read(text)
    assert outline(text, reading.records)[1:] == [
        "Entry: No = 2 | Who = Ruth Hale | Born = May 6, 1787",
        "Entry: No = 3 | Who = Aaron | Born = 1790",
    ]
    assert reading.questions[0].start == text.index("1790")


def test_a_reader_that_knows_nothing_reads_nothing():
    reading = ListReader().read("1. Enoch, b. 1785.\n")
    assert (reading.records, reading.questions) == ((), ())


@pytest.mark.parametrize(
    ("records", "within", "message"),
    [
        ([Record(0, 99, "Entry")], None, "the record has the span 0-99, and the text has 15 characters"),
        ([Record(0, 5, "Entry", (Field("Born", 10, 14),))], None, "Born at 10-14 is outside its record"),
        ([Record(0, 15, "Entry", (Field("Name", 0, 5), Field("Born", 3, 8)))], None, "overlaps another field"),
        ([], (7, 7), "the answer has the span 7-7"),
    ],
)
def test_an_example_that_does_not_fit_its_text_is_refused(records, within, message):
    reader = ListReader()
    with pytest.raises(InputError, match=message):
        reader.teach("Enoch, b. 1785.", records, within)
    assert reader.examples == []


PEWS = """\
Pew 1: Ann Ames, baker, paid 12 shillings.
Pew 2: Lucy Bell, milliner, paid 7 shillings.
Pew 3: Owen Carr, smith, paid 45 shillings.
Pew 4: Edith Dale, weaver, paid 8 shillings.
"""


@pytest.mark.parametrize("start", [0, PEWS.index("Ann")], ids=["whole line", "values only"])
def test_names_may_have_spaces_and_a_record_may_leave_out_the_ends_of_its_line(start):
    spans = {"Holder's name": "Ann Ames", "His trade": "baker", "2nd rent?": "12"}
    fields = tuple(Field(path, PEWS.index(value), PEWS.index(value) + len(value)) for path, value in spans.items())
    reader = ListReader()
    reader.teach(PEWS, [Record(start, fields[-1].end, "Pew holder", fields)])
    assert [values(PEWS, record) for record in reader.read(PEWS).sure()][1:] == [
        dict(zip(spans, row, strict=True))
        for row in (("Lucy Bell", "milliner", "7"), ("Owen Carr", "smith", "45"), ("Edith Dale", "weaver", "8"))
    ]
