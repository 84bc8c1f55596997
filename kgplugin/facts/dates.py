"""Dates as genealogists meet them. A date keeps only the precision that is certain.

The text is cut into words and numbers, with letters that OCR mistakes for digits put back. The year is found first,
then a month by name or as Quakers numbered it, then the day among the numbers that are left. Two candidates for a
part, or a day that the month lacks, leave that part out.
"""

import calendar
import re
from functools import lru_cache, partial
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from kgplugin.languages import ROMAN_MONTHS, classed, listed, numbered, plain

FIRST_YEAR, LAST_YEAR = 1000, 2100
NEW_STYLE = 1752
"""Before this, the English year began on 25 March, and Quakers counted March as the first month."""
LONGEST = 80
"""Characters. Anything longer is not one date."""
_ROMAN = "|".join(ROMAN_MONTHS)
NUMERIC = re.compile(rf"(?<!\d)(\d\d?)(?: ?([-/.]) ?(\d\d?) ?\2 ?|[-/. ]+({_ROMAN})[-/. ]+)(\d{{4}})(?!\d)")

_DIGITS = str.maketrans("ilo|!sz", "1101152")
_SIGNS = {"±": "about", "~": "about", "<": "before", ">": "after", "?": "probably"}
_LOST_DIGIT = re.compile(r"\b[1-3](?:[-–—_]+|\[\?\])(?=,)")
_TOKEN = re.compile(r"[a-z0-9|!]+")
_ISO = re.compile(r"(\d{4})-(\d\d)(?:-(\d\d))?")
_RAISED_DIGITS = re.compile("[⁰¹²³⁴-⁹]+")
_SPLIT_YEAR = re.compile(r"(?<!\d)(1[5-9]\d[ -]\d|1 [5-9]\d\d|(?<=[a-z\d][ ,.])[ ,.]*1[5-9][ -]\d\d)\W*$")
_SECOND_YEAR = re.compile(r"(?<!\d)(\d{4}) ?(/|[-–—]+|[ ,(\[]+[a-z]+ ) ?(\d{1,2}|\d{4})\b(?!\W*[a-z]{3}| mo| ?[-/.]\d)")


class Date(NamedTuple):
    year: int
    month: int | None = None
    day: int | None = None
    qualifier: str = ""
    """Empty, or "about", "before", "after", "between" or "probably"."""
    until: int | None = None
    """For "between", the last year; `year` is the first."""
    dual: bool = False
    """Printed in Old Style, as in 1743/4. `year` is the later one, as we count."""

    @property
    def precision(self) -> int:
        """How many of year, month and day are certain."""
        return 0 if self.until else 3 if self.day else 2 if self.month else 1

    def iso(self, precision: int = 3) -> str:
        return f"{self.year}-{self.month or 0:02}-{self.day or 0:02}"[: 1 + 3 * max(1, min(precision, self.precision))]

    def agrees(self, other: "Date") -> bool:
        """Whether both are the same at the precision that they share."""
        shared = max(1, min(self.precision, other.precision))
        return self[:shared] == other[:shared]


@lru_cache(maxsize=1 << 16)
def parse_date(printed: str, day_first: bool = False, from_march: bool | None = False) -> Date | None:
    """None if no year can be read.

    `day_first` settles 3/4/1850, which otherwise gives only its year. `from_march` says whether a month that is only a
    numeral is counted as Quakers did before 1752; None if that is not known.
    """
    if len(printed) > LONGEST:
        return None
    text = " ".join(plain(_RAISED_DIGITS.sub(" ", printed)).split())
    if (
        (iso := _ISO.fullmatch(text))
        and (iso[3] or 1 <= int(iso[2]) <= 12)
        and (iso[3] or _later(*iso.group(1, 2)) is None)
    ):
        return _checked(int(iso[1]), int(iso[2]), int(iso[3] or 0), "")
    if re.search(r"\d{3}0['’]s", text):
        return None  # a decade, or a century
    text = _LOST_DIGIT.sub(" ", text)
    if "(" not in text and "[" not in text:
        text = re.sub(r"\b\d[)\]]", " ", text)  # a day whose second digit was misread
    text = NUMERIC.sub(numeric := partial(_numeric, day_first=day_first, from_march=from_march), text)
    text = NUMERIC.sub(numeric, _TOKEN.sub(lambda token: _mended(token[0]), _with_months_spelt(text)))
    if age := next((token for token in _TOKEN.finditer(text) if token[0] in listed("event", "aged")), None):
        text = text[: age.start()]
    qualifier = _qualifier(text)
    if not re.search(r"\d{4}", text):
        text = _SPLIT_YEAR.sub(lambda year: _rejoined(year, text), text)
    slash = dual = False
    for pair in _SECOND_YEAR.finditer(text):
        is_choice = pair[2].strip(" ,([") in listed("link", "or")
        if (is_choice or pair[2][0] in "/-–—") and (later := _later(pair[1], pair[3])):
            text, slash, dual = (
                f"{text[: pair.start()]}{pair[1]} {later}{text[pair.end() :]}",
                pair[2] == "/",
                not is_choice,
            )
            break
    return _from_tokens(_TOKEN.findall(text), qualifier, slash, dual)


