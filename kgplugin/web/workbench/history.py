"""All that a user has done to a document, any of which can be taken back."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from flask import Blueprint, Response, abort, jsonify, render_template, request

from kgplugin.examples import Example
from kgplugin.store import Entry
from kgplugin.store.catalogue.corrections import Correction
from kgplugin.store.catalogue.examples import Lesson, quotation
from kgplugin.web.site import site
from kgplugin.web.workbench.addresses import entry_of
from kgplugin.web.workbench.desk import LINKS, desk
from kgplugin.web.workbench.edits import Edit, edits_of, undo_edit
from kgplugin.web.workbench.wording import label_of

DEEDS = {
    "check": "checked “{}”",
    "delete": "deleted “{}”",
    "move": "moved “{}”",
    "same": "joined “{}” with “{}”",
    "different": "kept “{}” apart from “{}”",
}

views = Blueprint("history", __name__, url_prefix="/documents/<key>/history")


class Step(NamedTuple):
    words: str
    done: Lesson | Correction | Edit


@views.get("")
def page(key: str) -> str:
    entry = entry_of(key)
    steps = steps_of(entry)
    edits = [own for own in steps if isinstance(own.done, Edit)]
    return render_template("workbench/history.html", entry=entry, steps=steps, earlier_edits=edits[1:])


@views.post("/undo")
def undo(key: str) -> Response:
    return jsonify(message=f"Undone: {take_back(entry_of(key), request.args.get('order', type=int)).words}.")


def steps_of(entry: Entry) -> list[Step]:
    """The latest first."""
    return sorted(_steps(entry), key=lambda step: -step.done.order)


def _steps(entry: Entry) -> Iterator[Step]:
    of_lines = site().kg.shape(entry.graph).reader == "lines"
    for lesson in site().kg.lessons(entry.shape):
        if lesson.example.document == entry.document:
            yield Step(_answer_in(lesson.example, of_lines), lesson)
    yield from (Step(deed_of(own), own) for own in site().kg.corrections(entry.graph))
    yield from (Step(own.words, own) for own in edits_of(site().kg, entry.shape))


def _answer_in(example: Example, of_lines: bool) -> str:
    words = f"“{quotation(example)}”"
    if of_lines and example.records:
        from kgplugin.lines import CLASSES

        return f"classed {words}: {CLASSES[example.records[0].kind].partition(':')[0]}"
    if not example.within:
        return f"filled in {words}"
    if not example.records:
        return f"said that {words} is no record"
    labels = dict.fromkeys(label_of(own.path) for record in example.records for own in record.fields)
    return f"gave {words} as {', '.join(labels)}" if labels else f"left out {words}"


def deed_of(correction: Correction) -> str:
    if correction.kind != "value":
        return DEEDS[correction.kind].format(*correction.anchors)
    anchor = correction.anchors[0]
    field = anchor.record.fields[0]
    if field.value:
        return f"set {label_of(field.path)} to {field.value} in “{anchor}”"
    return f"removed {label_of(field.path)} from “{anchor}”"


def take_back(entry: Entry, order: int | None = None) -> Step:
    """One step, by default the last. A change to the form takes the later changes to it along."""
    step = next((own for own in steps_of(entry) if order in (None, own.done.order)), None)
    if step is None:
        abort(400, "there is nothing to undo")
    if isinstance(done := step.done, Correction):
        with deciding(done.kind):
            site().kg.forget(done.id)
        return step
    with desk().changing(entry.graph) as kg:
        if isinstance(done, Lesson):
            kg.forget(done.id)
        else:
            undo_edit(kg, entry.shape, done)
    return step


def deciding(kind: str) -> AbstractContextManager[object]:
    """A word on who is the same as whom leaves the links behind."""
    return desk().changing(LINKS) if kind in ("same", "different") else nullcontext()
