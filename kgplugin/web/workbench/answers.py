"""What the page sends when a form is filled in or a question is answered, as an example."""

import re
from typing import Any

from kgplugin.errors import InputError
from kgplugin.examples import Example
from kgplugin.records import Field, Record, Span

_LABEL = re.compile(r"(?:^|(?<=[\n\f])) *+((?:[^\n\f\d]{0,8}\d+|\W{0,2}\w{0,4})[^\w\n\f]{0,4})\Z")
"""What may stand before a record's first value on its line and still belong to it, such as "(iv.) " or "Row 12: "."""
_CLOSING = re.compile(r"[^\w\s]{0,3}")
_REST_OF_LINE = re.compile(r"[^\n\f\d;]{0,60}+(?![^\n\f])")


def example_of(answer: Any, text: str) -> Example:
    """`answer` has `records`, and for a question `within`. A record with no `start` reaches as far as its fields."""
    try:
        within = _span(answer["within"][0], answer["within"][1], text) if answer.get("within") else None
        records = [_record(row, text) for row in answer["records"]]
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError):
        raise InputError("an answer is a list of records, each with its kind and the offsets of its fields") from None
    if not (within or (records and all(record.fields for record in records))):
        raise InputError("fill in at least one blank")
    return Example.of(text, records, within)


def _span(start: Any, end: Any, text: str) -> Span:
    if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
        raise InputError(f"there are no characters {start}-{end}: the text has {len(text)}")
    return start, end


def _record(row: Any, text: str) -> Record:
    kind, parent = str(row["kind"]), row.get("parent")
    fields = sorted((_field(given, text) for given in row.get("fields", ())), key=lambda field: field.start)
    spans = [(field.start, field.end) for field in fields if not field.inferred]
    if row.get("start") is not None:
        spans.append(_span(row["start"], row["end"], text))
    elif not spans:
        raise InputError("select the words of at least one value")
    start, end = min(start for start, _ in spans), max(end for _, end in spans)
    if row.get("start") is None:
        start, end = _widened(text, start, end)
    return Record(start, end, kind, tuple(fields), None if parent is None else int(parent))


def _widened(text: str, start: int, end: int) -> Span:
    """A form gives only values. An entry that opens a line also has its label, and the plain words that end the line.

    A number, a capital or a semicolon there may be of the next entry.
    """
    label, rest = _LABEL.search(text, max(0, start - 200), start), _REST_OF_LINE.match(text, end)
    closing = rest if label and rest and rest[0].islower() else _CLOSING.match(text, end)
    return label.start(1) if label else start, end + len(closing[0].rstrip() if closing else "")


def _field(row: Any, text: str) -> Field:
    """A choice is not printed: its span only cites what it follows from."""
    span, choice = _span(row["start"], row["end"], text), row.get("choice")
    return Field(str(row["path"]), *span, inferred=choice is not None, value=None if choice is None else str(choice))
