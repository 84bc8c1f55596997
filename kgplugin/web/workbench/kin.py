"""The pages about one person: the life, the charts, who married in, and how someone else is related."""

from typing import Any

from flask import Blueprint, render_template, request

from kgplugin import kin
from kgplugin.kin.tree import WEDDING
from kgplugin.kin.wording import event_of, years_of
from kgplugin.web.parameters import valid_iri
from kgplugin.web.site import site
from kgplugin.web.workbench import lives
from kgplugin.web.workbench.addresses import address

GENERATIONS = 4
"""In a chart, until the user asks for more."""

views = Blueprint("kin", __name__, url_prefix="/people")


def page_of(person: kin.Person, view: str = "explore.thing", **values: Any) -> str:
    return address(view, iri=person.observations[0].iri, **values)


def render(template: str, person: kin.Person, **values: Any) -> str:
    return render_template(f"workbench/{template}.html", person=person, page_of=page_of, years_of=years_of, **values)


def life(iri: str, **about: Any) -> str:
    """The page that `explore.thing` gives for a person."""
    kg = site().kg
    below = kin.descendants(kg, iri, 1)
    person = below[0].person
    assert person
    return render(
        "person",
        person,
        iri=iri,
        lines=[*lives.life_of(person)],
        details=[*lives.details_of(person)],
        above=kin.ancestors(kg, iri, 2),
        below=below,
        siblings=kin.siblings(kg, iri),
        **about,
    )


def _iri() -> str:
    return valid_iri(request.args["iri"])


@views.get("/<any(descendants, ancestors):way>")
def chart(way: str) -> str:
    """No generations means all."""
    generations = max(0, request.args.get("generations", GENERATIONS, int))
    rows = (kin.descendants if way == "descendants" else kin.ancestors)(site().kg, _iri(), generations or None)
    assert rows[0].person
    return render("chart", rows[0].person, rows=rows, way=way, generations=generations)


@views.get("/spouses")
def spouses() -> str:
    kg = site().kg
    marriages = [(spouse, one, event_of(family, WEDDING)) for spouse, one, family in kin.married_in(kg, _iri())]
    return render("spouses", kin.person(kg, _iri()), marriages=marriages)


@views.get("/relationship")
def relationship() -> str:
    kg, words, other = site().kg, request.args.get("words", "").strip(), request.args.get("other")
    person = kin.person(kg, _iri())
    itself = {person.iri, *(seen.iri for seen in person.observations)}
    found = kg.search(words, "person", page=request.args.get("page", 1, int)) if words else None
    return render(
        "relationship",
        person,
        words=words,
        found=found,
        hits=[hit for hit in found.hits if hit.iri not in itself] if found else [],
        other=other and kin.person(kg, valid_iri(other)),
        relationships=kin.relationships(kg, _iri(), other) if other else [],
        printed=lives.printed,
    )
