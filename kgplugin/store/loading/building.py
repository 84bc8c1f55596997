"""The work on one document: open it, read it, lay the corrections over it, and word the change to the store.

`build` touches no store, and its task and result can be pickled. It is the one function that runs on a thread, in a
worker process and on a cluster alike.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter
from pathlib import Path

from kgplugin import __version__
from kgplugin.documents import Document, Source, open_document
from kgplugin.examples import Example
from kgplugin.facts import Draft, Naming
from kgplugin.facts.finding_aid import with_finding_aid
from kgplugin.garbage_collection import without_collecting
from kgplugin.readers import reader_for, reader_type
from kgplugin.record_table import RecordTable
from kgplugin.records import Reading, Record
from kgplugin.resources import release_digest
from kgplugin.shapes import Shape
from kgplugin.store.backends.changes import Change, Patch
from kgplugin.store.catalogue.corrections import Corrected, Correction
from kgplugin.store.catalogue.entries import Entry
from kgplugin.store.catalogue.examples import Lesson
from kgplugin.store.catalogue.files import stem_of
from kgplugin.store.catalogue.nodes import digest, now
from kgplugin.store.catalogue.texts import Basis, StoredText, basis_written, cited_only, text_written
from kgplugin.store.hooks import Plugins
from kgplugin.store.loading.carry_over import Carrier
from kgplugin.store.loading.placement import Choices, Placement, placement
from kgplugin.store.loading.pruning import pruned_examples, pruned_reading
from kgplugin.store.loading.reports import Report
from kgplugin.store.loading.sketches import sketch
from kgplugin.store.loading.unread import doubted_if_unlike, is_unlike, unread_notes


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
    replace: bool = False
    release: str = field(default_factory=release_digest)
    """Of the process that began the load, whatever its workers have installed."""

    @property
    def wrapper(self) -> str:
        return digest(self.release, self.shape.hash, [lesson.id for lesson in self.lessons], self.plugins.names())


@dataclass(frozen=True)
class Task:
    recipe: Recipe
    name: str
    """For messages."""
    file: Path | Document
    place: str = ""
    checksum: str = ""
    content: str = ""
    nominees: tuple[Entry, ...] = ()
    """Graphs that may be of the same source."""
    corrections: tuple[Correction, ...] = ()
    dropped: frozenset[str] = frozenset()
    """The graphs that are gone, and have left examples or corrections."""
    stored: Mapping[str, StoredText] = field(default_factory=dict)
    """By graph, the texts of those nominees that are worth comparing."""
    is_stored: bool = False
    """Whether the document is from the store, and not from a file."""
    basis: Basis | None = None
    """Given when only the corrections have changed, for its reading."""
    draft: Draft | None = field(default=None, compare=False)
    """That of the graph as the store has it. The change is then only what differs."""
    read: Callable[[Document, Shape, tuple[Example, ...]], Reading] | None = field(default=None, compare=False)
    """In place of `read`, one that may have the reading already."""
    keeps_draft: bool = False
    """Only for a task that stays in this process."""

    @property
    def choices(self) -> Choices:
        recipe = self.recipe
        return Choices(recipe.shape.name, self.place, recipe.pages, recipe.graph, recipe.replace)


@dataclass(frozen=True)
class Target:
    """Where a document's facts go."""

    graph: str
    source_id: str
    source: Source
    placement: Placement


@dataclass(frozen=True)
class Built:
    report: Report
    document: Document
    """As it was opened."""
    target: Target
    entry: Entry
    change: Change
    moved: tuple[Lesson, ...] = ()
    """The examples that were carried to this text, or stranded."""
    corrections: tuple[Correction, ...] = ()
    """Those that were."""
    basis: Basis | None = None
    draft: Draft | None = None
    """These two only for a task that keeps its draft."""


