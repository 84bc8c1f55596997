"""The list of a document's steps, and the undoing and redoing of them from any page."""

from typing import Any

from flask import Blueprint, Response, jsonify, render_template, request

from kgplugin.store import Entry, Step
from kgplugin.web.workbench.addresses import address_of, entry_of, session_of
from kgplugin.web.workbench.updates import updates
from kgplugin.web.workbench.wording import understood

views = Blueprint("history", __name__, url_prefix="/documents/<key>/history")


@views.get("")
def page(key: str) -> str:
    return render_template("workbench/history.html", entry=entry_of(key), steps=session_of(key).history())


@views.post("/<any(undo, redo):verb>")
def switch(key: str, verb: str) -> Response:
    step = updates().after(getattr(session_of(key), verb)(request.args.get("step")).step)
    return reply(entry_of(key), step, f"{verb.title()}ne: {step.words}.")


def reply(entry: Entry, step: Step, message: str = "", **more: Any) -> Response:
    """A message, with the address at which its own step is undone or redone."""
    verb = "redo" if step.undone else "undo"
    reverse = {"label": verb.title(), "url": address_of("history.switch", entry, verb=verb, step=step.id)}
    return jsonify(message=message or done_in_words(entry, step), reverse=reverse, **more)


def done_in_words(entry: Entry, step: Step) -> str:
    made, date = step.correction, ""
    if made and made.kind == "value":
        date = understood(entry, made.anchors[0].record.kind, made.anchors[0].record.fields[0])
    return f"You {step.words}." + f" It is understood as {date}." * bool(date)
