import pickle
from dataclasses import replace

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplugin import Document, Field, InputError, Record, facts, load_shape
from kgplugin.documents import Page, Source, clean, open_document

BIRTH = "https://schema.org/birthDate"


@pytest.mark.parametrize("name", ["ely-ocr", "stephens-ocr", "horton", "franssen-ocr", "auburn"])
def test_a_book_conforms_and_each_fact_cites_its_printed_value(excerpt, corpus, name):
    book = excerpt(f"families/{name}")
    rows = book.query("provenance")
    assert len(rows) == book.made.facts > 0.93 * sum(len(record.fields) for record in book.records)
    for row in rows:
        page = book.document.page_at(row["start"])
        assert row["value"] == clean(book.document.text[row["start"] : row["end"]])
        assert row["page"] == (page and page.number)
    assert book.made.refused == ()
    assert book.made.quads <= 7 * len(rows)
    assert book.violations() == []
    pico = load_shape(corpus / "shapes/pico/pico_shacl.ttl")
    titled = facts.graph_of(replace(book.document, source=Source("A title")), book.shape, book.records)
    assert facts.validate(titled.nquads, pico, warnings=True) == []


def test_a_source_with_no_title_draws_one_warning_from_pico(graph, corpus):
    pico = load_shape(corpus / "shapes/pico/pico_shacl.ttl")
    [warning] = facts.validate(graph("{Name:Ann Hale}").made.nquads, pico, warnings=True)
    assert (warning.severity, warning.property) == ("Warning", "https://schema.org/name")


def test_a_directory_conforms(excerpt):
    directory = excerpt("directories/didot-1851a", "directory")
    assert len({row["entry"] for row in directory.query("entries")}) > 0.99 * len(directory.records)
    assert directory.violations() == []


def test_validation_finds_a_fault(graph):
    book = graph("{Name:Ann Hale}")
    [person] = book.column("people", "person")
    [violation] = facts.validate(
        book.made.nquads + f'<{person}> <https://schema.org/name> "Lois" <urn:g> .'.encode(), book.shape
    )[:1]
    assert violation[:2] == (person, "https://schema.org/name")


def test_values_are_cleaned_and_dates_are_typed(graph):
    book = graph("{Name:Abi-|gail  Hale}, b. {Birth.Date:abt.|July 1745}, d. {Death.Date:June, 181}")
    [abigail] = book.about("Abigail Hale")
    assert (abigail["birthDate"], abigail["birthYear"], abigail["birthQualifier"]) == ("1745-07", 1745, "about")
    assert b'"1745-07"^^<http://www.w3.org/2001/XMLSchema#gYearMonth>' in book.made.nquads
    assert (abigail["deathDate"], abigail.get("deathYear")) == ("June, 181", None)
    assert book.column("provenance", "value", property=BIRTH) == ["abt. July 1745"]


def test_each_of_several_values_has_its_own_span(graph):
    book = graph("{Name:Ann}, of {Residence:Kent} and {Residence[2]:York}, again {Residence:Kent}")
    rows = book.query("provenance", property="https://schema.org/homeLocation")
    assert sorted((row["start"], row["value"]) for row in rows) == [(8, "Kent"), (17, "York"), (29, "Kent")]


def test_a_correction_keeps_both_values_and_a_hedge_stays(graph):
    def corrected(records):
        name, birth = records[0].fields
        return [records[0]._replace(fields=(name, birth._replace(value="1788", corrected_by="Ann", hedge="probably")))]

    book = graph("{Name:Levi}, b. probably {Birth.Date:1738}", change=corrected)
    [row] = book.query("provenance", property=BIRTH)
    assert (row["value"], row["corrected"], row["hedge"]) == ("1738", "1788", "probably")
    assert book.about("Levi")[0]["birthYear"] == 1788
    assert b'correctedBy> "Ann"' in book.made.nquads


def test_a_name_completed_by_a_ditto_mark_is_written_as_inferred(graph):
    def completed(records):
        return [records[0]._replace(fields=(records[0].fields[0]._replace(value="Hale Ann", inferred=True),))]

    book = graph('{Name:" Ann}', "directory", ["Entry"], completed)
    assert book.column("entries", "name") == book.column("inferences", "value") == ["Hale Ann"]


def test_a_value_that_does_not_fit_costs_only_itself(graph):
    book = graph("{Name:Ann} {Birth.Date:1770} {Birth.Date:1771} {Sex:?} {Shoe:9} {Parent[3].Name:Levi} {Marriage:x}")
    assert [refusal.field.path for refusal in book.made.refused] == [
        "Birth.Date",
        "Sex",
        "Shoe",
        "Parent[3].Name",
        "Marriage",
    ]
    assert book.column("provenance", "value") == ["1770", "Ann"]
    assert book.violations() == []


