"""Print the invented journals of `invented.txt`, with the class of every line. That file explains its notation."""

import random
import re
import textwrap
from collections.abc import Iterator
from functools import cache
from itertools import cycle

from kgplugin.documents import read_text
from kgplugin.lines.classes import FURTHER
from kgplugin.lines.words import DATA

PRINTINGS = 11
"""How many times each layout is printed."""
WIDTHS = (64, 96, 110, 84, 52, 72, 125)
"""Characters in a line."""
SPACINGS = ((0, 0, 0), (0, 0, 0), (0, 0, 0), (1, 0, 0), (1, 0.6, 0), (0.3, 0.3, 0), (0.7, 0.7, 0.3))
"""The chance of an empty line before a block, before any other paragraph, and before any other line."""
HEADING_WIDTHS = (40, 48, 48, 80)
"""Headings are mostly set in larger type, so they break sooner."""
RUN_ON, SHOUTED = 0.15, 0.04
"""The chance that a publication's last paragraphs are run together, and that it is all in capitals."""
PAGE = 50
"""Lines on a page, give or take a tenth."""

Row = tuple[str, str]


@cache
def _rules() -> dict[str, list[str]]:
    blocks = re.findall(r"^\[(.+)\]\n((?:.+\n)+)", read_text(DATA / "invented.txt"), re.MULTILINE)
    return {name: choices.splitlines() for name, choices in blocks}


def synthetic_issues(seed: int = 0) -> Iterator[tuple[list[str], list[str]]]:
    """The lines and the labels of each issue."""
    rng = random.Random(seed)
    for number, (issue, head) in enumerate(zip(_rules()["issue"] * PRINTINGS, cycle(_rules()["running head"]))):
        text = _typeset(_expand(issue, rng, {}, {}), rng)
        rows = _paginate(text, _expand(head, rng, {}, {}), "\f" * (number % 4 == 1), rng)
        lines, labels = zip(*rows, strict=True)
        yield list(lines), list(labels)


def _expand(choice: str, rng: random.Random, habits: dict[str, float], latest: dict[str, str]) -> str:
    def fill(slot: re.Match[str]) -> str:
        mark, name, most, optional = slot.groups()
        if name == "page":
            return slot[0]
        if mark == "^" and name in latest:
            return latest[name]
        times = 1 - bool(optional) + int(rng.random() * (2 if optional else int(most or 1)))
        choices = _rules()[name.lower()]
        draws = [habits.setdefault(name, rng.random()) if mark == "=" else rng.random() for _ in range(times)]
        parts = [_expand(choices[int(draw * len(choices))], rng, habits, latest) for draw in draws]
        text = latest[name] = (" " if name.lower() == "reasons" else " / ").join(parts)
        return text.upper() if name.isupper() else text

    numbered = re.sub("#", lambda _: str(int(rng.random() * 10)), choice)
    return re.sub(r"\{([=^])?([^{}*?]+)(?:\*(\d+))?(\?)?\}", fill, numbered)


def _typeset(text: str, rng: random.Random) -> Iterator[Row]:
    width, heading_width, spacing = rng.choice(WIDTHS), rng.choice(HEADING_WIDTHS), rng.choice(SPACINGS)
    for label, block in re.findall(r"<(\w+)>([^<]*)", text):
        is_body = label == "iprocess"
        if is_body and rng.random() < SHOUTED:
            block = block.upper()
        paragraphs = [paragraph for paragraph in block.split(" / ") if paragraph]
        if is_body and len(paragraphs) > 4 and rng.random() < RUN_ON:
            paragraphs[2:-1] = [" ".join(paragraphs[2:-1])]
        for number, paragraph in enumerate(paragraphs):
            capitals = sum(map(str.isupper, paragraph)) / len(paragraph)
            room = heading_width if label.endswith("title") else int(width / (1 + 0.4 * capitals))
            for place, line in enumerate(textwrap.wrap(paragraph, room)):
                if rng.random() < spacing[2 if place else min(number, 1)]:
                    yield "", "blank"
                yield line, label
                label = FURTHER.get(label, label)


def _paginate(rows: Iterator[Row], head: str, form_feed: str, rng: random.Random) -> Iterator[Row]:
    page, left = 1, PAGE
    for row in rows:
        if left <= 0:
            page, left = page + 1, int(PAGE * (0.9 + 0.2 * rng.random()))
            yield from ((line, "nil") for line in (form_feed + head).replace("{page}", str(page)).split(" / "))
        yield row
        left -= 1
