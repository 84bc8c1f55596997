"""A tree as GEDCOM records: what goes under which tag, and how each fact cites its evidence."""

import re
import uuid
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from operator import attrgetter

from kgplugin import __version__
from kgplugin.documents import Source
from kgplugin.exports.gedcom.lines import LONGEST, Lines, cut
from kgplugin.exports.privacy.living import Privacy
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
SEXES = {"Male": "M", "Female": "F"}
PEDIGREES = {"adopted": re.compile(r"adopt|aangenomen|angenommen", re.I), "foster": re.compile(r"foster|pleeg", re.I)}

_START = attrgetter("start")
_PLACED = {NAME, NUMBER, SEX, SURNAME, KG + "childNumber", RESIDENCE, OCCUPATION, COUPLE, *WEDDING}
_PLACED |= {KG + "generation", KG + "lineage"}
_PLACED |= {property for event in EVENTS.values() for property in event}
"""Any other property is a blank that the user added to the form."""


class Structures:
    """The records of one file. Trees that share no person are written one after another."""

    def __init__(self, seven: bool) -> None:
        self._seven, self._lines, self._privacy = seven, Lines(seven), Privacy()
        self._sources: dict[str, tuple[str, Source]] = {}
        self._people: dict[Person, str] = {}
        self._families: dict[Family, str] = {}
        self.people = self.families = 0
        """How many have been written."""

    def header(self, note: str) -> bytes:
        lines = self._lines
        lines.add(0, "HEAD")
        if self._seven:
            lines.add(1, "GEDC")
            lines.add(2, "VERS", "7.0")
        lines.add(1, "SOUR", "kgplugin")
        lines.add(2, "VERS", __version__)
        if not self._seven:
            lines.pointer(1, "SUBM", "U1")
            lines.add(1, "GEDC")
            lines.filled(2, VERS="5.5.1", FORM="LINEAGE-LINKED")
            lines.add(1, "CHAR", "UTF-8")
        lines.add(1, "NOTE", note)
        if not self._seven:
            lines.record("SUBM", "U1")
            lines.add(1, "NAME", "Unknown")
        return "\ufeff".encode() * self._seven + lines.take()

    def tree(self, people: Iterable[Person], families: Iterable[Family], privacy: Privacy) -> tuple[bytes, bytes]:
        """The people who are not withheld, and the families that still say something without the others."""
        self._privacy, shown = privacy, (person for person in people if not privacy.withholds(person))
        self._people = {person: f"I{number}" for number, person in enumerate(shown, self.people + 1)}
        numbered = enumerate(filter(self._is_shown, families), self.families + 1)
        self._families = {family: f"F{number}" for number, family in numbered}
        self.people, self.families = self.people + len(self._people), self.families + len(self._families)
        for person in self._people:
            self._person(person)
        individuals = self._lines.take()
        for family in self._families:
            self._family(family)
        return individuals, self._lines.take()

    def trailer(self) -> bytes:
        """With the books that were cited."""
        for id, source in self._sources.values():
            self._lines.record("SOUR", id)
            published = ", ".join(str(part) for part in (source.year, source.url) if part)
            self._lines.filled(1, AUTH=source.author, TITL=source.title, PUBL=published)
        self._lines.add(0, "TRLR")
        return self._lines.take()

    def _is_open(self, family: Family) -> bool:
        """A marriage is a fact about both its partners."""
        return all(partner in self._people for partner in family.partners) and not self._privacy.withholds(family)

    def _is_shown(self, family: Family) -> bool:
        shown = sum(member in self._people for member in family.members)
        return shown > 1 or (self._is_open(family) and bool(family.observations))

    def _person(self, person: Person) -> None:
        lines, known = self._lines, person.properties
        lines.record("INDI", self._people[person])
        self._names(person)
        lines.add(1, "SEX", SEXES.get(person.sex, "U"))
        for tag, event in EVENTS.items():
            if not known.isdisjoint(event):
                self._event(tag, person, event)
        for facts in alike(person.facts(RESIDENCE)):
            lines.add(1, "RESI")
            lines.add(2, "PLAC", facts[0].value)
            self._evidence(2, facts)
        for facts in alike(person.facts(OCCUPATION)):
            lines.add(1, "OCCU", facts[0].value)
            self._evidence(2, facts)
        if not known <= _PLACED:
            self._added(person, "FACT")
        self._ties(person)
        for observation in person.observations:
            for number in observation.facts.get(NUMBER, ()):
                lines.add(1, "REFN", number.value)
                lines.add(2, "TYPE", f"No. in {observation.book.source.title}")
        if self._seven:
            lines.add(1, "UID", str(uuid.uuid5(uuid.NAMESPACE_URL, person.iri)))
        for observation in person.observations:
            for entry in filter(self._privacy.may_quote_entry, observation.entries):
                self._citation(1, [entry])
        self._evidence(1, [fact for fact in person.facts(SEX) if fact.value == person.sex][:1])

    def _names(self, person: Person) -> None:
        for name, observations in person.spellings:
            title, given, surname, suffix = parts = [part.replace("/", " ").strip() for part in name[:4]]
            if any(parts):
                self._lines.add(1, "NAME", self._spoken(*parts))
                self._lines.filled(2, NPFX=title, GIVN=given, SURN=surname, NSFX=suffix)
                facts = [fact for seen in observations for part in (NAME, SURNAME) for fact in seen.facts.get(part, ())]
                self._evidence(2, facts)

    def _spoken(self, title: str, given: str, surname: str, suffix: str) -> str:
        """Cut in parts, so that both slashes survive the limit of 5.5.1."""
        if not self._seven and len(title + given + surname + suffix) > LONGEST - 5:
            title, given, surname, suffix = "", cut(given, LONGEST // 2), cut(surname, LONGEST // 3), ""
        return f"{title} {given} {surname and f'/{surname}/'} {suffix}"

    def _ties(self, person: Person) -> None:
        for id in filter(None, map(self._families.get, person.child_in)):
            self._lines.pointer(1, "FAMC", id)
            if hedge := person.hedge:
                for pedigree in [name for name, words in PEDIGREES.items() if words.search(hedge)][:1]:
                    self._lines.add(2, "PEDI", pedigree.upper() if self._seven else pedigree)
                self._lines.add(2, "NOTE", f'Of the tie to the parents, the source says "{hedge}".')
        for id in filter(None, map(self._families.get, person.partner_in)):
            self._lines.pointer(1, "FAMS", id)

    def _family(self, family: Family) -> None:
        self._lines.record("FAM", self._families[family])
        tags = ["WIFE"] if [partner.sex for partner in family.partners] == ["Female"] else ["HUSB", "WIFE"]
        children = [child for child in family.children if child in self._people]
        for tag, member in [*zip(tags, family.partners, strict=False), *(("CHIL", child) for child in children)]:
            if member in self._people:
                self._lines.pointer(1, tag, self._people[member])
        if family.observations and self._is_open(family):
            if family.properties.isdisjoint(WEDDING):
                self._lines.add(1, "MARR", "Y")
                self._evidence(2, family.facts(COUPLE))
            else:
                self._event("MARR", family, WEDDING)
            self._added(family, "EVEN")
            for hedge in dict.fromkeys(seen.hedge for seen in family.observations if seen.hedge):
                self._lines.add(1, "NOTE", f'Of the marriage, the source says "{hedge}".')
        listed = (seen.facts.get(NAME, ()) for child in children for seen in child.observations if seen.parents)
        self._evidence(1, [Fact(fact.label, fact.value, fact.citations[:1]) for facts in listed for fact in facts])

    def _event(self, tag: str, observed: Observed, event: tuple[str, str]) -> None:
        dates, places = map(observed.facts, event)
        self._lines.add(1, tag)
        if dates:
            self._lines.date(2, (chosen := best(dates)).date, chosen.value)
        if places:
            self._lines.add(2, "PLAC", best(places).value)
        for facts in (dates, places):
            if facts and (others := disagreeing(facts)):
                self._lines.add(2, "NOTE", f"The {_word(facts[0].label)} is also given as {' and as '.join(others)}.")
        self._evidence(2, [*dates, *places])

    def _added(self, observed: Observed, tag: str) -> None:
        held = (facts for seen in observed.observations for iri, facts in seen.facts.items() if iri not in _PLACED)
        for facts in alike(chain.from_iterable(held)):
            self._lines.add(1, tag, facts[0].value)
            self._lines.add(2, "TYPE", facts[0].label.replace(".", " "))
            self._evidence(2, facts)

    def _evidence(self, level: int, facts: Sequence[Fact]) -> None:
        """A note for each hedge, then one citation for each page and way of knowing."""
        hedges: dict[str, None] = {}
        groups: dict[tuple[Book, str, str], list[Citation]] = {}
        for fact in facts:
            for citation in fact.citations:
                note = f"The {_word(fact.label)} is inferred from this passage." if citation.inferred else ""
                if citation.corrected_by:
                    note = f"The {_word(fact.label)} was corrected by {citation.corrected_by}."
                if citation.hedge:
                    hedges[f'Of the {_word(fact.label)}, the source says "{citation.hedge}".'] = None
                groups.setdefault((citation.book, citation.page, note), []).append(citation)
        for hedge in hedges:
            self._lines.add(level, "NOTE", hedge)
        for (_, _, note), cited in groups.items():
            self._citation(level, cited, note)

    def _citation(self, level: int, cited: list[Citation], note: str = "") -> None:
        """Of some passages on one page."""
        lines, book = self._lines, cited[0].book
        if book.source_id not in self._sources:
            self._sources[book.source_id] = f"S{len(self._sources) + 1}", book.source
        lines.pointer(level, "SOUR", self._sources[book.source_id][0])
        lines.add(level + 1, "PAGE", cited[0].page)
        quotes: dict[str, None] = {}
        is_doubted = False
        for citation in sorted(cited, key=_START) if len(cited) > 1 else cited:
            is_doubted |= bool(citation.hedge)
            if citation.quote and self._privacy.may_quote(citation):
                quotes[citation.quote] = None
        if quotes:
            lines.add(level + 1, "DATA")
            lines.add(level + 2, "TEXT", " ... ".join(quotes))
        if note:
            lines.add(level + 1, "NOTE", note)
        if is_doubted:
            lines.add(level + 1, "QUAY", "1")


@lru_cache(maxsize=256)
def _word(label: str) -> str:
    return label.rpartition(".")[2].lower()
