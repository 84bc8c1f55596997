"""Cut a text into words, and describe each: its form, its cue, its value, and the gap before it.

Punctuation is no token, only part of a gap, so a reader takes a third fewer steps. A word broken by a
hyphen at the end of a line is one word. Row 0 and the last row are empty: they stand for what lies beyond a record.
"""

from kgplugin.lists.compiled_loops import Array, Row, inlined, kernel, mix, row_type
from kgplugin.lists.tokens.characters import DASH, DIGIT, LOWER, NEWLINE, PAGE, QUOTES, SPACE, SYMBOL, UPPER, Characters
from kgplugin.lists.tokens.cue_words import DITTO, LEAD, MONTH, look_up, spelling

WORD = row_type("""
    start end word prefix suffix form length cue role sym value abbreviation feminine tail dotted
    gap mark bracket breaks indent
    unit inside next back clause size section coming sequence series fullness ahead paging generation""")
"""The first two lines are filled here, the third by `units` and `layout`."""

(
    NOTHING, LOWERCASE, LETTER, CAPITALISED, CAPITALS, INITIAL, ROMAN, SMALL_ROMAN,
    DAY, NUMBER, YEAR, ORDINAL, MIXED, SIGN, BLANK,
) = range(15)  # fmt: skip
"""The forms of a word. DAY is a number up to 31, SIGN is such as `&` or `†`, BLANK a dash for a missing value."""

BARE, JOINED, SHORT_STOP, LONG_DASH, STOP, COMMA, SEMICOLON, COLON = range(1, 9)
"""The strongest mark in a gap. JOINED is a hyphen, slash or apostrophe; SHORT_STOP ends an abbreviation."""
OPENS, CLOSES = 1, 2
NEW_LINE, EMPTY_LINE, EMPTY_LINES, NEW_PAGE = range(1, 5)

LONGEST = 24
"""Letters past this do not count in a word's spelling."""


@inlined
def _stands_alone(text: Characters, start: int, end: int) -> bool:
    before = start == 0 or SPACE <= text.classes[start - 1] <= PAGE
    return before and (end == len(text.classes) or text.classes[end] > DIGIT)


@inlined
def _is_set_close(text: Characters, at: int) -> bool:
    """Whether a sign with no space before it opens a value all the same: `(*1701-†1760)`, `Ulm,∞ Anna`."""
    sign, before = text.plain[at], text.classes[at - 1]
    after = at + 1 + (at + 1 < len(text.classes) and text.classes[at + 1] == SPACE)
    if after >= len(text.classes) or text.classes[after] > DIGIT or sign == ord("&"):
        return False
    if sign == ord("*") or sign == ord("†"):
        return before != SYMBOL or text.plain[at - 1] != sign
    return before > QUOTES


@inlined
def _sign_end(text: Characters, at: int) -> int:
    """Where a sign, a ditto mark or a blank ends, if one starts here."""
    char_class, end = text.classes[at], at + 1
    if char_class == SYMBOL:
        return end if _stands_alone(text, at, len(text.classes)) or _is_set_close(text, at) else at
    while char_class == DASH and end < len(text.classes) and text.classes[end] == DASH:
        end += 1
    long_enough = char_class == QUOTES or (char_class == DASH and (end > at + 1 or text.plain[at] != ord("-")))
    return end if long_enough and _stands_alone(text, at, end) else at


@inlined
def _resumed(text: Characters, at: int) -> int:
    """Where a word goes on after a hyphen at the end of its line, or a soft hyphen."""
    classes, end, lines = text.classes, at + 1, 0
    if at == len(classes) or text.plain[at] != ord("-") or classes[at - 1] == DIGIT:
        return at
    while end < len(classes) and SPACE <= classes[end] <= NEWLINE:
        lines += classes[end] == NEWLINE
        end += 1
    same_case = end < len(classes) and (classes[end] == LOWER or classes[end] == classes[at - 1])
    return end if same_case and (0 < lines < 3 or classes[at] != DASH) else at