def opened(recipe: Recipe, file: Path | Document) -> Document:
    if isinstance(file, Document):
        return replace(file, source=recipe.source | file.source)
    formats = [recipe.plugins.open_document]
    document = open_document(file, pages=recipe.pages, language=recipe.language, source=recipe.source, formats=formats)
    return replace(document, name=document.name.encode(errors="replace").decode())  # a name need not be Unicode


def read(document: Document, shape: Shape, examples: Sequence[Example], plugins: Plugins) -> Reading:
    reader = reader_for(document, shape, [*pruned_examples(examples, shape)])
    reading = pruned_reading(reader.read(document.text), shape)
    if reader_type(shape).bundled(shape) and all(example.document != document.hash for example in examples):
        reading = doubted_if_unlike(document.text, reading)
    revised = {record.start: record for record in plugins.revise_records(document, shape, reading.records)}
    return replace(reading, records=tuple(revised.values()))


def target_of(task: Task, document: Document) -> Target:
    recipe, placed = task.recipe, placement(document, task.nominees, task.stored, task.choices)
    same, text = placed.source, placed.document.hash
    source_id = same.source_id if same else _new_source_id(text, task.nominees)
    source = recipe.source | (same.source if same else Source()) | placed.document.source
    naming = Naming(recipe.base, source_id, recipe.graph or next((entry.graph for entry in placed.earlier), None))
    return Target(naming.graph_iri(text, recipe.shape.name), source_id, source, placed)


def _new_source_id(text: str, nominees: Sequence[Entry]) -> str:
    """The hash of its first text, unless that text has begun another source already."""
    taken = sorted(entry.document for entry in nominees if entry.source_id == text)
    return digest(text, taken) if taken else text


def is_current(entry: Entry, recipe: Recipe) -> bool:
    """Whether loading the entry's document again would change nothing."""
    return (
        (entry.shape, entry.wrapper) == (recipe.shape.name, recipe.wrapper)
        and recipe.source | entry.source == entry.source
        and recipe.graph in (None, entry.graph)
        and (entry.whole_text or not recipe.keep_text)
    )


def report_of(name: str, state: str, entry: Entry) -> Report:
    return Report(name, state, entry.graph, entry.records, entry.facts, entry.doubtful, standing=entry.standing)


