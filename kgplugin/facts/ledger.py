"""What each record has added to a graph, as that was last written."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import filterfalse

from kgplugin.differences import differing
from kgplugin.facts.neighbours import Neighbours
from kgplugin.facts.quads import Quads
from kgplugin.facts.revision import Revision
from kgplugin.facts.shares import Share, Shares, Total
from kgplugin.facts.tree_standing import Kin

STRETCH = 20_000
"""Characters. The shares of each stretch are summed by themselves."""


class Ledger:
    def __init__(self, quads: Quads) -> None:
        self._quads = quads
        self.shares: dict[int, Share] = {}
        self._own: dict[int, bytes] = {}
        """The N-Quads of each record, but for the shared lines."""
        self._shared = Counter(quads.of_document())
        """How many records call for each shared line."""
        self._totals: dict[int, Total] = {}
        self._kin: Kin | None = None

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours((start, share.keys) for start, share in self.shares.items())

    def fill(self, shares: Shares) -> None:
        for start, share, lines in shares:
            self.shares[start], self._own[start] = share, self._quads.nquads(lines.own)
            self._shared.update(lines.shared)

    def nquads(self) -> bytes:
        return b"".join([*self._own.values(), self._quads.nquads(self._shared)])

    def since(self, old: "Ledger") -> tuple[bytes, bytes]:
        """The N-Quads that have come, and those that have gone."""
        starts, shared = differing(old._own, self._own), old._shared.keys() ^ self._shared.keys()
        return _difference(old._lines(starts, shared), self._lines(starts, shared))

    def _lines(self, starts: Iterable[int], shared: Iterable[str]) -> set[bytes]:
        """Those of these records, and those of these shared lines that it has."""
        own = (self._own.get(start, b"") for start in starts)
        return {*b"".join([*own, self._quads.nquads(filter(self._shared.get, shared))]).splitlines(keepends=True)}

    def revise(self, revision: Revision) -> tuple[bytes, bytes]:
        """Give the N-Quads that come, and those that go."""
        sides = revision.before, revision.after
        before, after = ([line for _, lines in side.values() for line in lines.shared] for side in sides)
        starts, shared = revision.before.keys() | revision.after.keys(), {*before, *after}
        were = self._lines(starts, shared)
        self._shared.subtract(before)
        self._shared.update(after)
        for line in filterfalse(self._shared.get, shared):
            del self._shared[line]
        people = [{start: share.people for start, (share, _) in side.items()} for side in sides]
        self._kin = self._kin if people[0] == people[1] else None
        for start in revision.before.keys() - revision.after.keys():
            del self.shares[start], self._own[start]
        for start, (share, lines) in revision.after.items():
            self.shares[start], self._own[start] = share, self._quads.nquads(lines.own)
        for start in starts:
            self._totals.pop(start // STRETCH, None)
        return _difference(were, self._lines(starts, shared))

    def total(self, starts: Sequence[int]) -> Total:
        """`starts` are those of all the records, in order."""
        stretches, at = [], 0
        while at < len(starts):
            stretches.append(stretch := starts[at] // STRETCH)
            first, at = at, bisect_left(starts, (stretch + 1) * STRETCH)
            if stretch not in self._totals:
                self._totals[stretch] = Total.of([self.shares[start] for start in starts[first:at]])
        total = Total.of([self._totals[stretch] for stretch in stretches])
        return total._replace(quads=total.quads + len(self._shared))

    def kin(self, total: Total) -> Kin:
        self._kin = self._kin or Kin(total.people)
        return self._kin


def _difference(were: set[bytes], are: set[bytes]) -> tuple[bytes, bytes]:
    return b"".join(sorted(are - were)), b"".join(sorted(were - are))
