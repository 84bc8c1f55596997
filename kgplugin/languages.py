"""The words of each language, for the list reader and the facts alike. docs/languages.md gives the format."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from kgplugin.errors import InputError
from kgplugin.resources import ONTOLOGIES

_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
ROMAN_MONTHS = {numeral: month for month, numeral in enumerate(_NUMERALS, 1)} | {"viiii": 9}

_CLASSES = {
    "months": ("month_name",),
    "numbered_month": ("month",),
    "ordinals": ("ordinal",),
    "qualifiers": ("qualifier", "hedge"),
    "articles": ("the",),
    "given": ("man", "woman"),
    "particles": ("particle",),
    "suffixes": ("suffix", "honorific"),
    "titles": ("title",),
}
"""The reader's classes that count under each key."""
READER_ONLY = "other"
"""The part of a class that says nothing certain, such as the first name Francis."""


class Words(NamedTuple):
    """One entry of a language's file: under `[table]`, `name.part = "words"`, or `name = "words"` with no part."""

    table: str
    name: str
    part: str
    words: list[str]


def plain(text: str) -> str:
    """In lower case and without accents."""
    if text.isascii():
        return text.lower()
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char)).lower()


@cache
def vocabularies() -> dict[str, list[Words]]:
    """Each language's entries in the order of its file, English first."""
    paths = sorted((ONTOLOGIES / "languages").glob("*.toml"), key=lambda path: (path.stem != "en", path.stem))
    found = {}
    for path in paths:
        try:
            found[path.stem] = list(_entries(path, tomllib.loads(path.read_text("utf-8-sig"))))
        except (tomllib.TOMLDecodeError, UnicodeError) as error:
            raise InputError(f"{path}: not TOML in UTF-8: {error}") from error
    return found


def _entries(path: Path, value: Any, keys: tuple[str, ...] = ()) -> Iterator[Words]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _entries(path, inner, (*keys, key))
    elif isinstance(value, str) and len(keys) in (2, 3):
        yield Words(keys[0], keys[1], "".join(keys[2:]), value.split())
    else:
        raise InputError(f'{path}: {".".join(keys)}: write name = "word word" or name.part = "word word" in a table')


def _words(table: str, key: str) -> Iterator[tuple[str, str]]:
    """Each word of an entry with its part, in all languages at once, since a value does not say which it is in."""
    for entries in vocabularies().values():
        for entry in entries:
            if entry.part != READER_ONLY and (
                (entry.table, entry.name) == (table, key) or entry.name in _CLASSES.get(key, ())
            ):
                yield from ((plain(word), entry.part) for word in entry.words)


@cache
def listed(table: str, key: str) -> frozenset[str]:
    return frozenset(word for word, _ in _words(table, key))


@cache
def classed(table: str, key: str) -> dict[str, str]:
    """The part of each word that has one. Where languages disagree, the first has its way."""
    return {word: part for word, part in reversed([*_words(table, key)]) if part}


@cache
def numbered(table: str, key: str) -> dict[str, int]:
    """The part of each word whose part is a number."""
    return {word: int(part) for word, part in classed(table, key).items() if part.isdecimal()}


@cache
def cues(*classes: str) -> frozenset[str]:
    """The words of some of the reader's classes or tables, in all languages."""
    entries = (entry for language in vocabularies().values() for entry in language)
    return frozenset(plain(word) for entry in entries if {entry.table, entry.name} & {*classes} for word in entry.words)


def language_of(text: str) -> str:
    """The language with the most cue words in some samples of the text."""
    step = max(600, len(text) // 12)
    sample = " ".join(text[at : at + 600] for at in range(0, len(text), step))
    words = [word.lower() for word in re.findall(r"\w+|[*†](?= ?\d\d?[-. ])", sample) if word[1:] or not word.isupper()]
    return max(vocabularies(), key=lambda language: sum(map(_distinctive_words(language).__contains__, words)))


@cache
def _distinctive_words(language: str) -> frozenset[str]:
    entries = (entry for entry in vocabularies()[language] if entry.table not in ("given", "dates", "names"))
    return frozenset(word for entry in entries for word in entry.words)
