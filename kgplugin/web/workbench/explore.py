"""Search, a page for each thing, and the place that a fact was read from."""

from typing import Any

from flask import Blueprint, redirect, render_template, request
from werkzeug.wrappers import Response

from kgplugin.facts import citation, record_of, span_of
from kgplugin.readers import reader_type
from kgplugin.store import Entry, NotFound
from kgplugin.web.parameters import valid_iri
from kgplugin.web.site import site
from kgplugin.web.workbench import screens, things
from kgplugin.web.workbench.addresses import address
from kgplugin.web.workbench.mentions import mentions_of, ties_of
from kgplugin.web.workbench.searching import MOST, people_named, search
from kgplugin.web.workbench.wording import opening_of

views = Blueprint("explore", __name__)


@views.get("/explore")
def page() -> str:
    kg, words = site().kg, " ".join(request.args.get("words", "").split())[:200]
    entries = {entry.graph: entry for entry in kg.graphs() if entry.document}
    shapes = [*map(kg.shape, {entry.shape_hash: graph for graph, entry in entries.items()}.values())]
    journals = {shape.name for shape in shapes if reader_type(shape).classes}
    lists = {shape.name for shape in shapes if not shape.kinship} - journals
    people = people_named(words)
    other_graphs = [graph for graph, entry in entries.items() if entry.shape in lists]
    others = search(things.query_file("others"), {"words": words}, other_graphs) if other_graphs else []
    return render_template(
        "workbench/explore.html",
        words=words,
        most=MOST,
        empty=not (entries or people),
        people=people,
        publications=search("publications-by-word", {"words": words} if words else {}) if journals else [],
        others=_records([row["thing"] for row in others]),
    )


def _records(iris: list[str]) -> list[tuple[str, str, Entry]]:
    """The records that these things are, or are part of, each with its first words."""
    kg, starts = site().kg, dict[Entry, set[int]]()
    for iri in iris:
        if (entry := things.entry_of_thing(iri)) and (named := record_of(iri)):
            starts.setdefault(entry, set()).add(named[1])
    return [
        (stored.iri, opening_of(stored.record, kg.document(entry.graph).text, 120), entry)
        for entry, wanted in starts.items()
        for stored in kg.records(entry.graph)
        if stored.record.start in wanted
    ]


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
    facts = [*things.facts_of(iri, entry)] if entry else []
    about: dict[str, Any] = {"iri": iri, "entry": entry, "facts": facts, "stored": stored}
    if things.rows("people", person=iri):
        family, mentions = things.relatives_of(iri), [*mentions_of(iri, entry)] if entry else []
        facts += ties_of(mentions, family, entry) if entry else ()
        return render_template(
            "workbench/person.html",
            person=things.person_of(iri),
            family=family,
            grandparents={parent.iri: things.relatives_of(parent.iri)["parent"] for parent in family["parent"]},
            mentions=mentions,
            elsewhere=[things.person_of(other) for other in same if other != iri],
            **about,
        )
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
