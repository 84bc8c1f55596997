"""What the store says of one person, publication or other thing, by the named queries."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import pyoxigraph as ox

from kgplugin.facts import pages_of, record_of, span_of
from kgplugin.facts.names import shown_name
from kgplugin.records import label_of
from kgplugin.shapes import Blank, Shape
from kgplugin.shapes.vocabulary import SDO
from kgplugin.store import Entry, NotFound
from kgplugin.web.site import site

DEEPEST = 8
_TYPED_DATE = re.compile(r"\d{4}(-[01]\d(-\d\d)?)?")
_PARTS_OF_A_NAME = {SDO + name for name in ("givenName", "honorificPrefix", "honorificSuffix")}


class Person(NamedTuple):
    iri: str
    name: str
    years: str
    entry: Entry | None


class Fact(NamedTuple):
    label: str
    value: str
    span: str
    place: str
    printed: str = ""
    """Where a user has corrected it."""
    corrected_by: str = ""
    hedge: str = ""
    inferred: bool = False


def query_file(name: str) -> Path:
    return Path(__file__).with_name("rq") / f"{name}.rq"


def rows(query: str | Path, **iris: str) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = site().kg.query(query, {name: ox.NamedNode(iri) for name, iri in iris.items()})
    return found


def entry_of_thing(iri: str) -> Entry | None:
    """None for what kgplugin has not read itself."""
    try:
        return site().kg.entry(iri) if record_of(iri) else None
    except NotFound:
        return None


def person_from(row: dict[str, Any]) -> Person:
    name = shown_name(str(row.get("name") or ""), row.get("surname"))
    birth, death = _year(row, "birth"), _year(row, "death")
    years = f"{birth}–{death}" if birth and death else f"b. {birth}" if birth else f"d. {death}" if death else ""
    return Person(row["person"], name, years, entry_of_thing(row["person"]))


def _year(row: dict[str, Any], event: str) -> str:
    date, qualifier = str(row.get(event) or ""), row.get(f"{event}Qualifier")
    if not _TYPED_DATE.fullmatch(date):
        return f"“{date}”" if date else ""
    return f"{qualifier} {date[:4]}" if qualifier else date[:4]


def person_of(iri: str) -> Person:
    return person_from(next(iter(rows("people", person=iri)), {"person": iri}))


@lru_cache(maxsize=8)
def labelled(shape: Shape) -> dict[str, tuple[str, Blank]]:
    """The path within its own form, and the blank, of each property. In the form's order."""
    found: dict[str, tuple[str, Blank]] = {}
    forms = [root.form for root in shape.kinds.values() if root.form]
    for form in forms:
        for path, blank in form.opened().items():
            if blank.property and not blank.inverse:
                found.setdefault(blank.property, (path, blank))
            if blank.form and blank.form not in forms:
                forms.append(blank.form)
    return found


def facts_of(iri: str, entry: Entry, inside: str = "", depth: int = 0) -> Iterator[Fact]:
    """The facts of a thing, then those of its parts, such as a marriage. A relative is no part."""
    kg = site().kg
    document, known = kg.document(entry.graph), labelled(kg.shape(entry.graph))
    order = {name: index for index, name in enumerate(known)}
    found = [(row, name == "inferences") for name in ("provenance", "inferences") for row in rows(name, subject=iri)]
    found.sort(key=lambda pair: (order.get(pair[0]["property"], len(order)), pair[1], pair[0]["start"]))
    correctors = {row["span"]: row["by"] for row in rows(query_file("correctors"), subject=iri)}
    seen = set()
    for row, inferred in found:
        path, blank = known.get(row["property"]) or (row["property"].replace("#", "/").rpartition("/")[2], Blank(""))
        if row["property"] in _PARTS_OF_A_NAME or (row["property"], row["span"]) in seen or not span_of(row["span"]):
            continue
        seen.add((row["property"], row["span"]))
        value = str(row.get("corrected") or row["value"])
        value = next((label for label, term in blank.choices.items() if term.text == value), value)
        printed = str(row["value"]) if row.get("corrected") else ""
        place, by = pages_of(document, row["start"], row["end"]), correctors.get(row["span"], "")
        yield Fact(label_of(inside + path), value, row["span"], place, printed, by, row["hedge"] or "", inferred)
    counts: dict[str, int] = {}
    for row in rows(query_file("parts"), thing=iri) if depth < DEEPEST else ():
        if (part := known.get(row["property"])) and part[1].form and record_of(row["part"]):
            count = counts[part[0]] = counts.get(part[0], 0) + 1
            yield from facts_of(row["part"], entry, f"{inside}{part[0]}{f'[{count}]' * (count > 1)}.", depth + 1)
