"""The lines of a document's own text, as the words that each is found by."""

import re
from collections.abc import Iterable, Iterator

from kgplugin.records import Span
from kgplugin.search.items import Slot
from kgplugin.search.words import BROKEN, NUMBER, WORD, folded, number_keys

RUN_ON = 8
"""Words of the next line that count too, since a name or a phrase may be broken between the two."""
_LINE = re.compile(r"[^\s░][^\n\f░]{0,160}[^\s░]{0,40}")
"""A long line is taken in pieces. What a store has masked is no part of any."""


def line_items(text: str, cited: Iterable[Span]) -> Iterator[tuple[int, int, list[tuple[Slot, list[str]]]]]:
    """The start, end and words of each line. `cited` are the spans that things have as their values."""
    is_cited = bytearray(len(text))
    for start, end in cited:
        is_cited[start:end] = b"\1" * (end - start)
    mended = {broken.start(): folded(broken[1] + broken[2]) for broken in BROKEN.finditer(text)}
    lines = [(line.span(), [*WORD.finditer(text, *line.span())]) for line in _LINE.finditer(text)]
    for ((start, end), words), (_, following) in zip(lines, [*lines[1:], ((0, 0), [])], strict=False):
        keys = [(word.start(), folded(word[0])) for word in words]
        keys += [(at, mended[at]) for at, _ in keys if at in mended]
        keys += [
            (number.start(), key) for number in NUMBER.finditer(text, start, end) for key in number_keys(number[0])
        ]
        if keys:
            slots = [
                (Slot.LINE, [key for at, key in keys if key and not is_cited[at]]),
                (Slot.CITED, [key for at, key in keys if key and is_cited[at]]),
                (Slot.NEXT_LINE, [key for word in following[:RUN_ON] if (key := folded(word[0]))]),
            ]
            yield start, end, slots
