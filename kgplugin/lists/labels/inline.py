"""In-line labelled text: `<Child><ChildNumber>1</ChildNumber>. <Name>Andrew</Name>, b. 1772.</Child>`.

Tags nest, so `<Birth>b. <Date>1772</Date></Birth>` is `Birth.Date`. Fields with no record tag around them make a
record of their line, and of the indented lines after it.
"""

import re
from collections.abc import Collection

from kgplugin.errors import InputError
from kgplugin.records import Field, Record

TAG = re.compile(r"<(/?)([^\W\d][\w.\[\]-]*|\?)>")
FURNITURE_KIND, LEAD_IN_KIND = OTHER_KINDS = "Furniture", "Lead-in"
UNKNOWN = "?"
"""The path of a value that no example explains."""


def parse_labelled(labelled: str, kinds: Collection[str]) -> tuple[str, list[Record]]:
    """The text without its tags, and its records. A record with no tag of its own has the kind ""."""
    parts = TAG.split(labelled)
    text, at = "".join(parts[::3]), 0
    records: list[Record] = []
    loose: list[Field] = []
    fields = loose
    opened: list[tuple[str, int, int]] = []
    for index in range(1, len(parts), 3):
        at += len(parts[index - 1])
        closes, name = parts[index], parts[index + 1]
        is_record = name in kinds or name == LEAD_IN_KIND
        if not closes:
            fields = [] if is_record else fields
            opened.append((name, at, len(fields)))
            continue
        if not opened or opened[-1][0] != name:
            expected = f"</{opened[-1][0]}> should come first" if opened else "nothing is open"
            raise InputError(f"line {text.count(chr(10), 0, at) + 1}: </{name}> does not fit: {expected}")
        _, start, known = opened.pop()
        start, end = _trimmed(text, start, at)
        if is_record or name == FURNITURE_KIND:
            records.append(Record(start, end, name, tuple(fields) if is_record else ()))
            fields = loose if is_record else fields
        elif known == len(fields) and start < end:
            steps = [step for step, _, _ in opened if step not in kinds and step != LEAD_IN_KIND]
            fields.append(Field(".".join([*steps, name]), start, end))
    if opened:
        raise InputError(f"line {text.count(chr(10), 0, opened[-1][1]) + 1}: <{opened[-1][0]}> is never closed")
    return text, sorted(records + _by_line(text, loose), key=lambda record: record.start)


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    inner = text[start:end]
    return end - len(inner.lstrip()), start + len(inner.rstrip())


def _by_line(text: str, fields: list[Field]) -> list[Record]:
    records: list[Record] = []
    for field in fields:
        start, end = text.rfind("\n", 0, field.start) + 1, (text.find("\n", field.end) + 1 or len(text) + 1) - 1
        first, end = _trimmed(text, start, end)
        last = records[-1] if records else None
        hangs = last and text[last.end : start].count("\n") == 1 and first - start > _indent(text, last.start)
        if last and (field.start < last.end or hangs):
            records[-1] = last._replace(end=end, fields=(*last.fields, field))
        else:
            records.append(Record(first, end, "", (field,)))
    return records


def _indent(text: str, at: int) -> int:
    return at - text.rfind("\n", 0, at) - 1
