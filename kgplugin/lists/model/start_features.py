"""The features for what starts at a word: the words ahead, and a memory of the records behind.

The memory has how the last record of each kind began, so the reader follows a book's habits with no label.
"""

from kgplugin.lists.compiled_loops import Array, Row, inlined, mix, row_type
from kgplugin.lists.model.classifier import Features
from kgplugin.lists.model.tags import FIRST_KIND, GO_ON, LEAD_IN
from kgplugin.lists.tokens.cue_words import EVENT, KIN, LEAD, NAME, PLACE, TRADE, cue_id
from kgplugin.lists.tokens.layout import NUMBERED, RUN_IN, style_of
from kgplugin.lists.tokens.scanning import (
    CAPITALISED,
    CLOSES,
    COLON,
    DAY,
    EMPTY_LINE,
    EMPTY_LINES,
    INITIAL,
    LOWERCASE,
    NEW_PAGE,
    NUMBER,
    OPENS,
    SEMICOLON,
    SHORT_STOP,
    STOP,
    YEAR,
)
from kgplugin.lists.tokens.units import DATE, FULL

STATE = row_type("""
    none open last outer held run_in led depth lines numbered spacing last_spacing from_open from_above to_below
    like level counts order cues dated first_cue plain width colon near_page event since to_cue again echo same_mark
    same_cue listing name seen lead before above open_indent signature""")
LAST = row_type("signature indent style value letter mark cue")
"""How the last record of each kind began and, in one more row, the last that was run into a paragraph."""

FEATURES = Features.of(
    STATE,
    "here second third fourth before after below further",
    """
    open last breaks like, breaks spacing open before.fullness, breaks before.fullness mark,
    breaks last_spacing spacing mark, from_open from_above open breaks, from_above to_below fullness below.breaks,
    level like open from_open, counts like sequence open, sequence unit second.unit run_in, sequence led open unit,
    counts second.sequence second.unit breaks, unit second.mark second.unit breaks, unit second.unit third.unit led,
    second.unit third.mark third.unit fourth.unit, unit third.unit first_cue dated, sym form second.mark size,
    sym after.sym breaks, before.sym mark breaks, before.unit mark unit before.fullness, led mark unit run_in,
    outer held counts breaks, outer last like sequence, outer run_in second.ahead breaks, run_in before.sym unit lines,
    run_in breaks like before.fullness, led open breaks like, cues dated plain unit, cues plain first_cue colon,
    width below.breaks unit open, width colon first_cue below.sequence, order unit last before.fullness,
    order numbered before.unit second.mark, numbered lines open breaks, section unit second.unit last,
    section dated cues open, depth bracket breaks mark, near_page width form breaks,
    near_page below.form before.fullness fullness, below.sequence further.sequence last width,
    bracket second.bracket sequence mark, second.ahead last breaks, series counts outer, second.ahead sequence counts,
    last_spacing breaks before.fullness sequence, like cues dated last, counts last led breaks,
    sequence second.sequence led last, before.fullness mark form open, word breaks, before.word mark, after.word unit,
    event since mark unit, event since first_cue to_cue, first_cue to_cue again listing, first_cue to_cue mark run_in,
    same_mark same_cue run_in to_cue, same_mark before.unit unit second.mark, listing before.sym mark second.mark,
    echo breaks last second.unit, role before.unit mark listing, last unit second.sym colon,
    before.mark before.unit mark second.unit, paging dated cues, paging unit second.unit,
    """,
)

LOOK_AHEAD = 24
LOOK_BACK = 8
"""How many words a lead-in cue such as `children` stays fresh."""
_CHILD, _COMMON = map(cue_id, ("child", "common"))


@inlined
def event_bit(word: Row) -> int:
    """For the set of events that a record has had."""
    return (word.role == EVENT) << word.cue % 31


@inlined
def _side(difference: int) -> int:
    return 0 if abs(difference) < 2 else 1 if difference > 0 else 2


