"""A tree as GEDCOM records: what goes under which tag, and how each fact cites its evidence."""

import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from kgplugin import __version__
from kgplugin.documents import Source
from kgplugin.exports.gedcom.lines import LONGEST, Line, cut, date_line
from kgplugin.exports.gedcom.living import Privacy
from kgplugin.facts import Name
from kgplugin.facts.kinship.people import NAME, NUMBER, SEX, SURNAME
from kgplugin.kin.observations import COUPLE, Book, Citation, Fact
from kgplugin.kin.tree import (
    BAPTISM,
    BIRTH,
    BURIAL,
    DEATH,
    OCCUPATION,
    RESIDENCE,
    WEDDING,
    Family,
    Observed,
    Person,
    alike,
    best,
    disagreeing,
)
from kgplugin.shapes.vocabulary import KG

EVENTS = {"BIRT": BIRTH, "BAPM": BAPTISM, "DEAT": DEATH, "BURI": BURIAL}
PEDIGREES = {"adopted": re.compile(r"adopt|aangenomen|angenommen", re.I), "foster": re.compile(r"foster|pleeg", re.I)}

_PLACED = {NAME, NUMBER, SEX, SURNAME, KG + "childNumber", RESIDENCE, OCCUPATION, COUPLE, *WEDDING}
_PLACED |= {KG + "generation", KG + "lineage"}
_PLACED |= {property for event in EVENTS.values() for property in event}
"""Any other property is a blank that the user added to the form."""


