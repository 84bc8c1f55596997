"""The tasks that need more than the triple store. A worker that only runs SPARQL starts without these imports."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from kgplugin.errors import InputError
from kgplugin.facts import document_of, span_of
from kgplugin.store import Job, KnowledgeGraph, NotFound, TripleStore
from kgplugin.store.querying.terms import rows_of
from kgplugin.web.tasks import graph_reply, standard
from kgplugin.web.worker import Reply

ANNOTATION = 'application/ld+json; profile="http://www.w3.org/ns/anno.jsonld"'


def look_up(store: TripleStore, iri: str, media_type: str | None) -> Reply:
    kg = _knowledge_graph(store)
    if span_of(iri):
        return Reply.json(kg.annotation(iri), ANNOTATION)
    if iri.endswith(f"document/{document_of(iri)}"):
        text = kg.document(iri).text
        return Reply("text/plain", lambda body: body.write(text.encode()))
    if kg.has_graph(iri):
        return graph_reply(kg.triples(iri), media_type)
    triples = kg.evaluate(Path(__file__).with_name("describe.rq").read_text(), bind={"thing": ox.NamedNode(iri)})
    if not isinstance(triples, ox.QueryTriples) or (first := next(triples, None)) is None:
        raise NotFound(f"{iri}: the store says nothing of this")
    return graph_reply(chain([first], triples), media_type)


def described(job: Job) -> dict[str, Any]:
    return {"id": job.id, **asdict(job)}


def submit(store: TripleStore, name: str, data: bytes, **options: Any) -> Reply:
    return Reply.json(described(_knowledge_graph(store).submit(name, data, **options)))


def spreadsheet(store: TripleStore, text: str, bind: Mapping[str, str], base: str) -> Reply:
    """The results of a query as the CSV of an export. The W3C's CSV would let a spreadsheet run a book's text."""
    from kgplugin.exports.rows import Column
    from kgplugin.exports.table import Table

    results = store.evaluate(standard(store, text, base), bind=bind, base_iri=base)
    if not isinstance(results, ox.QuerySolutions):
        raise InputError("only a SELECT query gives a table")
    columns = {variable.value: Column((place,), variable.value) for place, variable in enumerate(results.variables)}
    rows = ({columns[name]: cell for name, cell in row.items() if cell is not None} for row in rows_of(results))
    return Reply("text/csv", Table([rows], columns.values()).write_csv)


def run_pending(store: TripleStore) -> Reply:
    return Reply.json(len(_knowledge_graph(store).run_pending()))


@cache
def _knowledge_graph(store: TripleStore) -> KnowledgeGraph:
    assert store.where
    return KnowledgeGraph(store.where)
