"""A user's labelled documents, and the shape that their labels imply."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kgplugin.documents import read_text
from kgplugin.errors import InputError
from kgplugin.lists.bundled.catalogue import bundled_names
from kgplugin.lists.labels.example_files import read_examples, text_beside
from kgplugin.lists.labels.inline import OTHER_KINDS, TAG, parse_labelled
from kgplugin.records import Record
from kgplugin.shapes import Shape, load_shape

FIRST_KIND = "Entry"
"""For the records of a new shape, where the user names no kind."""
MARGIN = 2000
"""Characters that are read on each side of the labelled records, for their headings."""

_SUFFIXES = (".txt", ".jsonl")
_RECORD_TAG = re.compile(r"^[^\S\n]*<([^\W\d][\w-]*)>(?=[^<]*<[^/])(?:(?!</\1>).)*</\1>[^\S\n]*$", re.M | re.S)
"""One that holds other tags, and has its lines to itself."""


class Labelled(NamedTuple):
    """A text in which every record from the first of these to the last is labelled."""

    name: str
    text: str
    records: tuple[Record, ...]


def label_files(paths: Iterable[Path]) -> list[Path]:
    """Each once: X.jsonl for X.txt, in-line labelled text, and all such files in a folder."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        inside = [file for file in sorted(path.rglob("*")) if file.suffix.lower() in _SUFFIXES and file.is_file()]
        found = [_labels_of(file) for file in inside or [path] * path.is_file()]
        found = [file for file in found if not inside or file.suffix.lower() == ".jsonl" or TAG.search(read_text(file))]
        if not found:
            raise InputError(f"{path}: has no labels: X.jsonl beside X.txt, or labelled text in a .txt file")
        files |= {file.resolve(): file for file in found}
    return [*files.values()]


def _labels_of(path: Path) -> Path:
    return beside if (beside := path.with_suffix(".jsonl")).is_file() else path


def read_labelled(path: Path, shape: Shape) -> Labelled:
    examples, content = read_examples(path, shape), read_text(path)
    if _is_lines(content) and any("format" in row for row in _rows(content)):
        raise InputError(f"{path}: exported examples label only scraps of a text: give its records, beside the text")
    text = text_beside(path) if _is_lines(content) else TAG.sub("", content)
    records = sorted((record for one in examples for record in _printed(one.records)), key=lambda record: record.start)
    if len(records) < 2:
        raise InputError(f"{path}: label at least two records, one to learn from and one to score")
    start = text.rfind("\n", 0, max(0, records[0].start - MARGIN)) + 1
    shifted = tuple(record.shifted(-start) for record in records)
    return Labelled(path.stem, text[start : records[-1].end + MARGIN], shifted)


def fitting_shape(path: Path) -> Shape:
    """A bundled shape that the labels fit, or else the one that they imply."""
    for shape in map(load_shape, bundled_names()):
        with suppress(InputError):
            read_examples(path, shape)
            return shape
    return shape_of_labels([path], "labels")


def shape_of_labels(paths: Iterable[Path], name: str) -> Shape:
    shape = Shape.empty(name)
    for path in paths:
        records = (record._replace(kind=record.kind or FIRST_KIND) for record in _unchecked(read_text(path)))
        try:
            shape = shape.with_records(record for record in records if record.kind not in OTHER_KINDS)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
    return shape


def _unchecked(content: str) -> Iterator[Record]:
    """As many records as can be made out. `read_examples` says what is wrong with the rest."""
    if not _is_lines(content):
        yield from parse_labelled(content, set(_RECORD_TAG.findall(content)))[1]
    for row in _rows(content) if _is_lines(content) else ():
        with suppress(AttributeError, TypeError):
            for record in [Record.from_dict({"kind": "", **member}) for member in row.get("records", [row])]:
                if all(type(name) is str for name in (record.kind, *(field.path for field in record.fields))):
                    yield record


def _is_lines(content: str) -> bool:
    return content.lstrip().startswith("{")


def _rows(content: str) -> Iterator[dict[str, list[dict[str, object]]]]:
    for line in content.split("\n"):
        with suppress(ValueError):
            if isinstance(row := json.loads(line), dict):
                yield row


def _printed(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if fields := sorted((field for field in record.fields if not field.inferred), key=lambda field: field.start):
            yield record._replace(fields=tuple(fields))
