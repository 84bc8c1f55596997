"""Move examples and corrections to a new text of their source, by their quotations.

They come from the graphs that the text replaces, and from dropped graphs whose passages it has.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from kgplugin.documents import Document, carry
from kgplugin.documents.overlap import Letters
from kgplugin.examples import Example
from kgplugin.store.backends.backend import Backend
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.corrections import Anchor, Correction, kept_corrections
from kgplugin.store.catalogue.entries import Entry
from kgplugin.store.catalogue.examples import Lesson, kept_lessons

SAME_PASSAGE = 0.5
"""The share of a dropped book's quotation that a text must have. One side of it may be on a page that is not loaded."""


class Carrier:
    def __init__(
        self,
        document: Document,
        entry: Entry,
        earlier: Collection[str],
        dropped: Collection[str],
        texts: Mapping[str, str | None],
    ) -> None:
        """`earlier` and `dropped` are graphs. `texts` are those that this one takes the place of, by their hashes."""
        self._document, self._entry = document, entry
        self._earlier, self._dropped, self._texts = earlier, dropped, texts

    def lessons(self, lessons: Iterable[Lesson]) -> list[Lesson]:
        """Those that change, as they are moved to this text or stranded."""
        moved = []
        for lesson in lessons:
            example: Example | None = lesson.example
            if lesson.example.document == self._entry.document:
                pass
            elif lesson.example.document in self._texts or lesson.stranded in self._earlier:
                example = self._carried(lesson.example)
            elif not (example := self._adopted(lesson.example, lesson.stranded)):
                continue
            changed = replace(lesson, example=example or lesson.example, stranded="" if example else self._entry.graph)
            moved += [changed] * (changed != lesson)
        return moved

    def corrections(self, corrections: Iterable[Correction]) -> list[Correction]:
        """Those that belong to the graph. An anchor that is not found keeps its old quotation."""
        moved = (replace(correction, anchors=tuple(map(self._moved, correction.anchors))) for correction in corrections)
        return [correction for correction in moved if any(a.graph == self._entry.graph for a in correction.anchors)]

    def _moved(self, anchor: Anchor) -> Anchor:
        graph = self._entry.graph
        if (anchor.shape, anchor.example.document) == (self._entry.shape, self._entry.document):
            return replace(anchor, graph=graph)
        if anchor.graph in self._earlier:
            anchor, example = replace(anchor, graph=graph), self._carried(anchor.example)
        else:
            example = self._adopted(anchor.example, anchor.graph) if anchor.shape == self._entry.shape else None
        return replace(anchor, graph=graph, example=example, carried=True) if example else anchor

    def _carried(self, example: Example) -> Example | None:
        """Only to a new text: what is stranded has been tried on the present one."""
        return carry(example, self._document.text, self._texts.get(example.document)) if self._texts else None

    def _adopted(self, example: Example, graph: str) -> Example | None:
        """Lists are so alike that a quotation alone may seem to fit another book: its very words must be here."""
        is_here = graph in self._dropped and Letters(example.passage).share_in(self._letters) >= SAME_PASSAGE
        return carry(example, self._document.text) if is_here else None

    @cached_property
    def _letters(self) -> Letters:
        return Letters(self._document.text)


def left_behind(backend: Backend, dropped: Entry) -> Change:
    """Mark the examples of a graph that is dropped, for its next text. A public store keeps no text around them."""
    change = Change()
    for lesson in kept_lessons(backend, dropped.shape) if dropped.document else ():
        if lesson.example.document == dropped.document or lesson.stranded == dropped.graph:
            change.add(replace(lesson, stranded=dropped.graph).written(backend.public))
    for correction in kept_corrections(backend, dropped.graph) if backend.public else ():
        change.add(correction.written(backend.public, dropped.graph))
    return change
