"""Which of the spellings that several books give of one name is the best attested.

A slip of OCR or of the printer is seldom made twice. So a known first name beats an unknown one, and otherwise the
word that the books print more often wins.
"""

from collections.abc import Callable

from kgplugin.facts.names import sex_of_given, word_key
from kgplugin.languages import classed


def attestation(name: str, times_printed: Callable[[str], int]) -> tuple[object, ...]:
    """A key that is greatest for the best of some spellings. `times_printed` counts a word, as `word_key` gives it."""
    words = [*filter(None, map(word_key, name.split()))]
    first, whole = "".join(words[:1]), [word for word in words if len(word) > 1]
    known = (len(first) > 1, first in classed("names", "given"), bool(sex_of_given(first)))
    return known, len(words), len(whole), sorted(map(times_printed, whole))
