"""Show the reader an unusual value as a usual one of the same length, so that it is read whole.

    b. 6mo 21da 1761         b. 4 May    1761
    b. either 1816 or 1819   b. 4 May          1819
    Jane Dane, née Holt      Jane Dane  von Holt
    17½ Rose                 17a Rose

Offsets do not move, so each field still cites what is printed, and the facts are parsed from that.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from kgplugin.languages import ROMAN_MONTHS, cues, listed, numbered, plain, vocabularies

_YEAR = r"(?:1\d{3}|20\d\d)(?:/\d{1,4})?(?!\d)"
_GAP = r"[\s,.\-/]{0,6}"
_FRACTION = re.compile(r"(?<=\d) ?[½¼¾]|(?<=\d) 1/2(?![\d/])")
_WHOLE_NAME = re.compile(r"((?:[^\W\da-z_]\w+\.?[\s-]+){1,4})(?:[a-z]{2,3} )*\w+[\s,(]*$")
_REACH = 70
"""Characters of a date on each side of the sign that it is unusual."""


def respelled(text: str, language: str) -> str:
    lower = text.replace("İ", "i").lower()  # the one letter that would become two
    changes = [*_dates(text, lower, language), *_maiden_names(text, lower, language), *_fractions(text)]
    pieces, at = [], 0
    for start, end, usual in sorted(changes):
        if start >= at:
            pieces += [text[at:start], usual]
            at = end
    return "".join([*pieces, text[at:]])


def _any(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted({*words}, key=lambda word: (-len(word), word)))) or '(?!)'})"


def _words(language: str, *classes: str) -> list[str]:
    """As the language's file spells them."""
    return [word for entry in vocabularies()[language] if entry.name in classes for word in entry.words]


def _signs_of_dates(language: str) -> list[str]:
    """What shows that an unusual date is near: a numbered month, a Roman one, a word for "or" or a question mark."""
    roman = "|".join(rf"(?<=\W{numeral}{gap}1)" for numeral in ROMAN_MONTHS for gap in (r"\W", r"\. "))
    return [
        rf"{_any(listed('dates', 'numbered_month'))}(?![^\W\d])",
        r"m(?<=\dm)",
        rf"1(?:(?<=[ivx]\W1)|(?<=[ivx]\. 1))(?:{roman})",
        r"\)(?<=\d\)),? ?1[67]",
        r"\?[)\]]",
        *(rf"{ending}(?<=[\dix .\-]{ending})\b" for ending in listed("dates", "numeral_month")),
        *(rf"{word}(?<=[\s(\[]{word}),?\s" for word in _words_for_or(language)),
    ]


def _words_for_or(language: str) -> set[str]:
    return {*_words(language, "or"), *_words("en", "or")}


def _unusual_month() -> str:
    """The pattern of a date whose month is numbered, as in "8th of 7th mo. 1720", "8 7ber 1720" or "8 vii 1720"."""
    ordinals = _any(word for word in _words("en", "ordinal", "ordinals") if not word.endswith("ly"))
    ordinal = rf"(?:{_any(numbered('dates', 'tens'))}[- ])?{ordinals}\b"
    number = rf"(?:(?:the|ye)\s+)?(?:\d\d?{_any(listed('dates', 'endings'))}?|{ordinal})"
    day, gap = rf"{number}(?:[.\s]*(?:day|da|d)\b)?(?![^\W_])", rf"{_GAP}(?:(?:of|in)\s+)?"
    quaker = rf"(?:{number}[\s.\-]*{_any(listed('dates', 'numbered_month'))}|\d\d?m)(?![^\W\d])\.?"
    named_too = r"(?:,?\s*(?:\((?:called\s+)?[a-z]+\.?\)|called\s+[a-z]+))?"
    month = rf"(?:{quaker}{named_too}|(?:[789]|10|viii?|viiii|i?x)[ .\-]?{_any(listed('dates', 'numeral_month'))}\b)"
    return "|".join(
        [  # "2m. 1780" is a second wedding
            rf"(?!\d\d?m\W+\d{{4}})(?:{day}{gap}{month}|{month}(?:{gap}{day})?){gap}{_YEAR}",
            rf"{_YEAR}{_GAP}{month}{_GAP}{day}(?!\s*(?:days|ds|\d))",
            rf"\d\d?[ .\-/]{{1,2}}{_any(ROMAN_MONTHS)}[ .\-/]{{1,2}}{_YEAR}",
            r"\d\d? ?\(\d\d?\),? ?1[67]\d\d(?:/\d\d?)?",
        ]
    )