@inlined
def _roman(letters: Array, size: int, blurred: bool) -> int:
    """The value of a Roman numeral, or 0. OCR reads `I` as `L` or `1` and, if `blurred`, `II` as `U` or `H`."""
    total = largest = 0
    for at in range(size - 1, -1, -1):
        letter, value = letters[at], 0
        if letter == ord("i") or (largest <= 1 and size > 1 and (letter == ord("l") or letter == ord("1"))):
            value = 1
        elif largest <= 1 and at and blurred and letter in (ord("u"), ord("h"), ord("e"), ord("j")):
            value, total = 1, total + (letter in (ord("u"), ord("h")))
        elif letter == ord("v") or letter == ord("x"):
            value = 5 if letter == ord("v") else 10
        elif size > 1 and (letter == ord("l") or letter == ord("c")):
            value = 50 if letter == ord("l") else 100
        if value == 0 or (value in (5, 50) and value < largest):
            return 0
        total += value if value >= largest else -value
        largest = max(largest, value)
    return total


@inlined
def _numeric(letters: Array, size: int, digits: int) -> tuple[int, int]:
    """The form and value of a word with digits in it."""
    value = leading = alike = 0
    for at in range(size):
        letter = letters[at]
        if leading == at and at < 9 and ord("0") <= letter <= ord("9"):
            value, leading = value * 10 + letter - ord("0"), at + 1
        alike += letter in (ord("i"), ord("l"), ord("o"), ord("s"), ord("b"), ord("g"), ord("z"))
    if digits == size:
        return YEAR if size == 4 and 1000 <= value < 2100 else DAY if value <= 31 and size < 3 else NUMBER, value
    if size == 4 and digits >= 2 and digits + alike == 4 and letters[0] in (ord("1"), ord("i"), ord("l")):
        return YEAR, 0
    ends_an_ordinal = letters[size - 1] in (ord("t"), ord("d"), ord("h"), ord("e"))
    if 0 < leading == digits < 3 and size - digits <= 3 and ends_an_ordinal:
        return ORDINAL, value
    return MIXED, value


@inlined
def _form(letters: Array, size: int, digits: int, capitals: int, capital: bool) -> tuple[int, int]:
    if digits and (size - digits < 3 or not capital):
        return _numeric(letters, size, digits)
    if size == 3 and letters[0] in (ord("i"), ord("l")) and letters[1] == ord("s") and letters[2] == ord("t"):
        return ORDINAL, 1
    value = _roman(letters, size, capitals == size and letters[0] in (ord("v"), ord("x"))) if size < 8 else 0
    if value and (capitals == size or value < 40):
        return ROMAN if capital else SMALL_ROMAN, value
    if size == 1:
        return INITIAL if capital else LETTER, letters[0] - ord("a") + 1
    return CAPITALS if 3 * capitals > 2 * size else CAPITALISED if capital else LOWERCASE, letters[0]


@inlined
def _describe(word: Row, lexicon: Array, letters: Array, size: int, looks: int) -> None:
    """Fill in what the spelling says. `looks` is the word's form, and is given its cue here."""
    word.word, word.form, word.length = spelling(letters, 0, size, -1), looks, min(size, 8)
    word.prefix, word.suffix = spelling(letters, 0, min(size, 3), -1), spelling(letters, max(0, size - 3), size, -1)
    word.sym, word.feminine = looks, letters[size - 1] == ord("a")
    if looks < DAY or looks == SIGN or (looks == MIXED and size > 2):
        slot, damaged = look_up(lexicon, letters, size, word.word)
        entry = lexicon[slot]
        word.abbreviation = entry.abbreviation or (size == 1 and looks != SIGN)
        # A name may be a letter away from a cue: Marie, Cad.
        if entry.cue and not (damaged and looks == CAPITALISED and entry.role not in (LEAD, MONTH)):
            word.cue, word.role = entry.cue, entry.role
            word.sym = mix(entry.cue, (CAPITALISED if looks == CAPITALS else looks) + 16 * damaged)


