"""The steps that a user has taken on a document: answers, corrections and changes to its shape.

The history is read from the examples and corrections themselves, so it cannot disagree with them. Undoing one moves
its nodes to a graph that no reading looks at, and redoing it moves them back to their old place in the order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from kgplugin.errors import InputError
from kgplugin.examples import Example
from kgplugin.readers import reader_type
from kgplugin.records import label_of
from kgplugin.shapes import Shape, parse_shape
from kgplugin.store.backends.backend import Backend
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.corrections import Correction, kept_corrections
from kgplugin.store.catalogue.entries import Entry
from kgplugin.store.catalogue.examples import Lesson, kept_lessons, quotation
from kgplugin.store.catalogue.nodes import CORRECTIONS, EXAMPLES, UNDONE
from kgplugin.store.catalogue.state import kept_state, state_change
from kgplugin.store.curation.shape_edits import Edit, edited, words_for

_WORDS = {
    "check": "checked “{}”",
    "delete": "deleted “{}”",
    "move": "moved “{}”",
    "same": "joined “{}” with “{}”",
    "different": "kept “{}” apart from “{}”",
    "parent": "made “{}” a child of “{}”",
    "not parent": "said that “{}” is no child of “{}”",
}


class Step(NamedTuple):
    id: str
    order: int
    time: str
    """When it was last taken, undone or redone."""
    words: str
    undone: bool = False
    edits: Sequence[Edit] = ()
    made_in: Sequence[str] = ()
    """For edits, the hash of the text and the graph. Store format 1 did not keep them."""
    lessons: Sequence[Lesson] = ()
    """Their ids begin with the step's."""
    correction: Correction | None = None

    @property
    def examples(self) -> list[Example]:
        return [lesson.example for lesson in self.lessons]

    @property
    def renames(self) -> bool:
        return any(edit.action == "rename" for edit in self.edits)

    @classmethod
    def of(cls, made: Correction, undone: bool = False) -> "Step":
        anchor = made.anchors[0]
        if made.kind != "value":
            words = _WORDS[made.kind].format(*made.anchors)
        elif (field := anchor.record.fields[0]).value == "":
            words = f"removed {label_of(field.path)} from “{anchor}”"
        else:
            words = f"set {label_of(field.path)}{f' to {field.value}' * bool(field.value)} in “{anchor}”"
        return cls(made.id, made.order, made.time, words, undone, correction=made)

    def with_lessons(self, lessons: Sequence[Lesson], shape: Shape) -> "Step":
        """An answer's words come before those of the edits that it needed."""
        example, classes = lessons[0].example, reader_type(shape).classes
        labelled = [record for lesson in lessons for record in lesson.example.records]
        labels = ", ".join(dict.fromkeys(label_of(field.path) for record in labelled for field in record.fields))
        if labelled and labelled[0].kind in classes:
            words = "classed “{}”: " + classes[labelled[0].kind].partition(":")[0]
        elif example.within:
            words = "gave “{}” as {}" if labels else "left out “{}”" if labelled else "said that “{}” is no record"
        else:
            words = "filled in “{}”"
        words = ", and ".join(filter(None, [words.format(quotation(example), labels), self.words]))
        return self._replace(words=words, lessons=lessons)

    def written(self, public: bool) -> Change:
        """Put its examples or its correction in the graph for its state, and take them out of the other."""
        here, there = (UNDONE, "") if self.undone else ("", UNDONE)
        change, parts = Change(), [self.correction] if self.correction else self.lessons
        for part in parts:
            for (graph, subject), node in replace(part, time=self.time).written(public).nodes.items():
                change.nodes |= {(graph + here, subject): node, (graph + there, subject): {}}
        return change


def log_key(shape: str) -> str:
    return f"edits {shape}"


class EditLog:
    """The steps that changed a shape, in any document, since it was last replaced whole."""

    def __init__(self, backend: Backend, shape: Shape) -> None:
        self._key, self._name, self._base, self.steps = log_key(shape.name), shape.name, shape.turtle, list[Step]()
        kept = kept_state(backend, self._key, {})
        if kept.get("shape") == shape.hash and (rows := kept["edits"]):
            if "base" not in kept:  # store format 1
                shapes = [*(row[3] for row in rows), shape.turtle]
                edits = (["replace", "", "", {"before": old, "after": new}] for old, new in pairwise(shapes))
                rows = [[str(row[0]), *row[:3], False, [edit], []] for row, edit in zip(rows, edits, strict=True)]
            self._base = kept.get("base") or shapes[0]
            self.steps = [Step(*row)._replace(edits=[Edit(*edit) for edit in row[5]]) for row in rows]

    def after(self, step: Step) -> tuple[Shape, Change]:
        """The shape once this step is taken or undone, and the change that logs it. The log quotes no text."""
        steps = {logged.id: logged for logged in self.steps}
        steps.setdefault(step.id, step._replace(words=words_for(step.edits)))
        steps[step.id] = steps[step.id]._replace(time=step.time, undone=step.undone)
        shape = parse_shape(self._base, self._name)
        for logged in steps.values():
            try:
                shape = shape if logged.undone else edited(shape, logged.edits)
            except InputError as error:
                if logged.id == step.id:
                    raise
                raise InputError(f"you later {logged.words}, which rests on this: undo that first") from error
        rows = [logged[:7] for logged in steps.values()]
        return shape, state_change(self._key, {"shape": shape.hash, "base": self._base, "edits": rows})


def steps_of(backend: Backend, shape: Shape, document: str, graph: str) -> Iterator[Step]:
    """In no order, with the undone ones."""
    logged = (step for step in EditLog(backend, shape).steps if not step.made_in or {document, graph} & {*step.made_in})
    edits = {step.id: step for step in logged}
    for suffix in ("", UNDONE):
        lessons = kept_lessons(backend, shape.name, EXAMPLES + suffix)
        here = (lesson for lesson in lessons if lesson.example.document == document)
        for name, (first, *rest) in groupby(here, lambda lesson: lesson.id.partition("-")[0]):
            step = edits.pop(name, None) or Step(name, first.order, first.time, "", bool(suffix))
            yield step.with_lessons([first, *rest], shape)
        for made in kept_corrections(backend, graph, kept_in=CORRECTIONS + suffix) if graph else ():
            if not suffix or any(anchor.example.document == document for anchor in made.anchors):
                yield Step.of(made, bool(suffix))
    yield from edits.values()


def undone_removed(backend: Backend, entry: Entry) -> Change:
    """Undone steps quote the text, and nothing could redo them once their document is dropped."""
    lessons = kept_lessons(backend, entry.shape, EXAMPLES + UNDONE)
    keys = [lesson.key for lesson in lessons if lesson.example.document == entry.document]
    for made in kept_corrections(backend, entry.graph, kept_in=CORRECTIONS + UNDONE):
        keys += made.removed().nodes
    return Change({(graph + UNDONE, subject): {} for graph, subject in keys})


def steps_removed(backend: Backend, shape: str) -> Change:
    """All that was taught, corrected and edited under a shape, so that a new one of its name starts with nothing."""
    change = state_change(log_key(shape), None)
    for suffix in ("", UNDONE):
        keys = [lesson.key for lesson in kept_lessons(backend, shape, EXAMPLES + suffix)]
        for made in kept_corrections(backend, shape, kept_in=CORRECTIONS + suffix):
            keys += made.removed().nodes if any(anchor.shape == shape for anchor in made.anchors) else ()
        change.add(Change({(graph + suffix, subject): {} for graph, subject in keys}))
    return change
