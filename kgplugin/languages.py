"""The words of each language, for the list reader and the facts alike. docs/languages.md gives the format."""

import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from kgplugin.errors import InputError
from kgplugin.resources import ONTOLOGIES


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