@without_collecting()
def build(task: Task) -> Built:
    recipe, given = task.recipe, opened(task.recipe, task.file)
    target = target_of(task, given)
    document, earlier, _, note, _ = target.placement
    entry, notes = _entry(task, target), (f"{task.name}: {note}",) * bool(note)
    is_new_text = all(old.document != entry.document for old in earlier)
    is_unchanged = [(old.document, old.pages) for old in earlier] == [(entry.document, entry.pages)]
    if is_unchanged and not task.basis and is_current(earlier[0], recipe):
        return Built(
            replace(report_of(task.name, "unchanged", earlier[0]), notes=notes), given, target, entry, Change()
        )

    carrier = Carrier(document, entry, [old.graph for old in earlier], task.dropped, _old_texts(task, given, target))
    moved = {lesson.id: lesson.for_store(recipe.public) for lesson in carrier.lessons(recipe.lessons)}
    lessons = [moved.get(lesson.id, lesson) for lesson in recipe.lessons]
    cited = replace(document, source=target.source)
    examples, reader = tuple(lesson.example for lesson in lessons), task.read or partial(read, plugins=recipe.plugins)
    reading = task.basis.reading if task.basis else reader(cited, recipe.shape, examples)
    corrections = carrier.corrections(task.corrections)
    corrected = Corrected(reading, entry.document, corrections, lessons)
    if is_new_text and not (corrected.reading.records or recipe.keep_empty):
        return Built(Report(task.name, "empty"), given, target, entry, Change())

    naming, sure = Naming(recipe.base, target.source_id, target.graph), corrected.reading.sure()
    is_journal = recipe.shape.reader == "lines"
    draft = task.draft if task.draft and task.draft.is_of(cited, recipe.shape, naming) else None
    draft = draft or Draft(cited, recipe.shape, naming)
    facts = draft.facts(sure, corrected.decisions(naming), corrected.guesses())
    if is_journal:
        facts = with_finding_aid(facts, cited, recipe.shape, corrected.reading, naming, entry.whole_text)
        if not entry.whole_text and len(sure) < len(corrected.reading.records):
            notes += (f"{task.name}: searches will miss its doubtful publications; --keep-text publishes those too",)
    doubtful = _count_values(corrected.reading.records) - _count_values(sure)
    doubtful += len({clash.span for clash in facts.clashes})
    entry = replace(entry, quads=facts.quads, records=facts.records, facts=facts.facts, doubtful=doubtful)
    tree = " ".join(map(str, facts.standing)) if facts.standing and facts.standing.people else ""
    entry = replace(entry, refused=len(facts.refused), tree=tree)
    entry = replace(entry, unlike=(entry.unlike or is_unlike(document.text, reading)) and not facts.facts)
    refused = [(fault.record.start, fault.field and (fault.field.path, fault.field.start)) for fault in facts.refused]
    asserted = RecordTable.of(facts.asserted)
    revised = [asserted.at[start] for start in sorted(asserted.differing(RecordTable.of(sure))) if start in asserted.at]
    basis = Basis(reading, facts.same, refused, facts.doubts, facts.clashes, revised)
    if not entry.whole_text:
        cited, basis = cited_only(cited, basis, corrected.reading, facts.asserted)

    change = Change()
    if facts.removed is None:
        for old in earlier:
            change.add(old.removed())
        change.add(Change(graphs={entry.graph: facts.nquads})).add(text_written(entry.graph, cited, recipe.public))
    else:
        change.patches[entry.graph] = Patch(facts.removed, facts.nquads)
    change.add(basis_written(entry.graph, basis, task.basis)).add(entry.written())
    for lesson in moved.values():
        change.add(lesson.written(recipe.public))
    changed = tuple(set(corrected.renamed(naming, facts.same)).difference(task.corrections))
    for correction in changed:
        change.add(correction.written(recipe.public, entry.graph))
    stranded = [lesson for lesson in lessons if lesson.stranded == entry.graph and is_new_text]
    report = replace(
        report_of(task.name, "replaced" if earlier else "new", entry),
        refused=tuple(map(str, facts.refused)),
        stranded=tuple(map(str, [*stranded, *(fix for fix in corrections if fix.is_stranded(entry))])),
        notes=notes + unread_notes(task.name, document.text, reading),
    )
    built = Built(report, given, target, entry, change, tuple(moved.values()), changed)
    return replace(built, basis=basis, draft=None if is_journal else draft) if task.keeps_draft else built


def _count_values(records: Sequence[Record]) -> int:
    return sum(map(len, map(attrgetter("fields"), records)))


def _old_texts(task: Task, given: Document, target: Target) -> dict[str, str | None]:
    """By hash, the other texts that this load's examples and corrections may have been made on."""
    texts: dict[str, str | None] = {given.hash: given.text}
    for old in target.placement.earlier:
        texts[old.document] = task.stored[old.graph].document.text if old.graph in task.stored else None
    texts.pop(target.placement.document.hash, None)
    return texts


def _entry(task: Task, target: Target) -> Entry:
    recipe, document = task.recipe, target.placement.document
    earlier = next(iter(target.placement.earlier), None)
    if earlier and task.basis:
        return replace(earlier, time=now())
    file = earlier if earlier and (task.is_stored or target.placement.is_stored) else task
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
        place=file.place,
        checksum=file.checksum,
        content=file.content,
        pages=digest(
            *((p.start, p.number, p.printed, p.boxes, not recipe.public and p.scan) for p in document.pages),
            *(page.styles for page in document.pages if page.styles),
        ),
        sketch=sketch(document.text),
    )
