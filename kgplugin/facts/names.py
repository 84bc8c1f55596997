"""A printed name split into its parts, the sex that it shows, and the keys by which it is compared."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from kgplugin.facts.comparison.names import ALIKE_NAME, compare_given
from kgplugin.languages import classed, listed, plain

MALE, FEMALE = "Male", "Female"
NO_NAME = "N.N."
"""What the family shape calls someone whose name is not printed."""
LONGEST = 200
"""Characters. Anything longer is not one name, and is not split."""

_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_ORDINAL = re.compile(r"[2-9](?:d|nd|rd|th)\b\.?")
_WORD = re.compile(
    rf"(?<!\w){_ORDINAL.pattern}|" r"[^\W\d_]\.|'t\b|[^\W\d_](?:[^\s,.;_()\[\]\"“”]*[^\W\d_])?\.?|[-–—]{2,}|—"
)


class Name(NamedTuple):
    title: str = ""
    given: str = ""
    surname: str = ""
    """At birth, where the name shows both."""
    suffix: str = ""
    married: str = ""
    """The last part of `Sarah (Stephens) Wallace`."""


@lru_cache(maxsize=1 << 16)
def split_name(printed: str, has_surname: bool = True) -> Name:
    """Many books print a child's given names alone: say so, and the last word is not taken for a surname."""
    if len(printed) > LONGEST:
        return Name()
    maiden = None
    if not printed.replace(" ", "").isalpha() or not printed.isascii() or _maiden_name().search(printed):
        printed, maiden, has_surname = _in_order(printed, has_surname)
    titles, words, suffixes = _trimmed(_WORD.findall(printed))
    cut = len(words)
    if words and has_surname and _may_be_surname(words[-1]):
        if len(words) > 1 or (titles and not sex_of_given(words[0])):
            cut -= 1
        while 1 < cut < len(words) and _is_particle(words[cut - 1]):
            cut -= 1
    given = " ".join(word for word in words[:cut] if word[0] not in "-–—")
    last = " ".join(words[cut:]).rstrip(".")
    return Name(" ".join(titles), given, maiden or last, " ".join(suffixes), last if maiden else "")


def _trimmed(words: list[str]) -> tuple[list[str], list[str], list[str]]:
    """The titles, the name itself and the suffixes, without the prose that may stand round them."""
    titles: list[str] = []
    suffixes: list[str] = []
    while len(words) > 1 and _is_prose(words[0]) and not _is_title(words) and not "".join(words).islower():
        del words[0]  # the Widow Ash
    while _is_title(words):
        titles.append(words.pop(0))
    while len(words) > 1 and _is_suffix(words[-1]):
        suffixes.insert(0, words.pop())
    for at, word in enumerate(words[2:], 2):
        if _is_prose(word) and words[at - 1][0].isupper() and (at == len(words) - 1 or not _is_particle(word)):
            words = words[:at]  # Amos Ash of Hull, Ann Ash widow
            break
    for count in (1, 2):  # after a whole name, "I." and "M. D." are no initials
        if len(words) >= count + 2 and word_key("".join(words[-count:])) in listed("names", "lettered"):
            last = words[-count - 1]
            if len(word_key(last)) > 2 and not sex_of_given(last):
                words, suffixes = words[:-count], words[-count:] + suffixes
    return titles, words, suffixes


def _is_prose(word: str) -> bool:
    return word.islower() and word_key(word) not in listed("names", "particles") and not sex_of_given(word)


def _is_particle(word: str) -> bool:
    """`van`, `St.`, and a short word in lower case such as `gen`, unless it joins two things."""
    key = word_key(word)
    if key in listed("names", "particles"):
        return word[-1] != "." or len(key) > 1
    return (
        word.islower() and len(key) <= 3 and not any(key in listed("link", link) for link in ("or", "of", "the", "and"))
    )


def _is_suffix(word: str) -> bool:
    return word_key(word) in classed("names", "suffixes") or bool(_ORDINAL.fullmatch(word))


def _is_title(words: list[str]) -> bool:
    """Whether the first word is one. Alone, `Major` or `Squire` may be a boy's name, but no girl is named `Widow`."""
    sex = classed("names", "titles").get(word_key(words[0])) if words else None
    return sex == FEMALE or (sex is not None and len(words) > 1)


