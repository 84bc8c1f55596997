"""Describe each word of a text in two ways: by views and by traits.

A view gives a word a symbol, such as its spelling or the punctuation before it. A symbol means nothing until it is
counted under each label of this list. A trait is a small number that means the same in every list, such as "starts a
line that is less indented than the last", so the prior can learn what it says.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from kgplugin.lists.any_list.tables import cells_of
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.tokens.columns import key_of, last_where
from kgplugin.lists.tokens.cue_words import DITTO, MONTH, PLACE, TRADE
from kgplugin.lists.tokens.scanning import (
    BARE,
    BLANK,
    CAPITALISED,
    CLOSES,
    COMMA,
    DAY,
    JOINED,
    LOWERCASE,
    MIXED,
    OPENS,
    SHORT_STOP,
    STOP,
)
from kgplugin.lists.tokens.units import DATE
from kgplugin.lists.tokens.word_table import printed_words_of
from kgplugin.resources import ONTOLOGIES

BEGINS, CONTINUES, ENDED, HAS = range(4)
"""What a label may do at a word. ENDED means that it ended with the word before; HAS, that it begins or continues."""
TRAIT_VALUES = 16

_WORD_LISTS = (("men", "women"), ("surnames",), ("places",), ("trades",))
_SIGNS = (".", ",", ";", ":", "([", ")]", "«“‘„", '»”"', "'’", "-‐", "—–", "/", "|│┃¦", "?!")
_FORMS = np.array([0, 1, 1, 2, 3, 4, 5, 5, 6, 6, 7, 6, 6, 0, 0])
"""The forms of a word in fewer classes: sign, lower case, capitalised, capitals, initial, Roman, number, year."""


@dataclass(frozen=True, eq=False)
class Features:
    """The words of some texts, one text after another, each closed by an empty word. A wrapped cell's come together."""

    words: Array
    bounds: Array
    """Where each text's words begin, and the end."""
    symbols: Array
    """By view and word: a row of the table of counts. The first row of each view stands for all that occur once."""
    events: Array
    """By view, what is counted."""
    shares: Array
    """By symbol, the share of words that have it."""
    counted: Array
    """By symbol, its view's event."""
    traits: Array
    looks: Array
    """By word, the figures whose means over a label say what kind of value it is."""
    columns: Array
    wrapped: Array
    wording: Array
    """By word, a symbol that is the same where one answer would serve for both."""

    @cached_property
    def _printed_order(self) -> list[tuple[Array, Array, Array]]:
        orders = [
            low + np.argsort(self.words["start"][low : high - 1])
            for low, high in zip(self.bounds, self.bounds[1:], strict=False)
        ]
        return [(order, self.words["start"][order], self.words["end"][order]) for order in orders]

    def under(self, text: int, start: int, end: int) -> Array:
        """The words of a text that a span touches, in order."""
        order, starts, ends = self._printed_order[text]
        return np.sort(order[ends.searchsorted(start, "right") : starts.searchsorted(end)])


@cache
def _listed() -> list[Array]:
    """The hashes of first names, surnames, places and trades."""
    files = [[file for name in names for file in ONTOLOGIES.glob(f"*/words/*-{name}.txt")] for names in _WORD_LISTS]
    texts = ("\n".join(file.read_text(encoding="utf-8") for file in group) for group in files)
    return [np.unique(words["word"][words["length"] > 2]) for words in map(printed_words_of, texts)]


def _before(column: Array, by: int = 1) -> Array:
    return np.roll(column, by)


def _after(column: Array) -> Array:
    return np.roll(column, -1)


def _next(where: Array) -> Array:
    """For each place, the first one from it on where something holds."""
    return len(where) - 1 - last_where(where[::-1])[::-1]


def _log(counts: Array) -> Array:
    return np.log2(np.maximum(counts, 0) + 1).astype(int)


def _numbered(key: Array) -> tuple[Array, Array]:
    """A number for each distinct key, and how often each occurs."""
    _, numbers, counts = np.unique(key, return_inverse=True, return_counts=True)
    return numbers, counts


def _sign(character: str) -> int:
    return next((number for number, signs in enumerate(_SIGNS, 1) if character in signs), 15) if character else 0