@cache
def _unusual_date(language: str) -> re.Pattern[str]:
    """A choice between dates, or one date with a numbered month."""
    name = _any(word for code in (language, "en", "la") for word in _words(code, "month_name")) + r"\b\.?"
    day = r"\d\d?[a-z]{0,3}\b"
    part = rf"(?:(?:{day}{_GAP})?{name}(?:{_GAP}{day})?|{day})"
    whole = rf"(?:{_unusual_month()}|(?:{part}{_GAP}|\d\d?[-./] ?\d\d?[-./] ?)?{_YEAR})"
    linking, vague = _any(_words(language, "in", "on", "at")), _any(listed("dates", "qualifiers") | cues("hedge"))
    word_for_or = rf"{_any(_words_for_or(language))},?\s+"
    rival = rf"{word_for_or}(?:(?:{vague}|{linking})\.?\s+){{0,2}}"
    rival += rf"(?:{whole}|{part}(?![,.]\d|\s*{_any(cues('years', 'children'))}\b)|{vague}\b(?!\.?\s*\w))"
    rivals = rf"(?:,?\s+{rival}|\s*[(\[](?:{rival}\??|{_YEAR}\s?\?)[)\]]){{1,3}}"
    place = rf"\s+{linking}\s+(?-i:[A-Z]\w+)"
    first_place = rf"(?P<place>{place}(?=,?\s+{word_for_or}(?:\w+\W+){{0,3}}{_YEAR}))?"
    choices = [
        rf"{whole}(?:,\s+{_YEAR})*{first_place}{rivals}(?(place)(?:{place})?)",
        rf"{part}(?:,?\s+{word_for_or}{part}|\s*[(\[]{word_for_or}{part}[)\]]){_GAP}(?:{part}{_GAP})?{_YEAR}",
    ]
    choice = rf"(?:{_any(_words(language, 'either'))}\s+)?(?:{'|'.join(choices)})"
    return re.compile(rf"(?<![^\W_])(?:{choice}|{_unusual_month()})", re.IGNORECASE)


def _places(signs: Iterable[str], lower: str) -> list[int]:
    """One search for each pattern is much quicker than one for all, if each begins with a fixed letter."""
    return sorted({match.start() for sign in signs for match in re.finditer(sign, lower)})


def _dates(text: str, lower: str, language: str) -> Iterator[tuple[int, int, str]]:
    may = next((entry.words[0] for entry in vocabularies()[language] if entry[1:3] == ("month_name", "5")), "may")
    done = 0
    for at in _places(_signs_of_dates(language), lower):
        if at < done or not re.search(r"\d{4}", text[max(0, at - _REACH // 3) : at + _REACH // 2]):
            continue
        for date in _unusual_date(language).finditer(text, max(done, at - _REACH), at + _REACH):
            if done <= date.start() <= at < date.end() and not _is_an_age(text, date.start()):
                year, room = re.findall(r"\d{4}", date[0])[-1], len(date[0]) - 4
                day = f"4 {may.title()} " if room >= len(may) + 3 else ""
                yield *date.span(), (day or may.title()).ljust(room)[:room] + year
                done = date.end()


def _is_an_age(text: str, start: int) -> bool:
    """As in "aged 3 mo., 1850"."""
    words = re.findall(r"[^\W\d_]+", plain(text[max(0, start - 12) : start]))
    return bool(words) and words[-1] in cues("aged", "years")


def _maiden_words() -> set[str]:
    return {word for code in vocabularies() for word in _words(code, "maiden")} | listed("names", "maiden")


@cache
def _maiden_patterns(language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """A word for "née" with the name after it, and a word of birth with a place and a date after it."""
    name = rf"(?:{_any(listed('names', 'particles'))}\.? )*[^\W\da-z_][^\W\d_]+"
    linking = _any(_words(language, "on", "at", "in", "the", "qualifier"))
    dated = rf"(?:[ -]{name})*(?: \([^()]*\))?,?\s+(?:{linking}\.?\s+)?\d"
    return re.compile(rf"\b((?i:{_any(_maiden_words())}))\b\.?(?=\s+({name}))"), re.compile(rf"\s+{name}{dated}")


def _maiden_names(text: str, lower: str, language: str) -> Iterator[tuple[int, int, str]]:
    """The cue "geb." also means "born". It gives a place where a date follows, and in any book with that habit."""
    maiden, place_and_date = _maiden_patterns(language)
    last_name = re.compile(rf"(?<!\w)([^\W\da-z_]\w+)((?:, {_any(cues('widow'))}\.?)?(?:,?\s+|,?\s*\())$")
    births = {plain(word) for word in _words(language, "born")} - listed("names", "only_maiden")
    stems = {word[:3] for word in _maiden_words()}
    matches = [match for at in _places(stems, lower) if (match := maiden.match(text, at))]
    may_be_places = {match.start() for match in matches if plain(match[1]) in births}
    has_habit = any(place_and_date.match(text, match.end()) for match in matches if match.start() in may_be_places)
    for match in matches:
        name = last_name.search(text, max(0, match.start() - _REACH), match.start())
        if not name or plain(match[2]) in numbered("dates", "months"):
            continue
        if match.start() in may_be_places:
            following = re.findall(r"\w+|\*", plain(text[match.end(2) : match.end(2) + 12]))[:1]
            is_born_again = not (births | {"*"}).isdisjoint(following)
            is_a_place = has_habit or plain(match[2]) in cues("place") or not _is_a_wife(text, match.start())
            if is_a_place and not is_born_again:
                continue
        yield name.start(2), match.end(), re.sub(r"[^\s(]", " ", name[2]) + "von".ljust(len(match[0]))


def _is_a_wife(text: str, end: int) -> bool:
    """Whether the name that ends here has two words, and is not a man's."""
    name = _WHOLE_NAME.search(text, max(0, end - _REACH), end)
    given = plain(name[1]).split() if name else []
    return bool(given) and (cues("man").isdisjoint(given) or not cues("woman").isdisjoint(given))


def _fractions(text: str) -> Iterator[tuple[int, int, str]]:
    """As a letter after a house number."""
    for at in _places(("½", "¼", "¾", "1/2"), text):
        if fraction := _FRACTION.search(text, max(0, at - 1), at + 4):
            yield *fraction.span(), "a" * len(fraction[0])
