"""The examples that a store keeps. A lesson is one of them, with what is needed to list it and to take it back."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from kgplugin.errors import InputError
from kgplugin.examples import Example
from kgplugin.readers import read_examples, reader_type
from kgplugin.shapes import Shape
from kgplugin.store.backends.backend import OWN, Backend
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.nodes import EXAMPLES, digest, from_node, node_of, now

Examples = str | Path | Example | Iterable[str | Path | Example] | None


@dataclass(frozen=True)
class Lesson:
    id: str
    shape: str
    example: Example
    time: str
    order: int
    stranded: str = ""
    """The graph that was dropped, or whose new text lacks this example's quotation. The example still teaches."""

    @property
    def key(self) -> tuple[str, str]:
        return EXAMPLES, f"{OWN}example:{self.id}"

    def for_store(self, public: bool) -> "Lesson":
        """A store that others may read gets the labelled records, and none of the text around them."""
        return replace(self, example=self.example.without_context()) if public else self

    def written(self, public: bool) -> Change:
        return Change({self.key: node_of(**vars(self) | {"example": self.for_store(public).example.to_json()})})

    def __str__(self) -> str:
        return f"example {self.id} ({quotation(self.example)})"


def quotation(example: Example) -> str:
    """The start of what is labelled, on one line."""
    start, end = example.within or (example.records[0].start, example.records[0].end)
    words = " ".join(example.passage[max(0, start - example.offset) : end - example.offset].split())
    words = words or f"characters {start}-{end}"  # a public store keeps no prose
    return words if len(words) <= 60 else f"{words[:59]}…"


def kept_lessons(backend: Backend, shape: str | None = None, kept_in: str = EXAMPLES) -> list[Lesson]:
    """Oldest first."""
    nodes = [node for node in backend.nodes(kept_in, [shape] if shape else None).values() if "example" in node]
    lessons = (from_node(Lesson, node, example=Example.from_json(node["example"])) for node in nodes)
    return sorted((lesson for lesson in lessons if shape in (None, lesson.shape)), key=lambda lesson: lesson.order)


def examples_of(given: Examples, shape: Shape) -> list[Example]:
    """Examples, or those in files, each checked against the shape."""
    found = []
    for item in [given] if isinstance(given, str | Path | Example) else given or ():
        if isinstance(item, Example):
            labelled = [record for record in item.records if record.fields and not reader_type(shape).classes]
            if faults := [fault for record in labelled for fault in shape.check(record)]:
                raise InputError(f"an example does not fit: {faults[0]}")
        found += [item] if isinstance(item, Example) else read_examples(item, shape)
    return found


def lessons_of(shape: str, examples: Iterable[Example]) -> list[Lesson]:
    first = time.time_ns() // 1000
    named = {digest(shape, example.to_json())[:12]: example for example in examples}
    return [Lesson(name, shape, example, now(), first + n) for n, (name, example) in enumerate(named.items())]