class Structures:
    """Of the people who are not withheld, and the families that still say something without the others."""

    def __init__(self, people: Iterable[Person], families: Iterable[Family], privacy: Privacy, seven: bool) -> None:
        self._privacy, self._seven = privacy, seven
        shown = (person for person in people if not privacy.withholds(person))
        self.people = {person: f"I{number}" for number, person in enumerate(shown, 1)}
        self.families = {family: f"F{number}" for number, family in enumerate(filter(self._is_shown, families), 1)}
        self._sources: dict[str, tuple[str, Source]] = {}

    def _is_open(self, family: Family) -> bool:
        """A marriage is a fact about both its partners."""
        return all(partner in self.people for partner in family.partners) and not self._privacy.withholds(family)

    def _is_shown(self, family: Family) -> bool:
        shown = sum(member in self.people for member in family.members)
        return shown > 1 or (self._is_open(family) and bool(family.observations))

    def records(self, note: str) -> Iterator[Line]:
        made_by = Line("SOUR", "kgplugin", [Line("VERS", __version__)])
        if self._seven:
            yield Line("HEAD", "", [Line("GEDC", "", [Line("VERS", "7.0")]), made_by, Line("NOTE", note)])
        else:
            form = Line("GEDC", "", [Line("VERS", "5.5.1"), Line("FORM", "LINEAGE-LINKED")])
            header = [made_by, Line("SUBM", pointer="U1"), form, Line("CHAR", "UTF-8"), Line("NOTE", note)]
            yield Line("HEAD", "", header)
            yield Line("SUBM", "", [Line("NAME", "Unknown")], "U1")
        for person, id in self.people.items():
            yield Line("INDI", "", [*self._person(person)], id)
        for family, id in self.families.items():
            yield Line("FAM", "", [*self._family(family)], id)
        for id, source in self._sources.values():
            published = ", ".join(str(part) for part in (source.year, source.url) if part)
            yield Line("SOUR", "", _filled(AUTH=source.author, TITL=source.title, PUBL=published), id)
        yield Line("TRLR")

    def _person(self, person: Person) -> Iterator[Line]:
        yield from self._names(person)
        yield Line("SEX", {"Male": "M", "Female": "F"}.get(person.sex, "U"))
        for tag, event in EVENTS.items():
            if under := [*self._event(person, event)]:
                yield Line(tag, "", under)
        for facts in alike(person.facts(RESIDENCE)):
            yield Line("RESI", "", [Line("PLAC", facts[0].value), *self._evidence(facts)])
        for facts in alike(person.facts(OCCUPATION)):
            yield Line("OCCU", facts[0].value, [*self._evidence(facts)])
        yield from self._added(person, "FACT")
        for family in (family for family in person.child_in if family in self.families):
            yield Line("FAMC", "", [*self._pedigree(person)], self.families[family])
        yield from (Line("FAMS", pointer=id) for id in map(self.families.get, person.partner_in) if id)
        for observation in person.observations:
            for number in observation.facts.get(NUMBER, ()):
                yield Line("REFN", number.value, [Line("TYPE", f"No. in {observation.book.source.title}")])
        if self._seven:
            yield Line("UID", str(uuid.uuid5(uuid.NAMESPACE_URL, person.iri)))
        entries = filter(self._privacy.may_quote_entry, (one for seen in person.observations for one in seen.entries))
        yield from (self._citation(entry.book, entry.page, [entry]) for entry in entries)
        yield from self._evidence([fact for fact in person.facts(SEX) if fact.value == person.sex][:1])

    def _names(self, person: Person) -> Iterator[Line]:
        for name, observations in person.spellings:
            if any(name := Name(*(part.replace("/", " ").strip() for part in name[:4]))):
                facts = [fact for seen in observations for part in (NAME, SURNAME) for fact in seen.facts.get(part, ())]
                parts = _filled(NPFX=name.title, GIVN=name.given, SURN=name.surname, NSFX=name.suffix)
                yield Line("NAME", self._spoken(name), [*parts, *self._evidence(facts)])

    def _spoken(self, name: Name) -> str:
        """Cut in parts, so that both slashes survive the limit of 5.5.1."""
        parts = [name.title, name.given, name.surname, name.suffix]
        if not self._seven and len("".join(parts)) > LONGEST - 5:
            parts = ["", cut(name.given, LONGEST // 2), cut(name.surname, LONGEST // 3), ""]
        return f"{parts[0]} {parts[1]} {parts[2] and f'/{parts[2]}/'} {parts[3]}"

    def _pedigree(self, child: Person) -> Iterator[Line]:
        if hedge := child.hedge:
            for pedigree in [name for name, words in PEDIGREES.items() if words.search(hedge)][:1]:
                yield Line("PEDI", pedigree.upper() if self._seven else pedigree)
            yield Line("NOTE", f'Of the tie to the parents, the source says "{hedge}".')

    def _family(self, family: Family) -> Iterator[Line]:
        tags = ["WIFE"] if [partner.sex for partner in family.partners] == ["Female"] else ["HUSB", "WIFE"]
        children = [child for child in family.children if child in self.people]
        for tag, member in [*zip(tags, family.partners, strict=False), *(("CHIL", child) for child in children)]:
            if member in self.people:
                yield Line(tag, pointer=self.people[member])
        if family.observations and self._is_open(family):
            under = [*self._event(family, WEDDING)]
            yield Line("MARR", "", under) if under else Line("MARR", "Y", [*self._evidence(family.facts(COUPLE))])
            yield from self._added(family, "EVEN")
            hedges = dict.fromkeys(seen.hedge for seen in family.observations if seen.hedge)
            yield from (Line("NOTE", f'Of the marriage, the source says "{hedge}".') for hedge in hedges)
        listed = (seen.facts.get(NAME, ()) for child in children for seen in child.observations if seen.parents)
        yield from self._evidence([fact._replace(citations=fact.citations[:1]) for facts in listed for fact in facts])

    def _event(self, observed: Observed, event: tuple[str, str]) -> Iterator[Line]:
        dates, places = map(observed.facts, event)
        if dates:
            yield date_line(best(dates).date, best(dates).value, self._seven)
        if places:
            yield Line("PLAC", best(places).value)
        for facts in filter(None, (dates, places)):
            if others := disagreeing(facts):
                yield Line("NOTE", f"The {_word(facts[0])} is also given as {' and as '.join(others)}.")
        yield from self._evidence(dates + places)

    def _added(self, observed: Observed, tag: str) -> Iterator[Line]:
        held = (facts for seen in observed.observations for iri, facts in seen.facts.items() if iri not in _PLACED)
        for facts in alike(chain.from_iterable(held)):
            yield Line(tag, facts[0].value, [Line("TYPE", facts[0].label.replace(".", " ")), *self._evidence(facts)])

    def _evidence(self, facts: Sequence[Fact]) -> Iterator[Line]:
        """A note for each hedge, then one citation for each page and way of knowing."""
        hedges: dict[str, None] = {}
        groups: dict[tuple[Book, str, str], list[Citation]] = {}
        for fact in facts:
            for citation in fact.citations:
                note = f"The {_word(fact)} is inferred from this passage." if citation.inferred else ""
                if citation.corrected_by:
                    note = f"The {_word(fact)} was corrected by {citation.corrected_by}."
                if citation.hedge:
                    hedges[f'Of the {_word(fact)}, the source says "{citation.hedge}".'] = None
                groups.setdefault((citation.book, citation.page, note), []).append(citation)
        yield from (Line("NOTE", hedge) for hedge in hedges)
        for (book, page, note), cited in groups.items():
            yield self._citation(book, page, cited, note)

    def _citation(self, book: Book, page: str, cited: list[Citation], note: str = "") -> Line:
        id, _ = self._sources.setdefault(book.source_id, (f"S{len(self._sources) + 1}", book.source))
        quotable = sorted(filter(self._privacy.may_quote, cited), key=lambda citation: citation.start)
        quoted = " ... ".join(dict.fromkeys(citation.quote for citation in quotable if citation.quote))
        under = [Line("PAGE", page), *[Line("DATA", "", [Line("TEXT", quoted)])] * bool(quoted)]
        doubted = any(citation.hedge for citation in cited)
        return Line("SOUR", "", under + _filled(NOTE=note, QUAY="1" * doubted), id)


def _filled(**texts: str | None) -> list[Line]:
    return [Line(tag, text) for tag, text in texts.items() if text]


def _word(fact: Fact) -> str:
    return fact.label.rpartition(".")[2].lower()
