"""Describe each place where a record may start: how it is numbered and set, and what stands before it."""

import numpy as np

from kgplugin.lists.kernel import Array, Row, kernel, mix, row_type
from kgplugin.lists.model.tags import FIRST_KIND, FURNITURE, LEAD_IN, PROSE
from kgplugin.lists.tokens.cue_words import EVENT, GIVEN, KIN, LEAD, cue_id
from kgplugin.lists.tokens.layout import FOLLOWED, style_of
from kgplugin.lists.tokens.scanning import (
    CAPITALISED,
    CAPITALS,
    CLOSES,
    COLON,
    DAY,
    EMPTY_LINE,
    JOINED,
    LETTER,
    NEW_PAGE,
    NUMBER,
    ROMAN,
    SMALL_ROMAN,
    STOP,
    YEAR,
)
from kgplugin.lists.tokens.units import DATE, FULL, PART_DATE

ENTRY = row_type(
    """word paragraph sentence setting indent inset look
    style value serial outline followed generation enclosed
    mark joined led announced named prose crowded
    form role name born filiated leads size""",
    "p_record p_listed",
)
"""By lines: where the entry stands, its number, what comes before it, and what it says.

`inset` is the column after its numbers, and `look` a hash of how it is set. `style` and `value` are of its number, and
`serial` is another before that. `outline` is the style of 1.2.x if it is 1.2. `name` has one bit for its first word
after the numbers, and `named` one for each name in its lead-in. `born` is a year, and `size` counts words.
"""
MID_LINE, WRAPPED, PARAGRAPH = range(3)
"""The `setting`. A WRAPPED entry starts a line, but would not have fitted on the one before."""
LED, LED_WITHIN, LED_AGAIN = range(1, 4)
"""After a lead-in; one inside a line; one that names a marriage, and so may open a second list under one record."""

LEAST_PROBABILITY = 0.006
"""A place that is less likely than this to start a record is no candidate."""
REPEATED = 0.2
"""If this share of entries have the number of the one before, the numbers count generations."""
NEAR, OPENING_WORDS = 3, 40
"""How many words before an entry count as just before it, and how many of its own are searched for a birth."""
_AND, _BY, _OF, _ORDINAL, _CHILD = map(cue_id, ("and", "by", "of", "ordinal", "child"))
_BIRTH = tuple(map(cue_id, ("born", "born_or_boards", "baptised")))


@kernel
def _number(words: Array, at: int, entry: Row) -> int:
    """Read the numbers that open an entry, and give the word after them."""
    first = at + (not words[at].sequence and words[at].length == 1 and words[at + 1].sequence > 0)
    word, after, last = words[first], words[first + 1], first
    if not word.sequence or (word.unit in (DATE, PART_DATE) and not after.sequence and after.form >= DAY):
        return at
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
    entry.enclosed = words[last + 1].bracket & CLOSES
    entry.inset += words[last + 1].start - words[at].start
    return last + 1


@kernel
def _name_bit(word: Row) -> int:
    return (CAPITALISED <= word.form <= CAPITALS) << word.word % 31


@kernel
def _read(words: Array, predictions: Array, first: int, entry: Row) -> None:
    """Note what an entry says, from its first word after the numbers up to the next record, lead-in or prose."""
    entry.form, entry.role, entry.name = words[first].form, words[first].role, _name_bit(words[first])
    end, of_birth = first + 1, True
    while end < len(words) - 1 and predictions[end].start <= FURNITURE and end - first < 10 * OPENING_WORDS:
        word = words[end]
        if end - first < OPENING_WORDS and of_birth and not entry.born:
            of_birth = word.role != EVENT or word.cue in _BIRTH
            entry.born = word.value * (word.form == YEAR)
            entry.filiated |= word.role == KIN and words[end + 1].cue == _OF
        end += 1
    entry.size, entry.leads = end - first, end < len(words) and predictions[end].start == LEAD_IN


@kernel
def _describe(words: Array, predictions: Array, entries: Array) -> None:
    count = led = named = prose = before = paragraph = sentence = letter = 0
    announced = opened = -NEAR
    for at in range(1, len(words) - 1):
        word, move = words[at], predictions[at].start
        wrapped = words[before].fullness == FULL and (word.breaks < EMPTY_LINE or word.breaks == NEW_PAGE)
        setting = MID_LINE if not word.breaks else WRAPPED if wrapped else PARAGRAPH
        if move != FURNITURE:
            paragraph += setting == PARAGRAPH and word.mark >= STOP
            sentence += word.mark == STOP and word.form == CAPITALISED and not words[before].sequence
        if count < len(entries) and entries[count].word == at:
            entry, count = entries[count], count + 1
            entry.paragraph, entry.sentence, entry.setting = paragraph, sentence, setting
            entry.indent = entry.inset = word.indent
            entry.mark, entry.joined, entry.prose = word.mark, words[before].cue == _AND, prose
            entry.led = led or LED_WITHIN * (word.mark == COLON and not words[before].sequence and not word.breaks)
            entry.announced, entry.crowded, entry.named = at - announced <= NEAR, at - opened < NEAR, named
            _read(words, predictions, _number(words, at, entry), entry)
            if entry.style == SMALL_ROMAN and entry.value == 1 and letter == ord("h") - ord("a") + 1:
                entry.style, entry.value = LETTER, letter + 1
            letter = entry.value if entry.style == LETTER else letter * (entry.value != 1)
            set_as = word.indent // 2 if word.breaks else -word.mark
            entry.look = mix(mix(mix(mix(entry.style, entry.enclosed), entry.form), setting), set_as)
        if move > FURNITURE:
            led = 0 if move != LEAD_IN else led if led == LED_AGAIN else LED if word.breaks else LED_WITHIN
            prose, named = move == PROSE or (prose and move < FIRST_KIND), 0
            opened = at if move >= FIRST_KIND else opened
        if move != FURNITURE:
            led = LED_AGAIN if led == LED and (word.cue == _BY or word.cue == _ORDINAL) else led
            named |= _name_bit(word) * (led > 0 and word.role == GIVEN)
            announced, before = at if word.role == LEAD or word.cue == _CHILD else announced, at


def entries_of(words: Array, predictions: Array, under: Array) -> Array:
    places = np.flatnonzero(predictions["p_record"] > LEAST_PROBABILITY)
    entries, chosen = np.zeros(len(places), ENTRY), predictions[places]
    entries["word"], entries["p_record"] = places, chosen["p_record"]
    entries["p_listed"] = chosen["p_kind"] * under[chosen["kind"], 0]
    entries["p_listed"] += (chosen["p_record"] - chosen["p_kind"]) * under[chosen["rival_kind"], 0]
    _describe(words, predictions, entries)
    _number_by_generation(entries, chosen["start"])
    return entries


def _number_by_generation(entries: Array, moves: Array) -> None:
    """Where neighbours often have the same number, take the numbers for generations."""
    counted = (entries["style"] > 0) & (entries["generation"] == 0) & (entries["serial"] == 0)
    records = moves >= FIRST_KIND
    outlines, moves = entries["outline"][records], moves[records]
    plain = (counted & (entries["led"] == 0) & (entries["value"] > 1))[records]
    repeats = (outlines[1:] == outlines[:-1]) & (moves[1:] == moves[:-1]) & plain[1:]
    if repeats.sum() > max(1, REPEATED * plain.sum()):
        entries["generation"][counted] = entries["value"][counted]
        entries["style"][counted] = 0
