"""A decoded text: its values as arrays, and as fields with the user's paths and calibrated confidences."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from kgplugin.lists.adapting.adapted_wrapper import AdaptedWrapper
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.model.tags import FIRST_KIND, FURNITURE
from kgplugin.lists.records.confidence import IN_STRANGE_TEXT, evidence, is_strange, plain_evidence, probability
from kgplugin.lists.records.path_indexes import numbered
from kgplugin.lists.tokens.cue_words import cue_id
from kgplugin.lists.tokens.scanning import OPENS, ORDINAL
from kgplugin.records import Field, Span

WEAK = 0.35
"""A value that is less likely than this gives way to a firmer one of its path."""
MOST_FIELDS = 200
"""Values past this many in one record are left out: it is not one."""
OTHER_KIND = 0.5
"""The factor on a field's confidence in a record of a kind that the user has not named."""


@dataclass(frozen=True)
class TaggedText:
    """The values of a text, in order. A segment is a record, a lead-in or prose."""

    text: str
    words: Array
    predictions: Array
    adapted: AdaptedWrapper
    places: Array
    """Where each record stands among the others."""

    @cached_property
    def segments(self) -> Array:
        """The first word of each, and the end."""
        return np.r_[0, np.flatnonzero(self.predictions["start"] > FURNITURE), len(self.words) - 1]

    @cached_property
    def cues(self) -> Array:
        return self.words["cue"].copy()

    @cached_property
    def moves(self) -> Array:
        return self.predictions["start"][self.segments[:-1]]

    @cached_property
    def firsts(self) -> Array:
        """The first word of each value."""
        return np.flatnonzero(self.predictions["size"])

    @cached_property
    def lasts(self) -> Array:
        return self.firsts + self.predictions["size"][self.firsts] - 1

    @cached_property
    def labels(self) -> Array:
        return self.predictions["label"][self.firsts]

    @cached_property
    def evidence(self) -> dict[str, Array]:
        return evidence(self.words, self.predictions, self.firsts, self.segments)

    @cached_property
    def confidences(self) -> Array:
        """The calibrated probability that each value is right. It is 1 for a value that the user has labelled."""
        weights = self.adapted.calibration or self.adapted.rough_calibration
        offsets = np.array([weights.get(path, 0) for path in self.adapted.wrapper.inventory.index])[self.labels]
        return np.where(self.predictions["p"][self.firsts] < 1, probability(weights, self.evidence, offsets), 1)

    def calibrated(self, p: Array) -> Array:
        """Roughly, for a probability that is not of a value."""
        columns = plain_evidence(p, self.predictions["p"][self.firsts])
        return np.where(p < 1, probability(self.adapted.rough_calibration, columns), 1)

    @cached_property
    def strange(self) -> Array:
        """Whether each value is in a stretch that the reader cannot read. Only a fitted calibration can tell."""
        return is_strange(self.confidences) & bool(self.adapted.calibration)

    @cached_property
    def unread(self) -> tuple[Span, ...]:
        """Those stretches, each from its first value to its last."""
        edges = np.flatnonzero(np.diff(self.strange, prepend=False, append=False)).tolist()
        starts, ends = self.spans
        return tuple((starts[low], ends[high - 1]) for low, high in zip(edges[::2], edges[1::2], strict=True))

    @cached_property
    def bounds(self) -> Array:
        """The values of segment `s` are those from `bounds[s]` to `bounds[s + 1]`."""
        return self.firsts.searchsorted(self.segments)

    def segments_of(self, at: Array) -> Array:
        """The segment of a word, or of each of several."""
        return self.segments.searchsorted(at, "right") - 1

    def quoted(self, at: int) -> str:
        return self.text[self.words["start"][at] : self.words["end"][at]]

    def outside_values(self, cue: int) -> list[int]:
        """Where a cue stands outside any value: Foster is also a name."""
        at = np.flatnonzero(self.cues == cue)
        return list(at[self.firsts.searchsorted(at, "right") == self.lasts.searchsorted(at)].tolist())

    def count_between(self, marked: Array, lows: Array, highs: Array) -> Array:
        places = np.flatnonzero(marked)
        return places.searchsorted(highs, "right") - places.searchsorted(lows, "right")

    @cached_property
    def paths(self) -> list[str]:
        """The user's path for each value, with indexes. Empty if there is none, or the record has too many."""
        words, conventions = self.words, self.adapted.conventions
        opener = np.isin(self.cues, [cue_id(name) for name in conventions.openers]) | (words["unit"] == ORDINAL)
        cued = self.count_between(opener, np.append(0, self.lasts[:-1])[: len(self.firsts)], self.firsts) > 0
        codes, known, paths = (4 * self.labels + 2 * (self.confidences < WEAK) + cued).tolist(), {}, []
        for low, high in pairwise(self.bounds.tolist()):
            row = tuple(codes[low:high])
            if row not in known:
                firm = {code >> 2 for code in row if not code & 2}
                weak = {code for code in row if code & 2 and code >> 2 in firm}
                plain = [None if code in weak else self.adapted.paths[code >> 2] for code in row[:MOST_FIELDS]]
                known[row] = numbered(plain, [code & 1 for code in row], conventions) + [""] * (len(row) - MOST_FIELDS)
            paths += known[row]
        return paths

    @cached_property
    def spans(self) -> tuple[list[int], list[int]]:
        """A value keeps the stop of an abbreviation, and the bracket that closes one of its own."""
        words, lasts = self.words, self.lasts
        ends = (words["end"][lasts] + words["dotted"][lasts] * (words["sequence"][lasts] == 0)).tolist()
        starts = words["start"][self.firsts].tolist()
        for at in np.flatnonzero(self.count_between(words["bracket"] & OPENS, self.firsts, lasts)).tolist():
            value = self.text[starts[at] : ends[at]]
            after = re.match(r"[.'’]? ?[)\]]", self.text[ends[at] : ends[at] + 3])
            ends[at] += len(after[0]) if after and re.search(r"[(\[][^)\]]*$", value) else 0
        return starts, ends

    @cached_property
    def fields(self) -> list[Field]:
        """One for each value. Its path may be empty."""
        p = self.confidences * np.where(self.in_unnamed_kind, OTHER_KIND, 1)
        p = np.where(self.strange & (p < 1), np.minimum(p, IN_STRANGE_TEXT), p)
        return Field.many(self.paths, *self.spans, np.where(p < 1, np.minimum(p.round(3), 0.999), 1).tolist())

    @cached_property
    def in_unnamed_kind(self) -> Array:
        """Whether each value is in a record of a kind that the user has not named, unless that is the usual kind."""
        unnamed = np.array([False] * FIRST_KIND + [kind is None for kind in self.adapted.kinds])
        counts = np.bincount(self.moves, minlength=len(unnamed))
        unnamed &= counts < counts[FIRST_KIND:][~unnamed[FIRST_KIND:]].sum()
        return np.repeat(unnamed[self.moves], np.diff(self.bounds))
