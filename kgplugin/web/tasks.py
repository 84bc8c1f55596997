"""The tasks that workers run for the views. A client's text is parsed here, where a crash costs nothing."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import pyoxigraph as ox

from kgplugin.errors import InputError
from kgplugin.store import NotFound, TripleStore
from kgplugin.store.querying.results import write_results
from kgplugin.web.limits import NotAcceptable
from kgplugin.web.update_dataset import with_dataset
from kgplugin.web.worker import Reply


class Wanted(NamedTuple):
    """The media type for each kind of answer, since only the parser knows which kind a query has."""

    results: str | None
    graph: str | None


class Dataset(NamedTuple):
    default: Sequence[str] = ()
    named: Sequence[str] = ()


class Upload(NamedTuple):
    media_type: str
    data: bytes


def graph_reply(triples: Iterable[ox.Triple], media_type: str | None) -> Reply:
    if media_type is None:
        raise NotAcceptable("the answer is a graph: accept Turtle, N-Triples, JSON-LD or RDF/XML")
    return Reply(media_type, partial(ox.serialize, triples, format=ox.RdfFormat.from_media_type(media_type)))


def standard(store: TripleStore, text: str, base: str | None = None) -> str:
    """The query, if it is standard SPARQL. A remote store may take an update for one, or have functions that fetch."""
    if store.backend.public:
        TripleStore(ox.Store()).evaluate(text, base_iri=base)
    return text


def query(
    store: TripleStore, text: str, wanted: Wanted, base: str, dataset: Dataset, bind: Mapping[str, str] | None = None
) -> Reply:
    # A request that names any graph gives the whole dataset, and what it leaves out is empty.
    default, named = map(list, dataset) if any(dataset) else (None, None)
    text = standard(store, text, base)
    results = store.evaluate(text, bind=bind, default_graphs=default, named_graphs=named, base_iri=base)
    if isinstance(results, ox.QueryTriples):
        return graph_reply(results, wanted.graph)
    if wanted.results is None:
        raise NotAcceptable("the answer is a table or a boolean: accept SPARQL results in JSON, XML, CSV or TSV")
    syntax = ox.QueryResultsFormat.from_media_type(wanted.results)
    return Reply(wanted.results, partial(write_results, results, syntax))


def update(store: TripleStore, text: str, base: str, dataset: Dataset) -> Reply:
    store.update(with_dataset(text, *dataset), base_iri=base)
    return Reply.json(None)


def get_graph(store: TripleStore, graph: str | None, media_type: str | None) -> Reply:
    _require_graph(store, graph)
    return graph_reply(store.triples(graph), media_type)


def write_graph(store: TripleStore, graph: str | None, uploads: Sequence[Upload], base: str, replace: bool) -> Reply:
    """Replies whether the graph is new."""
    triples = [triple for upload in uploads for triple in _parse(upload, base)]
    new = graph is not None and not store.has_graph(graph)
    store.write_graph(graph, triples, replace=replace)
    return Reply.json(new)


def delete_graph(store: TripleStore, graph: str | None) -> Reply:
    _require_graph(store, graph)
    store.delete_graph(graph)
    return Reply.json(None)


def _require_graph(store: TripleStore, graph: str | None) -> None:
    if graph is not None and not store.has_graph(graph):
        raise NotFound(f"{graph}: no such graph")


def _parse(upload: Upload, base: str) -> Iterator[ox.Triple]:
    """pyoxigraph's parsers load neither a remote JSON-LD context nor an external XML entity: both are errors."""
    syntax = ox.RdfFormat.from_media_type(upload.media_type)
    data = upload.data.removeprefix(BOM_UTF8)
    try:
        for quad in ox.parse(data, syntax, base_iri=base, without_named_graphs=True, rename_blank_nodes=True):
            yield quad.triple
    except SyntaxError as error:
        raise InputError(f"the body is not one graph in {syntax}: {error.msg}") from error
