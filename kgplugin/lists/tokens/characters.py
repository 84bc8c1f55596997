"""A text as an array of characters, each with its class and its plain lower-case form."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from kgplugin.lists.compiled_loops import Array

LOWER, UPPER, DIGIT, SPACE, NEWLINE, PAGE, SYMBOL, QUOTES, DASH, PUNCTUATION = range(10)
_CLASSES = {"\n": NEWLINE, "\f": PAGE} | dict.fromkeys("&*†‡+×∞~°", SYMBOL) | dict.fromkeys('"„〃″', QUOTES)
_PLAIN = {"’": "'", "ʼ": "'", "‘": "'", "“": '"', "”": '"', "¬": "-", "‐": "-", "‑": "-", "–": "—"}
_PLAIN |= {"∗": "*", "⁎": "*", "✝": "†", "✞": "†", "✟": "†", "⚭": "∞", "∼": "~", "≈": "~"}


class Characters(NamedTuple):
    """A ligature takes a place for each of its letters, so `origin` gives each place's offset in the text."""

    classes: Array
    plain: Array
    origin: Array


@cache
def _described(character: str) -> tuple[int, str]:
    if character in _PLAIN:
        return _described(_PLAIN[character])
    if character == "\xad":
        return PUNCTUATION, "-"
    if character in _CLASSES:
        return _CLASSES[character], character
    if character.isspace():
        return SPACE, " "
    if character in "-—":
        return DASH, character
    if not character.isalpha() and character not in "0123456789":
        return PUNCTUATION, character
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", character))).lower() or character
    return DIGIT if character.isdigit() else UPPER if character.isupper() else LOWER, letters


_ASCII = np.array([(_described(chr(code))[0], ord(_described(chr(code))[1])) for code in range(128)], np.int32).T


def characters(text: str) -> Characters:
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)
    classes, plain = _ASCII[0].astype(np.int8).take(codes, mode="clip"), _ASCII[1].take(codes, mode="clip")
    origin = np.arange(len(codes) + 1, dtype=np.int32)
    places = np.flatnonzero(codes > 127)
    distinct, which = np.unique(codes[places], return_inverse=True)
    described = [_described(chr(code)) for code in distinct.tolist()]
    classes[places] = np.array([char_class for char_class, _ in described], np.int8)[which]
    plain[places] = np.array([ord(letters[0]) for _, letters in described], np.int32)[which]
    ligatures = [(index, letters[1:]) for index, (_, letters) in enumerate(described) if len(letters) > 1]
    later = [(at + 1, ord(char)) for index, rest in ligatures for at in places[which == index] for char in rest]
    if later:
        at, letter = np.array(later).T
        return Characters(np.insert(classes, at, LOWER), np.insert(plain, at, letter), np.insert(origin, at, at - 1))
    return Characters(classes, plain, origin)
