"""What was taught on one document serves for others."""

import pytest
from lists.outlines import taught, values

from kgplugin import Field, InputError, KnowledgeGraph, Record, Shape, load_shape
from kgplugin.examples import Example
from kgplugin.lists import Repository
from kgplugin.lists.labels.inline import parse_labelled

SOLD = """\
<Entry><Ship>Petrel</Ship>, <Tons>240</Tons> tons; sold <Sold>1821</Sold>.</Entry>
Osprey, 310 tons; sold 1824.
"""
MASTERS = """\
<Entry><Ship>Curlew</Ship>, <Tons>185</Tons> tons; master <Master>Silas Crane</Master>.</Entry>
Gannet, 275 tons; master Levi Frome.
"""
LEASES = """\
<Entry>Lease of <Acres>14</Acres> acres to <Tenant>Ruth Ash</Tenant></Entry>
Lease of 30 acres to Levi Budd
"""
BOTH = """\
Heron, 150 tons; master John Pell; sold 1841.
Tern, 95 tons; master Moses Webb; sold 1842.
Plover, 420 tons; sold 1836.
"""
JOINED = [
    {"Ship": "Heron", "Tons": "150", "Master": "John Pell", "Sold": "1841"},
    {"Ship": "Tern", "Tons": "95", "Master": "Moses Webb", "Sold": "1842"},
    {"Ship": "Plover", "Tons": "420", "Sold": "1836"},
]


def examples_of(*pages):
    return [Example.of(*parse_labelled(page, ["Entry", "Child"])) for page in pages]


def repository(*pages):
    examples = examples_of(*pages)
    return Repository(Shape.from_records([record for example in examples for record in example.records]), examples)


def facts(reading):
    records = reading.sure()
    ties = {(record.start, record.parent) for record in records if record.parent is not None}
    return ties | {(record.start, *field[:3]) for record in records for field in record.fields}


def test_the_wrapper_that_fits_reads_a_new_document():
    text = "Heron, 150 tons; sold 1841.\nTern, 95 tons; sold 1842.\n"
    assert [values(text, record) for record in repository(LEASES, SOLD).read(text).sure()] == [
        {"Ship": "Heron", "Tons": "150", "Sold": "1841"},
        {"Ship": "Tern", "Tons": "95", "Sold": "1842"},
    ]


def test_wrappers_are_joined_in_pieces_where_no_one_fits():
    assert [values(BOTH, record) for record in repository(SOLD, LEASES, MASTERS).read(BOTH).sure()] == JOINED


def test_each_list_of_a_document_gets_its_own_wrapper():
    text = "Heron, 150 tons; sold 1841.\nTern, 95 tons; sold 1842.\n\nLease of 9 acres to Ann Webb\n"
    assert [values(text, record) for record in repository(SOLD, LEASES).read(text).sure()][1:] == [
        {"Ship": "Tern", "Tons": "95", "Sold": "1842"},
        {"Acres": "9", "Tenant": "Ann Webb"},
    ]


def test_an_answer_about_the_document_outranks_other_documents():
    reader, start = repository(SOLD, MASTERS), BOTH.index("Plover")
    reader.teach(BOTH, [], within=(start, len(BOTH)))
    assert [values(BOTH, record)["Ship"] for record in reader.read(BOTH).sure()] == ["Heron", "Tern"]


def test_an_answer_adds_a_field_to_another_document_s_wrapper():
    reader, start = repository(SOLD), BOTH.index("John Pell")
    reader.teach(BOTH, [Record(start, start + 9, "Entry", (Field("Captain", start, start + 9),))], (start, start + 9))
    assert [values(BOTH, record) for record in reader.read(BOTH).records] == [
        {path.replace("Master", "Captain"): value for path, value in row.items()} for row in JOINED
    ]


@pytest.mark.parametrize("book", ["ely-ocr", "stephens", "auburn-ocr"])
def test_teaching_one_book_changes_no_sure_fact_of_another(corpus, book):
    contrary = "".join(
        f"<Child><ChildNumber>{number}</ChildNumber>. <Name>{name}</Name>, b. <Burial.Date>178{number}</Burial.Date>, "
        f"d. <Baptism.Date>179{number}</Baptism.Date>.</Child>\n"
        for number, name in enumerate(["Enoch", "Ruth", "Aaron", "Lydia"], 1)
    )
    harmless = "<Child><Name>Enoch</Name>, b. <Birth.Date>1785</Birth.Date>; <Occupation>whaler</Occupation>.</Child>"
    text, shape = (corpus / "families" / f"{book}.txt").read_text("utf-8"), load_shape("family")
    before = facts(Repository(shape, []).read(text))
    assert len(before) > 50
    assert facts(Repository(shape, examples_of(contrary, harmless)).read(text)) >= before


def test_a_store_keeps_what_was_taught_for_the_next_document(tmp_path):
    (tmp_path / "both.txt").write_text(BOTH)
    kept = repository(SOLD, MASTERS)
    with KnowledgeGraph(tmp_path / "ships.kg") as store:
        store.teach(kept.shape, kept.examples)
    with KnowledgeGraph(tmp_path / "ships.kg") as store:
        report = store.load(tmp_path / "both.txt", kept.shape.name)
        assert [values(BOTH, record) for record in store.reading(report.graph).sure()] == JOINED
        assert set(store.examples()) == set(kept.examples)


def test_an_example_is_shared_as_a_versioned_line():
    (example,) = taught(SOLD)[1].examples
    assert Example.from_json(example.to_json()) == example
    with pytest.raises(InputError, match="format 99, newer than"):
        Example.from_json(example.to_json().replace('"format": 1', '"format": 99'))
