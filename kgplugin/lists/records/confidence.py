"""Calibration: the probability that a value is right, as a logistic function of the decoder's and the page's doubt.

The decoder is too sure, and more so on a page unlike those that it was trained on. Such a page shows itself by the
doubt in the values nearby. The build fits the weights of this evidence on works that the model has not seen.
"""

from collections.abc import Mapping

import numpy as np

from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.tokens.cue_words import EVENT, KIN, LEAD

USUAL_DOUBT, USUAL_VALUES = 0.06, 50
"""The mean doubt that is expected of a text before it is read, and that prior's weight, in values."""
NEAR, FAR = 3, 25
"""The values on each side whose doubt is taken with a value's."""
USUAL_CUED = 0.4
"""The share of values that are expected to follow a cue of an event, of kin or of a list, or to be in a section."""
LEAST_DOUBT = 1e-6
STRANGE = 0.45
"""Where the mean confidence of the values around is lower than this, the reader is out of its depth."""
IN_STRANGE_TEXT = 0.5
"""The most confidence that a value has there."""


def mean_around(values: Array, reach: int, prior: float = 0, weight: float = 0) -> Array:
    """For each value, the mean of those within reach, and of a prior that counts as `weight` of them."""
    sums, at = np.append(0, np.cumsum(values, dtype=float)), np.arange(len(values))
    low, high = np.maximum(0, at - reach), np.minimum(len(values), at + reach + 1)
    return (sums[high] - sums[low] + prior * weight) / (high - low + weight)


def plain_evidence(p: Array, of_values: Array) -> dict[str, Array]:
    """For any of the decoder's probabilities, given those of all the text's values."""
    p = np.clip(p.astype(float), LEAST_DOUBT, 1 - LEAST_DOUBT)
    doubt = (np.sum(1 - of_values) / USUAL_DOUBT + USUAL_VALUES) / (len(of_values) + USUAL_VALUES)
    return {
        "bias": np.ones(len(p)),
        "log odds": np.log(p / (1 - p)),
        "doubt of the text": np.full(len(p), np.log(doubt)),
    }


def evidence(words: Array, predictions: Array, firsts: Array, segments: Array) -> dict[str, Array]:
    """For each value. `segments` has the first word of each record, lead-in and stretch of prose."""
    p, sizes = predictions["p"][firsts], predictions["size"][firsts]
    segment = segments.searchsorted(firsts, "right") - 1
    gaps = np.diff(firsts, prepend=firsts[:1] - 1)
    cues = np.cumsum((words["role"] == EVENT) | (words["role"] == KIN) | (words["role"] == LEAD))[firsts]
    cued = (np.diff(cues, prepend=0) > 0) | (words["section"][firsts] > 0)
    return plain_evidence(p, p) | {
        "cues of the page": np.log(mean_around(cued, FAR, USUAL_CUED, 2)),
        "log probability": np.log(np.maximum(p, 0.01)),
        "doubt nearby": np.log(mean_around(1 - p, NEAR, USUAL_DOUBT, 0.2)),
        "doubt of the page": np.log(mean_around(1 - p, FAR, USUAL_DOUBT, 2)),
        "doubt of the start": np.log(1.001 - predictions["p_start"][segments[segment]]),
        "sparseness": np.log(mean_around(np.minimum(gaps, 100), FAR)),
        "length": np.log(sizes),
        "depth in the record": np.log1p(firsts - segments[segment]),
        "alone": np.bincount(segment)[segment] == 1,
    }


def probability(weights: Mapping[str, float], columns: Mapping[str, Array], offsets: Array = 0) -> Array:
    log_odds = offsets + sum(weights[name] * column for name, column in columns.items() if name in weights)
    return 1 / (1 + np.exp(-log_odds))


def is_strange(confidences: Array) -> Array:
    """Whether each value stands among so many doubtful ones that none of them can be trusted."""
    return mean_around(confidences, FAR) < STRANGE
