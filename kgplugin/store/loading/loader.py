"""Build documents on workers while this thread writes the finished ones to the store, in the order given.

A worker is told what the catalogue said of its file when it began. That is checked again under the store's lock, and
the document is built again if it is no longer true. So any number of workers give the quads of a serial run.
"""

import hashlib
import os
import time
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path

from kgplugin.documents import Document
from kgplugin.errors import InputError
from kgplugin.store.backends.backend import Backend
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.corrections import kept_corrections
from kgplugin.store.catalogue.entries import Catalogue, Entry
from kgplugin.store.catalogue.nodes import digest
from kgplugin.store.catalogue.texts import kept_document
from kgplugin.store.links import with_links_revised
from kgplugin.store.loading.building import Built, Recipe, Task, is_current, report_of, target_of
from kgplugin.store.loading.reports import Report
from kgplugin.store.loading.workers import Finished, Workers, attempt

File = str | Path | Document

FULL_BATCH, LARGEST_BATCH = 24_000_000, 48_000_000
"""Bytes of N-Quads: worth a commit, and after which no further document joins it."""
LONGEST_WAIT = 10
"""Seconds since the last commit, after which documents no longer wait for more."""


class Loader:
    def __init__(self, backend: Backend, recipe: Recipe, first: Change) -> None:
        """`first` goes with the first graph, so that a load that fails leaves no shape or example behind."""
        self._backend, self._catalogue, self.recipe, self._first = backend, Catalogue(backend), recipe, first

    def task(self, file: File, place: str = "", name: str = "") -> Task | Report:
        """The work for a file, or a report if there is none to do."""
        recipe = self.recipe
        if isinstance(file, Document):
            task = Task(recipe, name or file.name or "the text", file, place and digest(place))
        else:
            path = Path(file).absolute()
            content = digest(path, _fingerprint(path), recipe.pages, recipe.language)
            task = Task(recipe, name or str(file), path, digest(place or path), content)
        nominees = self._nominees([task.place] if task.place else [], recipe.graph)
        for entry in nominees:
            if task.content == entry.content != "" and is_current(entry, recipe):
                return report_of(task.name, "unchanged", entry)
        return self._informed(task, nominees)

    def again(self, entry: Entry) -> Task | Report:
        """The work for a document that the store has."""
        name = entry.file_name or entry.graph
        if is_current(entry, self.recipe):
            return report_of(name, "unchanged", entry)
        if not entry.whole_text:
            return Report(name, "failed", error=f"{name}: the store has only its cited passages: load the file again")
        recipe, document = replace(self.recipe, graph=entry.graph), kept_document(self._backend, entry)
        return self._informed(Task(recipe, name, document, entry.place, entry.content, is_stored=True), [entry])

    def _informed(self, task: Task, nominees: Sequence[Entry], *having: str) -> Task:
        having += tuple(entry.graph for entry in nominees if entry.shape == task.recipe.shape.name)
        corrections = kept_corrections(self._backend, *having) if having else ()
        taught = {lesson.example.document for lesson in task.recipe.lessons}
        earlier = (
            own
            for own in nominees
            if own.document in taught and own.whole_text and (not own.content or own.content != task.content)
        )
        texts = {own.document: kept_document(self._backend, own).text for own in earlier}
        return replace(task, nominees=tuple(nominees), corrections=tuple(corrections), taught_texts=texts)

    def _nominees(self, clues: Collection[str], graph: str | None) -> list[Entry]:
        found = self._catalogue.entries(*clues) if clues else []
        if graph and (named := self._catalogue.claim(graph)) and named not in found:
            found.append(named)
        # A graph that someone has dropped with SPARQL is to be written again.
        return [
            own if not own.quads or self._backend.has_triples(own.graph) else replace(own, wrapper="") for own in found
        ]

    def run(self, tasks: Iterable[Task | Report], workers: Workers) -> Iterator[Report]:
        """Once a load has proved long, its commits wait to be large: the store then merges its files less often."""
        waiting, written, due = deque[Finished](), 0, 0.0
        for finished in chain(workers.batches(tasks), [[]]):
            waiting += finished
            size = sum(len(q) for own in waiting if isinstance(own, tuple) for q in own[1].change.graphs.values())
            if finished and size < FULL_BATCH < written and time.monotonic() < due:
                continue
            while waiting:
                yield from self._commit(waiting)
            written, due = written + size, time.monotonic() + LONGEST_WAIT

    def _commit(self, waiting: deque[Finished]) -> list[Report]:
        """Write the leading documents together, up to one that may be of the same source as another of them."""
        change, clues, reports, written = Change(), set[str](), [], []
        with self._backend.writing() if any(isinstance(own, tuple) for own in waiting) else nullcontext():
            while waiting and sum(map(len, change.graphs.values())) < LARGEST_BATCH:
                finished = waiting[0]
                if isinstance(finished, tuple) and clues & finished[1].entry.clues:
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
            if (earlier := built.target.earlier) and earlier.graph != built.entry.graph:
                self.recipe.plugins.tell("graph_dropped", earlier)
            self.recipe.plugins.tell("graph_loaded", built.entry)
        return reports

    def _checked(self, task: Task, built: Built) -> Built | Report:
        try:
            nominees = self._nominees(built.entry.clues, task.recipe.graph)
            present = replace(task, file=built.document, nominees=tuple(nominees))
            target = built.target if present.nominees == task.nominees else target_of(present, built.document)
        except InputError as error:
            return Report(task.name, "failed", error=str(error))
        if task.is_stored and not (target.earlier and target.earlier.document == built.entry.document):
            return Report(task.name, "failed", error=f"{task.name}: was replaced or dropped while it was being read")
        present = self._informed(present, [*filter(None, [target.earlier])], target.graph, built.entry.document)
        if (target, present.corrections) == (built.target, task.corrections):
            return built
        return attempt(replace(present, nominees=tuple(nominees)))


def _fingerprint(path: Path) -> object:
    """A file's bytes, or the names, sizes and times of a folder's files. Opening it reports any fault."""
    try:
        if path.is_dir():
            return sorted((str(own), own.stat().st_size, own.stat().st_mtime_ns) for own in path.rglob("*"))
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        pass
    return os.urandom(8)
