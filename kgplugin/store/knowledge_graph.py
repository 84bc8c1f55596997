"""The store as a user sees it: load documents, teach and correct, and take things out."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplugin import __version__
from kgplugin.documents import Document, Source
from kgplugin.errors import InputError, Queried
from kgplugin.facts import Date, Draft
from kgplugin.records import Question, Reading
from kgplugin.store import backups
from kgplugin.store.backends.backend import Node, nquads_of, quads_of
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.corrections import Corrected, Correction, kept_corrections
from kgplugin.store.catalogue.entries import Entry
from kgplugin.store.catalogue.examples import Examples, Lesson, examples_of, lessons_of
from kgplugin.store.catalogue.nodes import digest, node_of, now
from kgplugin.store.catalogue.shapes import ShapeName, is_reachable
from kgplugin.store.catalogue.state import kept_state, state_change
from kgplugin.store.curation.comparing import changed_records
from kgplugin.store.curation.correcting import correction_of, date_meant
from kgplugin.store.curation.history import steps_removed, undone_removed
from kgplugin.store.curation.objections import check_dates, check_relatives
from kgplugin.store.curation.other_shapes import fitting_shape
from kgplugin.store.curation.question_kinds import Answer, merged
from kgplugin.store.curation.review import ReviewItem, review_queue
from kgplugin.store.curation.session import BEHIND, Outcome, Session
from kgplugin.store.errors import NotFound
from kgplugin.store.hooks import Plugins
from kgplugin.store.links import with_links_revised
from kgplugin.store.loaded_graphs import LoadedGraphs
from kgplugin.store.loading.building import Built, Recipe, Task, build, is_current, read
from kgplugin.store.loading.carry_over import left_behind
from kgplugin.store.loading.drafts import Drafts
from kgplugin.store.loading.inbox import JOB, Inbox, Job, source_of
from kgplugin.store.loading.loader import File, Loader
from kgplugin.store.loading.reports import Report
from kgplugin.store.loading.watching import Watched
from kgplugin.store.loading.workers import Workers
from kgplugin.store.querying.terms import checked_iri

if TYPE_CHECKING:
    from kgplugin.store.backends import Where

log = logging.getLogger("kgplugin")


class KnowledgeGraph(LoadedGraphs):
    """Facts in a folder, at a SPARQL endpoint, or in a `pyoxigraph.Store` or `rdflib.Dataset` of yours.

        kg = KnowledgeGraph("family.kg")
        kg.load("book.txt")
        rows = kg.query("children", parentName="Deborah Mather")

    Each method that writes is atomic for each graph.
    """

    def __init__(
        self, where: "Where", base: str | None = None, *, plugins: Iterable[object] = (), create: bool = True
    ) -> None:
        super().__init__(where, base, create=create)
        self._given_plugins, self._drafts = tuple(plugins), Drafts(self.backend)

    @cached_property
    def _plugins(self) -> Plugins:
        return Plugins(self._given_plugins)

    @cached_property
    def read(self) -> Callable[..., Reading]:
        """Read a document with a shape and a tuple of examples, writing nothing. The latest readings are kept."""
        return lru_cache(maxsize=4)(partial(read, plugins=self._plugins))

    @cached_property
    def _inbox(self) -> Inbox:
        return Inbox(self.backend, self.uploads)

    def load(self, file: File, shape: ShapeName = "family", examples: Examples = None, **options: Any) -> Report:
        """Read one file, or `Document`, into its graph. Bad input raises `InputError`. Options are `load_all`'s."""
        return _one(self.load_all([file], shape, examples, **options))

    def load_all(
        self,
        files: Iterable[File] | File,
        shape: ShapeName = "family",
        examples: Examples = None,
        *,
        jobs: int = 1,
        scheduler: str | None = None,
        graph: str | None = None,
        source: Source | None = None,
        pages: str | None = None,
        language: str | None = None,
        keep_text: bool = False,
        keep_empty: bool = False,
        replace: bool = False,
    ) -> Iterator[Report]:
        """A report for each file, in order, as it is written. One that fails does not stop the rest."""
        files = [files] if isinstance(files, File) else list(files)
        if graph and len(files) > 1:
            raise InputError("a graph holds one document: give one file with --graph")
        options: dict[str, Any] = {
            "graph": graph,
            "pages": pages,
            "language": language,
            "keep_text": keep_text,
            "keep_empty": keep_empty,
            "replace": replace,
        }
        loader = self._loader(shape, examples, source=source or Source(), **options)
        tasks = map(loader.task, files)
        if len(files) == 1 and not scheduler:
            return map(loader.run_alone, tasks)
        return loader.run(tasks, Workers(min(jobs, len(files)), scheduler))

    def _loader(self, shape: ShapeName, examples: Examples = None, files: bool = True, **options: Any) -> Loader:
        """It reads with the shape and examples as they are now, and knows what is new in them to the store."""
        chosen, origin, change = self._shapes.choose(shape, files)
        lessons = {lesson.id: lesson for lesson in self.lessons(chosen)}
        for lesson in lessons_of(chosen.name, examples_of(examples, chosen)):
            if lesson.id not in lessons:
                lessons[lesson.id] = lesson.for_store(self.backend.public)
                change.add(lesson.written(self.backend.public))
        recipe = Recipe(chosen, self.base, self._plugins, (*lessons.values(),), origin, self.backend.public, **options)
        return Loader(self.backend, recipe, change, self._drafts)

    def reread(self, graph: str) -> Report:
        """Read a stored document again, with the present shape and examples. Its file is not needed."""
        entry, _ = self.entry(graph), self.shape(graph)
        loader = self._loader(self._shapes.successor(entry), files=False)
        task = loader.again(entry)
        return _one([loader.run_alone(replace(task, read=self.read) if isinstance(task, Task) else task)])

    def reshape(self, graph: str, shape: ShapeName, *, files: bool = True) -> Report:
        """Read a stored document with another shape, in place of the one that it has."""
        entry = self.entry(graph)
        if not entry.whole_text:
            raise InputError(f"{entry.file_name}: the store has only its cited passages: load the file again")
        loader = self._loader(shape, files=files, source=entry.source, keep_empty=True, keep_text=True)
        report = _one(loader.run([loader.task(self.document(graph))], Workers()))
        if report.graph != entry.graph:
            self.drop(entry.graph)
        return report

    def fitting_shape(self, graph: str) -> str | None:
        """The name of another shape, bundled or kept, whose reader is sure of much of the document."""
        return fitting_shape(self, graph)

    def load_stale(self, shape: ShapeName | None = None, *, jobs: int = 1) -> Iterator[Report]:
        """Read again each stored document whose shape or examples have changed. `shape` limits that to its name."""
        only = self.find_shape(shape).name if shape else None
        groups: dict[tuple[str, str], list[Entry]] = {}
        for entry in self.graphs():
            if entry.shape and only in (None, entry.shape):
                groups.setdefault(_shape_key(entry), []).append(entry)
        for (origin, _), entries in groups.items():
            given = shape or (origin if is_reachable(origin) else None)
            loader = self._loader(given or self._shapes.successor(entries[0]), files=bool(given))
            stale = [entry for entry in entries if not is_current(entry, loader.recipe)]
            yield from loader.run(map(loader.again, stale), Workers(min(jobs, len(stale))))

    def put_graph(self, graph: str, nquads: bytes, made_by: str) -> Entry:
        """Write and catalogue a graph that a job has derived, such as links. N-Triples will do."""
        name = checked_iri(graph)
        if not all(quad.graph_name == name for quad in quads_of(nquads)):
            nquads = nquads_of(graph, {quad.triple for quad in quads_of(nquads)})
        with self.backend.writing():
            if (earlier := self._catalogue.claim(graph)) and earlier.document:
                raise InputError(f"{graph}: holds the facts of {earlier.file_name}: choose another name")
            entry = Entry(graph, made_by, __version__, now(), nquads.count(b"\n"))
            change = Change(graphs={graph: nquads}).add(entry.written())
            self.backend.commit(change.add(self._catalogue.settled(self.base)))
        self._plugins.tell("graph_loaded", entry)
        return entry

    def drop(self, graph: str) -> Entry:
        """Remove a graph and its document. Its examples and corrections stay, and hold in the next text of it."""
        with self.backend.writing():
            entry = self.entry(graph)
            change = entry.removed().add(left_behind(self.backend, entry))
            change.add(undone_removed(self.backend, entry))
            self.backend.commit(with_links_revised(self.backend, change))
        self.reindex(entry.graph)
        self._plugins.tell("graph_dropped", entry)
        return entry

    def drop_shape(self, name: str) -> None:
        """Remove a shape that no document has, with its examples and corrections. A bundled one is as new again."""
        with self.backend.writing():
            entries = self.graphs()
            if name not in self.shapes():
                raise NotFound(f"{name}: the store has no such shape")
            if users := [entry.title or entry.file_name for entry in entries if entry.shape == name]:
                raise InputError(f"{name} is the form of {users[0]}: remove that document first")
            self.backend.commit(self._shapes.removed(name, entries).add(steps_removed(self.backend, name)))

    def recipe(self, of: Entry | ShapeName) -> Recipe:
        """What a stored document, or a new one of this shape, would now be read with."""
        is_stored = isinstance(of, Entry)
        return self._loader(self._shapes.successor(of) if isinstance(of, Entry) else of, files=not is_stored).recipe

    def stale(self, entries: Iterable[Entry]) -> list[Entry]:
        """Those of the entries that `reread` would bring up to date."""
        texts = [entry for entry in entries if entry.document and entry.whole_text]
        recipes = {key: self.recipe(entry) for key, entry in {_shape_key(entry): entry for entry in texts}.items()}
        return [entry for entry in texts if not is_current(entry, recipes[_shape_key(entry)])]

    def session(self, graph: str | Document, shape: ShapeName = "family", *, defer: bool = False) -> Session:
        """The teaching loop for a stored document. With `defer`, the facts of its answers wait for `catch_up`.

        A `Document` is taught under `shape` whether or not it is stored, and its facts wait for `load`.
        """
        if isinstance(graph, str):
            return Session(self, self.document(graph), self.entry(graph).graph, None, defer)
        name, entries = self.find_shape(shape).name, self._catalogue.entries(graph.hash)
        loaded = (entry.graph for entry in entries if (entry.document, entry.shape) == (graph.hash, name))
        return Session(self, graph, next(loaded, ""), shape, defer)

    def questions(self, graph: str | None = None) -> list[Question]:
        """Of the document that is named or else of all, the most useful first. Each is for `answer`."""
        if graph:
            return self.session(graph).questions()
        self.catch_up()
        graphs = (entry.graph for entry in self.graphs() if entry.document and entry.whole_text)
        return merged([self.session(graph).questions(self.reading(graph)) for graph in graphs])

    def answer(self, question: Question, answer: Answer, *, grow: bool = False, force: bool = False) -> Outcome:
        """Yes, no, or the records for a label. The facts follow at once. With `grow`, new paths join the shape.

        A yes or no to a worded question is taken at its word: if dates then clash, they are asked about next.
        """
        if not question.graph:
            raise InputError("this question names no graph: take one from `questions`")
        return self.session(question.graph).answer(question, answer, grow=grow, force=force or bool(question.wording))

    def review(self, graph: str) -> list[ReviewItem]:
        """A graph's records in the order in which to check them."""
        self.catch_up()
        return review_queue(self, self.entry(graph))

    def catch_up(self) -> None:
        """Write the facts that a session has deferred, even one in a process that was killed."""
        for graph in self.state(BEHIND, []):
            try:
                entries = [self.entry(self.reread(graph).graph)]
            except InputError as error:  # it was dropped, or cannot be read: trying again would not help
                log.log(logging.INFO if isinstance(error, NotFound) else logging.WARNING, "not read again: %s", error)
                entries = []
            with self.backend.writing():
                if not self.stale(entries):  # or else it was answered again meanwhile
                    self.remember(BEHIND, [other for other in self.state(BEHIND, []) if other != graph] or None)

    def teach(self, shape: ShapeName, examples: Examples = None) -> list[Lesson]:
        """Keep examples, and the shape if it has grown. `reread` or `load_stale` then brings the facts up to date."""
        with self.backend.writing():
            chosen = self._shapes.choose(shape, adopt=True)
            kept = {lesson.id: lesson for lesson in self.lessons(chosen.shape)}
            lessons = lessons_of(chosen.shape.name, examples_of(examples, chosen.shape))
            for lesson in lessons:
                if lesson.id not in kept:
                    chosen.change.add(lesson.written(self.backend.public))
            if chosen.change:
                self.backend.commit(chosen.change)
        return [kept.get(lesson.id, lesson) for lesson in lessons]

    def forget(self, *ids: str) -> None:
        """Take back examples or corrections. A correction's graph is brought up to date at once."""
        with self.backend.writing():
            lessons = [lesson for lesson in self.lessons() if lesson.id in ids]
            corrections = [made for made in kept_corrections(self.backend, *ids) if made.id in ids]
            if unknown := set(ids) - {lesson.id for lesson in lessons} - {made.id for made in corrections}:
                raise NotFound(f"{', '.join(sorted(unknown))}: no such example or correction")
            if lessons:
                self.backend.commit(Change({lesson.key: {} for lesson in lessons}))
            for correction in corrections:
                self.amend(correction, correction.removed(), made=False)

    def correct(
        self, kind: str, subject: str, other: str | None = None, *, by: str = "user", force: bool = False, **value: Any
    ) -> Correction:
        """Set a record right, by its IRI, and bring its graph up to date. `forget(correction.id)` undoes it.

        - `correct("value", record, path="Birth.Date", value="1788")`. An empty value removes the field.
          `span=(start, end)` picks one of several values of a path, or cites one that was not read.
        - `correct("delete", record)`, `correct("check", record)`, `correct("move", child, parent_or_None)`.
        - `correct("same", person, person)` and `correct("different", person, person)`, in one graph or two.
        - `correct("parent", child, parent)` and `correct("not parent", child, parent)`, for any two people of a graph.

        A join or a move that makes something impossible raises `Queried`, unless it is forced.
        """
        self.catch_up()
        with self.backend.writing():
            correction = correction_of(self, kind, [subject, *([other] if other else [])], by, **value)
            self.amend(correction, correction.written(self.backend.public), made=True, force=force)
            return kept_corrections(self.backend, correction.id)[0]

    def date_meant(self, graph: str, kind: str, path: str, typed: str) -> Date | None:
        """How `correct` would understand a value, if its blank takes dates. What is no date raises `InputError`."""
        return date_meant(self, graph, kind, path, typed)

    def amend(self, correction: Correction, change: Change, made: bool, force: bool = True) -> None:
        """Write a change of corrections together with the facts that follow from it."""
        if made:
            check_relatives(self, correction, force)
        graph, *others = {anchor.graph for anchor in correction.anchors}
        entry = self._catalogue.entry(graph) if graph and not others else None
        if entry is None:
            return self.backend.commit(with_links_revised(self.backend, change))
        kept = kept_corrections(self.backend, graph)
        others_kept = [other for other in kept if other.id != correction.id]
        corrections = tuple(sorted(others_kept + [correction] * made, key=lambda other: other.order))
        reading, lessons = self.basis(entry).reading, self.lessons(entry.shape)
        if correction.kind == "check":  # which seldom changes a fact, and is the commonest
            before, after = (Corrected(reading, entry.document, laid, lessons) for laid in (kept, corrections))
            if not changed_records(before.reading, after.reading):
                return self.backend.commit(change)
        built = self._rebuilt(entry, corrections, entry.source, self._drafts.take(entry))
        if not self._drafts.fits(built):
            built = self._rebuilt(entry, corrections, entry.source)
        assert built.basis
        if not force:
            try:
                check_dates(correction, self.basis(entry).clashes, built.basis.clashes)
            except Queried:  # the user may well force it next
                self._drafts.keep_undone(entry, built, self._rebuilt(entry, kept, entry.source, built.draft))
                raise
        self.backend.commit(with_links_revised(self.backend, change.add(built.change)))
        self._drafts.keep(built.entry, built.draft)
        self._keep_basis(built.entry, built.basis)
        return self._plugins.tell("graph_loaded", built.entry)

    def describe(self, graph: str, source: Source) -> None:
        """Give a book another title, author, year and URL, in each of its graphs. What `source` lacks is removed."""
        self.catch_up()
        with self.backend.writing():
            book, change = self.entry(graph), Change()
            if not book.document:
                raise InputError(f"{book.graph}: was made by {book.made_by}, and has no source")
            entries = [entry for entry in self._catalogue.entries(book.source_id) if entry.source_id == book.source_id]
            rebuilt = [self._rebuilt(entry, self.corrections(entry.graph), source) for entry in entries]
            for built in rebuilt:
                change.add(built.change)
            self.backend.commit(with_links_revised(self.backend, change))
        for built in rebuilt:
            self._plugins.tell("graph_loaded", built.entry)

    def _rebuilt(
        self, entry: Entry, corrections: Iterable[Correction], source: Source, draft: Draft | None = None
    ) -> Built:
        """A graph from its last reading, which is not made again."""
        shape, lessons = self.shape(entry.graph), tuple(self.lessons(entry.shape))
        recipe = Recipe(shape, self.base, self._plugins, lessons, public=self.backend.public, graph=entry.graph)
        document, described = self._document(entry.of_document), replace(entry, **vars(source))
        document = document if document.source == source else replace(document, source=source)
        task = Task(recipe, entry.file_name, document, nominees=(described,), corrections=tuple(corrections))
        return build(replace(task, basis=self.basis(entry), draft=draft, keeps_draft=True))

    def reindex(self, graph: str | None = None) -> None:
        self._drafts.forget()
        super().reindex(graph)

    def state(self, key: str, default: Any = None) -> Any:
        """What `remember` has kept under a key."""
        return kept_state(self.backend, key, default)

    def remember(self, key: str, value: Any) -> None:
        """Keep a little JSON for the user, such as where a review stopped. None removes it."""
        self.backend.commit(state_change(key, value))

    def backup(self, target: str | Path) -> None:
        """Copy everything to a new folder, which is itself a store. Others may go on reading and writing."""
        backups.back_up(self.backend, self.uploads, Path(target))

    def restore(self, backup: str | Path, *, keep_text: bool = False) -> None:
        """Fill this store, which must be new, from a backup or any other store folder."""
        backups.restore(Path(backup), self.backend, self.uploads, keep_text)

    def submit(
        self, name: str, data: bytes, shape: str = "family", source: Source | None = None, **options: Any
    ) -> Job:
        """Put a file in the inbox. The shape is a name, Turtle or a graph; options are `pages` and `language`."""
        return self._inbox.submit(name, data, shape=shape, **vars(source or Source()), **options)

    def resubmit(self, job: str, *, replace: bool) -> Job:
        """Settle a job's `conflict`: its text takes the place of the stored one, or else both are kept."""
        return self._inbox.resubmit(job, "replace" if replace else "keep")

    def job(self, id: str) -> Job:
        return self._inbox.job(id)

    def jobs(self) -> list[Job]:
        return self._inbox.jobs()

    def run_pending(self, *, keep_text: bool = False) -> list[Job]:
        """Load what waits in the inbox. A failure of the store itself is raised, and leaves the job pending."""

        def load(iri: str, node: Node) -> Report:
            options: dict[str, Any] = {key: str(node[key]) for key in ("pages", "language") if key in node}
            options |= {"source": source_of(node), "keep_empty": "upload" in node}
            options["keep_text"] = keep_text or "text" in node  # whoever inserted the text has chosen to store it
            options["replace"] = node.get("overlap") == "replace"
            options["graph"] = f"{self.base}graph/{digest(iri)}" if node.get("overlap") == "keep" else None
            loader = self._loader(str(node.get("shape", "family")), files=False, **options)
            file = self._inbox.file(node)
            return next(loader.run([loader.task(file, place=iri, name=file.name or iri)], Workers()))

        return [job for iri in self._inbox.pending() if (job := self._inbox.run(iri, load))]

    def run_folder(self, watched: Watched, shape: ShapeName = "family", **options: Any) -> Iterator[Job]:
        """Load each file that has come to rest in a watched folder, as a job. Options are `load_all`'s."""

        def load(_: str, node: Node) -> Report:
            loader = self._loader(shape, **options)
            return next(loader.run([loader.task(watched.folder / node["fileName"], name=node["fileName"])], Workers()))

        for path, state in watched.ready():
            node = node_of(file_name=path.relative_to(watched.folder).as_posix())
            if job := self._inbox.run(JOB + digest(path.absolute(), state, shape), load, node):
                yield job


def _shape_key(entry: Entry) -> tuple[str, str]:
    """Equal for the entries that are read again with the same shape."""
    return entry.shape_from, entry.shape + entry.shape_hash


def _one(reports: Iterable[Report]) -> Report:
    [report] = reports
    if report.error:
        raise InputError(report.error)
    return report
