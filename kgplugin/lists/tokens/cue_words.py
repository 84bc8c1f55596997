"""The cue words of `ontologies/languages/`, in a hash table that finds them in spite of OCR errors.

A word is looked up by its exact letters, then by its outline, in which the letters that OCR confuses are one
(`horn` and `bom` have the outline of `born`), and last, if it is long, with any one letter missing or added.
"""

import zlib
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from kgplugin.languages import vocabularies
from kgplugin.lists.compiled_loops import Array, Row, inlined, kernel, mix, row_type
from kgplugin.lists.tokens.characters import characters

ROLES = ("", "event", "kin", "who", "lead", "section", "link", "name", "given", "place", "trade", "month", "qualifier")
NO_ROLE, EVENT, KIN, WHO, LEAD, SECTION, LINK, NAME, GIVEN, PLACE, TRADE, MONTH, QUALIFIER = range(len(ROLES))
_DAMAGED = (EVENT, KIN, LEAD, MONTH, QUALIFIER)
"""The roles whose words are also looked for in damaged form."""

LEAST_OUTLINE = 3
LEAST_EDITED = 6
LEAST_BORROWED = 5
"""Words this long count in every language: a Dutch book quotes Latin."""
SIGNS = ("*", "†", "∞", "~")
"""So do these: a book that uses them may have too few words to tell its language by."""

ENTRY = row_type("key cue role abbreviation")
_OUTLINE = np.arange(128, dtype=np.int32)
for _group in ("bh6", "ceo0", "iljt1f", "nuv", "s5", "gq9", "mw"):
    _OUTLINE[[ord(letter) for letter in _group]] = ord(_group[0])


def cue_id(name: str) -> int:
    """The number of a class of cue words, the same in every language."""
    return zlib.crc32(name.encode()) & 0x3FFFFFFF | 1 << 8


THERE, DITTO = cue_id("there"), cue_id("ditto")


class Cue(NamedTuple):
    role: str
    name: str


Cues = dict[Cue, list[str]]


@cache
def languages() -> dict[str, Cues]:
    """The words of each class of cue in each language, English first."""
    cues: dict[str, Cues] = {language: {} for language in vocabularies()}
    for language, entries in vocabularies().items():
        for entry in entries:
            if entry.table in (*ROLES, "spelling"):
                cues[language].setdefault(Cue(entry.table, entry.name), []).extend(entry.words)
    return cues


@cache
def lexicon(language: str) -> Array:
    return cue_table(languages()[language], languages().values())


def _is_borrowed(cue: Cue, word: str) -> bool:
    return len(word) >= LEAST_BORROWED or cue.role == "given" or word in SIGNS


def cue_table(cues: Cues, borrowed: Iterable[Cues] = ()) -> Array:
    """A language's words, and the first names, long words and signs of others."""
    native = [(cue, word, True) for cue, words in cues.items() for word in words]
    others = [(cue, word, False) for language in borrowed for cue, words in language.items() for word in words]
    others = [entry for entry in others if _is_borrowed(*entry[:2])]
    others.sort(key=lambda entry: entry[0].role != "given")  # Marie is a name before it is the French for married
    short = set(cues.get(Cue("spelling", "abbreviations"), ()))
    listed = [entry for entry in native + others if entry[0].role in ROLES]
    listed += [(Cue("", ""), word, False) for word in sorted(short)]
    rows = [
        (fuzzy, cue_id(name) * bool(name), ROLES.index(role), word in short) for (role, name), word, fuzzy in listed
    ]
    plain = characters("".join(word + " " for _, word, _ in listed)).plain
    keys = sum(len(word) + 3 if fuzzy and ROLES.index(cue.role) in _DAMAGED else 1 for cue, word, fuzzy in listed)
    table = np.zeros(1 << (3 * keys).bit_length(), ENTRY)
    _fill(table, plain, np.flatnonzero(plain == ord(" ")), np.array(rows, np.int32).view(ENTRY).ravel())
    return table


@inlined
def spelling(letters: Array, start: int, end: int, skipped: int) -> int:
    key = 1
    for at in range(start, end):
        if at != skipped:
            key = (key * 1000003 + letters[at]) & 0xFFFFFFFFFF
    return mix(key & 0xFFFFFF, key >> 24) | 1


@inlined
def _outline(letters: Array, start: int, end: int) -> int:
    key, at = 2, start
    while at < end:
        letter = letters[at]
        if letter == ord("r") and at + 1 < end and letters[at + 1] == ord("n"):
            letter, at = ord("m"), at + 1
        key = (key * 1000003 + (_OUTLINE[letter] if letter < 128 else letter)) & 0xFFFFFFFFFF
        at += 1
    return mix(key & 0xFFFFFF, key >> 24) | 1


@inlined
def _slot(table: Array, key: int) -> int:
    slot = key >> 1 & len(table) - 1
    while table[slot].key != 0 and table[slot].key != key:
        slot = slot + 1 & len(table) - 1
    return slot


@inlined
def _put(table: Array, key: int, entry: Row) -> None:
    slot = _slot(table, key)
    if table[slot].key == 0:
        table[slot] = entry
        table[slot].key = key


@kernel
def _fill(table: Array, letters: Array, ends: Array, entries: Array) -> None:
    """Enter the words that stop at `ends`. An entry's key says, on the way in, whether it may be damaged."""
    for index in range(len(ends)):
        start, end, entry = ends[index - 1] + 1 if index else 0, ends[index], entries[index]
        _put(table, spelling(letters, start, end, -1), entry)
        if entry.key and entry.role in _DAMAGED:
            if end - start >= LEAST_OUTLINE:
                _put(table, _outline(letters, start, end), entry)
            for skipped in range(start - 1, end if end - start >= LEAST_EDITED else 0):
                _put(table, spelling(letters, start, end, skipped) ^ 2, entry)


@inlined
def look_up(table: Array, letters: Array, size: int, key: int) -> tuple[int, bool]:
    """The slot of a word, which is empty if the word is no cue, and whether the word is damaged."""
    slot = _slot(table, key)
    if table[slot].key or size < LEAST_OUTLINE:
        return slot, False
    slot = _slot(table, _outline(letters, 0, size))
    for skipped in range(-1, size if size >= LEAST_EDITED - 1 else -1):
        if table[slot].key:
            break
        slot = _slot(table, spelling(letters, 0, size, skipped) ^ 2)
    return slot, table[slot].key != 0
