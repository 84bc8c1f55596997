"""Over graphs that overlap, a query gives what rdflib gives on one graph that has all their triples."""

import random
import re
from collections import Counter
from itertools import count

import pyoxigraph as ox
import pytest
import rdflib
from rdflib.plugins.sparql import evaluate

from kgplugin.store import TripleStore

PREFIX = "PREFIX : <urn:> "
SHARED = """:ann :name "Ann" ; :age 30 ; :parent :eve, :tom ; :knows :eve . :bob :name "Bob" ; :age 30 ; :parent :eve .
    :eve :name "Eve" ; :town "Kent" ; :age 61 ; :parent :ida ."""
LISTS = """@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
    :ann :pets :one . :bob :pets :two . :one rdf:first "cat" ; rdf:rest rdf:nil .
    :two rdf:first "cat" ; rdf:rest rdf:nil ."""
GRAPHS = {
    "a": f"{SHARED} {LISTS} :tom :name 'Tom' ; :town 'Kent' .",
    "b": f"{SHARED} {LISTS} :ida :name 'Ida' ; :age 90 .",
    "c": ":ann :name 'Ann' ; :parent :eve . :tom :name 'Tom' ; :knows :ann, :bob .",
}
MERGED = rdflib.Graph().parse(data=PREFIX + "\n".join(GRAPHS.values()), format="turtle")

EVERYWHERE = [
    "SELECT ?t { ?s :town ?t }",
    "SELECT (COUNT(*) AS ?n) { ?s :parent ?o }",
    "select (SUM(?age) AS ?sum) where { ?s :name ?n ; :age ?age FILTER(?age < 40 || !BOUND(?n)) }",
    "SELECT DISTINCT ?p (COUNT(?s) AS ?n) { ?s :parent ?p . ?p :name ?name } GROUP BY ?p",
    "SELECT * { ?s :name ?n OPTIONAL { ?s :parent ?p } FILTER NOT EXISTS { ?s :parent/:name 'Tom' } }",
    "SELECT * { { ?s :age 30 } UNION { ?s :parent :eve } }",
    "SELECT ?n { VALUES ?s { :ann :bob } ?s :age ?n BIND((?n + 1) / 2 AS ?half) }",
    "SELECT ?n { VALUES ?s { :ann <urn:ann> } ?s :name ?n }",
    "SELECT ?n { { SELECT (COUNT(*) AS ?n) { ?s :name ?o } } }",
    "SELECT ?n ?t { :ann :name ?n { SELECT ?t { ?s :town ?t } } }",
    "SELECT ?n { ?s :name ?n { SELECT ?s { ?s :parent ?p } ORDER BY ?s LIMIT 3 } }",
    "SELECT ?k ?n { :ann :name ?n { SELECT (COUNT(*) AS ?k) { ?s :parent ?p } GROUP BY ?s } }",
    "SELECT ?n { ?s :name ?n MINUS { SELECT ?s { ?s :parent ?p } GROUP BY ?s HAVING(COUNT(*) > 1) } }",
    "SELECT (COUNT(?n) AS ?k) { ?s :name ?n MINUS { ?s :age 30 } }",
    "SELECT ?n FROM :a FROM :b FROM :c FROM :a { ?s :name ?n }",
    "SELECT ?t { :ann (:parent/:town) ?t }",
    "SELECT * { _:who :town ?t ; :name [] }",
    "SELECT ?c ?p { [] :name ?c ; :parent _:p . FILTER(?c = 'Bob') _:p :name ?p }",
    "SELECT (COUNT(*) AS ?n) { [ :age 30 ; :parent [ :town 'Kent' ], :eve ; ] . }",
    "SELECT ?v { ?s :parent/(:town|:name) ?v }",
    "SELECT ?o { :ann :parent|:knows ?o }",
    "SELECT ?o { :ann !(:name|:age) ?o }",
    "SELECT ?p { ?s :parent ?p } ORDER BY ?p LIMIT 3 OFFSET 1",
    "SELECT ?pet { [] :pets ( ?pet ) }",
    "SELECT ?n { :bob :parent+ ?up . ?up :name ?n }",
    "CONSTRUCT { ?s :tie [ :to ?p ] } { ?s :parent ?p }",
    "CONSTRUCT { ?s :name ?n } { ?s :name ?n } ORDER BY ?n LIMIT 3",
    "CONSTRUCT WHERE { ?s :town ?t }",
]
NOT_ON_VIRTUOSO = [
    "SELECT * {?s :parent/^:parent/:name ?n; :age +30 OPTIONAL { ?s :parent/:town ?t } FILTER(?n != 'x'@en)}",
    "SELECT?s{?s<urn:age> ?y FILTER(?y<62&&?y>30)}",
    "SELECT ?s { ?s :age ?y BIND(?y<=61&&?y>30 AS ?ok) FILTER(?ok) }",
    "SELECT (COUNT(DISTINCT *) AS ?n) { { ?s :age 30 } UNION { ?s :parent :eve } }",
    "SELECT ?n { ?s :name ?n BIND(STRUUID() AS ?id) }",
    "SELECT ?n { VALUES (?s ?n) { (:ann UNDEF) (UNDEF 'Ann') } ?s :name ?n }",
    "SELECT ?p { { SELECT DISTINCT ?s ?p { { ?s :age 30 } UNION { ?s :parent ?p } } } ?s :parent ?p }",
    "SELECT ?s { ?s :name ?n FILTER EXISTS { SELECT (COUNT(*) AS ?k) { [] :town [] } HAVING(COUNT(*) = 2) } }",
    "SELECT ?o { :ann (:parent/^:knows|!(:name|:age|:parent))+ ?o }",
    "SELECT $n { ?s :name ?n } VALUES ?s { :ann :ann :bob }",
    "DESCRIBE :eve",
    "DESCRIBE ?s { ?s :age ?age } ORDER BY DESC(?age) LIMIT 2",
]
BOUND = [
    ("SELECT ?s { ?s :parent ?p } GROUP BY ?s HAVING(COUNT(?p) >= ?x)", 2),
    ("SELECT ?s{?s :age ?y FILTER(?y<?x&&?y>30)}", 70),
    ("SELECT (SUM(?y) + $x AS ?sum) { ?s :age ?y }", 5),
    ("SELECT (COUNT(*) + ?x AS ?n) { ?s :missing ?y }", 5),
    ("SELECT ?s (?y + ?x AS ?later) { ?s :age ?y }", 5),
    ("SELECT ?s { ?s :age ?y } ORDER BY ABS(?y - ?x) LIMIT 1", 60),
    ("SELECT (COUNT(*) AS ?n) { ?s :age ?y } GROUP BY (?y > ?x AS ?is_old)", 70),
    ("SELECT ?s ?y { ?s :name ?n OPTIONAL { ?s :age ?y FILTER(?y > ?x) } }", 40),
    ("SELECT ?s { ?s :name ?n MINUS { ?s :age ?y FILTER(?y > ?x) } }", 40),
    ("SELECT ?s { ?s :name ?n FILTER NOT EXISTS { ?s :age ?x } }", 30),
    ("SELECT ?s { ?s :age ?y FILTER(?y > ?x) FILTER NOT EXISTS { ?s :parent/:age ?x } }", 61),
    ("SELECT ?s { { ?s :age ?x } UNION { ?s :age ?y FILTER(?y > ?x) } }", 61),
    ("SELECT ?s { { SELECT ?s { ?s :age ?x } } ?s :parent/:age ?y FILTER(?y > ?x) }", 30),
    ("SELECT ?s { { SELECT ?s { ?s :parent ?p } GROUP BY ?s HAVING(COUNT(*) = ?x) } }", 1),
    ("SELECT ?z { BIND(?x + 1 AS ?z) { ?s :age ?x } }", 30),
    ("SELECT ?s { ?s :pets ( ?x ) }", "cat"),
    ("CONSTRUCT { ?s :rank ?x } { ?s :town ?t }", 1),
]


