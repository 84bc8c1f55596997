"""Find what a change to some records changes in a graph, from only the records near them.

That part of the book is worked out twice, as it was and as it is. A record at its edge may come out wrongly, for want
of the records beyond, but it does so both times and is left alone. For a record that differs, the first result must be
just what the graph has, and all its neighbours must be in the part. Until that holds, the part grows.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kgplugin.differences import differing
from kgplugin.facts.kinship import NamingHabits, Ruling, Tree, offset_of
from kgplugin.facts.neighbours import ABOVE, MENTIONED, Meetings, Neighbours
from kgplugin.facts.quads import Lines
from kgplugin.facts.shares import Given, Share, Shares
from kgplugin.record_table import starts_near
from kgplugin.records import Record, Span

LARGEST_PART, FEW = 0.3, 200
"""The records that may be tried in all: this fraction of a document's, or so many. Then all are worked out once."""

Work = Callable[[Given, Sequence[Record]], Shares]
Worked = dict[int, tuple[Share, Lines]]


class Revision(NamedTuple):
    before: Worked
    after: Worked
    """The records that may have changed, by their starts."""
    habits: NamingHabits
    """What is to be added to the book's counts."""


def revision_of(
    old: Given, new: Given, shares: Mapping[int, Share], neighbours: Neighbours, work: Work
) -> Revision | None:
    """`shares` are those of `old`. None if the change reaches too far."""
    changed = _changed(old, new, neighbours)
    # Which of two dates is withheld depends on those of the relatives.
    near = neighbours.family(neighbours.family(changed))
    changed.update(start for start in near if start in shares and shares[start].has_clash)
    part, unproven, spent, most = set[int](), changed, 0, max(FEW, LARGEST_PART * len(new.tree.records))
    while True:
        grown = _grown(part, unproven, neighbours)
        if (unproven and grown == part) or (spent := spent + len(grown)) > most:
            return None
        part = grown
        runs = [work(given, [*filter(None, map(given.tree.records.at.get, part))]) for given in (old, new)]
        before, after = ({start: (share, lines) for start, share, lines in run} for run in runs)
        was, now = ({start: share.digest for start, (share, _) in worked.items()} for worked in (before, after))
        differs = differing(was, now)
        affected = changed | differs
        neighbours.add((start, after[start][0].keys) for start in affected & after.keys())

        unproven = {at for at in affected if was.get(at) != (shares[at].digest if at in shares else None)}
        by_clashes = neighbours.family(start for start in differs & after.keys() if after[start][0].has_clash)
        if not _needed_by(affected | by_clashes, neighbours) <= part:
            unproven |= affected | by_clashes
        if not unproven:
            runs[1].habits.subtract(runs[0].habits)
            before, after = ({start: side[start] for start in affected & side.keys()} for side in (before, after))
            return Revision(before, after, runs[1].habits)


def _needed_by(starts: set[int], neighbours: Neighbours) -> set[int]:
    return neighbours.family(starts) | neighbours.namesakes(starts)


def _grown(part: set[int], centre: set[int], neighbours: Neighbours) -> set[int]:
    """With the neighbours of some records, or if it has those already, with the nearest that it lacks."""
    grown = part | _needed_by(centre, neighbours) | neighbours.siblings(centre) | neighbours.ancestors(centre)
    while grown == part and (wider := neighbours.namesakes(neighbours.family(centre))) != centre:
        grown, centre = part | neighbours.ancestors(wider), wider
    return grown


def _changed(old: Given, new: Given, neighbours: Neighbours) -> set[int]:
    """The records that are not as they were, or that the tree or the user says something else of."""
    were, are, starts = old.tree.records.at, new.tree.records.at, new.tree.records.starts
    unlike = old.tree.records.differing(new.tree.records)
    changed = {start for start in unlike if _asserted(were.get(start)) != _asserted(are.get(start))}
    changed.update(map(int, differing(old.tree.same, new.tree.same) | differing(old.tree.parents, new.tree.parents)))
    changed.update(map(int, old.tree.in_register ^ new.tree.in_register))
    spans = [*_named_by({*old.rulings} ^ {*new.rulings}), *({*old.settled} ^ {*new.settled})]
    changed.update(starts_near(spans, starts))
    ties = Meetings()
    for start in [*filter(are.__contains__, changed)]:
        for above in _above(are[start], new.tree) - _above(were.get(start), old.tree):
            ties.seek(start, ABOVE, above)
            changed.add(above)
    for given in (old, new):
        for ruling in given.rulings:
            for start in starts_near(_named_by([ruling]), given.tree.records.starts):
                ties.meet(start, MENTIONED, ruling)
    neighbours.add(ties.items())
    return changed


def _above(record: Record | None, tree: Tree) -> set[int]:
    key = str(record.start) if record else ""
    ties = record.parent if record else None, tree.same.get(key), tree.parents.get(key)
    return {int(tie) for tie in ties if tie is not None}


def _asserted(record: Record | None) -> object:
    """All but how sure the reader was."""
    fields = [field._replace(confidence=1) for field in record.fields] if record else []
    return record and record._replace(fields=tuple(fields), confidence=1, parent_confidence=1)


def _named_by(rulings: Iterable[Ruling]) -> Iterator[Span]:
    return ((offset, offset + 1) for ruling in rulings for offset in (offset_of(ruling.one), offset_of(ruling.other)))
