"""Walk each record word by word: find its values, and give each a path.

Two choosers share the walk. One says whether a word goes on with a value, starts one of some type, or is a
delimiter. The other picks the path among those of that type. Both see a memory of the record so far: the last cue
and pronoun, whose facts are being given, and which paths are already filled.
"""

from kgplugin.lists.arrays import Array, Row, row_type
from kgplugin.lists.kernel import kernel
from kgplugin.lists.model.classifier import HIDDEN, Classifier, Features, classify
from kgplugin.lists.model.tags import FIRST_KIND, FIRST_LEAF, FURNITURE, GO_ON, LEAD_IN, NO_VALUE
from kgplugin.lists.tokens.cue_words import EVENT, GIVEN, KIN, LEAD, LINK, NAME, WHO
from kgplugin.lists.tokens.scanning import CAPITALISED, CAPITALS, CLOSES, LOWERCASE, OPENS, SEMICOLON, STOP, YEAR

STATE = row_type("""
    none kind open length leaf leaf_before leaves path path_before fields between since event event_before earlier
    event_leaves link who subject owner owners given kin last_given person_who other_who depth parted stops paragraph
    type echo naming person_word other_word""")
_STATE_SIZE = len(STATE)
_PERSON, _OTHER = 1, 2
LABEL = row_type("leaf owner names_other")
ANCHORS = "here before earlier after last next second third back clause first"
_FIRST = ANCHORS.split().index("first")

VALUE_FEATURES = Features.of(
    STATE,
    ANCHORS,
    """
    open inside unit mark, open sym before.sym mark, open sym mark bracket, open form gap before.form,
    open unit mark next.unit, open last.sym next.mark mark, open sym after.sym after.mark, open length mark unit,
    open depth bracket unit, open breaks before.fullness unit, open unit next.mark second.unit,
    open role after.role clause.role, event since unit before.sym, event event_leaves unit mark, event link unit since,
    event open sym parted, event leaf between unit, event event_before who unit, path between unit parted,
    path before.sym sym, leaf leaf_before unit mark, leaves unit kind mark, fields kind unit next.unit,
    fields kind sequence form, fields kind series form, fields between sym back.unit, fields open bracket next.bracket,
    before.sym earlier.sym unit, before.sym unit next.unit size, stops paragraph since unit, coming unit event since,
    section fields unit, event who given last_given, leaves before.sym parted form, word open, before.word unit,
    before.word earlier.word, after.word open, path word mark, echo mark unit next.role,
    """,
)
PATH_FEATURES = Features.of(
    STATE,
    ANCHORS,
    """
    type kind fields, type event, type event event_leaves, type event since parted, type event path,
    type event path parted, type event owner parted, type event owners depth, type event earlier owners,
    type event event_before since, type event who owners, event who given, event who kin, event who last_given owners,
    event subject given owners, event subject kin owners, event subject owner, who given owners, who kin owners,
    who last_given given, who person_who other_who, subject last_given stops, event owner stops, type path between mark,
    type path path_before, type before.sym earlier.sym, type event before.sym, type event link path,
    type coming event_leaves next.unit, type next.unit second.unit, type section event, type section fields path,
    type coming fields event, type unit event, type depth path bracket, type before.word, type before.word earlier.word,
    type before.word owners, type next.word, type first.word,
    """,
)
AGAIN = HIDDEN + 1
"""The column that a move has as a part when its leaf or path is already filled."""


@kernel
def _place_anchors(words: Array, at: int, start: int, end: int, anchors: Array) -> None:
    """Point at the neighbours of a word; at the empty row 0 for those outside the record."""
    word, last = words[at], len(words) - 1
    anchors[0], anchors[1], anchors[2], anchors[3], anchors[4] = at, at - 1, at - 2, at + 1, at + word.next - 1
    anchors[5] = at + word.next
    for index in range(6, 8):
        anchors[index] = min(last, anchors[index - 1] + words[min(last, anchors[index - 1])].next)
    anchors[8] = max(0, at - word.back)
    anchors[9] = at + word.clause
    for index in range(10):
        anchors[index] *= start <= anchors[index] < end


@kernel
def _bucket(count: int) -> int:
    return count if count < 4 else 4 if count < 7 else 5


@kernel
def _remember_gap(state: Row, word: Row) -> None:
    state.depth = 0 if word.bracket & CLOSES and not word.bracket & OPENS else state.depth or word.bracket & OPENS
    state.parted = max(state.parted, word.mark)
    state.paragraph |= word.breaks > 1 and word.mark >= STOP
    if word.mark == SEMICOLON or (word.mark == STOP and not word.inside and word.unit == word.cue):
        state.stops = min(3, state.stops + 1)
        state.who = state.link = 0


@kernel
def _remember_cue(state: Row, word: Row) -> bool:
    """Take note of a word outside any value, and say whether it announces something."""
    if word.role == WHO or state.echo:
        state.who = state.subject = state.echo or word.cue
    elif word.role == LINK:
        state.link = word.cue
    elif word.role == EVENT or word.role == KIN or word.role == LEAD:
        state.kin = state.kin or (word.cue if word.role == KIN and state.owners < 2 and state.fields else 0)
        state.event_before, state.event, state.event_leaves, state.link = state.event, word.cue, 0, 0
        state.earlier = state.parted
        return True
    return False


