"""Describe each place where a record may start: how it is numbered and set, and what stands before it."""

import numpy as np

from kgplugin.lists.kernel import Array, Row, kernel, mix, row_type
from kgplugin.lists.model.tags import FIRST_KIND, FURNITURE, LEAD_IN, PROSE
from kgplugin.lists.tokens.cue_words import cue_id
from kgplugin.lists.tokens.layout import FOLLOWED, style_of
from kgplugin.lists.tokens.scanning import (
    COLON,
    COMMA,
    DAY,
    EMPTY_LINE,
    JOINED,
    NEW_PAGE,
    NUMBER,
    ROMAN,
    SEMICOLON,
    STOP,
)
from kgplugin.lists.tokens.units import DATE, FULL, PART_DATE

ENTRY = row_type("word style value serial outline followed generation setting indent inset mark joined led prose")
"""`style` and `value` are of its number, and `serial` is another before that. `outline` is the style of 1.2.x if it
is 1.2. `inset` is the column after its numbers. `mark` is 1 to 3 for a comma, a semicolon or a stop before it."""
MID_LINE, WRAPPED, PARAGRAPH = range(3)
"""The `setting`. A WRAPPED entry starts a line, but would not have fitted on the one before."""
LED, LED_WITHIN, LED_AGAIN = range(1, 4)
"""After a lead-in; one inside a line; one that names a marriage, and so may open a second list under one record."""

LEAST_PROBABILITY = 0.006
"""A place that is less likely than this to start a record is no candidate."""
REPEATED = 0.2
"""If this share of entries have the number of the one before, the numbers count generations."""
_AND, _BY, _ORDINAL = map(cue_id, ("and", "by", "ordinal"))


@kernel
def _number(words: Array, at: int, entry: Row) -> None:
    first = at + (not words[at].sequence and words[at].length == 1 and words[at + 1].sequence > 0)
    word, after, last = words[first], words[first + 1], first
    if not word.sequence or (word.unit in (DATE, PART_DATE) and not after.sequence and after.form >= DAY):
        return
    style = style_of(word)
    while DAY <= words[last + 1].form <= NUMBER and words[last + 1].start == words[last].end + 1:
        if words[last + 1].mark not in (JOINED, STOP):
            break
        style, last = mix(style, words[last].value), last + 1
    if last == first and after.sequence and after.form != word.form and after.mark != JOINED and not after.breaks:
        style, last = style_of(after), first + 1
        entry.generation, entry.serial = word.value * (word.form == ROMAN), word.value * (word.form != ROMAN)
    entry.style, entry.value, entry.outline = style, words[last].value, mix(style, words[last].value)
    entry.followed = words[last].sequence & FOLLOWED
    entry.inset += words[last + 1].start - words[at].start


@kernel
def _describe(words: Array, predictions: Array, entries: Array) -> None:
    count = led = prose = before = 0
    for at in range(1, len(words) - 1):
        word, move = words[at], predictions[at].start
        if count < len(entries) and entries[count].word == at:
            entry, count = entries[count], count + 1
            wrapped = words[before].fullness == FULL and (word.breaks < EMPTY_LINE or word.breaks == NEW_PAGE)
            entry.setting = MID_LINE if not word.breaks else WRAPPED if wrapped else PARAGRAPH
            entry.indent = entry.inset = word.indent
            entry.mark = 1 if word.mark == COMMA else 2 if word.mark == SEMICOLON else 3 * (word.mark == STOP)
            entry.joined, entry.prose = words[before].cue == _AND, prose
            entry.led = led or LED_WITHIN * (word.mark == COLON and not words[before].sequence and not word.breaks)
            _number(words, at, entry)
        if move > FURNITURE:
            led = 0 if move != LEAD_IN else led if led == LED_AGAIN else LED if word.breaks else LED_WITHIN
            prose = move == PROSE or (prose and move < FIRST_KIND)
        if led == LED and move != FURNITURE and (word.cue == _BY or word.cue == _ORDINAL):
            led = LED_AGAIN
        before = before if move == FURNITURE else at


def entries_of(words: Array, predictions: Array) -> Array:
    places = np.flatnonzero(predictions["p_record"] > LEAST_PROBABILITY)
    entries = np.zeros(len(places), ENTRY)
    entries["word"] = places
    _describe(words, predictions, entries)
    counted = (entries["style"] > 0) & (entries["generation"] == 0) & (entries["serial"] == 0)
    moves = predictions["start"][places]
    numbers, moves = entries[moves >= FIRST_KIND], moves[moves >= FIRST_KIND]
    plain = counted[predictions["start"][places] >= FIRST_KIND] & (numbers["led"] == 0) & (numbers["value"] > 1)
    repeats = (numbers["outline"][1:] == numbers["outline"][:-1]) & (moves[1:] == moves[:-1]) & plain[1:]
    if repeats.sum() > max(1, REPEATED * plain.sum()):
        entries["generation"][counted] = entries["value"][counted]
        entries["style"][counted] = 0
    return entries