def _gap(gap: str) -> tuple[int, ...]:
    """Its first and last sign, its width, and whether it opens or closes a quotation."""
    signs, spaces = re.sub(r"\s", "", gap), max(map(len, re.findall(r" +", gap.replace("\t", "    "))), default=0)
    quotes = bool(re.search(r'[«“„]|\s"$', gap)) - bool(re.search(r'[»”]|^\S*"\W*\s', gap))
    width = 5 if "\n" in gap or "\f" in gap else min(spaces, 3) + (spaces > 5)
    return _sign(signs[:1]), _sign(signs[1:][-1:]), width, quotes


def _columns_of(text: str) -> tuple[Array, dict[str, Array]]:
    """The word table in the order of reading, and the further columns that need the text."""
    words = printed_words_of(text)[1:]
    words["start"][-1] = words["end"][-1] = len(text)
    starts, ends = words["start"].tolist(), words["end"].tolist()
    gaps = [text[start:end] for start, end in zip([0, *ends], starts, strict=False)]
    described = {gap: _gap(gap) for gap in set(gaps)}
    spellings = [text[start:end].lower() for start, end in zip(starts, ends, strict=True)]
    affixes = {word: (_packed(word[:3]), _packed(word[-3:])) for word in set(spellings)}
    columns = dict(zip(("first", "last", "width", "quotes"), np.array([*map(described.get, gaps)]).T, strict=True))
    columns["prefix"], columns["suffix"] = np.array([*map(affixes.get, spellings)]).T
    lines = np.array([0, *(found.end() for found in re.finditer(r"[\n\f]", text))])
    columns["left"] = words["start"] - lines[lines.searchsorted(words["start"], "right") - 1]
    cells = cells_of(text, words)
    wrapped = cells.continues != np.arange(len(words))
    columns |= {"column": cells.column, "across": (16 * cells.across).astype(int), "wrapped": wrapped}
    opens = wrapped & (_before(cells.continues) != cells.continues) | wrapped & (words["breaks"] > 0)
    for name, plain in (("breaks", 0), ("gap", 0), ("mark", BARE)):
        words[name][opens] = plain
    for name, plain in (("first", 0), ("last", 0), ("width", 1)):
        columns[name][opens] = plain
    order = np.argsort(cells.continues, kind="stable")
    return words[order], {name: column[order] for name, column in columns.items()}


def _packed(letters: str) -> int:
    return sum(ord(letter) << 18 * at for at, letter in enumerate(reversed(letters.ljust(3))))


