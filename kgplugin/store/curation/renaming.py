"""Examples and corrections follow a blank or a kind to its new name.

The old name and the new one are swapped, so the same change undoes a renaming, and the labels of a removed blank that
once had the new name do not mix with these.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from kgplugin.examples import Example
from kgplugin.records import Record
from kgplugin.shapes import Shape, steps_of
from kgplugin.store.backends.backend import Backend
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.corrections import Correction, kept_corrections
from kgplugin.store.catalogue.examples import Lesson, kept_lessons
from kgplugin.store.catalogue.nodes import CORRECTIONS, EXAMPLES, UNDONE


class Renaming(NamedTuple):
    """Two shapes that differ in one name. Forms are shared, so that name may be a step of many paths."""

    before: Shape
    after: Shape

    def lesson(self, lesson: Lesson) -> Lesson:
        return replace(lesson, example=self._example(lesson.example))

    def correction(self, made: Correction) -> Correction:
        anchors = (
            replace(anchor, example=self._example(anchor.example)) if anchor.shape == self.before.name else anchor
            for anchor in made.anchors
        )
        return replace(made, anchors=tuple(anchors))

    def written(self, backend: Backend) -> Change:
        """For every document of the shape, undone steps included."""
        change, name = Change(), self.before.name
        for suffix in ("", UNDONE):
            lessons = kept_lessons(backend, name, EXAMPLES + suffix)
            corrections = kept_corrections(backend, name, kept_in=CORRECTIONS + suffix)
            renamed: list[Lesson | Correction] = [*{*map(self.lesson, lessons)} - {*lessons}]
            renamed += {*map(self.correction, corrections)} - {*corrections}
            for part in renamed:
                for (graph, subject), node in part.written(backend.public).nodes.items():
                    change.nodes[graph + suffix, subject] = node
        return change

    def _example(self, example: Example) -> Example:
        return replace(example, records=tuple(map(self._record, example.records)))

    def _record(self, record: Record) -> Record:
        kind = _swapped(record.kind, self.before.kinds, self.after.kinds)
        fields = (field._replace(path=self._path(field.path, record.kind, kind)) for field in record.fields)
        return record._replace(kind=kind, fields=tuple(fields))

    def _path(self, path: str, old_kind: str, new_kind: str) -> str:
        old, new, steps = self.before.root(old_kind), self.after.root(new_kind), []
        for name, index in steps_of(path):
            old_blanks, new_blanks = (old.blanks if old else {}), (new.blanks if new else {})
            renamed = _swapped(name, old_blanks, new_blanks)
            steps.append(f"{renamed}[{index}]" if index > 1 else renamed)
            old, new = old_blanks.get(name), new_blanks.get(renamed)
        return ".".join(steps)


def _swapped(name: str, before: Collection[str], after: Collection[str]) -> str:
    pair = {*before} ^ {*after}
    return (pair - {name}).pop() if name in pair and len(pair) == 2 and len(before) == len(after) else name
