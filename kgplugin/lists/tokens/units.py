"""Group words into units: a date, a run of capitalised words, a run of other words, a number or one cue.

A reader looks ahead and back by units, so that `b. March 3, 1772 at` and `b. 1772 at` look alike. It still decides
word by word, so a field may be part of a unit or span several.
"""

from kgplugin.lists.compiled_loops import Array, Row, inlined, kernel
from kgplugin.lists.tokens.cue_words import EVENT, LINK, MONTH, NAME, NO_ROLE, PLACE, QUALIFIER, TRADE, WHO, cue_id
from kgplugin.lists.tokens.scanning import (
    BLANK,
    CAPITALISED,
    CAPITALS,
    COMMA,
    DAY,
    INITIAL,
    JOINED,
    LETTER,
    LOWERCASE,
    MIXED,
    NUMBER,
    ORDINAL,
    ROMAN,
    SHORT_STOP,
    SMALL_ROMAN,
    STOP,
    YEAR,
)

DATE, PART_DATE = 20, 21
"""With the forms of words and the classes of cues, the types of unit. A PART_DATE has no year."""
FULL = 3
"""The `fullness` of a line that had no room for the next word."""

_OF, _THE, _MONTH, _DAY, _PARTICLE, _TITLE, _COMMON = map(
    cue_id, ("of", "the", "month", "day", "particle", "title", "common")
)


@inlined
def _month_after(words: Array, at: int) -> int:
    """The end of a month, or a month and day, that follow their year and have none of their own; or 0."""
    if words[at].role != MONTH or words[at].mark > COMMA:
        return 0
    end = at + 1 + (words[at + 1].form in (DAY, ORDINAL))
    return end if words[end].form != YEAR and (end > at + 1 or words[end].mark > SHORT_STOP) else 0


@inlined
def _date(words: Array, start: int) -> tuple[int, int]:
    """The end and type of the date that starts here, if one does."""
    at, end, days, months, strange = start, start, 0, 0, 0
    while words[at].role == QUALIFIER and at < start + 2:
        at += 1
    first, broken = at, False
    while at < first + 7 and words[at].form:
        word = words[at]
        if at > start and (word.mark > COMMA or (word.breaks and words[at - 1].fullness < FULL - 1)):
            break
        if word.form == YEAR or (days + months > 1 and word.form == NUMBER and word.length < 5):
            split = word.form == NUMBER and words[at + 1].form == DAY and words[at + 1].gap == 0
            double = words[at + 1].mark == JOINED and DAY <= words[at + 1].form <= YEAR
            if at == first and _month_after(words, at + 1 + double):
                return _month_after(words, at + 1 + double), DATE
            whole = at == first or months or days > 1 or (strange and days)
            return at + 1 + (split or double) if whole else start, DATE if at > first else YEAR
        if word.role == MONTH and not months and word.form != LETTER:
            months = 1
        elif word.form in (DAY, ORDINAL) or (months and word.form in (MIXED, BLANK, ROMAN, SMALL_ROMAN)):
            if days and not months and word.mark > SHORT_STOP and words[at + 1].mark != word.mark:
                break
            days += 1
        elif days and word.cue == _MONTH:
            months, days = 1, 0
        elif not months and not strange and word.form == CAPITALISED and word.role == NO_ROLE and days < 2:
            strange = 1
        elif not (days and (word.cue in (_OF, _THE, _DAY))):
            break
        at += 1
        broken |= at > start + 1 and word.breaks > 0 and word.mark >= SHORT_STOP
        end = at if months and days and word.role != LINK and not broken else end
        if (days > 1 + (not months)) or (strange and months) or (days and not months and words[at].mark == COMMA):
            break
    return start if strange else end, PART_DATE


@inlined
def _is_name(word: Row) -> bool:
    """Whether a word looks like part of a proper name, and not like a cue that opens a sentence."""
    opens_sentence = word.mark >= STOP and (EVENT <= word.role <= LINK or word.role == QUALIFIER)
    is_verb = word.role in (EVENT, WHO) and word.length > 3 and word.form == CAPITALISED and word.breaks
    return word.form == INITIAL or (CAPITALISED <= word.form <= CAPITALS and not opens_sentence and not is_verb)


@inlined
def _name_end(words: Array, start: int) -> int:
    at = end = start + 1
    while words[at].form:
        word, before = words[at], words[at - 1]
        short = before.cue == _TITLE or before.role == PLACE or before.length == 1
        if word.mark > (STOP if short else SHORT_STOP) or (word.breaks and before.fullness < FULL):
            break
        if word.role == MONTH and _date(words, at)[0] > at:
            break
        at += 1
        if _is_name(word) or (word.form == ROMAN and word.length == 1):
            end = at
        elif not (word.cue == _PARTICLE or word.mark == JOINED):
            break
    return end


@inlined
def _is_plain(word: Row) -> bool:
    return word.form == LOWERCASE and (word.role == NO_ROLE or word.role == TRADE or word.cue == _COMMON)


@inlined
def _unit(words: Array, start: int) -> tuple[int, int]:
    word = words[start]
    if word.role >= MONTH or DAY <= word.form <= ORDINAL or (word.form == CAPITALISED and words[start + 1].form == DAY):
        end, unit = _date(words, start)
        if end > start:
            return end, unit
    if _is_name(word) or (word.form == ROMAN and word.length == 1 and not word.breaks and word.role != NAME):
        end = _name_end(words, start)
        return end, word.form if end == start + 1 else CAPITALS if words[end - 1].form == CAPITALS else CAPITALISED
    if _is_plain(word):
        end = start + 1
        while _is_plain(words[end]) and words[end].mark <= JOINED:
            end += 1
        return end, LOWERCASE
    return start + 1, word.cue if word.cue and word.form != ROMAN else word.form


@kernel
def group(words: Array) -> None:
    """Give each word its unit, and the distances to the units and the clause around it."""
    start, before, last = 1, 1, len(words) - 1
    while start < last:
        end, unit = _unit(words, start)
        for at in range(start, end):
            word = words[at]
            word.unit, word.inside, word.size = unit, at > start, min(end - at, 4)
            word.next, word.back = end - at, at - before if start > 1 else at
        start, before = end, start
    clause = coming = distance = 0
    for at in range(last - 1, 0, -1):
        word, after = words[at], words[at + 1]
        clause = 1 if (after.mark > SHORT_STOP and not after.inside) or at == last - 1 else clause + 1
        word.clause = clause
        distance += 1
        word.coming = coming if distance < 12 else 0
        if word.role == EVENT and word.unit == word.cue:
            coming, distance = word.cue, 0