class _Page:
    """The columns from which both views and traits are made."""

    def __init__(self, words: Array, columns: dict[str, Array]) -> None:
        self.words, self.columns, self.at = words, columns, np.arange(len(words))
        self.form, self.breaks, self.mark = words["form"], words["breaks"], words["mark"]
        self.coarse = _FORMS[self.form]
        self.is_number = (self.form >= DAY) & (self.form <= MIXED)
        self.spelling, counts = _numbered(words["word"])
        self.frequency = counts[self.spelling]
        self.listed = sum(np.isin(words["word"], listed) << bit for bit, listed in enumerate(_listed()))
        self.ditto = (words["cue"] == DITTO) | (self.form == BLANK)
        self.shape = key_of(self.form, np.where(self.is_number, words["length"], words["length"] <= 3))
        self.kind = key_of(self.coarse, words["role"], self.listed, words["unit"] == DATE)
        self.gap = key_of(words["gap"], np.minimum(self.breaks, 2), np.minimum(columns["width"], 3))
        self.opens_line = self.breaks > 0
        self.line, self.line_end = last_where(self.opens_line), _next(_after(self.opens_line))
        self.new_cell = (columns["column"] != _before(columns["column"])) & ~self.opens_line
        stop = (self.mark == STOP) & (self.share(_after(columns["first"]) == 1)[self.at - 1] < 0.7)
        self.parts = (self.mark >= COMMA) | stop | self.new_cell | (words["bracket"] > 0) | (columns["width"] == 4)
        opens = self.parts | self.opens_line & (_before(words["fullness"]) < 3)
        self.clause, self.clause_end = last_where(opens), _next(_after(opens))
        self.in_brackets = self._within(words["bracket"] & OPENS > 0, words["bracket"] & CLOSES > 0)
        self.in_quotes = self._within(columns["quotes"] > 0, columns["quotes"] < 0)
        first = np.flatnonzero(self.opens_line)
        self.line_number = np.cumsum(self.opens_line) - 1
        self.indents, self.initials = columns["left"][first], columns["prefix"][first]

    def share(self, holds: Array) -> Array:
        """For each word, the share of its spelling's other places where something holds; a half if it has none."""
        return (np.bincount(self.spelling, holds)[self.spelling] - holds + 0.25) / (self.frequency - 0.5)

    def _within(self, opens: Array, closes: Array) -> Array:
        return (last_where(opens) >= last_where(closes)) & (self.at - last_where(opens) < 30) & opens[last_where(opens)]

    def in_line(self, counted: Array) -> tuple[Array, Array]:
        """How many there are in each word's line up to it, and after it."""
        total = np.cumsum(counted)
        return total - total[self.line] + counted[self.line], total[self.line_end] - total

    def in_clause(self, counted: Array) -> Array:
        """How many there are in each word's clause."""
        return np.bincount(self.clause, counted)[self.clause]

    def step(self, by: int) -> Array:
        """Whether each word's line is indented less than another line near it (0), as much (1) or more (2)."""
        difference = self.indents - np.roll(self.indents, by)
        return (1 + np.sign(difference) * (abs(difference) > 1))[self.line_number]

    def alphabetical(self) -> Array:
        """How many of the lines around a word's line start with its first letter, in the order of the alphabet."""
        letters, count = self.initials >> 36, np.zeros(len(self.initials), int)
        for by in (-3, -2, -1, 1, 2, 3):
            count += (letters == np.roll(letters, by)) & ((self.initials - np.roll(self.initials, by)) * by >= 0)
        return count[self.line_number]

    def repeated(self) -> Array:
        """How often each word's line is printed, with any numbers."""
        total = np.cumsum(np.where(self.is_number, 0, self.words["word"]), dtype=np.int64)
        first = np.flatnonzero(self.opens_line)
        numbers, counts = _numbered(total[self.line_end[first]] - _before(total)[first] * (first > 0))
        return counts[numbers][self.line_number]


def _views(page: _Page) -> list[tuple[Array, tuple[int, ...]]]:
    words, columns, word, shape, gap = page.words, page.columns, page.words["word"], page.shape, page.gap
    edges = BEGINS, CONTINUES, ENDED
    parts, parts_left = page.in_line(page.parts & ~page.opens_line)
    cue = np.where((page.coarse == 1) & (page.frequency > 2), word, 0)
    held = (page.in_clause(of) > 0 for of in (page.is_number, page.coarse == 1, page.listed & 1, page.coarse == 4))
    outline = key_of(_log(page.clause_end - page.clause), *held)
    layout = np.where(
        page.opens_line, key_of(page.breaks > 1, page.step(1), _before(words["fullness"]) > 2, page.coarse), -1
    )
    return [
        (word, (HAS, BEGINS, ENDED)),
        (_before(word), edges),
        (_after(word), (HAS,)),
        (_before(word, 2), (BEGINS,)),
        (_before(cue[last_where(cue != 0)]), (HAS,)),
        (columns["prefix"], (HAS,)),
        (columns["suffix"], (HAS,)),
        (shape, edges),
        (_before(shape), (BEGINS, ENDED)),
        (page.kind, (HAS, BEGINS)),
        (gap, edges),
        (words["gap"], edges),
        (key_of(words["gap"], _before(page.coarse), page.coarse, page.opens_line), edges),
        (key_of(shape, _after(words["gap"]), _after(page.coarse)), (HAS, BEGINS)),
        (key_of(page.in_brackets, page.in_quotes), (HAS,)),
        (word[page.clause], (HAS,)),
        (key_of(page.coarse[page.clause], page.coarse[page.clause_end], gap[_after(page.at)[page.clause_end]]), (HAS,)),
        (columns["suffix"][page.clause_end], (HAS,)),
        (outline, (HAS,)),
        (np.where(page.at == page.clause, _before(outline), -1), (BEGINS,)),
        (word[page.line], (HAS,)),
        (np.minimum(parts, 6), (HAS,)),
        (np.minimum(parts_left, 4), (HAS,)),
        (columns["left"], (BEGINS,)),
        (columns["column"], (HAS,)),
        (key_of(columns["across"], columns["column"] > 0), (BEGINS,)),
        (layout, (BEGINS, CONTINUES)),
        (key_of(shape[page.line], page.coarse[page.line_end], _after(words["gap"])[page.line_end]), (HAS,)),
    ]


