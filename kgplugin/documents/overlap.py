"""Which passages of one text another text lacks, allowing for OCR errors and for blocks in another order.

Only letters and digits count. A run of them that stands once in each text is a match, and enough matches in step with
each other are an anchor. What lies between two anchors of the one text is compared, letter by letter, with what lies
beside those anchors in the other. It is missing if little of it is there, unless it is as short as a line and something
of its length stands in its place: that line was misread, or has been corrected.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq

from kgplugin.records import Span

RUN = 10
"""Letters of a match."""
ANCHOR = 24
"""Letters that matches in step must reach over."""
DRIFT, PAUSE = 3, 30
"""Letters by which two matches may be out of step, and apart."""
LEAST_MISSING = 12
"""Letters. Fewer are a word or a page number, and no passage."""
FOUND = 0.75
"""The share of its letters, in order, that a stretch needs in the other text."""
LINE = 70
"""Letters."""
LONGEST_COMPARED = 20_000
"""Letters. A longer stretch without an anchor is missing."""

Numbers = NDArray[np.int64]


class Letters:
    """The letters and digits of a text, in lower case."""

    def __init__(self, text: str) -> None:
        codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
        present = np.flatnonzero(np.bincount(codes))
        folded = np.zeros(codes.max(initial=0) + 1, np.uint32)
        folded[present] = [ord(char.casefold()[0]) * char.isalnum() for char in map(chr, present)]
        self._offsets = np.flatnonzero(folded[codes])
        self._codes = folded[codes[self._offsets]]
        self._text = self._codes.tobytes().decode("utf-32-le")

    def __len__(self) -> int:
        return len(self._text)

    def count(self, span: Span) -> int:
        """How many there are in a span of the text."""
        first, last = np.searchsorted(self._offsets, span)
        return int(last - first)

    def share_in(self, other: "Letters") -> float:
        return 1 - sum(map(self.count, self.missing_from(other))) / len(self) if self else 0.0

    def missing_from(self, other: "Letters") -> list[Span]:
        """The passages that the other text lacks, as spans of this one."""
        if self._text in other._text:
            return []
        gaps = (gap[:2] for gap in self._gaps(other) if not self._fills(other, *gap))
        return [(int(self._offsets[start]), int(self._offsets[end - 1]) + 1) for start, end in gaps]

    @cached_property
    def _runs(self) -> tuple[Numbers, Numbers]:
        """The hashes of the runs that stand only once, sorted, and their places."""
        hashes = np.zeros(max(0, len(self) - RUN + 1), np.int64)
        for step in range(RUN):
            hashes = hashes * 1_000_003 + self._codes[step : step + len(hashes)]
        hashes, places, counts = np.unique(hashes, return_index=True, return_counts=True)
        return hashes[counts == 1], places[counts == 1]

    def _anchors(self, other: "Letters") -> Iterator[tuple[int, int, int, int]]:
        """The start and end of each, here and there."""
        (hashes, places), (other_hashes, other_places) = self._runs, other._runs
        if not len(other_hashes):
            return
        nearest = np.searchsorted(other_hashes, hashes).clip(max=len(other_hashes) - 1)
        matched = np.flatnonzero(other_hashes[nearest] == hashes)
        matched = matched[np.argsort(places[matched])]
        here, there = places[matched], other_places[nearest[matched]]
        breaks = np.flatnonzero((np.abs(np.diff(there - here)) > DRIFT) | (np.diff(here) > PAUSE))
        for first, last in zip([0, *breaks + 1], [*breaks, len(here) - 1], strict=True):
            if last > first and here[last] + RUN - here[first] >= ANCHOR:
                yield here[first], here[last] + RUN, there[first], there[last] + RUN

    def _gaps(self, other: "Letters") -> Iterator[tuple[int, int, int, int]]:
        """Each stretch between anchors, and the places in the other text that it would lie between."""
        start = after = 0
        for end, next_start, before, next_after in [*self._anchors(other), (len(self), 0, len(other), 0)]:
            yield start, end, after, before
            start, after = next_start, next_after

    def _fills(self, other: "Letters", start: int, end: int, after: int, before: int) -> bool:
        length, room = end - start, before - after
        is_misread = length <= min(LINE, len(self) / 3) and abs(room - length) < max(LEAST_MISSING, length / 3)
        if is_misread or length < min(LEAST_MISSING, len(self)):
            return True
        if length > LONGEST_COMPARED:
            return False
        reach = length + length // 8
        if -RUN <= room <= 2 * reach:
            places = [(after, before)]
        else:  # the other text has more here, or goes on elsewhere
            places = [(after, after + reach), (max(0, before - reach), before)]
        found = max(LCSseq.similarity(self._text[start:end], other._text[first:last]) for first, last in places)
        return found >= FOUND * length or length - found < min(LEAST_MISSING, len(self) / 3)
