"""A shape as the form that the user builds, as a diagram, and as SHACL."""

import re
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, abort, jsonify, render_template, request, send_file

from kgplugin.languages import plain
from kgplugin.readers import reader_type
from kgplugin.records import label_of
from kgplugin.shapes import Blank, Form, Shape, bundled_shapes, step_name
from kgplugin.shapes.vocabulary import RDF, XSD
from kgplugin.store.curation.shape_edits import is_bundled
from kgplugin.web.site import site
from kgplugin.web.workbench.addresses import entry_of, session_of
from kgplugin.web.workbench.colours import colours_of
from kgplugin.web.workbench.history import reply
from kgplugin.web.workbench.updates import updates

TAKES: dict[str, dict[str, Any]] = {
    "text": {"datatype": "string"},
    "date": {"datatype": "date"},
    "number": {"datatype": "integer"},
    "choice": {},
    "role": {"roles": True},
    "blanks": {"nested": True},
}
"""What a blank may take, with its options."""
_TAKES_BY_DATATYPE = {None: "text", XSD + "string": "text", XSD + "integer": "number"}

views = Blueprint("forms", __name__)


def described(shape: Shape) -> dict[str, Any]:
    """Forms may hold each other, so they are listed once and referred to by their place."""
    forms: list[Form] = []

    def place(form: Form | None) -> int | None:
        if form and form not in forms:
            forms.append(form)
        return forms.index(form) if form else None

    def row(blank: Blank) -> dict[str, Any]:
        named = {name: getattr(blank, name) for name in ("name", "most", "required", "description", "is_group")}
        return named | {"label": label_of(blank.name), "choices": [*blank.choices], "form": place(blank.form)}

    kinds = [row(root) | {"name": kind} for kind, root in shape.kinds.items()]
    listed = [[row(blank) for blank in form.blanks.values()] for form in forms]  # which grows on the way
    return {"kinds": kinds, "forms": listed, "colours": colours_of(shape), "lines": bool(reader_type(shape).classes)}


@views.get("/documents/<key>/form")
def page(key: str) -> str:
    entry, shape = entry_of(key), session_of(key).shape()
    return render_template(
        "workbench/form.html", entry=entry, shape=shape, settings_of=settings_of, is_bundled=is_bundled
    )


@views.get("/shapes/<name>.ttl")
def shacl(name: str) -> Response:
    if name not in site().kg.shapes():
        abort(404, "the store has no form of this name")
    turtle = site().kg.find_shape(name, files=False).to_turtle()
    return send_file(BytesIO(turtle.encode()), "text/turtle", as_attachment=True, download_name=f"{name}.ttl")


@views.post("/shapes")
def create() -> Response:
    """A form is named after its first kind of record."""
    kg, kind = site().kg, step_name(request.form["kind"])
    stem = "-".join(re.findall(r"[a-z0-9]+", plain(kind))) or "list"
    taken = {*bundled_shapes(), *kg.shapes()}
    name = next(free for free in (stem, *(f"{stem}-{n + 2}" for n in range(len(taken)))) if free not in taken)
    kg.teach(Shape.empty(name).with_kind(kind))
    return jsonify(shape=name)


@views.post("/shapes/remove")
def remove() -> Response:
    site().kg.drop_shape(name := request.values["name"])
    return jsonify(message=f"The form {name} has been removed.")


@views.post("/documents/<key>/form/<any(blanks, kinds, changes, removals):change>")
def edit(key: str, change: str) -> Response:
    session, kind, path = session_of(key), request.values["kind"], request.values.get("path", "")
    if change == "blanks":
        path = f"{path}.{step_name(request.form['name']) or abort(400, 'name the blank')}".lstrip(".")
        outcome = session.add(kind, path, **_count_options(), **_value_options())
    elif change == "kinds":
        outcome = session.add(kind := step_name(kind))
    elif change == "changes":
        blank = session.shape().blank(kind, path) or abort(404, "the form no longer has this blank")
        outcome = session.change(kind, path, request.form["name"], **_changed_options(blank) if path else {})
    else:
        outcome = session.remove(kind, path)
    step = updates().after(outcome.step)
    return reply(entry_of(key), step, form=described(session.shape()), kind=kind, path=path, label=label_of(path))


def settings_of(blank: Blank) -> dict[str, Any]:
    """A blank as the fields of its dialog. What it `takes` is empty if the dialog has no word for that."""
    if blank.form:
        takes = "blanks"
    elif blank.choices:
        takes = "role" if blank.property == RDF + "type" else "choice"
    else:
        takes = "date" if blank.is_date else _TAKES_BY_DATATYPE.get(blank.datatype, "") * (blank.thing is None)
    return {"takes": takes, "choices": ", ".join(blank.choices), "repeats": blank.repeats, "required": blank.required}


def _changed_options(blank: Blank) -> dict[str, Any]:
    """Only what the user has changed, since the SHACL may say more of a blank than the dialog can."""
    before = settings_of(blank)
    options = {name: value for name, value in _count_options().items() if value != before[name]}
    is_retyped = any(request.form.get(name, "") != before[name] for name in ("takes", "choices"))
    return options | (_value_options() if is_retyped else {})


def _count_options() -> dict[str, Any]:
    return {name: name in request.form for name in ("repeats", "required")}


def _value_options() -> dict[str, Any]:
    takes, listed = request.form["takes"], request.form.get("choices", "").split(",")
    if takes not in TAKES:
        abort(400, f"a blank takes one of {', '.join(TAKES)}")
    if takes not in ("choice", "role"):
        return TAKES[takes]
    choices = [*dict.fromkeys(filter(None, map(str.strip, listed)))]
    return TAKES[takes] | {"choices": choices or abort(400, "name the choices, with commas between them")}
