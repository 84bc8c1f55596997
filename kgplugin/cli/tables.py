"""Rows as a table for people to read."""

import os
import sys
from collections.abc import Iterable, Sequence
from itertools import chain, islice

SAMPLE = 1000
"""Rows that settle the columns' widths. Later ones are printed as they come."""
WIDEST = 120
SHORTEST = 12
LONGEST = 400
"""Characters of one value. The other formats give all of it."""

_SCHEMES = ("http://", "https://", "urn:")
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def write_table(header: Sequence[str], rows: Iterable[Sequence[object]], shorten: bool = False) -> int:
    """Print to standard output, and return the number of rows. Control characters never reach the terminal."""
    cells = ([printable(value) for value in row] for row in rows)
    first = list(islice(cells, SAMPLE))
    widths = [min(WIDEST, max(map(len, column))) for column in zip(header, *first, strict=True)]
    if shorten and sys.stdout.isatty() and (short := _fitted(first, widths)) != widths:
        print("IRIs are cut to fit. `--format csv`, or a pipe, gives them whole.", file=sys.stderr)
        cells, first, widths = (_cut(row, short) for row in cells), [_cut(row, short) for row in first], short
    count = -2
    for count, row in enumerate(chain([header, ["-" * width for width in widths]], first, cells), -1):  # noqa: B007
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        sys.stdout.buffer.write(f"{line.rstrip()}{os.linesep}".encode())
    return count


def _fitted(rows: list[list[str]], widths: list[int]) -> list[int]:
    """Columns of IRIs share the room that the others leave on the terminal."""
    iris = [any(row[column].startswith(_SCHEMES) for row in rows) for column in range(len(widths))]
    room = os.get_terminal_size().columns - sum(2 + width * (not iri) for width, iri in zip(widths, iris, strict=True))
    share = max(SHORTEST, room // max(1, sum(iris)))
    return [min(width, share) if iri else width for width, iri in zip(widths, iris, strict=True)]


def _cut(row: list[str], widths: list[int]) -> list[str]:
    pairs = zip(row, widths, strict=True)
    return [
        f"…{cell[1 - width :]}" if len(cell) > width and cell.startswith(_SCHEMES) else cell for cell, width in pairs
    ]


def printable(value: object) -> str:
    text = "" if value is None else str(value)
    return (text if len(text) <= LONGEST else f"{text[: LONGEST - 1]}…").translate(_CONTROLS)
