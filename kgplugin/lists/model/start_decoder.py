"""Decode from left to right where records, lead-ins, prose and page furniture start.

The classifier runs at every line, and inside a line wherever a run-in record could start.
"""

from kgplugin.lists.compiled_loops import Array, Row, inlined, kernel
from kgplugin.lists.model.classifier import Classifier, by_chance, classify, set_prior
from kgplugin.lists.model.start_features import arrive, event_bit, look_around, remember_move, remember_word
from kgplugin.lists.model.tags import BREAK, EXACTLY, FIRST_KIND, FURNITURE, GO_ON, LEAD_IN, PROSE
from kgplugin.lists.tokens.cue_words import KIN, LEAD, cue_id
from kgplugin.lists.tokens.scanning import BLANK, CAPITALISED, COMMA, INITIAL, LONG_DASH, MIXED, SEMICOLON, SHORT_STOP

SLIPS = 0.4
"""In training the memory of a kind is sometimes wrong, as it is in reading, so that one slip does not spread."""
SUREST_KIND = 0.98
"""A choice of kind rests on the one before it, which `nesting` may change."""
SUGGESTED = 2.5
"""A start is considered wherever the network scores it less than this below going on."""
_AND, _CHILD, _IS = map(cue_id, ("and", "child", "is"))


@inlined
def _is_suggested(scores: Array) -> bool:
    suggested = False
    for move in range(LEAD_IN, len(scores)):
        suggested |= scores[move] > scores[GO_ON] - SUGGESTED
    return suggested


@inlined
def _could_start(words: Array, at: int, state: Row, run_in: bool) -> bool:
    """Whether something could start in the middle of a line."""
    word, after, before = words[at], words[at + 1], words[at - 1]
    parted = word.mark >= SHORT_STOP or word.bracket != 0
    listing = state.listing or state.led or state.run_in or state.open == LEAD_IN
    if word.cue == _AND and after.role == LEAD:
        return True
    if word.inside and not (listing and word.mark >= SHORT_STOP):
        return False
    if not (parted or (listing and (before.role in (KIN, LEAD) or before.cue in (_AND, _CHILD, _IS)))):
        return False
    if (word.sequence and (CAPITALISED <= after.form <= INITIAL or after.sequence)) or (run_in and parted):
        return True
    named = CAPITALISED <= word.form <= INITIAL or word.form == MIXED
    following = words[min(at + word.next, len(words) - 1)]  # a sample of the text may end inside a unit
    if named and (listing or word.mark in (SEMICOLON, LONG_DASH) or state.seen & event_bit(following)):
        return True
    for other in range(at, min(at + 4, len(words)) if word.mark >= SHORT_STOP else at):
        if words[other].role == LEAD or words[other].cue == _CHILD:
            return True
    return False


@inlined
def _keep_alternatives(prediction: Row, p: Array, allowed: Array) -> None:
    """Keep the two likeliest kinds and the likeliest other move, among which `nesting` chooses again."""
    kind, rival, otherwise, total = FIRST_KIND, FIRST_KIND, GO_ON, 0.0
    for move in range(len(p)):
        p[move] *= allowed[move]
        total += p[move]
        if move < FIRST_KIND:
            otherwise = move if p[move] > p[otherwise] and move != FURNITURE else otherwise
            continue
        prediction.p_record += p[move]
        if p[move] > p[kind]:
            kind, rival = move, kind
        elif p[move] > p[rival] or rival == kind:
            rival = move
    prediction.asked, prediction.kind, prediction.rival_kind, prediction.otherwise = 1, kind, rival, otherwise
    if total and prediction.start != FURNITURE:
        most = prediction.p_record * (SUREST_KIND if p[rival] and rival != kind else 1)
        prediction.p_record, prediction.p_kind = prediction.p_record / total, min(p[kind], most) / total
    else:
        prediction.p_record = 0


@kernel
def find_starts(
    classifier: Classifier, state: Row, allowed: Array, words: Array, cells: Array, constraints: Array,
    predictions: Array, scores: Array, lasts: Array, run_in: bool, rate: float, dropout: float,
) -> None:  # fmt: skip
    """Decide what starts at each word. `run_in` says that a record may start after any punctuation."""
    for slot in range(len(classifier.values)):
        classifier.values[slot] = 0
    state.open = PROSE
    skipping = False
    for at in range(1, len(words) - 1):
        word, prediction, wanted = words[at], predictions[at], constraints[at].start
        if skipping and not word.breaks:
            prediction.start = FURNITURE
            continue
        if skipping and words[state.before + 1].mark == COMMA:
            # The sentence goes on from before the furniture, whatever a running head ends in.
            word.mark, word.gap = COMMA, words[state.before + 1].gap
        arrive(words, at, state)
        # Training starts no prose where reading would not look for it, or the two would go on in different states.
        required = wanted >= BREAK and wanted != EXACTLY + GO_ON and not (rate and wanted == EXACTLY + PROSE)
        if word.breaks or required or _is_suggested(scores[at]) or _could_start(words, at, state, run_in):
            look_around(words, at, classifier.anchors, lasts, state)
            trailing_dash = word.form == BLANK and not word.breaks and wanted != EXACTLY + PROSE
            classifier.possible[PROSE] = state.open != PROSE and not trailing_dash
            classifier.possible[FURNITURE] = word.breaks > 0
            set_prior(classifier, scores[at])
            wanted = EXACTLY + GO_ON if wanted == EXACTLY + PROSE and state.open == PROSE else wanted
            move, prediction.p_start = classify(classifier, cells, allowed[wanted], rate, dropout)
            prediction.start, skipping = move, move == FURNITURE
            _keep_alternatives(prediction, classifier.probabilities, allowed[wanted])
            if skipping:
                continue
            if move >= FIRST_KIND and dropout > 0 and by_chance(classifier, dropout * SLIPS):
                move = FIRST_KIND + (move - FIRST_KIND + 1) % (len(lasts) - 1)
            remember_move(words, at, move, lasts, state)
        remember_word(words, at, prediction.start == GO_ON, state)
