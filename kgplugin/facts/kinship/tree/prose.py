"""People who head a family in passages that the reader took for prose: a founder's life, "The children of X and Y"."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from kgplugin.facts.kinship.tree.words import CAPITALISED, MARK, any_of, known_first_names
from kgplugin.facts.names import word_key
from kgplugin.languages import cues
from kgplugin.records import Span

MOST_NAMES = 6
"""Kept from one passage."""
_WORD = re.compile(rf"(?<![^\W_]){CAPITALISED}")
_NEXT_WORD = re.compile(rf"(?:{MARK}|(?<=\b[A-Z])\.)?(?: {{1,2}}| ?\n *)(?:(?:van|de|der|von) ){{0,2}}({CAPITALISED})")
_OPENS_PARAGRAPH = re.compile(r"(?:\n\s*\n|\f|^)[\W\d_]*(?:[IVX]+\.[\W\d_]*)?(?:[A-Z][A-Za-z]{1,6}\.?\s+)?$")
_OPENS_LINE = re.compile(r"[.:)] *\n[\W\d_]*(?:[A-Z][A-Za-z]{1,6}\.?\s+)?$")
_NEW_PARAGRAPH = re.compile(r"\n(?:[ \t]*\n(?!\s*\n)|(?=[ (+]*\d+[.)] +[A-Z]|[A-Z]{4}))")
_MARKED = re.compile(r"[,.]?(?:\^|[¹²³⁴-⁹])")


class ProseName(NamedTuple):
    span: Span
    signs: tuple[str, ...]
    """What makes the name stand out."""


@cache
def _announcing() -> re.Pattern[str]:
    """The words before the name in "Children of the Rev. X", "FAMILY OF X" and "Uit het huwelijk van II. 5. X"."""
    filler = r"(?:[\W\d_]+(?:[a-z]{2,5}|[A-Z][a-zA-Z]{1,3}\.|[IVX]+))?"
    return re.compile(rf"{any_of('children', 'sons', 'offspring')}\s+{any_of('of', 'to')}{filler}[\W\d_]+$")


@cache
def _cue(*classes: str) -> re.Pattern[str]:
    return re.compile(any_of(*classes))


def names_in(
    text: str, passage: Span, first_names: frozenset[str] = frozenset(), only_announced: bool = False
) -> list[ProseName]:
    """The names that stand out most, in order."""
    if only_announced and not _cue("children", "sons", "offspring").search(text, *passage):
        return []
    spans = [*_names(text, passage, first_names)]
    firsts = [word_key(text[start:end].split()[0]) for start, end in spans]
    uses, found = Counter(firsts), []
    for span, first in zip(spans, firsts, strict=True):
        signs = signs_of(text, span)
        if "announced" in signs or (not only_announced and (signs or passage[1] - span[1] < 200)):
            found.append(ProseName(span, (*signs, *["repeated"] * (uses[first] > 1))))
    return sorted(sorted(found[:-2], key=lambda name: -len(name.signs))[: MOST_NAMES - 2] + found[-2:])


def heads_inside(text: str, record: Span, first_names: frozenset[str]) -> list[ProseName]:
    """The names that open a paragraph in a record, which may have run on into the next entry."""
    return [
        name._replace(signs=(*name.signs, "in a record"))
        for opening in _NEW_PARAGRAPH.finditer(text, *record)
        for name in names_in(text, (opening.end(), min(record[1], opening.end() + 70)), first_names)[:1]
        if "announced" in name.signs or (len(name.signs) > 1 and name.signs[0].startswith("opens"))
    ]


def signs_of(text: str, name: Span) -> tuple[str, ...]:
    return tuple(_signs(text, name, text[max(0, name[0] - 60) : name[0]]))


def _names(text: str, passage: Span, first_names: frozenset[str]) -> Iterator[Span]:
    end = passage[0]
    for word in _WORD.finditer(text, *passage):
        if word.start() >= end and ((key := word_key(word[0])) in first_names or key in known_first_names()):
            end = word.end()
            for _ in range(3):
                more = _NEXT_WORD.match(text, end, passage[1])
                if not more or (len(more[1]) > 1 and word_key(more[1]) in _no_names()):
                    break
                end = more.end()
            yield word.start(), end


@cache
def _no_names() -> frozenset[str]:
    return cues("and", "of", "the", "in", "on", "at", "is", "who", "lead", "event", "honorific") - known_first_names()


def _signs(text: str, span: Span, before: str) -> Iterator[str]:
    name, after = text[span[0] : span[1]], text[span[1] : span[1] + 80]
    if _announcing().search(before):
        yield "announced"
    if _OPENS_PARAGRAPH.search(before if len(before) < 60 else "x" + before):
        yield "opens a paragraph"
    elif _OPENS_LINE.search(before):
        yield "opens a line"
    if name.isupper() or before.endswith(("_", "=")):
        yield "emphasised"
    if _MARKED.search(text, span[0], span[1] + 2):
        yield "marked"
    if _cue("founder").search(before) or _cue("founder").search(after):
        yield "founder"
    if _cue("born", "born_or_boards", "married", "had").search(after[:40]):
        yield "subject"
