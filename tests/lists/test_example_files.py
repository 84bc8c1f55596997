import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lists.outlines import outline, values

from kgplugin import Field, InputError, ListReader, Record, load_shape
from kgplugin.examples import Example
from kgplugin.lists import read_examples
from kgplugin.lists.labels.inline import parse_labelled

TEXT = "1. Enoch, b. 1785.\n2. Ruth, b. 1787.\n"
ENOCH = Record(0, 18, "Child", (Field("Name", 3, 8), Field("Birth.Date", 13, 17)))


@pytest.fixture
def read(tmp_path):
    (tmp_path / "book.txt").write_text(TEXT)

    def read(content, **options):
        (path := tmp_path / ("book.jsonl" if "{" in content else "book.labels")).write_text(
            content, **{"encoding": "utf-8", **options}
        )
        return read_examples(path, load_shape("family"))

    return read


def line(**changes):
    return json.dumps(ENOCH.to_dict() | changes)


def field(**changes):
    return line(fields=[{"path": "Name", "start": 3, "end": 8} | changes])


def exported(**changes):
    return json.dumps(json.loads(Example.of(TEXT, [ENOCH]).to_json()) | changes)


@pytest.mark.parametrize(
    "content",
    [
        f"\n{line()}\n\n",
        exported(),
        "<Child>1. <Name>Enoch</Name>, b. <Birth.Date>1785</Birth.Date>.</Child>\n2. Ruth, b. 1787.\n",
        "<child>1. <name>Enoch</name>,<Birth> b. <Date>1785</Date></Birth>.</child>\n2. Ruth, b. 1787.\n",
    ],
)
@pytest.mark.parametrize("saved", [{}, {"encoding": "utf-16", "newline": "\r\n"}])
def test_every_form_gives_the_same_example(read, content, saved):
    assert read(content, **saved) == [Example.of(TEXT, [ENOCH])]


def test_fields_alone_make_a_record_of_their_line_and_paths_may_be_short(read):
    (example,) = read(
        "<Name>Ann</Name>, dau. of <Parent.Name>Levi</Parent.Name> and\n"
        "   <Parent.Name>Ruth</Parent.Name>; m. <Spouse.Name>John Pell</Spouse.Name>.\n<Name>Amos</Name>.\n"
    )
    assert [values(example.passage, record) for record in example.records] == [
        {"Name": "Ann", "Parent.Name": "Levi", "Parent[2].Name": "Ruth", "Marriage.Spouse.Name": "John Pell"},
        {"Name": "Amos"},
    ]


def test_labelled_text_teaches_a_reader(read):
    examples = read("<Child><Name>Ann</Name>, conf. <Baptism.Date>1799</Baptism.Date>.</Child>\nAmos, conf. 1801.\n")
    text = examples[0].passage
    assert outline(text, ListReader(load_shape("family"), examples).read(text).records) == [
        "Child: Name = Ann | Baptism.Date = 1799",
        "Child: Name = Amos | Baptism.Date = 1801",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Enoch, b. 1785.", "no labelled record"),
        (f"{line()}\n{{oops", "line 2: not JSON"),
        (f"{line()}\n[1, 2]", "line 2: a record needs start, end and fields"),
        ('{"start": 0}', "line 1: a record needs start, end and fields"),
        (line(end=99), "line 1: the record has the span 0-99, and the text has 37 characters"),
        (line(start="0"), "line 1: the record has the span"),
        (line(kind="Ship"), "line 1: .*Ship"),
        (line(parent="Enoch"), "line 1: .*parent"),
        (field(path="Nmae"), "line 1: .*Nmae"),
        (field(path="Marriage[x].Date"), r"line 1: .*Marriage\[x\]"),
        (field(start=22, end=26), "line 1: Name at 22-26 is outside its record"),
        (field(start=2, end=3), "line 1: Name at 2-3 is blank"),
        (exported(format=99), "line 1: an example has format 99"),
        (exported(passage="1. En"), "line 1: the example labels 0-18, and its passage is 0-5"),
        (exported(within=[30, 90]), "line 1: the example labels 0-90, and its passage is 0-37"),
        ("\n<Name>Enoch, b. 1785.", "line 2: <Name> is never closed"),
        ("<Name>Enoch</Birth>", "line 1: </Birth> does not fit: </Name> should come first"),
        ("Enoch</Name>", "line 1: </Name> does not fit: nothing is open"),
        ("\n\n<Nmae>Enoch</Nmae>", "line 3: .*Nmae"),
    ],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(read, content, cause):
    with pytest.raises(InputError, match=rf"book\.\w+: {cause}") as error:
        read(content)
    assert "\n" not in str(error.value)


def test_records_without_their_text_name_the_missing_file(read, tmp_path):
    (tmp_path / "book.txt").unlink()
    with pytest.raises(InputError, match=r"book\.txt"):
        read(line())


PLAIN = st.text(st.characters(exclude_characters="<"), max_size=8)
FIELDS = st.tuples(PLAIN, st.sampled_from(["Name", "Birth.Date", "Parent[2].Name"]), PLAIN.map(str.strip).filter(bool))


@given(st.lists(st.tuples(PLAIN, st.lists(FIELDS, min_size=1, max_size=4)), max_size=4))
def test_labelled_text_gives_back_its_text_and_its_values(rows):
    labelled = "".join(
        f"{prose}<C>{''.join(f'{gap}<{path}>{value}</{path}>' for gap, path, value in fields)}</C>"
        for prose, fields in rows
    )
    text, records = parse_labelled(labelled, ["C"])
    assert text == "".join(prose + "".join(gap + value for gap, _, value in fields) for prose, fields in rows)
    assert [[(field.path, text[field.start : field.end]) for field in record.fields] for record in records] == [
        [field[1:] for field in fields] for _, fields in rows
    ]
