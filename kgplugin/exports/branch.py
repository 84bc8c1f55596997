"""The part of a graph that is about some of its people: a book's graph, or a graph of links."""

from collections.abc import Set

from kgplugin.facts import record_of, span_of
from kgplugin.facts.kinship.people import OBSERVATION
from kgplugin.kin.statements import Statements, triples_in
from kgplugin.shapes.vocabulary import KG, PICO
from kgplugin.store.backends.backend import quads_of
from kgplugin.store.links.graph import MEMBER


def branch_part(nquads: bytes, people: Set[str]) -> bytes:
    """These people stay, with their marriages and other parts, their spans and their links. So does the source."""
    graph = Statements(triples_in(nquads))
    observed = set(graph.instances(OBSERVATION))
    things = latest = observed & people
    while latest:
        parts = {value for thing in latest for _, value in graph.values(thing) if record_of(value)}
        latest = parts - observed - things
        things = things | latest
    kept = things | people | {span for thing in things for span in graph.spans(thing)}

    linking = {
        iri: graph.texts(iri, MEMBER) or [*graph.texts(iri, KG + "left"), *graph.texts(iri, KG + "right")]
        for sort in (PICO + "PersonReconstruction", KG + "Link", KG + "PossibleLink")
        for iri in graph.instances(sort)
    }
    gone = observed - people | {iri for iri, ends in linking.items() if not people >= set(ends)}

    def stays(term: object) -> bool:
        iri = str(term)[1:-1] if str(term).startswith("<") else ""
        return iri not in gone and (iri in kept or not (record_of(iri) or span_of(iri)))

    return "".join(f"{quad} .\n" for quad in quads_of(nquads) if stays(quad.subject) and stays(quad.object)).encode()
