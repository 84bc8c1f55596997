"""What speaks against a join or a move. The user is told before it is made."""

from collections.abc import Iterator, Sequence
from typing import Any

import pyoxigraph as ox

from kgplugin.errors import InputError, Queried
from kgplugin.facts import Clash
from kgplugin.facts.comparison.dates import period_of
from kgplugin.facts.comparison.descent import may_be_parent
from kgplugin.store.catalogue.corrections import Correction
from kgplugin.store.loaded_graphs import LoadedGraphs

QUERIED = ("same", "parent", "move")
FAR_APART = 10
"""Years between two births, or two deaths, that cannot be one person's."""
_ORDER = (("birth", "birth", FAR_APART), ("death", "death", FAR_APART), ("death", "birth", 0))
"""Two events, and the most years by which the second may follow the first."""
_VERBS = {"birth": "was born", "death": "died"}


def check_relatives(graphs: LoadedGraphs, correction: Correction, force: bool) -> None:
    """By the facts as they are, which may be in two graphs."""
    if correction.kind not in QUERIED or len(correction.anchors) < 2 or (force and correction.kind == "same"):
        return
    one, other = (_person(graphs, subject) for subject in correction.subjects)
    if not (one and other):
        return
    if correction.kind == "same":
        _query([*_against_one_person(graphs, one, other)] if one["person"] != other["person"] else [])
    elif one["person"] == other["person"] or _descends(graphs, other, one):
        raise InputError(f"{one['name']} cannot be a child of {other['name']}: nobody is their own ancestor")


def check_dates(correction: Correction, before: Sequence[Clash], after: Sequence[Clash]) -> None:
    """By the dates that the graph withholds without the correction, and would with it."""
    known = {clash.span for clash in before}
    if correction.kind in QUERIED:
        _query([f"{clash.name}, {clash.problem}" for clash in after if clash.span not in known])


def _query(objections: list[str]) -> None:
    if objections:
        raise Queried(f"that cannot be true: {objections[0]}")


def _year(date: object) -> int | None:
    return period.year if (period := period_of(str(date or ""))) else None


def _person(graphs: LoadedGraphs, mention: str) -> dict[str, Any] | None:
    person = graphs.person_of(mention)
    return next(iter(graphs.query("people", person=ox.NamedNode(person))), None) if person else None


def _descends(graphs: LoadedGraphs, person: dict[str, Any], ancestor: dict[str, Any]) -> bool:
    ancestors = graphs.query("ancestors", descendant=ox.NamedNode(person["person"]))
    return any(row["ancestor"] == ancestor["person"] for row in ancestors)


def _against_one_person(graphs: LoadedGraphs, one: dict[str, Any], other: dict[str, Any]) -> Iterator[str]:
    for first, second in ((one, other), (other, one)):
        if _descends(graphs, first, second):
            yield f"{first['name']} descends from {second['name']}"
        for event, later, allowed in _ORDER:
            early, late = (
                period_of(str(row[name] or ""), row[f"{name}Qualifier"] or "")
                for row, name in ((first, event), (second, later))
            )
            if early and late and late.first - early.last > allowed:
                said = f"{first['name']} {_VERBS[event]} in {early.year}"
                yield f"{said}, and {second['name']} {_VERBS[later]} in {late.year}"
        born, died = (_year(second[event]) for event in ("birth", "death"))
        for row in graphs.query("family", person=ox.NamedNode(first["person"])):
            year, name = _year(row["birth"]), f"{row['relativeName']}, born in {_year(row['birth'])}"
            if year and row["relation"] == "child" and not may_be_parent(born, died, year):
                yield f"{name}, would be a child of {second['name']} ({born or ''}–{died or ''})"
            if born and row["relation"] == "parent" and not may_be_parent(year, None, born):
                yield f"{second['name']}, born in {born}, would be a child of {name}"
    if any(row["spouse"] == other["person"] for row in graphs.query("spouses", person=ox.NamedNode(one["person"]))):
        yield f"{one['name']} is married to {other['name']}"
