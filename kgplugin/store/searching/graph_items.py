"""A graph and its document become the items of the index: its people, its other records and its lines of text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import pyoxigraph as ox

from kgplugin.documents import Document, clean
from kgplugin.facts import READ, pages_of, place_in_book, record_of, span_of
from kgplugin.facts.names import NO_NAME, shown_name
from kgplugin.facts.places import standard_place
from kgplugin.search.index import Places
from kgplugin.search.items import EVERY, Hit, Item, Slot
from kgplugin.search.lines import line_items
from kgplugin.search.words import keys_of, number_keys, words_of
from kgplugin.shapes.vocabulary import KG, SDO, TYPE

PICO = "https://personsincontext.org/model#"
OPENING = 160
"""Characters of a label or a detail."""

_EVENTS = {
    Slot.BIRTH: (SDO + "birthDate", SDO + "birthPlace"),
    Slot.BAPTISM: (KG + "baptismDate", KG + "baptismPlace"),
    Slot.MARRIAGE: (PICO + "eventDate", PICO + "eventPlace"),
    Slot.RESIDENCE: ("", SDO + "homeLocation"),
    Slot.DEATH: (SDO + "deathDate", SDO + "deathPlace"),
    Slot.BURIAL: (KG + "burialDate", KG + "burialPlace"),
}
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")

Values = dict[str, list[str]]


class GraphItems:
    """A graph that kgplugin did not read has no document, and gives only its people."""

    def __init__(self, graph: str, triples: Iterable[ox.Triple], document: Document | None, known: Places) -> None:
        self.places: Places = {}
        self._graph, self._document, self._known = graph, document, known
        self._source = document.source.title or document.name if document else ""
        self._values: dict[str, Values] = defaultdict(lambda: defaultdict(list))
        self._links: dict[str, Values] = defaultdict(lambda: defaultdict(list))
        self._spans: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._located: dict[str, str] = {}
        """The span that each publication and passage runs over."""
        self._document_iri = ""
        for subject, predicate, value in triples:
            if not isinstance(subject, ox.NamedNode) or isinstance(value, ox.Triple):
                continue
            if predicate.value.startswith(READ) and (span := span_of(subject.value)):
                self._spans[value.value].append(span[1:])
            elif predicate.value == TYPE and value.value == KG + "Document":
                self._document_iri = subject.value
            elif predicate.value == KG + "locates":
                self._located[value.value] = subject.value
            elif "#char=" not in subject.value or predicate.value in (KG + "cut", KG + "longNumber"):
                table = self._values if isinstance(value, ox.Literal) else self._links
                table[subject.value][predicate.value].append(value.value)

    def __iter__(self) -> Iterator[Item]:
        things = sorted({*self._values, *self._links}, key=place_in_book)
        people = [iri for iri in things if PICO + "PersonObservation" in self._links[iri][TYPE]]
        children: dict[str, int] = defaultdict(int)
        for parent in (parent for person in people for parent in self._links[person][SDO + "parent"]):
            children[parent] += 1
        yield from (self._person(person, children[person]) for person in people)
        if not self._document:
            return
        indexed = {*people, *(event for person in people for event in self._links[person][PICO + "hasLifeEvent"])}
        records: dict[tuple[str, int], list[str]] = defaultdict(list)
        for iri in things:
            if iri not in indexed and (record := record_of(iri)):
                records[record].append(iri)
        for parts in records.values():
            if any(self._values[part] for part in parts):
                indexed.update(parts)
                yield self._record(parts)
        cited = [span for iri in indexed for span in self._spans[iri]]
        for passage, iri in sorted(self._located.items(), key=lambda pair: span_of(pair[1]) or ()):
            if self._first(iri, KG + "cut") == "doubtful" and (span := span_of(iri)):
                cited.append(span[1:])
                yield self._publication(passage, iri, [passage], at=span[1])
        for start, end, words in line_items(self._document.text, cited):
            line = clean(self._document.text[start:end])
            yield Item(self._hit("text", f"{self._document_iri}#char={start},{end}", line, at=start), words)

    def _hit(self, kind: str, iri: str, label: str, years: str = "", detail: str = "", at: int | None = None) -> Hit:
        if at is None and (record := record_of(iri)):
            at = record[1]
        page = pages_of(self._document, at, at + 1) if self._document and at is not None else ""
        return Hit(kind, iri, label, years, detail, self._graph, self._source, page)

    def _first(self, iri: str, property: str) -> str:
        return min(self._values[iri].get(property) or [""])

    def _name(self, person: str) -> str:
        return shown_name(self._first(person, SDO + "name"), self._first(person, SDO + "familyName"))

    def _name_words(self, person: str) -> list[str]:
        names = (name for key in ("name", "givenName", "familyName") for name in self._values[person][SDO + key])
        return [word for name in names if name != NO_NAME for word in words_of(name) if not word.isdecimal()]

    def _person(self, person: str, children: int) -> Item:
        values, links = self._values[person], self._links[person]
        parents, spouses = (sorted(links[SDO + tie], key=place_in_book) for tie in ("parent", "spouse"))
        name, surname = self._name_words(person), words_of(self._first(person, SDO + "familyName"))
        other_names = [*values[SDO + "alternateName"]]
        if SDO + "Male" not in links[SDO + "gender"]:
            husbands = (spouse for spouse in spouses if SDO + "Female" not in self._links[spouse][SDO + "gender"])
            other_names += [self._first(husband, SDO + "familyName") for husband in husbands]
        words = [
            (Slot.NAME, [word for word in name if word not in surname]),
            (Slot.SURNAME, [*surname, "".join(surname)] if surname else []),
            (Slot.OTHER_NAME, words_of(" ".join(other_names))),
            (Slot.RELATIVE, [word for relative in parents + spouses for word in self._name_words(relative)]),
        ]
        known = {SDO + key for key in ("name", "givenName", "familyName", "alternateName")}
        for slot, (date, place) in _EVENTS.items():
            known |= {date, place}
            for event in (values, *(self._values[event] for event in links[PICO + "hasLifeEvent"])):
                words += [(slot, _YEAR.findall(printed)) for printed in event.get(date, ())]
                words += [(slot, self._place_words(printed)) for printed in event.get(place, ())]
        rest = (texts for key, texts in values.items() if key not in known and not key.startswith(KG))
        words.append((Slot.VALUE, [EVERY, *(key for texts in rest for text in texts for key in keys_of(text))]))
        birthplace = self._first(person, SDO + "birthPlace")
        details = [
            parents and f"child of {' and '.join(map(self._name, parents))}",
            spouses and f"married {', '.join(map(self._name, spouses))}",
            birthplace and f"born in {', '.join(self.places[birthplace]) or birthplace}",
        ]
        years = self._years(person)
        hit = self._hit("person", person, self._name(person), years, "; ".join(text for text in details if text))
        titles = words_of(" ".join(values[SDO + "honorificPrefix"] + values[SDO + "honorificSuffix"]))
        return Item(hit, words, len(set(name) - set(titles)), children + len(spouses) + bool(parents) + 2 * bool(years))

    def _place_words(self, printed: str) -> list[str]:
        self.places[printed] = self._known[printed] if printed in self._known else standard_place(printed)
        return keys_of(printed) + words_of(" ".join(self.places[printed]))

    def _years(self, person: str) -> str:
        birth, death = (self._year(person, event) for event in ("birth", "death"))
        return f"{birth}–{death}" if birth and death else f"b. {birth}" if birth else f"d. {death}" if death else ""

    def _year(self, person: str, event: str) -> str:
        year, qualifier = (self._first(person, f"{KG}{event}{part}") for part in ("Year", "Qualifier"))
        year = year or "".join(_YEAR.findall(self._first(person, f"{SDO}{event}Date"))[:1])
        return f"{qualifier} {year}".strip() if year else ""

    def _record(self, parts: list[str]) -> Item:
        """The first part is the record's own thing, and the others are inside it, as an address is."""
        assert self._document
        thing, printed_name = parts[0], self._first(parts[0], SDO + "name")
        if KG + "Publication" in self._links[thing][TYPE]:
            return self._publication(thing, thing, parts)
        name = words_of(printed_name)
        texts = [text for part in parts for texts in self._values[part].values() for text in texts]
        texts = [text for text in texts if text != printed_name]
        words = [
            (Slot.NAME, keys_of(printed_name)),
            (Slot.VALUE, [EVERY, *(key for text in texts for key in keys_of(text))]),
        ]
        start = (record_of(thing) or ("", 0))[1]
        end = max((end for part in parts for _, end in self._spans[part]), default=start)
        label = _opening(clean(self._document.text[start:end]) or printed_name)
        is_corrected = not set(name) <= set(words_of(label))
        return Item(self._hit("entry", thing, label, detail=printed_name * is_corrected), words, len(name))

    def _publication(self, thing: str, iri: str, parts: list[str], at: int | None = None) -> Item:
        """A passage whose cut is doubtful is listed as one too, under the IRI of its span."""
        span, values = self._located.get(thing, ""), self._values[thing]
        texts = [text for part in parts for texts in self._values[part].values() for text in texts]
        numbers = [
            *values[KG + "caseNumber"],
            *values[KG + "lawyerRegistration"],
            *self._values[span][KG + "longNumber"],
        ]
        words = [EVERY, *(key for text in texts for key in keys_of(text))]
        words += [key for number in numbers for key in number_keys(number)]  # whole, though a line's end broke them
        body = self._first(thing, SDO + "articleBody") or self._first(thing, SDO + "text")
        details = [self._first(thing, SDO + key) for key in ("headline", "alternativeHeadline")]
        details.append("its cut is doubtful" * (self._first(span, KG + "cut") == "doubtful"))
        hit = self._hit("publication", iri, _opening(body), detail=" · ".join(filter(None, details)), at=at)
        return Item(hit, [(Slot.VALUE, words)])


def _opening(text: str) -> str:
    return text if len(text) <= OPENING else f"{text[:OPENING].rsplit(' ', 1)[0]}…"
