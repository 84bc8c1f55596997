"""Teach the reader and the CRF side by side, with a document's labels standing in for the user.

Both are given the first record of each kind, and then each time the record that the CRF is least sure of. The choice
is the CRF's because the reader's short questions would teach it little, and so flatter the reader. A label is one
field. Each reading along the way is scored on the same words: those that were never shown.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kgplugin.lists.evaluation.crf import Crf
from kgplugin.lists.evaluation.labels import Labelled
from kgplugin.lists.evaluation.scores import LEVELS, Disagreement, Score, Scorer
from kgplugin.lists.reader import ListReader
from kgplugin.records import Record
from kgplugin.shapes import Shape

SYSTEMS = ("kgplugin", "CRF")
MOST_SHOWN = 0.5
"""The share of a document's fields that may be spent as labels. The rest are needed for the score."""
POINTS = 30
"""About so many steps at most make a curve. With a larger budget, each step has several records."""


class Point(NamedTuple):
    labels: int
    scores: dict[str, dict[str, Score]]
    """By system and level."""


@dataclass(frozen=True)
class Trial:
    name: str
    curve: tuple[Point, ...]
    """From no label to all that were spent."""
    disagreements: dict[str, Disagreement]
    """By level, after the last label. The first system is the reader."""


def run_trial(labelled: Labelled, shape: Shape, budget: int) -> Trial:
    text, records = labelled.text, labelled.records
    budget = min(budget, max(len(records[0].fields), int(MOST_SHOWN * sum(len(record.fields) for record in records))))
    reader, crf = ListReader(shape), Crf(text, (record[:2] for record in records))
    shown: list[Record] = []
    spent, steps = 0, list[tuple[int, tuple[Sequence[Record], Sequence[Record]]]]()
    while not steps or spent > steps[-1][0]:
        tagged = crf.read()
        steps.append((spent, (reader.read(text).records, tagged)))
        kinds, taken = {record.kind for record in shown}, set(shown)
        pairs = zip(tagged, records, strict=True)
        for _, record in sorted(pairs, key=lambda pair: (pair[1].kind in kinds) * (1 + pair[0].confidence)):
            if record not in taken and spent + len(record.fields) <= budget:
                reader.teach(text, [record])
                crf.teach(record)
                shown.append(record)
                spent += len(record.fields)
                if spent - steps[-1][0] >= budget / POINTS:
                    break
    scorer = Scorer(text, records, (record[:2] for record in shown))
    curve = (Point(labels, dict(zip(SYSTEMS, map(scorer.score, both), strict=True))) for labels, both in steps)
    return Trial(labelled.name, tuple(curve), scorer.compare(*steps[-1][1]))


def pooled(trials: Sequence[Trial], name: str) -> Trial:
    """The sum of several. A point has each document as it was with at most the same number of labels."""
    curve = []
    for most in sorted({point.labels for trial in trials for point in trial.curve}):
        points = [[point for point in trial.curve if point.labels <= most][-1] for trial in trials]
        scores = {
            system: {level: sum((point.scores[system][level] for point in points), Score()) for level in LEVELS}
            for system in SYSTEMS
        }
        curve.append(Point(sum(point.labels for point in points), scores))
    totals = {level: sum((trial.disagreements[level] for trial in trials), Disagreement()) for level in LEVELS}
    return Trial(name, tuple(curve), totals)
