"""Constrain the decoder by a register's columns: each entry is a record, and its event says what its date is of."""

from kgplugin.lists.bundled.conventions import Conventions
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.model.constraints import WordIndex
from kgplugin.lists.model.tags import BREAK, EXACTLY, FIRST_LEAF, GO_ON, INSIDE
from kgplugin.lists.model.wrapper import Inventory
from kgplugin.lists.tokens.register_columns import Entry


def constrain_entries(
    constraints: Array, index: WordIndex, entries: list[Entry], inventory: Inventory, conventions: Conventions
) -> None:
    """Only where the user has labelled nothing."""
    starts, values = constraints["start"], constraints["value"]
    for entry in entries:
        label = inventory.index.get(conventions.registers.get(entry.section, ""))
        (first, body), (_, end) = index.under(*entry.date), index.under(entry.date[0], entry.cue[1])
        if label is None or first >= body or values[first:end].any():
            continue
        starts[first], starts[first + 1 : end] = EXACTLY + inventory.move_of(conventions.kinds[0]), INSIDE
        values[first], values[first + 1 : body] = EXACTLY + FIRST_LEAF + inventory.rows[label]["leaf"], EXACTLY + GO_ON
        constraints["label"][first], values[body] = EXACTLY + label, values[body] or BREAK
