"""A SPARQL 1.1 server. A change goes as one update request, which the server should carry out whole."""

import json
import re

import pyoxigraph as ox
import requests

from kgplugin.errors import InputError
from kgplugin.store.backends.backend import Answer, Backend, Graphs, distinct_triples, quads_of
from kgplugin.store.backends.changes import Change, data_blocks
from kgplugin.store.backends.endpoint import Endpoint
from kgplugin.store.backends.staging import commit_in_stages
from kgplugin.store.errors import Refused, StoreError
from kgplugin.store.querying.named_queries import internal_query
from kgplugin.store.querying.syntax import BARRIER
from kgplugin.store.querying.terms import Row, rows_of
from kgplugin.store.querying.tokens import form, names_dataset, tokens

LARGEST_UPDATE = 64_000_000
"""Bytes of N-Quads that go in one request."""
_VIRTUOSO_BLANK = rb'("type": "bnode", "value": ")nodeID://'


class Remote(Backend):
    public = True

    def __init__(self, url: str) -> None:
        super().__init__()
        self.where, self.endpoint = url, Endpoint(url)

    def close(self) -> None:
        self.endpoint.close()

    def query(self, text: str, default: Graphs = None, named: Graphs = None, base_iri: str | None = None) -> Answer:
        dataset = [("default-graph-uri", graph) for graph in default or ()]
        dataset += [("named-graph-uri", graph) for graph in named or ()]
        if not dataset and not names_dataset(text):
            dataset = self._union()
        return self._answer(_based(text, base_iri), dataset)

    def graph_names(self) -> list[str]:
        return [row["graph"] for row in self.select_in_named_graphs("graphs")]

    def select_in_named_graphs(self, name: str) -> list[Row]:
        """Run an internal query that needs no default graph."""
        answer = self._answer(internal_query(name), [])
        assert isinstance(answer, ox.QuerySolutions)
        return list(rows_of(answer))

    def _union(self) -> list[tuple[str, str]]:
        if self.endpoint.has_union or self.endpoint.product == "virtuoso":
            return []
        if self.endpoint.product == "oxigraph":
            return [("union-default-graph", "")]
        return [(name, graph) for graph in self.graph_names() for name in ("default-graph-uri", "named-graph-uri")]

    def _answer(self, text: str, dataset: list[tuple[str, str]]) -> Answer:
        kind = form(text)[0]
        response = self._ask(text, dataset, graph=kind in ("CONSTRUCT", "DESCRIBE"))
        most = int(response.headers.get("X-SPARQL-MaxRows", 0))
        if most and kind != "SELECT":
            raise StoreError(f"{self.endpoint.url}: the server cut the answer at {most} rows: ask for less")
        try:
            if kind in ("CONSTRUCT", "DESCRIBE"):
                syntax, url = ox.RdfFormat.TURTLE, self.endpoint.url
                return distinct_triples(ox.parse(response.content, syntax, base_iri=url, rename_blank_nodes=True))
            if kind == "ASK" and "boolean" not in (older := response.json()):  # Virtuoso answers with a row, or none
                return ox.Store().query("ASK {}" if older["results"]["bindings"] else "ASK { FILTER(false) }")
            content = self._all_pages(text, dataset, most) if most else response.content
            content = re.sub(_VIRTUOSO_BLANK, rb"\1", content)
            return ox.parse_query_results(content, ox.QueryResultsFormat.JSON)
        except (SyntaxError, ValueError, KeyError):
            raise StoreError(f"{self.endpoint.url}: the answer is not SPARQL results: check the URL") from None

    def _ask(self, text: str, dataset: list[tuple[str, str]], graph: bool = False) -> requests.Response:
        headers = {"Accept": "text/turtle" if graph else "application/sparql-results+json"}
        try:
            parameters = [("query", text), *dataset]
            response = self.endpoint.send("POST", self.endpoint.query_url, data=parameters, headers=headers)
        except Refused as error:
            raise InputError(str(error)) if error.status == 400 else error from None
        if response.headers.get("X-SQL-State"):
            raise StoreError(f"{self.endpoint.url}: the server ran out of time, and gave only part of the answer")
        return response

    def _all_pages(self, text: str, dataset: list[tuple[str, str]], most: int) -> bytes:
        """The whole of an answer that the server cuts at `most` rows, if the pages add up."""
        start = form(text)[1]
        ending = {token.word for token in tokens(text[text.rfind("}") :])}
        barrier = "" if ending & {"ORDER", "LIMIT"} else BARRIER
        prologue, inner = text[:start], f"WHERE {{ {{ {text[start:]}\n{barrier} }} }}"
        counted = self._ask(f"{prologue} SELECT (COUNT(*) AS ?rows_) {inner}", dataset).json()
        count = int(counted["results"]["bindings"][0]["rows_"]["value"])
        pages = [
            self._ask(f"{prologue} SELECT * {inner} OFFSET {offset} LIMIT {most}", dataset).json()
            for offset in range(0, count or 1, most)
        ]
        rows = [row for page in pages for row in page["results"]["bindings"]]
        if len(rows) != count:
            raise StoreError(f"{self.endpoint.url}: the store changed while its answer was fetched in pages: ask again")
        return json.dumps({"head": {"vars": pages[0]["head"]["vars"]}, "results": {"bindings": rows}}).encode()

    def update(self, text: str, base_iri: str | None = None) -> None:
        self.endpoint.post_update(_based(text, base_iri), repeatable=False)

    def commit(self, change: Change) -> None:
        quads = [*change.node_quads(), *(quad for nquads in change.graphs.values() for quad in quads_of(nquads))]
        if self.endpoint.product != "virtuoso" and sum(map(len, change.graphs.values())) <= LARGEST_UPDATE:
            steps = [f"DROP SILENT GRAPH {ox.NamedNode(graph)}" for graph in change.graphs]
            steps += [f"DELETE WHERE {{ GRAPH <{g}> {{ {ox.NamedNode(s)} ?p ?o }} }}" for g, s in change.nodes]
            try:
                return self.endpoint.post_update(";\n".join(steps + data_blocks("INSERT", quads)))
            except Refused as error:
                if error.status != 413:
                    raise
        return commit_in_stages(self, change, quads)


def _based(text: str, base_iri: str | None) -> str:
    return f"BASE {ox.NamedNode(base_iri)} {text}" if base_iri else text
