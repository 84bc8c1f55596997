"""Read the publications of a journal, and ask about the lines that are least sure."""

import logging
import textwrap
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from kgplugin.documents import Document, read_text
from kgplugin.documents.typography import Typography, typography_of
from kgplugin.errors import InputError
from kgplugin.examples import Example, text_hash
from kgplugin.lines.alignment import check_in_step
from kgplugin.lines.assembly import assemble, blocks_of
from kgplugin.lines.classes import CLASSES, FURTHER, read_labelled, split_lines
from kgplugin.lines.classifier import Classification, KnownLabels, Labelled, LineClassifier
from kgplugin.lines.issue_selection import select_issues
from kgplugin.lines.model_cache import trained
from kgplugin.records import Question, Reading, Record, Span
from kgplugin.shapes import Shape

DOUBTFUL = 0.9
"""A line with less confidence than this is worth a question."""

log = logging.getLogger("kgplugin")


class _Choice(NamedTuple):
    document: str
    classifier: LineClassifier
    told: KnownLabels
    typography: Typography | None
    has_last: bool
    """Whether the example that was taught last is among those used."""


class JournalReader:
    def __init__(self, shape: Shape, examples: Iterable[Example] = (), document: Document | None = None) -> None:
        """When the text that is read is that of `document`, what its pages show is used too."""
        self._shape, self._document = shape, document
        self._examples = list(examples)
        self._model: _Choice | None = None

    def teach(self, text: str, records: Sequence[Record], within: Span | None = None) -> None:
        """Add lines, each a record whose kind is its class, or whole publications. The rest of `within` is `nil`."""
        if records or within:
            self._examples.append(_checked(Example.of(text, records, within), self._shape))
            self._model = None

    def lines(self, text: str) -> tuple[Record, ...]:
        """Every line that is not blank, with its class as its kind."""
        return tuple(self._classify(text)[0].values())

    def read(self, text: str) -> Reading:
        lines, found = self._classify(text)
        kind, root = next(iter(self._shape.kinds.items()))
        apart = dict(zip((line.start for line in lines.values()), found.apart[list(lines)].tolist(), strict=True))
        return Reading(tuple(assemble(text, lines.values(), kind, root.blanks, apart)), _questions(lines, found))

    def uses_last_example(self, text: str) -> bool:
        """False if what was taught last is of another journal than this text, and so is left out in reading it."""
        return self._choose(text).has_last

    def _classify(self, text: str) -> tuple[dict[int, Record], Classification]:
        lines, choice = split_lines(text), self._choose(text)
        found = choice.classifier.classify(lines, choice.told, choice.typography)
        return _line_records(lines, found.labels, found.confidence.round(3).tolist()), found

    def _choose(self, text: str) -> _Choice:
        document = text_hash(text)
        if self._model is None or self._model.document != document:
            lines = split_lines(text)
            by_document: dict[str, list[Example]] = {}
            for example in self._examples:  # the document that was taught last comes last
                by_document[example.document] = [*by_document.pop(example.document, []), example]
            about_this = not self._examples or self._examples[-1].document == document
            told = _told(_starts(lines), by_document.pop(document, []))
            others = [_excerpt(examples) for examples in by_document.values()]
            typography = typography_of(self._document) if self._document and self._document.text == text else None
            issues = select_issues(lines, others, typography)
            classifier = trained([*issues, Labelled(lines, told, typography)])
            self._model = _Choice(document, classifier, told, typography, about_this or others[-1] in issues)
        return self._model


def fitted(record: Record, text: str, shape: Shape, offset: int = 0) -> Record:
    """The record, if it is a line of a known class or a publication, in a text that starts at `offset`."""
    if record.kind not in CLASSES and record.kind not in shape.kinds:
        raise InputError(f"unknown class {record.kind!r}; use one of {', '.join(CLASSES)}")
    if not offset <= record.start < record.end <= offset + len(text):
        raise InputError(f"characters {record.start} to {record.end} are not a stretch of the text")
    return record


def _checked(example: Example, shape: Shape) -> Example:
    for record in example.records:
        fitted(record, example.passage, shape, example.offset)
    return example


