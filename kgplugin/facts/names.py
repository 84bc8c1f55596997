"""A printed name split into its parts, and names compared as a genealogist would."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from kgplugin.languages import classed, listed, plain

MALE, FEMALE = "Male", "Female"
SAME, ALIKE, INITIAL, DIFFERENT = 3, 2, 1, 0
"""How well two words agree: alike is an abbreviation, a pet name, another spelling or an OCR error."""
LONGEST = 200
"""Characters. Anything longer is not one name, and is not split."""

_RUN_TOGETHER = {"rn": "m", "tt": "n", "ri": "n", "cl": "d", "ii": "u", "vv": "w"}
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
        word.islower() and len(key) <= 3 and not any(key in listed("link", own) for own in ("or", "of", "the", "and"))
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


def maiden_name_in(printed: str) -> str | None:
    """What a bracket holds, if that can be a woman's surname and not another form of her first name."""
    bracket = _BRACKETED.search(printed)
    if not bracket or not bracket[1][:1].isupper() or not printed[: bracket.start()].strip(" ,"):
        return None
    before, inside = split_name(printed[: bracket.start()], has_surname=False), split_name(f"A {bracket[1]}")
    sex, as_given = sex_of(before), sex_of_given(inside.surname)
    if inside.given != "A" or sex == MALE or as_given == FEMALE or (as_given and not sex):
        return None
    return None if compare_given(given_key(before.given), given_key(inside.surname)) >= ALIKE else inside.surname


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


@lru_cache(maxsize=1 << 16)
def compare_words(one: str, other: str) -> int:
    """SAME, ALIKE, INITIAL or DIFFERENT, for words from `given_key` or `word_key`."""
    if one == other:
        return SAME if len(one) > 1 else INITIAL
    short, long = sorted((one, other), key=len)
    if len(short) <= 1:
        return INITIAL if short and long.startswith(short) else DIFFERENT
    known = classed("names", "given")
    if short in known and long in known and (known[short] != known[long] or short[0] != long[0]):
        return DIFFERENT  # Augustus and Augusta, Harry and Larry
    if len(short) >= 4 and long.startswith(short) and short not in known:
        return ALIKE
    if _outline(short) == _outline(long):
        return ALIKE
    allowed = 0 if len(long) < 4 else 1 if len(long) < 7 or (short in known and long in known) else 2
    return ALIKE if Levenshtein.distance(short, long, score_cutoff=allowed) <= allowed else DIFFERENT


@lru_cache(maxsize=1 << 16)
def _outline(word: str) -> str:
    """With the letters that OCR runs together or doubles made the same."""
    return re.sub(r"(.)\1", r"\1", re.sub("|".join(_RUN_TOGETHER), lambda pair: _RUN_TOGETHER[pair[0]], word))


@lru_cache(maxsize=1 << 16)
def compare_given(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    """The evidence that two lists of given names are one person's: 3 for one same name, below 0 if they differ."""
    if not one or not other:
        return 0
    first = compare_words(one[0], other[0])
    if first == DIFFERENT:
        short, long = sorted((one, other), key=len)
        shared = sum(len(word) > 1 and any(compare_words(word, own) >= ALIKE for own in long) for word in short)
        return 0.5 if shared == len(short) else -1 if shared else -5  # known by a second name, or one was changed
    score = float(first)
    short, long = sorted((one[1:], other[1:]), key=len)
    for word in short:
        score += {SAME: 2, ALIKE: 1.5, INITIAL: 1, DIFFERENT: -2}[max(compare_words(word, own) for own in long)]
    return score
