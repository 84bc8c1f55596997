"""The work on one document: open it, read it, lay the corrections over it, and word the change to the store.

`build` touches no store, and its task and result can be pickled. It is the one function that runs on a thread, in a
worker process and on a cluster alike.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from kgplugin import __version__
from kgplugin.collecting import without_collecting
from kgplugin.documents import Document, Source, open_document
from kgplugin.errors import InputError
from kgplugin.examples import Example
from kgplugin.facts import Naming, graph_of
from kgplugin.readers import reader_for
from kgplugin.records import Reading
from kgplugin.shapes import Shape
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.corrections import Corrected, Correction, carried
from kgplugin.store.catalogue.entries import Entry
from kgplugin.store.catalogue.examples import Lesson, carried_lessons
from kgplugin.store.catalogue.nodes import digest, now
from kgplugin.store.catalogue.texts import Basis, cited_only, kept
from kgplugin.store.hooks import Plugins
from kgplugin.store.loading.reports import Report
from kgplugin.store.loading.sources import new_source_id, placement, sketch


@dataclass(frozen=True)
class Recipe:
    """What the documents of one load have in common."""

    shape: Shape
    base: str
    plugins: Plugins
    lessons: tuple[Lesson, ...] = ()
    shape_from: str = ""
    public: bool = False
    keep_text: bool = False
    keep_empty: bool = False
    graph: str | None = None
    source: Source = field(default_factory=Source)
    pages: str | None = None
    language: str | None = None

    @property
    def wrapper(self) -> str:
        return digest(__version__, self.shape.hash, [lesson.id for lesson in self.lessons], self.plugins.names())


@dataclass(frozen=True)
class Task:
    recipe: Recipe
    name: str
    """For messages."""
    file: Path | Document
    place: str = ""
    content: str = ""
    nominees: tuple[Entry, ...] = ()
    """Graphs that may be of the same source."""
    corrections: tuple[Correction, ...] = ()
    taught_texts: Mapping[str, str] = field(default_factory=dict)
    """By hash, the earlier texts that examples may have to be carried from."""
    is_stored: bool = False
    """Whether the document is from the store, and not from a file."""
    reading: Reading | None = None
    """Given when only the corrections have changed."""


@dataclass(frozen=True)
class Target:
    """Where a document's facts go."""

    graph: str
    source_id: str
    source: Source
    earlier: Entry | None
    """The graph that they replace."""
    note: str = ""


@dataclass(frozen=True)
class Built:
    report: Report
    document: Document
    target: Target
    entry: Entry
    change: Change


def opened(recipe: Recipe, file: Path | Document) -> Document:
    if isinstance(file, Document):
        return replace(file, source=recipe.source | file.source)
    formats = [recipe.plugins.open_document]
    document = open_document(file, pages=recipe.pages, language=recipe.language, source=recipe.source, formats=formats)
    return replace(document, name=document.name.encode(errors="replace").decode())  # a name need not be Unicode


def read(document: Document, shape: Shape, examples: Sequence[Example], plugins: Plugins) -> Reading:
    reading = reader_for(document, shape, examples).read(document.text)
    return Reading(tuple(plugins.revise_records(document, shape, reading.records)), reading.questions)


def target_of(task: Task, document: Document) -> Target:
    recipe, note = task.recipe, ""
    same, whole, overlapping = placement(document, task.nominees)
    named = next((entry for entry in task.nominees if entry.graph == recipe.graph), None)
    if named and not named.document:
        raise InputError(f"{named.graph}: was made by {named.made_by}: choose another name")
    if whole and (whole is named or (whole.place == task.place != "" and not recipe.pages and not recipe.graph)):
        same = (whole,)  # the user says so, or has shortened the file
    elif recipe.graph:  # another text, in another graph, is left alone
        same = tuple(entry for entry in same if entry is named or entry.document == document.hash)
    elif whole and whole.shape == recipe.shape.name:
        hint = f"`--graph {whole.graph}` replaces that, and another --graph keeps both"
        raise InputError(f"{task.name}: the store has this text already, in the longer {whole.file_name}: {hint}")
    elif overlapping and overlapping.shape == recipe.shape.name:
        note = f"{task.name}: shares some text with {overlapping.graph}, which is kept too"
    if named and named not in same:
        note = f"{task.name}: takes the place of {named.file_name} in {named.graph}"
    earlier = next((entry for entry in same if entry.shape == recipe.shape.name), named)
    source_id = same[0].source_id if same else new_source_id(document, task.nominees)
    source = recipe.source | (same[0].source if same else Source()) | document.source
    naming = Naming(recipe.base, source_id, recipe.graph or (earlier.graph if earlier else None))
    return Target(naming.graph_iri(document.hash, recipe.shape.name), source_id, source, earlier, note)


