"""What stands between an answer and the store's facts.

Reading a book again is quick, and writing its facts is not. So an answer is stored at once, the next question comes
from a reading in memory, and the graph is noted as behind. It is settled before any page or client sees facts, when
the user pauses, and when the server stops. The note is kept in the store, so a killed server settles at its next start.
"""

import gc
import logging
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from flask import current_app

from kgplugin.documents import Document, open_document
from kgplugin.errors import KgpluginError
from kgplugin.records import Reading, Record
from kgplugin.resources import ONTOLOGIES
from kgplugin.shapes import Shape, load_shape
from kgplugin.store import Entry, KnowledgeGraph, StoredRecord, StoreError
from kgplugin.store.catalogue.corrections import Corrected
from kgplugin.store.hooks import Plugins
from kgplugin.store.loading.building import Recipe, is_current, read

SAMPLE = ONTOLOGIES / "sample.txt"
BEHIND = "workbench: behind"
LINKS = "links"
"""Stands for the graph of links, among the graphs that are behind."""
LINKED = "workbench: linked"
"""When the workbench last made the links. It makes no others again: a command may have had settings of its own."""
PAUSE = 15
"""Seconds without an answer after which the facts are written. An answer that comes meanwhile has to wait for that."""
KEPT_READINGS = 4

log = logging.getLogger("kgplugin")


@dataclass(frozen=True)
class Present:
    """A document as it reads with all that has been taught and corrected, whether or not its facts say so yet."""

    document: Document
    recipe: Recipe
    reading: Reading

    @property
    def shape(self) -> Shape:
        return self.recipe.shape

    @cached_property
    def by_start(self) -> dict[int, Record]:
        return {record.start: record for record in self.reading.records}

    @cached_property
    def lines(self) -> tuple[Record, ...]:
        """Of a journal, each with its class."""
        if self.shape.reader != "lines":
            return ()
        from kgplugin.lines import JournalReader

        return JournalReader(self.shape, [own.example for own in self.recipe.lessons]).lines(self.document.text)


class Desk:
    def __init__(self, kg: KnowledgeGraph) -> None:
        self._kg = kg
        self._noting, self._settling = threading.RLock(), threading.RLock()
        self._records = lru_cache(4)(lambda entry, doubtful, *_: kg.records(entry.graph, doubtful=doubtful))
        self._timer = threading.Timer(PAUSE, self.finish)
        self._readings: dict[object, Present] = {}

    @cached_property
    def _plugins(self) -> Plugins:
        return Plugins()

    @cached_property
    def _behind(self) -> Counter[str]:
        """Counts changes, so that one made while a graph is being settled is not forgotten."""
        return Counter(self._kg.state(BEHIND, []))

    def records(self, entry: Entry, doubtful: bool = False) -> list[StoredRecord]:
        """`KnowledgeGraph.records`, kept for as long as the graph and its corrections stay the same."""
        return self._records(entry, doubtful, *(own.id for own in self._kg.corrections(entry.graph)))

    def recipe(self, shape: str) -> Recipe:
        kg = self._kg
        return Recipe(kg.find_shape(shape, files=False), kg.base, self._plugins, (*kg.lessons(shape),))

    def present(self, entry: Entry) -> Present:
        recipe, corrections = self.recipe(entry.shape), self._kg.corrections(entry.graph)
        key = entry.graph, entry.document, entry.pages, recipe.wrapper, *(own.id for own in corrections)
        if not (present := self._readings.get(key)):
            document = self._kg.document(entry.graph)
            if is_current(entry, recipe) or not entry.whole_text:
                reading = self._kg.reading(entry.graph)
            else:
                reading = read(document, recipe.shape, [own.example for own in recipe.lessons], self._plugins)
                reading = Corrected(reading, entry.document, corrections, recipe.lessons).reading
            present = Present(document, recipe, reading)
            self._readings = dict([*self._readings.items(), (key, present)][-KEPT_READINGS:])
        return present

    @contextmanager
    def changing(self, graph: str) -> Iterator[KnowledgeGraph]:
        """For a write that leaves a graph behind. The note comes first, in case the server is killed."""
        with self._noting:
            if graph not in self._behind:
                self._kg.remember(BEHIND, [*self._behind, graph])
            self._behind[graph] += 1
            self._timer.cancel()
            self._timer = threading.Timer(PAUSE, self.finish, [False])
            self._timer.daemon = True
            self._timer.start()
            yield self._kg

    def settle(self, links: bool = True) -> None:
        """Bring the facts up to date. Links come last, since they are made from the rest."""
        if not any(links or graph != LINKS for graph in [*self._behind]):
            return
        with self._settling:
            with self._noting:
                due = sorted(self._behind.items(), key=lambda own: own[0] == LINKS)
            for graph, changes in (own for own in due if links or own[0] != LINKS):
                try:
                    if graph != LINKS:
                        self._kg.reread(graph)
                    elif self.has_own_links():
                        self.link()
                    elif made := self.links():
                        self._kg.remember(f"overtaken {made.graph}", made.time)
                except StoreError:
                    raise
                except KgpluginError as error:  # it has been removed, or cannot be read: trying again would not help
                    log.warning("not brought up to date: %s", error)
                with self._noting:
                    if self._behind[graph] == changes:
                        self._kg.remember(BEHIND, [own for own in self._behind if own != graph] or None)
                        del self._behind[graph]

    def link(self) -> str:
        from kgplugin.linkage import link

        with self._settling:
            report = link(self._kg)
            self._kg.remember(LINKED, self._kg.entry(report.graph).time)
        return str(report)

    def links(self) -> Entry | None:
        """The latest graph of links."""
        return max((own for own in self._kg.graphs() if own.made_by == "link"), key=lambda own: own.time, default=None)

    def has_own_links(self) -> bool:
        return bool((links := self.links()) and links.time == self._kg.state(LINKED))

    def has_old_links(self) -> bool:
        """Whether a book has changed since the links were made, or a decision that will not make them again."""
        if not (links := self.links()):
            return False
        if LINKS in self._behind:
            return not self.has_own_links()
        overtaken = self._kg.state(f"overtaken {links.graph}") == links.time
        return overtaken or any(own.document and own.time > links.time for own in self._kg.graphs())

    def stale(self, entries: list[Entry]) -> list[Entry]:
        """The documents whose form has been taught more, on other documents, since they were read."""
        recipes = {shape: self.recipe(shape) for shape in {own.shape for own in entries}}
        return [own for own in entries if own.whole_text and not is_current(own, recipes[own.shape])]

    def finish(self, links: bool = True) -> None:
        """Settle what has been changed here, with nobody waiting for it."""
        self._timer.cancel()
        try:
            if "_behind" in vars(self):
                self.settle(links)
        except KgpluginError as error:
            log.warning("the facts are behind what was taught, until the server is next asked for them: %s", error)


@cache
def warm() -> None:
    """The first reading in a process loads compiled code. Do that while the user is still choosing a file."""

    def rehearse() -> None:
        read(open_document(SAMPLE), load_shape("family"), (), Plugins())
        gc.collect()
        gc.freeze()  # or every other answer would wait while the collector walks through Numba

    threading.Thread(target=rehearse, name="warm").start()


def desk() -> Desk:
    found: Desk = current_app.extensions["workbench"]
    return found
