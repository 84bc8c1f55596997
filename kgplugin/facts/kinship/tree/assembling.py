"""From a book's records to its tree, and to the records that the tree has borne out."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kgplugin.facts.kinship.ties import Doubt, Guesses, Ruling, named_by
from kgplugin.facts.kinship.tree.answers import Answer
from kgplugin.facts.kinship.tree.decoding import Decoder
from kgplugin.facts.kinship.tree.doubts import doubts_of
from kgplugin.facts.kinship.tree.entries import IN_PROSE, LIKELY, LISTED, Entry, Paths, entries_in
from kgplugin.facts.kinship.tree.registers import register_records, under_headings
from kgplugin.facts.kinship.tree.sure_ties import SureTies
from kgplugin.facts.kinship.tree.weights import Weights, bundled_weights
from kgplugin.facts.kinship.tree.words import fits, known_first_names
from kgplugin.records import Record
from kgplugin.shapes import Shape


class Tree(NamedTuple):
    records: list[Record]
    """Those to assert. Each one in a list is under the parent that the tree gives it."""
    same: dict[str, str]
    """By the key of a record, that of an earlier record of the same person."""
    parents: dict[str, str]
    """By the key of a record that is in no list, that of the parent's."""
    doubts: list[Doubt]
    in_register: set[str]
    """The keys of the records that were left as they are, since they are a register's."""


def tree_of(
    text: str,
    shape: Shape,
    records: Sequence[Record],
    guesses: Guesses | None = None,
    rulings: Sequence[Ruling] = (),
    weights: Weights | None = None,
) -> Tree:
    """Without guesses, the records are taken as they are: none is added, and no value is added or taken away."""
    paths = Paths(shape)
    guesses = guesses or Guesses.given(records, len(text))
    register = register_records(guesses.records, paths)
    records = under_headings(records, register, guesses.detached)
    entries = entries_in(text, paths, guesses.without(register))
    decoder = Decoder(entries, weights or bundled_weights(), _answers(entries, rulings))
    choices = decoder.choices()
    ties = SureTies(choices, decoder.forest)
    kept = _kept(entries, {record.start for record in records}, ties)
    revised, by_start = [], {entry.record.start: entry for entry in kept}
    sure = {record.start: record for record in reversed(records)}
    for start, entry in by_start.items():
        record = sure.get(start) or entry.record._replace(fields=())
        grandparents = entry.fields.get("grandparent")
        fields = tuple(field for field in record.fields if field not in grandparents) if grandparents else record.fields
        if entry.name and entry.name not in record.fields and _is_borne_out(entry, ties):
            fields = (entry.name, *fields)
        revised.append(_listed(record._replace(fields=fields), entry, ties.parent.get(entry)))
    revised += [record for record in records if record.start not in by_start or sure[record.start] is not record]
    same = {_key(entry): _key(first) for entry in kept if (first := ties.first[entry]) is not entry}
    parents = {
        _key(entry): _key(parent) for entry, parent in ties.parent.items() if entry in kept and entry.origin != LISTED
    }
    in_register = {str(record.start) for record in register}
    return Tree(revised, same, parents, doubts_of(choices, decoder.forest, ties), in_register)


def _key(entry: Entry) -> str:
    return str(entry.record.start)


def _answers(entries: list[Entry], rulings: Sequence[Ruling]) -> dict[Entry, list[Answer]]:
    answers: dict[Entry, list[Answer]] = defaultdict(list)
    by_key = {_key(entry): entry for entry in entries} if rulings else {}
    names = {key: entry.span for key, entry in by_key.items()}
    for one, other, is_yes, kind in rulings:
        first, second = (by_key.get(named_by(reference, names) or "") for reference in (one, other))
        if first and second and first is not second:
            if kind == "same" and first.index < second.index:
                first, second = second, first
            answers[first].append(Answer(kind, second, is_yes))
    return answers


def _kept(entries: list[Entry], sure: set[int], ties: SureTies) -> dict[Entry, None]:
    """The entries with something sure in them, those whose name the tree bears out, and all their ancestors."""
    kept: dict[Entry, None] = {}
    wanted = set()
    parents = {ties.first[parent] for child, parent in ties.parent.items() if child.record.start in sure}
    for entry in reversed(entries):
        is_named = entry.origin != IN_PROSE and _is_borne_out(entry, ties, by_children=False)
        first = ties.first[entry]
        is_cited = entry.origin == IN_PROSE and first in parents
        if entry.record.start in sure or is_named or is_cited or entry in wanted:
            kept[entry] = None
            wanted.add(first)
            if parent := ties.parent.get(entry):
                wanted.add(parent)
    return dict.fromkeys(reversed(kept))


def _is_borne_out(entry: Entry, ties: SureTies, by_children: bool = True) -> bool:
    """Whether the tree shows a name to be right that the reader was not sure of."""
    if not entry.name or not entry.words:
        return False
    first, others = entry.words[0], (other for other in ties.mentions[ties.first[entry]][:8] if other is not entry)
    if fits(first, entry.cited_name) or any(fits(first, other.words[0]) for other in others if other.words):
        return True
    has_place = entry in ties.parent or (by_children and entry in ties.with_children)
    is_a_name = first in known_first_names() or bool(entry.opening.label)
    return has_place and (entry.origin == IN_PROSE or (is_a_name and entry.name.confidence >= LIKELY))


def _listed(record: Record, entry: Entry, parent: Entry | None) -> Record:
    if entry.origin != LISTED:
        return record
    if not parent:
        is_ahead = entry.under is not None and entry.under.index > entry.index
        return record if is_ahead or not entry.under else record._replace(parent=None)
    if parent is entry.under:
        return record._replace(parent=parent.record.start)
    return record._replace(parent=parent.record.start, lead_in=None)
