"""A document's records become one named graph."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from kgplugin.documents import Document
from kgplugin.errors import InputError
from kgplugin.facts.impossible import Clash
from kgplugin.facts.iris import Naming, record_of, span_of
from kgplugin.facts.kinship import Assembler, Decision, Doubt, Guesses, NamingHabits, Ruling, Tree
from kgplugin.facts.ledger import Ledger
from kgplugin.facts.quads import Quads
from kgplugin.facts.revision import revision_of
from kgplugin.facts.shares import Given, Shares
from kgplugin.facts.things import Refusal
from kgplugin.facts.tree_standing import Standing
from kgplugin.facts.validation import validate
from kgplugin.garbage_collection import without_collecting
from kgplugin.record_table import RecordTable
from kgplugin.records import Record, Span
from kgplugin.shapes import Shape

MOST_DOUBTS = 1000
LARGEST_PATCH = 4_000_000
"""Bytes. A store has cheaper ways to write more."""

Decisions = Iterable[Decision | tuple[str, str, bool]]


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
    removed: bytes | None = None
    """For a revision of a draft, the N-Quads that go. `nquads` are then only those that come."""


@without_collecting()
def graph_of(
    document: Document,
    shape: Shape,
    records: Iterable[Record],
    naming: Naming | None = None,
    decisions: Decisions = (),
    guesses: Guesses | None = None,
) -> Facts:
    """The graph conforms to the shape, and the same inputs give the same bytes.

    A decision is a user's word on two mentions in this document. Of two on the same tie, the later holds.
    With the guesses that the records were chosen from, the tree also draws on doubtful values and on prose.
    """
    return Draft(document, shape, naming or Naming()).facts(records, decisions, guesses)


class Draft:
    """A graph, with what was worked out on the way to it. Asked for its facts again, it gives only what has changed."""

    def __init__(self, document: Document, shape: Shape, naming: Naming) -> None:
        self.document, self.shape, self.naming = document, shape, naming
        self._quads, self._prefix = Quads(document, shape, naming), naming.records_iri(document.hash, shape.name)
        self._assembler: Assembler | None = None
        self._given: Given | None = None
        self._habits = NamingHabits()
        self._ledger = Ledger(self._quads)

    def is_of(self, document: Document, shape: Shape, naming: Naming) -> bool:
        is_shaped_alike = (self.shape.name, self.shape.hash) == (shape.name, shape.hash)
        return is_shaped_alike and (self.document, self.naming) == (document, naming)

    def facts(self, records: Iterable[Record], decisions: Decisions = (), guesses: Guesses | None = None) -> Facts:
        """The arguments are those of `graph_of`."""
        records, rulings = RecordTable.of(records), _rulings(decisions, self._prefix, self.document)
        made = self._made(records, rulings, guesses)
        # Forms meet what they understand by construction. For the rest, pySHACL says which records must go.
        refused: list[Refusal] = []
        while self.shape.unknown and (violations := validate(made.nquads, self.shape)):
            reasons = {place[1]: fault for fault in violations if (place := record_of(fault.subject))}
            faulty = [record for record in made.asserted if record.start in reasons]
            if not faulty:
                raise InputError(f"shape {self.shape.name}: no graph can conform to it: {violations[0]}")
            refused += [Refusal(record, reasons[record.start].message) for record in faulty]
            records = RecordTable(record for record in records if record.start not in reasons)
            guesses = guesses and guesses.without(faulty)
            made = self._made(records, rulings, guesses)
        return replace(made, refused=(*made.refused, *refused))

    @without_collecting()
    def _made(self, records: RecordTable, rulings: list[Ruling], guesses: Guesses | None) -> Facts:
        guesses = guesses or Guesses.given(records, len(self.document.text))
        old, given = self._given, Given(self._tree(records, guesses, rulings), rulings, guesses.settled)
        twins = [one for one in records if one is not records.at[one.start]] if len(records.at) < len(records) else []
        self._given, revision = None if twins or self.shape.unknown else given, None
        if old and self._given:
            revision = revision_of(old, given, self._ledger.shares, self._ledger.neighbours, self._worked_out)
        if revision:
            concluded = self._habits.conclusions()
            self._habits.update(revision.habits)
            revision = revision if self._habits.conclusions() == concluded else None
        written = [*given.tree.records.at.values(), *twins] if twins else given.tree.records
        nquads, removed = (
            self._ledger.revise(revision) if revision else self._whole(given, written, bool(old and self._given))
        )
        return self._summed(given.tree, written, nquads, removed)

    def _tree(self, records: RecordTable, guesses: Guesses, rulings: list[Ruling]) -> Tree:
        if not self.shape.kinship:
            return Tree(records, {}, {}, [], set())
        as_read = guesses.as_read or guesses
        if not self._assembler or not self._assembler.is_of(as_read):
            self._assembler = Assembler(self.document.text, self.shape, as_read, self._assembler)
        return self._assembler.tree(records, guesses, rulings)

    def _worked_out(self, given: Given, records: Sequence[Record]) -> Shares:
        return Shares(self._quads, self.shape, given, records, self._habits)

    def _whole(self, given: Given, records: Sequence[Record], as_patch: bool) -> tuple[bytes, bytes | None]:
        old, shares = self._ledger, Shares(self._quads, self.shape, given, records)
        self._ledger, self._habits = Ledger(self._quads), shares.habits
        self._ledger.fill(shares)
        if as_patch and sum(map(len, patch := self._ledger.since(old))) < LARGEST_PATCH:
            return patch
        return self._ledger.nquads(), None

    def _summed(self, tree: Tree, records: Sequence[Record], nquads: bytes, removed: bytes | None) -> Facts:
        total, prefix = self._ledger.total(tree.records.starts), self._prefix
        doubts = sorted([*tree.doubts, *total.doubts], key=attrgetter("gain"), reverse=True)[:MOST_DOUBTS]
        return Facts(
            self._quads.graph,
            nquads,
            total.quads,
            len(records) - sum(refusal.field is None for refusal in total.refused),
            total.read,
            total.inferred,
            total.refused,
            {prefix + mention: prefix + person for mention, person in total.same},
            tuple(ask._replace(mentions=(prefix + ask.mentions[0], prefix + ask.mentions[1])) for ask in doubts),
            RecordTable.of(records),
            total.clashes,
            self._ledger.kin(total).standing(doubts, dict(total.same)) if self.shape.kinship else None,
            removed,
        )


def _rulings(decisions: Decisions, prefix: str, document: Document) -> list[Ruling]:
    def reference(iri: str) -> str | Span:
        span = span_of(iri)
        return span[1:] if span and span[0] == document.hash else iri.removeprefix(prefix)

    latest: dict[object, Ruling] = {}
    for one, other, answer, kind in (Decision(*decision) for decision in decisions):
        tie = frozenset((one, other)) if kind == "same" else (one, other)
        latest.pop(tie, None)
        latest[tie] = Ruling(reference(one), reference(other), answer, kind)
    return [*latest.values()]
