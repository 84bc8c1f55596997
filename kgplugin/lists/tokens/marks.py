"""Find what is printed among the words and is no part of them, so that it is set aside before reading.

    generation marks    Silas^5  Silas^{5}  Silas{5}  Silas⁵  _Silas_5, and as OCR sets them: Silas5  SILAS 5 TEW
    emphasis            _Silas_  =Silas=
    raised letters      y^e  M^{rs}, of which the letters stay
    footnote signs      Silas,*  Tew†  1761.[12]
    editors' brackets   [sic]  [torn], and those round a part of a word: Eliz[abeth]
    columns             a register's ditto marks, and an event in its margin that cuts into an entry

A sign before a date is a cue of birth or death, and stays. A digit on the line is a mark only among the words of a
genealogy, and where it cannot be a day, a misread letter or the number of the next child.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from kgplugin.languages import cues, listed, plain
from kgplugin.lists.tokens.register_columns import entries_in

REACH = 160
"""Characters on each side of a digit in which a year and a word of descent must stand."""
HABIT = 3
"""With so many marks after known first names, a text is taken to have them after unknown ones too."""


class Mark(NamedTuple):
    start: int
    end: int
    number: int = 0
    """That of a raised digit. After a name it is a generation, and elsewhere a footnote."""


# Each pattern opens with a fixed sign or a set of them, and only then looks back: that is much the quickest to find.
_RAISED = re.compile(r"[\^{⁰¹²³⁴-⁹](?:(?<=\^)(?:\{\d\d?\}|\d\d?(?!\d))|(?<=[^\W\d]\{)\d\d?\}|(?<![\^{])[⁰¹²³⁴-⁹]*)")
_POWER = re.compile(r"(?<![^\W_])(?:10|[ckm]?m|ft|in|yd|mi)$")
_RAISED_LETTERS = re.compile(r"\^(?<=[^\W_]\^)(?:(?=[a-z]{1,3}\b)|\{(?=[^\W\d_]{1,5}\.?(\})))")
_UNDERSCORE = re.compile(r"_(?:(?<!\w_)(?=[^\s_])|(?<=[^\s_]_)(?!\w))")
_BEFORE_DIGIT = re.compile(r"_(?<!\w_)[A-Z][^_]{1,60}(_([1-9]))(?!\w)")
_BOLD = re.compile(r"=(?<!\S=)[A-Z][^=]{1,120}(?<=\S)(=)(?!\w)")
_DATE_AHEAD = r" ?(?:(?:[a-z]{2,5}\.? )?\d{4}|\d\d?(?:\. ?|[ /-])\w)"
_FOOTNOTE = re.compile(rf"[*†‡§^](?:(?<=[^\W_].)|(?<=[^\W_][.,;:)_].))[*†‡]*+(?![\w{{])(?!{_DATE_AHEAD})")
_BRACKET = re.compile(r"\[([^\[\]]{1,20})\]")
_ON_THE_LINE = re.compile(r"[1-9](?:(?<=[^\W\d_]{3}\d)|(?<=[^\W\d_]{2}[ ,.]\d))(?![\w/½-]|[.,:]\d)")
_WORD_BEFORE = re.compile(r"(?<![\w-])([^\W\d_]{3,})([ ,.]?)$")
_WORD_AFTER = re.compile(r"([\s,.;()\[\]]*)(\w*)")
_YEAR = re.compile(r"\b1[4-9]\d\d\b")
_NO_NAMES = ("event", "kin", "lead", "section", "link", "place", "qualifier")
_MISREAD = {"1": "li", "5": "s"}


@lru_cache(maxsize=1)
def marks_in(text: str) -> list[Mark]:
    """In order, and none inside another."""
    marks: list[Mark] = []
    found = [*_raised(text), *_emphasis(text), *_footnotes(text), *_brackets(text), *_digits_on_the_line(text)]
    found += [Mark(*span) for entry in entries_in(text) for span in entry.aside]
    for mark in sorted(found, key=lambda mark: (mark.start, -mark.end)):
        if not marks or mark.start >= marks[-1].end:
            marks.append(mark)
    return marks


def _raised(text: str) -> Iterator[Mark]:
    for match in _RAISED.finditer(text):
        digits = plain(match[0]).strip("^{}")
        if not _POWER.search(text, max(0, match.start() - 2), match.start()):
            yield Mark(*match.span(), int(digits) if len(digits) < 3 else 0)
    for match in _RAISED_LETTERS.finditer(text):
        yield Mark(*match.span())
        if match[1]:
            yield Mark(*match.span(1))


def _emphasis(text: str) -> Iterator[Mark]:
    for match in _UNDERSCORE.finditer(text):
        yield Mark(*match.span())
    for match in _BEFORE_DIGIT.finditer(text):
        yield Mark(*match.span(1), int(match[2]))
    for match in _BOLD.finditer(text):
        yield from (Mark(match.start(), match.start() + 1), Mark(*match.span(1)))


def _footnotes(text: str) -> Iterator[Mark]:
    return (Mark(*match.span()) for match in _FOOTNOTE.finditer(text))


def _brackets(text: str) -> Iterator[Mark]:
    """A number in brackets that stands apart is left: it may be the number of an entry."""
    for match in _BRACKET.finditer(text):
        start, end, inside = *match.span(), match[1]
        before, after = text[max(0, start - 4) : start], text[end : end + 1]
        ends_a_year = (
            re.search(r"(?<!\d)1\d{1,2}$", before) and len(re.sub(r".*\D", "", before + inside, flags=re.S)) == 4
        )
        in_a_word = (before[-1:].isalpha() and inside.islower()) or after.islower()
        if plain(inside).strip("_.! ") in listed("marks", "remarks"):
            yield Mark(start - before.endswith(" "), end)
        elif (inside.isalpha() and in_a_word) or (inside.isdecimal() and ends_a_year):
            yield from (Mark(start, start + 1), Mark(end - 1, end))
        elif before[-1:].strip() and re.fullmatch(r"\d{1,3}|[A-Z*†]", inside):
            is_next_year = before.isdecimal() and str(int(before) + 1).endswith(inside)  # 1662[3], in the old style
            if not is_next_year:
                yield Mark(start, end)


@cache
def _descent() -> frozenset[str]:
    return cues("born", "born_or_boards", "baptised", "died", "married", "son", "daughter", "lead")


def _digits_on_the_line(text: str) -> list[Mark]:
    months, given = cues("month"), cues("given")
    sure, likely = [], []
    for match in _ON_THE_LINE.finditer(text):
        at, digit = match.start(), match[0]
        before = _WORD_BEFORE.search(text, max(0, at - 24), at)
        if not before or not before[1][0].isupper() or (name := plain(before[1])) in months:
            continue
        after = _WORD_AFTER.match(text, at + 1, at + 40)
        if not after or plain(after[2]) in months or not _may_be_raised(text, before, after):
            continue
        mended = [name + letter for letter in _MISREAD.get(digit, "") if not before[2]]
        if name not in given and any(word in given or word in months for word in mended):
            continue
        around = text[max(0, at - REACH) : at + REACH]
        if _YEAR.search(around) and not _descent().isdisjoint(re.findall(r"\w+", plain(around))):
            mark = Mark(at - (before[2] == " "), at + 1, int(digit))
            if name in given or (before[2] in ("", ",") and digit not in _MISREAD):
                sure.append(mark)
            elif before[2] != "." and name not in cues(*_NO_NAMES):
                likely.append(mark)
    return sure + likely * (len(sure) >= HABIT)


def _may_be_raised(text: str, before: re.Match[str], after: re.Match[str]) -> bool:
    """Whether the digit between these words is joined to the first, or stands where only a generation would."""
    gap, following = after[1].strip(), plain(after[2])
    if before[2] != " ":
        return not (following.isdecimal() and not gap)
    if following.isdecimal():
        return gap == "("
    if before[1].isupper():
        return bool(gap) or after[2].isupper() or following in _descent()
    earlier = text[max(0, before.start() - 4) : before.start()]
    if re.search(r"\d\.? $", earlier) and following in cues("given") and gap != "(":  # 1 John 2 Mary
        return False
    in_lineage = gap in (",", ")", ").", "),", "]") and bool(re.search(r"(?:[(\[]|\d,?\s+)$", earlier))
    is_born = gap in ("", ",") and following in cues("born", "born_or_boards", "baptised")
    return in_lineage or is_born or (gap in ("", "(") and "\n" not in after[1] and after[2].istitle())
