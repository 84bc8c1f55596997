"""Choose what to ask: group the doubts by their wording, and ask about one short instance of the heaviest group.

A doubt weighs as much as the words that it could get wrong. Each answer makes its wording weigh much less.
"""

from bisect import bisect_right

import numpy as np

from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.labels.inline import UNKNOWN
from kgplugin.lists.model.tags import EXACTLY, FIRST_KIND, LEAD_IN
from kgplugin.lists.records.tagged_text import TaggedText
from kgplugin.lists.tokens.columns import key_of
from kgplugin.lists.tokens.cue_words import EVENT, LINK
from kgplugin.lists.tokens.scanning import LOWERCASE, STOP, YEAR
from kgplugin.lists.tokens.units import DATE
from kgplugin.records import Field, Question, Record

LEAST_DOUBT = 0.03
LEAST_GAIN = 0.1
LEAST_SHARE = 0.0003
"""The questions run out when none would mend this many words, and this share of the text's values."""
UNNAMED = 4.0
"""How much more a value with no name weighs than a doubtful one: its answer is sure to mend all of its group."""
RECORD = 2.0
"""The words that a wrong start of a record is taken to cost."""
LEAST_PENALTY, DOUBT_PER_PENALTY = 1.9, 0.03
"""The nesting penalty from which a record's place is in doubt, and the doubt for each unit of it."""
IN_PROSE = 0.2
ANSWERED, LEAST_LEFT = 0.7, 0.05
"""The factor on a wording's weight for each answer about it, and the floor of their product."""
UNNAMED_KIND = 0.1
"""The factor on the weight in a record of a kind that the user has not named."""
LONGEST = 10
MOST = 50
UNEXPLAINED, EXPLAINED = 0.8, 0.998
"""The probability of the tag on a date after an unknown cue, before and after an answer about that cue."""


def weigh_unknown_cues(words: Array, constraints: Array, predictions: Array) -> None:
    """A date after an abbreviation that no language has, as in `conf. 1799`, is open until one like it is labelled."""
    at = np.flatnonzero(words["mark"] == STOP)
    at = at[np.isin(words["unit"][at], (DATE, YEAR)) & (predictions["p"][at] > 0)]
    at = at[(words["form"][at - 1] == LOWERCASE) & (words["cue"][at - 1] == 0)]
    cues, p, sizes = words["word"][at - 1], predictions["p"], predictions["size"][at]
    answered, choices = constraints["value"][at] != 0, key_of(cues, np.where(sizes, predictions["label"][at], -1))
    unexplained = at[(sizes == 0) & ~np.isin(cues, cues[answered])]
    explained = at[np.isin(choices, choices[answered]) & ((sizes == 0) | (sizes == words["next"][at]))]
    p[unexplained] = np.minimum(p[unexplained], UNEXPLAINED)
    p[explained] = np.maximum(p[explained], EXPLAINED)


Doubts = tuple[Array, Array, Array, Array]
"""The first word, size, weight and group of each."""


def _of_values(tagged: TaggedText, fields: list[Field]) -> Doubts:
    words, adapted, firsts, labels = tagged.words, tagged.adapted, tagged.firsts, tagged.labels
    sizes, in_record = tagged.lasts - firsts + 1, np.repeat(tagged.moves >= FIRST_KIND, np.diff(tagged.bounds))
    unnamed = np.array([path is None for path in adapted.paths])[labels]
    surplus = np.array([not field.path for field in fields], bool) & ~unnamed
    surplus &= adapted.conventions.infers | (words["role"][firsts] != LINK)
    p = tagged.confidences
    doubt = np.where(unnamed, UNNAMED * p * adapted.ask_weights[labels], np.maximum(1 - p - LEAST_DOUBT, surplus / 2))
    wording = key_of(words["sym"][firsts - 1], words["mark"][firsts], words["unit"][firsts], labels)
    typed = np.array([label.leaf != UNKNOWN for label in adapted.wrapper.inventory.labels])[labels]
    weights = doubt * np.sqrt(sizes) * in_record * np.where(tagged.in_unnamed_kind, UNNAMED_KIND, 1)
    return firsts, sizes, weights, np.where(unnamed & typed, labels, wording)


def _of_units(tagged: TaggedText, at: Array, weights: Array, *wording: Array) -> Doubts:
    return at, np.minimum(tagged.words["next"][at], LONGEST), weights, key_of(*wording)


