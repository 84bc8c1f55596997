"""What was typed becomes terms, each of which an item must have in one spelling or another."""

import re
from functools import cache
from typing import NamedTuple

from kgplugin.errors import InputError
from kgplugin.languages import cues
from kgplugin.search.items import EVERY, Slot
from kgplugin.search.vocabulary import SAME, VARIANT, Spellings, Vocabulary
from kgplugin.search.words import NUMBER, number_keys, words_of

MOST_WORDS, LONGEST = 40, 1000

_NO_NUMBER = re.compile(r"\^\d+|(?<=[^\W\d_]{4})\d\b|\b\d(?=[^\W\d_]{4})")
"""A generation mark, or a misread letter at either end of a word."""
_EVENTS = {
    Slot.BIRTH: ("born", "native"),
    Slot.BAPTISM: ("baptised",),
    Slot.MARRIAGE: ("married",),
    Slot.RESIDENCE: ("resides", "moved"),
    Slot.DEATH: ("died",),
    Slot.BURIAL: ("buried",),
}


class Term(NamedTuple):
    spellings: Spellings
    is_link: bool = False
    """A word such as "born" or "of", which a person need not have."""
    event: Slot | None = None
    """After "born in", only a birth's place or year will do, but for someone who is called Born."""
    is_street: bool = False
    """A word such as "rue" beside a street's name, which many directories leave out."""
    is_repeated: bool = False
    """The second John in "John Ross, John" is a relative."""


def terms_of(text: str, vocabulary: Vocabulary, is_wide: bool) -> list[Term]:
    if len(text) > LONGEST or len(words_of(text)) > MOST_WORDS:
        raise InputError(f"a search takes at most {MOST_WORDS} words and {LONGEST:,} characters: give fewer")
    if not text.strip():
        return [Term({EVERY: SAME})]
    terms: list[Term] = []
    text = _NO_NUMBER.sub(" ", text)
    for number in NUMBER.findall(text):
        if keys := [key for key in number_keys(number) if key in vocabulary]:
            terms.append(Term(dict.fromkeys(keys, SAME)))
            text = text.replace(number, " ", 1)
    words, event = words_of(text), None
    streets = {word for word in words if len(word) > 2 and word in cues("street")}
    has_other_words = any(word not in streets and word not in _links() for word in words)
    for at, word in enumerate(words):
        spellings = vocabulary.spellings(word, is_wide)
        for joined in ("".join(words[start : start + 2]) for start in (at - 1, at) if 0 <= start < len(words) - 1):
            if joined.isalpha() and joined in vocabulary:  # Mc Donald
                spellings = spellings | {joined: VARIANT}
        is_last = at == len(words) - 1
        if not is_last and word in _event_words():
            event = _event_words()[word]
        is_link = not is_last and len(word) > 1 and word in _links()
        is_street = has_other_words and word in streets
        is_repeated = len(word) > 2 and any(word in term.spellings for term in terms)
        terms.append(Term(spellings, is_link, None if is_link else event, is_street, is_repeated))
    return terms


@cache
def _links() -> frozenset[str]:
    return cues("in", "at", "of", "and").union(_event_words())


@cache
def _event_words() -> dict[str, Slot]:
    """Short ones, such as "m" and "bur", are also initials and the beginnings of names. Marie is no "marié"."""
    return {word: slot for slot, names in _EVENTS.items() for word in cues(*names) - cues("given") if len(word) > 3}
