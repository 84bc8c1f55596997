"""The guard, and the binding of variables."""

import socket

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplugin import InputError
from kgplugin.store import TripleStore
from kgplugin.store.querying.binding import bound
from kgplugin.store.querying.guard import LONGEST


@pytest.fixture
def listener():
    """The URL of a socket of our own, which nothing must call."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}/"
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.fixture
def people(memory):
    memory.update("""PREFIX : <urn:> INSERT DATA { GRAPH :g {
        :ann :name "Ann" ; :born 1800 ; :parent :eve . :bob :name "Bob" ; :parent :eve . :eve :name "Eve" ; :code "12" .
    } }""")
    return lambda query, **values: [row["s"] for row in memory.query(f"PREFIX : <urn:> {query}", **values)]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { sErViCe SILENT <URL> {} }",
        "SELECT * { OPTIONAL { ?s ?p 1SERVICE<URL>{} } }",
        "SELECT * { SERVICESILENT<URL>{} }",
        "PREFIX : <URL> SELECT * { SERVICE:x {} }",
        "SELECT * { SERVICE # a comment\n <URL> {} }",
        "SELECT * { \\u0053ERVICE <URL> {} }",
        "SELECT * { BIND(<URL> AS ?c) FILTER(1<2)SERVICE?c#>\n{} }",
        "SELECT * { FILTER(1<'>') SERVICE <URL> {} FILTER('') }",
        "CONSTRUCT {} WHERE { FILTER EXISTS { SERVICE <URL> {} } }",
    ],
)
def test_service_is_refused_however_it_is_spelt(memory, listener, query):
    with pytest.raises(InputError, match="SERVICE and LOAD are refused"):
        memory.query(query.replace("URL", listener))


@pytest.mark.parametrize(
    "update",
    [
        "LOAD <URL>",
        "CLEAR DEFAULT;load silent<URL>into graph<urn:g>",
        "PREFIX : <URL> LOAD:x",
        "PREFIX:<URL>LOAD:x",
        "\\u004COAD <URL>",
        "INSERT { ?s ?p ?o } WHERE { SERVICE <URL> { ?s ?p ?o } }",
    ],
)
def test_load_is_refused_however_it_is_spelt(memory, listener, update):
    with pytest.raises(InputError, match="SERVICE and LOAD are refused"):
        memory.update(update.replace("URL", listener))


def test_the_words_themselves_are_allowed(memory):
    memory.update("PREFIX service: <urn:load/> INSERT DATA { service:load service:service 'Civil Service' } # LOAD it")
    query = "SELECT ?service { ?load <urn:load/service> ?service FILTER(CONTAINS(?service, 'Service')) } # SERVICE"
    assert memory.query(query) == [{"service": "Civil Service"}]


@pytest.mark.parametrize("opening", ["(", "{", "( # )\n", "(')'+", "<<"])
def test_deep_nesting_is_refused(memory, opening):
    with pytest.raises(InputError, match="nested more than"):
        memory.query("ASK { FILTER" + opening * 20_000)


CHAINS = [
    ("ASK { FILTER(%s1) }", "1+"),
    ("ASK { FILTER(%s1) }", "1-"),
    ("ASK { FILTER(1<%s1&&2>1) }", "1*"),
    ("ASK { FILTER(%s1) }", "!"),
    ("ASK { FILTER(1 IN (2, %s1)) }", "?a||"),
    ("ASK { %s {} }", "{} UNION"),
    ("ASK { VALUES ?s { 1 } %s }", "OPTIONAL {}"),
    ("ASK { ?s %sa ?o }", "a/"),
    ("ASK { ?s a %s1 }", "[],"),
    ("DESCRIBE %s", "<urn:a>"),
]


@pytest.mark.parametrize(("query", "link"), CHAINS)
def test_a_long_chain_is_refused(memory, query, link):
    with pytest.raises(InputError, match="more than 2,000 terms"):
        memory.query(query % (link * 100_000))


def test_the_deepest_query_that_is_allowed_runs(people):
    assert people("SELECT * {" * 99 + "?s :name ?name" + "}" * 99, name="Bob") == ["urn:bob"]


def test_a_query_that_rewriting_would_swell_is_refused(people):
    columns = " ".join(f"?v{number}" for number in range(600))
    doubling = " ".join(f"(?a{number} + ?a{number} AS ?a{number + 1})" for number in range(40))
    for query in ("SELECT * {" * 90 + f"VALUES (?a40 {columns}) {{}}" + "}" * 90, f"SELECT {doubling} {{}}"):
        with pytest.raises(InputError, match="more than 2,000 terms"):
            people(query, a40=1)


def test_a_long_chain_in_an_update_is_refused(memory):
    with pytest.raises(InputError, match="more than 2,000 terms"):
        memory.update("INSERT DATA { <urn:a> a 1 } ; DELETE WHERE { %s }" % ("?s ?p ?o ." * 100_000))


def test_the_longest_chain_that_is_allowed_runs(memory):
    """Of all links, those of DESCRIBE take the most stack for their length."""
    assert memory.query("DESCRIBE " + "<urn:a> " * (LONGEST - 1)) == []


def test_long_lists_of_data_are_no_chains(memory):
    values = [f'"{number}"^^<urn:t>' for number in range(3 * LONGEST)]
    memory.update(";".join(f"INSERT DATA {{ <urn:a> <urn:b> {value} }}" for value in values))
    memory.update(f"INSERT DATA {{ GRAPH <urn:g> {{ <urn:a> <urn:c> {', '.join(values)} }} }}")
    memory.update(f"INSERT {{ <urn:a> <urn:d> {', '.join(values)} }} WHERE {{}}")
    graphs = "FROM <urn:g> FROM NAMED <urn:h> " * LONGEST
    assert memory.query(f"ASK {graphs} {{ VALUES (?o) {{ ({') ('.join(values)}) }} ?s ?p ?o }}")
    assert memory.query(f"ASK {{ ?s ?p ?o FILTER(?o IN ({', '.join(values)})) }}")


def test_a_syntax_error_names_its_line(memory):
    with pytest.raises(InputError, match="line 4"):
        memory.query("SELECT *\nWHERE {\n ?s ?p ?o .\n FILTER(?o > )\n}", s="urn:a")


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("PREFIX a: <urn:> ASK {\n _:s a:b sdo:name }", "the prefix sdo: is not declared"),
        ("INSERT { ?s a 1 } WHERE { SELECT * {} }", "a query is a SELECT"),
    ],
)
def test_a_common_mistake_is_named(memory, query, said):
    with pytest.raises(InputError, match=said):
        memory.query(query)


def test_a_bound_variable_selects_rows(people):
    assert people("SELECT ?s { ?s :name ?name }", name="Ann") == ["urn:ann"]
    assert people("SELECT ?s { GRAPH ?g { ?s :parent ?p } } ORDER BY ?s", p="urn:eve") == ["urn:ann", "urn:bob"]
    assert people("SELECT ?s { ?s :name ?name } ORDER BY ?s", bind={"name": ["Bob", "Eve"]}) == ["urn:bob", "urn:eve"]
    assert people("SELECT ?s { { SELECT ?s { ?s :name ?name } } }", name="Bob") == ["urn:bob"]
    assert people("SELECT ?s { ?s :code ?code }", code='"12"') == ["urn:eve"]


def test_an_optional_value_is_not_given_to_those_who_lack_it(people):
    assert people("SELECT * { ?s :name ?name OPTIONAL { ?s :born ?born } }", born="1800") == ["urn:ann"]


def test_a_variable_that_is_only_tested_or_is_computed(people):
    query = "SELECT ?s { ?s :name ?name FILTER(!BOUND(?word) || CONTAINS(?name, ?word)) }"
    assert (len(people(query)), people(query, word="ob")) == (3, ["urn:bob"])
    assert people("SELECT ?s { ?s :name ?name BIND(UCASE(?name) AS ?loud) }", loud="EVE") == ["urn:eve"]


def test_a_computed_column_or_key_selects_rows_before_the_limit(people):
    counted = "SELECT ?s (COUNT(*) AS ?n) (COUNT(*) * 2 AS ?twice) { ?s ?p ?o } GROUP BY ?s ORDER BY ?s LIMIT 1"
    assert (people(counted, n=2), people(counted, twice=6)) == (["urn:bob"], ["urn:ann"])
    assert people("SELECT ?s (UCASE(?name) AS ?loud) { ?s :name ?name }", loud="EVE") == ["urn:eve"]
    assert people("SELECT (MIN(?name) AS ?s) { ?who :name ?name } GROUP BY (LCASE(?name) AS ?low)", low="bob") == [
        "Bob"
    ]
    assert people("SELECT ?s { { SELECT ?s { ?s :name ?name BIND(UCASE(?name) AS ?loud) } } }", loud="EVE") == [
        "urn:eve"
    ]


def test_alternatives_after_grouping(people):
    query = "SELECT ?s { ?s ?p ?o } GROUP BY ?s HAVING(COUNT(*) = ?n) ORDER BY ?s"
    assert people(query, bind={"n": [3, 4, 3]}) == ["urn:ann"]
    assert people(query, bind={"n": [2, 3]}) == ["urn:ann", "urn:bob", "urn:eve"]


def test_a_graph_or_a_described_thing_may_be_bound(memory, people):
    assert people("SELECT ?s { GRAPH ?g { ?s :code [] } }", g="urn:other") == []
    assert people("SELECT ?s { GRAPH ?g { ?s :code [] } }", g="urn:g") == ["urn:eve"]
    assert len(memory.query("DESCRIBE ?who", who="urn:ann")) == 3


@pytest.mark.parametrize(
    "query",
    [
        "SELECTDISTINCT?s{?s:code?c.FILTERNOTEXISTS{?s a:Dog}FILTER(DATATYPE(?c)!=:x)}ORDERBY?s LIMIT1",
        "PREFIX from:<urn:>PREFIX é:<urn:> SELECT $s FROM:g{?s from:code'12';é:name?n;.FILTER(?n!='}#')}",
        'SELECT ?s { GRAPH:g{?s :code "12" ^^ <http://www.w3.org/2001/XMLSchema#string>. } # } FROM :h\n }',
        "SELECT ?s { ?s :code ?c FILTER(1<2&&3>=-1.e0||1<=2&&?c>'1') VALUES(?s ?t){(:eve <urn:a&&b>)} }",
        "BASE <urn:x> SELECT ?s FROM :g FROM NAMED :g FROM NAMED :g { ?s :code [] GRAPH ?g { ?s :name [] } }",
    ],
)
def test_any_legal_spelling_is_read(people, query):
    assert people(query) == people(query, s="urn:eve") == ["urn:eve"]


def test_an_unknown_variable_is_named(people):
    with pytest.raises(InputError, match="no variable nom: it has name, s"):
        people("SELECT ?s { ?s :name ?name }", nom="Ann")


def test_values_stand_where_the_planner_starts_from_them():
    assert '{ GRAPH ?g { VALUES ?o { "1"' in str(bound("ASK { GRAPH ?g { ?s ?p ?o } }", {"o": 1}))


@given(st.text(st.sampled_from("\"'\\u{}#<>\n é𝄞0AaSERVICE"), max_size=20))
def test_any_text_comes_back_as_it_was_bound(text):
    assert TripleStore(ox.Store()).query("SELECT ?x {}", x=ox.Literal(text)) == [{"x": text}]
