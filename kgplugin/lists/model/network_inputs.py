"""What the network is shown of each word: a key for each of a few features, which names a row of its embeddings."""

import numpy as np

from kgplugin.lists.compiled_loops import Array, inlined, kernel, mix
from kgplugin.lists.tokens.scanning import CAPITALISED, CAPITALS, EMPTY_LINE, YEAR

INPUTS = 16
SPELLED = 3
"""The first features spell out the word: all of it, its start and its end."""
KEYS = 1 << 22
REMEMBERED, RECENT = 1024, 200
"""The slots of the memory of names, and the words for which a name counts as just mentioned."""
COLUMN_GAP = 3
"""So many spaces inside a line part two columns."""


@inlined
def _coarse(amount: int) -> int:
    """A number on a coarse scale, with its sign: 0, 1, 2, 3 to 4, 5 to 8 and so on."""
    steps = 0
    while abs(amount) > (1 << steps) >> 1 and steps < 9:
        steps += 1
    return steps if amount > 0 else -steps


@kernel
def _fill(words: Array, mentions: Array, keys: Array) -> None:
    indent = above = year = paragraph = 0
    for at in range(len(words)):
        word, before, after, row = words[at], words[max(0, at - 1)], words[min(at + 1, len(words) - 1)], keys[at]
        if word.breaks:
            indent, above = word.indent, indent
        paragraph = at if word.breaks >= EMPTY_LINE else paragraph
        compared = 0  # a year with the last year, and a name with its last mention
        if word.form == YEAR and word.value:
            compared, year = 20 + _coarse(word.value - year), word.value
        elif CAPITALISED <= word.form <= CAPITALS:
            slot = word.word >> 1 & REMEMBERED - 1
            last, mentions[slot] = mentions[slot], at
            if last and words[last].word == word.word and at - last < RECENT:
                compared = 1 + (at - last > 8) + (at - last > 40) + 3 * (0 <= last - paragraph < 4)
        spaces = word.start - before.end - before.tail if at > 1 else 0
        row[0], row[1], row[2], row[3] = word.word, word.prefix, word.suffix, word.sym
        row[4] = mix(word.form, word.length)
        row[5] = mix(mix(word.unit, word.inside), word.size)
        row[6] = mix(word.role, word.section)
        row[7] = word.gap
        row[8] = mix(mix(word.mark, word.bracket), word.breaks > 0)
        row[9] = mix(mix(after.mark, after.bracket), after.breaks)
        row[10] = mix(word.breaks, before.fullness) if word.breaks else spaces > COLUMN_GAP
        row[11] = mix(_coarse(indent - above), min(3, (indent + 1) // 3)) if word.breaks else 0
        row[12] = mix(word.sequence, word.series)
        row[13] = word.ahead
        row[14] = mix(word.fullness, word.paging)
        row[15] = compared
        for feature in range(INPUTS):
            row[feature] = mix(mix(feature, row[feature]), feature) & KEYS - 1


def keys_of(words: Array) -> Array:
    keys = np.zeros((len(words), INPUTS), np.int32)
    _fill(words, np.zeros(REMEMBERED, np.int64), keys)
    return keys


def rows_of(known: Array) -> Array:
    """For every key, its row among the `known` ones, from 1. Row 0 stands for all others."""
    rows = np.zeros(KEYS, np.uint16)
    rows[known] = np.arange(1, len(known) + 1)
    return rows
