"""Notice labels that are a line out of step with their text, as after a line was added to one file.

The labels are compared with the untaught reading as they stand, and moved by a line each way. They are refused if, over
some stretch, moving them mends most disagreements. A journal's own convention can do that for one kind of line, such as
where a publication starts, so it must hold for two kinds.
"""

from collections.abc import Sequence

import numpy as np

from kgplugin.errors import InputError

FEWEST_MENDED, FEWEST_OF_A_KIND = 8, 2
MOST_LEFT = 0.45
"""The share of the disagreements that may be left after the move."""
_KINDS = {"process": 0, "iprocess": 1, "nil": 2, "blank": 3}
_HEADING = 4


def check_in_step(labels: Sequence[str], guess: Sequence[str], name: str) -> None:
    given, read = (np.array([_KINDS.get(label, _HEADING) for label in row], int) for row in (labels, guess))
    wrong = given != read
    for by, way in ((1, "early"), (-1, "late")):
        moved_wrong = np.roll(given, by) != read
        gains = 1 * wrong - moved_wrong
        totals = np.append(0, gains.cumsum())
        end = int((totals - np.minimum.accumulate(totals)).argmax())
        start = end - int(totals[end::-1].argmin())
        by_kind = np.bincount(read[start:end], gains[start:end])[1:]
        if (
            gains[start:end].sum() >= FEWEST_MENDED
            and moved_wrong[start:end].sum() <= MOST_LEFT * wrong[start:end].sum()
            and (by_kind >= FEWEST_OF_A_KIND).sum() >= 2
        ):
            raise InputError(
                f"{name}: from about line {start + 1} to line {end}, each label comes one line too {way}; "
                "look for a line that was added to the labels or the text, or lost"
            )
