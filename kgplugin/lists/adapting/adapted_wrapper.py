"""A wrapper, with the user's names for what it finds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kgplugin.lists.adapting.answer_constraints import constrain_starts
from kgplugin.lists.adapting.label_alignment import Alignment
from kgplugin.lists.adapting.passages import Passage
from kgplugin.lists.adapting.register_constraints import constrain_entries
from kgplugin.lists.bundled.bundle import Bundle
from kgplugin.lists.bundled.conventions import Conventions
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.model.constraints import OTHER_MOVES
from kgplugin.lists.model.tags import FREE
from kgplugin.lists.model.wrapper import Inventory, Label, Wrapper
from kgplugin.lists.nesting.beam_search import decode_nested
from kgplugin.lists.tokens.register_columns import entries_in
from kgplugin.records import Record, unindexed
from kgplugin.shapes import Shape

ROOM = 8_000
"""For new features in each classifier."""
VERBATIM = 6.0
"""How much faster than the others the word-identity features learn."""
ROUGH_CALIBRATION = {"log odds": 0.7, "doubt of the text": -0.5, "bias": -0.79}
"""The calibration of a wrapper for which none was fitted."""
DECLINED = 0.2
"""The factor on a label's weight as a question, each time that the user leaves such a value unlabelled."""


@dataclass(frozen=True)
class AdaptedWrapper:
    wrapper: Wrapper
    names: dict[str, str]
    """The wrapper's name for each of the user's kinds and paths, where that differs."""
    kinds: list[str | None]
    paths: list[str | None]
    """The user's name for each of the wrapper's kinds and labels, if there is one."""
    ask_weights: Array
    """For each label with no name, the weight of a question about it."""
    conventions: Conventions
    base: Bundle
    """The bundled reader that it started from."""

    @classmethod
    def start(
        cls, passages: Sequence[Passage], shape: Shape | None, base: Bundle, alignment: Alignment
    ) -> "AdaptedWrapper":
        """A wrapper that has room for all that the passages name, and knows only what `base` does."""
        records = [record for passage in passages for record in passage.records]
        known = base.inventory
        inventory = _grown(known, records, alignment)
        ours = alignment.user_names
        kinds = [ours.get(kind) if kind in known.kinds else kind for kind in inventory.kinds]
        paths = [
            ours.get(path) or alignment.composed(path) if path in known.index else path for path in inventory.index
        ]
        infers = shape is not None or any(field.inferred for record in records for field in record.fields)
        conventions = _translated(base.conventions, alignment, infers)
        for passage in passages:
            conventions = conventions.with_examples(passage.records)
        if shape:
            paths = [path if path and any(shape.blank(kind, path) for kind in shape.kinds) else None for path in paths]
            conventions = conventions.with_shape(shape, filter(None, paths))
        wrapper = Wrapper(inventory, base.weights, ROOM, VERBATIM, base.network)
        wrapper.run_in = any(passage.is_run_in(record) for passage in passages for record in passage.whole)
        ask_weights = np.array([DECLINED ** alignment.declined[path] for path in inventory.index])
        return cls(wrapper, alignment.names, kinds, paths, ask_weights, conventions, base)

    @property
    def calibration(self) -> Mapping[str, float]:
        """Empty, unless one was fitted."""
        return self.base.calibration

    @property
    def rough_calibration(self) -> Mapping[str, float]:
        return ROUGH_CALIBRATION

    def decode(self, words: Array, constraints: Array) -> tuple[Array, Array]:
        """A `PREDICTION` for each word and a `PLACE` for each record."""
        return decode_nested(self.wrapper, words, constraints, self.under, self.base.costs)

    @property
    def named_kinds(self) -> list[str]:
        """A kind that the user has not named goes by the name of one that they have."""
        usual = next(filter(None, self.kinds), "")
        return [kind or usual for kind in self.kinds]

    @property
    def under(self) -> Array:
        return self.conventions.under(self.named_kinds)

    def constraints(self, passage: Passage, learning: bool = False) -> Array:
        constraints = passage.constraints(self.wrapper.inventory, self.names)
        if self.conventions.registers and not learning:
            entries = entries_in(passage.text)
            constrain_entries(constraints, passage.index, entries, self.wrapper.inventory, self.conventions)
        if any(within for _, within in passage.examples):
            answers = [(passage.index.under(*record[:2])[0], *self._opening(record)) for record in passage.cut]
            named = [bool(kind) for kind in self.kinds]
            unwanted = constrain_starts(self.wrapper, passage.words, constraints, answers, named)
            constraints["value"][unwanted & learning] = FREE
        return constraints

    def _opening(self, record: Record) -> tuple[int, bool]:
        """The move that starts a record's kind, and whether its first field is one that opens records."""
        path = unindexed(record.fields[0].path) if record.fields else ""
        move = self.wrapper.inventory.move_of(self.names.get(record.kind, record.kind))
        return move, self.names.get(path, path) in self.conventions.opening


def _grown(inventory: Inventory, records: Sequence[Record], alignment: Alignment) -> Inventory:
    """The inventory with the kinds and paths that it has no name for. They are entered under the user's names."""
    names, steps = alignment.names, {ours: theirs for theirs, ours in alignment.steps.items()}
    kinds = [record.kind for record in records if record.kind not in OTHER_MOVES]
    paths = [unindexed(field.path) for record in records for field in record.fields if not field.inferred]
    labels = list(inventory.labels)
    for path in dict.fromkeys(path for path in paths if path not in names):
        like = Label.among(".".join(steps.get(step, step) for step in path.split(".")), [*inventory.index, *paths])
        leaf = like.leaf if like.leaf in inventory.leaves else alignment.leaves.get(path, like.leaf)
        twin = any(label[1:] == (leaf, like.owner, like.group) for label in labels)
        labels.append(Label(path, leaf, like.owner, path if twin else like.group))
    kinds = [*inventory.kinds, *(kind for kind in kinds if kind not in names)]
    return Inventory(tuple(dict.fromkeys(kinds)), tuple(labels), inventory.other)


def _translated(conventions: Conventions, alignment: Alignment, infers: bool) -> Conventions:
    """The conventions under the user's names."""
    ours = alignment.user_names
    return replace(
        conventions if infers else replace(conventions, infers=False, places=(), heading={}, choice={}),
        parents={ours.get(kind, ""): [ours.get(up, "") for up in above] for kind, above in conventions.parents.items()},
        repeats={alignment.steps.get(step) or ours.get(step, ""): most for step, most in conventions.repeats.items()},
        several=[ours.get(path, "") for path in conventions.several],
    )
