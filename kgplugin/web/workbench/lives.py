"""A person's life, event by event, each with the words or the cutting that it was read from."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from kgplugin.facts.kinship.people import NAME, NUMBER, SEX, SURNAME
from kgplugin.facts.places import standard_place
from kgplugin.kin import Person
from kgplugin.kin.evidence import AROUND, Quotation, quotation, tie_between
from kgplugin.kin.observations import COUPLE, Citation, Fact
from kgplugin.kin.terms import PARENT, step_term
from kgplugin.kin.tree import BAPTISM, BIRTH, BURIAL, DEATH, OCCUPATION, RESIDENCE, WEDDING, Observed, alike
from kgplugin.kin.wording import event_of, hedged, remarks_on
from kgplugin.records import Field, label_of
from kgplugin.web.site import site
from kgplugin.web.workbench.evidence import Cutting, cuttings_of

_TOLD = {NAME, SURNAME, SEX, NUMBER, COUPLE, RESIDENCE, OCCUPATION, *BIRTH, *BAPTISM, *DEATH, *BURIAL, *WEDDING}


class Printed(NamedTuple):
    quotation: Quotation
    cuttings: list[Cutting]
    span: str
    title: str
    page: str


class Line(NamedTuple):
    label: str
    words: str
    printed: list[Printed]
    remarks: Sequence[str] = ()
    relative: Person | None = None
    place: Sequence[str] = ()
    """Its standard form."""


def life_of(person: Person) -> Iterator[Line]:
    yield from _event("Born", "birth", person, BIRTH)
    yield from _event("Baptised", "baptism", person, BAPTISM)
    for parent in person.parents:
        remarks = [f"The source says “{person.hedge}”."] * bool(person.hedge)
        yield Line(step_term(PARENT, parent).title(), "", printed([tie_between(person, parent)]), remarks, parent)
    for family in (family for family in person.partner_in if family.is_marriage):
        spouse = family.partner_of(person)
        named = [tie_between(person, spouse)] if spouse else _cited(family.facts(COUPLE))
        wedding = next(_event("Married", "marriage", family, WEDDING, named), Line("Married", "", printed(named)))
        doubts = [f"The source says “{seen.hedge}”." for seen in family.observations if seen.hedge]
        words = wedding.words or ("" if spouse else "someone not named")
        yield wedding._replace(words=words, relative=spouse, remarks=[*wedding.remarks, *doubts])
        yield from _values(_other_facts(family), "Marriage.")
    yield from (
        line._replace(label="Lived in", place=standard_place(line.words)) for line in _values(person.facts(RESIDENCE))
    )
    yield from _values(person.facts(OCCUPATION))
    yield from _event("Died", "death", person, DEATH)
    yield from _event("Buried", "burial", person, BURIAL)


def details_of(person: Person) -> Iterator[Line]:
    """The names, and whatever else is no event."""
    for name, observations in person.spellings:
        facts = [fact for seen in observations for fact in seen.facts.get(NAME, ())]
        words = " ".join(filter(None, name))
        yield Line("Name", words, printed(_cited(facts)[:1]), remarks_on("name", facts[:1], disagreement=False))
    told = (fact for property in (SURNAME, SEX, NUMBER) for fact in person.facts(property) if fact.citations)
    yield from (line._replace(printed=line.printed[:1]) for line in _values([*told, *_other_facts(person)]))


def _other_facts(observed: Observed) -> list[Fact]:
    held = (facts for seen in observed.observations for property, facts in seen.facts.items() if property not in _TOLD)
    return [fact for facts in held for fact in facts]


def _event(
    label: str, noun: str, observed: Observed, properties: tuple[str, str], also: Sequence[Citation | None] = ()
) -> Iterator[Line]:
    dates, places = map(observed.facts, properties)
    if dates or places:
        event = event_of(observed, properties)
        remarks = remarks_on(f"date of {noun}", dates) + remarks_on(f"place of {noun}", places)
        place = standard_place(event.place.value) if event.place else ()
        yield Line(label, str(event), printed([*_cited([*dates, *places]), *also]), remarks, place=place)


def _values(facts: Iterable[Fact], inside: str = "") -> Iterator[Line]:
    for group in alike(facts):
        label = label_of(inside + group[0].label)
        remarks = remarks_on(label.lower(), group, disagreement=False)
        yield Line(label, hedged(group[0], group[0].value), printed(_cited(group)), remarks)


def _cited(facts: Iterable[Fact]) -> list[Citation]:
    return [cited for fact in facts for cited in fact.citations]


def printed(citations: Iterable[Citation | None]) -> list[Printed]:
    """Values that stand close together in one record are quoted together."""
    runs: list[list[Citation]] = []
    for _, held in groupby(sorted(filter(None, citations), key=_place), key=lambda cited: _place(cited)[:2]):
        last = None
        for cited in held:
            if last is None or cited.start - last.end > AROUND:
                runs.append([])
            runs[-1].append(last := cited)
    return [_printed(run) for run in runs if run[0].quote]


def _place(cited: Citation) -> tuple[str, int, int]:
    record = cited.book.record_at(cited.start)
    return cited.book.graph, record.start if record else cited.start, cited.start


def _printed(run: list[Citation]) -> Printed:
    kg, first, end = site().kg, run[0], max(cited.end for cited in run)
    entry, quoted = kg.entry(first.book.graph), quotation(first, end)
    marked = [Field("", cited.start, cited.end) for cited in run]
    cuttings = cuttings_of(entry, kg.document(entry.graph), quoted.start, quoted.end, marked)
    span = kg.naming(entry.graph).span_iri(entry.document, first.start, end)
    return Printed(quoted, [*cuttings], span, first.book.source.title or "", first.page)
