"""Changes to a shape. They are kept as operations, so that one can be undone and the later ones made again."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from kgplugin.errors import InputError
from kgplugin.records import Record, label_of
from kgplugin.shapes import Shape, parse_shape


class Edit(NamedTuple):
    action: str
    """`add`, `remove`, or `replace`: the form in which store format 1 kept a change, as Turtle before and after."""
    kind: str
    path: str
    """Empty for the kind of record itself."""
    options: dict[str, Any]
    """Those of `Shape.with_blank`."""

    def applied_to(self, shape: Shape) -> Shape:
        if self.action == "replace":
            if shape != parse_shape(self.options["before"], shape.name):
                raise InputError("it was made on another shape")
            return parse_shape(self.options["after"], shape.name)
        if self.action == "remove":
            if not self.path and len(shape.kinds) == 1:
                raise InputError("a form needs one kind of record")
            return shape.without_blank(self.kind, self.path)
        if shape.blank(self.kind, self.path):
            raise InputError(f"the form has {label_of(self.path or self.kind)} already")
        if self.path and not shape.blank(self.kind, holder := self.path.rpartition(".")[0]):
            raise InputError(f"the form has no {label_of(holder or self.kind)}")
        return shape.with_blank(self.kind, self.path, **self.options) if self.path else shape.with_kind(self.kind)


def edited(shape: Shape, edits: Iterable[Edit]) -> Shape:
    for edit in edits:
        shape = edit.applied_to(shape)
    return shape


def words_for(edits: Sequence[Edit]) -> str:
    names = ", ".join(label_of(edit.path or edit.kind) for edit in edits)
    return names and f"{'added' if edits[0].action == 'add' else 'removed'} {names}"


def edits_for(shape: Shape, records: Iterable[Record]) -> Iterator[Edit]:
    """Add the kinds and blanks that the records use. One given twice repeats, and one named `…Date` takes dates."""
    for record in records:
        for path, count in Counter(field.path for field in record.fields).items() or [("", 1)]:
            with suppress(InputError):
                path = shape.resolve(record.kind, path)
            leaf = {"repeats": count > 1, "datatype": "date" if path.casefold().endswith("date") else None}
            for start in (".".join(path.split(".")[:depth]) for depth in range(path.count(".") + 2)):
                if not shape.blank(record.kind, start):
                    yield (edit := Edit("add", record.kind, start, leaf if start == path else {"nested": True}))
                    shape = edit.applied_to(shape)
