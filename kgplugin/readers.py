"""Choose the reader that a shape asks for. All that differs between lists and journals is behind a `ReaderType`."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

from kgplugin.documents import Document
from kgplugin.examples import Example
from kgplugin.records import Reading, Record
from kgplugin.shapes import Shape


class Reader(Protocol):
    def read(self, text: str) -> Reading: ...


class ReaderType(NamedTuple):
    noun: str
    """What a user calls one of its records."""
    classes: Mapping[str, str]
    """The meaning of each class of line, if it is taught by classing lines and not by filling in blanks."""
    reader: Callable[[Document, Shape, Sequence[Example]], Reader]
    read_examples: Callable[[Path, Shape], list[Example]]
    fitted: Callable[[Record, str, Shape], Record]
    """A labelled record with whole paths. Raises `InputError` unless it fits the text and the shape."""
    lines: Callable[[Document, Shape, Sequence[Example]], tuple[Record, ...]]
    bundled: Callable[[Shape], str | None] = lambda _: None
    """The name of the trained list reader that fills a shape's blanks with no example."""


def reader_type(shape: Shape) -> ReaderType:
    if shape.reader == "lines":
        from kgplugin.lines import CLASSES, reader

        functions = reader.reader_for, reader.read_examples, reader.fitted, reader.lines_of
        return ReaderType("publication", CLASSES, *functions)
    from kgplugin import lists
    from kgplugin.lists.bundled.catalogue import bundled_name_for
    from kgplugin.lists.labels.example_files import fitted, read_examples

    def repository(_: Document, shape: Shape, examples: Sequence[Example]) -> Reader:
        return lists.Repository(shape, examples)

    return ReaderType("record", {}, repository, read_examples, fitted, lambda *_: (), bundled_name_for)


def reader_for(document: Document, shape: Shape, examples: Sequence[Example] = ()) -> Reader:
    """A reader that knows what is bundled for the shape, and those of the examples that suit the document."""
    return reader_type(shape).reader(document, shape, _distinct(examples))


@lru_cache(maxsize=2)
def lines_of(document: Document, shape: Shape, examples: tuple[Example, ...]) -> tuple[Record, ...]:
    return reader_type(shape).lines(document, shape, _distinct(examples))


def read_examples(path: str | Path, shape: Shape) -> list[Example]:
    """The examples in a user's file, checked against their text and the shape."""
    return reader_type(shape).read_examples(Path(path), shape)


def _distinct(examples: Sequence[Example]) -> list[Example]:
    """An example that was given twice counts once, in its later place."""
    return [*dict.fromkeys(reversed(examples))][::-1]