@kernel
def _remember_value(state: Row, word: Row, label: int, labels: Array) -> None:
    leaf, bit = labels[label].leaf + 1, 1 << labels[label].leaf % 31
    state.open, state.length = leaf, 0
    state.leaf_before, state.leaf, state.path_before, state.path = state.leaf, leaf, state.path, label + 1
    state.leaves, state.event_leaves = state.leaves | bit, state.event_leaves | bit
    state.owner = labels[label].owner
    state.owners |= 1 << state.owner % 31 if state.owner else 0
    state.fields, state.parted, state.stops = min(state.fields + 1, 4), 0, 0
    given = word.cue if word.role == GIVEN else 1 + word.feminine
    if labels[label].names_other:
        state.last_given, state.naming = given, _OTHER
    elif not state.owners and CAPITALISED <= word.form <= CAPITALS:
        state.given, state.naming = state.given or given, 0 if state.given else _PERSON
    elif state.who and not state.owner:
        state.person_who = state.who
    elif state.who:
        state.other_who = state.who


@kernel
def _remember_name(state: Row, word: Row) -> None:
    """A first name that comes again says whose facts follow, as a pronoun does."""
    if state.naming and word.role != NAME and CAPITALISED <= word.form <= CAPITALS:
        state.person_word = word.word if state.naming == _PERSON else state.person_word
        state.other_word, state.naming = word.word if state.naming == _OTHER else state.other_word, 0


@kernel
def _choose_path(
    paths: Classifier, allowed: Array, cells: Array, labels: Array, leaf: int, rate: float, dropout: float
):  # type: ignore[no-untyped-def]
    """The best label of a leaf, its odds, and the second best."""
    for label in range(len(labels)):
        paths.possible[label] = labels[label].leaf == leaf
    best, p = classify(paths, cells, allowed, rate, dropout)
    rival = best
    for label in range(len(labels)):
        if label != best and paths.probabilities[label] > (0.05 if rival == best else paths.probabilities[rival]):
            rival = label
    return best, p, rival


@kernel
def _read_record(
    values: Classifier, paths: Classifier, value_rows: Array, path_rows: Array, labels: Array,
    words: Array, cells: Array, constraints: Array, predictions: Array, start: int, end: int,
    rate: float, dropout: float,
) -> None:  # fmt: skip
    state = values.state[0]
    for slot in range(len(values.values)):
        values.values[slot] = 0
    for move in range(len(values.parts)):
        values.parts[move, -1] = HIDDEN
    for label in range(len(labels)):
        paths.parts[label, -1] = HIDDEN
    state.kind, values.anchors[_FIRST] = predictions[start].start, 0
    sure = (
        predictions[start].p_record
        if state.kind >= FIRST_KIND and not constraints[start].start
        else predictions[start].p_start
    )
    first, since, between = 0, 99, 0
    for at in range(start, end):
        word, prediction, value = words[at], predictions[at], predictions[first]
        if prediction.start == FURNITURE:
            continue
        if at > start:
            sure = min(sure, prediction.p_start) if prediction.asked else sure
            _remember_gap(state, word)
        state.since, state.between, state.type = _bucket(since), _bucket(between), 0
        state.echo = 0 if word.inside else _OTHER if word.word == state.other_word else word.word == state.person_word
        _place_anchors(words, at, start, end, values.anchors)
        remark = word.bracket & OPENS and word.form == LOWERCASE and words[at - 1].form == YEAR
        values.possible[GO_ON] = state.open > 0 and (not remark or constraints[at].value != 0)
        move, p = classify(values, cells, value_rows[constraints[at].value], rate, dropout)
        move = NO_VALUE if move == GO_ON and not state.open else move
        if move == GO_ON:
            value.size, value.p = at - first + 1, value.p * p
            state.length = min(state.length + 1, 4)
            _remember_name(state, word)
            continue
        if state.open:
            value.p *= 1 if constraints[at].value else 1 - values.probabilities[GO_ON]
        prediction.p = p if constraints[at].value else min(1, p / (1 - values.probabilities[GO_ON] + 1e-6))
        if move == NO_VALUE:
            for other in range(FIRST_LEAF, len(values.probabilities)):
                prediction.label = (
                    other - FIRST_LEAF
                    if values.probabilities[other] > values.probabilities[prediction.label + FIRST_LEAF]
                    else prediction.label
                )
            state.open, since, between = 0, since + (not word.inside), between + (not word.inside)
            values.anchors[_FIRST] = (
                at if word.form < 3 and (between == 1 or word.role in (0, EVENT)) else values.anchors[_FIRST]
            )
            since = 0 if _remember_cue(state, word) else since
            continue
        state.type = move
        for slot in range(_STATE_SIZE):
            paths.values[slot] = values.values[slot]
        for index in range(len(paths.anchors)):
            paths.anchors[index] = values.anchors[index]
        label, p, rival = _choose_path(
            paths, path_rows[constraints[at].label], cells, labels, move - FIRST_LEAF, rate, dropout
        )
        prediction.size, prediction.label, prediction.rival = 1, label, rival
        prediction.p *= p * (1 if constraints[at].label else sure)
        values.parts[move, -1] = paths.parts[label, -1] = AGAIN
        state.naming = 0
        _remember_value(state, word, label, labels)
        _remember_name(state, word)
        first, since, between = at, since + 1, 0


@kernel
def find_values(
    values: Classifier, paths: Classifier, value_rows: Array, path_rows: Array, labels: Array,
    words: Array, cells: Array, constraints: Array, predictions: Array, rate: float, dropout: float,
) -> None:  # fmt: skip
    """Read each record and lead-in that `find_starts` found; while learning, only those that something is told of."""
    start, wanted = 0, False
    for at in range(1, len(words)):
        if predictions[at].start > FURNITURE or at == len(words) - 1:
            if predictions[start].start >= LEAD_IN and (wanted or not rate):
                _read_record(
                    values,
                    paths,
                    value_rows,
                    path_rows,
                    labels,
                    words,
                    cells,
                    constraints,
                    predictions,
                    start,
                    at,
                    rate,
                    dropout,
                )
            start, wanted = at, False
        wanted |= constraints[at].value != 0
