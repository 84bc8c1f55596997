"""Find what was marked in one text of a source in another text of it: better OCR, or more pages.

The quotation is looked for with the text around it, since a book prints the same name and the same year many times.
The two stretches are then aligned character by character, and each offset is read off the alignment. Space is
ignored throughout, as engines differ most in that. A quotation that fits two places equally well is not found.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import replace
from functools import lru_cache

from kgplugin.examples import CONTEXT, Example, text_hash
from kgplugin.records import Record, Span

SEED = 8
"""The length of the exact snippets that propose places."""
MOST_SEEDS = 80
COMMON = 50
"""A snippet found more often than this proposes nothing."""
PLACES = 4
"""How many of the proposed places are aligned."""
REACH = 3
"""How far a misread end may move, and how near the matches must be around a short value that is all misread."""
LEAST_LIKENESS = 0.6
"""Of the quotation to what it becomes, and of the better side of its context."""
LEAST_LEAD = 0.02
"""Of the best place over the next."""


class _Squeezed:
    """A text without its space, and the way back."""

    def __init__(self, text: str) -> None:
        self.text = "".join(text.split())
        self._starts, self._places, place = [], [], 0
        for word in re.finditer(r"\S+", text):
            self._starts.append(word.start())
            self._places.append(place)
            place += word.end() - word.start()
        self._places.append(place)

    def place(self, offset: int) -> int:
        word = bisect_right(self._starts, offset) - 1
        return min(self._places[word] + offset - self._starts[word], self._places[word + 1]) if word >= 0 else 0

    def offset(self, place: int) -> int:
        word = bisect_right(self._places, place) - 1
        return self._starts[word] + place - self._places[word]

    def is_edge(self, place: int) -> bool:
        """Does a word, or a run of one mark, start or end here?"""
        pair = self.text[max(0, place - 1) : place + 1]
        spaced = self._places[bisect_right(self._places, place) - 1] == place
        return spaced or not (pair.isalnum() or pair[0] == pair[-1])

    def edge(self, place: int, furthest: int, step: int) -> int:
        return next(filter(self.is_edge, range(place, min(furthest, len(self.text)) + step, step)), place)


_squeezed = lru_cache(maxsize=1)(_Squeezed)


class _Alignment:
    """A passage laid over the stretch of a new text that starts near `at`."""

    def __init__(self, old: _Squeezed, new: _Squeezed, at: int) -> None:
        from rapidfuzz.distance import Levenshtein

        self.old, self.new = old, new
        slack = len(old.text) // 4 + SEED
        first = max(0, at - slack)
        blocks = Levenshtein.opcodes(old.text, new.text[first : at + len(old.text) + slack]).as_matching_blocks()
        # The slack lets the passage's ends scatter over stray letters, so align again between the solid blocks.
        if solid := [block for block in blocks if block.size >= SEED] or [block for block in blocks if block.size]:
            last = first + solid[-1].b + len(old.text) - solid[-1].a
            first = max(0, first + solid[0].b - solid[0].a)
            blocks = Levenshtein.opcodes(old.text, new.text[first:last]).as_matching_blocks()
        self.pairs = [(b.a + step, first + b.b + step) for b in blocks for step in range(b.size)]

    def _inside(self, start: int, end: int) -> tuple[int, int]:
        return bisect_left(self.pairs, (start, 0)), bisect_left(self.pairs, (end, 0))

    def likeness(self, start: int, end: int) -> float:
        """The share of these places of the passage that the new text has too."""
        low, high = self._inside(start, end)
        return (high - low) / (end - start) if end > start else 0.0

    def span(self, start: int, end: int) -> Span | None:
        """What a span of the passage has become. A misread end takes what lies between the matches around it."""
        start, end = self.old.place(start), self.old.place(end)
        low, high = self._inside(start, end)
        before = self.pairs[low - 1] if low else None
        after = self.pairs[high] if high < len(self.pairs) else None
        near = before and after and start - before[0] <= REACH and after[0] - end < REACH
        if end <= start or (self.likeness(start, end) < LEAST_LIKENESS and not (near and end - start < SEED)):
            return None
        (old_first, first), (old_last, last) = (
            (self.pairs[low], self.pairs[high - 1]) if low < high else (self.pairs[low - 1], self.pairs[high])
        )
        floor, ceiling = before[1] + 1 if before else 0, after[1] if after else len(self.new.text)
        first, last = max(first + start - old_first, floor), min(last + end - old_last, ceiling)
        # What was whole words stays whole words, though the better reading is longer or shorter.
        first = self.new.edge(first, max(floor, first - REACH), -1) if self.old.is_edge(start) else first
        last = self.new.edge(last, min(ceiling + 1, last + REACH), 1) if self.old.is_edge(end) else last
        if not 0 < last - first <= 2 * (end - start) + SEED:
            return None
        return self.new.offset(first), self.new.offset(last - 1) + 1


def _align(passage: str, start: int, end: int, text: str) -> _Alignment | None:
    old, new = _Squeezed(passage), _squeezed(text)
    first, last, length = old.place(start), old.place(end), len(old.text)
    fits: dict[int, tuple[float, _Alignment]] = {}
    for at in _proposals(old.text, new.text):
        alignment = _Alignment(old, new, at)
        # One side may be on a page that the new text lacks.
        sides = [alignment.likeness(*side) for side in ((0, first), (last, length)) if side[1] - side[0] >= SEED]
        if (span := alignment.span(start, end)) and max(sides, default=1) >= LEAST_LIKENESS:
            fits[span[0]] = (alignment.likeness(first, last) + alignment.likeness(0, length), alignment)
    ranked = sorted(fits.values(), key=lambda fit: -fit[0])
    return ranked[0][1] if len(ranked) == 1 or (ranked and ranked[0][0] - ranked[1][0] >= LEAST_LEAD) else None


def _proposals(old: str, new: str) -> list[int]:
    """Where the passage may start, by the votes of its snippets."""
    votes: Counter[int] = Counter()
    for place in range(0, max(1, len(old) - SEED + 1), max(1, len(old) // MOST_SEEDS)):
        hits: list[int] = []
        hit = -1
        while len(hits) <= COMMON and (hit := new.find(old[place : place + SEED], hit + 1)) >= 0:
            hits.append(hit - place)
        votes.update(hits if len(hits) <= COMMON else ())
    chosen: list[int] = []
    for at, _ in votes.most_common():
        if len(chosen) < PLACES and all(abs(at - other) > len(old) // 4 for other in chosen):
            chosen.append(at)
    return chosen


def find_quotation(passage: str, start: int, end: int, text: str) -> Span | None:
    """Where `passage[start:end]` stands in `text`, allowing for OCR. None if it is nowhere, or in doubt."""
    cut = max(0, start - CONTEXT)
    alignment = _align(passage[cut : end + CONTEXT], start - cut, end - cut, text)
    return alignment.span(start - cut, end - cut) if alignment else None


def carry(example: Example, new_text: str, old_text: str | None = None) -> Example | None:
    """The same lesson in a new text, or None unless every record and field of it is found there.

    Give the example's own text if it is at hand. A parent before the example's passage can otherwise only be put at
    its old distance.
    """
    if example.document == text_hash(new_text):
        return example
    if old_text:
        example = replace(example, offset=0, passage=old_text)
    records = [record.shifted(-example.offset) for record in example.records]
    within = example.within and (example.within[0] - example.offset, example.within[1] - example.offset)
    moved = [_carry_record(record, example.passage, new_text) for record in records]
    found = within and find_quotation(example.passage, *within, new_text)
    carried = [record for record in moved if record]
    if len(carried) < len(records) or (within and not found):
        return None
    starts = {old.start: new.start for old, new in zip(records, carried, strict=True)}
    for index, record in enumerate(carried):
        if record.parent is not None:
            if record.parent not in starts:
                guess = max(0, record.parent + record.start - records[index].start)
                starts[record.parent] = _carry_start(record.parent, example.passage, new_text, guess)
            carried[index] = record._replace(parent=starts[record.parent])
    return Example.of(new_text, carried, found)


def _carry_record(record: Record, passage: str, text: str) -> Record | None:
    cut = max(0, record.start - CONTEXT)
    alignment = _align(passage[cut : record.end + CONTEXT], record.start - cut, record.end - cut, text)

    def moved(start: int, end: int) -> Span | None:
        if record.start <= start and end <= record.end:
            return alignment.span(start - cut, end - cut) if alignment else None
        return find_quotation(passage, start, end, text) if start >= 0 else None

    spans = [span for old in [record[:2], *(field[1:3] for field in record.fields)] if (span := moved(*old))]
    if len(spans) <= len(record.fields):
        return None
    fields = tuple(
        field._replace(start=start, end=end) for field, (start, end) in zip(record.fields, spans[1:], strict=True)
    )
    lead_in = record.lead_in and moved(*record.lead_in)
    return record._replace(start=spans[0][0], end=spans[0][1], fields=fields, lead_in=lead_in)


def _carry_start(start: int, passage: str, text: str, guess: int) -> int:
    """Where an unlabelled parent starts now."""
    found = find_quotation(passage, start, min(start + 4 * SEED, len(passage)), text) if start >= 0 else None
    return found[0] if found else guess
