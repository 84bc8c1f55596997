"""Give records what the book says of them elsewhere, or only implies. Each such field cites the words it comes from."""

from collections.abc import Iterator

import numpy as np

from kgplugin.lists.model.tags import LEAD_IN
from kgplugin.lists.records.tagged_text import TaggedText
from kgplugin.lists.tokens.cue_words import LEAD, cue_id
from kgplugin.lists.tokens.scanning import CAPITALISED, CAPITALS, COMMA, DAY, ORDINAL
from kgplugin.records import Field, Record, Span, unindexed

_ADOPTED, _EXCEPT, _HEDGE = cue_id("adopted"), cue_id("except"), cue_id("hedge")
_SOME = [cue_id(name) for name in ("count", "ordinal", "rank")]
_REGISTERS = [cue_id(name) for name in ("births", "baptisms", "marriages", "deaths", "burials")]


def _choices(tagged: TaggedText) -> Iterator[tuple[int, Field]]:
    """A cue that says something by itself: "dau. of" before a parent gives a sex."""
    rule = tagged.adapted.conventions.choice
    if not (values := {cue_id(cue): value for cue, value in rule.get("values", {}).items()}):
        return
    wanted = [f".{path or ''}".endswith("." + rule["before"]) for path in tagged.adapted.paths]
    chosen = np.flatnonzero(np.array(wanted)[tagged.labels])
    firsts = tagged.firsts[chosen]
    cues = tagged.words[["cue", "start", "end"]][firsts - 1 - ~np.isin(tagged.cues[firsts - 1], list(values))].tolist()
    segments = tagged.segments_of(firsts).tolist()
    for value, segment, (cue, start, end) in zip(chosen.tolist(), segments, cues, strict=True):
        parent = tagged.fields[value]
        if cue in values and parent.path.endswith(rule["before"]):
            path = parent.path.removesuffix(rule["before"]) + rule["path"]
            yield segment, Field(path, start, end, parent.confidence, True, value=values[cue])


def _from_lead_in(tagged: TaggedText, fields: list[Field], segment: int) -> list[Field]:
    """What a lead-in says of all its list; nothing, if it speaks of only some."""
    stated = [field for field in fields[tagged.bounds[segment] : tagged.bounds[segment + 1]] if field.path]
    if not stated:
        return []
    words = tagged.words[tagged.segments[segment] : tagged.firsts[tagged.bounds[segment]]]
    excepts = _EXCEPT in tagged.cues[tagged.segments[segment] : tagged.segments[segment + 1]]
    words = words[int(np.argmax(words["role"] == LEAD)) :] if (words["role"] == LEAD).any() else words[:0]
    some = excepts or np.isin(words["cue"], _SOME).any() or np.isin(words["form"], (DAY, ORDINAL)).any()
    repeated = len({unindexed(field.path) for field in stated}) < len(stated)
    return [] if some or repeated else [field._replace(inferred=True) for field in stated]


def _from_heading(tagged: TaggedText, record: Record, segment: int) -> list[Field]:
    """What a record gives to those that follow it: a surname that is printed once, above a list or at its start."""
    conventions, first = tagged.adapted.conventions, record.fields[0]
    paths = conventions.inherited
    given = [field._replace(path=paths[field.path], inferred=True) for field in record.fields if field.path in paths]
    if first.path in conventions.heading:
        at = tagged.firsts[tagged.bounds[segment]]
        words = tagged.words[at : tagged.lasts[tagged.bounds[segment]] + 1]
        heading = first._replace(path=conventions.heading[first.path], inferred=True)
        before_comma = len(words) > 1 and words["mark"][1] == COMMA
        if len(record.fields) == 1 and (words["form"] >= CAPITALISED).sum() - (words["role"][:-1] > 0).sum() <= 1:
            given.append(heading)
        elif before_comma and words["form"][0] == CAPITALS and words["section"][0] in _REGISTERS:
            given.append(heading._replace(end=int(words["end"][0])))
    return given


def _doubts_of_lists(tagged: TaggedText) -> Iterator[int]:
    """The hedges that open or end a lead-in: "Children, probably:". One within it may be of "perhaps others"."""
    for at in tagged.outside_values(_HEDGE):
        segment = tagged.segments_of(at)
        if tagged.moves[segment] == LEAD_IN and at in (tagged.segments[segment], tagged.segments[segment + 1] - 1):
            yield at


def with_inferred(tagged: TaggedText, fields: list[Field], records: list[Record], segments: list[int]) -> list[Record]:
    """The records with their lead-ins, and the fields that they get from outside."""
    conventions, words = tagged.adapted.conventions, tagged.words
    implied: dict[int, list[Field]] = {}
    for segment, field in _choices(tagged):
        implied.setdefault(segment, []).append(field)
    hedged = [*_doubts_of_lists(tagged), *tagged.outside_values(_ADOPTED)]
    hedges = {tagged.segments_of(at): tagged.quoted(at) for at in hedged}
    firsts, moves = tagged.segments, tagged.moves.tolist()
    starts, ends = words["start"][firsts].tolist(), (words["end"][firsts - 1] + words["tail"][firsts - 1]).tolist()
    in_register = np.isin(words["section"][firsts], _REGISTERS).tolist()
    lead_ins: dict[int | None, tuple[Span | None, list[Field], str]] = {}
    given: dict[int | None, list[Field]] = {}
    carried: list[Field] = []
    done = []
    for record, segment in zip(records, segments, strict=True):
        if segment and moves[segment - 1] == LEAD_IN:
            shared = _from_lead_in(tagged, fields, segment - 1) if conventions.infers else []
            lead_ins[record.list] = (starts[segment - 1], ends[segment]), shared, hedges.get(segment - 1, "")
        span, shared, hedge = lead_ins.get(record.list, (None, [], ""))
        if (conventions.heading or conventions.inherited) and record.fields and record.parent is None:
            passed_on = given[record.start] = _from_heading(tagged, record, segment)
            shared, carried = (carried if in_register[segment] and not passed_on else []), passed_on or carried
        extra = [*implied.get(segment, ()), *shared, *given.get(record.sure_parent, ())]
        if extra or span or segment in hedges:
            paths = {field.path for field in record.fields}
            extra = [field for field in extra if field.path not in paths]
            extra = [field._replace(confidence=min(field.confidence, record.confidence)) for field in extra]
            hedge = hedges.get(segment, hedge) if record.parent is not None or segment in implied else ""
            record = Record(*record[:3], (*record.fields, *extra), *record[4:7], hedge, span, record.parent_confidence)
        done.append(record)
    return done
