"""Estimate how much of a stored text a new one has, without fetching it: a shelf may hold many books of one title.

The catalogue keeps a sketch of each text: at evenly spaced places, the hashes of some runs of three words. A place is
found in the new text if enough of its runs stand together there.
"""

import base64
import re
import zlib
from collections.abc import Iterator
from functools import cached_property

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


class SketchMatcher:
    """Compares one text with the sketches of others."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def runs(self) -> dict[bytes, list[int]]:
        found: dict[bytes, list[int]] = {}
        for at, run in enumerate(_runs(self.text)):
            found.setdefault(run, []).append(at)
        return found

    def could_miss(self, sketch: str) -> bool:
        """Whether this text is short enough to lie between the sketch's places."""
        return 8 * _letters(self.text) < int(sketch.split()[0])

    def shares(self, sketch: str) -> tuple[float, float]:
        """How much of the sketched text is in this one, and about how much of this one that makes."""
        letters, *places = sketch.split()
        votes = [vote for place in places if (vote := self._has(base64.b64decode(place))) is not None]
        covered = sum(votes) / len(votes) if votes else 0.0
        return covered, covered * int(letters) / max(1, _letters(self.text))

    def _has(self, place: bytes) -> bool | None:
        found = [self.runs.get(place[at : at + HASH], []) for at in range(0, len(place), HASH)]
        rare = [(step, hits) for step, hits in enumerate(found) if len(hits) <= COMMON]
        if len(rare) < min(LEAST, len(found)):
            return None
        starts = [at - step for step, hits in rare for at in hits]
        together = max((sum(abs(start - other) <= DRIFT for other in starts) for start in starts), default=0)
        return together >= max(FOUND * len(rare), min(LEAST, len(found)))
