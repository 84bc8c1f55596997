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
        if value < tagged.bounds[segment + 1] and (
            tagged.firsts[value] - at <= HEDGE_REACH or tagged.moves[segment] == LEAD_IN
        ):
            fields[value] = fields[value]._replace(hedge=tagged.quoted(at))


def _resolve_there(tagged: TaggedText, fields: list[Field]) -> None:
    """ "There" is the record's last place, unless another has been named since. Else it is left, to be asked about."""
    words, labels = tagged.words, tagged.adapted.wrapper.inventory.labels
    for value in np.flatnonzero(tagged.cues[tagged.firsts] == THERE).tolist():
        field, at = fields[value], int(tagged.firsts[value])
        earlier = range(value - 1, tagged.bounds[tagged.segments_of(at)] - 1, -1)
        place = next(
            (other for other in earlier if labels[tagged.labels[other]].leaf in tagged.adapted.conventions.places), None
        )
        fields[value] = field._replace(path="")
        if place is not None and fields[place].path:
            since = words[tagged.lasts[place] + 1 : at]
            if not any(
                cue in _PLACING and CAPITALISED <= unit <= CAPITALS
                for cue, unit in zip(since["cue"].tolist(), since["unit"][1:].tolist(), strict=False)
            ):
                sure = round(field.confidence * fields[place].confidence, 3)
                fields[value] = fields[place]._replace(path=field.path, confidence=sure, inferred=True)


def _resolve_ditto(tagged: TaggedText, fields: list[Field]) -> None:
    """A ditto mark is the same field of the record before; in front of other words, that field's first word."""
    words = {name: tagged.words[name][tagged.firsts] for name in ("cue", "form", "breaks")}
    for value in np.flatnonzero(
        (words["cue"] == DITTO) | ((words["form"] == BLANK) & (tagged.firsts < tagged.lasts) & (words["breaks"] > 0))
    ).tolist():
        field, segment, whole = (
            fields[value],
            tagged.segments_of(tagged.firsts[value]),
            tagged.firsts[value] == tagged.lasts[value],
        )
        above = (
            other
            for other in fields[tagged.bounds[max(0, segment - 2)] : tagged.bounds[segment]]
            if other.path == field.path
        )
        source = [*above][-1:]
        if whole:
            fields[value] = (
                source[0]._replace(confidence=min(field.confidence, source[0].confidence), inferred=True)
                if source
                else field._replace(path="")
            )
        elif source and not tagged.adapted.conventions.parents:
            first = (source[0].value or tagged.text[source[0].start : source[0].end]).split()[0]
            fields[value] = field._replace(
                value=clean(f"{first} {tagged.text[tagged.words['start'][tagged.firsts[value] + 1] : field.end]}"),
                inferred=True,
            )


def _drop_placeholders(tagged: TaggedText, fields: list[Field]) -> None:
    """In capitals, such a word may be a surname above its list."""
    named = np.isin(tagged.cues[tagged.firsts], [cue_id(name) for name in tagged.adapted.conventions.placeholders])
    for value in np.flatnonzero(
        named & (tagged.firsts == tagged.lasts) & (tagged.words["form"][tagged.firsts] != CAPITALS)
    ):
        fields[value] = fields[value]._replace(path="")


def resolve_references(tagged: TaggedText) -> list[Field]:
    """The field of each value, with hedges noted and references followed. One with nothing to refer to has no path."""
    fields = tagged.fields[:]
    for step in (_hedge, _resolve_there, _resolve_ditto, _drop_placeholders):
        step(tagged, fields)
    return fields
