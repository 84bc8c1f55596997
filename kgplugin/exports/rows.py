"""A row for each record, in any shape: what it is, its values by label path, and where it is printed."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from kgplugin.documents import clean
from kgplugin.exports.selection import Selection
from kgplugin.facts import title_of
from kgplugin.facts.things import Value
from kgplugin.facts.values import is_plain, term_for
from kgplugin.kin.statements import Statements
from kgplugin.shapes import Shape, steps_of
from kgplugin.shapes.vocabulary import KG, SDO, local_name
from kgplugin.store import Entry

Cell = str | int | float | bool
MOST_REPEATS = 20
"""Sets of columns for a nested blank. Later repeats share the last, so one odd record cannot widen every row."""
SEPARATOR = " | "

OPENING = ["record", "kind", "listed_under"]
PERSON = ["person", "linked_person", "person_given_name", "person_surname", "person_sex", "person_birth_year"]
PERSON += ["person_death_year", "person_father", "person_mother", "person_spouses"]
CLOSING = ["hedges", "inferred", "corrected", "checked", "shape", "file", "source", "scan", "page", "start", "end"]
CLOSING += ["text", "graph"]


class Column(NamedTuple):
    """Columns sort into the order in which they are written."""

    place: tuple[int, ...]
    name: str


_OWN = {
    name: Column((part, index), name)
    for part, names in ((0, OPENING), (2, PERSON), (3, CLOSING))
    for index, name in enumerate(names)
}
ALWAYS = [_OWN[name] for name in (*OPENING, *CLOSING)]


def rows_of(selection: Selection, entry: Entry) -> Iterator[dict[Column, Cell]]:
    """A row has no key for an empty cell."""
    if not (records := selection.records(entry)):
        return
    document, assembly = selection.kg.document(entry.graph), selection.assembly(entry)
    shape, record_iri = assembly.shape, partial(selection.kg.naming(entry.graph).record_iri, document.hash, entry.shape)
    people = Statements(selection.triples(entry)) if shape.kinship else None
    values: dict[int, list[Value]] = {}
    for thing in assembly.things:
        values.setdefault(thing.record.start, []).extend(value for held in thing.values.values() for value in held)
    shared = {"shape": shape.name, "file": entry.file_name, "source": title_of(document), "graph": entry.graph}

    for iri, record, checked, subject in records:
        page, fields = document.page_at(record.start), record.fields
        hedges = [record.hedge, *(f"{field.path}: {field.hedge}" for field in fields if field.hedge)]
        cells: dict[str, Cell | None] = {
            **shared,
            "record": iri,
            "kind": record.kind,
            "listed_under": None if record.parent is None else record_iri(record.parent),
            "hedges": SEPARATOR.join(filter(None, hedges)),
            "inferred": SEPARATOR.join(
                {field.path: None for field in fields if field.inferred and not field.corrected_by}
            ),
            "corrected": SEPARATOR.join(dict.fromkeys(field.path for field in fields if field.corrected_by)),
            "checked": checked,
            "scan": page.number if page else None,
            "page": page.printed if page else None,
            "start": record.start,
            "end": record.end,
            # A publication's text is its body already.
            "text": None if shape.reader == "lines" else clean(document.text[record.start : record.end]),
        }
        if people and people.text(subject, SDO + "name"):
            cells |= _person(people, subject) | {"linked_person": selection.reconstructions.get(subject)}
        row = {_OWN[name]: cell for name, cell in cells.items() if cell is not None and cell != ""}
        yield row | _fields(shape, record.kind, values.get(record.start, []))


def _fields(shape: Shape, kind: str, values: list[Value]) -> dict[Column, Cell]:
    found: dict[Column, dict[Cell, None]] = {}
    cited = [(value.field, value) for value in values if value.field]
    for field, value in sorted(cited, key=lambda pair: pair[0].start):
        printed, *of_date = _columns(shape, kind, field.path)
        found.setdefault(printed, {})[_typed(value)] = None
        if date := value.date:
            iso = f"{date.year}/{date.until}" if date.until else date.iso()
            parts: list[Cell] = [iso, date.year, date.qualifier]
            for column, cell in zip(of_date, parts, strict=True):
                if cell:
                    found.setdefault(column, {})[cell] = None
    return {at: SEPARATOR.join(map(str, cells)) if len(cells) > 1 else next(iter(cells)) for at, cells in found.items()}


@lru_cache(maxsize=4096)
def _columns(shape: Shape, kind: str, path: str) -> list[Column]:
    """`Marriage[2].Date` has `marriage_2_date`, and three more if it is a date. They stand in the form's order."""
    blank, place, words = shape.root(kind), [1], []
    for name, index in steps_of(path):
        assert blank
        place.append([*blank.blanks].index(name))
        blank = blank.blanks[name]
        place.append(index := min(index, MOST_REPEATS) if blank.form else 1)
        words += re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)) + [str(index)] * (index > 1)
    name = "_".join(words).lower() or "field"
    name += "_field" * (name in _OWN)
    endings = ("", "_iso", "_year", "_qualifier")
    return [Column((*place, at), name + ending) for at, ending in enumerate(endings)]


def _typed(value: Value) -> Cell:
    """A number or a truth value where the shape asks for one."""
    if not value.blank or value.blank.is_date or is_plain(value.blank):
        return value.text
    term, _ = term_for(value.blank, value.text)
    datatype = local_name(term.datatype or "").lower() if term else ""
    if term and re.fullmatch(r"(non)?(positive|negative|unsigned)?(integer|int|long|short|byte)", datatype):
        return int(term.text)
    if term and datatype in ("decimal", "double", "float"):
        return float(term.text)
    return term.text == "true" if term and datatype == "boolean" else value.text


def _person(people: Statements, person: str) -> dict[str, Cell | None]:
    """What the whole book says of the record's person, in the columns that linkage compares."""
    parents = {people.text(iri, SDO + "gender"): _name(people, iri) for iri in people.texts(person, SDO + "parent")}
    spouses = (_name(people, iri) for iri in people.texts(person, SDO + "spouse"))
    birth, death = (people.text(person, f"{KG}{event}Year") for event in ("birth", "death"))
    return {
        "person": person,
        "person_given_name": people.text(person, SDO + "givenName"),
        "person_surname": people.text(person, SDO + "familyName"),
        "person_sex": local_name(people.text(person, SDO + "gender")),
        "person_birth_year": birth and int(birth),
        "person_death_year": death and int(death),
        "person_father": parents.get(SDO + "Male"),
        "person_mother": parents.get(SDO + "Female"),
        "person_spouses": SEPARATOR.join(filter(None, spouses)),
    }


def _name(people: Statements, person: str) -> str:
    return " ".join(filter(None, (people.text(person, SDO + part) for part in ("givenName", "familyName"))))
