"""The query editor. Its queries run in the workers of `/sparql`, under the same limits."""

import re
from collections.abc import Iterator
from functools import partial

from flask import Blueprint, Response, abort, render_template, request

from kgplugin.shapes import Form, bundled_shapes
from kgplugin.store import named_queries
from kgplugin.web import document_tasks
from kgplugin.web.endpoint import answer_query
from kgplugin.web.site import site

DEEPEST = 3

views = Blueprint("queries", __name__)


@views.get("/query")
def page() -> str:
    kg = site().kg
    examples: list[dict[str, object]] = [query._asdict() for query in named_queries().values()]
    used = {entry.shape for entry in kg.graphs() if entry.shape}
    for shape in (kg.find_shape(name, files=False) for name in sorted(used - set(bundled_shapes()))):
        for kind, root in shape.kinds.items():
            if root.form and root.form.classes:
                text = render_template(
                    "workbench/records.rq", kind=kind, form=root.form, columns=[*_columns(root.form)]
                )
                name = f"{shape.name}: {kind}"
                examples.append({"name": name, "help": f"Every {kind}", "text": text, "generated": True})
    first = next((example["name"] for example in examples if "generated" in example), None)
    first = first or {"journal": "publications", "directory": "entries"}.get(min(used, default=""), "people")
    return render_template("workbench/query.html", state={"examples": examples, "first": first})


@views.get("/query/rows")
def rows() -> Response:
    text, bind = _asked()
    return answer_query(text, bind=bind)


@views.get("/query/table")
def table() -> Response:
    text, bind = _asked()
    return site().answer(partial(document_tasks.spreadsheet, text=text, bind=bind, base=f"{site().url}sparql"))


def _asked() -> tuple[str, dict[str, str]]:
    """The query in the editor's own address, and its parameters without the stray spaces of a typed value."""
    values = request.args.to_dict()
    text, example = values.pop("query", None), values.pop("example", "")
    if text is None:
        text = (named_queries().get(example) or abort(404, "no query has this name")).text
    return text, {name: " ".join(value.split()) for name, value in values.items() if value.strip()}


def _columns(form: Form, variable: str = "", steps: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """A variable and a property path for each blank that takes a value."""
    for blank in form.blanks.values():
        words = re.findall(r"[^\W_]+", blank.name)
        name = variable + "".join(word[0].upper() + word[1:] for word in words)
        path = (*steps, f"{'^' * blank.inverse}<{blank.property}>")
        if blank.form is None:
            yield name, "/".join(path)
        elif len(steps) < DEEPEST:
            yield from _columns(blank.form, name, steps if blank.is_group else path)
