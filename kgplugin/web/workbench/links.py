"""People who may be one across books: look for them, and accept or reject each pair."""

import pyoxigraph as ox
from flask import Blueprint, Response, abort, jsonify, render_template, request

from kgplugin.web.site import site
from kgplugin.web.workbench.comparing import labels_of, side_of
from kgplugin.web.workbench.things import query_file, rows
from kgplugin.web.workbench.updates import is_forced, updates

ROWS = 10

views = Blueprint("links", __name__, url_prefix="/links")


@views.get("")
def page() -> str:
    """A decision shows at once, although the links are made again only when another page needs them."""
    kg = site().kg
    decided = {
        frozenset(decision.subjects): decision
        for decision in kg.corrections()
        if decision.kind in ("same", "different")
    }
    pairs = {
        name: [row for row in rows(query) if frozenset((row["left"], row["right"])) not in decided]
        for name, query in (("possible", "possible-links"), ("joined", "links"))
    }
    present = _present({iri for pair in decided for iri in pair if iri})
    pairs["decided"] = [
        {"left": decision.subjects[0], "right": decision.subjects[1], "decision": decision}
        for decision in reversed(decided.values())
        if len(present.intersection(decision.subjects)) == 2
    ]
    shown = request.args.get("show", "possible")
    listed = pairs[shown] if shown in pairs else abort(404, "there is no such list of links")
    first = max(0, min(request.args.get("first", 0, int), len(listed) - 1))
    return render_template(
        "workbench/links.html",
        pairs=pairs,
        shown=shown,
        first=first,
        size=ROWS,
        linked=updates().links(),
        side_of=side_of,
        labels_of=labels_of,
    )


def _present(people: set[str]) -> set[str]:
    """A decision outlives its people, to hold again if their book or record comes back."""
    found = site().kg.query(query_file("is-observed"), {"person": [*map(ox.NamedNode, people)]}) if people else []
    return {row["person"] for row in found}


@views.post("/search")
def search() -> Response:
    return jsonify(message=updates().link())


@views.post("/<any(same, different):kind>")
def decide(kind: str) -> Response:
    given = request.values
    site().kg.correct(kind, given["left"], given["right"], by=given.get("by", "").strip(), force=is_forced())
    updates().outdate_links()
    return jsonify(message="They are one person." if kind == "same" else "They are two people.")


@views.post("/undo")
def undo() -> Response:
    site().kg.forget(request.values["id"])
    updates().outdate_links()
    return jsonify(message="The decision has been taken back.")
