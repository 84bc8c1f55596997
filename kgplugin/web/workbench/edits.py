"""The changes that were made to a form here, kept in the store so that they can be undone on another day."""

import time
from typing import NamedTuple

from kgplugin.shapes import Shape, parse_shape
from kgplugin.store import KnowledgeGraph
from kgplugin.store.catalogue.nodes import now

KEPT = 50
"""Each holds a whole shape, and all are written at every change."""


class Edit(NamedTuple):
    order: int
    time: str
    words: str
    before: str
    """The shape, as Turtle."""


def edits_of(kg: KnowledgeGraph, name: str) -> list[Edit]:
    """Oldest first. There are none once the shape has been changed elsewhere: going back would lose that change."""
    kept = kg.state(f"edits {name}")
    if not kept or kept["shape"] != kg.find_shape(name, files=False).hash:
        return []
    return [Edit(*own) for own in kept["edits"]]


def make_edit(kg: KnowledgeGraph, before: Shape, after: Shape, words: str) -> None:
    _keep(kg, after, [*edits_of(kg, before.name), Edit(time.time_ns() // 1000, now(), words, before.to_turtle())])


def undo_edit(kg: KnowledgeGraph, name: str, edit: Edit) -> None:
    """The later edits go with it."""
    _keep(kg, parse_shape(edit.before, name), [own for own in edits_of(kg, name) if own.order < edit.order])


def _keep(kg: KnowledgeGraph, shape: Shape, edits: list[Edit]) -> None:
    kg.teach(shape)
    kg.remember(f"edits {shape.name}", {"shape": kg.find_shape(shape.name, files=False).hash, "edits": edits[-KEPT:]})
