"""Build the prior from invented lists, the invented family pages, and a folder of labelled lists."""

import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

from kgplugin.lists.any_list.prior import Prior
from kgplugin.records import Record
from kgplugin.resources import ONTOLOGIES
from kgplugin.training.any_list.descent import fit
from kgplugin.training.any_list.dialogues import UNSCORED, Dialogue, excerpt
from kgplugin.training.any_list.invented import invented_list, labelled_list

READINGS = 12000
REAL, FAMILIES = 0.36, 0.08
"""The shares of dialogues about real lists and about family pages. The rest are about invented lists."""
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


def build(lists: Sequence[Path], readings: int = READINGS) -> Prior:
    """`lists` are JSON Lines files, each beside its text."""
    random, real, families = Random(readings), [_real(path) for path in lists], _family_pages()
    wordy = [len(text.split()) > WORDY * len(records) for text, records in real]

    def new_dialogue() -> Dialogue:
        lot, words = random.random(), random.choice(WORDS)
        if lot < REAL and real:
            (at,) = random.choices(range(len(real)), [1 + 2 * long for long in wordy])
            return Dialogue(*excerpt(*real[at], words * (1 + wordy[at]), random), random)
        if lot > 1 - FAMILIES:
            return Dialogue(*excerpt(*random.choice(families), min(words, 600), random), random)
        return Dialogue(*invented_list(random, words), random)

    return fit(new_dialogue, readings, random)
