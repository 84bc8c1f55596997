"""Find the case numbers, dates and lawyers' registrations in a body, by the patterns of `values.txt`."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

from kgplugin.lines.words import DATA, entries
from kgplugin.records import Field, Span


@cache
def _patterns() -> dict[str, list[re.Pattern[str]]]:
    patterns: dict[str, list[re.Pattern[str]]] = {}
    for _, line in entries(DATA / "values.txt"):
        name, pattern = line.split(maxsplit=1)
        patterns.setdefault(name, []).append(re.compile(pattern))
    return patterns


def numbered_path(name: str, number: int) -> str:
    return f"{name}[{number}]" if number > 1 else name


def find_values(text: str, pieces: Sequence[Span]) -> Iterator[Field]:
    """The values of each blank in order. One that is printed again is given once.

    One that a page break cuts cites its first part, and has the whole as its `value`.
    """
    body = "\n".join(text[start:end] for start, end in pieces)
    starts = list(accumulate((end - start + 1 for start, end in pieces), initial=0))
    for name, patterns in _patterns().items():
        spans = [
            match.span("value" if pattern.groupindex else 0) for pattern in patterns for match in pattern.finditer(body)
        ]
        values: dict[str, Span] = {}
        taken = 0
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start >= taken:
                values.setdefault("".join(body[start:end].lower().split()), (start, end))
                taken = end
        for number, (start, end) in enumerate(values.values(), 1):
            piece = bisect_right(starts, start) - 1
            shift, limit = pieces[piece][0] - starts[piece], pieces[piece][1]
            whole = body[start:end] if end + shift > limit else None
            yield Field(numbered_path(name, number), start + shift, min(end + shift, limit), value=whole)