def _starts(lines: Sequence[str], offset: int = 0) -> list[int]:
    return list(accumulate((len(line) + 1 for line in lines[:-1]), initial=offset))


def _line_records(lines: Sequence[str], labels: Sequence[str], confidence: Sequence[float]) -> dict[int, Record]:
    """By the index of the line. A span leaves out the spaces around the line."""
    records = {}
    for index, (start, line) in enumerate(zip(_starts(lines), lines, strict=True)):
        if labels[index] != "blank" and (size := len(line.strip())):
            end = start + len(line.rstrip())
            records[index] = Record(end - size, end, labels[index], confidence=confidence[index])
    return records


def _told(starts: Sequence[int], examples: Iterable[Example]) -> dict[int, str]:
    """The class of each line that the examples label. A later example overrules an earlier one."""
    told = {}
    for example in examples:
        for start, end, label, *_ in _stretches(example):
            for index in range(max(0, bisect_right(starts, start) - 1), bisect_left(starts, end)):
                told[index] = label
                label = FURTHER.get(label, label)
    return told


def _stretches(example: Example) -> Iterator[Record]:
    if example.within:
        yield Record(*example.within, "nil")
    for record in example.records:
        if record.kind in CLASSES:
            yield record
        else:
            yield record._replace(kind="nil")
            yield from blocks_of(record)


def _excerpt(examples: Sequence[Example]) -> Labelled:
    """What the examples of one document keep of its lines, and their labels."""
    kept: dict[int, str] = {}
    for example in examples:
        lines = split_lines(example.passage)
        rows = list(zip(_starts(lines, example.offset), lines, strict=True))
        cut = example.offset > 0 and len(rows) > 1 and rows[1][0] <= min(part.start for part in _stretches(example))
        for start, line in rows[cut:]:
            kept[start] = max(kept.get(start, ""), line, key=len)
    starts = sorted(kept)
    return Labelled([kept[start] for start in starts], _told(starts, examples))


def _questions(lines: dict[int, Record], found: Classification) -> tuple[Question, ...]:
    """One question for each group of doubtful lines that open alike or run on; first the group with the most doubt."""
    groups: dict[int, list[Record]] = {}
    group: list[Record] = []
    before = None
    for index, line in lines.items():
        if line.confidence < DOUBTFUL:
            if not (before and before.confidence < DOUBTFUL and before.kind == line.kind):
                group = groups.setdefault(found.pattern[index], [])
            group.append(line)
        before = line
    ranked = sorted(groups.values(), key=lambda group: -sum(1 - line.confidence for line in group))
    asked = ((min(group, key=lambda line: line.confidence), len(group)) for group in ranked)
    return tuple(Question(line.start, line.end, line, reach) for line, reach in asked)


def reader_for(document: Document, shape: Shape, examples: Sequence[Example] = ()) -> JournalReader:
    """As `JournalReader`, and it says so if the labels that were given last do not suit the text."""
    reader, text = JournalReader(shape, examples, document), document.text
    if not reader.uses_last_example(text):
        log.warning(
            'The labels given last ("%s") are left out in reading "%s". They seem to be of another journal: '
            "the texts share almost no lines, and the reading is no surer with them.",
            *(textwrap.shorten(passage[:500], 50, placeholder="…") for passage in (examples[-1].passage, text)),
        )
    return reader


def lines_of(document: Document, shape: Shape, examples: Sequence[Example]) -> tuple[Record, ...]:
    return JournalReader(shape, examples, document).lines(document.text)


def read_examples(path: Path, shape: Shape) -> list[Example]:
    """From `X.labels` with the text in `X.txt`, or from a file of exported examples."""
    if path.suffix.lower() in (".labels", ".txt"):
        text, labels = read_labelled(path)
        if not text.strip():
            raise InputError(f"{path}: the labelled text is empty")
        check_in_step(labels, LineClassifier().predict(split_lines(text)), str(path.with_suffix(".labels")))
        return [Example.of(text, _line_records(split_lines(text), labels, [1.0] * len(labels)).values())]
    lines = read_text(path).split("\n")
    try:
        return [_checked(Example.from_json(line), shape) for line in lines if line.strip()]
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"{path}: shape {shape.name} learns from X.labels beside X.txt, or exported examples"
        ) from error
