"""Find the case numbers, dates and lawyers' registrations in a body, by the patterns of `values.txt`."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from kgplugin.lines.words import DATA, entries
from kgplugin.records import Span


@cache
def _patterns() -> dict[str, list[re.Pattern[str]]]:
    patterns: dict[str, list[re.Pattern[str]]] = {}
    for _, line in entries(DATA / "values.txt"):
        name, pattern = line.split(maxsplit=1)
        patterns.setdefault(name, []).append(re.compile(pattern))
    return patterns


def find_values(text: str, pieces: Sequence[Span]) -> Iterator[tuple[str, list[Span]]]:
    """Each blank with its values in order. A value that is printed again is given once."""
    for name, patterns in _patterns().items():
        spans = [
            match.span("value" if pattern.groupindex else 0)
            for pattern in patterns
            for piece in pieces
            for match in pattern.finditer(text, *piece)
        ]
        values: dict[str, Span] = {}
        taken = 0
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start >= taken:
                values.setdefault("".join(text[start:end].lower().split()), (start, end))
                taken = end
        yield name, list(values.values())
