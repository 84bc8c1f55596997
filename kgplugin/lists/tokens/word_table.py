"""A text as a table of words, which is all that the rest of the reader sees of it."""

import numpy as np

from kgplugin.languages import language_of
from kgplugin.lists.kernel import Array
from kgplugin.lists.tokens.characters import DIGIT, SYMBOL, characters
from kgplugin.lists.tokens.cue_words import lexicon
from kgplugin.lists.tokens.layout import NEIGHBOURS, find_paging, find_sequences, look_for_lists, measure_lines
from kgplugin.lists.tokens.respelling import respelled
from kgplugin.lists.tokens.scanning import LONGEST, WORD, scan
from kgplugin.lists.tokens.units import group


def words_of(text: str, cues: Array | None = None) -> Array:
    """A `WORD` row for each word, between two empty rows. By default the cues are those of the text's language."""
    language = language_of(text)
    cues = lexicon(language) if cues is None else cues
    chars = characters(respelled(text, language))
    inside = chars.classes <= DIGIT
    most = np.count_nonzero(inside[1:] > inside[:-1]) + np.count_nonzero((chars.classes >= SYMBOL)[1:] > inside[:-1])
    words = np.zeros(most + 3, WORD)
    words = words[: scan(chars, cues, np.zeros(LONGEST, np.int32), words) + 1]
    lines = np.flatnonzero(words["breaks"])
    measure_lines(words, lines, np.zeros_like(lines))
    group(words)
    find_paging(words, lines, np.zeros_like(lines))
    find_sequences(words, np.zeros(2 * NEIGHBOURS, np.int64))
    look_for_lists(words)
    return words
