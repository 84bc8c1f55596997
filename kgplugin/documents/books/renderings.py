"""Tell whether one rendering holds all of another, such as a book's hOCR and its plain text.

Names only nominate; the words decide. A text is cut into passages, and a passage is found in another text if enough of
its runs of three words are. Files that are named alike, or are of two formats, may differ in a few passages, as two
engines' readings do. Others must agree in every passage. Pictures have no words until OCR, so they go by their names
and numbers of pages.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from itertools import pairwise, zip_longest
from pathlib import Path

from kgplugin.documents import limits
from kgplugin.documents.books.names import Name, preference
from kgplugin.documents.cleaning import clean
from kgplugin.documents.files import File
from kgplugin.documents.formats import KNOWN
from kgplugin.documents.plain import decode
from kgplugin.errors import InputError

PASSAGE = 24
"""Words."""
FOUND, FOUND_UNNAMED = 0.3, 0.6
"""The share of a passage's runs that must be in the other text, if the files are named alike and if they are not."""
MISREAD = 0.2
"""The share of passages that OCR may have spoilt."""
SURPLUS, SURPLUS_IF_FOUND = 1.01, 1.04
"""A text is the fuller one from this ratio of letters; or from that, if all of its passages seem to be in the other."""
FREQUENT = 0.01
"""A word with this share of a text, such as a surname, is in every rendering of it."""
SPELT_ALIKE = 65
"""Per cent."""
WORDS_A_PAGE = 10
"""A text with fewer for each page of a scan is a note about it."""
BLANK_LEAVES = 0.1
"""The share of a scan, such as covers and colour cards, that its text may lack."""
PICTURES = 10
"""A PDF that starts with this many pages without text is a scan."""

PageFile = tuple[File, str]
"""A file and its format."""


@dataclass
class Content:
    words: list[str] = field(default_factory=list)
    pages: int = 0
    images: set[str] = field(default_factory=set)
    """The stems of the page images that the files name."""
    damaged: bool = False


