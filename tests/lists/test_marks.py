"""Marks are set aside before reading and stay out of values. Generations and lineages are kept."""

import random

import pytest

from kgplugin import KnowledgeGraph, ListReader, Record
from kgplugin.lists.tokens.marks import marks_in
from kgplugin.lists.tokens.word_table import words_of
from kgplugin.records import Field
from kgplugin.shapes import load_shape

FAMILY = """\
12. SILAS<3> VAN TEW (Moses<2>, Henry<1>), b. 4 May 1741; d. 1802; m. 1765, Ruth Gorse. Children:
    i. Enoch<4>, b. 1766.
    ii. Lydia<4>, b. 1768.

13. JOHN<3> VAN TEW (Moses<2>, Henry<1>), b. 9 June 1744; m. 1770, Alice Pell. Children:
    i. Simon<4>, b. 1771.
    ii. Hester<4>, b. 1773.
"""
PREFIXES = "PREFIX sdo: <https://schema.org/> PREFIX kg: <https://w3id.org/kgplugin#> "
STYLES = {"caret": "^{}", "braces": "^{{{}}}", "glued": "{}", "spaced": " {}", "raised": None}


def printed(style):
    text = FAMILY
    for number in range(1, 5):
        text = text.replace(f"<{number}>", "⁰¹²³⁴"[number] if style is None else style.format(number))
    return text


def read(text, reader=None):
    records = (reader or ListReader.bundled("family")).read(text).records
    return [{field.path: field.value or text[field.start : field.end] for field in record.fields} for record in records]


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
def test_a_generation_is_a_field_and_no_part_of_the_name(style):
    people = read(printed(style))
    assert [(person["Name"], person["Generation"]) for person in people[:3]] == [
        ("SILAS VAN TEW", "3"),
        ("Enoch", "4"),
        ("Lydia", "4"),
    ]
    assert people[0]["Lineage"] == "Moses^2, Henry^1"


def test_the_facts_have_the_bare_name_and_cite_what_is_printed(tmp_path):
    (tmp_path / "tew.txt").write_text(text := printed("^{}"), "utf-8")
    kg = KnowledgeGraph(tmp_path / "store")
    kg.load(tmp_path / "tew.txt")
    [row] = kg.query(
        PREFIXES + 'SELECT * { ?silas sdo:name "SILAS VAN TEW" ; kg:generation ?number ; kg:lineage ?lineage }'
    )
    assert (row["number"], row["lineage"]) == (3, "Moses^2, Henry^1")
    cited = {text[fact["start"] : fact["end"]] for fact in kg.query("provenance") if fact["subject"] == row["silas"]}
    assert "SILAS^3 VAN TEW" in cited


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("_Ruth_ Gorse", "Ruth Gorse"),
        ("Ruth* Gorse†", "Ruth Gorse"),
        ("Ruth[12] Gorse", "Ruth Gorse"),
        ("Eliz[abeth] Gorse", "Elizabeth Gorse"),
        ("Ruth [sic] Gorse", "Ruth Gorse"),
        ("Ruth³Gorse", "Ruth Gorse"),
        ("M^{rs} Ruth Gorse", "Mrs Ruth Gorse"),
    ],
)
def test_a_mark_stays_out_of_a_value(name, value):
    assert read(printed("").replace("Ruth Gorse", name))[0]["Marriage.Spouse.Name"] == value


@pytest.mark.parametrize(
    "text",
    [
        "Danie1 Tew, born Apri1 1701, and Jame5 Tew, died Nov3, 1702",
        "He married Mary 3 May 1701, and had by Mary 3 sons",
        "Born 1701. Children: 1 John 2 Mary 3 Ruth",
        "SMITH JOHN 3 MAIN ST",
        "Tew,* 4 May 1701, died 3 Feb. 1762[3]",
        "[12] A plot of 120 m² in file_name_2, worth 10^6",
    ],
)
def test_what_only_looks_like_a_mark_stays(text):
    assert marks_in(text) == []


@pytest.mark.parametrize("bracket", ["(Peggy)", "(Salem, Mass.)", "(of Hull)"])
def test_other_brackets_are_no_lineage(bracket):
    assert "Lineage" not in read(printed("").replace("(Moses, Henry)", bracket))[0]


def test_words_are_described_as_if_the_marks_were_not_there():
    plain = printed("")
    expected, chance = words_of(plain), random.Random(4)
    columns = [name for name in expected.dtype.names if name not in ("start", "end", "tail", "generation")]
    names = [word for word in expected[1:-1] if plain[word["start"] : word["end"]].istitle() and word["length"] > 4]
    for _ in range(30):
        text = plain
        for word in sorted(chance.sample(names, 4), key=lambda word: -word["start"]):
            marked = chance.choice(["_{}_", "{}^7", "{}⁷", "{}[3]", "{} [sic]"]).format(
                text[word["start"] : word["end"]]
            )
            text = text[: word["start"]] + marked + text[word["end"] :]
        words = words_of(text)
        assert (words[columns] == expected[columns]).all()
        assert [text[start:end] for start, end in words[["start", "end"]].tolist()] == [
            plain[start:end] for start, end in expected[["start", "end"]].tolist()
        ]


def test_any_mix_of_signs_keeps_words_in_order():
    chance, parts = (
        random.Random(5),
        [*"^{}_=*†[]³3 \n,.(", "John", "TEW", "1701", "born", "sic", ",, ", "May ", " bur."],
    )
    for _ in range(300):
        text = "".join(chance.choices(parts, k=chance.randrange(30)))
        words = words_of(text)
        assert (words["start"][1:] >= (words["end"] + words["tail"])[:-1]).all()
        assert words["end"][-1] == len(text)
        ListReader.bundled("family").read(text)


@pytest.mark.parametrize(
    ("path", "label"),
    [("Name", "Enoch"), ("Name", "Enoch^4"), ("Name", "Enoch^4,"), ("Birth.Date", "b. 1766"), ("Birth.Date", " 1766")],
)
def test_an_answer_that_is_a_little_off_changes_nothing(path, label):
    text, reader = printed("^{}"), ListReader.bundled("family")
    span = text.index(label), text.index(label) + len(label)
    reader.teach(text, [Record(*span, "Child", (Field(path, *span),))], within=span)
    assert read(text, reader) == read(text)


def test_a_shape_without_the_blanks_gets_only_the_bare_names():
    shape = load_shape("family")
    for path in ("Generation", "Lineage"):
        shape = shape.without_blank("Head", path)
    first = read(printed("^{}"), ListReader(shape))[0]
    assert first["Name"] == "SILAS VAN TEW"
    assert not {"Generation", "Lineage"} & first.keys()