def _may_be_surname(word: str) -> bool:
    """`John W.`, `John Wm.` and `Rev. Miner-G.` have none."""
    key = word_key(word.rpartition("-")[2])
    return len(key) > 1 and not (word.endswith(".") and key in classed("names", "forms"))


def shown_name(name: str | None, surname: str | None) -> str:
    """A child is often printed with no surname. One that was inferred is given in brackets."""
    name = name or "Unnamed"
    return f"{name} [{surname}]" if surname and surname.casefold() not in name.casefold() else name


def maiden_name_in(printed: str) -> str | None:
    """What a bracket holds, if that can be a woman's surname and not another form of her first name."""
    bracket = _BRACKETED.search(printed)
    if not bracket or not bracket[1][:1].isupper() or not printed[: bracket.start()].strip(" ,"):
        return None
    before, inside = split_name(printed[: bracket.start()], has_surname=False), split_name(f"A {bracket[1]}")
    sex, as_given = sex_of(before), sex_of_given(inside.surname)
    if inside.given != "A" or sex == MALE or as_given == FEMALE or (as_given and not sex):
        return None
    return None if compare_given(given_key(before.given), given_key(inside.surname)) >= ALIKE_NAME else inside.surname


@cache
def _maiden_name() -> re.Pattern[str]:
    words = "|".join(word.replace("e", "[eé]") for word in listed("names", "maiden"))
    return re.compile(rf"(?<=[^ ,(])[ ,(]+(?:{words})\.? ([^(),]+)\)?", re.IGNORECASE)


def _in_order(printed: str, has_surname: bool) -> tuple[str, str | None, bool]:
    """Given names first and no brackets; the maiden name; and whether what is left ends in a surname."""
    maiden = None
    if born := _maiden_name().search(printed):
        printed, maiden = f"{printed[: born.start()]} {printed[born.end() :]}", born[1].strip(" .")
        if sex_of_given(printed.split()[-1]) == FEMALE:  # Mary Ann née Holt
            return printed, maiden, False
    elif (bracket := _BRACKETED.search(printed)) and _WORD.search(printed, bracket.end()):
        maiden = maiden_name_in(printed)
    printed = _BRACKETED.sub(" ", re.sub(r"[\"“][^\"”]*[\"”]", " ", printed))
    before, _, rest = printed.partition(",")
    words, after_comma = _WORD.findall(before), _WORD.findall(rest)
    if words and after_comma and not _is_suffix(after_comma[0]) and not maiden:
        if all(word_key(word) in listed("names", "particles") for word in words[:-1]):
            given, _, suffix = rest.partition(",")
            return f"{given} {before} {suffix}", None, True
        if all(word.endswith(".") for word in after_comma) and not split_name(printed.replace(",", " ")).suffix:
            printed = before  # Amos Ash, Ph. D.
    return printed, maiden, has_surname or bool(maiden)


@lru_cache(maxsize=1 << 16)
def word_key(word: str) -> str:
    """A word or a surname without case, accents, spaces and punctuation."""
    return re.sub(r"[\W\d_]", "", plain(word))


@lru_cache(maxsize=1 << 16)
def given_key(given: str) -> tuple[str, ...]:
    """The given names for comparison, each in its standard form: `Wm.-H.` gives `("william", "h")`."""
    forms = classed("names", "forms")
    return tuple(forms.get(word, word) for word in map(word_key, re.split(r"[-–— .]+", given)) if word)


def sex_of(name: Name) -> str | None:
    """By title, maiden name, first given name or suffix. None unless it leaves no real doubt."""
    titles = {classed("names", "titles").get(word_key(word)) for word in name.title.split()}
    if FEMALE in titles or name.married:
        return FEMALE
    given = sex_of_given(name.given.partition(" ")[0])
    if MALE in titles:
        return None if given == FEMALE else MALE
    suffixes = (classed("names", "suffixes").get(word_key(word)) for word in name.suffix.split())
    return given or next((sex for sex in suffixes if sex in (MALE, FEMALE)), None)


@lru_cache(maxsize=1 << 16)
def sex_of_given(word: str) -> str | None:
    first, known = word_key(word.partition("-")[0]), classed("names", "given")
    return known.get(first) or known.get(classed("names", "forms").get(first, ""))
