"""Search, a page for each thing, and the place that a fact was read from."""

from typing import Any

from flask import Blueprint, redirect, render_template, request
from werkzeug.wrappers import Response

from kgplugin.facts import citation, record_of, span_of
from kgplugin.store import NotFound
from kgplugin.web.parameters import valid_iri
from kgplugin.web.site import site
from kgplugin.web.workbench import kin, screens, things
from kgplugin.web.workbench.addresses import address
from kgplugin.web.workbench.mentions import mentions_of
from kgplugin.web.workbench.wording import opening_of

PAGE = 30

views = Blueprint("explore", __name__)


@views.get("/explore")
def page() -> str:
    words, kind = " ".join(request.args.get("words", "").split()), request.args.get("kind") or None
    found = site().kg.search(words, kind, page=request.args.get("page", 1, int), size=PAGE)
    return render_template("workbench/explore.html", words=words, kind=kind, found=found)


@views.get("/things")
def thing() -> str | Response:
    kg, iri = site().kg, valid_iri(request.args["iri"])
    same = [row["observation"] for row in things.rows(things.query_file("observations"), thing=iri)]
    if same and iri not in same:
        return redirect(address("explore.thing", iri=same[0]))
    entry, named = things.entry_of_thing(iri), record_of(iri)
    records = kg.records(entry.graph) if entry else []
    stored = next((stored for stored in records if named and stored.record.start == named[1]), None)
    if stored and stored.iri == iri != stored.subject:
        return redirect(address("explore.thing", iri=stored.subject))
    if things.rows("people", person=iri):
        return kin.life(iri, entry=entry, stored=stored, mentions=[*mentions_of(iri, entry)] if entry else [])
    facts = [*things.facts_of(iri, entry)] if entry else []
    about: dict[str, Any] = {"iri": iri, "entry": entry, "facts": facts, "stored": stored}
    if not (entry and stored and facts):
        raise NotFound("the store says nothing of this: its record may have been corrected or read anew")
    publication = next(iter(things.rows("publications", publication=iri)), None)
    opening = opening_of(stored.record, kg.document(entry.graph).text)
    return render_template("workbench/thing.html", publication=publication, opening=opening, **about)


@views.get("/places")
def place() -> str:
    kg, iri = site().kg, request.args["span"]
    kg.annotation(iri)  # which refuses what is no span, or one that the store has not kept
    _, start, end = span_of(iri) or ("", 0, 0)
    entry, document = kg.entry(iri), kg.document(iri)
    index = request.args.get("screen", screens.screen_at(document, start), int)
    state = {"screen": screens.described(entry, document, index), "start": start, "end": end}
    record = next((record for record in kg.reading(entry.graph).records if record.start <= start < record.end), None)
    return render_template(
        "workbench/place.html",
        entry=entry,
        state=state,
        record=record,
        quotation=document.text[start:end],
        citation=citation(document, start, end),
    )
