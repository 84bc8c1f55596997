"""What a user taught, with enough of the text around it to stand alone. Examples are the saved model."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from kgplugin.errors import InputError
from kgplugin.records import Record, Span

FORMAT = 1
CONTEXT = 300
"""Characters kept on each side of an example: a reader learns layout and cues from them."""


def text_hash(text: str) -> str:
    """The name of a document."""
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def extent(records: Iterable[Record], within: Span | None) -> Span:
    """The stretch of text that some labels speak of."""
    spans = [span for record in records for span in record.spans()] + ([within] if within else [])
    return min(start for start, _ in spans), max(end for _, end in spans)


def masked_but(text: str, spans: Iterable[Span], mask: str) -> str:
    """The text with a mask for each character outside the spans. Offsets, words and lines stay in place."""
    pieces, at = [], 0
    for start, end in [*sorted(spans), (len(text), len(text))]:
        pieces += [re.sub(r"[^ \n\f]", mask, text[at : max(at, start)]), text[max(at, start) : max(at, end)]]
        at = max(at, end)
    return "".join(pieces)


@dataclass(frozen=True)
class Example:
    """One call of `teach`. Every offset counts in the whole document."""

    document: str
    offset: int
    """Where the passage starts."""
    passage: str
    records: tuple[Record, ...]
    within: Span | None = None
    """For an answer, the only stretch that is labelled."""

    @classmethod
    def of(cls, text: str, records: Iterable[Record], within: Span | None = None) -> "Example":
        records = tuple(records)
        start, end = extent(records, within)
        start = max(0, start - CONTEXT)
        return cls(text_hash(text), start, text[start : end + CONTEXT], records, within)

    def overlaps(self, start: int, end: int) -> bool:
        """Whether it labels any of these characters, if only as no value."""
        return any(span[0] < end and start < span[1] for span in ([self.within] if self.within else self.records))

    def without_context(self) -> "Example":
        """With spaces for all but the labelled records."""
        spans = (span for record in self.records for span in record.shifted(-self.offset).spans())
        return replace(self, passage=masked_but(self.passage, spans, " "))

    def to_json(self) -> str:
        rows = [record.to_dict() for record in self.records]
        return json.dumps({"format": FORMAT, **vars(self), "records": rows}, ensure_ascii=False)

    @classmethod
    def from_json(cls, line: str) -> "Example":
        row = json.loads(line)
        if row["format"] > FORMAT:
            raise InputError(f"an example has format {row['format']}, newer than this kgplugin reads: upgrade it")
        records = tuple(map(Record.from_dict, row["records"]))
        return cls(row["document"], row["offset"], row["passage"], records, row["within"] and tuple(row["within"]))
