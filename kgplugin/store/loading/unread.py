"""Tell the user which lines of a document the reader could not read, or that it has the wrong shape altogether."""

from bisect import bisect_right
from dataclasses import replace

from kgplugin.records import SURE, Reading

MOST_NAMED = 5
UNSURE = 0.5
_OTHER_SHAPE = "choose another with --shape, or teach a record of it"
MOSTLY = 0.6
"""The share of the values that must be in unread stretches, for the rest to be taken for chance."""


def doubted_if_unlike(text: str, reading: Reading) -> Reading:
    """If a trained reader is sure of nothing, or is out of its depth nearly everywhere, the whole text is unread."""
    edges = [edge for span in reading.unread for edge in span]
    starts = [field.start for record in reading.records for field in record.fields] if edges else []
    is_sure = any(field.confidence >= SURE for record in reading.records for field in record.fields)
    if is_sure and sum(bisect_right(edges, start) % 2 for start in starts) <= MOSTLY * len(starts):
        return reading
    records = []
    for record in reading.records:
        fields = tuple(field._replace(confidence=min(field.confidence, UNSURE)) for field in record.fields)
        records.append(record._replace(fields=fields))
    return replace(reading, records=tuple(records), unread=((0, len(text)),))


def is_unlike(text: str, reading: Reading) -> bool:
    return reading.unread == ((0, len(text)),)


def unread_notes(name: str, text: str, reading: Reading) -> tuple[str, ...]:
    """One note, or none. Lines count in `kgplugin text`."""
    if not reading.unread:
        return ()
    if is_unlike(text, reading):
        return (f"{name}: does not look like the lists of this shape, so nothing is asserted: {_OTHER_SHAPE}",)
    lines = [[text.count("\n", 0, at) + 1 for at in span] for span in reading.unread[:MOST_NAMED]]
    named = ", ".join(f"{first}-{last}" if first < last else f"{first}" for first, last in lines)
    more = f" and {len(reading.unread) - MOST_NAMED:,} more stretches" * (len(reading.unread) > MOST_NAMED)
    advice = "nothing in them is asserted. If they are a list, teach a record of it"
    return (f"{name}: lines {named}{more} are unlike the lists that the reader knows: {advice}",)
