"""The values that are read, and sure, and that the facts still leave out since the form has no room for them."""

from collections.abc import Hashable, Iterable
from functools import lru_cache

from kgplugin.facts.things import Assembly
from kgplugin.records import Record, label_of
from kgplugin.shapes import Shape

Misfits = dict[tuple[str, int], str]
"""By the path and start of a value, the reason."""


def misfits_in(text: str, shape: Shape, records: Iterable[Record]) -> Misfits:
    """A record that is refused whole gives its reason to each of its values."""
    tried, by_values = _tried(text, shape), {_values(record): record for record in records}
    new = {values: Misfits() for values in by_values.keys() - tried.keys()}
    for record, reason, refused in Assembly(text, shape, (by_values[key]._replace(parent=None) for key in new)).refused:
        for field in [refused] if refused else record.fields:
            labelled = reason.replace(f"{field.path}: ", f"{label_of(field.path)}: ", 1)
            new[_values(record)][field.path, field.start] = labelled
    tried |= new
    return {place: reason for values in by_values for place, reason in tried[values].items()}


def _values(record: Record) -> Hashable:
    return record.start, record.kind, *[(field.path, field.start, field.end, field.value) for field in record.fields]


@lru_cache(maxsize=2)
def _tried(text: str, shape: Shape) -> dict[Hashable, Misfits]:
    """An answer changes few of a book's records, and the rest need not be tried again."""
    return {}
