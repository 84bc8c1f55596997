"""From a book's records to its tree, and to the records that the tree has borne out."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kgplugin.facts.kinship.ties import Doubt, Guesses, Ruling, named_by, offset_of
from kgplugin.facts.kinship.tree.answers import Answer, Answers
from kgplugin.facts.kinship.tree.decoding import Decoder
from kgplugin.facts.kinship.tree.doubts import Doubts
from kgplugin.facts.kinship.tree.entries import IN_PROSE, LIKELY, LISTED, START, Entry, Paths
from kgplugin.facts.kinship.tree.finding import Finder
from kgplugin.facts.kinship.tree.forest import CHILD, Forest
from kgplugin.facts.kinship.tree.registers import Register
from kgplugin.facts.kinship.tree.sure_ties import SureTies
from kgplugin.facts.kinship.tree.weights import bundled_weights
from kgplugin.facts.kinship.tree.words import fits, known_first_names
from kgplugin.record_table import RecordTable
from kgplugin.records import Record, Span
from kgplugin.shapes import Shape

NEAR = 20
"""The entries on each side of a name that it may belong to."""


class Tree(NamedTuple):
    records: RecordTable
    """Those to assert. Each one in a list is under the parent that the tree gives it."""
    same: dict[str, str]
    """By the key of a record, that of an earlier record of the same person."""
    parents: dict[str, str]
    """By the key of a record that is in no list, that of the parent's."""
    doubts: list[Doubt]
    in_register: set[str]
    """The keys of the records that were left as they are, since they are a register's."""


