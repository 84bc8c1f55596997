"""A document's records become one named graph."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from kgplugin.collecting import without_collecting
from kgplugin.documents import Document
from kgplugin.errors import InputError
from kgplugin.facts.iris import Naming, record_of
from kgplugin.facts.kinship import Decision, Doubt, relate
from kgplugin.facts.quads import Quads
from kgplugin.facts.things import Assembly, Refusal
from kgplugin.facts.validation import validate
from kgplugin.records import Record
from kgplugin.shapes import Shape


@dataclass(frozen=True)
class Facts:
    graph: str
    nquads: bytes
    quads: int
    records: int
    """How many were written."""
    facts: int
    """How many values were read from the text: the rows of `provenance`."""
    inferred: int
    refused: tuple[Refusal, ...]
    same: dict[str, str]
    """For each mention of a person that was joined to another, the IRI of the person."""
    doubts: tuple[Doubt, ...] = ()
    """The ties between people that are worth asking about, the most useful first."""


def graph_of(
    document: Document,
    shape: Shape,
    records: Iterable[Record],
    naming: Naming | None = None,
    decisions: Iterable[Decision | tuple[str, str, bool]] = (),
) -> Facts:
    """The graph conforms to the shape, and the same inputs give the same bytes.

    A decision is a user's word on two mentions in this document. Of two on the same tie, the later holds.
    """
    naming, records, decided = naming or Naming(), [*records], [Decision(*decision) for decision in decisions]
    made = _written(document, shape, records, naming, decided)
    # Forms meet what they understand by construction. For the rest, pySHACL says which records must go.
    refused: list[Refusal] = []
    while shape.unknown and (violations := validate(made.nquads, shape)):
        reasons = {place[1]: fault for fault in violations if (place := record_of(fault.subject))}
        faulty = [record for record in records if record.start in reasons]
        if not faulty:
            raise InputError(f"shape {shape.name}: no graph can conform to it: {violations[0]}")
        refused += [Refusal(record, reasons[record.start].message) for record in faulty]
        records = [record for record in records if record.start not in reasons]
        made = _written(document, shape, records, naming, decided)
    return replace(made, refused=(*made.refused, *refused))


@without_collecting()
def _written(
    document: Document, shape: Shape, records: list[Record], naming: Naming, decisions: list[Decision]
) -> Facts:
    assembly = Assembly(document.text, shape, records)
    same: dict[str, str] = {}
    if shape.kinship:
        start = naming.records_iri(document.hash, shape.name)
        keys = [
            (one.removeprefix(start), other.removeprefix(start), yes)
            for one, other, yes, kind in decisions
            if kind == "same"
        ]
        same = {start + mention: start + person for mention, person in relate(assembly, keys).items()}
    quads = Quads(document, shape, naming)
    nquads, count = quads.finished(assembly.things)
    for thing in assembly.things:  # with no cycle left, all is freed at once and the collector has nothing to walk
        thing.links.clear()
    written = len(records) - sum(refusal.field is None for refusal in assembly.refused)
    return Facts(quads.graph, nquads, count, written, quads.read, quads.inferred, tuple(assembly.refused), same)