def _with_months_spelt(text: str) -> str:
    """`7ber` and `Xbre` name a month by its place in the Roman year. `7m` and `8 (7) 1650` number it as Quakers did."""

    def named(month: re.Match[str]) -> str:
        number = ROMAN_MONTHS.get(month[1]) or int(month[1])
        return _month_name(number + 2) if month[2] in listed("dates", "numeral_month") else month[0]

    text = re.sub(r"\b([789]|10|viii?|viiii|i?x)[ .\-'’^]?(b[a-z]{1,3})\b", named, text)
    text = re.sub(r"(?<=\d) ?\((\d\d?)\)(?=,? ?1[67])|\b(\d\d?)m\b", r" \1\2 mo ", text)
    return re.sub(rf"\b({'|'.join(numbered('dates', 'tens'))})[- ]([a-z]+)", _compound, text)


def _compound(words: re.Match[str]) -> str:
    """As in "twenty-first"."""
    units = numbered("dates", "ordinals").get(words[2])
    return str(numbered("dates", "tens")[words[1]] + units) if units else words[0]


def _numeric(date: re.Match[str], day_first: bool, from_march: bool | None) -> str:
    """The day and month of `3. 4. 1750` or `6 iv 1725` in words, or nothing if they are not certain."""
    day, month, year = int(date[1]), ROMAN_MONTHS.get(date[3] or date[4]) or int(date[3]), date[5]
    is_roman = not (date[3] or date[4]).isdigit()
    readings = {(month, day)} | (set() if day_first or is_roman else {(day, month)})
    if len(possible := [reading for reading in readings if 1 <= reading[0] <= 12]) != 1:
        return year
    month, day = possible[0]
    if int(year) < NEW_STYLE and from_march:
        return f"{day} {month} mo {year}"
    # In English, Quakers and others have both written the month in Roman numerals.
    is_doubtful = int(year) < NEW_STYLE and (from_march is None or (is_roman and not day_first))
    return year if is_doubtful else f"{day} {_month_name(month)} {year}"


def _month_name(month: int) -> str:
    return max((name for name, number in numbered("dates", "months").items() if number == month), key=len)


def _qualifier(text: str) -> str:
    words, qualifiers = _TOKEN.findall(text), classed("dates", "qualifiers")
    qualifier = next((qualifiers[word] for word in words if word in qualifiers), "")
    if not listed("link", "negation").isdisjoint(words):
        return {"before": "after", "after": "before"}.get(qualifier, "about")
    return qualifier or next((meaning for sign, meaning in _SIGNS.items() if sign in text), "")