def _traits(page: _Page) -> list[Array]:
    words, columns = page.words, page.columns
    length, role = page.line_end - page.line + 1, words["role"]
    numbers, capitals, lower = (sum(page.in_line(of)) for of in (page.is_number, page.coarse == 3, page.coarse == 1))
    parts = page.in_line(page.parts)
    near = [page.form, role, page.mark, page.breaks, columns["first"], columns["width"], words["sequence"]]
    both = [page.listed, words["length"], _log(page.frequency), page.ditto, words["abbreviation"], words["fullness"]]
    both += [(4 * page.share(_after(columns["first"]) == 1)).astype(int), columns["last"]]
    both += [(4 * page.share(page.form == LOWERCASE)).astype(int), (words["unit"] == DATE) + 2 * words["inside"]]
    of_line = [page.step(1), page.step(-1), page.alphabetical(), _log(page.repeated() - 1)]
    return [
        *(moved for column in near for moved in (_before(column), column, _after(column))),
        *(moved for column in both for moved in (_before(column), column)),
        *(np.where(page.opens_line, column + 1, 0) for column in of_line),
        _before(page.form, 2),
        page.in_brackets + 2 * page.in_quotes + 4 * _before(page.in_brackets) + 8 * _before(page.in_quotes),
        _log(page.at - page.clause),
        _log(page.clause_end - page.at),
        _log(_before(page.at - page.clause)),
        _log(length),
        _log(page.at - page.line),
        _log(page.repeated() - 1),
        np.minimum(numbers, 3) + 4 * (2 * capitals > length) + 8 * (2 * lower > length),
        np.minimum(parts[0] + parts[1], 5),
        page.breaks[page.line] + 5 * np.minimum(_after(page.breaks)[page.line_end] // 2, 2),
        (columns["column"] > 0) * (1 + page.new_cell + (columns["column"] > _before(columns["column"]) + 1)),
        columns["wrapped"],
    ]


def _looks(page: _Page) -> Array:
    role, mark = page.words["role"], page.mark
    looks = [page.coarse == form for form in range(1, 8)] + [page.listed >> bit & 1 for bit in range(len(_WORD_LISTS))]
    looks += [role == MONTH, role == PLACE, role == TRADE, page.frequency > 3, page.frequency == 1]
    looks += [
        mark >= COMMA,
        mark == STOP,
        mark == SHORT_STOP,
        mark == JOINED,
        page.opens_line,
        page.columns["column"] > 0,
    ]
    return np.array(looks, np.float32).T


@lru_cache(maxsize=1)  # each answer reads the same text again
def features_of(texts: Sequence[str]) -> Features:
    tables = [_columns_of(text) for text in texts]
    words = np.concatenate([words for words, _ in tables])
    page = _Page(words, {name: np.concatenate([columns[name] for _, columns in tables]) for name in tables[0][1]})
    views, rows = [], 0
    for key, events in _views(page):
        numbers, counts = _numbered(key)
        kept = counts > 1
        symbols, shares = (np.cumsum(kept) * kept)[numbers], np.append(0, counts[kept] / len(words))
        for event in events:
            views.append((event, (symbols + rows).astype(np.int32), shares))
            rows += len(shares)
    shares = np.concatenate([shares for *_, shares in views]).astype(np.float32)
    counted = np.concatenate([np.full(len(shares), event) for event, _, shares in views])
    views.sort(key=lambda view: view[0])
    traits = np.array([np.clip(trait, 0, TRAIT_VALUES - 1).astype(np.uint8) for trait in _traits(page)]).T
    spelled = np.where((page.frequency > 1) & (page.form < CAPITALISED), words["word"], page.coarse)
    return Features(
        words=words,
        bounds=np.cumsum([0, *(len(words) for words, _ in tables)]),
        symbols=np.array([symbols for _, symbols, _ in views]),
        events=np.array([event for event, *_ in views]),
        shares=shares,
        counted=counted,
        traits=np.ascontiguousarray(traits),
        looks=_looks(page),
        columns=page.columns["column"],
        wrapped=page.columns["wrapped"],
        wording=key_of(page.coarse, page.gap, _before(spelled)),
    )
