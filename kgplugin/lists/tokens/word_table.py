"""A text as a table of words, which is all that the rest of the reader sees of it."""

import numpy as np

from kgplugin.languages import language_of
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.tokens.bare_text import BareText
from kgplugin.lists.tokens.characters import DIGIT, SYMBOL, characters
from kgplugin.lists.tokens.cue_words import cue_id, lexicon
from kgplugin.lists.tokens.layout import NEIGHBOURS, find_paging, find_sequences, look_for_lists, measure_lines
from kgplugin.lists.tokens.marks import Mark, marks_in
from kgplugin.lists.tokens.register_columns import Entry, entries_in
from kgplugin.lists.tokens.respelling import respelled
from kgplugin.lists.tokens.scanning import LONGEST, WORD, scan
from kgplugin.lists.tokens.signs import drop_idle_signs
from kgplugin.lists.tokens.units import DATE, FULL, group


def words_of(text: str, cues: Array | None = None) -> Array:
    """A `WORD` row for each word, between two empty rows. By default the cues are those of the text's language.

    The words are described as if the text had no marks, and only their offsets count in the text as it is.
    """
    marks, entries = marks_in(text), entries_in(text)
    bare = BareText.of(text, (mark[:2] for mark in marks))
    words = _scanned(bare.text, cues)
    lines = np.flatnonzero(words["breaks"])
    measure_lines(words, lines, np.zeros_like(lines))
    if len(bare.cuts):
        _restore_offsets(words, bare)
    _note_generations(words, marks)
    dates = _note_entries(words, entries)
    group(words)
    if drop_idle_signs(words):
        group(words)
    words["unit"][dates] = DATE
    find_paging(words, lines, np.zeros_like(lines))
    find_sequences(words, np.zeros(2 * NEIGHBOURS, np.int64))
    look_for_lists(words)
    return words


def printed_words_of(text: str) -> Array:
    """The table for a list of any kind, in which a mark such as `[1]` may be a value: nothing is cut or respelled."""
    words = _scanned(text, None, as_printed=True)
    lines = np.flatnonzero(words["breaks"])
    measure_lines(words, lines, np.zeros_like(lines))
    group(words)
    find_sequences(words, np.zeros(2 * NEIGHBOURS, np.int64))
    return words


def _scanned(text: str, cues: Array | None, as_printed: bool = False) -> Array:
    language = language_of(text)
    cues = lexicon(language) if cues is None else cues
    chars = characters(text if as_printed else respelled(text, language))
    inside = chars.classes <= DIGIT
    most = np.count_nonzero(inside[1:] > inside[:-1]) + np.count_nonzero(chars.classes >= SYMBOL)
    words = np.zeros(most + 3, WORD)
    return words[: scan(chars, cues, np.zeros(LONGEST, np.int32), words) + 1]


def _restore_offsets(words: Array, bare: BareText) -> None:
    """A word's tail takes in the marks that cling to it."""
    words = words[1:]
    starts, ends, tails = (
        bare.starts(words["start"]),
        bare.ends(words["end"]),
        bare.starts(words["end"] + words["tail"]),
    )
    ends = np.maximum(starts, ends)
    words["start"], words["end"], words["tail"] = (
        starts,
        ends,
        np.minimum(tails, np.append(starts[1:], ends[-1])) - ends,
    )


def _note_generations(words: Array, marks: list[Mark]) -> None:
    """Give a word the number that is raised after it."""
    if numbered := [mark for mark in marks if mark.number]:
        starts, _, numbers = np.array(numbered).T
        before = words["start"].searchsorted(starts) - 1
        clings = (before > 0) & (starts <= words["end"][before] + words["tail"][before])
        words["generation"][before[clings]] = numbers[clings]


def _note_entries(words: Array, entries: list[Entry]) -> list[int]:
    """Put each entry of a register under its event, and run its lines on. Give the words of the date column."""
    bounds = words["start"][1:].searchsorted([(*entry.date, entry.end) for entry in entries]) + 1
    dates: list[int] = []
    for entry, (first, body, end) in zip(entries, bounds.tolist(), strict=True):
        dates += range(first, body)
        if entry.section:
            words["section"][first:end] = cue_id(entry.section)
        wraps = np.flatnonzero(words["breaks"][first:end])
        words["fullness"][first : first + wraps.max(initial=0)] = FULL
    return dates
