"""GEDCOM's syntax, which is where 5.5.1 and 7 differ most: lengths, continuation, the at sign and dates."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgplugin.facts import Date

MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
QUALIFIERS = {"about": "ABT", "before": "BEF", "after": "AFT", "probably": "EST"}

LONGEST = 120
"""Characters of a line's value in 5.5.1. Were each a doubled @, the line would still be within its limit of 255."""
SHORTER = {"DATE": 35, "FACT": 90, "NPFX": 30, "NSFX": 30, "OCCU": 90, "REFN": 20, "TYPE": 40}
CONTINUED = ("AUTH", "NOTE", "PUBL", "TEXT", "TITL")

_BANNED = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_PIECE = re.compile(rf".{{{LONGEST // 2},{LONGEST}}}(?<! )(?! )|.{{1,{LONGEST}}}(?<! )")
"""Readers strip spaces at the ends of lines, so 5.5.1 breaks a long text inside a word."""


class Line(NamedTuple):
    tag: str
    text: str = ""
    under: Sequence["Line"] = ()
    pointer: str = ""
    """On a record, its own id. On any other line, the id of the record that it points to."""


def written(line: Line, seven: bool, level: int = 0) -> Iterator[str]:
    tag, text, under, pointer = line
    if pointer:
        yield f"{level} {tag} @{pointer}@\n" if level else f"0 @{pointer}@ {tag}\n"
    elif not (text := " ".join(_BANNED.sub(" ", text).split())):
        yield f"{level} {tag}\n"
    elif seven:
        yield f"{level} {tag} {'@' * text.startswith('@')}{text}\n"
    else:
        pieces = _PIECE.findall(text) if tag in CONTINUED else [cut(text, SHORTER.get(tag, LONGEST))]
        for index, piece in enumerate(pieces):
            yield f"{f'{level + 1} CONC' if index else f'{level} {tag}'} {piece.replace('@', '@@')}\n"
    for inner in under:
        yield from written(inner, seven, level + 1)


def cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 3].rstrip()}..."


def date_line(date: Date | None, printed: str, seven: bool) -> Line:
    """Words that are no date go in as a phrase. Version 7 has no Old Style years, and keeps those as a phrase too."""
    if date is None:
        if seven:
            return Line("DATE", "", [Line("PHRASE", printed)])
        return Line("DATE", f"({cut(re.sub('[()]', '', printed) or '?', SHORTER['DATE'] - 2)})")
    if date.until:
        return Line("DATE", f"BET {date.year} AND {date.until}")
    parts = [QUALIFIERS.get(date.qualifier), date.day, date.month and MONTHS[date.month - 1]]
    plain, old_style = (
        " ".join(str(part) for part in (*parts, year) if part)
        for year in (date.year, f"{date.year - 1}/{date.year % 100:02}")
    )
    if not date.dual:
        return Line("DATE", plain)
    return Line("DATE", plain, [Line("PHRASE", old_style)]) if seven else Line("DATE", old_style)