@pytest.fixture(autouse=True)
def standard_join(monkeypatch):
    """rdflib's own join drops the repeated rows of its right side, or else leaks bindings into a subquery."""

    def join(context, node):
        left, right = (list(evaluate.evalPart(context, side)) for side in (node.p1, node.p2))
        return (one.merge(other) for one in left for other in right if one.compatible(other))

    monkeypatch.setattr(evaluate, "evalJoin", join)


def filled(store):
    for name, turtle in GRAPHS.items():
        store.write_graph(f"urn:{name}", (quad.triple for quad in ox.parse(PREFIX + turtle, ox.RdfFormat.TURTLE)))
    return store


def tally(rows):
    """How often each row comes, whatever the order of its columns and the names of its blank nodes."""
    named = (row.items() if isinstance(row, dict) else enumerate(row) for row in rows)
    return Counter(
        frozenset((key, re.sub("^_:.*", "_", str(value))) for key, value in row if value is not None) for row in named
    )


def ours(store, query, **values):
    return tally(store.query(PREFIX + query, **values))


def theirs(query):
    def plain(term):
        return "_" if isinstance(term, rdflib.BNode) else term.toPython()

    result = MERGED.query(PREFIX + query)
    if result.type != "SELECT":
        return tally(map(plain, triple) for triple in result)
    return tally({str(name): plain(term) for name, term in row.items() if term is not None} for row in result.bindings)


def test_each_form_and_operator(kg, where):
    filled(kg)
    queries = EVERYWHERE + NOT_ON_VIRTUOSO * (not str(where).endswith("/sparql"))
    assert [query for query in queries if ours(kg, query) != theirs(re.sub("FROM :. ", "", query))] == []
    assert len(kg.query(PREFIX + "SELECT ?n { GRAPH ?g { :ann :name ?n } }")) == 3
    assert len(kg.query(PREFIX + "SELECT ?n FROM:c{ ?s :name ?n }")) == 2


