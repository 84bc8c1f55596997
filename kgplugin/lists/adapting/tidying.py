"""Take from a user's label what is plainly no part of the value: a comma at its edge, or the cue before it.

The reader then learns the same from "b. 1772," as from "1772", and the facts are the same.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from kgplugin.examples import Example
from kgplugin.languages import cues, plain
from kgplugin.lists.bundled.bundle import bundle
from kgplugin.lists.bundled.catalogue import bundled_name_for
from kgplugin.lists.bundled.conventions import Conventions
from kgplugin.records import Field, unindexed
from kgplugin.shapes import Shape

_EDGES = " \t\n,;:"
_WORD = re.compile(r"([^\W\d_]+\b|[*†∞~])[.,:]?\s*")
_EVENTS = ("born", "born_or_boards", "baptised", "died", "died_or_daughter", "buried", "married", "resides")


@cache
def _cue_words(names_other: bool) -> frozenset[str]:
    """Kin words announce only another person's name: "wife of John" is not John."""
    return cues(*_EVENTS, "at", "in", "on", "of", "to", *(("kin", "wife", "husband") if names_other else ()))


def _tidy(field: Field, printed: str, conventions: Conventions) -> Field:
    start, end = len(printed) - len(printed.lstrip(_EDGES)), len(printed.rstrip(_EDGES))
    owner, _, leaf = unindexed(field.path).rpartition(".")
    at, known = start, _cue_words(bool(owner) and leaf == conventions.marked.get("name"))
    while leaf in conventions.cued and (word := _WORD.match(printed, at)) and plain(word[1]) in known:
        if word[1][0].isupper() and not (len(word[1]) > 3 and plain(word[1]) in cues(*_EVENTS)):
            break  # an initial, or a name such as Child
        at = word.end()
    is_particle = printed[start:at].strip() in cues("particle") - cues("born_or_boards", "died_or_daughter")
    if at < end and not is_particle and (printed[at].isupper() or printed[at].isdigit()):
        start = at
    return field._replace(start=field.start + start, end=field.start + end) if start < end else field


def _tidy_example(example: Example, conventions: Conventions) -> Example:
    def tidy(field: Field) -> Field:
        start, end = field.start - example.offset, field.end - example.offset
        is_printed = not field.inferred and field.value is None and 0 <= start < end <= len(example.passage)
        return _tidy(field, example.passage[start:end], conventions) if is_printed else field

    records = (record._replace(fields=tuple(map(tidy, record.fields))) for record in example.records)
    return replace(example, records=tuple(records))


def tidied(examples: Sequence[Example], shape: Shape | None) -> list[Example]:
    """Cues are known only for the shape of a bundled reader: in another, "died young" may be a whole value."""
    name = bundled_name_for(shape) if shape and examples else None
    conventions = bundle(name).conventions if name else Conventions()
    return [_tidy_example(example, conventions) for example in examples]
