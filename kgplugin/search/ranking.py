"""Find the items that have every term, and put them in order.

A term scores its best spelling's weight times the weight of the slot that has it, and an item the mean of its terms.
The search widens only while it has found little: first to garbled words and initials, then to all terms but one.
A line of text counts if one of the words gives no fact there, or if no thing was found, so nothing is listed twice.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgplugin.search.index import GRAPH, ITEM, KIND, NAME_LENGTH, NIBBLE, PROMINENCE, Index
from kgplugin.search.items import KINDS, Reach, Slot
from kgplugin.search.terms import Term, terms_of
from kgplugin.search.vocabulary import INITIAL, SAME, Vocabulary
from kgplugin.search.words import NUMBER

SLOT_WEIGHTS = {Slot.NAME: 1, Slot.SURNAME: 1, Slot.OTHER_NAME: 0.9, Slot.RELATIVE: 0.55}
VALUE_WEIGHT, TEXT_WEIGHT = 0.8, 0.62
PER_EXTRA_WORD, PER_PROMINENCE = 0.01, 0.0005
REPEATED, RELATIVE_FIRST = 0.4, 0.009
"""The weight of a first name that an earlier word has taken, and the cost of naming a relative before the person."""
FEW = 5
"""With fewer things than this, none of them exact, the search widens."""

PERSON, ENTRY, TEXT = map(KINDS.index, ("person", "entry", "text"))
_NAMES = (Slot.NAME, Slot.SURNAME)
_LINES = (Slot.LINE, Slot.CITED, Slot.NEXT_LINE)
_WEIGHTS = np.array([SLOT_WEIGHTS.get(slot, TEXT_WEIGHT if slot in _LINES else VALUE_WEIGHT) for slot in Slot])

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


class Matches(NamedTuple):
    postings: Integers
    """One for each item, without a slot."""
    scores: NDArray[np.float64]
    is_exact: Flags
    is_named: Flags
    """Whether its name has one of the words."""

    @property
    def keys(self) -> Integers:
        return self.postings >> ITEM

    @property
    def kinds(self) -> Integers:
        return self.postings >> KIND & NIBBLE

    def only(self, chosen: Flags | Integers | slice) -> "Matches":
        return Matches(self.postings[chosen], self.scores[chosen], self.is_exact[chosen], self.is_named[chosen])


def ranked(index: Index, vocabulary: Vocabulary, text: str, graphs: Sequence[int] | None, reach: Reach) -> Matches:
    """The best first."""
    terms = terms_of(text, vocabulary, is_wide=False)
    found = _matches(index, terms, graphs)
    if reach >= Reach.WIDE and not found.is_exact.any() and np.count_nonzero(found.kinds != TEXT) < FEW:
        terms = terms_of(text, vocabulary, is_wide=True)
        found = _matches(index, terms, graphs)
    if (
        reach == Reach.PARTIAL
        and not len(found.postings)
        and not NUMBER.search(text)  # a case number with one part changed is another case's
        and sum(not term.is_link and not term.event for term in terms) > 2
    ):
        found = _matches(index, terms, graphs, omitted=1)
    prominence = PER_PROMINENCE * (found.postings >> PROMINENCE & NIBBLE)
    return found.only(np.argsort(-(found.scores + prominence), kind="stable"))


def _matches(index: Index, terms: list[Term], graphs: Sequence[int] | None, omitted: int = 0) -> Matches:
    columns = [_postings(index, term, graphs) for term in terms]
    needed = [column[0] for term, column in zip(terms, columns, strict=True) if not (term.is_link or term.is_street)]
    items = _candidates(needed, omitted)
    kinds = items >> KIND & NIBBLE
    scores, counted, missing, slots = np.zeros(len(items)), *np.zeros((3, len(items)), np.int64)
    is_exact, names = np.ones(len(items), bool), np.zeros(len(items), np.int64)
    is_through_relative, is_relative_first, lacks_street, is_link_a_name = np.zeros((4, len(items)), bool)
    for term, (postings, fits) in zip(terms, columns, strict=True) if len(items) else ():
        at = np.searchsorted(items, postings & ~NIBBLE).clip(max=len(items) - 1)
        kept, slot = items[at] == postings & ~NIBBLE, postings & NIBBLE
        if term.event:
            is_there = (slot == term.event) | ((slot == Slot.RELATIVE) & (term.event == Slot.MARRIAGE))
            kept &= is_there | (kinds[at] != PERSON) | is_link_a_name[at]
        at, slot, fits = at[kept], slot[kept], fits[kept]
        best, fit, seen = *np.zeros((2, len(items))), np.zeros(len(items), np.int64)
        np.maximum.at(best, at, fits * np.where(term.is_repeated & (slot == Slot.NAME), REPEATED, _WEIGHTS[slot]))
        np.maximum.at(fit, at, fits)
        np.bitwise_or.at(seen, at, 1 << slot)
        is_needed = (kinds != PERSON) | (not term.is_link) | _has(seen, *_NAMES)
        is_link_a_name |= _has(seen, *_NAMES) & (fit == SAME) & term.is_link
        scores += best * is_needed
        counted += is_needed
        missing += is_needed & (best == 0)
        lacks_street |= (best == 0) & term.is_street
        is_exact &= ~is_needed | (fit == SAME)
        names += _has(seen, *_NAMES)
        slots |= seen * (is_needed & (fit > INITIAL))
        is_through_relative |= is_needed & (seen == 1 << Slot.RELATIVE)
        is_relative_first |= is_through_relative & ~_has(slots, Slot.NAME)
    is_named = _has(slots, *_NAMES, Slot.OTHER_NAME)
    extra_words = np.maximum((items >> NAME_LENGTH & NIBBLE) - names, 0) * is_named
    missing -= lacks_street & (kinds == ENTRY) & ~is_named
    is_whole = (missing <= omitted) & (slots != 0)
    is_thing = is_whole & (kinds != TEXT) & (_has(slots, Slot.NAME) | ~is_through_relative)
    lines = (Slot.LINE,) if (is_thing & is_exact).any() else (Slot.LINE, Slot.CITED)
    is_line = is_whole & (_has(slots, Slot.LINE) | (_has(slots, *lines) & (is_exact | (not is_thing.any()))))
    scores = scores / np.maximum(counted, 1) - PER_EXTRA_WORD * extra_words - RELATIVE_FIRST * is_relative_first
    return Matches(items, scores, is_exact, is_named).only(is_thing | is_line)


def _has(slots: Integers, *wanted: Slot) -> Flags:
    return (slots & sum(1 << slot for slot in wanted)).astype(np.bool_)


def _candidates(columns: list[Integers], omitted: int) -> Integers:
    """The items of the rarest terms, sorted. One that has all the terms is among them."""
    rarest = sorted(columns, key=len)[: omitted + 1]
    return np.unique(np.concatenate([np.zeros(0, np.int64), *rarest]) & ~NIBBLE)


def _postings(index: Index, term: Term, graphs: Sequence[int] | None) -> tuple[Integers, NDArray[np.float64]]:
    """With the weight of the spelling that each has."""
    rows = index.postings(term.spellings)
    postings = np.frombuffer(b"".join(row[1] for row in rows), np.int64)
    lengths = np.array([len(row[1]) // postings.itemsize for row in rows], np.int64)
    fits = np.repeat([term.spellings[word] for word, _ in rows], lengths)
    is_person, slots = postings >> KIND & NIBBLE == PERSON, postings & NIBBLE
    kept = np.ones(len(postings), bool) if graphs is None else np.isin(postings >> GRAPH, graphs)
    # A lone letter that was not typed is an initial in a name, and an abbreviation in an entry's other values.
    is_letter = np.repeat([len(word) == 1 and word.isalpha() for word, _ in rows], lengths).astype(bool) & (fits < SAME)
    kept &= ~is_letter | np.where(fits == INITIAL, slots == Slot.NAME, (slots == Slot.VALUE) & ~is_person)
    if next(iter(term.spellings)).isdecimal():  # only a person's year may be a little off
        kept &= is_person | (fits == SAME)
    return postings[kept], fits[kept]
