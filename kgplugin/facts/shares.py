"""What each record adds to a graph, worked out for a whole document or for some of its records."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple, TypeVar

from kgplugin.facts.impossible import Clash, withhold_impossible
from kgplugin.facts.kinship import Doubt, NamingHabits, Ruling, Tree, offset_of, relate
from kgplugin.facts.neighbours import ABOVE, Keys, Meetings
from kgplugin.facts.quads import Lines, Quads
from kgplugin.facts.things import Assembly, Refusal, Thing
from kgplugin.facts.tree_standing import Relatives, relatives_in
from kgplugin.records import Record, Span
from kgplugin.shapes import Shape

T = TypeVar("T")


class Given(NamedTuple):
    """All that the facts follow from."""

    tree: Tree
    """For a shape without kinship it has only records."""
    rulings: Sequence[Ruling]
    settled: Sequence[Span]


class Share(NamedTuple):
    """One record's part of a graph. Mentions and people are given by the keys of their things."""

    digest: int
    """A hash of its lines, refusals, joins, clashes and doubts. It holds only in this process."""
    quads: int
    """Its own, apart from those that other records may call for too."""
    read: int
    inferred: int
    refused: Sequence[Refusal]
    same: Sequence[tuple[str, str]]
    clashes: Sequence[Clash]
    doubts: Sequence[Doubt]
    people: Sequence[Relatives]
    keys: Keys

    @property
    def has_clash(self) -> bool:
        """Whether a date or a parent was left out as impossible."""
        return bool(self.clashes) or any(doubt.kind == "parent" for doubt in self.doubts)


class Total(NamedTuple):
    """Of some shares, or of some totals."""

    quads: int
    read: int
    inferred: int
    refused: tuple[Refusal, ...]
    same: tuple[tuple[str, str], ...]
    clashes: tuple[Clash, ...]
    doubts: tuple[Doubt, ...]
    people: tuple[Relatives, ...]

    @classmethod
    def of(cls, parts: "Sequence[Share] | Sequence[Total]") -> "Total":
        columns = [map(attrgetter(name), parts) for name in cls._fields]
        return cls._make([*map(sum, columns[:3]), *(tuple(chain.from_iterable(column)) for column in columns[3:])])


class Shares:
    """Some records' things, related to one another."""

    def __init__(
        self, quads: Quads, shape: Shape, given: Given, records: Sequence[Record], habits: NamingHabits | None = None
    ) -> None:
        """Some records are read by the `habits` of them all."""
        self._quads, self._records, self._meetings = quads, records, Meetings()
        self._assembly = assembly = Assembly(quads.document.text, shape, records)
        self.habits, self._same = NamingHabits(), dict[str, str]()
        self._doubts, self._clashes = list[Doubt](), list[tuple[int, Clash]]()
        if shape.kinship:
            self._same, self._doubts, self.habits = relate(assembly, given.tree, given.rulings, self._meetings, habits)
            self._clashes, untied = withhold_impossible(assembly.things, given.rulings, given.settled)
            self._doubts += untied
        for record in records:
            if record.parent is not None:
                self._meetings.seek(record.start, ABOVE, record.parent)

    def __iter__(self) -> Iterator[tuple[int, Share, Lines]]:
        """Once only, in the order of the text."""
        things: dict[int, list[Thing]] = _by_start((thing.record.start, thing) for thing in self._assembly.things)
        refusals = _by_start((refusal.record.start, refusal) for refusal in self._assembly.refused)
        joins = _by_start((offset_of(pair[0]), pair) for pair in self._same.items())
        doubts = _by_start((offset_of(doubt.mentions[0]), doubt) for doubt in self._doubts)
        clashes = _by_start(self._clashes)
        for start in sorted({record.start for record in self._records}):
            lines, refused = self._quads.of(things.get(start, ())), refusals.get(start, ())
            said = tuple(joins.get(start, ())), tuple(clashes.get(start, ())), tuple(doubts.get(start, ()))
            digest = hash((frozenset(lines.own), frozenset(lines.shared), tuple(map(str, refused)), said))
            people, keys = relatives_in(things.get(start, ())), self._meetings[start]
            yield start, Share(digest, len(lines.own), lines.read, lines.inferred, refused, *said, people, keys), lines
        for thing in self._assembly.things:  # with no cycle left, all is freed at once and the collector has no work
            thing.links.clear()


def _by_start(pairs: Iterable[tuple[int, T]]) -> dict[int, list[T]]:
    found = defaultdict(list)
    for start, part in pairs:
        found[start].append(part)
    return found
