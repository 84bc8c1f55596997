"""A triple that several graphs have counts once, and no true row is lost for it."""

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplugin.store import TripleStore
from kgplugin.store.querying.terms import rows_of

DATA = """:ann :name "Ann" ; :age 30 ; :parent :eve, :tom . :bob :name "Bob" ; :age 30 ; :parent :eve .
    :eve :name "Eve" ; :town "Kent" . :tom :name "Tom" ; :town "Kent" ."""
EXACT = [
    "SELECT ?n { ?s :name ?n }",
    "SELECT ?t { ?s :town ?t }",
    "SELECT (COUNT(*) AS ?n) { ?s :parent ?o }",
    "select (SUM(?age) AS ?sum) where { ?s :name ?n ; :age ?age FILTER(?age < 40 || !BOUND(?n)) }",
    "SELECT DISTINCT ?p (COUNT(?s) AS ?n) { ?s :parent ?p . ?p :name ?name } GROUP BY ?p",
    "SELECT * { ?s :name ?n OPTIONAL { ?s :parent ?p } FILTER NOT EXISTS { ?s :parent/:name 'Tom' } }",
    "SELECT ?n { ?s :name ?n { ?s :age 30 } UNION { ?s :parent :eve } }",
    "SELECT * { { ?s :age 30 } UNION { ?s :parent :eve } }",
    "SELECT ?n { VALUES ?s { :ann :bob } ?s :age ?n BIND((?n + 1) / 2 AS ?half) }",
    "SELECT ?n { { SELECT (COUNT(*) AS ?n) { ?s :name ?o } } }",
    "SELECT ?n FROM :a FROM :b { ?s :name ?n }",
    "SELECT ?t { :ann :parent/:town ?t }",
    "SELECT ?t { [] :town ?t }",
    "SELECT * { _:who :town ?t ; :name [] }",
    "SELECT (COUNT(*) AS ?n) { [ :age 30 ; :parent [ :town 'Kent' ], :eve ; ] . }",
    "SELECT * {?s :parent/^:parent/:name ?n; :age +30 OPTIONAL { ?s :parent/:town ?t } FILTER(?n != 'x'@en)}",
    "SELECT ?v { ?s :parent/(:town|:name) ?v }",
]
HIDING = [
    "SELECT ?t { :ann (:parent/:town) ?t }",
    "SELECT ?s { ?s !:name [] }",
    "SELECT ?n { VALUES ?s { :ann :ann } ?s :name ?n }",
    "SELECT ?t { :ann :name ?n { SELECT ?t { ?s :town ?t } } }",
    "SELECT (COUNT(DISTINCT *) AS ?n) { { ?s :age 30 } UNION { ?s :parent :eve } }",
]


def rows(store, query):
    return sorted(sorted(map(str, row.items())) for row in store.query(f"PREFIX : <urn:> {query}"))


def true_rows(query):
    """From one graph, by an engine that nothing has rewritten the query for."""
    store = ox.Store()
    store.update(f"PREFIX : <urn:> INSERT DATA {{ {DATA} GRAPH :a {{ {DATA} }} }}")
    return sorted(sorted(map(str, row.items())) for row in rows_of(store.query(f"PREFIX : <urn:> {query}")))


def test_a_triple_in_two_graphs_counts_once(kg):
    kg.update(f"PREFIX : <urn:> INSERT DATA {{ GRAPH :a {{ {DATA} }} GRAPH :b {{ {DATA} }} }}")
    assert {query: rows(kg, query) for query in EXACT} == {query: true_rows(query) for query in EXACT}
    assert len(rows(kg, "SELECT ?n { GRAPH ?g { ?s :name ?n } }")) == 8


def test_a_triple_in_the_default_graph_too_counts_once(tmp_path):
    store = TripleStore(tmp_path / "kg")
    store.update(f"PREFIX : <urn:> INSERT DATA {{ {DATA} GRAPH :a {{ {DATA} }} }}")
    assert rows(store, EXACT[0]) == true_rows(EXACT[0])


PATHS = st.recursive(
    st.sampled_from([":parent", "^:parent", ":town", "^:town", "<urn:name>"]),
    lambda path: st.builds(str.format, st.sampled_from(["{}/{}", "({}|{})", "({})+", "{}|{}"]), path, path),
    max_leaves=4,
)
NODES = st.recursive(
    st.sampled_from(["?a", "?b", "[]", "_:c", ":eve"]),
    lambda node: st.builds("[ {} {} ]".format, PATHS, node),
    max_leaves=2,
)


@given(st.sampled_from(["?a", "*", "(COUNT(*) AS ?n)"]), NODES, PATHS, NODES, PATHS, NODES)
def test_any_path_or_blank_node_gives_the_rows_of_one_graph(shown, subject, path, first, other_path, second):
    store = TripleStore(ox.Store())
    store.update(f"PREFIX : <urn:> INSERT DATA {{ GRAPH :a {{ {DATA} }} GRAPH :b {{ {DATA} }} }}")
    query = f"SELECT {shown} {{ {subject} {path} {first} ; {other_path} ?a, {second} }}"
    assert rows(store, query) == true_rows(query)


@pytest.mark.parametrize("query", HIDING)
def test_rows_that_rightly_repeat_are_kept(memory, query):
    memory.update(f"PREFIX : <urn:> INSERT DATA {{ GRAPH :a {{ {DATA} }} }}")
    assert rows(memory, query) == true_rows(query)


def test_a_word_with_accents_is_found(kg):
    kg.update("""PREFIX kg: <https://w3id.org/kgplugin#> INSERT DATA { GRAPH <urn:g> {
        <urn:p> a kg:Publication ; <https://schema.org/articleBody> "Aviso de PREGÃO eletrônico" ; kg:city "São Brás" .
    } }""")
    for words, count in (("pregão Eletrônico", 1), ("PREGÃO eletronico", 1), ("pregao", 1), ("licitação", 0)):
        assert len(kg.query("publications-by-word", words=words)) == count, words
    assert len(kg.query("publications-by-city", name="são brás")) == 1