@inlined
def _look_ahead(words: Array, at: int, anchors: Array, state: Row) -> None:
    """Sum up the words to come, as far as the paragraph goes, and find the next units and lines."""
    last = len(words) - 1
    anchors[0], anchors[5] = at, at + 1
    for index in range(1, 4):
        anchors[index] = min(last, anchors[index - 1] + words[anchors[index - 1]].next)
    below = cues = dated = first = plain = count = units = state.again = state.to_cue = 0
    other = at
    while other < last and count < LOOK_AHEAD:
        word = words[other]
        if EVENT <= word.role <= LEAD or PLACE <= word.role <= TRADE:
            cues += word.role <= KIN
            if not first:
                state.again, state.to_cue = state.seen & event_bit(word) > 0, min(units, 4)
            first = first or (word.cue if word.role < PLACE and word.unit == word.cue else word.role)
        dated |= word.unit == DATE or word.unit == YEAR
        plain += (word.form == LOWERCASE and word.role == 0) or word.cue == _COMMON
        other, count, units = other + 1, count + 1, units + (not word.inside)
        below = below or (other if words[other].breaks else 0)
        if words[other].breaks >= EMPTY_LINE or (words[other].breaks and word.fullness < FULL):
            break
    below = below or other
    further = min(last, below + 1)
    while further < min(last, below + LOOK_AHEAD) and not words[further].breaks:
        further += 1
    anchors[6], anchors[7] = below, further
    state.cues, state.dated, state.first_cue = min(cues, 3), dated, first
    state.plain, state.colon = min(3, 8 * plain // count), words[other].mark == COLON
    state.width = min(below - at, 4) + (below - at > 7)
    state.to_below = _side(words[below].indent - words[at].indent) if words[at].breaks else 3
    state.near_page = (words[at].breaks == NEW_PAGE) + 2 * (words[below].breaks == NEW_PAGE)
    state.near_page += 4 * (words[further].breaks == NEW_PAGE) + 8 * (DAY <= words[below - 1].form <= NUMBER)


@inlined
def _compare(word: Row, number: Row, lasts: Array, state: Row) -> None:
    """Say which kinds of record last began like this, as far in as this, or with the number before."""
    state.like = state.level = state.counts = 0
    for kind in range(len(lasts)):
        last, bit = lasts[kind], 1 << min(kind, 30)
        if last.signature:
            state.like |= bit * (last.signature == state.signature)
            state.level |= bit * (word.indent >= 0 and _side(last.indent - word.indent) == 0)
            is_next = last.style == style_of(number) and last.value + 1 == number.value
            state.counts |= bit * (is_next and number.sequence > 0)
    same = state.last >= FIRST_KIND and lasts[state.last - FIRST_KIND].letter == word.value and not word.sequence
    state.order = state.order & 6 | same
    last = lasts[-1 if state.run_in else max(0, state.last - FIRST_KIND)]
    state.same_mark, state.same_cue = last.mark == word.mark, last.cue == state.first_cue
    state.echo = word.word == state.name


@inlined
def _number_at(words: Array, at: int) -> Row:
    return words[at + (words[at + 1].sequence > words[at].sequence and not words[at + 1].breaks)]


@inlined
def arrive(words: Array, at: int, state: Row) -> None:
    """Take note of the gap before a word."""
    word = words[at]
    state.depth = 0 if word.breaks > 1 or word.bracket & CLOSES else state.depth or word.bracket & OPENS
    state.lead = 0 if word.breaks > 1 and at - state.lead > LOOK_BACK else state.lead
    state.led = 0 if not state.lead else 2 if at - state.lead <= LOOK_BACK else 1
    if word.breaks and word.breaks != NEW_PAGE:
        state.listing &= word.breaks < EMPTY_LINES and words[state.before].fullness == FULL


@inlined
def look_around(words: Array, at: int, anchors: Array, lasts: Array, state: Row) -> None:
    """Fill in the state and the anchors that the templates read at this word."""
    word = words[at]
    _look_ahead(words, at, anchors, state)
    anchors[4] = state.before
    state.signature = mix(style_of(word), words[anchors[1]].form) if word.sequence else mix(word.form, 0)
    _compare(word, _number_at(words, at), lasts, state)
    state.from_open = _side(word.indent - state.open_indent) if word.breaks else 3
    state.from_above = _side(word.indent - state.above) if word.breaks else 3


@inlined
def remember_move(words: Array, at: int, move: int, lasts: Array, state: Row) -> None:
    word = words[at]
    if move != GO_ON:
        wrapped = (state.run_in or state.open == LEAD_IN) and words[state.before].fullness == FULL and word.breaks < 2
        state.open, state.lines, state.numbered = move, 0, 0
        state.run_in = 0 if move < FIRST_KIND else 1 if not word.breaks else 2 * wrapped
        state.open_indent = word.indent if word.breaks else state.above
        state.held &= move != LEAD_IN
    elif word.breaks:
        state.lines = min(state.lines + 1, 3)
        state.spacing = word.breaks if state.open >= FIRST_KIND else state.spacing
    state.above = word.indent if word.breaks else state.above
    if move >= FIRST_KIND:
        _remember_record(words, at, move, lasts, state)


@inlined
def _remember_record(words: Array, at: int, move: int, lasts: Array, state: Row) -> None:
    word, number = words[at], _number_at(words, at)
    more_follow = words[at + 1].ahead & (NUMBERED | RUN_IN) > RUN_IN
    inner = state.run_in == 1 or (state.run_in == 2 and (lasts[-1].signature == state.signature or more_follow))
    state.last, state.outer, state.held = move, state.outer if inner else move, inner
    last = lasts[-1 if inner else move - FIRST_KIND]
    last.signature, last.indent, last.letter = state.signature, word.indent, word.value
    last.mark, last.cue = word.mark, state.first_cue
    if number.sequence:
        last.style, last.value = style_of(number), number.value
    state.lead = state.event = state.seen = state.name = 0
    state.listing |= state.run_in == 1
    state.last_spacing, state.order = min(word.breaks, 2), state.order << 1 & 6


@inlined
def remember_word(words: Array, at: int, goes_on: bool, state: Row) -> None:
    """Keep the record's first name, and its last cue with whether a name or a date has followed that."""
    word, named = words[at], CAPITALISED <= words[at].unit <= INITIAL
    if named and not state.name and word.role != NAME and word.form != INITIAL:
        state.name = word.word
    if word.role in (EVENT, KIN) and word.unit == word.cue:
        state.event, state.since, state.seen = word.cue, 0, state.seen | event_bit(word)
    else:
        state.since |= named | 2 * (word.unit == DATE or word.unit == YEAR) | 4 * (word.mark == SEMICOLON)
    child = word.cue == _CHILD and (words[at + 1].mark in (COLON, SHORT_STOP, STOP) or words[at - 1].form == DAY)
    if word.role == LEAD or child:
        state.lead, state.listing = at, 1
    state.numbered |= goes_on and DAY <= word.form <= YEAR
    state.before = at
