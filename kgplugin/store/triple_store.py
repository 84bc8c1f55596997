"""SPARQL on any kind of store. This half of `KnowledgeGraph` imports no reader, so that a query starts quickly."""

import threading
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pyoxigraph as ox

from kgplugin.store.backends import connect
from kgplugin.store.backends.backend import Answer, Graphs, distinct_triples
from kgplugin.store.querying.guard import check_syntax, guard, syntax_error, too_long
from kgplugin.store.querying.named_queries import PLACES, lookups_in, query_text
from kgplugin.store.querying.terms import checked_iri, native, rows_of
from kgplugin.store.querying.tokens import form, may_count_rows

if TYPE_CHECKING:
    from kgplugin.search.items import Hit, Results
    from kgplugin.store.backends import Where
    from kgplugin.store.querying.binding import Bindings, Value
    from kgplugin.store.searching.finder import Finder


class TripleStore:
    """A folder, the URL of a SPARQL endpoint, a `pyoxigraph.Store` or an `rdflib.Dataset`. Threads may share one."""

    def __init__(self, where: "Where", *, create: bool = True) -> None:
        self.backend = connect(where, create)
        self._thread = threading.local()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._thread = threading.local()
        self.backend.close()

    @property
    def where(self) -> str | None:
        """The folder or URL by which another process opens this store."""
        return self.backend.where

    @property
    def version(self) -> int | None:
        """Grows with each write, by any process. None for a remote store."""
        return self.backend.version

    @cached_property
    def _finder(self) -> "Finder":
        from kgplugin.store.searching.finder import Finder

        return Finder(self.backend)

    def search(
        self, words: str, kind: str | None = None, *, graphs: Iterable[str] | None = None, page: int = 1, size: int = 20
    ) -> "Results":
        """Find people, entries, publications and lines of text: `kg.search("Horton, Barnabus 1600").hits`.

        `kind` is "person", "entry", "publication" or "text", and `graphs` are IRIs. No words list every thing.
        """
        return self._finder.search(words, kind, graphs, page, size)

    def named(self, words: str) -> list["Hit"]:
        """The people whom a name fits best, as a named query takes it. A year or a relative's name narrows them."""
        return self._finder.named(words, "person", None, closest=True)

    def places(self) -> dict[str, tuple[str, ...]]:
        """The standard form of each place in a person's life, by its printed one. That of an unsure place is empty."""
        return {printed: tuple(units) for printed, units in self._finder.places().items()}

    def reindex(self, graph: str | None = None) -> None:
        """Have search and linkage read a graph, or all, anew. This is needed only after another program edits one."""
        from kgplugin.store.catalogue.link_cache import clear_cache

        clear_cache(self.backend, graph)
        self._finder.forget(graph)

    def query(self, query: str | Path, /, bind: "Bindings | None" = None, **values: "Value") -> Any:
        """Run a named query, a file or SPARQL text: `kg.query("children", parentName="Deborah Mather")`.

        SELECT gives a list of dicts of strings and numbers, CONSTRUCT a list of triples of them, and ASK a bool.
        """
        answer = self.evaluate(query_text(query), bind={**(bind or {}), **values})
        if isinstance(answer, ox.QuerySolutions):
            return list(rows_of(answer))
        if isinstance(answer, ox.QueryBoolean):
            return bool(answer)
        return [tuple(map(native, triple)) for triple in answer]

    def evaluate(
        self,
        sparql: str,
        *,
        bind: "Bindings | None" = None,
        default_graphs: Graphs = None,
        named_graphs: Graphs = None,
        base_iri: str | None = None,
    ) -> Answer:
        """pyoxigraph's own lazy answer to SPARQL text. Read it on this thread, before the next one or `close`."""
        guard(sparql, base_iri=base_iri)
        bind, dataset = bind or {}, (default_graphs, named_graphs, base_iri)
        lookups = [lookup for lookup in lookups_in(sparql) if lookup.parameter in bind] if bind else []
        # Names that give rows as they were typed are left so, and need no index.
        if lookups and all(lookup.is_name for lookup in lookups):
            from kgplugin.store.searching.exact_names import with_their_bearers

            exact = with_their_bearers(self.backend, bind, lookups)
            if exact and _has_rows(self._answer(sparql, exact, *dataset)):
                bind, lookups = exact, []
        if lookups or PLACES in sparql:
            from kgplugin.store.searching.parameters import looked_up

            sparql, bind = looked_up(self._finder, sparql, bind, lookups, default_graphs)
        return self._answer(sparql, bind, *dataset)

    def _answer(
        self, sparql: str, bind: "Bindings", default_graphs: Graphs, named_graphs: Graphs, base_iri: str | None
    ) -> Answer:
        try:
            text = self._rewritten(sparql, bind, default_graphs, base_iri)
            answer = self.backend.query(text, default_graphs, named_graphs, base_iri)
        except SyntaxError as error:
            raise syntax_error(error, sparql, False, base_iri) from None
        except RecursionError:
            raise too_long() from None
        if isinstance(answer, ox.QueryTriples) and form(sparql)[0] == "DESCRIBE":
            answer = distinct_triples(answer)
        self._thread.lease = self.backend.lease()
        return answer

    def _rewritten(self, sparql: str, bind: "Bindings", default_graphs: Graphs, base_iri: str | None) -> str:
        """The query with its values, and with each triple of the default graph counted once."""
        may_count = may_count_rows(sparql)
        if not (bind or may_count):
            return sparql
        from kgplugin.store.querying.binding import bound

        try:
            # Rewriting could hide a fault. But a value may mend one, and a server may have a dialect.
            if not (bind or self.backend.public):
                check_syntax(sparql, False, base_iri)
            query = bound(sparql, bind)
        except SyntaxError:
            if bind or not self.backend.public:
                raise
            return sparql
        if may_count:
            from kgplugin.store.querying.union import merged

            query = merged(query, default_graphs, self.backend.sorts_by_triple)
        guard(text := str(query), base_iri=base_iri, is_rewritten=True)
        return text

    def update(self, sparql: str, *, base_iri: str | None = None) -> None:
        """SPARQL Update, as one transaction. SERVICE and LOAD are refused."""
        guard(sparql, update=True, base_iri=base_iri)
        self.backend.update(sparql, base_iri)
        self.reindex()

    def has_graph(self, graph: str) -> bool:
        return self.backend.has_graph(checked_iri(graph).value)

    def triples(self, graph: str | None) -> Iterator[ox.Triple]:
        """Of a named graph, or with None of the store's own default graph."""
        return self.backend.triples(graph and checked_iri(graph).value)

    def write_graph(self, graph: str | None, triples: Iterable[ox.Triple], replace: bool = True) -> None:
        """Write a graph that is not kgplugin's, in one transaction. It is not catalogued."""
        from kgplugin.store.backends.changes import data_block

        name = checked_iri(graph) if graph else None
        steps = [f"DROP SILENT GRAPH {name}" if name else "CLEAR DEFAULT"] * replace
        steps += [f"CREATE SILENT GRAPH {name}"] * bool(name)
        self.backend.update(";\n".join([*steps, data_block("INSERT", graph, triples)]))
        self.reindex(graph)

    def delete_graph(self, graph: str | None) -> None:
        self.backend.update(f"DROP SILENT GRAPH {checked_iri(graph)}" if graph else "CLEAR DEFAULT")
        self.reindex(graph)


def _has_rows(answer: Answer) -> bool:
    return bool(answer) if isinstance(answer, ox.QueryBoolean) else next(answer, None) is not None