@dataclass(eq=False)
class Rendering:
    """A book in one file, or in a file for each page."""

    files: dict[Name, PageFile]

    @property
    def first(self) -> PageFile:
        return next(iter(self.files.values()))

    @property
    def name(self) -> Name:
        return next(iter(self.files))

    @property
    def format(self) -> str:
        return self.first[1]

    @cached_property
    def _numbers(self) -> set[tuple[object, ...]]:
        return {(name.folder, *map(int, re.findall(r"\d{1,18}", name.stem))) for name in self.files}

    @cached_property
    def _letters(self) -> int:
        return sum(map(len, self.content.words))

    @cached_property
    def content(self) -> Content:
        content = Content()
        try:
            for file, format in self.files.values():
                for text in _texts(file, format, content):
                    content.words += re.findall(r"[^\W_]+", clean(text).casefold())
                file.forget()
        except (InputError, ValueError, OverflowError):
            return Content(damaged=True)
        return content

    @cached_property
    def _runs(self) -> set[int]:
        return set(_runs(self.content.words))

    def holds(self, other: "Rendering") -> bool:
        """Whether nothing is lost if this one is read and the other is not."""
        ours, theirs, named_alike = self.content, other.content, self._is_named_like(other)
        if ours.damaged or theirs.damaged:
            return bool(ours.words) and other.files.keys() <= self.files.keys()
        if not theirs.words:
            return self._holds_pictures(other, named_alike)
        if not ours.words:
            return False
        if other.name.in_workspace and other.files.keys() <= self.files.keys():
            return True
        if self._lacks_a_frequent_word(other):
            return False
        passages = len(theirs.words) / PASSAGE
        if named_alike and passages < 2:
            return _is_like(" ".join(theirs.words), " ".join(ours.words))
        missing = self._missing(other, FOUND if named_alike else FOUND_UNNAMED)
        if not named_alike and (self.format == other.format or passages < 2):
            return passages > 0.25 and not missing and other._letters <= self._letters
        surplus = SURPLUS if missing else SURPLUS_IF_FOUND
        return missing <= MISREAD * passages and other._letters < surplus * self._letters

    def _is_named_like(self, other: "Rendering") -> bool:
        """The same names, pages with the same numbers, or pages that are named after the book."""
        if {name.unversioned for name in other.files} <= {name.unversioned for name in self.files}:
            return True
        if self.format != other.format and len(self.files) > 1 and self._numbers == other._numbers:
            return True
        if len(other.files) > 1 or other.format == "image":
            return all(any(book in self.files for book in name.shortened) for name in other.files)
        return len(self.files) > 1 and other.name in self.name.shortened

    def _missing(self, other: "Rendering", share: float) -> int:
        """How many of the other's passages are not in this text."""
        found = [run in self._runs for run in _runs(other.content.words)]
        starts = [*range(0, len(found) - PASSAGE, PASSAGE), max(0, len(found) - PASSAGE)]
        return sum(sum(found[at : at + PASSAGE]) < share * min(PASSAGE, len(found)) for at in starts)

    def _lacks_a_frequent_word(self, other: "Rendering") -> bool:
        from rapidfuzz import fuzz, process

        vocabulary, least = set(self.content.words), max(2, FREQUENT * len(other.content.words))
        frequent = (word for word, count in Counter(other.content.words).items() if count >= least and len(word) > 3)
        return any(
            word not in vocabulary
            and not process.extractOne(word, vocabulary, scorer=fuzz.ratio, score_cutoff=SPELT_ALIKE)
            for word in frequent
        )

    def _holds_pictures(self, other: "Rendering", named_alike: bool) -> bool:
        ours, theirs = self.content, other.content
        if not ours.words:
            return (other.files.keys() <= self.files.keys() and ours.pages >= theirs.pages) or self._has_bytes_of(other)
        if all(file.stem in ours.images for file, _ in other.files.values()):
            return True
        pages = len(ours.words) / WORDS_A_PAGE if self.format == "text" and ours.pages == 1 else ours.pages
        return named_alike and pages >= (1 - BLANK_LEAVES) * theirs.pages

    def _has_bytes_of(self, other: "Rendering") -> bool:
        def same(one: File, two: File) -> bool:
            return one.size == two.size and all(a == b for a, b in zip_longest(one.chunks(), two.chunks()))

        return all(any(same(ours, theirs) for ours, _ in self.files.values()) for theirs, _ in other.files.values())


def rank(page: PageFile) -> tuple[int, ...]:
    """The best rendering has the lowest: corrected, in the richest format, and the largest if it is an image."""
    file, format = page
    size = -file.size if format == "image" else len(file.place.name)
    return format == "image", preference(file), KNOWN.index(format), size


def _texts(file: File, format: str, content: Content) -> Iterator[str]:
    """The text of each page, without OCR. The pages are counted, and their images noted, in `content`."""
    if format == "text":
        text = decode(file.read(limits.TEXT), str(file))
        content.pages += text.rstrip().count("\f") + 1
        yield text
    elif format == "image" and "tif" not in file.place.suffix.lower():
        content.pages += 1
    else:
        from kgplugin.documents.sheets import Sheet

        pictures = 0
        for leaf in import_module(f"kgplugin.documents.formats.{format}").leaves(file):
            content.pages += 1
            if format == "image" or (pictures >= PICTURES and not content.words):
                continue
            if isinstance(sheet := leaf(), Sheet):
                sheet.respell()
                content.images.add(File(Path(re.split(r"[/\\]", sheet.image or "")[-1])).stem)
                yield "\n".join(" ".join(sheet.words[a:b]) for a, b in pairwise([*sheet.starts, len(sheet.words)]))
            else:
                pictures += 1


def _runs(words: list[str]) -> Iterator[int]:
    return map(hash, zip(words, words[1:], words[2:], strict=False))


def _is_like(short: str, text: str) -> bool:
    """For a text that is too short to have passages."""
    from rapidfuzz import fuzz

    return len(short) < 1.2 * len(text) and fuzz.partial_ratio(short, text) >= 85
