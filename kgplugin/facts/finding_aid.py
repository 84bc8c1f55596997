"""What lets a search find every line of a journal, and say where it is printed.

Only a publication whose bounds are sure is asserted. The text of any other is kept as a `kg:Passage`, and so are the
lines that stand in no publication, since they may have been taken wrongly for a heading or a running head. The span of
each publication and passage then says where it starts, and lists its long numbers, any of which may be a case's.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import PurePath

from kgplugin.documents import Document, clean
from kgplugin.facts.graph import Facts
from kgplugin.facts.iris import Naming
from kgplugin.facts.values import integer, quoted
from kgplugin.records import Field, Reading, Record, Span, unindexed
from kgplugin.shapes import Shape
from kgplugin.shapes.vocabulary import KG, SDO, TYPE

PROPERTIES = {
    "Body": SDO + "text",
    "Notebook": SDO + "articleSection",
    "City": KG + "city",
    "Title": SDO + "headline",
    "Subtitle": SDO + "alternativeHeadline",
    "Heading": KG + "heading",
    "CaseNumber": KG + "caseNumber",
    "Registration": KG + "lawyerRegistration",
}
"""Of a passage, by the blank of a publication."""
FEWEST_DIGITS = 5

_SINGLE = ("Heading", "CaseNumber", "Registration")
_NUMBERS = [re.compile(rf"\d+(?:{joint}\d+)*+(?!,\d\d\b)") for joint in ("[-–−./]", r"(?:\s?[-–−/]\s?|\.\s?)")]
_DATE = re.compile(r"\d\d?([./])\d\d?\1\d{4}")


def with_finding_aid(
    facts: Facts, document: Document, shape: Shape, reading: Reading, naming: Naming, passages: bool
) -> Facts:
    """The graph of a journal's sure publications, with the place of each, and with `passages` all the other text."""
    refused = {fault.record.start for fault in facts.refused if fault.field is None}
    asserted = {record.start: record for record in reading.sure() if record.start not in refused}
    aid = _FindingAid(document, naming)
    for start, record in asserted.items():
        aid.locate(f"<{naming.record_iri(document.hash, shape.name, start)}>", record, "sure")
    if passages:
        doubtful = [record for record in reading.records if record.start not in asserted and record.fields]
        for record in doubtful:
            aid.add_passage(record, "doubtful")
        for record in _remainder(document, [*asserted.values(), *doubtful]):
            aid.add_passage(record, "none")
    lines = dict.fromkeys(aid.lines)
    nquads = "".join(f"{line} <{facts.graph}> .\n" for line in lines).encode(errors="replace")
    return replace(facts, nquads=facts.nquads + nquads, quads=facts.quads + len(lines))


class _FindingAid:
    def __init__(self, document: Document, naming: Naming) -> None:
        self.lines: list[str] = []
        self._document, self._iri = document, naming.document_iri(document.hash)
        self._issue = quoted(PurePath(document.name).stem or document.source.title or "Untitled")
        self._line_ends = [found.start() for found in re.finditer("\n", document.text)]

    def add_passage(self, record: Record, cut: str) -> None:
        passage = f"<{self._iri}#passage={record.start}>"
        self.lines.append(f"{passage} <{TYPE}> <{KG}Passage>")
        for blank, property in PROPERTIES.items():
            self.lines += [f"{passage} <{property}> {quoted(value)}" for value in self._values(record, blank)]
        self.locate(passage, record, cut)

    def locate(self, thing: str, record: Record, cut: str) -> None:
        line, page = bisect_left(self._line_ends, record.start) + 1, self._document.page_at(record.start)
        said = [("locates", thing), ("cut", quoted(cut)), ("issue", self._issue), ("line", integer(line))]
        said += [("startsOn", f"<{self._iri}#page={page.number}>")] if page else []
        said += [("longNumber", quoted(number)) for number in self._long_numbers(record)]
        self.lines += [f"<{self._iri}#char={record.start},{record.end}> <{KG}{name}> {term}" for name, term in said]

    def _values(self, record: Record, blank: str) -> list[str]:
        fields = [field for field in record.fields if unindexed(field.path) == blank]
        texts = [field.value or self._document.text[field.start : field.end] for field in fields]
        return [value for value in map(clean, texts if blank in _SINGLE else ["\n".join(texts)]) if value]

    def _long_numbers(self, record: Record) -> Iterator[str]:
        """Those that are not a case number of the record's, or part of one."""
        cases = " ".join(re.sub(r"\D", "", case) for case in self._values(record, "CaseNumber"))
        for body in self._values(record, "Body"):
            for number in dict.fromkeys(number for pattern in _NUMBERS for number in pattern.findall(body)):
                digits = re.sub(r"\D", "", number)
                if len(digits) >= FEWEST_DIGITS and digits not in cases and not _DATE.fullmatch(number):
                    yield number


def _remainder(document: Document, records: Iterable[Record]) -> Iterator[Record]:
    """Each run of lines that no field of the records holds whole, as a record with a body and its values."""
    from kgplugin.lines.values import find_values

    held = bytearray(len(document.text))
    for start, end in {(field.start, field.end) for record in records for field in record.fields}:
        held[start:end] = b"\1" * (end - start)
    lines: Sequence[Span] = [found.span() for found in re.finditer(r"\S(?:.*\S)?", document.text)]
    for is_loose, run in groupby(lines, lambda line: 0 in held[line[0] : line[1]]):
        if is_loose:
            spans = list(run)
            start, end = spans[0][0], spans[-1][1]
            yield Record(start, end, "", (Field("Body", start, end), *find_values(document.text, [(start, end)])))
