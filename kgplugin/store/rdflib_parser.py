"""`Dataset().parse("book.txt", format="kgplugin")`, through rdflib's entry point for parsers."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pyoxigraph as ox
from rdflib import Dataset, Graph
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID
from rdflib.parser import InputSource, Parser

from kgplugin.store.backends.rdflib_dataset import rdflib_triple
from kgplugin.store.knowledge_graph import KnowledgeGraph


class ListParser(Parser):
    def parse(self, source: InputSource, sink: Graph, base: str | None = None, **options: Any) -> None:
        """A dataset is loaded into like any store; a graph gets the facts. Options are `KnowledgeGraph.load`'s."""
        is_dataset = sink.identifier == DATASET_DEFAULT_GRAPH_ID
        kg = KnowledgeGraph(Dataset(sink.store) if is_dataset else ox.Store(), base)
        address = urlsplit(source.getSystemId() or "")
        file = Path(url2pathname(address.path))
        with TemporaryDirectory() as folder:
            if address.scheme != "file":  # the formats are read from files
                data = source.getByteStream().read()  # type: ignore[union-attr]
                file = Path(folder, file.name or "data")
                file.write_bytes(data.encode() if isinstance(data, str) else data)
            graph = kg.load(file, **options).graph
        if graph and not is_dataset:
            sink.addN((*rdflib_triple(triple), sink) for triple in kg.triples(graph))
