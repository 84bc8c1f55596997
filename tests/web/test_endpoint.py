import json
import mimetypes

import pyoxigraph as ox
import pytest
from rdflib import Graph, Namespace, URIRef
from SPARQLWrapper import CSV, JSON, POST, TURTLE, XML, SPARQLWrapper

from kgplugin import KnowledgeGraph
from kgplugin.web.server import Server

NAMES = "SELECT ?name { ?person <https://schema.org/name> ?name }"
TABLE, GRAPH = 'SELECT ("Zoë" AS ?name) {}', 'CONSTRUCT { <urn:s> <http://example.org/p> "Zoë" } {}'
SD = Namespace("http://www.w3.org/ns/sparql-service-description#")


def test_sparqlwrapper_can_query_in_each_of_its_formats(family):
    def ask(query, result_format):
        client = SPARQLWrapper(f"{family.url}sparql", returnFormat=result_format)
        client.setQuery(query)
        return client.queryAndConvert()

    assert "Amos Tarbell" in [row["name"]["value"] for row in ask(NAMES, JSON)["results"]["bindings"]]
    assert b"Amos Tarbell" in ask(NAMES, CSV)
    assert "Amos Tarbell" in ask(NAMES, XML).toxml()
    assert "one two" in ask('SELECT ("one\\ftwo" AS ?pages) {}', XML).toxml()
    assert len(ask(GRAPH, XML)) == len(Graph().parse(data=ask(GRAPH, TURTLE))) == 1


def test_sparqlwrapper_can_update_with_the_token_as_its_password(empty):
    client = SPARQLWrapper(f"{empty.url}sparql")
    client.setCredentials("anyone", empty.headers["Authorization"].split()[1])
    client.setMethod(POST)
    client.setQuery("INSERT DATA { GRAPH <urn:g> { <urn:s> <urn:p> 7 } }")
    client.query()
    assert empty.rows("SELECT ?o { <urn:s> ?p ?o }") == [{"o": "7"}]


@pytest.mark.parametrize(
    ("query", "accept", "given"),
    [
        (TABLE, None, "application/sparql-results+json"),
        (TABLE, "text/csv;q=0.5, text/tab-separated-values", "text/tab-separated-values"),
        (TABLE, "application/sparql-results+json;q=0, application/xml;q=0.1", "application/sparql-results+xml"),
        (TABLE, "text/turtle, text/csv; charset=utf-8; q=0.2", "text/csv"),
        (GRAPH, "*/*", "text/turtle"),
        (GRAPH, "application/sparql-results+json, application/n-triples;q=0.9", "application/n-triples"),
        (GRAPH, "application/json", "application/ld+json"),
        (TABLE, "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2", "application/sparql-results+json"),
        (GRAPH, "*", "text/turtle"),
        (TABLE, "application/sparql-results+json;q=.25, , text/csv ; Q=1.", "text/csv"),
        (GRAPH, "text/turtle; q=.0, application/n-triples; q=.5, */*; q=.2", "application/n-triples"),
        (GRAPH, "APPLICATION/RDF+XML", "application/rdf+xml"),
    ],
)
def test_the_format_follows_accept(family, query, accept, given):
    response = family.query(query, headers={"Accept": accept})
    assert response.headers["Content-Type"].split(";")[0] == given
    assert "Zoë" in response.content.decode()


def test_a_script_is_a_script_whatever_the_system_calls_it(tmp_path, monkeypatch):
    mimetypes.init()
    for ending in (".js", ".css"):
        monkeypatch.setitem(mimetypes.types_map, ending, "text/plain")
    assert mimetypes.guess_type("page.js")[0] == "text/plain"
    with Server(str(tmp_path)) as server:
        for name, media_type in (("page.js", "text/javascript"), ("base.css", "text/css")):
            with server.app.test_client().get(f"/workbench/{name}") as response:
                assert response.mimetype == media_type


def test_a_link_can_choose_the_format(family):
    assert family.get("sparql", params={"query": TABLE, "format": "csv"}).text == "name\r\nZoë\r\n"


def test_csv_quotes_an_iri_with_a_comma(empty):
    query = 'SELECT ?span ?none ?said { VALUES (?span ?none ?said) { (<urn:a#char=3,9> UNDEF "a \\"b\\""@en) } }'
    table = empty.get("sparql", params={"query": query, "format": "csv"}).text
    assert table == 'span,none,said\r\n"urn:a#char=3,9",,"a ""b"""\r\n'


@pytest.mark.parametrize(("query", "accept"), [(TABLE, "text/turtle"), (GRAPH, "text/csv")])
def test_no_format_in_common(family, query, accept):
    assert family.query(query, headers={"Accept": accept}).status_code == 406


