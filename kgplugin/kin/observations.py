"""What one book says of each person and marriage, with the page and the words for each value."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from kgplugin.documents import Document, Source, clean
from kgplugin.facts import Date, Name, pages_of, parse_date, place_in_book, title_of
from kgplugin.facts.dates import NEW_STYLE
from kgplugin.facts.kinship.people import EVENT, NAME, OBSERVATION, PARENT, SURNAME
from kgplugin.kin.statements import Statements
from kgplugin.languages import plain
from kgplugin.shapes import Blank, Form, Shape
from kgplugin.shapes.vocabulary import KG, SDO, local_name
from kgplugin.store import Entry, StoredRecord

COUPLE = SDO + "spouse"
"""Among a marriage's facts, the one that cites where its two people are named together."""
WITHHELD = KG + "withheldFrom"

Blanks = dict[str, tuple[str, Blank]]
"""By property, the label path and the blank."""


class Passage(NamedTuple):
    """Where a record is printed."""

    start: int
    end: int
    checked: bool


@dataclass(frozen=True)
class Book:
    graph: str
    source_id: str = field(compare=False)
    source: Source = field(compare=False)
    text: str = field(compare=False, repr=False)
    records: Sequence[Passage] = field(compare=False, repr=False)

    @cached_property
    def words(self) -> Counter[str]:
        """How often each is printed, without case and accents."""
        return Counter(re.findall(r"[^\W\d_]+", plain(self.text)))

    def record_at(self, offset: int) -> Passage | None:
        index = bisect_right(self.records, offset, key=lambda record: record.start)
        return self.records[index - 1] if index and offset < self.records[index - 1].end else None


class Citation(NamedTuple):
    book: Book
    start: int
    end: int
    page: str
    quote: str
    inferred: bool = False
    hedge: str = ""
    corrected_by: str = ""
    says: str = ""
    """The value that it gives, where the book prints the fact in more ways than one."""


class Fact(NamedTuple):
    label: str
    """Its blank's label path."""
    value: str
    citations: Sequence[Citation]
    date: Date | None = None


@dataclass(eq=False, slots=True)
class Observation:
    """A person or a marriage."""

    iri: str
    book: Book
    facts: dict[str, list[Fact]]
    """By property."""
    name: Name = field(default_factory=Name)
    hedge: str = ""
    """Against a person's tie to the parents, or against a marriage."""
    parents: Sequence[str] = ()
    spouses: Sequence[str] = ()
    marriages: Sequence["Observation"] = ()
    entries: Sequence[Citation] = ()
    """The person's own records, each quoted whole."""
    impossible: Sequence[Date] = ()
    """The dates that were withheld. They are not written, but one may show that the person is alive."""

    @property
    def is_renamed(self) -> bool:
        """Whether a user has corrected the name."""
        facts = (fact for part in (NAME, SURNAME) for fact in self.facts.get(part, ()))
        return any(cited.corrected_by for fact in facts for cited in fact.citations)


def has_people(shape: Shape) -> bool:
    return any(root.form and OBSERVATION in root.form.classes for root in shape.kinds.values())


