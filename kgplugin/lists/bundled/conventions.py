"""What is true of a kind of list beyond its wording: what repeats, what nests, and what may be inferred.

A bundled reader states these in its `reader.toml`. Examples and a shape add to them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.model.tags import FIRST_KIND
from kgplugin.records import Record, unindexed
from kgplugin.shapes import Shape

MANY = 99


@dataclass(frozen=True)
class Conventions:
    kinds: tuple[str, ...] = ()
    parents: Mapping[str, Iterable[str]] = field(default_factory=dict)
    """For a kind that is listed under others, their kinds."""
    opening: Iterable[str] = ()
    """The paths that stand at the start of a record."""
    repeats: Mapping[str, int] = field(default_factory=dict)
    """The steps that take an index, and the most of each."""
    several: Iterable[str] = ()
    """The paths that may be given again with no index."""
    openers: Iterable[str] = ()
    """The cues that announce the next of a repeated group."""
    other: str = ""
    """The path that names someone else whom a pronoun may mean."""
    placeholders: Iterable[str] = ()
    """The cues that stand where a value would, and are none by themselves: "Infant"."""
    places: Iterable[str] = ()
    """The leaves that "there" can refer to."""
    heading: Mapping[str, str] = field(default_factory=dict)
    """A parent that is only one word, of this path, gives that word to its list under the other."""
    inherited: Mapping[str, str] = field(default_factory=dict)
    """Any parent gives its value of this path to its list, under the other."""
    choice: Mapping[str, Any] = field(default_factory=dict)
    """The cue `before` one path gives one of `values` to another `path`."""
    marked: Mapping[str, str] = field(default_factory=dict)
    """The steps for a `name` and a `parent`, and for the `generation` and `lineage` that are printed with a name."""
    registers: Mapping[str, str] = field(default_factory=dict)
    """For each section of a register, the path of the date that opens its entries."""
    cued: Iterable[str] = ()
    """The leaves whose values follow a cue, and never begin with it."""
    infers: bool = True
    """A reader with no shape infers nothing from context, unless an example does."""
    books: Mapping[str, int] = field(default_factory=dict)
    network: bool = False
    """Whether the reader is built with a context network."""

    def under(self, kinds: Sequence[str]) -> Array:
        """Which of these kinds may be listed under which, by their moves. Column 0 says whether under any."""
        under = np.zeros((FIRST_KIND + len(kinds),) * 2, np.bool_)
        for move, kind in enumerate(kinds, FIRST_KIND):
            if kind in self.parents:
                under[move, 0] = True
                under[move, FIRST_KIND:] = [other in self.parents[kind] or other not in self.parents for other in kinds]
        return under

    def with_examples(self, records: list[Record]) -> "Conventions":
        """Add what some labelled records of one text show."""
        parents = {kind: set(above) for kind, above in self.parents.items()}
        repeats, several, inherited = dict(self.repeats), set(self.several), dict(self.inherited)
        at = {record.start: record for record in records}
        for record in records:
            paths = [value.path for value in record.fields]
            several |= {unindexed(path) for path in paths if paths.count(path) > 1}
            indexed = (step.rstrip("]").split("[") for path in paths for step in path.split(".") if "[" in step)
            for step, index in indexed:
                repeats[step] = MANY if int(index) > repeats.get(step, 1) else repeats.get(step, MANY)
            if record.parent is not None:
                above = at.get(record.parent)
                parents.setdefault(record.kind, set()).update([above.kind] if above else [])
                spans = {(value.start, value.end): value.path for value in above.fields} if above else {}
                inherited |= {spans[value[1:3]]: value.path for value in record.fields if value[1:3] in spans}
        return replace(self, parents=parents, repeats=repeats, several=several, inherited=inherited)

    def with_shape(self, shape: Shape, paths: Iterable[str]) -> "Conventions":
        """Take from the shape how often each step of these paths may be given.

        Inside a step that is known to take an index, the shape gives no other step one: `Voyage[2].Year` in an example
        says that a second year is a second voyage, even if a voyage could have two.
        """
        repeats, several = dict(self.repeats), set(self.several)
        for steps in (path.split(".") for path in paths):
            for end in range(1, len(steps) + 1):
                blank = next(filter(None, (shape.blank(kind, ".".join(steps[:end])) for kind in shape.kinds)), None)
                if blank and blank.repeats and ".".join(steps[:end]) not in several:
                    if steps[end - 1] in self.repeats or self.repeats.keys().isdisjoint(steps[:end]):
                        repeats[steps[end - 1]] = blank.most or MANY
                elif blank and not blank.repeats:
                    several.discard(".".join(steps[:end]))
        return replace(self, repeats=repeats, several=several)
