"""A shape as the form that the user builds, as a diagram, and as SHACL."""

import re
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, abort, jsonify, render_template, request, send_file

from kgplugin.readers import reader_type
from kgplugin.records import label_of
from kgplugin.shapes import Blank, Form, Shape, bundled_shapes
from kgplugin.web.site import site
from kgplugin.web.workbench.addresses import entry_of, session_of
from kgplugin.web.workbench.colours import colours_of
from kgplugin.web.workbench.history import reply
from kgplugin.web.workbench.updates import updates

TAKES: dict[str, dict[str, Any]] = {"text": {}, "date": {"datatype": "date"}, "number": {"datatype": "integer"}}
TAKES |= {"choice": {}, "role": {"roles": True}, "blanks": {"nested": True}}
"""What a new blank may take, with its options."""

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
    return render_template("workbench/form.html", entry=entry_of(key), shape=session_of(key).shape())


@views.get("/shapes/<name>.ttl")
def shacl(name: str) -> Response:
    if name not in site().kg.shapes():
        abort(404, "the store has no form of this name")
    turtle = site().kg.find_shape(name, files=False).to_turtle()
    return send_file(BytesIO(turtle.encode()), "text/turtle", as_attachment=True, download_name=f"{name}.ttl")


@views.post("/shapes")
def create() -> Response:
    """A form is named after its first kind of record."""
    kg, kind = site().kg, " ".join(request.form["kind"].split())
    stem = "-".join(re.findall(r"[a-z0-9]+", kind.lower())) or "list"
    taken = {*bundled_shapes(), *kg.shapes()}
    name = next(free for free in (stem, *(f"{stem}-{n + 2}" for n in range(len(taken)))) if free not in taken)
    kg.teach(Shape.empty(name).with_kind(kind))
    return jsonify(shape=name)


@views.post("/documents/<key>/form/<any(blanks, kinds, removals):change>")
def edit(key: str, change: str) -> Response:
    session, kind, path = session_of(key), " ".join(request.values["kind"].split()), request.values.get("path", "")
    if change == "blanks":
        path = f"{path}.{' '.join(request.form['name'].split()) or abort(400, 'name the blank')}".lstrip(".")
        outcome = session.add(kind, path, **_blank_options())
    else:
        outcome = session.add(kind) if change == "kinds" else session.remove(kind, path)
    step = updates().after(outcome.step)
    return reply(entry_of(key), step, form=described(session.shape()), path=path, label=label_of(path))


def _blank_options() -> dict[str, Any]:
    takes, listed = request.form["takes"], request.form.get("choices", "").split(",")
    if takes not in TAKES:
        abort(400, f"a blank takes one of {', '.join(TAKES)}")
    options = {name: name in request.form for name in ("repeats", "required")} | TAKES[takes]
    if takes in ("choice", "role"):
        choices = [*dict.fromkeys(filter(None, map(str.strip, listed)))]
        options["choices"] = choices or abort(400, "name the choices, with commas between them")
    return options
