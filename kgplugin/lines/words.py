"""The word and pattern lists: plain files that a user can replace."""

import re
from collections.abc import Iterator
from pathlib import Path

from kgplugin.documents import read_text
from kgplugin.errors import InputError
from kgplugin.languages import plain
from kgplugin.resources import ONTOLOGIES

DATA = ONTOLOGIES / "journal"


def words_of(line: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", plain(line))


def entries(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of a list with their numbers, less comments and empty lines."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            yield number, line.strip()


def bundled_words() -> dict[str, str]:
    """The words of all languages. Where they disagree, Portuguese has its way."""
    words = read_words()
    for path in sorted(DATA.glob("words-*.txt")):
        words |= {word: group for word, group in read_words(path).items() if word not in words}
    return words


def read_words(path: Path | None = None) -> dict[str, str]:
    """Each word, folded, with the name of its group. A word above every group is a group of its own."""
    groups: dict[str, str] = {}
    group = ""
    for _, line in entries(path or DATA / "words.txt"):
        if line.endswith(":"):
            group = line[:-1]
        else:
            for word in words_of(line):
                groups.setdefault(word, group or word)
    if not groups:
        raise InputError(f"{path}: the list has no words")
    return groups


def read_patterns(path: Path | None = None) -> list[re.Pattern[str]]:
    """One regular expression a line."""
    patterns = []
    for number, line in entries(path or DATA / "patterns.txt"):
        try:
            patterns.append(re.compile(line))
        except re.error as error:
            raise InputError(f"{path}, line {number}: not a regular expression: {error}") from error
    if not patterns:
        raise InputError(f"{path}: the list has no patterns")
    return patterns
