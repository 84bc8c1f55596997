"""Describe each place where a record may start: how it is numbered and set, and what stands before it."""

import numpy as np

from kgplugin.lists.compiled_loops import Array, Row, inlined, kernel, mix, row_type
from kgplugin.lists.model.tags import FIRST_KIND, FURNITURE, LEAD_IN, PROSE
from kgplugin.lists.tokens.cue_words import EVENT, cue_id
from kgplugin.lists.tokens.layout import FOLLOWED, style_of
from kgplugin.lists.tokens.scanning import (
    CAPITALISED,
    CLOSES,
    COLON,
    COMMA,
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
    """word listed paragraph sentence setting indent inset look
    style value serial outline followed generation enclosed
    mark joined after_colon lead lead_start prose_start
    form raised born leads""",
    "odds",
)
"""By lines: where the entry stands, its number, what comes before it, and what it says.

`odds` and `listed` are the start classifier's opinion: that it is a record, and of a kind that is listed. `inset` is
the column after its numbers, and `look` a hash of how it is set. `style` and `value` are of its number, and `serial`
is another before that. `outline` is the style of 1.2.x if it is 1.2. `lead_start` and `prose_start` are the first
words of the last lead-in and prose, which bear on the entry only if the search puts no record after them. `form` is
that of its name, `raised` the generation mark on that, and `born` a year. `leads` says that a lead-in follows it.
"""
MID_LINE, WRAPPED, PARAGRAPH = range(3)
"""The `setting`. A WRAPPED entry starts a line, but would not have fitted on the one before."""
LED, LED_WITHIN, LED_AGAIN = range(1, 4)
"""After a lead-in; one inside a line; one that names a marriage, and so may open a second list under one record."""

LEAST_PROBABILITY = 0.006
"""A place that is less likely than this to start a record is no candidate."""
REPEATED = 0.2
"""If this share of entries have the number of the one before, the numbers count generations."""
SUREST = 1e-5
"""A choice that is less likely than this is ruled out."""
LONGEST_NAME, LONGEST_READ = 4, 400
"""How many of an entry's words are searched for a generation mark; and for a birth and a lead-in."""
_AND, _BY, _ORDINAL = map(cue_id, ("and", "by", "ordinal"))
_LETTER_H = 8
"""After `(h)`, `(i)` is a letter and no numeral."""
_BIRTH = tuple(map(cue_id, ("born", "born_or_boards", "baptised")))


@inlined
def _number(words: Array, at: int, entry: Row) -> int:
    """Read the numbers that open an entry, and give the word after them."""
    first = at + (not words[at].sequence and words[at].length == 1 and words[at + 1].sequence > 0)
    word, after, last = words[first], words[first + 1], first
    counts = word.sequence or (word.form == LETTER and after.bracket & CLOSES)  # `(b)` is no birth
    if not counts or (word.unit in (DATE, PART_DATE) and not after.sequence and after.form >= DAY):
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


@inlined
def _read(words: Array, predictions: Array, first: int, entry: Row) -> None:
    """Note what an entry says, from its first word after the numbers up to the next record, lead-in or prose."""
    first = min(first, len(words) - 2)
    entry.form = words[first].form
    for at in range(first, min(first + LONGEST_NAME, len(words))):
        if entry.raised or (at > first and (words[at].mark >= COMMA or words[at].bracket or words[at].role == EVENT)):
            break
        entry.raised = words[at].generation
    end, event = first + 1, 0
    while end < len(words) - 1 and predictions[end].start <= FURNITURE and end - first < LONGEST_READ:
        if not entry.born and (not event or event in _BIRTH):
            event = words[end].cue if words[end].role == EVENT else event
            entry.born = words[end].value * (words[end].form == YEAR and event in _BIRTH)
        end += 1
    entry.leads = predictions[end].start == LEAD_IN


