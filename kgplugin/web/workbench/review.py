"""Records beside their evidence, the most troubling first, and the corrections that can be made to them."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from flask import Blueprint, Response, abort, jsonify, render_template, request

from kgplugin.kin.wording import date_in_words
from kgplugin.records import SURE, Field, Record
from kgplugin.store import Step
from kgplugin.store.curation.review import ReviewItem
from kgplugin.web.site import site
from kgplugin.web.workbench.addresses import entry_of
from kgplugin.web.workbench.colours import colour_of, colours_of
from kgplugin.web.workbench.evidence import evidence_of
from kgplugin.web.workbench.history import reply
from kgplugin.web.workbench.updates import is_forced, updates
from kgplugin.web.workbench.wording import opening_of, understood, value_of

ROWS = 20
MOST_FOUND = 12

views = Blueprint("review", __name__, url_prefix="/documents/<key>/review")


SHOWN: dict[str, Callable[[ReviewItem], bool]] = {
    "unchecked": lambda row: not row.checked,
    "checked": lambda row: row.checked,
    "all": lambda row: True,
}


@views.get("")
def page(key: str) -> str:
    """`at` is the start of the record to show. With no parameter, the review goes on where it stopped."""
    kg, entry = site().kg, entry_of(key)
    asked = request.args.to_dict() or kg.state(f"review {entry.graph}", {})
    shown, words = asked["show"] if asked.get("show") in SHOWN else "unchecked", asked.get("words", "").strip()
    document, shape = kg.document(entry.graph), kg.shape(entry.graph)
    everything = {row.record.start: row for row in kg.review(entry.graph)}
    rows = [row for row in everything.values() if SHOWN[shown](row) and _mentions(row.record, document.text, words)]
    if shown != "unchecked":
        rows.sort(key=lambda row: row.record.start)
    at = next((index for index, row in enumerate(rows) if str(row.record.start) == asked.get("at")), 0)
    first, colours = at - at % ROWS, colours_of(shape)
    mentions = defaultdict(list)
    for _, row in sorted(everything.items()):
        mentions[row.subject].append(row)

    def is_doubtful(field: Field) -> bool:
        return field.confidence < SURE

    return render_template(
        "workbench/review.html",
        entry=entry,
        shape=shape,
        stale=kg.stale([entry]),
        shown=shown,
        words=words,
        everything=everything,
        mentions=mentions,
        counts={name: sum(map(test, everything.values())) for name, test in SHOWN.items()},
        rows=rows,
        first=first,
        size=ROWS,
        at=at,
        is_doubtful=is_doubtful,
        colour=lambda field: colour_of(field.path, colours),
        value=lambda field: value_of(field, document.text),
        date=lambda record, field: understood(entry, record.kind, field),
        opening=lambda row: opening_of(row.record, document.text),
        evidence=lambda row: evidence_of(entry, document, row.record),
    )


def _mentions(record: Record, text: str, words: str) -> bool:
    if not words:
        return True
    others = (value_of(field, text) for field in record.fields if field.inferred or field.value)
    printed = " ".join([text[record.start : record.end], *others]).casefold()
    return all(word in printed for word in words.casefold().split())


@views.get("/records")
def find(key: str) -> Response:
    """Records to choose from: those with some words, or else the nearest to one."""
    kg, entry = site().kg, entry_of(key)
    text, near, words = kg.document(entry.graph).text, request.args.get("near", 0, int), request.args.get("words", "")
    rows = kg.records(entry.graph, doubtful=True)
    found = [row for row in rows if row.record.start != near and _mentions(row.record, text, words)]
    if "parents" in request.args and not words:
        found = [row for row in found if row.record.parent is None]
    found.sort(key=lambda row: abs(row.record.start - near))
    return jsonify([{"iri": row.iri, "words": opening_of(row.record, text, 110)} for row in found[:MOST_FOUND]])


@views.get("/dates")
def understand(key: str) -> Response:
    """How a value would be understood, while it is being typed."""
    date = site().kg.date_meant(entry_of(key).graph, *(request.args[name] for name in ("kind", "path", "value")))
    return jsonify(date and date_in_words(date))


@views.post("/place")
def keep_place(key: str) -> Response:
    place = {name: request.form[name][:200] for name in ("show", "at")}
    site().kg.remember(f"review {entry_of(key).graph}", place)
    return jsonify({})


@views.post("/corrections")
def correct(key: str) -> Response:
    entry, given, value = entry_of(key), request.values, dict[str, Any]()
    kind, other, by = given["kind"], given.get("other") or None, given.get("by", "").strip()
    if kind == "value":
        start, end = given.get("start", type=int), given.get("end", type=int)
        span = None if start is None or end is None else (start, end)
        value = {"path": given["path"], "value": given["value"].strip(), "span": span}
    elif kind in ("same", "different") and other is None:
        abort(400, "choose the other person")
    made = site().kg.correct(kind, given["record"], other, by=by, force=is_forced(), **value)
    return reply(entry, updates().after(Step.of(made)))
