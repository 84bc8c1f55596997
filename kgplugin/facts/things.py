"""Records become things that conform to their shape. What would not conform is left out and reported.

A value that does not fit costs only itself. A nested thing that lacks a required blank costs only its own values.
A record is refused whole only if it lacks a required blank of its own.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from kgplugin.documents import clean
from kgplugin.facts.date_style import DateStyle, style_for
from kgplugin.facts.dates import Date
from kgplugin.facts.iris import step_key
from kgplugin.facts.values import Misfit, is_plain, quoted, term_for, written
from kgplugin.records import Field, Record
from kgplugin.shapes import Blank, Form, Shape, steps_of
from kgplugin.shapes.vocabulary import KG, SDO

LISTED_UNDER, NAME = KG + "listedUnder", SDO + "name"


class Refusal(NamedTuple):
    """A record that was not written, or with `field`, one value of it."""

    record: Record
    reason: str
    field: Field | None = None

    def __str__(self) -> str:
        part = self.field or self.record
        return f"characters {part.start}-{part.end}: {self.reason}"


class Value(NamedTuple):
    term: str
    """As in N-Quads. Empty for a thing that is still to be minted."""
    text: str
    """The printed text, or what stands for it: a correction, a choice or the joined pieces."""
    blank: Blank | None = None
    field: Field | None = None
    """Its evidence. A default, or a part of another value, has none."""
    date: Date | None = None


@dataclass(eq=False, slots=True)
class Thing:
    key: str
    """The end of its IRI."""
    form: Form
    record: Record
    classes: tuple[str, ...]
    values: dict[str, list[Value]] = field(default_factory=dict)
    """By property."""
    links: list[tuple[str, "Thing"]] = field(default_factory=list)
    variants: list[Value] = field(default_factory=list)
    """Other printings of an at-most-one value: cited, not asserted."""
    contradicted: list[Field] = field(default_factory=list)
    """Fields that disagree with what is asserted."""
    withheld: list[tuple[Value, str]] = field(default_factory=list)
    """Dates that cannot be true of this person, each with the reason."""
    hedge: str = ""
    """What the book says against a person's tie to the parents, or against a marriage."""
    under: "Thing | None" = None
    """The thing of the record that this one is listed under."""

    @property
    def is_record(self) -> bool:
        return "/" not in self.key

    def first(self, property: str) -> Value | None:
        return values[0] if (values := self.values.get(property)) else None


class _Route(NamedTuple):
    """A label path, ready to follow."""

    through: tuple[tuple[str, Blank], ...]
    blank: Blank
    plain: bool


def _is_printed(thing: Thing) -> bool:
    """What a lead-in says of a whole list is no proof that one entry has a spouse."""
    fields = (value.field for values in thing.values.values() for value in values)
    return any(printed and (not printed.inferred or printed.corrected_by) for printed in fields)


def _distinct(values: Iterable[Value], blank: Blank) -> set[str]:
    return {value.term or value.text for value in values if value.blank is blank}


