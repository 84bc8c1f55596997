"""The traits of an entry by itself. Each has a cost for each group of choices, with no prior: a new one is a new row.

Two of them carry a book's habit from its easy cases to its hard ones: what the start classifier makes of the other
entries that are set in the same way.
"""

from collections.abc import Callable

import numpy as np

from kgplugin.lists.kernel import Array
from kgplugin.lists.nesting.candidates import LED, LED_AGAIN, LED_WITHIN, MID_LINE, PARAGRAPH, WRAPPED
from kgplugin.lists.tokens.cue_words import GIVEN, KIN
from kgplugin.lists.tokens.scanning import CAPITALISED, CAPITALS, COLON, COMMA, LONG_DASH, SEMICOLON, STOP

SUREST = 1e-5
"""No probability is taken to be nearer than this to 0 or 1."""


def log_odds(p: Array) -> Array:
    p = np.clip(p, SUREST, 1 - SUREST)
    return np.log(p / (1 - p))


def _habit(entries: Array, votes: Array, voters: Array) -> Array:
    """From -1 to 1, the share of votes among the other entries of the same look."""
    _, looks = np.unique(entries["look"], return_inverse=True)
    ayes, cast = np.bincount(looks, votes)[looks] - votes, np.bincount(looks, voters)[looks] - voters
    return (2 * ayes - cast) / (cast + 2)


TRAITS: dict[str, Callable[[Array], Array]] = {
    "any": lambda entries: np.ones(len(entries)),
    "log odds": lambda entries: log_odds(entries["p_record"]),
    "listed kind": lambda entries: entries["p_listed"] > entries["p_record"] / 2,
    "others like it are records": lambda entries: _habit(entries, entries["p_record"], np.ones(len(entries))),
    "others like it are listed": lambda entries: _habit(entries, entries["p_listed"], entries["p_record"]),
    "inside a line": lambda entries: entries["setting"] == MID_LINE,
    "on a wrapped line": lambda entries: entries["setting"] == WRAPPED,
    "opens a paragraph": lambda entries: entries["setting"] == PARAGRAPH,
    "numbered": lambda entries: entries["style"] > 0,
    "numbered 1": lambda entries: (entries["style"] > 0) & (entries["value"] == 1),
    "the next number follows": lambda entries: entries["followed"] > 0,
    "after a lead-in": lambda entries: entries["led"] == LED,
    "after a lead-in inside a line": lambda entries: entries["led"] == LED_WITHIN,
    "after a lead-in that names a marriage": lambda entries: entries["led"] == LED_AGAIN,
    "after a word for children": lambda entries: entries["announced"],
    "after prose": lambda entries: entries["prose"],
    "after and": lambda entries: entries["joined"],
    "after a comma": lambda entries: entries["mark"] == COMMA,
    "after a semicolon": lambda entries: entries["mark"] == SEMICOLON,
    "after a stop": lambda entries: entries["mark"] == STOP,
    "after a colon": lambda entries: np.isin(entries["mark"], (COLON, LONG_DASH)),
    "just after a record's start": lambda entries: entries["crowded"],
    "in capitals": lambda entries: entries["form"] == CAPITALS,
    "capitalised": lambda entries: entries["form"] == CAPITALISED,
    "a first name": lambda entries: entries["role"] == GIVEN,
    "a word for kin": lambda entries: entries["role"] == KIN,
    "tells of a birth": lambda entries: entries["born"] > 0,
    "names its parents": lambda entries: entries["filiated"],
    "has a lead-in": lambda entries: entries["leads"],
    "long": lambda entries: np.log1p(entries["size"] / 8),
}


def traits_of(entries: Array) -> Array:
    return np.stack([trait(entries) for trait in TRAITS.values()], axis=1, dtype=np.float32)
