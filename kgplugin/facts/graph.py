"""A document's records become one named graph."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import chain
from operator import attrgetter
from typing import Any

from kgplugin.documents import Document
from kgplugin.errors import InputError
from kgplugin.facts.impossible import Clash
from kgplugin.facts.iris import Naming, record_of, span_of
from kgplugin.facts.kinship import Assembler, Decision, Doubt, Guesses, Habits, Ruling, Tree
from kgplugin.facts.neighbours import Neighbours
from kgplugin.facts.quads import Quads
from kgplugin.facts.revision import Revision, revision_of
from kgplugin.facts.shares import Given, Share, Shares
from kgplugin.facts.things import Refusal
from kgplugin.facts.tree_standing import Kin, Standing
from kgplugin.facts.validation import validate
from kgplugin.garbage_collection import without_collecting
from kgplugin.records import Record, Span
from kgplugin.shapes import Shape

MOST_DOUBTS = 1000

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
        self._habits: Habits | None = None
        self._shares: dict[int, Share] = {}
        self._shared = Counter[str]()
        """How many records call for each shared line."""
        self._neighbours: Neighbours | None = None
        self._kin: Kin | None = None

    def is_of(self, document: Document, shape: Shape, naming: Naming) -> bool:
        is_shaped_alike = (self.shape.name, self.shape.hash) == (shape.name, shape.hash)
        return is_shaped_alike and (self.document, self.naming) == (document, naming)

    def facts(self, records: Iterable[Record], decisions: Decisions = (), guesses: Guesses | None = None) -> Facts:
        """The arguments are those of `graph_of`."""
        records, rulings = [*records], _rulings(decisions, self._prefix, self.document)
        made = self._made(records, rulings, guesses)
        # Forms meet what they understand by construction. For the rest, pySHACL says which records must go.
        refused: list[Refusal] = []
        while self.shape.unknown and (violations := validate(made.nquads, self.shape)):
            reasons = {place[1]: fault for fault in violations if (place := record_of(fault.subject))}
            faulty = [record for record in made.asserted if record.start in reasons]
            if not faulty:
                raise InputError(f"shape {self.shape.name}: no graph can conform to it: {violations[0]}")
            refused += [Refusal(record, reasons[record.start].message) for record in faulty]
            records = [record for record in records if record.start not in reasons]
            guesses = guesses and guesses.without(faulty)
            made = self._made(records, rulings, guesses)
        return replace(made, refused=(*made.refused, *refused))

    @without_collecting()
    def _made(self, records: list[Record], rulings: list[Ruling], guesses: Guesses | None) -> Facts:
        guesses = guesses or Guesses.given(records, len(self.document.text))
        old, given = self._given, Given(self._tree(records, guesses, rulings), rulings, guesses.settled)
        self._given, revision = given, None
        if old and not self.shape.unknown:
            self._neighbours = self._neighbours or Neighbours((at, share.keys) for at, share in self._shares.items())
            revision = revision_of(old, given, self._shares, self._neighbours, self._worked_out)
        return self._summed(given.tree, *(self._revised(revision) if revision else self._whole(given)))

    def _tree(self, records: list[Record], guesses: Guesses, rulings: list[Ruling]) -> Tree:
        if not self.shape.kinship:
            return Tree(records, {}, {}, [], set())
        as_read = guesses.as_read or guesses
        if not self._assembler or self._assembler.as_read != as_read:
            self._assembler = Assembler(self.document.text, self.shape, as_read)
        self._assembler.as_read = as_read  # the very same records are quicker to compare
        return self._assembler.tree(records, guesses, rulings)

    def _worked_out(self, given: Given, records: Sequence[Record]) -> Shares:
        return Shares(self._quads, self.shape, given, records, self._habits)

    def _whole(self, given: Given) -> tuple[bytes, None]:
        self._shares, self._shared, self._neighbours, self._kin = {}, Counter(), None, None
        shares, nquads = Shares(self._quads, self.shape, given, given.tree.records), BytesIO()
        for start, share, lines in shares:
            self._shares[start] = share
            self._shared.update(lines.shared)
            nquads.write(self._quads.nquads(lines.own))
        self._shared.update(self._quads.of_document())
        nquads.write(self._quads.nquads(self._shared))
        self._habits = shares.habits
        return nquads.getvalue(), None

    def _revised(self, revision: Revision) -> tuple[bytes, bytes]:
        """The N-Quads that come, and those that go."""
        were, are = ({line for _, lines in side.values() for line in lines.own} for side in revision)
        before, after = ([line for _, lines in side.values() for line in lines.shared] for side in revision)
        were.update(before, filter(self._shared.__contains__, after))
        self._shared.subtract(before)
        self._shared.update(after)
        for line in {*before, *after}:
            are.add(line) if self._shared[line] else self._shared.pop(line)
        people = [{start: share.people for start, (share, _) in side.items()} for side in revision]
        self._kin = self._kin if people[0] == people[1] else None
        for start in revision.before.keys() - revision.after.keys():
            del self._shares[start]
        is_in_order = revision.after.keys() <= self._shares.keys()
        self._shares |= {start: share for start, (share, _) in revision.after.items()}
        self._shares = self._shares if is_in_order else dict(sorted(self._shares.items()))
        return self._quads.nquads(sorted(are - were)), self._quads.nquads(sorted(were - are))

    def _summed(self, tree: Tree, nquads: bytes, removed: bytes | None) -> Facts:
        def total(name: str) -> int:
            return sum(map(attrgetter(name), self._shares.values()))

        def every(name: str) -> tuple[Any, ...]:
            return tuple(chain.from_iterable(map(attrgetter(name), self._shares.values())))

        refused, same, prefix = every("refused"), dict(every("same")), self._prefix
        doubts = sorted([*tree.doubts, *every("doubts")], key=attrgetter("gain"), reverse=True)[:MOST_DOUBTS]
        if self.shape.kinship:
            self._kin = self._kin or Kin(every("people"))
        return Facts(
            self._quads.graph,
            nquads,
            total("quads") + len(self._shared),
            len(tree.records) - sum(refusal.field is None for refusal in refused),
            total("read"),
            total("inferred"),
            refused,
            {prefix + mention: prefix + person for mention, person in same.items()},
            tuple(ask._replace(mentions=(prefix + ask.mentions[0], prefix + ask.mentions[1])) for ask in doubts),
            tuple(tree.records),
            every("clashes"),
            self._kin.standing(doubts, same) if self._kin else None,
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
