"""Things become N-Quads, written as text: building a term object for each part would cost more than loading them.

A fact's provenance is `<span> <READ + property> <thing>`, and `<span> kg:printed "…"` unless the printed text is the
thing's only value for that property. Nothing is added to the thing itself, so a closed shape holds.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from kgplugin.documents import Document, clean
from kgplugin.facts.iris import BLOCK, INFERRED, READ, Naming, step_key
from kgplugin.facts.things import Thing, Value
from kgplugin.facts.values import integer, quoted, written
from kgplugin.records import Field
from kgplugin.shapes import Shape
from kgplugin.shapes.vocabulary import KG, PRIMARY_SOURCE, PROV, RDFS, SDO, SOURCE, TYPE, XSD, is_iri


class Lines(NamedTuple):
    """Those of one record, each once and without the graph's name."""

    own: list[str]
    shared: list[str]
    """Those that name no thing, so that other records may call for them too."""
    read: int
    inferred: int


class Quads:
    """Words the lines of one graph."""

    def __init__(self, document: Document, shape: Shape, naming: Naming) -> None:
        self.document = document
        self.graph = naming.graph_iri(document.hash, shape.name)
        self._iri = naming.document_iri(document.hash)
        self._source = naming.source_iri(document.hash)
        self._records = naming.records_iri(document.hash, shape.name)
        self._begin()

    def _begin(self) -> None:
        self._own, self._shared, self._read, self._inferred = list[str](), list[str](), 0, 0

    def of(self, things: Iterable[Thing]) -> Lines:
        self._begin()
        for thing in things:
            self._add(thing)
        return Lines([*dict.fromkeys(self._own)], [*dict.fromkeys(self._shared)], self._read, self._inferred)

    def of_document(self) -> list[str]:
        self._begin()
        self._describe_source()
        self._describe_pages()
        return [*dict.fromkeys(self._own)]

    def nquads(self, lines: Iterable[str]) -> bytes:
        return f" <{self.graph}> .\n".join([*lines, ""]).encode(errors="replace")

    def _describe_span(self, field: Field, property: str, term: str) -> None:
        self._shared.append(f"<{self._iri}#char={field.start},{field.end}> <{KG}{property}> {term}")

    def _add(self, thing: Thing) -> None:
        add, subject = self._own.append, f"<{self._records}{thing.key}>"
        for sort in thing.classes:
            add(f"{subject} <{TYPE}> <{sort}>")
        for property, term in thing.form.fixed:
            add(f"{subject} <{property}> {written(term)}")
        if thing.form.sourced:
            add(f"{subject} <{PRIMARY_SOURCE}> <{self._source}>")
        if thing.hedge and not thing.form.closed:
            add(f"{subject} <{KG}hedge> {quoted(thing.hedge)}")
        for property, other in thing.links:
            add(f"{subject} <{property}> <{self._records}{other.key}>")
        for property, values in thing.values.items():
            alone = len(values) == 1 or all(value.term == values[0].term for value in values)
            for index, value in enumerate(values, 1):
                blank = value.blank
                if blank and blank.thing is not None:
                    self._add_named(subject, property, value, index)
                else:
                    add(f"{subject} <{property}> {value.term}")
                if value.date and blank and blank.year:
                    add(f"{subject} <{blank.year}> {integer(value.date.year)}")
                    if value.date.qualifier:
                        add(f'{subject} <{blank.qualifier}> "{value.date.qualifier}"')
                if value.field:
                    self._cite(subject, property, value, alone)
        for value in thing.variants:
            assert value.blank and value.blank.property
            self._cite(subject, value.blank.property, value, False)
        for field in thing.contradicted:
            add(f"<{self._iri}#char={field.start},{field.end}> <{KG}contradicts> {subject}")
        for value, problem in thing.withheld:
            assert value.field
            add(f"<{self._iri}#char={value.field.start},{value.field.end}> <{KG}withheldFrom> {subject}")
            self._describe_span(value.field, "printed", quoted(value.text))
            self._describe_span(value.field, "problem", quoted(problem))

    def _add_named(self, subject: str, property: str, value: Value, index: int) -> None:
        """A value that must be an IRI, and that the shape gives no form."""
        assert value.blank
        term = value.term or f"{subject[:-1]}{step_key(value.blank.name, index)}>"
        self._shared += [f"{term} <{TYPE}> <{sort}>" for sort in value.blank.thing or ()]
        self._own += [] if value.term else [f"{term} <{RDFS}label> {quoted(value.text)}"]
        self._own.append(f"{term} <{property}> {subject}" if value.blank.inverse else f"{subject} <{property}> {term}")

    def _cite(self, subject: str, property: str, value: Value, alone: bool) -> None:
        field = value.field
        assert field and value.blank
        way = INFERRED if field.inferred else READ
        self._own.append(f"<{self._iri}#char={field.start},{field.end}> <{way}{property}> {subject}")
        self._shared.append(_meaning(way, property))
        if field.inferred:
            self._inferred += 1
        else:
            self._read += 1
            as_printed = field.value is None and not value.blank.joined
            printed = quoted(value.text if as_printed else clean(self.document.text[field.start : field.end]))
            if printed != value.term or not alone:
                self._describe_span(field, "printed", printed)
        if field.corrected_by or (field.inferred and not alone):
            self._describe_span(field, "gives", value.term or quoted(value.text))
        if field.corrected_by:
            self._describe_span(field, "correctedBy", quoted(field.corrected_by))
        if field.hedge:
            self._describe_span(field, "hedge", quoted(field.hedge))

    def _describe_source(self) -> None:
        source, about, add = f"<{self._source}>", self.document.source, self._own.append
        add(f"{source} <{TYPE}> <{SOURCE}>")
        add(f"{source} <{SDO}name> {quoted(title_of(self.document))}" + "@und" * bool(about.title))
        if about.author:
            add(f"{source} <{SDO}author> {quoted(about.author)}")
        if about.year and 0 < about.year < 10_000:
            add(f'{source} <{SDO}dateCreated> "{about.year:04}"^^<{XSD}gYear>')
        if about.url:
            add(f"{source} <{SDO}url> {quoted(about.url)}" + f"^^<{XSD}anyURI>" * is_iri(about.url))
        add(f"<{self._iri}> <{TYPE}> <{KG}Document>")
        add(f"<{self._iri}> <{PROV}wasDerivedFrom> {source}")

    def _describe_pages(self) -> None:
        add = self._own.append
        for page in (page for page in self.document.pages if page.start < page.end):
            iri = f"<{self._iri}#page={page.number}>"
            add(f"{iri} <{SDO}position> {integer(page.number)}")
            add(f"{iri} <{KG}start> {integer(page.start)}")
            add(f"{iri} <{KG}end> {integer(page.end)}")
            if page.printed:
                add(f"{iri} <{SDO}pagination> {quoted(page.printed)}")
            for block in range(page.start // BLOCK, (page.end - 1) // BLOCK + 1):
                add(f"<{self._iri}#block={block}> <{KG}page> {iri}")


@cache
def _meaning(way: str, property: str) -> str:
    return f"<{way}{property}> <{KG}{'reads' if way == READ else 'infers'}> <{property}>"


def title_of(document: Document) -> str:
    return document.source.title or PurePath(document.name).stem or "Untitled"
