"""The features for a word's value and path: its neighbours, and a memory of the record so far.

The memory has the last cue and pronoun, whose facts are being given, and which paths are already filled.
"""

from kgplugin.lists.compiled_loops import Array, Row, inlined, row_type
from kgplugin.lists.model.classifier import Features
from kgplugin.lists.tokens.cue_words import EVENT, GIVEN, KIN, LEAD, LINK, NAME, WHO
from kgplugin.lists.tokens.scanning import CAPITALISED, CAPITALS, CLOSES, OPENS, SEMICOLON, STOP

STATE = row_type("""
    none kind open length leaf leaf_before leaves path path_before fields between since event event_before earlier
    event_leaves link who subject owner owners given kin last_given person_who other_who depth parted stops paragraph
    type echo naming person_word other_word""")
PERSON, OTHER = 1, 2
LABEL = row_type("leaf owner names_other")
ANCHORS = "here before earlier after last next second third back clause first"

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


@inlined
def place_anchors(words: Array, at: int, start: int, end: int, anchors: Array) -> None:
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


@inlined
def bucket(count: int) -> int:
    return count if count < 4 else 4 if count < 7 else 5


@inlined
def remember_gap(state: Row, word: Row) -> None:
    state.depth = 0 if word.bracket & CLOSES and not word.bracket & OPENS else state.depth or word.bracket & OPENS
    state.parted = max(state.parted, word.mark)
    state.paragraph |= word.breaks > 1 and word.mark >= STOP
    if word.mark == SEMICOLON or (word.mark == STOP and not word.inside and word.unit == word.cue):
        state.stops = min(3, state.stops + 1)
        state.who = state.link = 0


@inlined
def remember_cue(state: Row, word: Row) -> bool:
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


@inlined
def remember_value(state: Row, word: Row, label: int, labels: Array) -> None:
    leaf, bit = labels[label].leaf + 1, 1 << labels[label].leaf % 31
    state.open, state.length = leaf, 0
    state.leaf_before, state.leaf, state.path_before, state.path = state.leaf, leaf, state.path, label + 1
    state.leaves, state.event_leaves = state.leaves | bit, state.event_leaves | bit
    state.owner = labels[label].owner
    state.owners |= 1 << state.owner % 31 if state.owner else 0
    state.fields, state.parted, state.stops = min(state.fields + 1, 4), 0, 0
    given = word.cue if word.role == GIVEN else 1 + word.feminine
    if labels[label].names_other:
        state.last_given, state.naming = given, OTHER
    elif not state.owners and CAPITALISED <= word.form <= CAPITALS:
        state.given, state.naming = state.given or given, 0 if state.given else PERSON
    elif state.who and not state.owner:
        state.person_who = state.who
    elif state.who:
        state.other_who = state.who


@inlined
def remember_name(state: Row, word: Row) -> None:
    """A first name that comes again says whose facts follow, as a pronoun does."""
    if state.naming and word.role != NAME and CAPITALISED <= word.form <= CAPITALS:
        state.person_word = word.word if state.naming == PERSON else state.person_word
        state.other_word, state.naming = word.word if state.naming == OTHER else state.other_word, 0
