"""The words of the index that a typed word may stand for, each with a weight from 0 to 1."""

from bisect import bisect_left
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from kgplugin.facts.comparison.names import SHARED_LETTERS, Fit, compare_words
from kgplugin.languages import plain, vocabularies

SAME, VARIANT, ALIKE, BEGUN, CUT_SHORT, NEAR_YEAR, GARBLED, INITIAL = 1.0, 0.88, 0.85, 0.78, 0.75, 0.7, 0.6, 0.45
PER_SLIP = 0.4
"""Times the share of the letters that differ, it is taken from ALIKE or GARBLED."""
YEARS_OFF = 2
_LAST = chr(0x10FFFF)

Spellings = dict[str, float]


class Vocabulary:
    def __init__(self, words: list[str]) -> None:
        """The words are sorted."""
        self._words = words
        self._by_length: dict[int, list[str]] = {}
        for word in words:
            if not (word.isdecimal() or word.endswith(".")):
                self._by_length.setdefault(len(word), []).append(word)
        self.spellings = lru_cache(maxsize=256)(self._spellings)

    def __contains__(self, word: str) -> bool:
        at = bisect_left(self._words, word)
        return self._words[at : at + 1] == [word]

    def _spellings(self, word: str, is_wide: bool) -> Spellings:
        """A wide search also takes words that are badly misread, and those that have this one inside them."""
        if word.isdecimal():
            offs = range(-YEARS_OFF, YEARS_OFF + 1) if len(word) == 4 else ()
            return {str(int(word) + off): NEAR_YEAR - abs(off) / 20 for off in offs} | {word: SAME}
        found = [(word, SAME), *((variant, VARIANT) for variant in _variants().get(word, ()))]
        found += [(f"{word[:length]}.", CUT_SHORT) for length in range(3, len(word))]
        if len(word) > 1:
            found += [(other, BEGUN) for other in self._begun(word)]
        if len(word) > 2:
            found += self._alike(word)
        if is_wide and len(word) > 2:
            found += [(word[0], INITIAL), *self._garbled(word)]
        return dict(sorted(found, key=lambda spelling: spelling[1]))

    def _begun(self, word: str) -> list[str]:
        return self._words[bisect_left(self._words, word) : bisect_left(self._words, word + _LAST)]

    def _about_as_long(self, word: str, by: int) -> list[list[str]]:
        return [self._by_length.get(length, []) for length in range(max(3, len(word) - by), len(word) + by + 1)]

    def _alike(self, word: str) -> list[tuple[str, float]]:
        found = []
        for words in self._about_as_long(word, 2):
            for other, slips, _ in process.extract(word, words, scorer=OSA.distance, score_cutoff=2, limit=None):
                is_swapped = slips == 1 and sorted(word) == sorted(other)
                if is_swapped or compare_words(word, other) == Fit.ALIKE:
                    found.append((other, ALIKE - PER_SLIP * slips / len(word)))
        return found

    def _garbled(self, word: str) -> list[tuple[str, float]]:
        scorer = Indel.normalized_similarity
        found = [
            (other, GARBLED + PER_SLIP * (shared - SHARED_LETTERS))
            for words in self._about_as_long(word, 3)
            for other, shared, _ in process.extract(word, words, scorer=scorer, score_cutoff=SHARED_LETTERS, limit=None)
        ]
        return found + [(other, GARBLED) for other in self._words if word in other]


@cache
def _variants() -> dict[str, set[str]]:
    """Nicknames and abbreviations, both ways. Two forms of one name stand for each other, and two nicknames do not."""
    variants: dict[str, set[str]] = {}
    entries = [entry for language in vocabularies().values() for entry in language if entry.table == "names"]
    forms = {entry.part: entry.words for entry in entries if entry.name == "forms"}
    for entry in entries:
        if entry.name in ("forms", "variants", "abbreviations"):
            full = [entry.part, *(entry.words if entry.name == "abbreviations" else forms.get(entry.part, ()))]
            for word in map(plain, [*entry.words, entry.part]):
                for other in map(plain, full):
                    variants.setdefault(word, set()).add(other)
                    variants.setdefault(other, set()).add(word)
    return variants