def _of_delimiters(tagged: TaggedText, answered: Array) -> Doubts:
    """Words of a record that may be a value after all."""
    words, p = tagged.words, tagged.predictions["p"]
    at = np.flatnonzero((((p > 0) & (p < 1 - LEAST_DOUBT / 3)) | answered) & (tagged.predictions["size"] == 0))
    at = at[tagged.moves[tagged.segments_of(at)] >= FIRST_KIND]
    weights = (1 - tagged.calibrated(p[at]) - LEAST_DOUBT) * np.sqrt(np.minimum(words["next"][at], LONGEST))
    return _of_units(tagged, at, weights, words["sym"][at - 1], words["unit"][at])


def _of_starts(tagged: TaggedText, answered: Array) -> Doubts:
    """A start weighs more with each record that is listed after it. A list that fits badly puts its head in doubt."""
    words, predictions, places = tagged.words, tagged.predictions, tagged.places
    doubt = np.minimum(predictions["p_record"], 1 - predictions["p_start"])
    opens = ((places["parent"] == 0) | (np.diff(places["list"], prepend=-1) > 0)) & (np.arange(len(places)) > 0)
    penalised = places[opens & (places["penalty"] > LEAST_PENALTY)]
    heads = tagged.segments[:-1][tagged.moves != LEAD_IN]
    for at in (penalised["word"], heads[heads.searchsorted(penalised["word"]) - 1]):
        np.maximum.at(doubt, at, DOUBT_PER_PENALTY * penalised["penalty"])
    at = np.flatnonzero((predictions["asked"] > 0) & ((doubt > LEAST_DOUBT / 3) | answered))
    tops = np.append(np.flatnonzero(places["parent"] == 0), len(places))
    after = places["word"].searchsorted(at, "right")
    listed = (tops[tops.searchsorted(after)] - after) * (words["breaks"][at] > 0)
    weights = RECORD * doubt[at] * np.sqrt(1 + listed)
    wording = words["unit"][at], words["breaks"][at], predictions["start"][at], -words["mark"][at]
    return _of_units(tagged, at, weights, *wording)


def _of_prose(tagged: TaggedText) -> Doubts:
    """A date after a cue may be of a record that was missed, or that was ended too soon."""
    words = tagged.words
    at = np.flatnonzero(words["role"] == EVENT) + 1
    at = at[(words["unit"][at] == DATE) & (words["inside"][at] == 0)]
    at = at[tagged.moves[tagged.segments_of(at)] < LEAD_IN]
    return _of_units(tagged, at, np.full(len(at), IN_PROSE), -tagged.cues[at - 1])


def questions(tagged: TaggedText, fields: list[Field], constraints: Array, records: list[Record]) -> list[Question]:
    answered = constraints["value"] >= EXACTLY
    doubts = [_of_values(tagged, fields), _of_delimiters(tagged, answered)]
    doubts += _of_starts(tagged, answered), _of_prose(tagged)
    firsts, sizes, weights, keys = map(np.concatenate, zip(*doubts, strict=True))
    doubtful = np.flatnonzero((weights > LEAST_DOUBT) & ~answered[firsts])
    doubtful = doubtful[np.argsort(-weights[doubtful] / np.sqrt(sizes[doubtful]), kind="stable")]
    keys_asked, best, groups, reach = np.unique(keys[doubtful], True, True, True)
    settled = np.sort(keys[answered[firsts]])
    answers = settled.searchsorted(keys_asked, "right") - settled.searchsorted(keys_asked)
    gains = np.bincount(groups, weights[doubtful], len(best)) * np.maximum(ANSWERED**answers, LEAST_LEFT)
    starts, asked = [record.start for record in records], dict[int, Question]()
    for group in np.argsort(-gains, kind="stable")[:MOST].tolist():
        if gains[group] >= max(LEAST_GAIN, LEAST_SHARE * len(tagged.firsts)):
            first, size = firsts[doubtful[best[group]]], sizes[doubtful[best[group]]]
            start, end = int(tagged.words["start"][first]), int(tagged.words["end"][first + size - 1])
            around = records[(at := max(0, bisect_right(starts, start) - 1)) : at + 1]
            asked.setdefault(start, _question(start, end, around, int(reach[group])))
    return list(asked.values())


def _question(start: int, end: int, around: list[Record], reach: int) -> Question:
    for record in around:
        if record.start <= start < record.end:
            printed = (field for field in record.fields if not field.inferred)
            fields = tuple(field for field in printed if field.start < end and start < field.end)
            start, end = min([start, *(field.start for field in fields)]), max([end, *(field.end for field in fields)])
            return Question(start, end, Record(start, end, record.kind, fields), reach)
    return Question(start, end, None, reach)
