"""The bundled readers, with no label. Each file of `samples/` is an invented page and, under a rule, its records."""

from pathlib import Path

import pytest
from lists.outlines import outline

from kgplugin import Field, ListReader, Record
from kgplugin.records import Reading

SAMPLES = {f"{path.parent.name}/{path.stem}": path for path in sorted(Path(__file__).parent.glob("samples/*/*.txt"))}
TYPESETTING = {
    "ligatures": lambda text: text.replace("fi", "ﬁ").replace("st", "ﬆ"),
    "soft hyphens": lambda text: text.replace("ar", "a\xadr").replace("ch", "c\xadh"),
    "no-break spaces": lambda text: text.replace(". ", ".\xa0"),
    "doubled spaces": lambda text: text.replace(" ", "  "),
}


def read(name, change=str):
    text, expected = SAMPLES[name].read_text("utf-8").split("\n=====\n")
    text = change(text)
    return text, ListReader.bundled(name.split("/")[0]).read(text), expected.splitlines()


@pytest.mark.parametrize("name", SAMPLES)
def test_a_page_gives_its_records_and_most_are_sure(name):
    text, reading, expected = read(name)
    assert outline(text, reading.records) == expected
    assert sum(len(record.fields) for record in reading.sure()) >= 0.91 * sum(
        len(record.fields) for record in reading.records
    )


@pytest.mark.parametrize("change", TYPESETTING.values(), ids=TYPESETTING)
@pytest.mark.parametrize("name", [name for name in SAMPLES if "style-" in name or "directory/" in name])
def test_typesetting_changes_no_fact(name, change):
    text, reading, expected = read(name, change)
    assert outline(text, reading.records) == expected


@pytest.mark.parametrize(
    ("name", "record", "path", "before", "cited"),
    [
        ("family/lead-in-field", 1, "Birth.Place", "all born in ", "Eastwick"),
        ("family/lead-in-field", 5, "Birth.Place", "all born at ", "Millbrook"),
        ("family/style-vital-records", 3, "Surname", "BIRTHS.\n\n", "GARLAND"),
        ("family/style-vital-records", 1, "Sex", "Abigail, ", "d"),
        ("family/there", 1, "Death.Place", "1. Enoch, b. at ", "Millbrook"),
        ("family/ditto-marks", 3, "Birth.Place", "1. Enoch, b. at ", "Eastwick"),
        ("directory/english-ditto", 4, "Activity", "Allen George, ", "clerk"),
    ],
)
def test_an_inferred_field_cites_the_words_that_it_follows_from(name, record, path, before, cited):
    text, reading, _ = read(name)
    (field,) = (field for field in reading.records[record].fields if field.path == path)
    assert field.inferred
    assert (field.start, text[field.start : field.end]) == (text.index(before) + len(before), cited)


def test_each_marriage_has_its_own_list_and_lead_in():
    text, reading, _ = read("family/several-marriages")
    _, first, second, third = reading.records
    assert first.list == second.list != third.list
    assert [text[slice(*record.lead_in)] for record in (second, third)] == [
        "Children by first wife:",
        "Children by Mary Cole:",
    ]


def test_an_infant_has_no_name():
    text = "7. Abel Quill, b. 1730; m. Lois Fenn. Children:\n    1. Eli, b. 1756.\n    2. Infant, b. 1758, d. young.\n"
    infant = ListReader.bundled("family").read(text).records[-1]
    assert [field.path for field in infant.fields] == ["ChildNumber", "Birth.Date"]


def test_a_lead_in_with_an_exception_gives_nothing():
    text = "7. Abel Quill, b. 1730; m. Lois Fenn.\nChildren, all born in Eastwick except Eli, born in Millbrook:\n"
    text += "    1. Eli, b. 1756.\n    2. Huldah, b. 1758.\n"
    children = ListReader.bundled("family").read(text).records[1:]
    assert [[field.path for field in child.fields] for child in children] == [["ChildNumber", "Name", "Birth.Date"]] * 2


def test_a_list_may_be_nested_far_deeper_than_a_page_is_wide():
    text = "1. Abel Quill, b. 1500. Children:\n"
    text += "".join(f"{'  ' * depth}1. Eli, b. {1500 + depth}. Children:\n" for depth in range(1, 101))
    records = ListReader.bundled("family").read(text).records
    assert [record.parent for record in records[1:]] == [record.start for record in records[:100]]


def test_a_doubtful_parent_is_guessed_and_not_asserted():
    head = Record(0, 4, "Head", (Field("Name", 0, 4),))
    child = Record(5, 8, "Child", (Field("Name", 5, 8),), parent=0, parent_confidence=0.6)
    assert [record.parent for record in Reading((head, child)).sure()] == [None, None]
    assert Reading((head, child._replace(parent_confidence=0.9))).sure()[1].parent == 0
    assert Record.from_dict(child.to_dict()) == child


@pytest.mark.parametrize("remark", ["her father died in 1999", "her mother d. 1999", "his brother died May 3, 1999"])
def test_the_death_of_a_relative_is_not_asserted(remark):
    text = f"7. Abel Quill, b. 1920; m. Lois Fenn. Children:\n    1. Carol, b. 1950; {remark}.\n    2. Paul, b. 1952.\n"
    carol = ListReader.bundled("family").read(text).sure()[1]
    assert [field.path for field in carol.fields] == ["ChildNumber", "Name", "Birth.Date"]


@pytest.mark.parametrize(("head", "offset", "lead_in"), [(0, 0, False), (2, 0, True), (2, 3, True)])
def test_a_child_that_is_taught_under_another_head_loses_the_lead_in_of_its_list(head, offset, lead_in):
    text = (
        "7. Enoch Pike, b. 1760; m. Ruth Hale.\nChildren by Ruth:\n  i. Aaron, b. 1785.\n\n"
        "8. Silas Pike, b. 1762; m. Jane Pell.\nChildren by Jane:\n  i. Lydia, b. 1790.\n"
    )
    reader = ListReader.bundled("family")
    records = reader.read(text).records
    assert records[3].lead_in
    reader.teach(text, [records[3]._replace(parent=records[head].start + offset, lead_in=None)])
    child = reader.read(text).records[3]
    assert (child.parent, child.lead_in) == (records[head].start, records[3].lead_in if lead_in else None)


def test_numbered_heads_that_are_set_alike_are_not_the_first_one_s_children():
    families = [("Asa Quill", "Ann Orr"), ("Job Tarr", "Lois Fenn"), ("Eli Vesk", "Ruth Pell")]
    text = "".join(
        f"{number}. {head}, b. 9 May 180{number}; m. 183{number}, {wife}.\n\nChildren:\n"
        f"   i. Levi, b. 183{number + 2}.\n  ii. Mary, b. 183{number + 4}.\n\n"
        for number, (head, wife) in enumerate(families, 1)
    )
    assert [record.kind for record in ListReader.bundled("family").read(text).records] == ["Head", "Child", "Child"] * 3
