"""What each record has added to a graph, as that was last written."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from io import BytesIO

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
        self._shared = Counter(quads.of_document())
        """How many records call for each shared line."""
        self._totals: dict[int, Total] = {}
        self._kin: Kin | None = None

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours((start, share.keys) for start, share in self.shares.items())

    def fill(self, shares: Shares) -> bytes:
        """Give the N-Quads of the whole graph."""
        nquads = BytesIO()
        for start, share, lines in shares:
            self.shares[start] = share
            self._shared.update(lines.shared)
            nquads.write(self._quads.nquads(lines.own))
        nquads.write(self._quads.nquads(self._shared))
        return nquads.getvalue()

    def revise(self, revision: Revision) -> tuple[bytes, bytes]:
        """Give the N-Quads that come, and those that go."""
        sides = revision.before, revision.after
        were, are = ({line for _, lines in side.values() for line in lines.own} for side in sides)
        before, after = ([line for _, lines in side.values() for line in lines.shared] for side in sides)
        were.update(before, filter(self._shared.__contains__, after))
        self._shared.subtract(before)
        self._shared.update(after)
        for line in {*before, *after}:
            if self._shared[line]:
                are.add(line)
            else:
                del self._shared[line]
        people = [{start: share.people for start, (share, _) in side.items()} for side in sides]
        self._kin = self._kin if people[0] == people[1] else None
        for start in revision.before.keys() - revision.after.keys():
            del self.shares[start]
        self.shares |= {start: share for start, (share, _) in revision.after.items()}
        for start in (*revision.before, *revision.after):
            self._totals.pop(start // STRETCH, None)
        return self._quads.nquads(sorted(are - were)), self._quads.nquads(sorted(were - are))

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
