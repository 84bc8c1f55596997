"""Cut lines into tokens in one compiled pass, so that every feature is arithmetic on arrays.

A token is a run of letters, a run of digits or one mark. Its `word` is a hash that ignores case and accents, and
is the same for all numbers. Its `form` keeps what the hash drops: the case of a word, the length of a number.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from kgplugin.jit import jit
from kgplugin.languages import plain

Column = NDArray[np.int64]

SPACE, SMALL, CAPITAL, RAISED, DIGIT, MARK = range(6)
"""Kinds of character. RAISED is the letter of `Nº` and `1ª`, which has no case."""
LOWER, CAPITALISED, UPPER, INITIAL, SHORT_NUMBER, YEAR, LONG_NUMBER = range(1, 8)
"""Forms of token. A mark's form is its code point."""

_ALIKE = str.maketrans("°–—‐‑“”‘’", "º----\"\"''")


def _kind(char: str) -> int:
    if char in "ºª":
        return RAISED
    if char.isalpha():
        return CAPITAL if char.isupper() else SMALL
    return SPACE if char.isspace() else DIGIT if char.isdigit() else MARK


_CHARS = "".join(map(chr, range(0x3001))).translate(_ALIKE)
_KINDS = np.array([_kind(char) for char in _CHARS])
_FOLDED = np.array([ord((plain(char) or char)[0]) for char in _CHARS])


class Tokens(NamedTuple):
    word: Column
    form: Column
    width: Column
    """As printed, with the space before it, in tenths of a small letter."""
    bounds: Column
    """Line `i` has the tokens from `bounds[i]` to `bounds[i + 1]`."""
    indent: Column
    new_page: Column
    """Whether a line holds a form feed."""
    amount: Column
    """The sum of a line's numbers."""
    serial: Column
    """Its first number."""


def tokenize(lines: Sequence[str]) -> Tokens:
    codes = np.frombuffer("".join(lines).encode("utf-32-le", "surrogatepass"), np.uint32)
    ends = np.fromiter(map(len, lines), np.int64, len(lines)).cumsum()
    return Tokens(*_scan(codes, ends, _KINDS, _FOLDED))


@jit((numba.types.Array(numba.uint32, 1, "C", readonly=True), *[numba.int64[::1]] * 3))
def _scan(codes: NDArray[np.uint32], ends: Column, kinds: Column, folded: Column) -> tuple[Column, ...]:
    word, form, width = np.empty(len(codes), np.int64), np.empty(len(codes), np.int64), np.empty(len(codes), np.int64)
    bounds = np.zeros(len(ends) + 1, np.int64)
    indent, new_page, amount, serial = np.zeros((4, len(ends)), np.int64)
    token, at = -1, 0
    for line in range(len(ends)):
        before, size, smalls, number, first_number = SPACE, 0, 0, 0, -1
        while at < ends[line]:
            code = np.int64(codes[at])
            at += 1
            if code == 0xAD or code == 0x200B:  # a soft hyphen or a space of no width
                continue
            kind, letter = (kinds[code], folded[code]) if code < len(kinds) else (SMALL, code)
            if kind == SPACE:
                if code == 12:
                    new_page[line] = 1
                elif token < bounds[line]:
                    indent[line] += 1
            else:
                in_word = kind <= RAISED and SPACE < before <= RAISED
                if not in_word and not kind == before == DIGIT:
                    token += 1
                    word[token], width[token], size, smalls, number = 0, 6 * (before == SPACE), 0, 0, 0
                    form[token] = letter if kind == MARK else INITIAL if kind == CAPITAL else LOWER
                size += 1
                smalls += kind == SMALL
                width[token] += 14 if kind == CAPITAL else 6 if kind == MARK else 10
                word[token] = 48 if kind == DIGIT else word[token] * 1000003 + letter
                if kind == DIGIT:
                    amount[line] += 9 * number + letter - 48
                    number = 10 * number + int(letter) - 48
                    if first_number in (-1, token):
                        first_number, serial[line] = token, number
                    form[token] = SHORT_NUMBER if size < 4 else YEAR if size == 4 else LONG_NUMBER
                elif in_word and form[token] != LOWER:
                    form[token] = CAPITALISED if smalls else UPPER
            before = kind
        bounds[line + 1] = token + 1
    return word[: token + 1], form[: token + 1], width[: token + 1], bounds, indent, new_page, amount, serial
