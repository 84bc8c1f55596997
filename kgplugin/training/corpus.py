"""Read what a reader is trained on: folders of labelled pages and of unlabelled text."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kgplugin.documents import read_text
from kgplugin.errors import InputError
from kgplugin.lists.labels.example_files import check_spans, text_beside
from kgplugin.lists.labels.inline import OTHER_KINDS, parse_labelled
from kgplugin.records import Record

UNSCORED = "Unscored"
"""The kind of a passage that has no one right reading, and teaches nothing."""
BLOCK, RESUMED = "Children", "Resumed"
"""In-line tags: round the records that are listed under the one before, and round that one's facts after them."""
PASSAGE, MOST_PASSAGES = 8000, 45
"""Unlabelled text is cut at about so many characters, and no long book gives more passages than this."""
UNRELATED_PASSAGES = 2
EMPTY_PAGE = 100
"""The fields that a page with none counts as, so that each fold gets some such pages."""


class Page(NamedTuple):
    text: str
    records: Sequence[Record] = ()
    work: str = ""
    """The book that it is from. A work is left out, or held out, whole."""
    language: str | None = None
    """Where it is known. If not, it is told from the text, as in reading."""


def work_of(file: Path) -> str:
    """`work` in the `.source.json` beside a file, or else its name up to the first hyphen."""
    source = file.with_suffix(".source.json")
    try:
        named = json.loads(read_text(source)).get("work") if source.exists() else None
    except (json.JSONDecodeError, AttributeError) as error:
        raise InputError(f"{source}: not a JSON object") from error
    return str(named or file.stem.split("-")[0])


def labelled_pages(folder: Path, kinds: Collection[str]) -> list[Page]:
    """Each `X.jsonl` with the text that it labels, and each other `X.txt` as in-line labelled text."""
    files = sorted(folder.glob("*.jsonl"))
    files += [file for file in sorted(folder.glob("*.txt")) if file.with_suffix(".jsonl") not in files]
    if not files:
        raise InputError(f"{folder}: no labelled pages: give X.txt with X.jsonl, or X.txt with tags in it")
    pages = []
    for file in files:
        try:
            text, records = _from_lines(file) if file.suffix == ".jsonl" else _from_tags(read_text(file), kinds)
            if strange := {record.kind for record in records} - {*kinds, *OTHER_KINDS, UNSCORED}:
                raise InputError(f"a record is of the kind {min(strange)!r}: use {' or '.join(kinds)}")
        except InputError as error:
            raise InputError(f"{file}: {error}") from error
        pages.append(Page(text, records, work_of(file)))
    return pages


def _from_lines(file: Path) -> tuple[str, list[Record]]:
    text, records = text_beside(file), []
    for number, line in enumerate(read_text(file).split("\n"), 1):
        try:
            if line.strip():
                records.append(Record.from_dict(json.loads(line)))
                check_spans(records[-1], text)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from error
        except (ValueError, AttributeError, TypeError) as error:
            raise InputError(f"line {number}: not a record in JSON, with start, end, kind and fields") from error
    return text, sorted(records, key=lambda record: record.start)


def _from_tags(labelled: str, kinds: Collection[str]) -> tuple[str, list[Record]]:
    text, tagged = parse_labelled(labelled, {*kinds, BLOCK, RESUMED, UNSCORED})
    records: list[Record] = []
    blocks: list[tuple[int, int | None]] = []
    last_at_depth: dict[int, int] = {}
    for record in sorted(tagged, key=lambda record: (record.start, record.kind != BLOCK, -record.end)):
        blocks = [block for block in blocks if record.start < block[0]]
        if record.kind == BLOCK:
            blocks.append((record.end, last_at_depth.get(len(blocks))))
        elif record.kind in kinds:
            last_at_depth[len(blocks)] = record.start
            records.append(record._replace(parent=blocks[-1][1] if blocks else None))
        else:
            records.append(Record(record.start, record.end, UNSCORED) if record.kind == RESUMED else record)
    return text, records


def unlabelled_pages(folder: Path) -> list[Page]:
    files = sorted(folder.glob("*.txt"))
    if not files:
        raise InputError(f"{folder}: no .txt files")
    return [Page(passage, (), work_of(file)) for file in files for passage in _passages(read_text(file), MOST_PASSAGES)]


def unrelated_pages(file: Path) -> list[Page]:
    """Some of a text in which nothing is a record of the reader's, as labelled pages."""
    return [Page(passage, (), work_of(file)) for passage in _passages(read_text(file), UNRELATED_PASSAGES)]


def _passages(text: str, most: int) -> Iterator[str]:
    """Passages that end with a line, spread evenly over the text."""
    passages = re.findall(rf"(?s).{{1,{PASSAGE}}}[^\n]*\n?", text)
    count = min(len(passages), most)
    return (passages[index * len(passages) // count] for index in range(count))


def folds_of(pages: Sequence[Page], count: int) -> list[set[str]]:
    """The works in so many groups with about as many fields each. None if there are too few works."""
    sizes = Counter[str]()
    for page in pages:
        sizes[page.work] += sum(len(record.fields) for record in page.records) or EMPTY_PAGE
    folds: list[set[str]] = [set() for _ in range(count)]
    for work, _ in sizes.most_common():
        min(folds, key=lambda fold: sum(sizes[member] for member in fold)).add(work)
    return folds if all(folds) else []
