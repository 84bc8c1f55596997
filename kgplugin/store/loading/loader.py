"""Build documents on workers while this thread writes the finished ones to the store, in the order given.

A worker is told what the catalogue said of its file when it began. That is checked again under the store's lock, and
the document is built again if it is no longer true. So any number of workers give the quads of a serial run.
"""

import time
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from kgplugin.documents import Document
from kgplugin.errors import InputError
from kgplugin.store.backends.backend import Backend
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.corrections import corrected_graphs, kept_corrections
from kgplugin.store.catalogue.entries import Catalogue, Entry
from kgplugin.store.catalogue.files import checksum_of, places_of, stem_of
from kgplugin.store.catalogue.nodes import digest
from kgplugin.store.catalogue.texts import StoredText, kept_document
from kgplugin.store.links import with_links_revised
from kgplugin.store.loading.building import Built, Recipe, Task, is_current, report_of, target_of
from kgplugin.store.loading.drafts import Drafts
from kgplugin.store.loading.placement import worth_comparing
from kgplugin.store.loading.reports import Report
from kgplugin.store.loading.workers import Finished, Workers, attempt

File = str | Path | Document

FULL_BATCH, LARGEST_BATCH = 24_000_000, 48_000_000
"""Bytes of N-Quads: worth a commit, and after which no further document joins it."""
LONGEST_WAIT = 10
"""Seconds since the last commit, after which documents no longer wait for more."""


