"""The teaching loop for one document: ask, keep the answer, read again, and say what changed."""

import time
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from kgplugin.documents import Document
from kgplugin.errors import InputError
from kgplugin.examples import Example
from kgplugin.facts import Standing
from kgplugin.readers import lines_of, reader_type
from kgplugin.records import Question, Reading, Record
from kgplugin.shapes import Shape, step_name
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.corrections import TIES, Corrected, Correction
from kgplugin.store.catalogue.entries import Entry
from kgplugin.store.catalogue.examples import Lesson, quotation
from kgplugin.store.catalogue.nodes import now
from kgplugin.store.catalogue.shapes import KeptShapes, ShapeName
from kgplugin.store.catalogue.state import state_change
from kgplugin.store.catalogue.texts import Basis, Passages
from kgplugin.store.curation.comparing import Changed, changed_records
from kgplugin.store.curation.correcting import correction_of
from kgplugin.store.curation.history import EditLog, Step, steps_of
from kgplugin.store.curation.lost_names import query_lost_names
from kgplugin.store.curation.misfits import Misfits, misfits_in
from kgplugin.store.curation.people import Named, about, find_people
from kgplugin.store.curation.question_kinds import KINDS, Answer, merged
from kgplugin.store.curation.renaming import Renaming
from kgplugin.store.curation.shape_edits import Edit, check_new, edited, edits_for, words_for
from kgplugin.store.loading.building import Recipe, is_current
from kgplugin.store.loading.pruning import pruned_reading

if TYPE_CHECKING:
    from kgplugin.store.knowledge_graph import KnowledgeGraph

BEHIND = "workbench: behind"
"""The key of the state that lists the graphs whose facts wait for `KnowledgeGraph.catch_up`."""
Part = TypeVar("Part", bound=Lesson | Correction)


class Outcome(NamedTuple):
    step: Step
    changed: Changed