class Assembler:
    """Makes the tree of one reading, and makes it again after corrections at the cost of what they change."""

    def __init__(self, text: str, shape: Shape, as_read: Guesses, earlier: "Assembler | None" = None) -> None:
        """One for an earlier reading of the text saves work, and is of no more use."""
        self._as_read, paths = as_read, Paths(shape)
        self._register = Register(paths, as_read)
        self._finder: Finder = earlier._finder if earlier else Finder(text, paths)
        self._decoder = Decoder(self._finder.read(self._register.left_out_of(as_read)), bundled_weights())
        self._ties, self._doubts = SureTies(), Doubts()
        self._sure = RecordTable()
        self._kept: set[Entry] = set()
        self._revised: dict[int, Record] = {}
        """The records to assert that are not just what is sure."""
        self._same: dict[str, str] = {}
        self._parents: dict[str, str] = {}

    def is_of(self, as_read: Guesses) -> bool:
        old, self._as_read = self._as_read, as_read  # the very same records are quicker to compare next time
        return (old.records is as_read.records or old.records == as_read.records) and old[1:] == as_read[1:]

    def tree(self, records: Sequence[Record], guesses: Guesses, rulings: Sequence[Ruling] = ()) -> Tree:
        """`records` are what is sure in the guesses."""
        finder, decoder = self._finder, self._decoder
        changes = finder.update(self._register.left_out_of(guesses))
        touched = decoder.decode(finder.entries, self._answers(rulings), finder.corrected, changes)
        before, self._sure = self._sure, self._register.under_headings(RecordTable.of(records), guesses.detached)
        touched.update(filter(None, map(finder.at.get, before.differing(self._sure))))

        entries, placing = self._families_near(touched), decoder.placing
        self._ties.forget(changes.gone)
        touched |= self._ties.update([*map(decoder.choice_of, entries)], placing.places)
        self._keep(entries, changes.gone)
        self._doubts.forget(changes.gone)
        asking = touched | self._doubts.count(entries, placing)
        if len(asking) < len(finder.entries):
            asking.update(looker for entry in touched for looker in placing.lookers_at(entry))
        choices = (decoder.choice_of(entry) for entry in asking if entry in placing.choices)
        self._doubts.update(choices, Forest(placing.places), self._ties)
        asserted = self._sure.revised(self._revised)
        return Tree(asserted, dict(self._same), dict(self._parents), self._doubts.ranked(), self._register.keys)

    def _answers(self, rulings: Sequence[Ruling]) -> Answers:
        answers: Answers = defaultdict(list)
        for one, other, is_yes, kind in rulings:
            first, second = self._named_by(one), self._named_by(other)
            if first and second and first is not second:
                if kind == "same" and first.start < second.start:
                    first, second = second, first
                answers[first].append(Answer(kind, second, is_yes))
        return answers

    def _named_by(self, reference: str | Span) -> Entry | None:
        entries = self._finder.entries
        at = bisect_left(entries, offset_of(reference), key=START)
        key = named_by(reference, {str(entry.start): entry.span for entry in entries[max(0, at - NEAR) : at + NEAR]})
        return self._finder.at[int(key)] if key else None

    def _families_near(self, touched: set[Entry]) -> list[Entry]:
        """In order: these, their children and their ancestors, each with their siblings and all their mentions."""
        choices, places = self._decoder.placing.choices, self._decoder.placing.places
        if len(touched) == len(choices):
            return self._finder.entries

        def closed(entries: Iterable[Entry], upwards: bool) -> set[Entry]:
            found = {*entries}
            for entry in (waiting := [*found]):
                kind, target = choices[entry].option
                near = {follower for follower in places.followers(entry) if choices[follower].option.kind != CHILD}
                near.update([target] if target and (upwards or kind != CHILD) else ())
                waiting += near - found
                found |= near
            return found

        families = closed(touched, upwards=False)
        children = (follower for entry in families for follower in places.followers(entry))
        return sorted(closed((*families, *children), upwards=True), key=START)

    def _keep(self, entries: Sequence[Entry], gone: set[Entry]) -> None:
        """The entries with something sure in them, those whose name the tree bears out, and all their ancestors."""
        ties = self._ties
        for entry in self._kept.intersection((*gone, *entries)):
            self._kept.remove(entry)
            self._revised.pop(entry.start, None)
            self._same.pop(str(entry.start), None)
            self._parents.pop(str(entry.start), None)
        for entry in filter(self._is_wanted, reversed(entries)):
            self._kept.add(entry)
            if (record := self._asserted(entry)) is not self._sure.at.get(entry.start):
                self._revised[entry.start] = record
            if (first := ties.first[entry]) is not entry:
                self._same[str(entry.start)] = str(first.start)
            if entry in ties.parent and entry.origin != LISTED:
                self._parents[str(entry.start)] = str(ties.parent[entry].start)

    def _is_wanted(self, entry: Entry) -> bool:
        ties = self._ties
        if entry.start in self._sure.at:
            return True
        if entry.origin == IN_PROSE:
            children = (child for named in ties.mentions[ties.first[entry]] for child in ties.children.get(named, ()))
            if any(child.start in self._sure.at for child in children):
                return True
        elif _is_borne_out(entry, ties, by_children=False):
            return True
        later = (*ties.mentions.get(entry, ()), *ties.children.get(entry, ()))
        return any(other in self._kept and other.start > entry.start for other in later)

    def _asserted(self, entry: Entry) -> Record:
        record = self._sure.at.get(entry.start) or entry.record._replace(fields=())
        if grandparents := entry.fields.get("grandparent"):
            fields = tuple(field for field in record.fields if field not in grandparents)
        else:
            fields = record.fields
        if entry.name and entry.name not in record.fields and _is_borne_out(entry, self._ties):
            fields = (entry.name, *fields)
        record = record if fields is record.fields else record._replace(fields=fields)
        return _listed(record, entry, self._ties.parent.get(entry))


def _is_borne_out(entry: Entry, ties: SureTies, by_children: bool = True) -> bool:
    """Whether the tree shows a name to be right that the reader was not sure of."""
    if not entry.name or not entry.words:
        return False
    first, others = entry.words[0], (other for other in ties.mentions[ties.first[entry]][:8] if other is not entry)
    if fits(first, entry.cited_name) or any(fits(first, other.words[0]) for other in others if other.words):
        return True
    has_place = entry in ties.parent or (by_children and bool(ties.children.get(entry)))
    is_a_name = first in known_first_names() or bool(entry.opening.label)
    return has_place and (entry.origin == IN_PROSE or (is_a_name and entry.name.confidence >= LIKELY))


def _listed(record: Record, entry: Entry, parent: Entry | None) -> Record:
    if entry.origin != LISTED:
        return record
    if not parent:
        is_ahead = entry.under is not None and entry.under.index > entry.index
        return record if is_ahead or not entry.under else record._replace(parent=None)
    if parent is entry.under:
        return record if record.parent == parent.start else record._replace(parent=parent.start)
    return record._replace(parent=parent.record.start, lead_in=None)
