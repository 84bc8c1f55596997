"""How a text writes a date in numerals, as its language and its other dates show."""

import re
from functools import lru_cache
from typing import NamedTuple

from kgplugin.facts.dates import NUMERIC
from kgplugin.languages import cues, language_of, listed, numbered, plain

HABIT = 3
"""Dates such as 23/8/1850, with none the other way round, that show an English text to put the day first."""


class DateStyle(NamedTuple):
    """The arguments of `parse_date`."""

    day_first: bool = False
    from_march: bool | None = False


def style_for(date: str, text: str) -> DateStyle:
    """The style of a text, where it matters: for a date in numerals."""
    return date_style_of(text) if NUMERIC.search(date.lower()) else DateStyle()


@lru_cache(maxsize=2)
def date_style_of(text: str) -> DateStyle:
    """Only English puts the month first. A text is a Quaker one if it numbers more months than it names."""
    lower = plain(text)
    pairs = [(int(date[1]), int(date[3])) for date in NUMERIC.finditer(lower) if date[3]]
    day_first = sum(second <= 12 < first <= 31 for first, second in pairs)
    month_first = sum(first <= 12 < second <= 31 for first, second in pairs)
    if language_of(text) != "en":
        return DateStyle(month_first <= day_first / 10)  # a few may be misread
    month_word = "|".join(listed("dates", "numbered_month"))
    ordinals = "|".join(numbered("dates", "ordinals"))
    numbered_month = re.compile(rf"(?:\d(?:st|nd|rd|th|d)?|{ordinals})[ .\-]*(?:{month_word})(?![a-z])")
    numbers = names = 0
    for year in re.finditer(r"1[5-9]\d\d", lower):
        before = re.split(r"\d{4}|;", lower[max(0, year.start() - 24) : year.start()])[-1]
        words = re.findall(r"[a-z]+", before)
        numbers += bool(numbered_month.search(before)) and cues("aged").isdisjoint(words)
        names += not numbered("dates", "months").keys().isdisjoint(words)
    return DateStyle(day_first >= HABIT and not month_first, numbers > names or (None if numbers else False))
