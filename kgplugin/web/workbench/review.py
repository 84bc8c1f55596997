"""Records beside their evidence, the most troubling first, and the corrections that can be made to them."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import inf
from typing import Any

from flask import Blueprint, Response, abort, jsonify, render_template, request

from kgplugin.facts import span_of
from kgplugin.records import SURE, Field, Record
from kgplugin.store import Entry, KnowledgeGraph, named_queries
from kgplugin.store.loaded_graphs import StoredRecord
from kgplugin.store.querying.terms import rows_of
from kgplugin.web.site import site
from kgplugin.web.workbench.addresses import entry_of
from kgplugin.web.workbench.desk import desk
from kgplugin.web.workbench.evidence import evidence_of
from kgplugin.web.workbench.history import deciding, deed_of
from kgplugin.web.workbench.tones import tone_of, tones_of
from kgplugin.web.workbench.wording import opening_of, value_of

ROWS = 20
MOST_FOUND = 12

views = Blueprint("review", __name__, url_prefix="/documents/<key>/review")


@dataclass(frozen=True)
class Row:
    stored: StoredRecord
    problems: list[str]
    doubts: int

    @property
    def record(self) -> Record:
        return self.stored.record


SHOWN: dict[str, Callable[[Row], bool]] = {
    "unchecked": lambda row: not row.stored.checked,
    "checked": lambda row: row.stored.checked,
    "all": lambda row: True,
}


@views.get("")
def page(key: str) -> str:
    """`at` is the start of the record to show. With no parameter, the review goes on where it stopped."""
    kg, entry = site().kg, entry_of(key)
    asked = request.args.to_dict() or kg.state(f"review {entry.graph}", {})
    shown, words = asked["show"] if asked.get("show") in SHOWN else "unchecked", asked.get("words", "").strip()
    document, shape, everything = kg.document(entry.graph), kg.shape(entry.graph), _rows(kg, entry)
    rows = [row for row in everything.values() if SHOWN[shown](row) and _mentions(row.record, document.text, words)]
    if shown == "unchecked":
        # A record that has just been mended stays at the top, so that the review does not follow it down the list.
        examples = (own for own in kg.examples(entry.shape) if own.document == entry.document and not own.within)
        mended = {record.start for own in examples for record in own.records}
        mended |= {anchor.record.start for own in kg.corrections(entry.graph) for anchor in own.anchors if anchor.graph}
        rows.sort(key=lambda row: -inf if row.problems or row.record.start in mended else -row.doubts)
    at = next((index for index, row in enumerate(rows) if str(row.record.start) == asked.get("at")), 0)
    first, tones = at - at % ROWS, tones_of(shape)
    mentions = defaultdict(list)
    for row in everything.values():
        mentions[row.stored.subject].append(row)

    def is_doubtful(field: Field) -> bool:
        return field.confidence < SURE

    return render_template(
        "workbench/review.html",
        entry=entry,
        shape=shape,
        stale=desk().stale([entry]),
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
        tone=lambda field: tone_of(field.path, tones),
        value=lambda field: value_of(field, document.text),
        opening=lambda row: opening_of(row.record, document.text),
        evidence=lambda row: evidence_of(entry, document, row.record),
    )


@lru_cache(maxsize=2)
def _problems(kg: KnowledgeGraph, entry: Entry) -> dict[int, list[str]]:
    """What is implausible, by the start of its span. An entry changes whenever its graph does."""
    problems = defaultdict(list)
    if kg.shape(entry.graph).kinship:
        answer: Any = kg.evaluate(named_queries()["implausible"].text, default_graphs=[entry.graph])
        for found in rows_of(answer):
            if span := span_of(found["span"]):
                problems[span[1]].append(f"{found['name']}: {found['problem']}")
    return problems


def _rows(kg: KnowledgeGraph, entry: Entry) -> dict[int, Row]:
    """By start, in the book's order."""
    written = {own.record.start: len(own.record.fields) for own in desk().records(entry)}
    problems, rows = _problems(kg, entry), {}
    for stored in desk().records(entry, doubtful=True):
        fields = stored.record.fields
        found_here = [problem for own in fields if not own.inferred for problem in problems.get(own.start, ())]
        doubts = sum(own.confidence < SURE for own in fields)
        if refused := len(fields) - doubts - written.get(stored.record.start, 0):
            found_here.append(f"{'A value does' if refused == 1 else 'Some values do'} not fit the form: left out")
        doubts += stored.record.sure_parent != stored.record.parent
        rows[stored.record.start] = Row(stored, [*dict.fromkeys(found_here)], doubts)
    return rows


def _mentions(record: Record, text: str, words: str) -> bool:
    if not words:
        return True
    others = (value_of(own, text) for own in record.fields if own.inferred or own.value)
    printed = " ".join([text[record.start : record.end], *others]).casefold()
    return all(word in printed for word in words.casefold().split())


@views.get("/records")
def find(key: str) -> Response:
    """Records to choose from: those with some words, or else the nearest to one."""
    kg, entry = site().kg, entry_of(key)
    text, near, words = kg.document(entry.graph).text, request.args.get("near", 0, int), request.args.get("words", "")
    rows = _rows(kg, entry)
    found = [row for start, row in rows.items() if start != near and _mentions(row.record, text, words)]
    if "parents" in request.args and not words:
        found = [row for row in found if row.record.parent is None]
    found.sort(key=lambda row: abs(row.record.start - near))
    return jsonify([{"iri": row.stored.iri, "words": opening_of(row.record, text, 110)} for row in found[:MOST_FOUND]])


@views.post("/place")
def keep_place(key: str) -> Response:
    place = {name: request.form[name][:200] for name in ("show", "at")}
    site().kg.remember(f"review {entry_of(key).graph}", place)
    return jsonify({})


@views.post("/corrections")
def correct(key: str) -> Response:
    entry_of(key)
    given, value = request.values, dict[str, Any]()
    kind, other, by = given["kind"], given.get("other") or None, given.get("by", "").strip()
    if kind == "value":
        start, end = given.get("start", type=int), given.get("end", type=int)
        span = None if start is None or end is None else (start, end)
        value = {"path": given["path"], "value": given["value"].strip(), "span": span}
    elif kind in ("same", "different") and other is None:
        abort(400, "choose the other person")
    with deciding(kind):
        correction = site().kg.correct(kind, given["record"], other, by=by, **value)
    return jsonify(message=f"You {deed_of(correction)}.", undo=True)
