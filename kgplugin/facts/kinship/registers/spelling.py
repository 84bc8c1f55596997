"""Names as clerks spelt them: by ear, cut short, or in Latin."""

import re
from functools import cache, lru_cache

from kgplugin.facts.comparison.names import Fit, Words, compare_words
from kgplugin.facts.names import given_key, sex_of_given, word_key
from kgplugin.languages import classed

_SOUNDS = {"x": "ks", "ck": "k", "ph": "f", "qu": "kw", "y": "i", "z": "s", "ce": "se", "ci": "si", "ch": "C", "c": "k"}
_SPELT = re.compile("|".join(_SOUNDS))
_CASE = re.compile(r"(?<=\w{3})(?:(ae|am|a)|us|um|is|es|em|ij|i|o|e)$")
"""The ending of a Latin name. The group is that of a woman's."""


@lru_cache(maxsize=1 << 16)
def sound_of(name: str) -> str:
    """The consonants, the first vowel and a sounded last one: Shaxper is Shakespeare, but Hill is not Hall."""
    word = _SPELT.sub(lambda spelt: _SOUNDS[spelt[0]], word_key(name))
    word = re.sub(r"(?<=\w{3}[^aeious])e?s$", "", re.sub("(?<=[aeio])u(?=[aeio])", "v", word))
    word = re.sub(r"(?<=[^aeiou])e$|(?<=a)h$", "", re.sub(r"(?<=\w{3})(?:ie|ei|ee)$", "i", word))
    if parts := re.fullmatch(r"([^aeiou]*[aeiou])(.*?)([aio]?)", word):
        word = parts[1] + re.sub("[aeiou]", "", parts[2]) + parts[3]
    return re.sub(r"(.)\1+", r"\1", word)


@lru_cache(maxsize=1 << 16)
def given_names(given: str) -> Words:
    """Each in its standard form: `Gulielmi` and `Wm.` give `("william",)`."""
    return tuple(map(_from_latin, given_key(given)))


def _stem(word: str) -> tuple[str, bool]:
    ending = _CASE.search(word)
    return (word[: ending.start()], bool(ending[1])) if ending else (word, False)


@cache
def _latin_stems() -> dict[tuple[str, bool], str]:
    return {_stem(word): name for word, name in classed("names", "latin").items()}


def _from_latin(word: str) -> str:
    stem, is_feminine = _stem(word)
    if stem == word:
        return word
    if name := _latin_stems().get((stem, is_feminine)):
        return name
    if sex_of_given(word) and not word.endswith("us"):
        return word
    for name in (stem + "a", stem) if is_feminine else (stem,):
        if sex_of_given(name):
            return given_key(name)[0]
    return word


@lru_cache(maxsize=1 << 16)
def is_one_name(one: str, other: str) -> bool:
    """Of two given names in standard form. An initial is not enough."""
    short, long = sorted((one, other), key=len)
    if len(short) >= 3 and long.startswith(short) and not sex_of_given(short):
        return True
    sexes = {sex_of_given(one), sex_of_given(other)}
    return compare_words(one, other) >= Fit.ALIKE or (sound_of(one) == sound_of(other) and None in sexes)


def givens_agree(one: Words, other: Words) -> bool:
    """Whether nothing tells two lists of given names apart. A name that is not printed agrees with any."""
    pairs = zip(one, other, strict=False)
    return all(is_one_name(*pair) or compare_words(*pair) == Fit.INITIAL for pair in pairs)