def is_current(entry: Entry, recipe: Recipe) -> bool:
    """Whether loading the entry's document again would change nothing."""
    return (
        (entry.shape, entry.wrapper) == (recipe.shape.name, recipe.wrapper)
        and recipe.source | entry.source == entry.source
        and recipe.graph in (None, entry.graph)
        and (entry.whole_text or not recipe.keep_text)
    )


def report_of(name: str, state: str, entry: Entry) -> Report:
    return Report(name, state, entry.graph, entry.records, entry.facts, entry.doubtful)


@without_collecting()
def build(task: Task) -> Built:
    recipe, document = task.recipe, opened(task.recipe, task.file)
    target = target_of(task, document)
    earlier, entry = target.earlier, _entry(task, document, target)
    is_new_text = not (earlier and earlier.document == entry.document)
    if earlier and not (is_new_text or task.reading) and earlier.pages == entry.pages and is_current(earlier, recipe):
        notes = (f"{task.name}: has the same text as {earlier.file_name}",) * (earlier.file_name != entry.file_name)
        return Built(
            replace(report_of(task.name, "unchanged", earlier), notes=notes), document, target, entry, Change()
        )

    moved = carried_lessons(recipe.lessons, earlier, document, task.taught_texts) if earlier else []
    lessons = [*{lesson.id: lesson for lesson in (*recipe.lessons, *moved)}.values()]
    cited = replace(document, source=target.source)
    reading = task.reading or read(cited, recipe.shape, [lesson.example for lesson in lessons], recipe.plugins)
    corrections = carried(task.corrections, entry, document, is_new_text)
    corrected = Corrected(reading, entry.document, corrections, lessons)
    if is_new_text and not (corrected.reading.records or recipe.keep_empty):
        return Built(Report(task.name, "empty"), document, target, entry, Change())

    naming, sure = Naming(recipe.base, target.source_id, target.graph), corrected.reading.sure()
    facts = graph_of(cited, recipe.shape, sure, naming, corrected.decisions(naming))
    doubtful = sum(len(own.fields) for own in corrected.reading.records) - sum(len(own.fields) for own in sure)
    entry = replace(entry, quads=facts.quads, records=facts.records, facts=facts.facts, doubtful=doubtful)
    entry = replace(entry, refused=len(facts.refused))
    refused = [(own.record.start, own.field and (own.field.path, own.field.start)) for own in facts.refused]
    basis = Basis(reading, facts.same, refused)
    if not entry.whole_text:
        cited, basis = cited_only(cited, basis, corrected.reading)

    change = earlier.removed() if earlier and earlier.graph != entry.graph else Change()
    change.add(Change(graphs={entry.graph: facts.nquads})).add(kept(entry.graph, cited, basis, recipe.public))
    for lesson in moved:
        change.add(lesson.written())
    for correction in set(corrected.renamed(naming, facts.same)).difference(task.corrections):
        change.add(correction.written(entry.graph))
    stranded = [*(own for own in moved if own.stranded), *(own for own in corrections if own.is_stranded(entry))]
    report = replace(
        report_of(task.name, "replaced" if earlier else "new", entry),
        refused=tuple(map(str, facts.refused)),
        stranded=tuple(map(str, stranded)),
        notes=(target.note,) if target.note else (),
    )
    return Built(report, document, target, entry, change.add(entry.written()))


def stem_of(name: str) -> str:
    """A file's name without its endings, so that book.txt and Book.hocr.gz have the same."""
    return Path(name.casefold().removesuffix(".gz")).stem


def _entry(task: Task, document: Document, target: Target) -> Entry:
    recipe, earlier = task.recipe, target.earlier
    if earlier and task.reading is not None:
        return replace(earlier, time=now())
    return Entry(
        target.graph,
        version=__version__,
        time=now(),
        file_name=document.name,
        document=document.hash,
        shape=recipe.shape.name,
        source_id=target.source_id,
        **vars(target.source),
        whole_text=not recipe.public or recipe.keep_text or bool(earlier and earlier.whole_text),
        shape_hash=recipe.shape.hash,
        shape_from=recipe.shape_from or (earlier.shape_from if earlier else ""),
        wrapper=recipe.wrapper,
        stem=stem_of(document.name),
        place=task.place,
        content=task.content,
        pages=digest(*((p.start, p.number, p.printed, p.boxes, not recipe.public and p.scan) for p in document.pages)),
        sketch=sketch(document.text),
    )
