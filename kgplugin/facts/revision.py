"""Find what a change to some records changes in a graph, from only the records round them.

Those are worked out twice, as they were and as they are. Where the two differ, the first must give just what the graph
has, and the record's neighbours must have been among them. If not, it is tried again with the records round it. So
whatever is amiss at the edge, for want of the records beyond, is amiss in both and is left alone.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kgplugin.differences import differing
from kgplugin.facts.kinship import Ruling, Tree, offset_of
from kgplugin.facts.neighbours import ABOVE, MENTIONED, Meetings, Neighbours
from kgplugin.facts.quads import Lines
from kgplugin.facts.shares import Given, Share, Shares
from kgplugin.record_table import starts_near
from kgplugin.records import Record, Span

MOST = 0.5
"""The share of a document's records from which it is quicker to work out all of them once."""

Work = Callable[[Given, Sequence[Record]], Shares]
Worked = dict[int, tuple[Share, Lines]]


class Revision(NamedTuple):
    """The records that may have changed, by their starts."""

    before: Worked
    after: Worked


def revision_of(
    old: Given, new: Given, shares: Mapping[int, Share], neighbours: Neighbours, work: Work
) -> Revision | None:
    """`shares` are those of `old`. None if the change reaches too far."""
    were, are = old.tree.records.at, new.tree.records.at
    changed = _changed(old, new, neighbours)
    near = neighbours.family(neighbours.family(changed))
    due = changed | {start for start in near if start in shares and shares[start].has_clash}
    revision, settled, clashing, spent, tries = Revision({}, {}), set[int](), set[int](), 0, 0

    def round_about(starts: set[int]) -> set[int]:
        """Which of two dates is withheld depends on those of the relatives."""
        relatives = neighbours.family(starts | neighbours.family(starts & clashing))
        return relatives | neighbours.namesakes(starts)

    while due:
        centre = due
        for _ in range(tries):
            centre = neighbours.namesakes(neighbours.family(centre))
        part = round_about(centre) | neighbours.siblings(centre) | neighbours.ancestors(centre)
        if (spent := spent + max(1, len(part))) > MOST * len(are):
            return None
        before, after = _worked(work(old, _among(were, part))), _worked(work(new, _among(are, part)))
        was, now = ({start: share.digest for start, (share, _) in worked.items()} for worked in (before, after))
        unlike = (due | differing(was, now)) - settled
        neighbours.add((start, after[start][0].keys) for start in unlike & after.keys())
        revised = (start for start in unlike & after.keys() if was.get(start) != now[start])
        clashing.update(start for start in revised if after[start][0].has_clash)
        untrue = {start for start in unlike if was.get(start) != (shares[start].digest if start in shares else None)}
        sure = {start for start in unlike - neighbours.family(untrue) if round_about({start}) <= part}
        for side, worked in zip(revision, (before, after), strict=True):
            side |= {start: worked[start] for start in sure & worked.keys()}
        settled, due, tries = settled | sure, unlike - sure, tries + 1 if untrue & due else 0
    return revision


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
    for ruling in new.rulings:
        for start in starts_near(_named_by([ruling]), starts):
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


def _among(records: Mapping[int, Record], starts: set[int]) -> list[Record]:
    return [records[start] for start in starts if start in records]


def _worked(shares: Shares) -> Worked:
    return {start: (share, lines) for start, share, lines in shares}
