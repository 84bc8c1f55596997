"""Read a document with what was taught on others.

The examples of each other document make a wrapper. Those that are sure of more in a sample of the text than the
document's own reader are used, best first, and each fills in only what the ones before it left open: a record, or a
field of one. So wrappers join in pieces, and teaching one book takes no fact from another and changes none.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from heapq import nlargest

from kgplugin.examples import Example, text_hash
from kgplugin.lists.bundled.catalogue import bundled_name_for
from kgplugin.lists.reader import ListReader
from kgplugin.records import SURE, Field, Reading, Record, Span
from kgplugin.shapes import Shape

MOST_TRIED = 6
"""The documents whose wording is most like the text's."""
SAMPLE = 20_000
LEAST_AGREEMENT = 0.9
"""A wrapper that would change more than the rest of the facts that are sure already was made for another style."""


def _wording(text: str) -> set[str]:
    return set(re.findall(r"[^\w\s]+ ?[a-z]+\.?", text))


def _facts(reading: Reading) -> dict[Span, str]:
    fields = (field for record in reading.sure() for field in record.fields)
    return {(field.start, field.end): field.path for field in fields if not field.inferred}


def _overlaps(one: Field | Record, *spans: Span) -> bool:
    return any(one.start < end and start < one.end for start, end in spans)


def _clashes(one: Field, other: Field) -> bool:
    printed = not one.inferred and not other.inferred
    return one.path == other.path or (printed and _overlaps(one, (other.start, other.end)))


def _filled(record: Record, offered: Record, labelled: Sequence[Span]) -> Record:
    sure = [field for field in record.fields if field.confidence >= SURE]
    new = [field for field in offered.fields if field.confidence >= SURE and not _overlaps(field, *labelled)]
    new = [field for field in new if field.inferred or record.start <= field.start]
    new = [field for field in new if not any(_clashes(field, other) for other in sure)]
    kept = [field for field in record.fields if not any(_clashes(field, other) for other in new)]
    fields = tuple(sorted(kept + new, key=lambda field: (field.inferred, field.start)))
    return record._replace(end=max(record.end, *(field.end for field in fields)), fields=fields)


def joined(reading: Reading, other: Reading, labelled: Sequence[Span]) -> Reading:
    """A reading with the sure fields of another, where it has none itself and the user has said nothing."""
    records, starts = list(reading.records), [record.start for record in reading.records]
    ends, added, places = [record.end for record in records], [], {}
    for offered in other.records:
        low, high = bisect_right(ends, offered.start), bisect_left(starts, offered.end)
        if low + 1 == high and records[low].kind == offered.kind and abs(starts[low] - offered.start) < 4:
            records[low], places[offered.start] = _filled(records[low], offered, labelled), starts[low]
        elif low >= high and not _overlaps(offered, *labelled):
            places[offered.start] = offered.start
            added.append(offered._replace(parent=places.get(offered.parent)))  # type: ignore[arg-type]
    whole = Reading(tuple(sorted(records + added, key=lambda record: record.start)))
    settled = _facts(whole).keys() - _facts(reading).keys()
    asked = reading.questions or other.questions
    unread = tuple(span for span in reading.unread if not any(span[0] <= start < span[1] for start, _ in settled))
    return Reading(whole.records, tuple(question for question in asked if question[:2] not in settled), unread)


def _matching(text: str, others: dict[str, list[Example]], read: Callable[..., Reading], alone: bool) -> list[str]:
    """The documents whose examples have something to add, the best match first."""
    if not others:
        return []
    parts = (text[at : at + SAMPLE // 4] for at in range(0, len(text), max(SAMPLE, len(text)) // 4))
    sample = text if len(text) <= SAMPLE else "\n\n".join(parts)
    wording = _wording(sample)
    likeness = {other: len(wording & _wording(" ".join(one.passage for one in others[other]))) for other in others}
    known, sizes = _facts(read(sample)) if alone else {}, {}
    for other in nlargest(MOST_TRIED, others, key=likeness.__getitem__):
        facts = _facts(read(sample, other))
        kept = sum(facts.get(span) == path for span, path in known.items())
        if facts.keys() - known.keys() and kept >= LEAST_AGREEMENT * len(known):
            sizes[other] = len(facts)
    return sorted(sizes, key=sizes.__getitem__, reverse=True)


class Repository:
    """A reader with all the examples that a store keeps for a shape."""

    def __init__(self, shape: Shape, examples: Iterable[Example]) -> None:
        self.shape, self.examples = shape, list(examples)

    def teach(self, text: str, records: Sequence[Record], within: Span | None = None) -> None:
        reader = ListReader(self.shape, self.examples)
        reader.teach(text, records, within)
        self.shape, self.examples = reader.shape or self.shape, reader.examples

    def read(self, text: str) -> Reading:
        by_document: dict[str, list[Example]] = defaultdict(list)
        for example in self.examples:
            by_document[example.document].append(example)
        taught_here = by_document.pop(text_hash(text), [])

        @cache  # a short text is its own sample
        def read(part: str, other: str = "") -> Reading:
            return ListReader(self.shape, by_document.get(other, []) + taught_here).read(part)

        whole = [example for example in taught_here if not example.within]  # an answer shows no whole record
        alone = bool(bundled_name_for(self.shape) or whole)
        matching = _matching(text, by_document, read, alone)
        reading = read(text, matching.pop(0)) if matching and not alone else read(text)
        labelled = [record[:2] for example in whole for record in example.records]
        labelled += [example.within for example in taught_here if example.within]
        for other in matching:
            reading = joined(reading, read(text, other), labelled)
        return reading
