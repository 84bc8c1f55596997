"""Build the prior in two stages: from invented lists and family pages, and then with real lists among them.

The second is short, so that it can be repeated with each kind of real list left out. Its weights are averaged with
the first stage's, since by themselves they read those few kinds better and all others worse.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

from kgplugin.lists.any_list.prior import Prior
from kgplugin.records import Record
from kgplugin.resources import ONTOLOGIES
from kgplugin.training.any_list.descent import fit
from kgplugin.training.any_list.dialogues import UNSCORED, Dialogue, excerpt, reset
from kgplugin.training.any_list.invented import invented_list, labelled_list

READINGS, REAL_SHARE = 9000, 0.16
"""How many times a list is read in the first stage, and the second stage's length beside that."""
REAL, FAMILIES = 0.5, 0.08
"""The shares of dialogues about real lists, in the second stage, and about family pages."""
RESET = 0.3
"""The share of real excerpts that are set in other lines."""
WORDS = 25, 40, 80, 200, 400, 600, 600, 900, 1400
WORDY = 15
"""A list with so many words to a record is drawn three times as often, in excerpts twice as long."""

Labelled = tuple[str, list[Record]]


def _real(labels: Path) -> Labelled:
    rows = map(json.loads, labels.read_text(encoding="utf-8").splitlines())
    return labels.with_suffix(".txt").read_bytes().decode(), [Record.from_dict(row) for row in rows]


def _family_pages() -> list[Labelled]:
    pages = []
    for path in sorted((ONTOLOGIES / "family" / "pages").glob("*.txt")):
        labelled = path.read_text(encoding="utf-8").replace("<Children>", "").replace("</Children>", "")
        if "<Resumed>" not in labelled and f"<{UNSCORED}>" not in labelled:
            pages.append(labelled_list(labelled, ("Head", "Child")))
    return [(text, records) for text, records in pages if len(records) > 5]


def _stage(lists: Sequence[Path], readings: int, start: Prior | None = None) -> Prior:
    random, real, families = Random(readings), [_real(path) for path in lists], _family_pages()
    wordy = [len(text.split()) > WORDY * len(records) for text, records in real]

    def new_dialogue() -> Dialogue:
        lot, words = random.random(), random.choice(WORDS)
        if lot < REAL and real:
            (at,) = random.choices(range(len(real)), [1 + 2 * long for long in wordy])
            text, records = excerpt(*real[at], words * (1 + wordy[at]), random)
            return Dialogue(reset(text, records, random) if random.random() < RESET else text, records, random)
        if lot > 1 - FAMILIES:
            return Dialogue(*excerpt(*random.choice(families), min(words, 600), random), random)
        return Dialogue(*invented_list(random, words), random)

    return fit(new_dialogue, readings, random, start)


def first_stage(readings: int = READINGS) -> Prior:
    return _stage((), readings)


def second_stage(start: Prior, lists: Sequence[Path], readings: int = READINGS) -> Prior:
    """`lists` are JSON Lines files, each beside its text. `readings` is the length of the first stage."""
    if not lists:
        return start
    tuned = _stage(lists, max(1, round(REAL_SHARE * readings)), start)
    return Prior(*((before + after) / 2 for before, after in zip(start, tuned, strict=True)))
