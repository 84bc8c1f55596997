"""Text becomes the words of the index: no case, accents, punctuation, generation marks or leading zeros."""

import re
from functools import lru_cache

from kgplugin.languages import plain

LONGEST = 40
"""Characters of one word that count."""
WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f])+(?:\d[^\W\d_]+)*|\d+")
"""A digit between letters is a misread letter. One after a name is its generation, and another word."""
NUMBER = re.compile(r"\d+(?:[./\u2010-\u2014−-]\d+)+")
BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]+)[-¬\u00ad][ \t]*\n\s*([^\W\d_]+)")
"""A word that is broken at the end of a line."""

_RAISED = re.compile("[⁰¹²³⁴-⁹]")
_LETTERS = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ß": "ss"})
_ABBREVIATED = re.compile(r"(?<![^\W\d_])([^\W\d_]{3,9})\.")


@lru_cache(maxsize=1 << 17)
def folded(word: str) -> str:
    key = plain(_RAISED.sub("", word)).translate(_LETTERS)[:LONGEST]
    return (key.lstrip("0") or "0") if key.isdecimal() else key


def words_of(text: str) -> list[str]:
    return [key for word in WORD.findall(text) if (key := folded(word))]


def number_keys(number: str) -> list[str]:
    """A case number is written with and without its punctuation, and the zeros that pad each group."""
    groups = re.findall(r"\d+", number)
    return [folded("".join(groups)), folded("".join(group.lstrip("0") for group in groups))]


def keys_of(value: str) -> list[str]:
    """Its words, its whole numbers, and with a full stop, each word that may be cut short."""
    numbers = [key for number in NUMBER.findall(value) for key in number_keys(number)]
    return [*words_of(value), *numbers, *(f"{folded(word)}." for word in _ABBREVIATED.findall(value))]
