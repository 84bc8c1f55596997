"""Make words of the glyphs of a text layer, as the eye does.

A PDF says where each glyph is printed, and no more. Its glyphs come here in order, with a guess at the spaces and line
ends. Three things are mended by position:

- Bold type may be the same glyphs printed again, a hair to the side. One copy is kept.
- An accent may be a glyph of its own, printed over its letter at any time. The two are composed.
- A raised digit is a generation or footnote mark, and no part of the number beside it. It becomes a superscript.

Wherever a glyph was dropped or moved, the gap that is left says whether a word or a line ends there.
"""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgplugin.documents.rows import Numbers, middle

# Lengths are in heights of a glyph's box, which is about an em.
SPACE = 0.12
"""A wider gap parts two words."""
SAME_ROW = 0.6
"""How far apart in height the middles of two glyphs of one row may be."""
LEVEL = 0.07
"""Glyphs whose feet differ by less stand on one baseline."""
OVERPRINT, OVERPRINT_SHARE = 0.15, 0.65
"""How far from a glyph its copy may be, and at most what share of its width, so that `ll` is two letters."""
LEAN = 0.1
"""How far past the letter that it follows a combining accent may be, as in italics."""
RISE, PLAIN_RISE, MOST_RISE = 0.12, 0.22, 0.65
"""How far a mark stands above the baseline: at least, at least where there is doubt, and at most."""
SMALL, SMALLEST = 0.87, 0.4
"""The size of small type, over that of the text."""
MARK_FOOT = 0.8
"""How far above the foot of the text that of a mark may be."""
MARK_GAP = 0.4
"""How far from its word a mark in small type may stand."""
MARK_LENGTH = 12
"""The most glyphs in a mark, such as `12, 14`."""
CROWD = 64
"""The most glyphs that are looked at in one spot."""

JOINED, SPACED, NEW_LINE = range(3)

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

