"""Write the text of an invented journal from a grammar. `ontologies/journal/invented.txt` explains the notation."""

import random
import re
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from kgplugin.documents import read_text
from kgplugin.lines.words import DATA

_SLOT = re.compile(r"\{([=^])?([^{}*?]+)(?:\*(\d+))?(\?)?\}")
BORROWED = 0.6


class Layout(NamedTuple):
    """One kind of journal: a choice of a grammar's rule `issue`."""

    grammar: str
    number: int


class Copy(NamedTuple):
    """What a printer is given."""

    blocks: list[tuple[str, list[str]]]
    """The class of each block's first line, and its paragraphs."""
    head: str
    foot: str
    traits: dict[str, str]


@cache
def _rules(grammar: str) -> dict[str, list[str]]:
    blocks = re.findall(r"^\[([a-z -]+)\]\n((?:.+\n)+)", read_text(DATA / grammar), re.MULTILINE)
    return {name: choices.splitlines() for name, choices in blocks}


def layouts() -> list[Layout]:
    names = sorted((path.name for path in DATA.glob("invented*.txt")), key=lambda name: (len(name), name))
    return [Layout(name, number) for name in names for number in range(len(_rules(name)["issue"]))]


def copy_of(layout: Layout, rng: random.Random, length: int = 1, prose: Sequence[str] = ()) -> Copy:
    """`length` issues in one, which has the cover of the first. Most of its `reasons` are from any `prose`."""
    rules, counters = _rules(layout.grammar), {"count": count(int(10 ** rng.uniform(0, 5.7))), "nth": count(1)}
    habits: dict[str, float] = {}
    latest: dict[str, str] = {}

    def expand(choice: str) -> str:
        return _SLOT.sub(fill, re.sub("#", lambda _: str(int(rng.random() * 10)), choice))

    def fill(slot: re.Match[str]) -> str:
        mark, name, most, optional = slot.groups()
        if name == "page":
            return slot[0]
        if name == "from one":
            counters["nth"] = count(1)
            return ""
        if name in counters:
            return str(next(counters[name]))
        if name == "reasons" and prose and rng.random() < BORROWED:
            return rng.choice(prose)
        if mark == "^" and name in latest:
            return latest[name]
        times = 1 - bool(optional) + int(rng.random() * (2 if optional else int(most or 1)))
        choices = rules[name.lower()]
        draws = [habits.setdefault(name, rng.random()) if mark == "=" else rng.random() for _ in range(times)]
        parts = [expand(choices[int(draw * len(choices))]) for draw in draws]
        text = latest[name] = (" " if name.lower() == "reasons" else " / ").join(parts)
        return text.upper() if name.isupper() else text

    issue = rules["issue"][layout.number]
    blocks = [
        (label, [paragraph.strip() for paragraph in block.split(" / ") if paragraph.strip(" >/")])
        for part in range(length)
        for label, block in re.findall(r"<(\w+)>([^<]*)", expand(issue))
        if label != "nil" or not part
    ]
    return Copy(blocks, expand("{running head}"), expand("{running foot}"), dict(re.findall(r"@(\w+)=(\S+)", issue)))
