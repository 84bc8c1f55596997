"""A graph, or part of a store, in memory, by subject, with the spans that each value was read from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import pyoxigraph as ox

from kgplugin.facts import INFERRED, READ, span_of
from kgplugin.shapes.vocabulary import KG, TYPE
from kgplugin.store.backends.backend import Backend

GIVES, PRINTED, HEDGE = KG + "gives", KG + "printed", KG + "hedge"


class Evidence(NamedTuple):
    """A span that gives a property of a thing."""

    start: int
    end: int
    inferred: bool
    says: str
    """The value that it gives, as printed or as corrected. Empty if that is just the thing's only value."""
    hedge: str
    corrected_by: str


def triples_in(nquads: bytes) -> Iterator[Sequence[str]]:
    """Each term's lexical form or IRI."""
    quads: Iterator[Any] = ox.parse(nquads, ox.RdfFormat.N_QUADS, lenient=True)  # a store wrote them
    return ((quad.subject.value, quad.predicate.value, quad.object.value) for quad in quads)


def triples_of(backend: Backend, graph: str) -> Iterator[Sequence[str]]:
    """The same, from a store. It writes a table in three quarters of the time that N-Quads take."""
    table = backend.select("triples", graph).serialize(format=ox.QueryResultsFormat.TSV) or b""

    def rows() -> Iterator[Sequence[str]]:
        solutions: Any = ox.parse_query_results(table, ox.QueryResultsFormat.TSV)
        for row in solutions:
            yield row[0].value, row[1].value, row[2].value

    return rows()  # parsed on the thread that reads them


class Statements:
    """Stores return quads in any order, so whatever comes out of here is sorted."""

    def __init__(self, triples: Iterable[Sequence[str]] = ()) -> None:
        self._about: dict[str, dict[str, list[str]]] = {}
        self._spans: dict[str, dict[str, list[tuple[str, bool]]]] = {}
        self.add(triples)

    def add(self, triples: Iterable[Sequence[str]]) -> None:
        for subject, predicate, value in triples:
            if cited := cited_property(predicate):
                self._spans.setdefault(value, {}).setdefault(cited[0], []).append((subject, cited[1]))
            else:
                self._about.setdefault(subject, {}).setdefault(predicate, []).append(value)

    def instances(self, sort: str) -> list[str]:
        return sorted(subject for subject, about in self._about.items() if sort in about.get(TYPE, ()))

    def subjects(self, property: str) -> list[str]:
        return sorted(subject for subject, about in self._about.items() if property in about)

    def about(self, subject: str) -> Mapping[str, Sequence[str]]:
        """By property, the values in no order."""
        return self._about.get(subject, {})

    def texts(self, subject: str, property: str) -> Sequence[str]:
        """Each value's lexical form or IRI."""
        values = about.get(property, ()) if (about := self._about.get(subject)) else ()
        return sorted(values) if len(values) > 1 else values

    def values(self, subject: str) -> list[tuple[str, str]]:
        """Each property with each of its values."""
        return sorted((property, value) for property, held in self._about.get(subject, {}).items() for value in held)

    def spans(self, subject: str) -> list[str]:
        """All that any of its values was read or inferred from."""
        return sorted({span for held in self._spans.get(subject, {}).values() for span, _ in held})

    def text(self, subject: str, property: str) -> str:
        return min(values) if (about := self._about.get(subject)) and (values := about.get(property)) else ""

    def evidence(self, subject: str, property: str) -> list[Evidence]:
        """In the order of the text."""
        found = []
        for span, inferred in self._spans.get(subject, {}).get(property, ()):
            if not (place := span_of(span)):
                continue
            says = hedge = by = ""
            if about := self._about.get(span):
                # One span may serve several things, so what it gives counts only where this thing has that value.
                if GIVES in about:
                    says = min({*about[GIVES]} & {*self.texts(subject, property)}, default="")
                    by = says and self.text(span, KG + "correctedBy")
                says = says or ("" if inferred else self.text(span, PRINTED))
                hedge = self.text(span, HEDGE)
            found.append(Evidence(place[1], place[2], inferred, says, hedge, by))
        found.sort()
        return found


@lru_cache(maxsize=1024)
def cited_property(predicate: str) -> tuple[str, bool] | None:
    """For a predicate that ties a span to a thing: the property, and whether it was inferred."""
    if predicate.startswith(READ):
        return predicate.removeprefix(READ), False
    return (predicate.removeprefix(INFERRED), True) if predicate.startswith(INFERRED) else None