@inlined
def _describe_gap(word: Row, before: Row, text: Characters, start: int, end: int) -> None:
    gap, mark, bracket, breaks, indent = 0, BARE, 0, 0 if start else EMPTY_LINE, 0
    for at in range(start, end):
        char_class, letter = text.classes[at], text.plain[at]
        indent += 1
        if char_class == NEWLINE or char_class == PAGE:  # noqa: SIM109
            breaks, indent = NEW_PAGE if char_class == PAGE else max(breaks, min(breaks + 1, EMPTY_LINES)), 0
        elif letter == ord("(") or letter == ord("["):
            bracket |= OPENS
        elif letter == ord(")") or letter == ord("]"):
            bracket |= CLOSES
        elif letter == ord("."):
            mark = max(mark, SHORT_STOP if at == start and before.abbreviation else STOP)
        elif letter == ord(",") or letter == ord(";") or letter == ord(":"):
            mark = max(mark, COMMA if letter == ord(",") else SEMICOLON if letter == ord(";") else COLON)
        elif char_class == DASH or letter == ord("'") or letter == ord("/"):
            mark = max(mark, JOINED if letter != ord("—") and (at == start or char_class != DASH) else LONG_DASH)
        if char_class > PAGE:
            gap = mix(gap, letter)
            before.tail += before.tail == at - start and start > 0
    if before.tail and text.plain[start] == ord("."):
        before_comma = before.tail > 1 and text.plain[start + 1] == ord(",")
        before.dotted = before.abbreviation or (before_comma and before.form < DAY)
    word.gap, word.mark, word.bracket, word.breaks = gap, mark, bracket, breaks
    word.indent = indent if breaks else -1
    while word.indent > 0 and text.classes[end - 1] != SPACE:
        word.indent, end = word.indent - 1, end - 1


@kernel
def scan(text: Characters, lexicon: Array, letters: Array, words: Array) -> int:
    """Fill `words` from row 1 on, and give the number of the first row that is left empty."""
    classes, count, at, gap_start = text.classes, 1, 0, 0
    while at < len(classes):
        start, size, digits, capitals = at, 0, 0, 0
        while at < len(classes) and classes[at] <= DIGIT:
            if size < LONGEST:
                letters[size] = text.plain[at]
                size, digits, capitals = size + 1, digits + (classes[at] == DIGIT), capitals + (classes[at] == UPPER)
            at += 1
            if at < len(classes) and text.plain[at] == ord("-"):
                at = _resumed(text, at)
        word = words[count]
        if size:
            looks, word.value = _form(letters, size, digits, capitals, classes[start] == UPPER)
            _describe(word, lexicon, letters, size, looks)
        else:
            at = _sign_end(text, start) if classes[start] >= SYMBOL else start
            if at == start:
                at += 1
                continue
            letters[0] = text.plain[start]
            _describe(word, lexicon, letters, 1, BLANK if classes[start] == DASH else SIGN)
            if classes[start] == QUOTES:
                word.cue = word.sym = DITTO
        _describe_gap(word, words[count - 1], text, gap_start, start)
        word.start, word.end = text.origin[start], text.origin[at - 1] + 1
        before = words[count - 1]
        if word.form == before.form == INITIAL and word.start == before.end + 1 and word.gap:  # D.D. is no death
            word.cue = word.role = before.cue = before.role = 0
            word.sym = before.sym = INITIAL
        count, gap_start = count + 1, at
    _describe_gap(words[count], words[count - 1], text, gap_start, len(classes))
    words[count].start = words[count].end = text.origin[len(classes)]
    words[count].breaks, words[count].indent = EMPTY_LINE, 0
    return count