def test_a_bound_variable_is_its_value_wherever_it_stands(kg, where):
    filled(kg)
    for query, value in BOUND:
        assert ours(kg, query, x=value) == theirs(re.sub(r"[?$]x", repr(value), query)), query


def test_a_triple_in_the_default_graph_too_counts_once(tmp_path):
    store = filled(TripleStore(tmp_path / "kg"))
    store.update(f"{PREFIX} INSERT DATA {{ {SHARED} }}")
    assert ours(store, EVERYWHERE[0]) == theirs(EVERYWHERE[0])


def test_what_the_engine_takes_beyond_sparql_1_1_counts_once_too(memory):
    said = ":ann :age 30 ~ :claim {| :by :bob |} ."
    memory.update(f"{PREFIX} INSERT DATA {{ GRAPH :a {{ {said} }} GRAPH :b {{ {said} }} }}")
    for pattern in (
        "<< [] :age 30 >> :by ?who",
        "?s :age ?y {| :by ?who |}",
        "?claim ?p <<( ?s :age [] )>> LATERAL { SELECT * { ?claim :by ?who } }",
    ):
        assert memory.query(f"{PREFIX} SELECT ?who {{ {pattern} }}") == [{"who": "urn:bob"}]


class RandomQueries:
    """Patterns about one variable, nested in every way."""

    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), count()

    def fill(self, *templates, depth=0, start=""):
        """One of the templates, with each `<part>` made by the method of that name. `?N` is a new variable."""
        template = self.random.choice(templates).replace("?N", f"?v{next(self.numbers)}").replace("?S", start)
        return re.sub(r"<(\w+)>", lambda part: getattr(self, part[1])(depth + 1, start), template)

    def path(self, depth, _):
        steps = [":parent", ":parent", "^:parent", ":knows", "^:knows"]
        longer = [
            "<path>/<path>",
            "(<path>|<path>)",
            "(<path>)",
            "^(:parent/:knows)",
            ":parent+",
            "!(:age|:name|:town)",
        ]
        return self.fill(*steps, *longer * (depth < 4), depth=depth)

    def triples(self, depth, start):
        return self.fill(
            "?S :name ?N .",
            "?S <path> ?N .",
            "?S <path> [] .",
            "?S <path> [ :age ?N ] ; :name [] .",
            "[] <path> ?S .",
            "?S :pets ( ?N ) .",
            f"?S <path> _:b{(label := next(self.numbers))} FILTER(?S != :tom) _:b{label} :name ?N .",
            depth=depth,
            start=start,
        )

    def group(self, depth, start):
        more = [
            "OPTIONAL { <triples> }",
            "MINUS { <triples> }",
            "{ <group> } UNION { <group> }",
            "FILTER EXISTS { <triples> }",
            "VALUES ?S { :ann :eve :ann :bob }",
            "{ SELECT ?S { <group> } }",
            "{ SELECT DISTINCT ?S { <group> } }",
            "{ SELECT * { <group> } }",
            "{ SELECT ?S (COUNT(*) AS ?N) { <group> } GROUP BY ?S HAVING(COUNT(*) > 0) }",
            "BIND(STR(?S) AS ?N)",
        ]
        rest = [self.fill(*more, depth=depth, start=start) for _ in range(self.random.randrange(3) * (depth < 3))]
        return " ".join([f"{{ {self.triples(depth, start)} }}", *rest])

    def query(self):
        return self.fill(
            "SELECT * { <group> }",
            "SELECT ?S { <group> }",
            "SELECT (COUNT(*) AS ?n) { <group> }",
            "SELECT DISTINCT ?S (COUNT(?S) AS ?n) { <group> } GROUP BY ?S HAVING(COUNT(*) > 0)",
            "SELECT ?S { <group> } ORDER BY ?S LIMIT 3 OFFSET 1",
            "CONSTRUCT { [] :is ?S } { <group> }",
            start="?s",
        )


@pytest.mark.parametrize("seed", range(3))
def test_random_queries(memory, seed):
    filled(memory)
    queries, answered = RandomQueries(seed), 0
    for _ in range(40):
        expected = theirs(query := queries.query())
        assert ours(memory, query) == expected, query
        answered += bool(expected)
    assert answered > 20


def test_a_word_with_accents_is_found(kg):
    kg.update("""PREFIX kg: <https://w3id.org/kgplugin#> INSERT DATA { GRAPH <urn:g> {
        <urn:p> a kg:Publication ; <https://schema.org/articleBody> "Aviso de PREGÃO eletrônico" ; kg:city "São Brás" .
    } }""")
    for words, rows in (("pregão Eletrônico", 1), ("PREGÃO eletronico", 1), ("pregao", 1), ("licitação", 0)):
        assert len(kg.query("publications-by-word", words=words)) == rows, words
    assert len(kg.query("publications-by-city", name="são brás")) == 1
