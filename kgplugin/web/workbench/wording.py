"""Documents, values and records as a page names them."""

from textwrap import shorten

from kgplugin.documents import clean
from kgplugin.records import Field, Record
from kgplugin.store import Entry


def name_of(entry: Entry) -> str:
    return entry.title or entry.file_name or "Untitled"


def value_of(field: Field, text: str) -> str:
    return clean(text[field.start : field.end]) if field.value is None else field.value


def opening_of(record: Record, text: str, width: int = 60) -> str:
    """Its first words, by which a user knows it."""
    words = clean(text[record.start : min(record.end, record.start + 4 * width)])
    return shorten(words, width, placeholder="…").removeprefix("…") or words[:width]
