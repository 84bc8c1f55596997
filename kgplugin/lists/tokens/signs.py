"""Tell whether a text uses `*`, `†` and their like for events. Elsewhere they mark footnotes, honours or ranks."""

import numpy as np

from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.tokens.cue_words import EVENT, cue_id
from kgplugin.lists.tokens.scanning import SIGN, YEAR
from kgplugin.lists.tokens.units import DATE

DATED_SHARE = 0.25
"""At least this share of the signs of birth and death stand right before a date, in a text that means them so."""
_BORN, _DIED, _MARRIED = map(cue_id, ("born", "died", "married"))


def drop_idle_signs(words: Array) -> bool:
    """Take their cue from the signs of a text that does not use them for events, and say whether there were any."""
    signs = np.flatnonzero(words["form"] == SIGN)
    signs = signs[(words["role"][signs] == EVENT) & (words["cue"][signs] != _MARRIED)]
    vital = signs[np.isin(words["cue"][signs], (_BORN, _DIED))]
    after_place = np.minimum(vital + 1 + words["next"][vital + 1], len(words) - 1)
    dated = np.isin(words["unit"][vital + 1], (DATE, YEAR)) | (words["unit"][after_place] == DATE)
    if not len(signs) or (dated.any() and dated.mean() >= DATED_SHARE):
        return False
    words["cue"][signs], words["role"][signs], words["sym"][signs] = 0, 0, SIGN
    return True
