"""The Teach page: the text beside a form. Each answer is one example, and is followed by the next question."""

from functools import lru_cache
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, abort, jsonify, render_template, request

from kgplugin.documents import Document, page_image
from kgplugin.plurals import counted
from kgplugin.readers import reader_type
from kgplugin.records import SURE, Field, Record, label_of
from kgplugin.store.curation.session import Outcome
from kgplugin.web.site import site
from kgplugin.web.workbench import screens
from kgplugin.web.workbench.addresses import entry_of, session_of
from kgplugin.web.workbench.answers import example_of
from kgplugin.web.workbench.forms import described as described_form
from kgplugin.web.workbench.history import done_in_words
from kgplugin.web.workbench.updates import is_forced, updates
from kgplugin.web.workbench.wording import opening_of, value_of

WIDEST_SCAN = 2400
LONGEST_VALUE = 300

views = Blueprint("teaching", __name__, url_prefix="/documents/<key>")


@views.get("/teach")
def page(key: str) -> str:
    entry = entry_of(key)
    return render_template("workbench/teach.html", entry=entry, state=_state(key))


@views.get("/state")
def state(key: str) -> Response:
    return jsonify(_state(key))


@views.post("/answers")
def answer(key: str) -> Response:
    session = session_of(key)
    example = example_of(request.get_json(), session.document.text)
    return reply(key, session.teach(example, force=is_forced()))


@views.post("/<any(undo, redo):verb>")
def switch(key: str, verb: str) -> Response:
    outcome = getattr(session_of(key), verb)()
    return reply(key, outcome, f"{verb.title()}ne: {outcome.step.words}.")


def reply(key: str, outcome: Outcome, done: str = "") -> Response:
    """The new state, with what the step has changed. For a correction, the state's `standing` shows that."""
    if updates().after(outcome.step).correction:
        return jsonify(_state(key) | {"message": done or done_in_words(entry_of(key), outcome.step)})
    subject = f"{done} That" if done else "That answer"
    noun = reader_type(site().kg.shape(entry_of(key).graph)).noun
    changed = counted(len(outcome.changed), noun) if outcome.changed else f"no {noun}"
    return jsonify(_state(key) | {"message": f"{subject} changed {changed}."})


@views.get("/scans/<int:number>")
def scan(key: str, number: int) -> Response:
    image = _jpeg(site().kg.document(entry_of(key).graph), number) or abort(404, "this page has no scan")
    return Response(image, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


@lru_cache(maxsize=32)
def _jpeg(document: Document, number: int) -> bytes:
    output = BytesIO()
    if image := page_image(document, number):
        image.thumbnail((WIDEST_SCAN, 2 * WIDEST_SCAN))
        image.convert("L" if image.mode in ("1", "L") else "RGB").save(output, "JPEG", quality=80)
    return output.getvalue()


def _state(key: str) -> dict[str, Any]:
    """The screen is the one asked for, or else that of the first question which has not been skipped."""
    session, skipped = session_of(key), request.args.getlist("skip", int)
    document, reading = session.document, session.reading()
    records, questions = reading.records, session.questions(reading)
    text, by_start, misfits = document.text, {record.start: record for record in records}, session.misfits(reading)

    def described(record: Record) -> dict[str, Any]:
        row, parent = record.to_dict(), None if record.parent is None else by_start.get(record.parent)
        for field, shown in zip(record.fields, row["fields"], strict=True):
            shown |= {"text": value_of(field, text)[:LONGEST_VALUE], "label": label_of(field.path)}
            shown |= {"doubtful": field.confidence < SURE, "misfit": misfits.get((field.path, field.start))}
        return row | {"opening": opening_of(record, text), "under": parent and opening_of(parent, text)}

    def is_fact(field: Field) -> bool:
        return field.confidence >= SURE and (field.path, field.start) not in misfits

    def screen(index: int) -> dict[str, Any]:
        shown = screens.described(entry_of(key), document, index)
        on_screen = screens.screens_of(document)[shown["index"]].overlapping
        lines = [line.to_dict() for line in on_screen(session.lines())]
        return shown | {"records": [*map(described, on_screen(records))], "lines": lines}

    otherwise = request.args.get("stay", records[0].start if records else 0, int)
    asked = next((asked for asked in questions if asked.start not in skipped and site().access.may_write()), None)
    at = request.args.get("at", asked.start if asked else otherwise, int)
    beside, standing = None, session.standing()
    if asked and asked.other:
        about = session.sides(asked)
        beside = {"screen": screen(screens.screen_at(document, asked.other[0])), "about": about}
    return {
        "form": described_form(session.shape()),
        "screen": screen(request.args.get("screen", screens.screen_at(document, at), int)),
        "beside": beside,
        "standing": standing and str(standing),
        "questions": [asked._asdict() | {"guess": asked.guess and described(asked.guess)} for asked in questions],
        "records": sum(any(map(is_fact, record.fields)) for record in records),
        "misfits": sorted(start for _, start in misfits),
        "values": sum(len(record.fields) for record in records),
        "doubtful": sum(field.confidence < SURE for record in records for field in record.fields),
    }
