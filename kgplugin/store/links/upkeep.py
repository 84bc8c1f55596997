"""Revise each graph of links in the transaction that changes a book or a decision.

A link stays while both its people have the facts that they had, and follows them into a new text. One that a user
decided stays as long as the decision. No link is added, since that takes a run of linkage: a note says that one is due.

A store may also have changed with no revision, through SPARQL or an earlier release. The links that this has broken are
known by observations that are gone and by later corrections. Exports ignore them, and the next revision removes them.
"""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

import pyoxigraph as ox

from kgplugin.store.backends.backend import OWN, Backend, Node
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.corrections import OF_PEOPLE, kept_corrections
from kgplugin.store.catalogue.entries import Catalogue, Entry
from kgplugin.store.catalogue.link_cache import clear_cache
from kgplugin.store.catalogue.nodes import CORRECTIONS, STATE, digest, node_of, now
from kgplugin.store.links.fingerprints import Fingerprints, fingerprints_of, successors
from kgplugin.store.links.graph import Link, LinkGraph
from kgplugin.store.links.touched import has_people, links_query, touched_by

LINKER = "link"
"""What the catalogue says has made a graph of links."""
LINK_AGAIN = "Books or decisions have changed since the links were made, so some may be missing: run `kgplugin link`."
_NOT_COMPARED = ("Residence", "Occupation")


class Decision(NamedTuple):
    same: bool
    subjects: tuple[str, ...]
    time: datetime


@dataclass
class Revision:
    """What one change does to the people and the decisions of a store. Decisions are by id, oldest first."""

    decisions_before: dict[str, Decision]
    decisions: dict[str, Decision]
    successors: dict[str, str | None] = field(default_factory=dict)
    written: set[str] = field(default_factory=set)
    """The observations of the books that are written."""


def with_links_revised(backend: Backend, change: Change) -> Change:
    """Add what follows for the links from a change that is about to be committed, under the store's lock."""
    for graph in [graph for graph, nquads in change.graphs.items() if not nquads]:
        clear_cache(backend, graph)
    if not (entries := [entry for entry in _link_graphs(backend) if entry.graph not in change.graphs]):
        return change
    before: Fingerprints = {}
    after: Fingerprints = {}
    for earlier, nquads in touched_by(backend, change):
        for fingerprints, book in ((before, earlier), (after, nquads)):
            for fingerprint, observations in fingerprints_of(book).items():
                fingerprints.setdefault(fingerprint, []).extend(observations)
    kept = backend.nodes(CORRECTIONS, [*OF_PEOPLE])
    changed = {subject: node for (graph, subject), node in change.nodes.items() if graph == CORRECTIONS}
    written = {iri for observations in after.values() for iri in observations}
    revision = Revision(_decisions(kept), _decisions(kept | changed), successors(before, after), written)
    has_news = revision.decisions.keys() != revision.decisions_before.keys() or _counts(before) != _counts(after)
    for entry in entries if has_news or written or change.patches else ():
        outdated = has_news or _is_outdated(backend, entry)
        if _revise(links := LinkGraph(backend, entry.graph), backend, entry, revision):
            nquads = links.nquads()
            change.add(Change(graphs={entry.graph: nquads})).add(replace(entry, quads=nquads.count(b"\n")).written())
        change.add(Change({_note_key(entry): node_of(time=now(), outdated=int(outdated))}))
    if has_news:
        logging.getLogger("kgplugin").warning(LINK_AGAIN)
    return change


def current_links(backend: Backend, entry: Entry) -> LinkGraph:
    """A graph of links, without those that no longer hold."""
    links, decisions = LinkGraph(backend, entry.graph), _decisions(backend.nodes(CORRECTIONS, [*OF_PEOPLE]))
    _revise(links, backend, entry, Revision(decisions, decisions))
    return links


def links_are_outdated(backend: Backend, entry: Entry | None = None) -> bool:
    """Whether linkage should be run again, for this graph of links or else the newest."""
    entry = entry or max(_link_graphs(backend), key=lambda entry: _moment(entry.time), default=None)
    return entry is not None and _is_outdated(backend, entry)


