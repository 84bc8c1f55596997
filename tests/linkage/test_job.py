"""What is read, what is written, and what the user has the last word on."""

import pyoxigraph as ox
import pyshacl
import pytest
import rdflib

from kgplugin import InputError, KnowledgeGraph
from kgplugin.linkage import link

HERE = "https://example.org/"
MAPPING = """
PREFIX : <https://example.org/> PREFIX sdo: <https://schema.org/> PREFIX pico: <https://personsincontext.org/model#>
CONSTRUCT { ?row a pico:PersonObservation ; sdo:name ?name ; sdo:birthDate ?born ; sdo:parent [ sdo:name ?father ] }
WHERE { ?row :who ?name ; :born ?born ; :father ?father }"""
LATER_DEED = """
:b1 a pico:PersonObservation ; prov:hadPrimarySource :deed ; sdo:givenName "Abe" ; sdo:familyName "Bos" ;
    sdo:birthDate "1858-01-21" ; sdo:birthPlace "Joure" .
:b2 a pico:PersonObservation ; prov:hadPrimarySource :deed ; sdo:name "Sjouke Bos"@nl ; sdo:children :b1 .
:b3 a pico:PersonObservation ; prov:hadPrimarySource :deed ; sdo:name "Abe Bos"@nl ; pico:hasAge 2.0 ; sdo:parent :b1 .
:deed a sdo:ArchiveComponent ; sdo:name "Een akte"@nl ;
    sdo:dateCreated "1890"^^<http://www.w3.org/2001/XMLSchema#gYear> .
"""


def iris(*ids):
    return tuple(HERE + id for id in ids)


@pytest.fixture
def family(archive):
    archive.couple("a", "b")
    archive.child("a1", "Ruth", born="1769", died="1840")
    archive.child("b1", "Ruth Ann", born="1769-10-01", died="1841")
    return archive


def test_a_reconstruction_has_the_fullest_values_and_no_disputed_date(family):
    family.link()
    [ruth] = family.kg.query(
        """PREFIX sdo: <https://schema.org/> SELECT ?name ?born ?died (COUNT(?parent) AS ?parents) {
        ?it <http://www.w3.org/ns/prov#wasDerivedFrom> <https://example.org/a1> ; sdo:name ?name ; sdo:birthDate ?born ;
            sdo:parent ?parent OPTIONAL { ?it sdo:deathDate ?died } } GROUP BY ?name ?born ?died"""
    )
    assert ruth == {"name": "Ruth Ann Thornbury", "born": "1769-10-01", "died": None, "parents": 2}
    assert len(family.kg.query("people")) == 6


def test_the_sources_stay_as_they_were_and_a_second_run_gives_the_same(family):
    def triples(graph):
        return {triple for triple in family.kg.triples(graph) if "startedAtTime" not in triple.predicate.value}

    before = [*map(triples, iris("a", "b"))]
    family.link()
    first = triples(family.report.graph)
    family.link()
    assert [*map(triples, iris("a", "b"))] == before
    assert triples(family.report.graph) == first
    with pytest.raises(InputError, match="left alone"):
        family.link(graph=HERE + "a")
    with pytest.raises(InputError, match="holds links"):
        family.link(family.report.graph)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pico_by_others_is_linked_and_the_result_fits_picos_shapes(archive, corpus):
    pico = corpus / "shapes" / "pico"
    archive.add("b", LATER_DEED)
    people = archive.link([HERE + "b", pico / "huwelijksakte.ttl"])
    assert people == {"b1 huwelijksakte_1885_321_po_1", "b2 huwelijksakte_1885_321_po_3"}
    triples = [*archive.kg.triples(archive.report.graph), *archive.kg.triples(HERE + "b")]
    data = rdflib.Graph().parse(data=ox.serialize(triples, format=ox.RdfFormat.N_TRIPLES), format="nt")
    conforms, _, report = pyshacl.validate(data, shacl_graph=str(pico / "pico_shacl.ttl"))
    assert conforms, report


def test_a_construct_maps_other_data(family):
    family.add("x", ':x1 :who "Ruth Thornbury" ; :born "1 Oct. 1769" ; :father "Josiah Thornbury" .')
    assert family.link() == {"a1 b1"}
    assert family.link(construct=MAPPING) == {"a1 b1 x1"}
    assert family.pairs("links")["b1 x1"]["rightName"] == "Ruth Thornbury"
    assert family.link() == {"a1 b1"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"construct": "SELECT * { ?s ?p ?o }"}, "must be a CONSTRUCT"),
        ({"construct": MAPPING}, "gave no triples"),
        ({"sources": "missing.txt"}, "no such graph"),
        ({"threshold": 0.1}, "from 0.5 to 1"),
        ({"same": [iris("a1", "b1"), iris("a1", "nobody")]}, "nobody: no such observation"),
        ({"same": [iris("a1", "b1")], "different": [iris("b1", "a1")]}, "both the same and different"),
    ],
)
def test_bad_input_changes_nothing(family, options, message):
    version = family.kg.version
    with pytest.raises(InputError, match=message):
        link(family.kg, **options)
    assert family.kg.version == version


def test_a_broken_file_and_an_empty_store_are_named(archive, tmp_path):
    (tmp_path / "bad.ttl").write_text("<a> <b> .")
    with pytest.raises(InputError, match=r"bad\.ttl: not valid Turtle"):
        archive.link(tmp_path / "bad.ttl")
    with pytest.raises(InputError, match="nothing to link"):
        archive.link()


def test_decisions_override_are_kept_and_hold_through_third_parties(family):
    family.couple("c")
    family.child("c1", "Ruth", born="1769-10-01")
    family.person("c2", "Dolly Pike", born="1772")
    assert family.link() == {"a1 b1 c1"}
    family.link(different=[iris("a1", "b1")], same=[iris("a1", "c2")])
    assert family.link() == {"a1 c2", "b1 c1"}
    assert family.pairs("links")["a1 c2"]["probability"] == 1
    assert "a1 b1" not in family.pairs("possible-links")
    assert family.link(same=[iris("b1", "c2")]) == {"a1 c1", "b1 c2"}
    assert "is not obeyed" in str(family.report)
    family.kg.forget(*(correction.id for correction in family.kg.corrections()))
    assert family.link() == {"a1 b1 c1"}


def test_every_kind_of_store_gives_the_same_links(family, where):
    family.link()
    with KnowledgeGraph(where) as kg:
        for graph in iris("a", "b"):
            kg.write_graph(graph, family.kg.triples(graph))
        link(kg)
        assert kg.query("links") == family.kg.query("links") != []
        assert len(kg.query("links", left=HERE + "a1")) == 1
        assert kg.query("links", least="0.5") and not kg.query("links", least="1")
