"""What a user said of a text holds when it is read, to the character, whatever the wrapper would make of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from kgplugin.lists.labels.inline import FURNITURE_KIND, LEAD_IN_KIND
from kgplugin.records import Field, Record, Span


def _merged(read: Record, labelled: Sequence[Field], within: Span) -> tuple[Field, ...]:
    """The fields that were told, and those others that neither lie under the label nor compete with it."""
    paths = {field.path for field in labelled}
    kept = [
        field
        for field in read.fields
        if (field.inferred and field.path not in paths)
        or (
            not field.inferred
            and (field.end <= within[0] or within[1] <= field.start)
            and (field.path not in paths or field.confidence == 1)
        )
    ]
    given = [field._replace(confidence=1.0) for field in labelled]
    return tuple(sorted(given + kept, key=lambda field: (field.inferred, field.start)))


def with_overrides(records: list[Record], examples: Sequence[tuple[Sequence[Record], Span | None]]) -> list[Record]:
    """The records that were read, with each example put in the place of what was read there."""
    if not examples:
        return records
    records = records[:]
    moved: dict[int, int] = {}
    starts = [record.start for record in records]
    for taught, within in examples:
        if within:
            for at in range(max(0, bisect_right(starts, within[0]) - 1), bisect_left(starts, within[1])):
                records[at] = records[at]._replace(fields=_merged(records[at], (), within))
        for labelled in (record for record in taught if record.kind not in (FURNITURE_KIND, LEAD_IN_KIND)):
            low, high = bisect_right(starts, labelled.start), bisect_left(starts, labelled.end)
            low -= low > 0 and records[low - 1].end > labelled.start
            read = records[low] if low < high else labelled._replace(fields=())
            if within:
                edges = min(read.start, labelled.start), max(read.end, labelled.end)
                new = read._replace(
                    start=edges[0],
                    end=edges[1],
                    kind=labelled.kind,
                    fields=_merged(read, labelled.fields, (labelled.start, labelled.end)),
                )
            else:
                new = read._replace(start=labelled.start, end=labelled.end, kind=labelled.kind, confidence=1.0)
                new = new if labelled.parent is None else new._replace(parent=labelled.parent, parent_confidence=1.0)
                new = new._replace(fields=_merged(read, labelled.fields, (-1, max(labelled.end, read.end))))
            moved |= dict.fromkeys(starts[low:high], new.start)
            records[low:high], starts[low:high] = [new], [new.start]
    return [record._replace(parent=moved[record.parent]) if record.parent in moved else record for record in records]


def with_known_parents(records: list[Record]) -> tuple[Record, ...]:
    """The records that have a field, each under one of those before it or under none.

    A parent that was told may be any offset near the start of a record that was not labelled.
    """
    starts, kept = [record.start for record in records], []
    known: set[int] = set()
    for record in filter(attrgetter("fields"), records):
        if record.parent is not None and record.parent not in known:
            at = bisect_left(starts, record.parent)
            at -= at > 0 and records[at - 1].end > record.parent
            record = record._replace(parent=starts[at] if at < len(starts) and starts[at] in known else None)
        kept.append(record)
        known.add(record.start)
    return tuple(kept)
