"""Set labelled paragraphs as a printer would, and damage them as OCR would."""

import re
from dataclasses import dataclass, field
from functools import partial
from random import Random

from kgplugin.lists.labels.inline import FURNITURE_KIND, TAG
from kgplugin.training.drawing.patterns import Sampler, outside_tags

CONFUSIONS = {
    ".": (",", ",", "", "", "_", " .", ":"),
    ",": (".", ".", "", ";", " ,"),
    ";": (",", ",", ":", " ;", "."),
    ":": (".", ";", "", " :"),
    "(": ("{", "", "C"),
    ")": ("}", "", "j"),
    "_": ("", " _", ""),
    "-": ("", "~", " ", "—"),
    "1": ("l", "i", "I", "4", "", "1 "),
    "0": ("o", "O", "9"),
    "5": ("S", "s", "6"),
    "8": ("S", "3", "6", "B"),
    "b": ("h", "6", "l)"),
    "d": ("4", "cl", "a"),
    "s": ("5", "+", "8", "a"),
    "m": ("rn", "in", "ni", "n"),
    "I": ("l", "L", "L", "1", "|", "E", "J"),
    "i": ("l", "1", "t", ""),
    "e": ("c", "o"),
    "n": ("u", "a", "m"),
    "h": ("b", "li", "n"),
    "r": ("t", "", "n"),
    "t": ("l", "c", ""),
    " ": (" ", " ", " ", " ", " ", "", " ‘"),
}
"""What OCR makes of a character."""
_SPECKS = ("", "", "", "", "\n—", "\n*", "\na", "\nI", "\n44", "\nDD")
_SMALL_PRINT = {
    "II": ("U", "H", "IL", "Il", "n"),
    "I.": ("L", "L."),
    "ii": ("u", "n", "ll", "li", "h"),
    "i.": ("1.", "L", "l."),
    "b.": ("h.", "6."),
    "d.": ("4.", "4.", "a.", "cl."),
    "m.": ("in.", "rn.", "ni."),
    "s.": ("5.", "+."),
}
"""Numerals and one-letter cues, which OCR has no dictionary for."""
_SMALL = re.compile(r"II|I\.|ii|\b[ibdms]\.")
_FRAIL = ".,;:_"
"""Marks are misread more often than letters."""


def _careless(text: str, random: Random) -> str:
    return re.sub(r"[A-Z](?=[a-z]{3})", lambda first: first[0].lower() if random.random() < 0.3 else first[0], text)


def damaged(text: str, rate: float, random: Random) -> str:
    text = _SMALL.sub(lambda cue: random.choice(_SMALL_PRINT[cue[0]]) if random.random() < 8 * rate else cue[0], text)
    characters = list(text)
    for _ in range(int(3 * rate * len(text) + random.random())):
        at = random.randrange(len(text))
        if text[at] in _FRAIL or random.random() < 1 / 3:
            other = random.choice("aeilnorstu")
            listed = CONFUSIONS.get(text[at], (text[at],) * 3)
            characters[at] = random.choice((*listed, other, other.upper()) if text[at].isalpha() else listed)
    return "".join(characters)


@dataclass(frozen=True)
class Style:
    """How a book is set. Each type of paragraph has a letter: `¶n` an entry, `¶c` a child, `¶p` prose, and so on."""

    width: int
    indents: dict[str, tuple[int, int]] = field(default_factory=dict)
    """Of a paragraph's first line, and of its others."""
    spaced: str = ""
    """The types of paragraph with an empty line on each side."""
    damage: float = 0
    stray_lines: float = 0
    """The share of lines that OCR follows with an empty one, or joins to the next paragraph."""
    broken: float = 0
    """The share of words after which OCR ends the line too soon, and may add a line of specks."""
    hyphens: float = 0
    page: int = 10_000
    page_break: str = "\f"
    running_heads: bool = True


def _lines(paragraph: str, indents: tuple[int, int], style: Style, random: Random) -> list[str]:
    lines, line, width = [], " " * indents[0], indents[0]
    for word, gap in re.findall(r"([^ ↵]+?(?:(?<=\w\w-)(?=\w)(?![^<]*>)|(?![^ ↵])))([ ↵]*)", paragraph):
        size = len(TAG.sub("", word)) if "<" in word else len(word)
        if width + size > style.width and line.strip():
            cut = re.search(r"(?<=[a-z]{2})[a-z]{3}[.,;]?(?:</[^>]*>)*[.,;]?$", word)
            if cut and random.random() < style.hyphens:
                line, word, size = line + word[: cut.start()] + "-", cut[0], 4
            lines.append(line.rstrip())
            line, width = " " * indents[1], indents[1]
        line, width = line + word + " " * bool(gap), width + size + bool(gap)
        if gap and random.random() < style.broken:
            line += random.choice(_SPECKS)
            gap = "↵"
        width += style.width * ("↵" in gap)
    return [*lines, line.rstrip()]


def typeset(sampler: Sampler, style: Style) -> str:
    """A labelled book. Its rules give the `book`, and a `running-head` and a `footnote` for the ends of pages."""
    random, last = sampler.random, ""
    lines: list[str] = []
    book = re.sub(r"</(\w+)>", lambda end: end[0] + sampler.write_after(end[1]), sampler.write("book"))
    for kind, paragraph in re.findall(r"¶(.)([^¶]*)", re.sub(r"\.((?:<[^>]*>)*)\.(?!\.)", r".\1", book)):
        spaced = (kind in style.spaced or last in style.spaced) != (random.random() < style.stray_lines / 2)
        lines += [""] * (spaced and bool(lines)) * random.choice((1, 1, 1, 2) if kind in "hn" else (1,))
        for line in _lines(paragraph, style.indents.get(kind, (0, 0)), style, random):
            lines += [line, ""] if random.random() < style.stray_lines / 2 else [line]
        last = kind
    for at in range(len(lines) - random.randint(2, style.page), 1, -style.page):
        if not lines[at - 1].endswith("-"):
            note = "\n".join(_lines(sampler.write("footnote"), (0, 0), style, random)) if random.random() < 0.15 else ""
            head = note + "\n" * bool(note) + style.page_break + sampler.write("running-head").replace("↵", "\n")
            gap = random.choice(("", "\n", "\n"))
            bare = style.page_break.endswith("\f") and not style.running_heads
            furniture = f"{gap}<{FURNITURE_KIND}>{head}</{FURNITURE_KIND}>{gap}"
            lines[at : at + bare] = [style.page_break + lines[at] if bare else furniture]
    book = "\n".join(lines) + "\n"
    if (case := random.random()) < 0.03:  # all in capitals, or with a clerk's disregard for them
        book = outside_tags(str.upper if case < 0.015 else partial(_careless, random=random), book)
    return outside_tags(lambda part: damaged(part, style.damage, random), book) if style.damage else book
