"""A document's records become one named graph."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from kgplugin.documents import Document
from kgplugin.errors import InputError
from kgplugin.facts.impossible import Clash, withhold_impossible
from kgplugin.facts.iris import Naming, record_of, span_of
from kgplugin.facts.kinship import Decision, Doubt, Guesses, Ruling, relate, tree_of
from kgplugin.facts.quads import Quads
from kgplugin.facts.things import Assembly, Refusal
from kgplugin.facts.tree_standing import Standing, standing_of
from kgplugin.facts.validation import validate
from kgplugin.garbage_collection import without_collecting
from kgplugin.records import Record, Span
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
    asserted: tuple[Record, ...] = ()
    """The records as they were written, with the names and the parents that the tree gave them."""
    clashes: tuple[Clash, ...] = ()
    """The dates that were withheld as impossible."""
    standing: Standing | None = None


def graph_of(
    document: Document,
    shape: Shape,
    records: Iterable[Record],
    naming: Naming | None = None,
    decisions: Iterable[Decision | tuple[str, str, bool]] = (),
    guesses: Guesses | None = None,
) -> Facts:
    """The graph conforms to the shape, and the same inputs give the same bytes.

    A decision is a user's word on two mentions in this document. Of two on the same tie, the later holds.
    With the guesses that the records were chosen from, the tree also draws on doubtful values and on prose.
    """
    naming, records = naming or Naming(), [*records]
    rulings = _rulings(decisions, naming.records_iri(document.hash, shape.name), document)
    made = _written(document, shape, records, naming, rulings, guesses)
    # Forms meet what they understand by construction. For the rest, pySHACL says which records must go.
    refused: list[Refusal] = []
    while shape.unknown and (violations := validate(made.nquads, shape)):
        reasons = {place[1]: fault for fault in violations if (place := record_of(fault.subject))}
        faulty = [record for record in made.asserted if record.start in reasons]
        if not faulty:
            raise InputError(f"shape {shape.name}: no graph can conform to it: {violations[0]}")
        refused += [Refusal(record, reasons[record.start].message) for record in faulty]
        records = [record for record in records if record.start not in reasons]
        guesses = guesses and guesses.without(faulty)
        made = _written(document, shape, records, naming, rulings, guesses)
    return replace(made, refused=(*made.refused, *refused))


def _rulings(decisions: Iterable[Decision | tuple[str, str, bool]], prefix: str, document: Document) -> list[Ruling]:
    def reference(iri: str) -> str | Span:
        span = span_of(iri)
        return span[1:] if span and span[0] == document.hash else iri.removeprefix(prefix)

    latest: dict[object, Ruling] = {}
    for one, other, answer, kind in (Decision(*decision) for decision in decisions):
        tie = frozenset((one, other)) if kind == "same" else (one, other)
        latest.pop(tie, None)
        latest[tie] = Ruling(reference(one), reference(other), answer, kind)
    return [*latest.values()]


@without_collecting()
def _written(
    document: Document,
    shape: Shape,
    records: list[Record],
    naming: Naming,
    rulings: list[Ruling],
    guesses: Guesses | None,
) -> Facts:
    tree = tree_of(document.text, shape, records, guesses, rulings) if shape.kinship else None
    records = tree.records if tree else records
    assembly = Assembly(document.text, shape, records)
    same: dict[str, str] = {}
    doubts: tuple[Doubt, ...] = ()
    clashes, standing = list[Clash](), None
    if tree:
        start = naming.records_iri(document.hash, shape.name)
        joined, unsure = relate(assembly, tree, rulings)
        same = {start + mention: start + person for mention, person in joined.items()}
        clashes, untied = withhold_impossible(
            assembly.things, rulings, guesses.settled if guesses else [(0, len(document.text))]
        )
        ranked = sorted([*unsure, *untied], key=lambda doubt: -doubt.gain)
        doubts = tuple(
            doubt._replace(mentions=(start + doubt.mentions[0], start + doubt.mentions[1])) for doubt in ranked
        )
        standing = standing_of(assembly.things, ranked, joined)
    quads = Quads(document, shape, naming)
    nquads, count = quads.finished(assembly.things)
    for thing in assembly.things:  # with no cycle left, all is freed at once and the collector has nothing to walk
        thing.links.clear()
    written = len(records) - sum(refusal.field is None for refusal in assembly.refused)
    refused = tuple(assembly.refused)
    facts = Facts(
        quads.graph, nquads, count, written, quads.read, quads.inferred, refused, same, doubts, tuple(records)
    )
    return replace(facts, clashes=tuple(clashes), standing=standing)