def test_a_syntax_error_gives_its_line(family):
    query = "SELECT *\nWHERE {\n  ?s ?p ?o .\n  FILTER(?o > )\n}"
    response = family.query(query)
    assert response.status_code == 400
    assert "line 4" in response.text
    assert family.query(query, headers={"Accept": "application/json"}).json() == {"error": response.text.strip()}


def test_a_query_is_never_taken_for_a_file_name(family, tmp_path):
    (tmp_path / "mine.rq").write_text("ASK {}")
    assert family.query(str(tmp_path / "mine.rq")).status_code == 400


def test_parameters_that_are_not_utf8_are_refused(family):
    assert family.get("sparql?query=ASK%7BFILTER(%22%E9%22)%7D").status_code == 400


def test_a_large_result_is_streamed(family):
    numbers = " ".join(map(str, range(200)))
    response = family.query(f"SELECT * {{ VALUES ?a {{ {numbers} }} VALUES ?b {{ {numbers} }} }}")
    assert response.headers["Transfer-Encoding"] == "chunked"
    assert len(json.loads(response.content)["results"]["bindings"]) == 40_000


def test_the_service_describes_itself(family, writable):
    for server, languages in ((family, {SD.SPARQL11Query}), (writable, {SD.SPARQL11Query, SD.SPARQL11Update})):
        description = Graph().parse(data=server.get("sparql").text)
        service = description.value(None, SD.endpoint, URIRef(f"{server.url}sparql"))
        assert set(description.objects(service, SD.supportedLanguage)) == languages
        assert (service, SD.resultFormat, URIRef(ox.QueryResultsFormat.JSON.iri)) in description


def test_named_queries_take_parameters(family):
    assert "parentName" in family.get("queries").json()["children"]["parameters"]
    children = family.rows("children", parentName="Ruth Colby")
    assert sorted(row["childName"].split()[0] for row in children) == ["Enoch", "Phebe", "Silas"]
    assert family.rows("children", parentName='x" } UNION { ?parent ?p ?child } #') == []
    assert "parentName" in family.get("queries/children?parentname=Ruth").text
    assert family.get("queries/nobody").status_code == 404


def test_delete_where_matches_in_the_dataset_of_the_request(empty):
    empty.update('INSERT DATA { GRAPH <urn:a> { <urn:s> <urn:p> "} WHERE {" } GRAPH <urn:b> { <urn:s> <urn:p> 2 } }')
    update = "DELETE # which?\nWHERE { GRAPH ?g { ?s ?p ?where } # all\n} ; INSERT DATA { <urn:s> <urn:p> 3 }"
    empty.update(update, params={"using-named-graph-uri": "urn:a"}).raise_for_status()
    assert empty.rows("SELECT ?o { <urn:s> ?p ?o } ORDER BY ?o") == [{"o": "2"}, {"o": "3"}]


@pytest.mark.parametrize("update", ["not SPARQL", "INSERT DATA { <urn:s> <urn:p> 1 } ; DROP GRAPH <urn:absent>"])
def test_a_failed_update_leaves_the_store_free(empty, update):
    assert empty.update(update).status_code == 400
    with KnowledgeGraph(empty.store) as kg:
        kg.update("INSERT DATA { <urn:s> <urn:p> 2 }")
    assert empty.rows("SELECT ?o { <urn:s> ?p ?o }") == [{"o": "2"}]


def test_a_dataset_cannot_carry_sparql(empty):
    response = empty.update("INSERT { ?s ?p 1 } WHERE {}", params={"using-graph-uri": "urn:a> WHERE {} ; DROP ALL #"})
    assert response.status_code == 400


def test_a_bad_graph_gives_its_line_and_changes_nothing(empty):
    turtle = {"Content-Type": "text/turtle"}
    empty.put("store/notes", data="<#a> <urn:p> 1 .".encode("utf-8-sig"), headers=turtle)
    response = empty.put("store/notes", data="<#a> <urn:p> 2 .\n<#a> <urn:p> .", headers=turtle)
    assert (response.status_code, "line 2" in response.text) == (400, True)
    assert empty.put("store/notes", data="a,b", headers={"Content-Type": "text/csv"}).status_code == 415
    assert empty.rows("SELECT ?s ?o { ?s <urn:p> ?o }") == [{"s": f"{empty.url}store/notes#a", "o": "1"}]


def test_a_port_in_use_gets_one_line(family, kgplugin):
    port = family.url.rstrip("/").rpartition(":")[2]
    message = kgplugin("serve", "--store", family.store, "--port", port, status=1).stderr
    assert message.count("\n") == 1
    assert "--port" in message