class Session:
    """Made by `KnowledgeGraph.session`. All that it knows is in the store, so several may be open at once."""

    def __init__(
        self, kg: "KnowledgeGraph", document: Document, graph: str, shape: ShapeName | None, defer: bool
    ) -> None:
        """`graph` is empty for a text that is not loaded, and `shape` is given only with a text from outside."""
        self.kg, self.document, self.graph, self._shape, self._defer = kg, document, graph, shape, defer

    def _recipe(self) -> Recipe:
        return self.kg.recipe(self._shape or self.kg.entry(self.graph))

    def shape(self) -> Shape:
        return self._recipe().shape

    def reading(self) -> Reading:
        """With all that has been taught and corrected, whether or not the facts say so yet."""
        return self._read(self._recipe(), self._corrections())

    def misfits(self, reading: Reading | None = None) -> Misfits:
        """The sure values that do not fit their blanks, such as "6 mos" for a number, and so give no fact."""
        return misfits_in(self.document.text, self.shape(), (reading or self.reading()).sure())

    def basis(self) -> Basis | None:
        """What the graph was last written from, if the store has this text."""
        entry = self.kg.entry(self.graph) if self.graph else None
        return self.kg.basis(entry) if entry and entry.document == self.document.hash else None

    def lines(self) -> tuple[Record, ...]:
        """A journal's lines, each with its class as its kind. A list has none."""
        recipe = self._recipe()
        return lines_of(self.document, recipe.shape, tuple(lesson.example for lesson in recipe.lessons))

    def questions(self, reading: Reading | None = None) -> list[Question]:
        """Of every kind, the most useful first. A caller that has the reading may save time by giving it."""
        reading = reading or self.reading()
        asked = merged(kind.ask(self, reading) for kind in KINDS.values())
        return [question._replace(graph=self.graph, document=self.document.hash) for question in asked]

    def answer(self, question: Question, answer: Answer, *, grow: bool = False, force: bool = False) -> Outcome:
        """An answer that looks like a mistake raises `Queried`, unless it is forced."""
        return self._take(self._answering(question, answer, grow), force)

    def preview(self, question: Question, answer: Answer, *, grow: bool = False) -> Changed:
        """What an answer would change. Nothing is kept."""
        return self._plan(self._answering(question, answer, grow))[0]

    def teach(self, *examples: Example, grow: bool = False, force: bool = False) -> Outcome:
        """Label what was not asked about, as one step. With `grow`, the shape gets the kinds and blanks it lacks.

        Labels that would lose many names raise `Queried`, unless they are forced.
        """
        return self._take(self._teaching(examples, grow), force)

    def find(self, words: str) -> list[Named]:
        """Each place where someone of this name is printed. A surname or a year may be among the words."""
        self.kg.catch_up()
        return find_people(self.kg, self.graph, words) if self.basis() else []

    def about(self, person: str) -> str:
        """A line on the years and relatives of a person or a mention, given by its IRI."""
        return about(self.kg, person)

    def sides(self, question: Question) -> list[str]:
        """What the graph says of the two people of a question. For a question on a date, nothing."""
        if len(question.subjects) < 2:
            return []
        one, other = map(self.kg.person_of, question.subjects)
        return [self.about(one), "taken to be the same person" if one == other else self.about(other)]

    def relate(self, kind: str, one: Named, other: Named, *, force: bool = False) -> Outcome:
        """Say of two that were found that they are the `same` or `different`, or `parent` or `not parent`."""
        if kind not in TIES:
            raise InputError(f"{kind}: no such tie: give one of {', '.join(TIES)}")
        mentions, names = [one.mention, other.mention], [one.span, other.span]
        return self._take(Step.of(correction_of(self.kg, kind, mentions, "user", names=names)), force)

    def standing(self) -> Standing | None:
        """How near the graph is to being one tree, as it was last written."""
        return self.kg.entry(self.graph).standing if self.graph else None

    def add(self, kind: str, path: str = "", **options: Any) -> Outcome:
        """Give the shape a blank, with the options of `Shape.with_blank`, or with no path a kind of record."""
        return self._edit(Edit("add", kind, path, options))

    def change(self, kind: str, path: str = "", name: str | None = None, **options: Any) -> Outcome:
        """Give a blank other options, or a blank or a kind another name. Its examples and corrections stay with it."""
        edits = [Edit("change", kind, path, options)] if options else []
        if name is not None and (name := step_name(name)) != (path.rpartition(".")[2] or kind):
            edits.append(Edit("rename", kind, path, {"name": name}))
        if not edits:
            raise InputError("nothing was changed")
        return self._edit(*edits)

    def remove(self, kind: str, path: str = "") -> Outcome:
        """Its values leave the records. What was taught of it holds again if this is undone."""
        return self._edit(Edit("remove", kind, path, {}))

    def history(self) -> list[Step]:
        """The document's steps, the latest first. Those that are `undone` keep their places."""
        steps = steps_of(self.kg.backend, self.shape(), self.document.hash, self.graph)
        return sorted(steps, key=lambda step: -step.order)

    def undo(self, step: str | None = None) -> Outcome:
        """Take back the step with this id, or else the latest. The steps after it stay."""
        with self.kg.backend.writing():
            done = [taken for taken in self.history() if not taken.undone]
            return self._take(_chosen(done, step, "undo")._replace(undone=True, time=now()))

    def redo(self, step: str | None = None) -> Outcome:
        """Put back the step with this id, or else the one that was undone last."""
        with self.kg.backend.writing():
            undone = [taken for taken in self.history() if taken.undone]
            undone.sort(key=lambda taken: datetime.fromisoformat(taken.time))
            return self._take(_chosen(undone[::-1], step, "redo")._replace(undone=False, time=now()))

    def _answering(self, question: Question, answer: Answer, grow: bool) -> Step:
        if question.document not in ("", self.document.hash):
            raise InputError("this question is about another text of the document: ask for the questions again")
        said = KINDS[question.kind].interpret(self, question, answer)
        return self._teaching([said], grow) if isinstance(said, Example) else Step.of(said)

    def _edit(self, *edits: Edit) -> Outcome:
        for edit in edits:
            check_new(self.shape(), edit)
        return self._take(self._editing(edits))

    def _editing(self, edits: Sequence[Edit]) -> Step:
        made_in = [*filter(None, [self.document.hash, self.graph])]
        return Step(uuid.uuid4().hex[:12], time.time_ns() // 1000, now(), words_for(edits), False, edits, made_in)

    def _teaching(self, examples: Sequence[Example], grow: bool) -> Step:
        if {example.document for example in examples} != {self.document.hash}:
            raise InputError(f"give at least one example, made from the text of {self.document.name}")
        shape, records = self.shape(), (record for example in examples for record in example.records)
        step = self._editing([*edits_for(shape, records)] if grow and not reader_type(shape).classes else [])
        lessons = [
            Lesson(step.id + f"-{at}" * (at > 0), shape.name, example, step.time, step.order + at)
            for at, example in enumerate(self._fitted(examples, edited(shape, step.edits)))
        ]
        return step.with_lessons(lessons, shape)

    def _fitted(self, examples: Iterable[Example], shape: Shape) -> list[Example]:
        """The examples with whole paths, if they fit the text and the shape."""
        text, fitted = self.document.text, reader_type(shape).fitted
        return [replace(told, records=tuple(fitted(row, text, shape) for row in told.records)) for told in examples]

    def _corrections(self) -> list[Correction]:
        return self.kg.corrections(self.graph) if self.graph else []

    def _entry(self) -> Entry | None:
        entry = self.kg.entry(self.graph) if self.graph else None
        if entry and entry.document != self.document.hash:
            raise InputError(f"{entry.file_name}: another text of it has been loaded meanwhile: open it again")
        return entry

    def _read(self, recipe: Recipe, corrections: Sequence[Correction]) -> Reading:
        entry = self._entry()
        if entry and (isinstance(self.document, Passages) or (entry.whole_text and is_current(entry, recipe))):
            reading = self.kg.basis(entry).reading
        else:
            reading = self.kg.read(self.document, recipe.shape, tuple(lesson.example for lesson in recipe.lessons))
        return pruned_reading(Corrected(reading, self.document.hash, corrections, recipe.lessons).reading, recipe.shape)

    def _plan(self, step: Step) -> tuple[Changed, Change]:
        """Read with the step taken or undone before anything is kept, so that a step which fails leaves no trace."""
        if isinstance(self.document, Passages) and not step.correction:
            raise InputError("the store has only the cited passages of this document: load it with --keep-text")
        change = step.written(self.kg.backend.public)
        if step.correction and step.correction.kind in TIES:  # which changes no record
            self._entry()
            return [], change
        recipe, corrections = self._recipe(), self._corrections()
        before, shape = self._read(recipe, corrections), recipe.shape
        lessons = _in_order(recipe.lessons, [lesson.for_store(self.kg.backend.public) for lesson in step.lessons], step)
        corrections = _in_order(corrections, [step.correction] if step.correction else [], step)
        if step.edits:
            shape, logged = EditLog(self.kg.backend, shape).after(step)
            change.add(logged).add(KeptShapes(self.kg.backend).choose(shape, adopt=True).change)
        if step.renames:
            renaming = Renaming(recipe.shape, shape)
            lessons, corrections = [*map(renaming.lesson, lessons)], [*map(renaming.correction, corrections)]
            change.add(renaming.written(self.kg.backend))
        elif step.undone and any(edit.action == "add" for edit in step.edits):
            for example in (lesson.example for lesson in lessons):
                if any(shape.check(record) and not recipe.shape.check(record) for record in example.records):
                    raise InputError(f"your answer on “{quotation(example)}” uses this blank: undo that first")
        elif not step.undone:
            labelled = [record for example in self._fitted(step.examples, shape) for record in example.records]
            deletions = (made for made in corrections if made.kind == "delete" and made.order < step.order)
            for deleted in (made.anchors[0].example for made in deletions):
                is_labelled = any(shape.root(record.kind) and deleted.overlaps(*record[:2]) for record in labelled)
                if is_labelled and deleted.document == self.document.hash:
                    raise InputError(f"you deleted “{quotation(deleted)}” in the review: undo that in History first")
        after = self._read(replace(recipe, shape=shape, lessons=tuple(lessons)), corrections)
        return changed_records(before, after), change

    def _take(self, step: Step, force: bool = True) -> Outcome:
        """Take, undo or redo a step in one transaction, and then write the facts unless they are to wait."""
        kg, is_stored = self.kg, self.graph and not self._shape
        if step.correction:
            kg.catch_up()
        with kg.backend.writing():
            changed, change = self._plan(step)
            if step.correction:
                kg.amend(step.correction, change, made=not step.undone, force=force)
                return Outcome(step, changed)
            if not force:
                query_lost_names(changed, step.examples, self.reading)
            behind, due = kg.state(BEHIND, []), [self.graph] if self._defer and is_stored else []
            due += self._graphs_of_shape() if step.renames else []  # their corrections now have the new name
            if {*due} - {*behind}:
                change.add(state_change(BEHIND, [*dict.fromkeys([*behind, *due])]))
            kg.backend.commit(change)
        if step.edits and isinstance(self._shape, Shape):  # the store now has the later version
            self._shape = self._shape.name
        if is_stored and not self._defer:
            kg.reread(self.graph)
        if step.renames and not self._defer:
            kg.catch_up()
        return Outcome(step, changed)

    def _graphs_of_shape(self) -> list[str]:
        name = self.shape().name
        entries = [entry for entry in self.kg.graphs() if entry.shape == name]
        if masked := next((entry for entry in entries if not entry.whole_text), None):
            raise InputError(
                f"{masked.file_name} has this form too, and cannot be read again: load it with --keep-text"
            )
        return [entry.graph for entry in entries]


def _in_order(kept: Iterable[Part], parts: Sequence[Part], step: Step) -> list[Part]:
    """The examples or corrections as they are once a step, which has these parts, is taken or undone."""
    others = [part for part in kept if part.id.partition("-")[0] != step.id]
    return others if step.undone else sorted([*others, *parts], key=lambda part: part.order)


def _chosen(steps: Sequence[Step], name: str | None, verb: str) -> Step:
    """An edit that does not say where it was made may be another document's, so it has to be named."""
    for step in steps:
        if step.id == name or (name is None and (step.made_in or not step.edits)):
            return step
    raise InputError(f"this document has no such step to {verb}" if name else f"there is nothing to {verb}")
