"""GEDCOM's syntax, which is where 5.5.1 and 7 differ most: lengths, continuation, the at sign and dates."""

import re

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


class Lines:
    """Text that is written a line at a time, each with its level."""

    def __init__(self, seven: bool) -> None:
        self._seven, self._written = seven, list[str]()

    def take(self) -> bytes:
        """All that was written since the last time."""
        written, self._written = self._written, []
        return "".join(written).encode()

    def record(self, tag: str, id: str) -> None:
        self._written.append(f"0 @{id}@ {tag}\n")

    def pointer(self, level: int, tag: str, id: str) -> None:
        self._written.append(f"{level} {tag} @{id}@\n")

    def add(self, level: int, tag: str, text: str = "") -> None:
        if not (text := text and " ".join((text if text.isprintable() else _BANNED.sub(" ", text)).split())):
            self._written.append(f"{level} {tag}\n")
        elif self._seven:
            self._written.append(f"{level} {tag} {'@' * text.startswith('@')}{text}\n")
        else:
            if len(text) > SHORTER.get(tag, LONGEST):
                pieces = _PIECE.findall(text) if tag in CONTINUED else [cut(text, SHORTER.get(tag, LONGEST))]
                text = f"\n{level + 1} CONC ".join(pieces)
            self._written.append(f"{level} {tag} {text.replace('@', '@@')}\n")

    def filled(self, level: int, **texts: str | None) -> None:
        """A line for each tag that has a text."""
        for tag, text in texts.items():
            if text:
                self.add(level, tag, text)

    def date(self, level: int, date: Date | None, printed: str) -> None:
        """Words that are no date go in as a phrase. Version 7 has no Old Style years, and keeps those so too."""
        if date is None and self._seven:
            self.add(level, "DATE")
            self.add(level + 1, "PHRASE", printed)
        elif date is None:
            self.add(level, "DATE", f"({cut(re.sub('[()]', '', printed) or '?', SHORTER['DATE'] - 2)})")
        elif date.until:
            self.add(level, "DATE", f"BET {date.year} AND {date.until}")
        else:
            day = (
                f"{QUALIFIERS.get(date.qualifier, '')} {date.day or ''} {MONTHS[date.month - 1] if date.month else ''}"
            )
            old_style = f"{day} {date.year - 1}/{date.year % 100:02}" if date.dual else ""
            self.add(level, "DATE", old_style if old_style and not self._seven else f"{day} {date.year}")
            if old_style and self._seven:
                self.add(level + 1, "PHRASE", old_style)


def cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 3].rstrip()}..."
