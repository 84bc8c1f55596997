"""One run of linkage: read the observations, match them, and replace the graph of links."""

from collections.abc import Container, Iterable
from contextlib import closing
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kgplugin.errors import InputError, KgpluginError
from kgplugin.garbage_collection import without_collecting
from kgplugin.linkage.graph import nquads_of
from kgplugin.linkage.inputs import Inputs
from kgplugin.linkage.observations import indexed
from kgplugin.linkage.people import Decision
from kgplugin.store.links import LINKER
from kgplugin.store.querying.terms import checked_iri

if TYPE_CHECKING:
    from kgplugin.store import KnowledgeGraph

THRESHOLD = 0.9


class LinkReport(NamedTuple):
    graph: str
    observations: int
    links: int
    people: int
    """Reconstructions, each of two observations or more."""
    possible: int
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        counts = (
            f"links: {self.links:,}; people seen more than once: {self.people:,}; possible links: {self.possible:,}"
        )
        return "\n".join([*self.notes, f"Observations: {self.observations:,}; {counts}."])


def require_extra() -> None:
    if not find_spec("duckdb"):
        raise KgpluginError("linking needs DuckDB: pip install 'kgplugin[link]'")


@without_collecting()
def link(
    kg: "KnowledgeGraph",
    sources: Iterable[str | Path] | str | Path = (),
    *,
    construct: str | Path | None = None,
    graph: str | None = None,
    threshold: float = THRESHOLD,
    same: Iterable[tuple[str, str]] = (),
    different: Iterable[tuple[str, str]] = (),
) -> LinkReport:
    """Link the people of graphs and RDF files: by default, of every named graph in the store.

    `construct` is a query, or its file, that maps other data in them to PiCo. `same` and `different` are pairs of
    observations. The store keeps them, and every later run obeys them.
    """
    require_extra()
    from kgplugin.linkage.cache import Cache
    from kgplugin.linkage.matching import Matching
    from kgplugin.linkage.scoring import Scorer

    if not 0.5 <= threshold <= 1:
        raise InputError(f"the threshold is a probability from 0.5 to 1, not {threshold}")
    started, graph = datetime.now(UTC), checked_iri(graph or f"{kg.base}graph/links").value
    inputs = Inputs(kg, [sources] if isinstance(sources, str | Path) else sources, construct, graph)
    observations, unnamed = indexed(inputs.people(cache := Cache(kg.backend)))
    if not observations:
        why = (
            "its observations are blank nodes, and a link needs IRIs" if unnamed else "no pico:PersonObservation found"
        )
        raise InputError(f"nothing to link: {why}. Load a book, or map other data to PiCo with --construct")
    by_iri = {observation.iri: observation for observation in observations}
    said = [(kind, pair) for kind, pairs in (("same", same), ("different", different)) for pair in pairs]
    _keep(kg, said, by_iri)
    if any(by_iri[one].shares_book(by_iri[other]) for _, (one, other) in said):  # the store has rewritten that book
        observations, unnamed = indexed(inputs.people(cache := Cache(kg.backend)))
        by_iri = {observation.iri: observation for observation in observations}

    kept = [correction for correction in kg.corrections() if correction.kind in ("same", "different")]
    decisions = [
        Decision(by_iri[ruling.subjects[0]], by_iri[ruling.subjects[1]], ruling.kind == "same", ruling.by, ruling.id)
        for ruling in kept
        if len(by_iri.keys() & ruling.subjects) == 2
    ]
    matching = Matching(observations, decisions, threshold)
    with closing(Scorer(observations, cache.levels())) as scorer:
        links, people = matching.run(scorer), matching.people.joined()
    cache.save(scorer.comparer.asked, len(observations))
    kg.put_graph(graph, nquads_of(graph, kg.base, links, people, inputs.brought, started), LINKER)

    ignored = {decision.id: "later ones contradict it" for decision in matching.people.overruled}
    ignored |= {ruling.id: "a text has lost its record" for ruling in kept if "" in ruling.subjects}
    notes = [f"Correction {id} is not obeyed: {reason}." for id, reason in ignored.items()]
    notes += [f"Observations left out because a link cannot name a blank node: {unnamed:,}."] * bool(unnamed)
    joined = sum(made.joined for made in links)
    return LinkReport(graph, len(observations), joined, len(people), len(links) - joined, tuple(notes))


def _keep(kg: "KnowledgeGraph", said: list[tuple[str, tuple[str, str]]], known: Container[str]) -> None:
    """All are checked before any is kept."""
    kinds: dict[frozenset[str], str] = {}
    for kind, pair in said:
        if unknown := [iri for iri in pair if iri not in known]:
            raise InputError(f"{unknown[0]}: no such observation: give an IRI as `kgplugin query people` prints it")
        if pair[0] == pair[1]:
            raise InputError(f"{pair[0]}: given twice: --{kind} takes two observations")
        if kinds.setdefault(frozenset(pair), kind) != kind:
            raise InputError(f"{pair[0]} and {pair[1]} cannot be both the same and different")
    for kind, pair in said:
        kg.correct(kind, *pair, force=True)