def _revise(links: LinkGraph, backend: Backend, entry: Entry, revision: Revision) -> bool:
    """Whether the graph has changed."""
    checked, _ = _last_check(backend, entry)
    gone = _dead_ends(backend, entry)
    renamed = {old: new for old, new in revision.successors.items() if new}
    changed = (revision.successors.keys() - renamed.keys()) | gone | _corrected_since(backend, checked, links)
    ends = {end for link in links.links for end in link.ends}
    person_of = links.person_of
    latest: dict[frozenset[str], Decision] = {}
    parted: set[str] = set()
    for id, decision in revision.decisions.items():
        earlier = revision.decisions_before.get(id, decision)
        latest[frozenset(earlier.subjects)] = decision
        moves = zip(earlier.subjects, decision.subjects, strict=False)
        renamed |= {old: new for old, new in moves if old in changed and new in revision.written}
        is_new = id not in revision.decisions_before or decision.time > checked
        if is_new and not decision.same and len({person_of.get(iri, iri) for iri in earlier.subjects}) == 1:
            parted.update(earlier.subjects)

    def holds(link: Link) -> bool:
        decision = latest.get(link.ends)
        if decision and decision.same and link.joined:
            return all(end in renamed or not (end in gone or end in revision.successors) for end in link.ends)
        if link.decided or (decision and not decision.same):
            return False
        return link.ends.isdisjoint(changed) and not (link.joined and link.ends & parted)

    is_moved = any(renamed.get(iri, iri) != iri for iri in ends | person_of.keys())
    if not is_moved and changed.isdisjoint(person_of) and all(map(holds, links.links)):
        return False
    links.keep(holds, changed)
    links.rename(renamed)
    return True


def _is_outdated(backend: Backend, entry: Entry) -> bool:
    checked, outdated = _last_check(backend, entry)
    later = (book for book in Catalogue(backend).entries() if book.document and _moment(book.time) > checked)
    return (
        outdated
        or any(has_people(backend, book.graph) for book in later)
        or any(decision.time > checked for decision in _decisions(backend.nodes(CORRECTIONS, [*OF_PEOPLE])).values())
        or bool(_dead_ends(backend, entry))
    )


def _last_check(backend: Backend, entry: Entry) -> tuple[datetime, bool]:
    """When the links were made or last revised, and whether a run of linkage was due then."""
    note, made = backend.node(*_note_key(entry)), _moment(entry.time)
    return (_moment(note["time"]), bool(note["outdated"])) if note and _moment(note["time"]) > made else (made, False)


def _corrected_since(backend: Backend, checked: datetime, links: LinkGraph) -> set[str]:
    """The linked people of the records that were corrected with no revision."""
    nodes = backend.nodes(CORRECTIONS, ["value", "move"]).values()
    if not any(_moment(node["time"]) > checked for node in nodes):
        return set()
    records = tuple(
        f"{correction.subjects[0]}/"
        for correction in kept_corrections(backend, "value", "move")
        if _moment(correction.time) > checked and correction.subjects[0]
        if not any(value.path.endswith(_NOT_COMPARED) for value in correction.anchors[0].record.fields)
    )
    return {end for link in links.links for end in link.ends if f"{end}/".startswith(records)}


def _dead_ends(backend: Backend, entry: Entry) -> set[str]:
    rows = backend.query(links_query("dead-ends"))
    assert isinstance(rows, ox.QuerySolutions)
    return {row["observation"].value for row in rows if row["links"].value == entry.graph}


def _decisions(nodes: Mapping[str, Node]) -> dict[str, Decision]:
    """From the nodes of corrections, of which a decision has one for each observation."""
    decisions: dict[str, Decision] = {}
    sides = [(node["order"], name, node) for name, node in nodes.items() if node.get("kind") in OF_PEOPLE]
    for _, _, node in sorted(sides):
        others = decisions[node["id"]].subjects if node["id"] in decisions else ()
        subjects = (*others, node.get("subject", ""))
        decisions[node["id"]] = Decision(node["kind"] == "same", subjects, _moment(node["time"]))
    return decisions


def _counts(fingerprints: Fingerprints) -> dict[str, int]:
    return {fingerprint: len(observations) for fingerprint, observations in fingerprints.items()}


def _link_graphs(backend: Backend) -> list[Entry]:
    return [entry for entry in Catalogue(backend).entries(LINKER) if entry.made_by == LINKER]


def _note_key(entry: Entry) -> tuple[str, str]:
    return STATE, f"{OWN}links:{digest(entry.graph)}"


def _moment(time: str | ox.Literal) -> datetime:
    return datetime.fromisoformat(time if isinstance(time, str) else time.value)
