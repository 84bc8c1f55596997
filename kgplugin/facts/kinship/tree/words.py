"""The words and names that ties are told by."""

import re
from functools import cache, lru_cache

from kgplugin.facts.comparison.names import Fit, Words, compare_words
from kgplugin.facts.names import given_key, split_name
from kgplugin.languages import classed, cues, listed

CAPITALISED = r"[A-ZÀ-ÖØ-Þ][^\W\d_]*"
MARK = r"(?:\^\{?\d\d?\}?|[⁰¹²³⁴-⁹]+|\d(?!\d)|[’'”*?°®!‘\"])"
"""A generation mark, or what OCR makes of one."""


@cache
def any_of(*classes: str) -> str:
    """A pattern for a word of the reader's classes or of the table `ties`, in any language and letter case."""
    words = cues(*classes).union(*(listed("ties", name) for name in classes))
    return rf"(?<![^\W_])(?i:{'|'.join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))})(?![^\W_])"


@cache
def known_first_names() -> frozenset[str]:
    return cues("given").union(classed("names", "forms"), classed("ties", "cognates"))


@lru_cache(maxsize=1 << 16)
def name_words(printed: str) -> Words:
    """A name without titles, for comparing. Jan, Johannes and John are one word."""
    name, cognates = split_name(printed), classed("ties", "cognates")
    words = (*given_key(name.given), *given_key(name.surname)[-1:])
    titles = classed("names", "titles")
    while len(words) > 1 and words[0] in titles:  # MAJOR-GENERAL SIR JOHN
        words = words[1:]
    return tuple(cognates.get(word, word) for word in words)


@lru_cache(maxsize=1 << 17)
def fits(one: str, other: str) -> bool:
    return one == other or compare_words(one, other) >= Fit.INITIAL
