"""The numbers printed on pages.

A number at either end of a page's first or last lines is a candidate. Most are something else: a year, a child's
number. A page number is known by keeping step with the scan, so a candidate counts when a page nearby has one at the
same distance from its own place in the scan. Pages between two that agree, whose number was misread, are filled in.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

NEARBY = 4
"""How many pages away the agreeing page may be."""
LONGEST_HEAD = 100

_NUMBER = r"\d{1,4}|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_FOLIO = re.compile(rf"[-–—\[( ]*(?:(?i:page|p[aá]g(?:ina)?|p|blz|seite)\.? *)?({_NUMBER})[-–—\]). ]*")
_AT_AN_END = re.compile(rf"^\[?({_NUMBER})\]? +[^\W\d]|[^\s,] +\[?({_NUMBER})\]?$")
_ROMAN = [tens + ones for tens in ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx")
          for ones in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")]  # fmt: skip


def is_folio(line: str) -> bool:
    """Is the line a page number and nothing more?"""
    return len(line) < LONGEST_HEAD and bool(_FOLIO.fullmatch(line.strip()))


def is_running_head(line: str, apart: bool) -> bool:
    """Does a page's top line look like furniture? `apart` says that an empty line follows it."""
    line = " ".join(line.split())
    titled = all(not word.islower() for word in line.split() if len(word) > 3) and not line.endswith((",", ";", "-"))
    marked = apart or line.isupper() or bool(_AT_AN_END.search(line))
    return is_folio(line) or (len(line) < LONGEST_HEAD and titled and marked)


def printed_numbers(pages: Sequence[tuple[int, str]]) -> list[str | None]:
    """The number printed on each page, given its place in the scan and its text."""
    offsets = {number: _offsets(number, text) for number, text in pages}
    agreed: dict[int, tuple[bool, int]] = {}
    for number, candidates in offsets.items():
        near = [offsets.get(other, {}) for other in range(number - NEARBY, number + NEARBY + 1) if other != number]
        votes = {offset: sum(offset in others for others in near) for offset in candidates}
        if sure := [offset for offset in candidates if votes[offset] or (candidates[offset] and len(pages) == 1)]:
            agreed[number] = max(sure, key=votes.__getitem__)
    for (first, offset), (last, same) in pairwise(list(agreed.items())):
        if offset == same and last - first <= 2 * NEARBY:
            agreed |= dict.fromkeys(range(first, last), offset)
    return [_spell(number, *agreed[number]) if number in agreed else None for number, _ in pages]


def _offsets(number: int, text: str) -> dict[tuple[bool, int], bool]:
    """Candidates as (is roman, offset from the scan's number), each with whether it needs no other page's support."""
    top, bottom = text.lstrip()[: 3 * LONGEST_HEAD], text.rstrip()[-3 * LONGEST_HEAD :]
    offsets = {}
    for line in [*top.split("\n")[:3], *bottom.split("\n")[-2:]]:
        alone = _FOLIO.fullmatch(line.strip())
        for found in [alone] if alone else _AT_AN_END.finditer(line.strip()):
            digits = found[found.lastindex or 0]
            roman = digits in _ROMAN
            value = _ROMAN.index(digits) if roman else int(digits)
            if alone or is_running_head(line, apart=False):
                offsets[roman, value - number] = value < 1000 and bool(alone or top.startswith(line.strip() + "\n\n"))
    return offsets


def _spell(number: int, roman: bool, offset: int) -> str:
    return _ROMAN[number + offset] if roman else str(number + offset)
