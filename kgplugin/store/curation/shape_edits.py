"""Changes to a shape. They are kept as operations, so that one can be undone and the later ones made again."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from kgplugin.errors import InputError
from kgplugin.readers import reader_type
from kgplugin.records import Record, label_of
from kgplugin.shapes import Shape, load_shape, parse_shape
from kgplugin.shapes.paths import folded

_VERBS = {"add": "added", "change": "changed", "rename": "renamed", "remove": "removed", "replace": "changed"}


class Edit(NamedTuple):
    action: str
    """`add`, `change`, `rename` or `remove`. Store format 1 kept each change as `replace`, with the Turtle."""
    kind: str
    path: str
    """Empty for the kind of record itself."""
    options: dict[str, Any]
    """Those of `Shape.with_blank`, or the new `name`."""

    def applied_to(self, shape: Shape) -> Shape:
        if self.action == "replace":
            if shape != parse_shape(self.options["before"], shape.name):
                raise InputError("it was made on another shape")
            return parse_shape(self.options["after"], shape.name)
        if self.action == "remove":
            if not self.path and len(shape.kinds) == 1:
                raise InputError("a form needs one kind of record")
            return shape.without_blank(self.kind, self.path)
        if self.action == "rename":
            _check_free(shape, self, self.options["name"], but=self.path.rpartition(".")[2] or self.kind)
            return shape.with_name(self.kind, self.path, self.options["name"])
        if self.action == "change":
            return self._changed(shape)
        if shape.blank(self.kind, self.path):
            raise InputError(f"the form has {label_of(self.path or self.kind)} already")
        if self.path and not shape.blank(self.kind, holder := self.path.rpartition(".")[0]):
            raise InputError(f"the form has no {label_of(holder or self.kind)}")
        return shape.with_blank(self.kind, self.path, **self.options) if self.path else shape.with_kind(self.kind)

    def _changed(self, shape: Shape) -> Shape:
        """What the options do not speak of stays as it is."""
        if not (self.path and (blank := shape.blank(self.kind, self.path))):
            raise InputError(f"the form has no blank {label_of(self.path)} in {self.kind}")
        counts = {name: self.options.get(name, getattr(blank, name)) for name in ("repeats", "required")}
        if self.options.keys() <= counts.keys():
            return shape.with_counts(self.kind, self.path, **counts)
        if bool(blank.form) != self.options.get("nested", False):
            takes = "holds other blanks" if blank.form else "takes a value"
            raise InputError(f"{label_of(self.path)} {takes}, and cannot change that: remove it, and add another")
        return shape.with_blank(self.kind, self.path, **self.options | counts)


def edited(shape: Shape, edits: Iterable[Edit]) -> Shape:
    for edit in edits:
        shape = edit.applied_to(shape)
    return shape


def check_new(shape: Shape, edit: Edit) -> None:
    """Refuse an edit that would cost the shape its bundled reader, or give it two blanks that read alike."""
    bundled, label = reader_type(shape).bundled(shape), label_of(edit.path or edit.kind)
    if edit.action == "rename" and is_bundled(shape, edit.kind, edit.path):
        raise InputError(f"the {bundled} reader knows {label} by this name, so it cannot be renamed")
    if edit.action == "remove" and bundled and not reader_type(shape).bundled(edit.applied_to(shape)):
        raise InputError(f"the {bundled} reader reads nothing without {label}: for another list, build a new form")
    if edit.action == "add":
        _check_free(shape, edit, edit.path.rpartition(".")[2] or edit.kind)


def is_bundled(shape: Shape, kind: str, path: str) -> bool:
    """Whether a blank, or a kind, is one that the shape's bundled reader was built for."""
    bundled = reader_type(shape).bundled(shape)
    return bool(bundled and load_shape(bundled).blank(kind, path))


def _check_free(shape: Shape, edit: Edit, name: str, but: str = "") -> None:
    holder = shape.blank(edit.kind, edit.path.rpartition(".")[0])
    for other in (holder.blanks if holder else ()) if edit.path else shape.kinds:
        if other != but and folded(other) == folded(name):
            raise InputError(f"the form has {label_of(other)} already")


def words_for(edits: Sequence[Edit]) -> str:
    def named(edit: Edit) -> str:
        return label_of(edit.path or edit.kind) + (f" to {edit.options['name']}" if edit.action == "rename" else "")

    verbs = groupby(edits, lambda edit: _VERBS[edit.action])
    return ", and ".join(f"{verb} {', '.join(map(named, alike))}" for verb, alike in verbs)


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