class Observer:
    def __init__(
        self, entry: Entry, document: Document, shape: Shape, graph: Statements, records: Sequence[StoredRecord]
    ) -> None:
        passages = [Passage(stored.record.start, stored.record.end, stored.checked) for stored in records]
        source = document.source | Source(title_of(document))
        self._book = Book(entry.graph, entry.source_id, source, document.text, passages)
        self._document, self._graph, self._records = document, graph, records
        self._lines = [] if document.pages else [found.end() for found in re.finditer("\n", document.text)]
        forms = [root.form for root in shape.kinds.values() if root.form and OBSERVATION in root.form.classes]
        events = [blank.form for form in forms for blank in form.flat() if blank.property == EVENT and blank.form]
        self._of_person, self._of_marriage = _blanks(forms), _blanks(events)

    def people(self, iris: Iterable[str] | None = None) -> list[Observation]:
        """These, or else all, in the order of the book."""
        wanted = set(self._graph.instances(OBSERVATION) if iris is None else iris)
        entries: dict[str, list[Citation]] = {}
        for stored in (stored for stored in self._records if stored.subject in wanted):
            entries.setdefault(stored.subject, []).append(self._cite(stored.record.start, stored.record.end))
        ends = {stored.record.start: stored.record.end for stored in self._records}
        graph, marriages, people = self._graph, dict[str, Observation](), []
        impossible: dict[str, list[Date]] = {}
        for span in graph.subjects(WITHHELD):
            for iri in graph.texts(span, WITHHELD):
                impossible.setdefault(iri, []).extend(filter(None, map(parse_date, graph.texts(span, KG + "printed"))))
        for iri in sorted(wanted, key=place_in_book):
            person = Observation(iri, self._book, self._facts(iri, self._of_person), entries=entries.get(iri, ()))
            person.name, person.hedge = self._name(person), graph.text(iri, KG + "hedge")
            person.impossible = impossible.get(iri, ())
            person.parents, person.spouses = graph.texts(iri, PARENT), graph.texts(iri, COUPLE)
            events = sorted(graph.texts(iri, EVENT), key=place_in_book)
            named = [cited for fact in person.facts.get(NAME, ()) for cited in fact.citations] if events else []
            starts = [cited.start for cited in named]
            for event in events:
                if event not in marriages:
                    marriages[event] = Observation(event, self._book, self._facts(event, self._of_marriage))
                    marriages[event].hedge = graph.text(event, KG + "hedge")
                start = place_in_book(event)[0]
                within = named[bisect_right(starts, start - 1) : bisect_right(starts, ends.get(start, start))]
                marriages[event].facts.setdefault(COUPLE, []).append(Fact("Marriage", "", within[:1]))
            person.marriages = [marriages[event] for event in events]
            people.append(person)
        return people

    def _name(self, person: Observation) -> Name:
        parts = ("honorificPrefix", "givenName", "familyName", "honorificSuffix")
        title, given, surname, suffix = (self._graph.text(person.iri, SDO + part) for part in parts)
        if not (title or given or surname):
            given = next(
                (fact.value for fact in person.facts.get(NAME, ()) if fact.citations or not self._book.text), ""
            )
        return Name(title=title, given=given, surname=surname, suffix=suffix)

    def _facts(self, iri: str, blanks: Blanks) -> dict[str, list[Fact]]:
        facts: dict[str, list[Fact]] = {}
        about = self._graph.about(iri)
        for property in filter(about.__contains__, blanks):
            label, blank = blanks[property]
            if blank.form:  # a nested blank that the user added to the form
                inner = _blanks([blank.form], f"{label}.", nested=False)
                groups = (self._facts(thing, inner).values() for thing in sorted(about[property], key=place_in_book))
                facts[property] = [fact for group in groups for found in group for fact in found]
            else:
                facts[property] = self._values(iri, property, label, blank)
        return facts

    def _values(self, iri: str, property: str, label: str, blank: Blank) -> list[Fact]:
        """A printing that gives none of the values is cited under the first."""
        values: dict[str, list[Citation]] = {text: [] for text in self._graph.texts(iri, property)}
        first = next(iter(values.values()))
        for evidence in self._graph.evidence(iri, property):
            values.get(evidence.says, first).append(self._cite(*evidence))
        qualifier, facts = self._graph.text(iri, blank.qualifier) if blank.qualifier else "", []
        for value, citations in values.items():
            date = _date(value, qualifier, citations) if blank.is_date else None
            facts.append(Fact(label, local_name(value) if blank.choices and "://" in value else value, citations, date))
        return sorted(facts, key=lambda fact: fact.citations[0].start if fact.citations else 0) if facts[1:] else facts

    def _cite(
        self, start: int, end: int, inferred: bool = False, says: str = "", hedge: str = "", corrected_by: str = ""
    ) -> Citation:
        document = self._document
        page = (document.pages and pages_of(document, start, end)) or f"line {bisect_right(self._lines, start) + 1}"
        if corrected_by and inferred:  # the user supplied it, and the span is just the record
            return Citation(self._book, start, end, page, "", corrected_by=corrected_by)
        return Citation(
            self._book, start, end, page, clean(document.text[start:end]), inferred, hedge, corrected_by, says
        )


def _blanks(forms: list[Form], above: str = "", nested: bool = True) -> Blanks:
    """All but the ties between people."""
    found: Blanks = {}
    for path, blank in (opened for form in forms for opened in form.opened().items()):
        if blank.property not in (EVENT, PARENT, COUPLE) and not blank.inverse and (nested or not blank.form):
            found.setdefault(blank.property or "", (above + path, blank))
    return found


def _date(value: str, qualifier: str, citations: list[Citation]) -> Date | None:
    """The graph has the date as we count it. Only its printing says that it was in Old Style."""
    if not re.fullmatch(r"\d{4}(-\d\d){0,2}", value) or qualifier == "between":
        return parse_date(value)
    year, month, day = map(int, f"{value}-0-0".split("-")[:3])
    date = Date(year, month or None, day or None, qualifier)
    if year > NEW_STYLE + 1:
        return date
    printed = (parse_date(cited.says) for cited in citations)
    return date._replace(dual=any(printing and printing.dual and printing.agrees(date) for printing in printed))
