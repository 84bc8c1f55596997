"""Put the user's labels of a text in the place of what was read there, to the character."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from kgplugin.lists.labels.inline import OTHER_KINDS
from kgplugin.records import Field, Record, Span


def _merged(read: Record, labelled: Sequence[Field], within: Span) -> tuple[Field, ...]:
    """The labelled fields, and those that were read and neither lie `within` nor compete with them for a path."""
    paths = {field.path for field in labelled}

    def stays(field: Field) -> bool:
        outside, free = field.end <= within[0] or within[1] <= field.start, field.path not in paths
        return free if field.inferred else outside and (free or field.confidence == 1)

    given = [field._replace(confidence=1.0) for field in labelled]
    return tuple(sorted([*given, *filter(stays, read.fields)], key=lambda field: (field.inferred, field.start)))


def _start_at(records: list[Record], starts: list[int], offset: int) -> int | None:
    """The start of the record that has an offset, or else of the next. An example may name its parent by either."""
    at = bisect_left(starts, offset)
    at -= at > 0 and records[at - 1].end > offset
    return starts[at] if at < len(starts) else None


def with_overrides(records: list[Record], examples: Sequence[tuple[Sequence[Record], Span | None]]) -> list[Record]:
    """The records that were read, with each example put in the place of what was read there."""
    if not examples:
        return records
    records = records[:]
    moved: dict[int | None, int] = {}
    starts = [record.start for record in records]
    for taught, within in examples:
        if within:
            for at in range(max(0, bisect_right(starts, within[0]) - 1), bisect_left(starts, within[1])):
                records[at] = records[at]._replace(fields=_merged(records[at], (), within))
        for labelled in (record for record in taught if record.kind not in OTHER_KINDS):
            low, high = bisect_right(starts, labelled.start), bisect_left(starts, labelled.end)
            low -= low > 0 and records[low - 1].end > labelled.start
            read = records[low] if low < high else labelled._replace(fields=())
            start, end, kind, fields = labelled[:4]
            if within:
                new = read._replace(start=min(read.start, start), end=max(read.end, end))
            else:
                new = read._replace(start=start, end=end, confidence=1.0)
                if labelled.parent is not None:
                    # The lead-in of a list under another record says nothing of this one.
                    same = moved.get(read.parent, read.parent) in (None, _start_at(records, starts, labelled.parent))
                    new = new._replace(parent=labelled.parent, parent_confidence=1.0)
                    new = new if same else new._replace(lead_in=None)
            replaced = (start, end) if within else (-1, max(end, read.end))
            new = new._replace(kind=kind, fields=_merged(read, fields, replaced))
            moved |= dict.fromkeys(starts[low:high], new.start)
            records[low:high], starts[low:high] = [new], [new.start]
    return [record._replace(parent=moved[record.parent]) if record.parent in moved else record for record in records]


def with_known_parents(records: list[Record]) -> tuple[Record, ...]:
    """The records that have a field, each under one of those before it or under none."""
    starts, kept, known = [record.start for record in records], [], set[int]()
    for record in filter(attrgetter("fields"), records):
        if record.parent is not None and record.parent not in known:
            parent = _start_at(records, starts, record.parent)
            record = record._replace(parent=parent if parent in known else None)
        kept.append(record)
        known.add(record.start)
    return tuple(kept)
