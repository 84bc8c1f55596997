"""How likely it is that a record is listed under the parent that the search gave it.

The search's own probability is too high where the start classifier is in doubt all around, since the true parent may
then be no candidate at all. A logistic regression weighs the two. Its weights are fitted and kept with the costs.
"""

from collections.abc import Mapping

import numpy as np

from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.nesting.candidates import log_odds
from kgplugin.lists.nesting.lattice import Lattice

UNFITTED = {"confidence_bias": 0.0, "confidence_odds": 1.0, "confidence_doubt": 0.0}
"""The weight of each column of the evidence: with these, the search is taken at its word."""
AROUND = 15
"""How many entries on each side count towards the doubt."""
LEAST_DOUBT = 0.02


def evidence_of(lattice: Lattice, p: Array, path: Array) -> Array:
    """A row for each entry, given the probability of each node and the path that was chosen."""
    count = len(path)
    doubts = np.append(0, np.cumsum(1 / (1 + np.exp(np.abs(lattice.entries["odds"])))))
    lows, highs = np.maximum(np.arange(count) - AROUND, 0), np.minimum(np.arange(count) + AROUND + 1, count)
    doubt = np.log1p((doubts[highs] - doubts[lows]) / (highs - lows) / LEAST_DOUBT)
    return np.column_stack([np.ones(count), log_odds(lattice.agreeing(p, path, lattice.parents)), doubt])


def confidences(evidence: Array, costs: Mapping[str, float]) -> Array:
    return 1 / (1 + np.exp(-evidence @ [costs.get(name, weight) for name, weight in UNFITTED.items()]))
