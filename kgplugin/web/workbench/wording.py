"""Documents, values and records as a page names them."""

from contextlib import suppress
from textwrap import shorten

from kgplugin.documents import clean
from kgplugin.errors import InputError
from kgplugin.kin.wording import date_in_words
from kgplugin.records import Field, Record
from kgplugin.store import Entry
from kgplugin.web.site import site

BUNDLED_FORMS = {
    "family": ("a family history", "People, with their births, marriages, deaths and children"),
    "directory": ("a directory", "Names, with trades and addresses"),
    "journal": ("an official journal", "Notices and cases under their headings"),
}


def name_of(entry: Entry) -> str:
    return entry.title or entry.file_name or "Untitled"


def value_of(field: Field, text: str) -> str:
    return clean(text[field.start : field.end]) if field.value is None else field.value


def opening_of(record: Record, text: str, width: int = 60) -> str:
    """Its first words, by which a user knows it."""
    words = clean(text[record.start : min(record.end, record.start + 4 * width)])
    return shorten(words, width, placeholder="…").removeprefix("…") or words[:width]


def understood(entry: Entry, kind: str, field: Field) -> str:
    """How a corrected value was understood, if it is a date."""
    with suppress(InputError):
        if field.value and (date := site().kg.date_meant(entry.graph, kind, field.path, field.value)):
            return date_in_words(date)
    return ""


def form_in_words(shape: str) -> str:
    return BUNDLED_FORMS[shape][0] if shape in BUNDLED_FORMS else f"a list of the form {shape}"
