"""Decide what a text is to those that the store has, so that a load neither drops a passage nor doubles one.

A shared file name, path, title or URL only nominates a stored text; the words decide.

- The new text has every passage of it, allowing for OCR errors: it takes its place, and that of any other such text.
- They are overlapping ranges of one book's pages: they are joined.
- Each has much that the other lacks: they are two books, and both are kept.
- Otherwise only the user can tell, and the load is refused with the choices.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

from kgplugin.documents import Document
from kgplugin.documents.joining import joined, page_ranges, shares_pages
from kgplugin.documents.overlap import Letters
from kgplugin.errors import InputError
from kgplugin.plurals import counted
from kgplugin.records import Span
from kgplugin.store.catalogue.entries import Entry
from kgplugin.store.catalogue.files import stem_of
from kgplugin.store.catalogue.texts import Passages, StoredText
from kgplugin.store.errors import Conflict
from kgplugin.store.loading.sketches import SketchMatcher

NEARLY_ALL = 0.95
"""The share of one text in the other from which they are no two books."""
MOST = 0.5
"""The same, for one file before and after it was changed."""
SOME = 0.15
"""The share from which an overlap counts."""
PARAGRAPH = 150
"""Letters. A shorter passage that gave no fact may go: a running head, or the noise of a picture."""


class Placement(NamedTuple):
    document: Document
    """What is to be read: the new text, with any stored pages that it was joined to."""
    earlier: tuple[Entry, ...] = ()
    """The graphs that it replaces. It keeps the name of the first."""
    source: Entry | None = None
    """A graph of the same source, under any shape."""
    note: str = ""
    is_stored: bool = False
    """Whether the file adds nothing, so that the document is the one that the store has."""


class Choices(NamedTuple):
    """What the user has said of the load."""

    shape: str
    place: str
    pages: str | None
    graph: str | None
    replace: bool


def worth_comparing(document: Document, nominees: Sequence[Entry], choices: Choices) -> list[Entry]:
    """The nominees whose texts `placement` needs."""
    if same := [entry for entry in nominees if (entry.document, entry.shape) == (document.hash, choices.shape)]:
        return same
    matcher = SketchMatcher(document.text)

    def may_overlap(entry: Entry) -> bool:
        is_near = choices.pages or entry.place == choices.place != "" or matcher.could_miss(entry.sketch)
        return bool(is_near) or max(matcher.shares(entry.sketch)) >= SOME

    return [entry for entry in nominees if entry.document and may_overlap(entry)]


def placement(
    document: Document, nominees: Sequence[Entry], stored: Mapping[str, StoredText], choices: Choices
) -> Placement:
    """`stored` has, by graph, the texts that are worth comparing."""
    named = next((entry for entry in nominees if entry.graph == choices.graph), None)
    if named and not named.document:
        raise InputError(f"{named.graph}: was made by {named.made_by}: choose another name")
    identical = [entry for entry in nominees if entry.document == document.hash]
    if same := [entry for entry in identical if entry.shape == choices.shape]:
        return _again(document, named if named in same else same[0], named, stored, choices)

    letters = cache(lambda: Letters(document.text))
    pairs = [_Pair(entry, stored[entry.graph], document, letters()) for entry in nominees if entry.graph in stored]
    pairs.sort(key=lambda pair: (pair.entry.place != choices.place, -len(pair.old.text), pair.entry.graph))
    if choices.graph:  # the user has said where it goes, and other graphs are left alone
        covered = [pair.entry for pair in pairs if pair.entry == named and pair.stored_share >= SOME]
        note = f"takes the place of {named.file_name} in {named.graph}" if named and not covered else ""
        return Placement(document, (named,) if named else (), next(iter(covered + identical), None), note)

    pairs = [pair for pair in pairs if not pair.is_another_edition(choices.place)]
    rivals = [pair for pair in pairs if pair.entry.shape == choices.shape]
    if choices.replace:
        at_place = [pair.entry for pair in rivals if pair.entry.place == choices.place != ""]
        earlier = [pair.entry for pair in rivals if pair.overlaps] or at_place[: len(at_place) == 1]
        return Placement(document, tuple(earlier), next(iter(earlier + identical), None))
    placed = _among(document, rivals, choices.place)
    sources = [*placed.earlier, *identical, *(pair.entry for pair in pairs if not pair.lost)]
    return placed._replace(source=next(iter(sources), None))


def _again(
    document: Document, entry: Entry, named: Entry | None, stored: Mapping[str, StoredText], choices: Choices
) -> Placement:
    """The very text that a graph has. A plain copy of a scan's text keeps the scan."""
    old = stored[entry.graph].document if entry.graph in stored else document
    if _is_scan(old) and not (_is_scan(document) or choices.replace):
        document = replace(document, name=old.name, pages=old.pages)
        note = f"has the same text as {entry.file_name}, whose pages are kept"
        return Placement(document, (entry,), entry, note, is_stored=True)
    note = f"has the same text as {entry.file_name}" * (entry.file_name != document.name)
    return Placement(document, (entry, named) if named and named != entry else (entry,), entry, note)