class Loader:
    def __init__(self, backend: Backend, recipe: Recipe, first: Change, drafts: Drafts) -> None:
        """`first` goes with the first graph, so that a load that fails leaves no shape or example behind."""
        self._backend, self._catalogue, self.recipe, self._first = backend, Catalogue(backend), recipe, first
        self._drafts = drafts

    def task(self, file: File, place: str = "", name: str = "") -> Task | Report:
        """The work for a file, or a report if there is none to do."""
        recipe = self.recipe
        if isinstance(file, Document):
            task = Task(recipe, name or file.name or "the text", file, place and digest(place))
        else:
            path = Path(file).absolute()
            here, checksum = places_of(path)[0], checksum_of(path)
            content = digest(here, checksum, recipe.pages, recipe.language, recipe.release, recipe.replace)
            task = Task(recipe, name or str(file), path, digest(place) if place else here, checksum, content)
        nominees = self._nominees([task.place] if task.place else [], recipe.graph)
        for entry in nominees:
            if task.content == entry.content != "" and is_current(entry, recipe):
                return report_of(task.name, "unchanged", entry)
        return self._with_curation(self._with_texts(task, nominees, nominees), [entry.graph for entry in nominees])

    def again(self, entry: Entry) -> Task | Report:
        """The work for a document that the store has."""
        name = entry.file_name or entry.graph
        if is_current(entry, self.recipe):
            return report_of(name, "unchanged", entry)
        if not entry.whole_text:
            return Report(name, "failed", error=f"{name}: the store has only its cited passages: load the file again")
        recipe, document = replace(self.recipe, graph=entry.graph), kept_document(self._backend, entry)
        return self._with_curation(Task(recipe, name, document, nominees=(entry,), is_stored=True), [entry.graph])

    def _with_texts(self, task: Task, nominees: Sequence[Entry], compared: Sequence[Entry]) -> Task:
        known = {entry: task.stored.get(entry.graph) for entry in task.nominees}
        texts = (entry for entry in compared if entry.document)
        stored = {entry.graph: known.get(entry) or StoredText.of(self._backend, entry) for entry in texts}
        return replace(task, nominees=tuple(nominees), stored=stored)

    def _with_curation(self, task: Task, having: Sequence[str]) -> Task:
        """With the examples as they are now, and the corrections of these graphs and documents, and of dropped ones."""
        dropped = frozenset() if task.is_stored else self._dropped
        corrections = kept_corrections(self._backend, *having, *dropped) if having or dropped else ()
        recipe = replace(task.recipe, lessons=self.recipe.lessons)
        return replace(task, recipe=recipe, corrections=tuple(corrections), dropped=dropped)

    @cached_property
    def _dropped(self) -> frozenset[str]:
        graphs = corrected_graphs(self._backend) | {lesson.stranded for lesson in self.recipe.lessons}
        return frozenset(graph for graph in graphs if graph and not self._catalogue.entry(graph))

    def _nominees(self, clues: Collection[str], graph: str | None) -> list[Entry]:
        found = self._catalogue.entries(*clues) if clues else []
        if graph and (named := self._catalogue.claim(graph)) and named not in found:
            found.append(named)
        # A graph that someone has dropped with SPARQL is to be written again.
        return [
            entry if not entry.quads or self._backend.has_triples(entry.graph) else replace(entry, wrapper="")
            for entry in found
        ]

    def run_alone(self, task: Task | Report) -> Report:
        """In this process, which keeps the draft of the graph for the edits that may follow."""
        if isinstance(task, Task):
            draft = self._drafts.take(task.nominees[0]) if task.is_stored else None
            task = replace(task, draft=draft, keeps_draft=True)
        [report] = self.run([task], Workers())
        return report

    def run(self, tasks: Iterable[Task | Report], workers: Workers) -> Iterator[Report]:
        """Once a load has proved long, its commits wait to be large: the store then merges its files less often."""
        waiting, written, due = deque[Finished](), 0, 0.0
        for finished in chain(workers.batches(tasks), [[]]):
            waiting += finished
            size = sum(len(q) for done in waiting if isinstance(done, tuple) for q in done[1].change.graphs.values())
            if finished and size < FULL_BATCH < written and time.monotonic() < due:
                continue
            while waiting:
                yield from self._commit(waiting)
            written, due = written + size, time.monotonic() + LONGEST_WAIT

    def _commit(self, waiting: deque[Finished]) -> list[Report]:
        """Write the leading documents together, up to one that may be of the same source as another of them.

        A document that has taken over examples or corrections ends the batch, so that no other takes them too.
        """
        change, clues, reports, written = Change(), set[str](), [], list[Built]()
        with self._backend.writing() if any(isinstance(done, tuple) for done in waiting) else nullcontext():
            while waiting and sum(map(len, change.graphs.values())) < LARGEST_BATCH:
                finished = waiting[0]
                if isinstance(finished, tuple) and clues & finished[1].entry.clues:
                    break
                if written and (written[-1].moved or written[-1].corrections):
                    break
                waiting.popleft()
                built = finished if isinstance(finished, Report) else self._checked(*finished)
                reports.append(built if isinstance(built, Report) else built.report)
                if isinstance(built, Built) and built.change:
                    clues |= built.entry.clues
                    change.add(built.change)
                    written.append(built)
            if change:
                change = with_links_revised(self._backend, change)
                self._backend.commit(self._catalogue.settled(self.recipe.base).add(self._first).add(change))
                self._first = Change()
        for built in written:
            self._drafts.keep(built.entry, built.draft)
            moved = {lesson.id: lesson for lesson in built.moved}
            lessons = tuple(moved.get(lesson.id, lesson) for lesson in self.recipe.lessons)
            self.recipe = replace(self.recipe, lessons=lessons)
            for earlier in built.target.placement.earlier:
                if earlier.graph != built.entry.graph:
                    self.recipe.plugins.tell("graph_dropped", earlier)
            self.recipe.plugins.tell("graph_loaded", built.entry)
        return reports

    def _checked(self, task: Task, built: Built) -> Built | Report:
        document, target = built.document, built.target
        present = replace(task, file=document, draft=None)
        try:
            nominees = self._nominees({*built.entry.clues, document.hash, stem_of(document.name)}, task.recipe.graph)
            if tuple(nominees) != task.nominees:
                compared = [] if task.is_stored else worth_comparing(document, nominees, task.choices)
                present = self._with_texts(present, nominees, compared)
                target = target_of(present, document)
        except InputError as error:
            return Report.of_failure(task.name, error)
        earlier = target.placement.earlier
        if task.is_stored and all(entry.document != built.entry.document for entry in earlier):
            return Report(task.name, "failed", error=f"{task.name}: was replaced or dropped while it was being read")
        having = [*(entry.graph for entry in (*earlier, *task.nominees)), target.graph, target.placement.document.hash]
        present = self._with_curation(present, having)
        if (target, present.corrections, present.recipe) == (built.target, task.corrections, task.recipe):
            return built if self._drafts.fits(built) else attempt(present)
        return attempt(present)