@kernel
def _describe(words: Array, predictions: Array, entries: Array) -> None:
    """Read the entries' own words, and find the line, sentence and paragraph of each."""
    count = before = paragraph = sentence = letter = 0
    for at in range(1, len(words) - 1):
        word = words[at]
        if predictions[at].start == FURNITURE:
            continue
        wrapped = words[before].fullness == FULL and (word.breaks < EMPTY_LINE or word.breaks == NEW_PAGE)
        setting = MID_LINE if not word.breaks else WRAPPED if wrapped else PARAGRAPH
        paragraph += setting == PARAGRAPH and word.mark >= STOP
        sentence += word.mark == STOP and word.form == CAPITALISED and not words[before].sequence
        if count < len(entries) and entries[count].word == at:
            entry, count = entries[count], count + 1
            entry.paragraph, entry.sentence, entry.setting = paragraph, sentence, setting
            entry.indent = entry.inset = word.indent
            entry.mark, entry.joined = word.mark, words[before].cue == _AND
            entry.after_colon = word.mark == COLON and not words[before].sequence and not word.breaks
            _read(words, predictions, _number(words, at, entry), entry)
            if entry.style == SMALL_ROMAN and entry.value == 1 and letter == _LETTER_H:
                entry.style, entry.value = LETTER, letter + 1
            letter = entry.value if entry.style == LETTER else letter * (entry.value != 1)
            set_as = word.indent // 2 if word.breaks else -word.mark
            entry.look = mix(mix(mix(mix(entry.style, entry.enclosed), entry.form), setting), set_as)
        before = at


@kernel
def _find_lead_ins(words: Array, predictions: Array, entries: Array) -> None:
    """Note the last lead-in and prose before each entry, as they would be if no entry were a record.

    A lead-in reaches past what the start classifier takes for a record only to the end of the sentence.
    """
    count = lead = lead_start = prose_start = 0
    in_lead_in = False
    for at in range(1, len(words) - 1):
        word, move = words[at], predictions[at].start
        if lead_start and not in_lead_in and word.mark == STOP:
            lead_start = 0
        if count < len(entries) and entries[count].word == at:
            entry, count = entries[count], count + 1
            entry.lead, entry.lead_start, entry.prose_start = lead, lead_start, prose_start
        if move >= FIRST_KIND:
            move, in_lead_in = predictions[at].otherwise, False
        if move == LEAD_IN:
            lead = LED_AGAIN if in_lead_in and lead == LED_AGAIN else LED if word.breaks else LED_WITHIN
            lead_start, in_lead_in = at, True
        elif move == PROSE:
            lead_start, prose_start, in_lead_in = 0, at, False
        if in_lead_in and lead == LED and move != FURNITURE and (word.cue == _BY or word.cue == _ORDINAL):
            lead = LED_AGAIN


def log_odds(p: Array) -> Array:
    p = np.clip(p, SUREST, 1 - SUREST)
    return np.log(p / (1 - p))


def entries_of(words: Array, predictions: Array, under: Array) -> Array:
    places = np.flatnonzero(predictions["p_record"] > LEAST_PROBABILITY)
    entries = np.zeros(len(places), ENTRY)
    entries["word"], entries["odds"] = places, log_odds(predictions["p_record"][places])
    entries["listed"] = under[predictions["kind"][places], 0]
    _describe(words, predictions, entries)
    _find_lead_ins(words, predictions, entries)
    _number_by_generation(entries, predictions["start"][places])
    return entries


def _number_by_generation(entries: Array, moves: Array) -> None:
    """Where neighbours often have the same number, take the numbers for generations."""
    counted = (entries["style"] > 0) & (entries["generation"] == 0) & (entries["serial"] == 0)
    found = moves >= FIRST_KIND
    records, moves = entries[found], moves[found]
    led = (records["lead_start"][1:] > records["word"][:-1]) | (records["after_colon"][1:] > 0)
    plain = (counted[found] & (records["value"] > 1))[1:] & ~led
    repeats = (records["outline"][1:] == records["outline"][:-1]) & (moves[1:] == moves[:-1]) & plain
    if repeats.sum() > max(1, REPEATED * plain.sum()):
        entries["generation"][counted] = entries["value"][counted]
        entries["style"][counted] = 0