def _among(document: Document, rivals: Sequence["_Pair"], place: str) -> Placement:
    """Among the texts that were read with the same shape."""
    ranges = [pair for pair in rivals if pair.is_other_range]
    covered = [pair for pair in rivals if not pair.lost]
    others = [pair for pair in rivals if pair.lost and pair not in ranges]
    for pair in covered + ranges:
        if _is_scan(pair.old) and not _is_scan(document):
            raise Conflict(f"is plain text, and would displace the scanned pages of {pair.entry.file_name}")
        if pair.has_other_year(place) and not (pair.has_same_name and not pair.added):
            raise Conflict(f"has all the text of {pair.entry.file_name}, which is of {pair.entry.year}")
    for pair in others:
        pair.refuse_if_one_book(place)
    note = next(
        (f"shares some text with {pair.entry.graph}, which is kept too" for pair in others if pair.overlaps), ""
    )
    if ranges:
        parts = [*(pair.old for pair in ranges), document]
        if any(isinstance(pair.old, Passages) for pair in ranges):
            advice = f"`--pages {page_ranges(parts)}` reads them together"
            raise Conflict(f"overlaps pages of which the store has only the cited passages: {advice}")
        document, note = joined(parts), f"joined to the pages that the store had, which makes {page_ranges(parts)}"
        old = ranges[0].old
        if len(parts) == 2 and document.text == old.text[: old.pages[-1].end]:
            note = "the store has these pages already, and more"
            return Placement(replace(old, source=document.source), (ranges[0].entry,), note=note, is_stored=True)
    return Placement(document, tuple(pair.entry for pair in rivals if pair not in others), note=note)


@dataclass(eq=False)
class _Pair:
    """A stored text beside the new one."""

    entry: Entry
    stored: StoredText
    new: Document
    new_letters: Letters

    @property
    def old(self) -> Document:
        return self.stored.document

    @cached_property
    def old_letters(self) -> Letters:
        return Letters(self.old.text)

    @cached_property
    def lost(self) -> list[Span]:
        """The stored passages that the new text lacks."""
        return self._lost_from(self.new_letters)

    @cached_property
    def added(self) -> list[Span]:
        missing = self.new_letters.missing_from(self.old_letters)
        return [span for span in missing if self.new_letters.count(span) >= min(PARAGRAPH, len(self.new_letters) / 20)]

    def _lost_from(self, letters: Letters) -> list[Span]:
        missing, least = self.old_letters.missing_from(letters), min(PARAGRAPH, len(self.old_letters) / 4)
        return [span for span in missing if self.old_letters.count(span) >= least or self.stored.cites(span)]

    @property
    def stored_share(self) -> float:
        """How much of the stored text the new one has."""
        return 1 - sum(map(self.old_letters.count, self.lost)) / max(1, len(self.old_letters))

    @property
    def new_share(self) -> float:
        """How much of the new text the stored one has."""
        if isinstance(self.old, Passages):
            return SketchMatcher(self.new.text).shares(self.entry.sketch)[1]
        return 1 - sum(map(self.new_letters.count, self.added)) / max(1, len(self.new_letters))

    @cached_property
    def is_other_range(self) -> bool:
        """Whether it has other pages of the book, and the same words on those that both have."""
        if not (self.lost and shares_pages(self.old, self.new)):
            return False
        return not self._lost_from(Letters(joined([self.old, self.new]).text))

    @property
    def overlaps(self) -> bool:
        return max(self.stored_share, self.new_share) >= SOME or self.is_other_range

    @property
    def has_same_name(self) -> bool:
        return stem_of(self.entry.file_name) == stem_of(self.new.name)

    def has_other_year(self, place: str) -> bool:
        """Unless it is the same file, whose year has been corrected."""
        years = {self.entry.year, self.new.source.year}
        return len(years - {None}) == 2 and not self.entry.place == place != ""

    def is_another_edition(self, place: str) -> bool:
        """A directory repeats most of last year's, and is a source of its own."""
        return self.has_other_year(place) and bool(self.lost or (self.added and not self.has_same_name))

    def refuse_if_one_book(self, place: str) -> None:
        name, limit = self.entry.file_name, MOST if self.entry.place == place != "" else NEARLY_ALL
        start, end = self.lost[0]
        if self.new_share >= limit and self.stored_share < MOST:
            raise Conflict(f"the store has this text already, in the longer {name}")
        if max(self.stored_share, self.new_share) >= limit:
            words = " ".join(self.old.text[start : min(end, start + 60)].split())
            raise Conflict(f"lacks {counted(len(self.lost), 'passage')} of the stored {name}, from “{words}…” on")
        if self._runs_on():
            raise Conflict(f"runs on from, or into, the stored {name}: join the two in one file, or choose")

    def _runs_on(self) -> bool:
        """Whether the end of one text is the start of the other."""
        if not (len(self.lost) == len(self.added) == 1 and self.overlaps):
            return False
        old_leads, new_leads = _leads(self.old_letters, self.lost[0]), _leads(self.new_letters, self.added[0])
        return {old_leads, new_leads} == {True, False}


def _leads(letters: Letters, span: Span) -> bool | None:
    """True for a span at the start of its text, False at its end, and None for one between."""
    before = letters.count((0, span[0]))
    after = len(letters) - before - letters.count(span)
    return None if min(before, after) > PARAGRAPH / 10 else before < after


def _is_scan(document: Document) -> bool:
    return any(page.boxes or page.scan for page in document.pages)
