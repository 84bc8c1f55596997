"""Clean a span's text into a value: join broken words, and drop line breaks, ligatures and running heads."""

import re

from kgplugin.documents.folios import is_folio, is_running_head

LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "ĳ": "ij", "Ĳ": "IJ"}
UNSEEN = "\u200b\u2060\ufeff\u200e\u200f"
HYPHENS = "-\u2010\u2011\xad¬⸗⹀"
"""What a word is broken with. Fraktur has the double hyphen, and ABBYY and Transkribus write the not sign."""
FURNITURE_LINES = 2
"""The most lines of furniture on each side of a page break."""

_SPELLING = str.maketrans(LIGATURES | dict.fromkeys(UNSEEN + "\xad", "") | dict.fromkeys("\u2010\u2011⸗⹀", "-"))
_BREAK = re.compile(rf"(?<![^\W_])([^\W_]*)(?<=\S)([{HYPHENS}=])[^\S\n]*\n\s*(?=([^\W_]+)(.?))")
_JOINTS = frozenset("d de des du l la le les en sur sous aux in on upon of the van der den ten aan op".split())  # noqa: SIM905
"""Small words that stand between hyphens in a compound: Stoke-on-Trent."""


def clean(printed: str) -> str:
    """The value on one line, without line-end and soft hyphens, ligatures, odd spaces or a page break's furniture."""
    if "\f" in printed:
        printed = _without_furniture(printed)
    if "\n" in printed:
        printed = _BREAK.sub(_mend, printed)
    if not printed.isascii():
        printed = printed.translate(_SPELLING)
    return " ".join(printed.split())


def _mend(found: re.Match[str]) -> str:
    """Join a word that is broken over a line. A compound keeps its hyphen."""
    before, hyphen, after, then = found.groups()
    if hyphen == "\xad":
        return before
    one_word = before[-1:].isalpha() and (after[0].islower() or (len(before) > 1 and (before + after).isupper()))
    if hyphen == "=" and not one_word:  # OCR reads the double hyphen so, but it also stands for "married"
        return found[0]
    hyphenated = found.string[found.start() - 1 : found.start()] == "-"
    joint = (hyphenated and before in _JOINTS) or (after in _JOINTS and then in ("-", "'", "’"))
    return before if one_word and not joint else before + "-"


def _without_furniture(printed: str) -> str:
    """Drop page numbers and running heads at each page break, but never the value's first or last line."""
    pages = [page.strip().split("\n") for page in printed.strip().split("\f")]
    for index, lines in enumerate(pages):
        first, last = index == 0, index == len(pages) - 1
        for _ in range(FURNITURE_LINES):
            if not last and len(lines) > first and is_folio(lines[-1]):
                lines = "\n".join(lines[:-1]).rstrip().split("\n")
            if not first and len(lines) > last and is_running_head(lines[0], apart=lines[1:2] == [""]):
                lines = "\n".join(lines[1:]).lstrip().split("\n")
        pages[index] = lines
    return "\n".join(line for lines in pages for line in lines)
