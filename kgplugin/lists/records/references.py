"""Follow what stands in for a value, "there" or a ditto mark, to the words that it means; and note hedges."""

import numpy as np

from kgplugin.documents import clean
from kgplugin.lists.model.tags import LEAD_IN
from kgplugin.lists.records.tagged_text import TaggedText
from kgplugin.lists.tokens.cue_words import DITTO, THERE, cue_id
from kgplugin.lists.tokens.scanning import BLANK, CAPITALISED, CAPITALS
from kgplugin.records import Field

HEDGE_REACH = 4
"""How many words before a value a hedge may stand."""
_HEDGE = cue_id("hedge")
_PLACING = [cue_id(name) for name in ("at", "in", "to", "from")]


def _hedge(tagged: TaggedText, fields: list[Field]) -> None:
    for at in tagged.outside_values(_HEDGE):
        value, segment = int(tagged.firsts.searchsorted(at)), tagged.segments_of(at)
        reach = len(tagged.words) if tagged.moves[segment] == LEAD_IN else HEDGE_REACH
        if value < tagged.bounds[segment + 1] and tagged.firsts[value] - at <= reach:
            fields[value] = fields[value]._replace(hedge=tagged.quoted(at))


def _resolve_there(tagged: TaggedText, fields: list[Field]) -> None:
    """ "There" is the record's last place, unless another has been named since. Else it is left, to be asked about."""
    is_place = [label.leaf in tagged.adapted.conventions.places for label in tagged.adapted.wrapper.inventory.labels]
    for value in np.flatnonzero(tagged.cues[tagged.firsts] == THERE).tolist():
        field, at = fields[value], int(tagged.firsts[value])
        earlier = range(value - 1, tagged.bounds[tagged.segments_of(at)] - 1, -1)
        place = next((other for other in earlier if is_place[tagged.labels[other]]), None)
        fields[value] = field._replace(path="")
        if place is not None and fields[place].path:
            since = tagged.words[tagged.lasts[place] + 1 : at]
            named = (since["unit"][1:] >= CAPITALISED) & (since["unit"][1:] <= CAPITALS)
            if not any(cue in _PLACING for cue in since["cue"][:-1][named].tolist()):
                sure = round(field.confidence * fields[place].confidence, 3)
                fields[value] = fields[place]._replace(path=field.path, confidence=sure, inferred=True)


def _resolve_ditto(tagged: TaggedText, fields: list[Field]) -> None:
    """A ditto mark is the same field of the record before; in front of other words, that field's first word."""
    words, firsts, bounds = tagged.words, tagged.firsts, tagged.bounds
    dashes = (words["form"][firsts] == BLANK) & (firsts < tagged.lasts) & (words["breaks"][firsts] > 0)
    for value in np.flatnonzero((tagged.cues[firsts] == DITTO) | dashes).tolist():
        field, segment = fields[value], tagged.segments_of(firsts[value])
        above = fields[bounds[max(0, segment - 2)] : bounds[segment]]
        source = next((other for other in reversed(above) if other.path == field.path), None)
        if firsts[value] == tagged.lasts[value]:
            sure = min(field.confidence, source.confidence) if source else 0
            fields[value] = source._replace(confidence=sure, inferred=True) if source else field._replace(path="")
        elif source and not tagged.adapted.conventions.parents:
            first = (source.value or tagged.text[source.start : source.end]).split()[0]
            rest = tagged.text[words["start"][firsts[value] + 1] : field.end]
            fields[value] = field._replace(value=clean(f"{first} {rest}"), inferred=True)


def _drop_placeholders(tagged: TaggedText, fields: list[Field]) -> None:
    """Drop a value that is one word such as "Infant". In capitals it stays: it may be a surname above its list."""
    named = np.isin(tagged.cues[tagged.firsts], [cue_id(name) for name in tagged.adapted.conventions.placeholders])
    lone = (tagged.firsts == tagged.lasts) & (tagged.words["form"][tagged.firsts] != CAPITALS)
    for value in np.flatnonzero(named & lone):
        fields[value] = fields[value]._replace(path="")


def resolve_references(tagged: TaggedText) -> list[Field]:
    """The field of each value, with hedges noted and references followed. One with nothing to refer to has no path."""
    fields = tagged.fields[:]
    for step in (_hedge, _resolve_there, _resolve_ditto, _drop_placeholders):
        step(tagged, fields)
    return fields