def test_a_record_of_an_unknown_kind_is_reported(graph):
    [refusal] = graph("{Name:Ann}", kinds=["Ship"]).made.refused
    assert str(refusal) == "characters 0-3: shape family has no record kind Ship: it has Head, Child"


def test_an_unnamed_child_is_kept(graph):
    book = graph("{Name:Amos Thorn}\n  A son, b. {Birth.Date:1770}")
    assert book.column("children", "childName") == ["N.N."]


def test_the_same_input_gives_the_same_bytes_in_another_process(excerpt):
    book = excerpt("families/franssen")
    document, shape, records = pickle.loads(pickle.dumps((book.document, book.shape, book.records)))
    assert pickle.loads(pickle.dumps(facts.graph_of(document, shape, reversed(records)))) == book.made


PATHS = ["Name", "Number", "Sex", "Surname", "Birth.Date", "Death.Date", "Parent.Name", "Parent[2].Name", "Residence"]
PATHS += ["Marriage.Date", "Marriage.Spouse.Name", "Marriage[2].Spouse.Name", "Parent.Marriage.Spouse.Name"]
WORDS = ["John Hale", "Mary Hale", "John", "1770", "May 3, 1790", "Male", "7", '"\\\x01', "(Oakes)", "Mrs.", "—", "😀"]


@given(
    st.lists(
        st.tuples(st.none() | st.integers(0, 7), st.dictionaries(st.sampled_from(PATHS), st.sampled_from(WORDS))),
        max_size=8,
    )
)
def test_any_records_give_a_conforming_graph_that_loses_no_field(entries):
    text, records = "", []
    for number, (parent, values) in enumerate(entries):
        text, fields = text.ljust(number * 200), []
        for path, word in values.items():
            fields.append(Field(path, len(text), len(text) + len(word)))
            text += word + " "
        records.append(
            Record(
                number * 200, len(text), "Head" if parent is None else "Child", tuple(fields), parent and parent * 200
            )
        )
    made = facts.graph_of(Document(text), load_shape("family"), records)
    assert facts.validate(made.nquads, load_shape("family")) == []
    cited = {facts.span_of(quad.subject.value) for quad in ox.parse(made.nquads, ox.RdfFormat.N_QUADS)} - {None}
    told = {span[1] for span in cited} | {
        field.start for no in made.refused for field in ([no.field] if no.field else no.record.fields)
    }
    assert {field.start for record in records for field in record.fields if len(record.fields) > 1} <= told


def test_iris_lead_back():
    naming, hash = facts.Naming("https://example.org/kg", source="a b"), "0" * 32
    assert naming.graph_iri(hash, "my shape") == "https://example.org/kg/graph/a%20b/my%20shape"
    assert facts.span_of(naming.span_iri(hash, 3, 9)) == (hash, 3, 9)
    assert facts.record_of(naming.record_iri(hash, "family", 7, "Marriage[2].Spouse")) == (hash, 7)
    assert facts.document_of(naming.document_iri(hash)) == hash
    assert facts.span_of("https://example.org/other#char=1,2") is None


@pytest.mark.parametrize(
    "names", [{"base": "no scheme"}, {"base": "https://example.org/#"}, {"graph": "urn:a> <urn:b"}]
)
def test_a_name_that_is_no_iri_is_refused(names):
    with pytest.raises(InputError, match="give an IRI"):
        facts.Naming(**names)


def test_a_citation_has_the_printed_page_beside_the_scan():
    source = Source("The Reeds", "Ann Reed", 1890, "https://example.org/reeds")
    document = Document("one\ftwo", "reeds.txt", source, (Page(0, 4, 20, "12"), Page(4, 7, 21, "13")))
    assert facts.citation(document, 0, 3) == "Ann Reed, The Reeds (1890), p. 12 (scan 20). https://example.org/reeds"
    assert "pp. 12–13 (scan 20–21)" in facts.citation(document, 0, 7)
    assert facts.citation(Document("one", "reeds.txt"), 0, 3) == "reeds"


def test_an_annotation_quotes_the_span_and_boxes_it(corpus):
    document = open_document(corpus / "scans/stephens.hocr")
    start = document.text.index("STEPHENS")
    text, page = facts.annotation(document, start, start + 8)["target"]
    assert text["selector"][2]["exact"] == "STEPHENS"
    assert page["selector"]["value"] == "xywh={},{},{},{}".format(*document.regions(start, start + 8)[0].box)
    with pytest.raises(InputError, match="no characters"):
        facts.annotation(document, 0, len(document.text) + 1)
