"""Decode each record from left to right: one classifier finds the values and their types, another their paths."""

from kgplugin.lists.compiled_loops import Array, Row, inlined, kernel
from kgplugin.lists.model import value_features as features
from kgplugin.lists.model.classifier import HIDDEN, Classifier, classify, set_prior
from kgplugin.lists.model.tags import FIRST_KIND, FIRST_LEAF, FURNITURE, GO_ON, LEAD_IN, NO_VALUE
from kgplugin.lists.tokens.cue_words import EVENT
from kgplugin.lists.tokens.scanning import LOWERCASE, OPENS, YEAR

AGAIN = HIDDEN + 1
"""The column that a move has as a part when its leaf or path is already filled."""
_STATE_SIZE = len(features.STATE)
_FIRST = features.ANCHORS.split().index("first")


@inlined
def _choose_path(
    paths: Classifier,
    allowed: Array,
    cells: Array,
    scores: Array,
    labels: Array,
    leaf: int,
    rate: float,
    dropout: float,
) -> tuple[int, float, int]:
    """The best label of a leaf, its probability, and the second best."""
    for label in range(len(labels)):
        paths.possible[label] = labels[label].leaf == leaf
    set_prior(paths, scores)
    best, p = classify(paths, cells, allowed, rate, dropout)
    rival = best
    for label in range(len(labels)):
        if label != best and paths.probabilities[label] > (0.05 if rival == best else paths.probabilities[rival]):
            rival = label
    return best, p, rival


@inlined
def _read_record(
    values: Classifier, paths: Classifier, state: Row, value_rows: Array, path_rows: Array, labels: Array,
    words: Array, cells: Array, constraints: Array, predictions: Array, value_scores: Array, path_scores: Array,
    start: int, end: int, rate: float, dropout: float,
) -> None:  # fmt: skip
    for slot in range(len(values.values)):
        values.values[slot] = 0
    for move in range(len(values.parts)):
        values.parts[move, -1] = HIDDEN
    for label in range(len(labels)):
        paths.parts[label, -1] = HIDDEN
    state.kind, values.anchors[_FIRST] = predictions[start].start, 0
    opening = predictions[start]
    sure = opening.p_record if state.kind >= FIRST_KIND and not constraints[start].start else opening.p_start
    first, since, between = 0, 99, 0
    for at in range(start, end):
        word, wanted, prediction, value = words[at], constraints[at], predictions[at], predictions[first]
        if prediction.start == FURNITURE:
            continue
        if at > start:
            sure = min(sure, prediction.p_start) if prediction.asked else sure
            features.remember_gap(state, word)
        state.since, state.between, state.type = features.bucket(since), features.bucket(between), 0
        echo = features.OTHER if word.word == state.other_word else word.word == state.person_word
        state.echo = 0 if word.inside else echo
        features.place_anchors(words, at, start, end, values.anchors)
        remark = word.bracket & OPENS and word.form == LOWERCASE and words[at - 1].form == YEAR
        values.possible[GO_ON] = state.open > 0 and (not remark or wanted.value != 0)
        set_prior(values, value_scores[at])
        move, p = classify(values, cells, value_rows[wanted.value], rate, dropout)
        move = NO_VALUE if move == GO_ON and not state.open else move
        if move == GO_ON:
            value.size, value.p = at - first + 1, value.p * p
            state.length = min(state.length + 1, 4)
            features.remember_name(state, word)
            continue
        if state.open:
            value.p *= 1 if wanted.value else 1 - values.probabilities[GO_ON]
        prediction.p = p if wanted.value else min(1, p / (1 - values.probabilities[GO_ON] + 1e-6))
        if move == NO_VALUE:
            for other in range(FIRST_LEAF, len(values.probabilities)):
                if values.probabilities[other] > values.probabilities[prediction.label + FIRST_LEAF]:
                    prediction.label = other - FIRST_LEAF
            state.open, since, between = 0, since + (not word.inside), between + (not word.inside)
            if word.form < 3 and (between == 1 or word.role in (0, EVENT)):
                values.anchors[_FIRST] = at
            since = 0 if features.remember_cue(state, word) else since
            continue
        state.type = move
        for slot in range(_STATE_SIZE):
            paths.values[slot] = values.values[slot]
        for index in range(len(paths.anchors)):
            paths.anchors[index] = values.anchors[index]
        allowed, leaf = path_rows[wanted.label], move - FIRST_LEAF
        label, p, rival = _choose_path(paths, allowed, cells, path_scores[at], labels, leaf, rate, dropout)
        prediction.size, prediction.label, prediction.rival = 1, label, rival
        prediction.p *= p * (1 if wanted.label else sure)
        values.parts[move, -1] = paths.parts[label, -1] = AGAIN
        state.naming = 0
        features.remember_value(state, word, label, labels)
        features.remember_name(state, word)
        first, since, between = at, since + 1, 0


@kernel
def find_values(
    values: Classifier, paths: Classifier, state: Row, value_rows: Array, path_rows: Array, labels: Array,
    words: Array, cells: Array, constraints: Array, predictions: Array, value_scores: Array, path_scores: Array,
    rate: float, dropout: float,
) -> None:  # fmt: skip
    """Decode each record and lead-in that `find_starts` found; while learning, only those that have a label."""
    start, wanted = 0, False
    for at in range(1, len(words)):
        if predictions[at].start > FURNITURE or at == len(words) - 1:
            if predictions[start].start >= LEAD_IN and (wanted or not rate):
                table = words, cells, constraints, predictions, value_scores, path_scores
                _read_record(values, paths, state, value_rows, path_rows, labels, *table, start, at, rate, dropout)
            start, wanted = at, False
        wanted |= constraints[at].value != 0
