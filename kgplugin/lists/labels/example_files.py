"""Read the examples in a user's file: records as JSON Lines, in-line labelled text, or examples that were exported."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kgplugin.documents import clean, open_document, read_text
from kgplugin.errors import InputError
from kgplugin.examples import CONTEXT, Example, extent
from kgplugin.lists.labels.inline import FURNITURE_KIND, LEAD_IN_KIND, TAG, parse_labelled
from kgplugin.records import Field, Record
from kgplugin.shapes import Shape
from kgplugin.shapes.paths import folded


def read_examples(path: Path, shape: Shape) -> list[Example]:
    """The examples in a file. A path that is shortened, such as `Spouse.Name`, comes back whole."""
    content = read_text(path)
    try:
        as_lines = path.suffix.lower().startswith(".json") or content.lstrip()[:1] == "{"
        examples = list(_from_lines(content, path, shape) if as_lines else _from_tags(content, shape))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if not examples:
        raise InputError(f"{path}: no labelled record; write records as JSON Lines, or fields as <Name>Ann</Name>")
    return examples


def fitted(record: Record, text: str, shape: Shape) -> Record:
    """The record with whole paths, if it fits the text and the shape."""
    check_spans(record, text)
    return record if record.kind == FURNITURE_KIND else _named(record, shape)


def check_spans(record: Record, text: str) -> None:
    for name, start, end in [("the record", record.start, record.end), *(field[:3] for field in record.fields)]:
        if not isinstance(start, int) or not isinstance(end, int):
            raise InputError(f"{name} has the span {start!r}-{end!r}: offsets must be whole numbers")
        if not 0 <= start < end <= len(text):
            raise InputError(f"{name} has the span {start}-{end}, and the text has {len(text)} characters")
    if not isinstance(record.parent, int | None):
        raise InputError(f"the parent is {record.parent!r}: give the start of the record that this one is listed under")
    edge = 0
    for field in sorted((field for field in record.fields if not field.inferred), key=lambda field: field.start):
        named = f"{field.path} at {field.start}-{field.end}"
        if field.end <= record.start or field.start >= record.end:
            raise InputError(f"{named} is outside its record: mark it inferred, or mend it")
        if field.start < edge or not text[field.start : field.end].strip():
            raise InputError(f"{named} is blank, or overlaps another field")
        edge = field.end


def _named(record: Record, shape: Shape) -> Record:
    """A record with no kind of its own gets the smallest one that has all of its paths."""
    faults = []
    for kind in [record.kind] if record.kind else sorted(shape.kinds, key=lambda kind: len(shape.paths(kind))):
        try:
            fields: list[Field] = []
            for field in record.fields:
                fields.append(field._replace(path=_next_index(shape.resolve(kind, field.path), fields, kind, shape)))
        except InputError as error:
            faults.append(str(error))
            continue
        kind = next((name for name in shape.kinds if folded(name) == folded(kind)), kind)
        named = record._replace(kind=kind, fields=tuple(fields))
        if not (misfits := shape.check(named)):
            return named
        faults += misfits
    raise InputError(faults[0] if faults else f"shape {shape.name} has no kind of record yet")


def _next_index(path: str, taken: list[Field], kind: str, shape: Shape) -> str:
    """A second `Parent.Name` is `Parent[2].Name`."""
    steps, count = path.split("."), sum(field.path.replace("[2]", "") == path for field in taken)
    for end in range(len(steps), 0, -1) if any(field.path == path for field in taken) else ():
        if (blank := shape.blank(kind, ".".join(steps[:end]))) and blank.repeats and "[" not in steps[end - 1]:
            steps[end - 1] += f"[{count + 1}]" if end < len(steps) else ""
            return ".".join(steps)
    return path


def _clustered(text: str, records: list[Record]) -> Iterator[Example]:
    """One example for each run of neighbouring records, so that none keeps text that it does not need."""
    run: list[Record] = []
    for record in sorted(records, key=lambda record: record.start):
        if run and record.start > run[-1].end + 2 * CONTEXT:
            yield Example.of(text, run)
            run = []
        run.append(record)
    if run:
        yield Example.of(text, run)


def _from_lines(content: str, path: Path, shape: Shape) -> Iterator[Example]:
    text, records = "", []
    for number, line in enumerate(content.split("\n"), 1):
        try:
            row = json.loads(line) if line.strip() else None
            if row and "format" in row:
                yield _checked(Example.from_json(line))
            elif row:
                text = text or text_beside(path)
                records.append(fitted(Record.from_dict({"kind": "", **row}), text, shape))
                _check_quotations(row, text)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from error
        except json.JSONDecodeError as error:
            raise InputError(f"line {number}: not JSON ({error.msg}): write one record a line") from error
        except (AttributeError, KeyError, TypeError) as error:
            needs = "a record needs start, end and fields, each with path, start and end"
            raise InputError(f"line {number}: {needs}") from error
    edges = [edge for record in records for span in record.spans()[1:] for edge in span]
    if 3 * sum(0 < edge < len(text) and text[edge - 1 : edge + 1].isalpha() for edge in edges) > len(edges):
        raise InputError("many spans start or end inside a word: has the text changed since it was labelled?")
    yield from _clustered(text, records)


def _checked(example: Example) -> Example:
    """An exported example, if its passage has all that it labels."""
    low, high = example.offset, example.offset + len(example.passage)
    start, end = extent(example.records, example.within) if example.records or example.within else (low, low)
    if not low <= start < end <= high:
        raise InputError(f"the example labels {start}-{end}, and its passage is {low}-{high}: export it again")
    for record in example.records:
        check_spans(record.shifted(-low), example.passage)
    return example


def _check_quotations(row: dict[str, Any], text: str) -> None:
    """`extract` writes each field's text beside its span, which shows whether the span still fits."""
    for field in row.get("fields", ()):
        path, held = field["path"], clean(text[field["start"] : field["end"]])
        if "text" in field and "value" not in field and clean(field["text"]) != held:
            raise InputError(f"{path} says {field['text']!r}, but its span has {held!r}: has the text changed?")


def text_beside(path: Path) -> str:
    """`X.jsonl` labels `X.txt`, or else the one other file called X, such as a PDF."""
    plain, skipped = path.with_suffix(".txt"), (path.suffix, ".ttl", ".kg")
    others = [file for file in path.parent.iterdir() if file.stem == path.stem and file.suffix not in skipped]
    return open_document(others[0] if len(others) == 1 and not plain.exists() else plain).text


def _from_tags(content: str, shape: Shape) -> Iterator[Example]:
    named = {name for _, name in TAG.findall(content) if name.casefold() in map(str.casefold, shape.kinds)}
    text, records = parse_labelled(content, named)
    checked = []
    for record in (record for record in records if record.kind != LEAD_IN_KIND):
        try:
            checked.append(fitted(record, text, shape))
        except InputError as error:
            raise InputError(f"line {text.count(chr(10), 0, record.start) + 1}: {error}") from error
    yield from _clustered(text, checked)
