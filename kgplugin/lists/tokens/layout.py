"""What the look of the page says about a word: how full its line is, its section, and whether it counts 1, 2, 3."""

from kgplugin.lists.compiled_loops import Array, Row, inlined, kernel
from kgplugin.lists.tokens.cue_words import EVENT, KIN, LEAD, SECTION
from kgplugin.lists.tokens.scanning import (
    CAPITALISED,
    CAPITALS,
    DAY,
    INITIAL,
    JOINED,
    LETTER,
    LONG_DASH,
    LOWERCASE,
    MIXED,
    NUMBER,
    ORDINAL,
    ROMAN,
    SHORT_STOP,
    SMALL_ROMAN,
    YEAR,
)
from kgplugin.lists.tokens.units import DATE, FULL, PART_DATE

NEIGHBOURS = 12
"""How many lines, or numbers, on each side are compared."""
LEAST_WIDTH = 36
LONGEST_HEADING = 6
LONGEST_RECORD = 300

COUNTS, FIRST, FOLLOWS, FOLLOWED = 1, 2, 4, 8
"""The bits of `sequence`: the word could number a record; it is 1; the number before it is near; so is the next."""
FROM_ONE, RUNS_ON, HIGH, REPEATS, EXTENDS = 1, 2, 4, 8, 16
"""The bits of `series`: the count began at 1; it has gone on past a lead-in; it is too high for one family;
a line nearby starts with the same number, as where numbers count generations; it adds a figure to the one before."""
NEARBY = 4
NUMBERED, RESTARTS, LED, RUN_IN = 4, 8, 16, 32
"""The bits of `ahead`, above its distance: a numbered entry comes; it is a 1; after a lead-in; inside a line."""


@kernel
def measure_lines(words: Array, starts: Array, widths: Array) -> None:
    """Give each word its line's fullness and its section. `starts` has the first word of each line, and the end."""
    lines = len(starts) - 1
    for line in range(lines):
        width = words[starts[line]].indent
        for at in range(starts[line], starts[line + 1]):
            width += words[at].end - words[at].start + 1 + (words[at + 1].gap != 0)
        widths[line] = width
    section = 0
    for line in range(lines):
        widest = second = 0  # the second widest, since a word broken over two lines joins them
        for other in range(max(0, line - NEIGHBOURS), min(lines, line + NEIGHBOURS)):
            widest, second = max(widest, widths[other]), max(second, min(widest, widths[other]))
        start, end = starts[line], starts[line + 1]
        share = 100 * (widths[line] + words[end].end - words[end].start) // max(second, LEAST_WIDTH)
        fullness = FULL if share > 88 else 2 if share > 70 else 1 if share > 35 else 0
        for at in range(start, end if end - start <= LONGEST_HEADING and _is_heading(words, start, end) else 0):
            if words[at].role == SECTION and CAPITALISED <= words[at].form <= CAPITALS:
                section = words[at].cue
        for at in range(start, end):
            words[at].fullness, words[at].section = fullness, section


@inlined
def _is_heading(words: Array, start: int, end: int) -> bool:
    """A line of a table of contents, unlike a heading, ends in a page number."""
    return words[end - 1].form not in (DAY, NUMBER, LOWERCASE) or words[start].form in (DAY, NUMBER)


@kernel
def find_paging(words: Array, starts: Array, counts: Array) -> None:
    """Say at each line how many of those around it end in a page number and tell of no event, as in an index."""
    lines = len(starts) - 1
    for line in range(lines):
        last = words[starts[line + 1] - 1]
        paged = last.unit in (DAY, NUMBER) and not last.breaks
        for at in range(starts[line], starts[line + 1] if paged else 0):
            paged &= not EVENT <= words[at].role <= KIN or words[at].form != LOWERCASE
        counts[line + 1] = counts[line] + paged
    for line in range(lines):
        low, high = max(0, line - NEIGHBOURS // 2), min(lines, line + NEIGHBOURS // 2 + 1)
        words[starts[line]].paging = 3 * (counts[high] - counts[low]) // max(high - low, NEIGHBOURS // 2)


@inlined
def style_of(word: Row) -> int:
    """The series that a number belongs to: 1 2 3, I II III, i ii iii, a b c or 1st 2nd 3rd."""
    return NUMBER if word.form in (DAY, NUMBER, YEAR, MIXED) else word.form


@kernel
def find_sequences(words: Array, recent: Array) -> None:
    count = lead = numbered = 0
    for at in range(1, len(words) - 1):
        word, before = words[at], words[at - 1]
        lead = at if word.role == LEAD else lead
        counts = word.form in (DAY, NUMBER, YEAR, ORDINAL, ROMAN, SMALL_ROMAN, LETTER) and not word.inside
        means_more = word.unit in (DATE, PART_DATE, YEAR) or (word.form == LETTER and word.cue != 0)
        parted = word.mark > JOINED or word.bracket or before.sequence or before.breaks or before.role == LEAD
        if not counts or (not word.breaks and (means_more or not parted)):
            continue
        word.sequence = COUNTS | FIRST * (word.value == 1)
        word.series = FROM_ONE * (word.value == 1) | HIGH * (word.value > 16)
        for index in range(count - 1, max(0, count - 2 * NEIGHBOURS) - 1, -1):
            other = words[recent[index % len(recent)]]
            if other.value + 1 == word.value and style_of(other) == style_of(word):
                word.sequence |= FOLLOWS
                word.series |= other.series & ~REPEATS | RUNS_ON * (lead > recent[index % len(recent)])
                other.sequence |= FOLLOWED
                break
        for index in range(max(0, count - NEARBY), count if word.breaks and word.value > 1 else 0):
            other = words[recent[index % len(recent)]]
            if other.breaks and other.value == word.value and style_of(other) == style_of(word):
                word.series, other.series = word.series | REPEATS, other.series | REPEATS
        if numbered and not word.sequence & FOLLOWS and word.value == 10 * words[numbered].value + 1:
            word.series |= EXTENDS
        recent[count % len(recent)], numbered = at, at if word.breaks else numbered
        count += 1


@kernel
def look_for_lists(words: Array) -> None:
    """Say of each word what comes before the next numbered entry, and how that entry is numbered.

    A record with a lead-in in it, and a number 1 after it, heads a list however it looks itself.
    """
    ahead = distance = 0
    for at in range(len(words) - 2, 0, -1):
        word, after = words[at], words[at + 1]
        word.ahead, distance = ahead | (distance > 8) + (distance > 30), distance + 1
        numbers_a_name = word.sequence > COUNTS and CAPITALISED <= after.form <= INITIAL
        if word.role == LEAD and after.mark >= SHORT_STOP:
            ahead |= LED
        elif numbers_a_name and (word.breaks or word.mark >= LONG_DASH):
            ahead, distance = NUMBERED | RESTARTS * (word.sequence & FIRST > 0) | RUN_IN * (word.breaks == 0), 0
        elif distance > LONGEST_RECORD:
            ahead = 0
