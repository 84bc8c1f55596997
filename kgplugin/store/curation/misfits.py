"""The values that are read, and sure, and that the facts still leave out since the form has no room for them."""

from collections.abc import Iterable

from kgplugin.facts.things import Assembly
from kgplugin.records import Record, label_of
from kgplugin.shapes import Shape

Misfits = dict[tuple[str, int], str]
"""By the path and start of a value, the reason."""


def misfits_in(text: str, shape: Shape, records: Iterable[Record]) -> Misfits:
    """A record that is refused whole gives its reason to each of its values."""
    found = {}
    for record, reason, refused in Assembly(text, shape, records).refused:
        for field in [refused] if refused else record.fields:
            found[field.path, field.start] = reason.replace(f"{field.path}: ", f"{label_of(field.path)}: ", 1)
    return found