_COMBINING = dict(
    zip(
        "`ˋ´ˊ^ˆ~˜¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0300\u0301\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_WIDTH = 2.0**20
"""Wider than any page, for sorting by band first and by place within it."""
_DOTTED = {"ı": "i", "ȷ": "j"}
_SUPERSCRIPTS = np.array([ord(digit) for digit in "⁰¹²³⁴⁵⁶⁷⁸⁹"])

_OTHER, _LETTER, _DIGIT, _ACCENT = range(4)
_KINDS = np.array([chr(code).isalpha() for code in range(0x2001)], np.int8)
_KINDS[ord("0") : ord("9") + 1] = _DIGIT
_KINDS[[*map(ord, _COMBINING), *range(0x300, 0x370)]] = _ACCENT


class Setting(NamedTuple):
    """How one glyph is printed."""

    start: float
    baseline: float
    size: float
    ink: float
    """The middle of what it prints, from left to right."""
    ocr: bool
    """It is hidden, or lies on a scan. OCR's sizes and baselines waver from word to word."""


Settings = Callable[[int], Setting]
"""Looks a glyph up by its number. It is slow, so it is asked only about likely accents and marks."""


@dataclass(frozen=True)
class Glyphs:
    """What is printed in one direction, with the page turned so that it is upright. A space is not a glyph."""

    codes: NDArray[np.uint16]
    """UTF-16 units."""
    breaks: NDArray[np.int8]
    """What stands before each: `JOINED`, `SPACED` or `NEW_LINE`."""
    boxes: Numbers
    """Four rows: left, top, right and bottom."""
    numbers: Indices
    """The places in the text layer, from 0."""

    def __getitem__(self, chosen: Indices) -> "Glyphs":
        return Glyphs(self.codes[chosen], self.breaks[chosen], self.boxes.take(chosen, 1), self.numbers[chosen])

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        return _KINDS.take(self.codes, mode="clip")

    @property
    def heights(self) -> Numbers:
        heights: Numbers = self.boxes[3] - self.boxes[1]
        return heights

    def word_ends(self) -> tuple[Indices, Indices]:
        """The first and the last glyph of each word."""
        return runs(self.breaks > JOINED)

    def words(self) -> list[str]:
        spaced = np.insert(self.codes, np.flatnonzero(self.breaks), ord(" "))
        return spaced.astype("<u2").tobytes().decode("utf-16-le", "replace").split()

    def only(self, order: Indices, doubted: Indices | None = None) -> "Glyphs":
        """These glyphs in this order. The break is measured anew before each that has a new neighbour or is doubted."""
        glyphs = self[order]
        seams = np.diff(order, prepend=-2) != 1
        if doubted is not None:
            seams |= np.isin(order, doubted)
        after = np.flatnonzero(seams)
        gap, drop = glyphs.steps(after)
        glyphs.breaks[after] = np.where((abs(drop) > SAME_ROW) | (gap < -1) | (after == 0), NEW_LINE, gap > SPACE)
        return glyphs

    def steps(self, chosen: Indices) -> tuple[Numbers, Numbers]:
        """From the glyph before each of these: the gap, and how much lower it stands."""
        before, after = self.boxes.take(chosen - 1, 1), self.boxes.take(chosen, 1)
        height = np.maximum(before[3] - before[1], after[3] - after[1]) + 1e-6
        return (after[0] - before[2]) / height, (after[1] + after[3] - before[1] - before[3]) / 2 / height


def telltales(glyphs: Glyphs) -> Mask:
    """The glyphs whose boxes show whether a page needs mending: digits, the ends of words, and repeated letters."""
    kinds, codes = glyphs.kinds, glyphs.codes
    opens = _token_starts(glyphs)
    firsts, lasts = runs(opens)
    chosen: Mask = (kinds == _DIGIT) | (codes == np.repeat(codes[firsts], lasts - firsts + 1))
    chosen[lasts] = True
    doubled = np.flatnonzero(codes[1:] == codes[:-1])
    chosen[doubled] = chosen[doubled + 1] = True
    return chosen


def needs_mending(glyphs: Glyphs, settings: Settings) -> bool:
    return bool((glyphs.kinds == _ACCENT).any() or len(_twins(glyphs)[0]) or any(_marks(glyphs, settings)))


def mended(glyphs: Glyphs, settings: Settings) -> Glyphs:
    return _with_superscripts(_with_accents(_printed_once(glyphs), settings), settings)


def _printed_once(glyphs: Glyphs) -> Glyphs:
    """Of two copies, the one in the longer line stays. Different words that overlap by chance both stay whole."""
    copies, twins = _twins(glyphs)
    if not len(copies):
        return glyphs
    places = np.arange(len(glyphs.codes))
    tokens = _token_starts(glyphs).cumsum()
    doubled = ~np.isin(tokens, np.delete(tokens, copies))
    gap, drop = glyphs.steps(places)
    lines = ((abs(drop) > SAME_ROW) | (gap < -1)).cumsum()
    rank = np.bincount(lines)[lines] * len(places) - places
    outranked = rank[twins] > rank[copies]
    spare = np.where(tokens[copies] == tokens[twins], outranked, doubled[copies] & (outranked | ~doubled[twins]))
    return glyphs.only(np.delete(places, copies[spare]))


def _twins(glyphs: Glyphs) -> tuple[Indices, Indices]:
    """Each pair of like glyphs in one spot, both ways round. Sorted by band, code and place, they come side by side."""
    (left, _, right, bottom), heights = glyphs.boxes, glyphs.heights
    reach = (OVERPRINT_SHARE * (right - left)).clip(LEVEL * heights, OVERPRINT * heights)
    bands, places = bottom / max(1.0, SAME_ROW * middle(heights)), glyphs.codes * _WIDTH + left
    pairs = [np.zeros((2, 0), np.intp)]
    for shift in (0, 0.5):
        keys = np.floor(bands + shift) * 2**16 * _WIDTH + places
        order = keys.argsort()
        keys, reaches = keys[order], reach[order]
        for apart in range(1, CROWD):
            near = np.flatnonzero(keys[apart:] - keys[:-apart] < reaches[:-apart])
            if not len(near):
                break
            pairs.append(order[np.array([near, near + apart])])
    first, second = np.concatenate(pairs, axis=1)
    if len(first):
        # The letters of a ligature all have its box.
        spots = ((np.diff(left, prepend=0) != 0) | (np.diff(bottom, prepend=0) != 0)).cumsum()
        misfit = np.maximum(abs(bottom[first] - bottom[second]), abs(heights[first] - heights[second]))
        alike = (spots[first] != spots[second]) & (misfit < OVERPRINT * heights[first])
        first, second = first[alike], second[alike]
    return np.append(first, second), np.append(second, first)


def _with_accents(glyphs: Glyphs, settings: Settings) -> Glyphs:
    kinds, codes = glyphs.kinds, glyphs.codes.copy()
    (left, _, right, bottom), heights = glyphs.boxes, glyphs.heights
    accents, middles = np.flatnonzero(kinds == _ACCENT), (left + right) / 2
    windows = glyphs.boxes[:, accents] + np.outer([-1, 0, 1, 1], heights[accents])
    hosts: dict[int, tuple[float, int]] = {}
    found, letters = _within(glyphs, middles, tuple(windows))
    for accent, letter in zip(accents[found].tolist(), letters.tolist(), strict=True):
        sign = chr(codes[accent])
        if kinds[letter] != _LETTER or (sign in _COMBINING and len(_composed(chr(codes[letter]), sign)) > 1):
            continue
        setting = settings(int(glyphs.numbers[accent]))
        if sign not in _COMBINING and accent and settings(int(glyphs.numbers[accent - 1])).start == setting.start:
            continue  # The file spells one glyph as a letter and its accents, which are in order already.
        # A combining accent has no width, and prints to the left of where it stands.
        x = middles[accent] if sign in _COMBINING else setting.ink
        follows = sign not in _COMBINING and letter == accent - 1
        rise = settings(int(glyphs.numbers[letter])).baseline - setting.baseline
        if left[letter] < x < right[letter] + follows * LEAN * heights[letter] and abs(rise) < heights[letter] / 2:
            distance = 0 if follows else abs(x - middles[letter])
            hosts[accent] = min(hosts.get(accent, (np.inf, 0)), (distance, letter))
    order, boxes = np.arange(len(codes), dtype=float), glyphs.boxes.copy()
    for accent, (_, letter) in sorted(hosts.items(), key=lambda host: -bottom[host[0]]):
        composed = _composed(chr(codes[letter]), chr(codes[accent]))
        codes[letter], codes[accent] = ord(composed[0]), ord(composed[-1])
        order[accent], boxes[:, accent] = letter + 0.5 if composed[1:] else np.inf, boxes[:, letter]
    kept = order.argsort(kind="stable")[: np.isfinite(order).sum()]
    return replace(glyphs, codes=codes, boxes=boxes).only(kept)


def _composed(letter: str, accent: str) -> str:
    return unicodedata.normalize("NFC", _DOTTED.get(letter, letter) + _COMBINING.get(accent, accent))


def _with_superscripts(glyphs: Glyphs, settings: Settings) -> Glyphs:
    """Raised letters, as in `4th` and `Wm`, stay plain letters of their word."""
    codes, order = glyphs.codes.copy(), np.arange(len(glyphs.codes), dtype=float)
    raised, doubted = np.zeros(len(codes), bool), []
    for first, last, host in _marks(glyphs, settings):
        raised[first : last + 1] = True
        order[first : last + 1] = host + (0.25 if glyphs.boxes[0, host] < glyphs.boxes[0, first] else -0.25)
        doubted += [first, last + 1]
    digits = raised & (glyphs.kinds == _DIGIT)
    codes[digits] = _SUPERSCRIPTS[codes[digits] - ord("0")]
    return replace(glyphs, codes=codes).only(order.argsort(kind="stable"), np.array(doubted, np.intp))


def _marks(glyphs: Glyphs, settings: Settings) -> Iterator[tuple[int, int, int]]:
    """Each short run of glyphs that is raised: its first and last, and the glyph of the text that it stands by."""
    (left, _, right, bottom), heights = glyphs.boxes, glyphs.heights
    opens = np.ones(len(left), bool)
    opens[1:] = abs(bottom[1:] - bottom[:-1]) > LEVEL * heights[1:]
    opens[1:] |= (glyphs.breaks[1:] > JOINED) & (abs(left[1:] - right[:-1]) > heights[1:] * SAME_ROW)
    firsts, lasts = runs(opens)
    # On most pages no run has its foot partway up another, and the search is spared.
    feet, reaches = bottom[firsts], bottom[firsts] - MARK_FOOT * heights[firsts]
    partway = np.sort(reaches).searchsorted(feet) > np.sort(feet).searchsorted(feet + LEVEL * heights[firsts])
    likely = partway & (abs(glyphs.numbers[lasts] - glyphs.numbers[firsts]) < MARK_LENGTH)
    if not likely.any():
        return
    firsts, lasts = firsts[likely], lasts[likely]
    height, foot = heights[firsts], bottom[firsts]
    windows = left[firsts] - 3 * height, foot + LEVEL * height, right[lasts] + height, foot + 1.8 * height
    chosen, hosts = _within(glyphs, left, windows)
    firsts, lasts = firsts[chosen], lasts[chosen]
    gaps = np.maximum(left[firsts] - right[hosts], left[hosts] - right[lasts]) / (heights[hosts] + 1e-6)
    beside = (gaps > -2 * SPACE) & (gaps < MARK_GAP) & (bottom[hosts] - foot[chosen] < MARK_FOOT * heights[hosts])
    done, kinds = set(), glyphs.kinds
    for gap, first, last, host in sorted(zip(*(a[beside].tolist() for a in (gaps, firsts, lasts, hosts)), strict=True)):
        mark, text = (settings(int(glyphs.numbers[glyph])) for glyph in (first, host))
        if first not in done and _is_raised(mark, text, gap, first == host + 1 and kinds[host] != _OTHER):
            done.add(first)
            yield first, last, host


def _is_raised(mark: Setting, text: Setting, gap: float, follows: bool) -> bool:
    """In OCR, a mark must be small, well raised, and written as the end of its word."""
    rise, size = (text.baseline - mark.baseline) / (text.size or 1), mark.size / (text.size or 1)
    if not (RISE < rise < MOST_RISE and SMALLEST < size < 1.02):
        return False
    plain = rise > PLAIN_RISE and gap < SPACE
    return plain and size < SMALL and follows if mark.ocr else plain or size < SMALL


def _within(glyphs: Glyphs, x: Numbers, windows: tuple[Numbers, ...]) -> tuple[Indices, Indices]:
    """Each pair of a window and a glyph whose `x` and foot are in it. The glyphs are sorted into bands, then by `x`."""
    left, top, right, bottom = windows
    if not len(left):
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    feet, band = glyphs.boxes[3], max(1.0, middle(glyphs.heights))
    keys = np.floor(feet / band) * _WIDTH + x
    order = keys.argsort(kind="stable")
    keys = keys[order]
    chosen, bands = _spread(np.floor(top / band).astype(np.intp), np.floor(bottom / band).astype(np.intp) + 1)
    starts, stops = (
        keys.searchsorted(bands * _WIDTH + edge[chosen], side) for edge, side in ((left, "left"), (right, "right"))
    )
    asked, places = _spread(starts, stops)
    chosen, inside = chosen[asked], order[places]
    level = (feet[inside] >= top[chosen]) & (feet[inside] <= bottom[chosen])
    return chosen[level], inside[level]


def _spread(starts: Indices, stops: Indices) -> tuple[Indices, Indices]:
    """Every number of every range, after the range's own index."""
    counts = (stops - starts).clip(0, CROWD)
    ranges = np.repeat(np.arange(len(counts)), counts)
    return ranges, np.arange(len(ranges)) + (starts - counts.cumsum() + counts)[ranges]


def _token_starts(glyphs: Glyphs) -> Mask:
    """A token is a run of letters, of digits or of other signs."""
    starts, kinds = glyphs.breaks > JOINED, glyphs.kinds
    starts[1:] |= kinds[1:] != kinds[:-1]
    return starts


def runs(opens: Mask) -> tuple[Indices, Indices]:
    """The first and last index of each run, given where each opens."""
    [bounds] = np.concatenate((opens, [True])).nonzero()
    return bounds[:-1], bounds[1:] - 1