def _from_tokens(tokens: list[str], qualifier: str, slash: bool, paired: bool) -> Date | None:
    years = sorted({int(token) for token in tokens if len(token) == 4 and token.isdigit()})
    if not years or years[0] < FIRST_YEAR or years[-1] > LAST_YEAR:
        return None
    ordinals, months, numbers, days = numbered("dates", "ordinals"), set[int](), set[int](), []
    for earlier, token, following in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        number = int(token) if token.isdigit() else ordinals.get(token)
        if number is None:
            months |= _months(token)
        elif following in listed("dates", "numbered_month"):
            numbers.add(number)
        elif len(token) != 4 or not token.isdigit():
            # "1st Sunday in May" and "twenty-first of May" are not the first of May.
            days.append(0 if _is_strange(following) or (token in ordinals and _is_strange(earlier)) else number)
    day, year = days[0] if len(days) == 1 else 0, years[0]
    months |= {(number + 1) % 12 + 1 if year < NEW_STYLE and 1 <= number <= 12 else number for number in numbers}
    month = months.pop() if len(months) == 1 and 1 <= min(months) <= 12 else 0
    dual = paired and years == [year, year + 1]
    if numbers and 1 <= month <= 2 and year < NEW_STYLE and len(years) == 1:
        years, dual = [year, year + 1], True
    if dual and year <= NEW_STYLE and (1 <= month <= 3 or (slash and not month)):
        return _checked(year + 1, month, day, qualifier, dual=True)
    if len(years) > 1:
        return Date(year, qualifier="between", until=years[-1])
    return _checked(year, month, day, "" if qualifier == "between" else qualifier)


def _checked(year: int, month: int, day: int, qualifier: str, dual: bool = False) -> Date | None:
    if not FIRST_YEAR <= year <= LAST_YEAR:
        return None
    if not 1 <= month <= 12:
        return Date(year, None, None, qualifier, dual=dual)
    return Date(year, month, day if 1 <= day <= calendar.monthrange(year, month)[1] else None, qualifier, dual=dual)


def _later(year: str, ending: str) -> int | None:
    """The year that `1743/4` or `1799-00` goes on to."""
    later = int(year[: 4 - len(ending)] + ending)
    if later < int(year) and str(int(year) + 1).endswith(ending):
        return int(year) + 1
    return later if later > int(year) else None


def _rejoined(year: re.Match[str], text: str) -> str:
    """A year that OCR cut in two. In `June 18 44` the 18 may be the day, unless there is another."""
    halves = re.findall(r"\d+", year[1])
    doubtful = len(halves[0]) == 2 and not re.search(r"\d", text[: year.start()])
    return year[0] if doubtful else " " + "".join(halves)


def _mended(token: str) -> str:
    """A number without its ending (`3d`) and with the digits that OCR took for letters (`i8o2`), or else the word."""
    if token.isdigit() or token in numbered("dates", "months"):
        return token
    if (ended := re.fullmatch(r"(\d\d?)([a-z]+)", token)) and ended[2] in listed("dates", "endings"):
        return ended[1]
    digits = token.translate(_DIGITS)
    if digits.isdigit() and (sum(map(str.isdigit, token)) * 2 >= len(token) or set(token) <= set("il")):
        return digits if len(token) == 4 or not set(token) & set("sz") else token
    return (
        " ".join(re.findall(r"\d+|\D+", token))
        if re.fullmatch(r"\d*[a-z]+\d*", token) and _parts_known(token)
        else token
    )


def _parts_known(token: str) -> bool:
    """Whether the letters of `Jan12`, `c1750` or `3mo` are a word of dates, so that a space was lost."""
    return _is_known(token.strip("0123456789"))


def _is_known(word: str) -> bool:
    tables = (numbered("dates", "months"), numbered("dates", "ordinals"), classed("dates", "qualifiers"))
    lists = listed("dates", "fillers"), listed("dates", "numbered_month"), listed("link", "negation")
    return any(word in known for known in tables) or any(word in known for known in lists)


def _is_strange(word: str) -> bool:
    return len(word) > 3 and word.isalpha() and not _is_known(word) and not _months(word)


@lru_cache(maxsize=4096)
def _months(word: str) -> frozenset[int]:
    """The months that a word may name, allowing for a letter that OCR misread, or two in a long name."""
    months = numbered("dates", "months")
    if word in months:
        return frozenset([months[word]])
    if len(word) < 3 or _is_known(word):
        return frozenset()
    distances = {name: Levenshtein.distance(word, name) for name in months}
    least = min(distances.values())
    return frozenset(months[name] for name in months if distances[name] == least <= 1 + (len(word) >= 6))
