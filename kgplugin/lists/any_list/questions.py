"""Choose what to ask: cut the reading into short stretches, group their doubts, and take one of each heavy group.

A value that no example has named is all doubt. So, to a degree, is any word that is in no value, until one like it has
been answered: a list has no questions left only when nothing in it is passed over unexplained.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgplugin.lists.any_list.labels import DELIMITER, FIELD, PROSE, UNKNOWN
from kgplugin.lists.any_list.self_training import Problem, Tags
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.tokens.columns import key_of
from kgplugin.lists.tokens.cue_words import EVENT
from kgplugin.lists.tokens.scanning import CAPITALISED, STOP

LEAST_DOUBT = 0.015
"""A word with less is settled."""
LEFT_OVER = 0.04
"""The least doubt about a word in no value, if no example has its like."""
UNTRIED, LEAST_UNTRIED = 0.03, 3
"""The least doubt about a wording in a value that no example has, if the list has it so often. Self-training is sure of
what it has read the same way many times, rightly or not."""
NO_VALUE_AT_STAKE = 0.2
"""The factor on a doubt between prose and a delimiter."""
KINDRED = 0.1
"""How much an answer mends of the doubts between the same two labels in another wording."""
ANSWERED = 0.7
"""The factor on a group's weight for each answer in it."""
LONGEST = 10
MOST = 50


class Doubt(NamedTuple):
    first: int
    last: int
    """Words of the last text."""
    reach: int


def _passed_over(roles: Array, words: Array, labelled: Array, wording: Array) -> Array:
    """The words in no value, less those like one that the user has left out too. A line of prose goes by its start."""
    like = np.where(words["form"] < CAPITALISED, words["word"], wording)
    left = (roles == DELIMITER) | (roles == PROSE) & (words["breaks"] > 0)
    left[-1] = False
    known = np.isin(like, like[left & labelled]) | np.isin(words["word"], words["word"][left & labelled])
    return left & ~known


def _declined(roles: Array, rivals: Array, words: Array, labelled: Array, wording: Array) -> Array:
    """The words that follow a cue after which the user has wanted no value, unless they may be in a field."""
    cued = np.roll((roles == DELIMITER) & (words["form"] < CAPITALISED), 1) & (words["mark"] <= STOP)
    unwanted = wording[cued & labelled & (roles == DELIMITER)]
    return cued & np.isin(wording, unwanted) & (roles != FIELD) & (rivals != FIELD)


def _untried(tags: Tags, words: Array, labelled: Array) -> Array:
    """The words that open a value, or follow a mark inside one, in a way that is common and that no example has."""
    untried, inner = np.zeros(len(words), bool), ~tags.opens & (words["mark"] >= STOP)
    for chosen, column in ((tags.opens | inner, "form"), (inner, "word")):
        keys = key_of(tags.label, tags.opens, words["gap"], words[column])[chosen]
        _, groups, counts = np.unique(keys, return_inverse=True, return_counts=True)
        untried[chosen] |= ((counts >= LEAST_UNTRIED) & (np.bincount(groups, labelled[chosen]) == 0))[groups]
    return untried


def _is_cue(words: Array) -> Array:
    """Such as the `d.` of `d. 1802`. A question starts after it, or a new field would take it in."""
    return (words["role"] == EVENT) & (words["form"] < CAPITALISED) & (np.roll(words["form"], -1) >= CAPITALISED)


def doubts(problem: Problem, tags: Tags, unsettled: Sequence[int] = ()) -> list[Doubt]:
    """The most useful first. `unsettled` are words that are in doubt however sure their tags are."""
    features, low = problem.features, problem.features.bounds[-2]
    words, wording, labelled = features.words[low:], features.wording[low:], problem.constraints.labelled[low:]
    roles, rivals = problem.labels.roles[tags.label], problem.labels.roles[tags.rival]
    doubt = np.where(roles == UNKNOWN, 1, 1 - np.minimum(tags.p_label, tags.p_edge))
    doubt[(roles <= DELIMITER) & (rivals <= DELIMITER)] *= NO_VALUE_AT_STAKE
    doubt[[*unsettled]] = doubt[[*unsettled]].clip(0.5)
    doubt = np.maximum(doubt, UNTRIED * (_untried(tags, words, labelled) & (roles == FIELD)))
    doubt = np.maximum(doubt, LEFT_OVER * _passed_over(roles, words, labelled, wording))
    doubt = np.maximum(doubt, (1 - tags.p_record) * (roles > DELIMITER)) * ~labelled
    doubt[-1] = 0  # the empty word that closes the text

    parted = (words["mark"] >= STOP) | (words["breaks"] > 0) | (np.diff(features.columns[low:], prepend=0) != 0)
    opens = tags.opens | (np.diff(labelled, prepend=True) != 0) | parted & (roles < UNKNOWN)
    opens[0] = opens[-1] = True
    firsts, stretch = np.flatnonzero(opens), np.cumsum(opens) - 1
    sizes, masses = np.diff(firsts, append=len(words)), np.add.reduceat(doubt, firsts)
    worst = np.lexsort((-doubt.round(1), stretch))[firsts]
    peaks = np.maximum.reduceat(doubt, firsts) * ~_declined(roles, rivals, words, labelled, wording)[worst]
    pairs = tags.label[worst] * len(problem.labels) + tags.rival[worst] * (roles[worst] != UNKNOWN)
    _, groups = np.unique(wording[worst] * len(problem.labels) + tags.label[worst], return_inverse=True)
    weights = np.sqrt(masses * peaks) * (peaks > LEAST_DOUBT)
    gains = np.bincount(groups, weights)[groups] + KINDRED * np.bincount(pairs, weights)[pairs]
    gains *= np.sqrt(weights * peaks) * ANSWERED ** np.bincount(groups, labelled[firsts])[groups]
    ranked = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)]
    ranked = ranked[np.sort(np.unique(groups[ranked], return_index=True)[1])][:MOST]
    lasts = firsts + np.where(roles[firsts] == FIELD, sizes, np.minimum(sizes, LONGEST)) - 1
    firsts = firsts + (np.isin(roles, (DELIMITER, UNKNOWN)) & _is_cue(words))[firsts] * (sizes > 1)
    reaches = np.bincount(groups, weights > 0)[groups].astype(int)
    return [Doubt(*row) for row in np.column_stack((firsts, lasts, reaches))[ranked].tolist()]
