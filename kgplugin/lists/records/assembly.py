"""Group the fields of a tagged text into records, each with its span, kind, list and parent."""

import numpy as np

from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.model.tags import FIRST_KIND
from kgplugin.lists.records.tagged_text import TaggedText
from kgplugin.lists.tokens.scanning import CAPITALISED, DAY, NUMBER, OPENS, STOP
from kgplugin.records import SURE, Field, Record

LONGEST_TAIL = 20
"""A record goes on to the end of the sentence with its last field, but for no more words than this."""
ALONE = 0.5
"""The factor on the confidence of a lone value. It may be a title, a signature, or the start of a sentence."""
USUAL_SIZE = 3
DOUBTED = SURE - 0.01


def _extents(tagged: TaggedText, kept: Array) -> tuple[Array, Array]:
    words, firsts, lasts = tagged.words, tagged.segments[kept], tagged.lasts[tagged.bounds[kept + 1] - 1]
    sentences = (words["mark"] == STOP) & (words["form"] == CAPITALISED)
    stops = np.append(np.flatnonzero(sentences | (tagged.predictions["start"] > 0)), len(words) - 1)
    lasts = np.minimum(stops[stops.searchsorted(lasts, "right")] - 1, lasts + LONGEST_TAIL)
    starts, ends = words["start"][firsts], words["end"][lasts] + words["tail"][lasts]
    starts = starts - (words["bracket"][firsts] & OPENS) * (starts > 0)
    return starts, np.minimum(ends, np.append(starts[1:], len(tagged.text)))


def _alone(tagged: TaggedText, kept: Array, lists: Array, parents: Array, has_parent: Array) -> Array:
    """Which records have one value, and either no parent, child or sibling, or fuller neighbours in a flat list."""
    sizes = np.diff(tagged.bounds)[kept]
    if not tagged.adapted.conventions.parents:
        return (sizes == 1) & (np.median(sizes) >= USUAL_SIZE)
    in_list = (np.bincount(lists)[lists] > 1) & tagged.adapted.under[tagged.moves[kept], 0]
    alone = (sizes == 1) & ~has_parent & ~in_list & all(tagged.adapted.kinds)
    alone[parents] = False
    return alone


def _only_numbered(tagged: TaggedText, kept: Array) -> Array:
    """Which records are sure of nothing but the number that opens them, as the lots of a catalogue may be."""
    is_sure, lows = tagged.confidences >= SURE, tagged.bounds[kept]
    counts = np.diff(np.append(0, np.cumsum(is_sure))[tagged.bounds])[kept]
    is_number = np.isin(tagged.words["form"][tagged.firsts[lows]], range(DAY, NUMBER + 1))
    return (counts == 1) & is_sure[lows] & is_number & (tagged.confidences[lows] < 1)


def assemble(tagged: TaggedText, fields: list[Field]) -> tuple[list[Record], list[int]]:
    """The records that have a value, and the segment of each."""
    kept = np.flatnonzero((tagged.moves >= FIRST_KIND) & (np.diff(tagged.bounds) > 0))
    if not len(kept):
        return [], []
    names, firsts = tagged.adapted.named_kinds, tagged.segments[kept]
    starts, ends = _extents(tagged, kept)
    places = tagged.places[tagged.places["word"].searchsorted(firsts)]
    above = firsts.searchsorted(places["parent"])
    has_parent = firsts[above] == places["parent"]
    named = [field for field in fields if field.path]
    bounds = np.append(0, np.cumsum([bool(field.path) for field in fields]))[tagged.bounds]
    columns = (
        starts.tolist(),
        ends.tolist(),
        [names[move] for move in (tagged.moves[kept] - FIRST_KIND).tolist()],
        [tuple(named[low:high]) for low, high in zip(bounds[kept].tolist(), bounds[kept + 1].tolist(), strict=True)],
        np.where(has_parent, starts[above], np.array(None)).tolist(),
        places["list"].tolist(),
        tagged.predictions["p_start"][firsts].astype(float).round(3).tolist(),
        np.where(has_parent, places["p"], 1).astype(float).round(2).tolist(),
    )
    records = [
        Record(start, end, kind, values, parent, in_list, p, parent_confidence=p_parent)
        for start, end, kind, values, parent, in_list, p, p_parent in zip(*columns, strict=True)
    ]
    for at in np.flatnonzero(_alone(tagged, kept, places["list"], above[has_parent], has_parent)).tolist():
        doubted = (field._replace(confidence=round(field.confidence * ALONE, 3)) for field in records[at].fields)
        records[at] = records[at]._replace(fields=tuple(doubted))
    for at in np.setdiff1d(np.flatnonzero(_only_numbered(tagged, kept) & ~has_parent), above[has_parent]).tolist():
        doubted = (field._replace(confidence=min(field.confidence, DOUBTED)) for field in records[at].fields)
        records[at] = records[at]._replace(fields=tuple(doubted))
    return records, kept.tolist()
