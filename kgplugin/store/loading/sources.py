"""Tell whether a text is another reading of a source that the store has, and so should replace it.

A shared file name, title or URL only nominates an earlier text; the words decide. The catalogue keeps a sketch of
each text: at evenly spaced places, the hashes of some runs of three words. A place is found in the new text if enough
of its runs stand together there. Better OCR and more pages have nearly every place. Another book, another part of the
same book, or the next issue of a journal lacks whole stretches, however much boilerplate it shares.
"""

import base64
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from kgplugin.documents import Document
from kgplugin.store.catalogue.entries import Entry
from kgplugin.store.catalogue.nodes import digest

PLACES = 32
RUNS = 20
"""At each place."""
REACH = 300
"""Characters that hold them."""
HASH = 3
"""Bytes for each."""
COMMON = 3
"""A run that the new text has more often than this is boilerplate, and counts neither way."""
FOUND = 0.25
LEAST = 4
"""The share, and the number, of a place's runs that must stand together in the new text."""
DRIFT = 2
"""Words by which they may be out of step, as OCR splits and joins words."""
COVERED = 0.85
"""The share of places that makes the new text a replacement."""
SHARED = 0.35
"""The share of places from which an overlap is worth a word."""


class Placement(NamedTuple):
    same: tuple[Entry, ...] = ()
    """The graphs, under any shape, of the source that the text belongs to."""
    whole: Entry | None = None
    """A longer text that has all of this one."""
    overlapping: Entry | None = None


def sketch(text: str) -> str:
    count = max(1, min(PLACES, 4 * len(text) // REACH))
    places = (text[at : at + REACH] for at in (len(text) * place // count for place in range(count)))
    hashed = (b"".join(list(_runs(place))[1 : RUNS + 1]) for place in places)  # the first word may be cut
    return " ".join([str(_letters(text)), *(base64.b64encode(runs).decode() for runs in hashed if runs)])


def _letters(text: str) -> int:
    return len(text) - text.count(" ") - text.count("\n")


def _runs(text: str) -> Iterator[bytes]:
    words = re.findall(r"[^\W_]+", text.casefold())
    for run in zip(words, words[1:], words[2:], strict=False):
        yield zlib.crc32(" ".join(run).encode()).to_bytes(4)[:HASH]


class _Text:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def runs(self) -> dict[bytes, list[int]]:
        found: dict[bytes, list[int]] = {}
        for at, run in enumerate(_runs(self.text)):
            found.setdefault(run, []).append(at)
        return found

    def shares(self, entry: Entry) -> tuple[float, float]:
        """How much of the entry's text is in this one, and about how much of this one that makes."""
        letters, *places = entry.sketch.split()
        votes = [vote for place in places if (vote := self._has(base64.b64decode(place))) is not None]
        covered = sum(votes) / len(votes) if votes else 0.0
        return covered, covered * int(letters) / max(1, _letters(self.text))

    def _has(self, place: bytes) -> bool | None:
        found = [self.runs.get(place[at : at + HASH], []) for at in range(0, len(place), HASH)]
        rare = [(step, own) for step, own in enumerate(found) if len(own) <= COMMON]
        if len(rare) < min(LEAST, len(found)):
            return None
        starts = [at - step for step, own in rare for at in own]
        together = max((sum(abs(start - other) <= DRIFT for other in starts) for start in starts), default=0)
        return together >= max(FOUND * len(rare), min(LEAST, len(found)))


def placement(document: Document, nominees: Iterable[Entry]) -> Placement:
    nominees = [entry for entry in nominees if entry.document]
    source = next((entry for entry in nominees if entry.document == document.hash), None)
    if source is None:
        year, text = document.source.year, _Text(document.text)
        rivals = [entry for entry in nominees if not (year and entry.year and year != entry.year)]
        shares = sorted(((text.shares(entry), entry) for entry in rivals), key=lambda pair: -pair[0][0])
        if not shares or shares[0][0][0] < COVERED:
            whole = next((entry for (_, part), entry in shares if part >= COVERED), None)
            return Placement((), whole, next((entry for share, entry in shares if max(share) >= SHARED), None))
        source = shares[0][1]
    return Placement((source, *(own for own in nominees if own.source_id == source.source_id and own is not source)))


def new_source_id(document: Document, nominees: Sequence[Entry]) -> str:
    """The hash of its first text, unless that text has begun another source already."""
    taken = sorted(entry.document for entry in nominees if entry.source_id == document.hash)
    return digest(document.hash, taken) if taken else document.hash