class Assembly:
    """The things of one document."""

    def __init__(self, text: str, shape: Shape, records: Iterable[Record]) -> None:
        self.text, self.shape = text, shape
        self.things: list[Thing] = []
        self.refused: list[Refusal] = []
        self._routes: dict[tuple[str, str], _Route | str] = {}
        self._needed: dict[Form, list[Blank]] = {}
        self._roots: dict[int, Thing] = {}
        for record in sorted(records, key=lambda record: record.start):
            self._add(record)
        for thing in self._roots.values():
            if thing.record.parent is not None and not thing.under:
                self._tie(thing)

    def _add(self, record: Record) -> None:
        root = self.shape.root(record.kind)
        if root is None or root.form is None:
            return self._refuse(record, self.shape.check(record)[0])
        if record.start in self._roots:
            return self._refuse(record, "another record starts at the same place")
        key = str(record.start)
        thing = Thing(key, root.form, record, root.form.classes, hedge=record.hedge)
        things, holders = {"": thing}, {}
        for labelled in record.fields:
            route = self._routes.get((record.kind, labelled.path)) or self._route(record.kind, labelled.path)
            if isinstance(route, str):
                self._refuse(record, route, labelled)
            elif value := self._value(record, labelled, route):
                at = thing
                for suffix, blank in route.through:
                    if suffix not in things:
                        assert blank.form
                        things[suffix] = Thing(key + suffix, blank.form, record, blank.form.classes)
                        holders[things[suffix]] = (at, blank)
                    at = things[suffix]
                self._put(at, value)
                if labelled.hedge and route.blank.property == NAME and at in holders and self.shape.kinship:
                    holder = holders[at][0]  # a hedge on a relative's name doubts the tie
                    holder.hedge = holder.hedge or labelled.hedge
        if record.parent in self._roots:
            thing.under = self._roots[record.parent]
        if kept := self._complete(thing, holders):
            self._roots[record.start] = thing
            self.things += kept
            self._tie(thing)
        return None

    def _route(self, kind: str, path: str) -> _Route | str:
        route: _Route | str | None = self.shape.fault(kind, path)
        if route is None:
            blank, suffix, through = self.shape.root(kind), "", []
            for name, index in steps_of(path):
                assert blank
                blank, suffix = blank.blanks[name], suffix + step_key(name, index)
                if blank.form and not blank.is_group:
                    through.append((suffix, blank))
            assert blank
            route = _Route(tuple(through), blank, is_plain(blank) or blank.joined)
        self._routes[kind, path] = route
        return route

    def _value(self, record: Record, labelled: Field, route: _Route) -> Value | None:
        if not 0 <= labelled.start <= labelled.end <= len(self.text):
            self._refuse(record, f"{labelled.path} lies outside the text", labelled)
        elif not (text := clean(self._printed(labelled))):
            self._refuse(record, f"{labelled.path} is empty", labelled)
        elif route.plain:
            return Value(quoted(text), text, route.blank, labelled)
        else:
            return self._typed(record, labelled, route.blank, text)
        return None

    def _printed(self, labelled: Field) -> str:
        return self.text[labelled.start : labelled.end] if labelled.value is None else labelled.value

    def _typed(self, record: Record, labelled: Field, blank: Blank, text: str) -> Value | None:
        style = style_for(text, self.text) if blank.is_date else DateStyle()
        try:  # a user who corrects a date counts the months from January
            term, date = term_for(blank, text, style.day_first, not labelled.corrected_by and style.from_march)
        except Misfit as misfit:
            self._refuse(record, f"{labelled.path}: {text[:60]!r} {misfit}", labelled)
            return None
        return Value(written(term) if term else "", text, blank, labelled, date)

    def _put(self, thing: Thing, value: Value) -> None:
        blank = value.blank
        assert blank and blank.property and value.field
        values = thing.values.setdefault(blank.property, [])
        limited = values and blank.most is not None and not blank.joined
        if limited and len(_distinct([*values, value], blank)) > (blank.most or 0):
            reason = f"{value.field.path}: {value.text[:60]!r} is one too many: the shape allows {blank.most}"
            return self._refuse(thing.record, reason, value.field)
        return values.append(value)

    def _complete(self, root: Thing, holders: dict[Thing, tuple[Thing, Blank]]) -> list[Thing]:
        """The things that have all their required blanks, linked up. Outer ones may need inner ones."""
        held: dict[Thing, list[tuple[Blank, Thing]]] = {}
        for thing in [*reversed(holders), root]:
            lack = self._lack(thing, held.get(thing, []))
            if lack and thing is root:
                self._refuse(root.record, f"{root.record.kind} has no {lack}, which the shape requires")
                return []
            if lack:
                self._refuse_within(thing, held, f"{holders[thing][1].name} has no {lack}, which the shape requires")
            elif thing is not root and (thing.values or thing in held):
                held.setdefault(holders[thing][0], []).insert(0, (holders[thing][1], thing))
        kept = [root]
        for thing in kept:
            for blank, inner in held.get(thing, ()):
                assert blank.property
                (inner if blank.inverse else thing).links.append((blank.property, thing if blank.inverse else inner))
                kept.append(inner)
        return kept

    def _lack(self, thing: Thing, held: list[tuple[Blank, Thing]]) -> str | None:
        """Join the pieces and fill in the defaults. The name of a required blank that is still not filled."""
        if thing.form not in self._needed:
            self._needed[thing.form] = [blank for blank in thing.form.flat() if blank.least or blank.joined]
        for blank in self._needed[thing.form]:
            assert blank.property
            if blank.joined and blank.property in thing.values:
                self._join(thing, blank, blank.property)
            count = len(_distinct(thing.values.get(blank.property, ()), blank))
            if count < blank.least:
                count += sum(inner is blank for inner, _ in held)
                count += bool(thing.under and blank.property == thing.form.under)
            if count == 0 and blank.least == 1 and blank.default and (thing.is_record or held or _is_printed(thing)):
                default = Value(written(blank.default), blank.default.text, blank)
                thing.values.setdefault(blank.property, []).append(default)
            elif count < blank.least:
                return blank.name
        return None

    def _join(self, thing: Thing, blank: Blank, property: str) -> None:
        pieces = sorted((value.field for value in thing.values.pop(property) if value.field), key=attrgetter("start"))
        text = clean("\n".join(map(self._printed, pieces)))
        if whole := self._typed(thing.record, pieces[0], blank, text):
            thing.values[property] = [whole._replace(field=piece) for piece in pieces]

    def _tie(self, thing: Thing) -> None:
        """Link a record to the one that it is listed under, where the shape has room for that."""
        under = None if thing.record.parent is None else self._roots.get(thing.record.parent)
        thing.under = under = None if under is thing else under
        if under is None or self.shape.kinship:
            return
        property = thing.form.under or LISTED_UNDER
        blank = next((tie for tie in thing.form.flat() if tie.property == property and not tie.inverse), None)
        if blank is None:
            fits = not thing.form.closed
        else:
            count = len(thing.values.get(property, ())) + sum(linked == property for linked, _ in thing.links)
            classes = blank.form.classes if blank.form else blank.thing or ()
            fits = count < (blank.most or count + 1) and set(classes) <= set(under.classes) and not blank.datatypes
        if fits:
            thing.links.append((property, under))
        else:
            tie = Field(property, under.record.start, under.record.end)
            self._refuse(thing.record, "the shape has no room for the tie to the record that it is listed under", tie)

    def _refuse_within(self, thing: Thing, held: dict[Thing, list[tuple[Blank, Thing]]], reason: str) -> None:
        lost = [thing]
        for part in lost:
            lost += [inner for _, inner in held.get(part, ())]
            for value in (value for values in part.values.values() for value in values if value.field):
                self._refuse(thing.record, reason, value.field)

    def _refuse(self, record: Record, reason: str, labelled: Field | None = None) -> None:
        self.refused.append(Refusal(record, reason, labelled))
