"""Score classifiers on labelled issues, in two ways.

Cross-validation shuffles the lines of a journal into folds, as the paper does. A tested line's neighbours, and
its repetitions on other pages, are then in the training set, which flatters. The honest figure comes from
training on one issue and testing on another.
"""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.model_selection import KFold

from kgplugin.errors import InputError
from kgplugin.lines.assembly import bodies
from kgplugin.lines.classes import read_labelled, split_lines
from kgplugin.lines.classifier import LineClassifier
from kgplugin.lines.paper import ALGORITHMS, SETS, LineFeatures, learn_vocabulary
from kgplugin.lines.paper.classifier import train
from kgplugin.lines.paper.features import Matrix, combine
from kgplugin.lines.tokens import Column


class Issue(NamedTuple):
    lines: list[str]
    labels: list[str]


class Case(NamedTuple):
    sets: tuple[str, ...]
    window: bool
    algorithm: str


COMBINATIONS = [sets for size in (1, 2, 3) for sets in combinations(SETS, size)]
CASES = [Case(*case) for case in product(COMBINATIONS, (False, True), ALGORITHMS)]


@dataclass(frozen=True)
class Tally:
    lines: int = 0
    right: int = 0
    publications: int = 0
    """Those labelled and those found, together."""
    whole: int = 0
    """Those found with the right first and last line."""

    @classmethod
    def of(cls, labels: Sequence[str], guess: Sequence[str]) -> "Tally":
        wanted, found = bodies(labels).keys(), bodies(guess).keys()
        right = sum(label == guessed for label, guessed in zip(labels, guess, strict=True))
        return cls(len(labels), right, len(wanted) + len(found), len(wanted & found))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))

    @property
    def accuracy(self) -> float:
        return 100 * self.right / self.lines

    @property
    def f1(self) -> float:
        return 200 * self.whole / self.publications if self.publications else 100.0


def read_journals(paths: Sequence[Path]) -> dict[str, list[Issue]]:
    """The labelled issues in these files and folders. Those of one folder are one journal."""
    journals: dict[Path, dict[Path, Issue]] = {}
    for path in paths:
        files = sorted(path.rglob("*.labels")) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path}: no X.labels file in this folder")
        for file in files:
            text, labels = read_labelled(file)
            journals.setdefault(file.resolve().parent, {})[file.resolve().with_suffix("")] = Issue(
                split_lines(text), labels
            )
    clash = len({folder.name for folder in journals}) < len(journals)
    return {str(folder) if clash else folder.name: list(issues.values()) for folder, issues in journals.items()}


def score_default(issues: Sequence[Issue], words: dict[str, str] | None = None) -> tuple[Tally, Tally]:
    """The default classifier with no labels, and trained on each issue in turn and tested on the others."""
    bundled, unseen = LineClassifier(words), Tally()
    for index, issue in enumerate(issues if len(issues) > 1 else ()):
        classifier = LineClassifier(words).fit([issue.lines], [issue.labels])
        for other in (*issues[:index], *issues[index + 1 :]):
            unseen += Tally.of(other.labels, classifier.predict(other.lines))
    return sum((Tally.of(labels, bundled.predict(lines)) for lines, labels in issues), Tally()), unseen


class Experiment:
    """The paper's cases on one journal. The features are found once, but for a vocabulary that is learned."""

    def __init__(self, issues: Sequence[Issue], features: LineFeatures, learn_words: bool = False) -> None:
        self.issues, self.learn_words = issues, learn_words
        self.lines = [line for issue in issues for line in issue.lines]
        self.labels = np.array([label for issue in issues for label in issue.labels])
        self.rows = np.split(np.arange(len(self.lines)), np.cumsum([len(issue.lines) for issue in issues])[:-1])
        self._sets = {name: features.of(self.lines, name) for name in SETS}

    def folds(self, count: int) -> Iterator[tuple[Column, Column]]:
        if count > len(self.lines):
            raise InputError(f"{len(self.lines)} lines are too few for {count} folds")
        yield from KFold(count, shuffle=True, random_state=0).split(self.labels)

    def matrix(self, case: Case, sets: dict[str, Matrix] | None = None) -> Matrix:
        chosen = [(sets or self._sets)[name] for name in case.sets]
        return sparse.vstack(
            [combine([features[rows] for features in chosen], case.window) for rows in self.rows], format="csr"
        )

    def predictions(self, known: Column, tested: Column, cases: Sequence[Case]) -> Iterator[tuple[Case, list[str]]]:
        """Each case's labels for the tested rows, after training on the known rows alone."""
        sets = self._sets
        if self.learn_words:
            words = learn_vocabulary([self.lines[row] for row in known], self.labels[known].tolist())
            sets = sets | {"vocabulary": LineFeatures(words, ()).of(self.lines, "vocabulary")}
        for case in cases:
            X = self.matrix(case, sets)
            yield case, train(case.algorithm, X[known], self.labels[known]).predict(X[tested]).tolist()

    def cross_validate(self, folds: int, cases: Sequence[Case] = CASES) -> Iterator[tuple[Case, Tally]]:
        """A tally of lines for each case and fold."""
        for known, tested in self.folds(folds):
            for case, guess in self.predictions(known, tested, cases):
                yield case, Tally(len(tested), int((self.labels[tested] == guess).sum()))

    def test_unseen(self) -> Iterator[tuple[Case, Tally]]:
        """A tally for each case and issue that is trained on, over the other issues."""
        for known in self.rows if len(self.rows) > 1 else ():
            others = [rows for rows in self.rows if rows is not known]
            for case, guess in self.predictions(known, np.arange(len(self.lines)), CASES):
                tallies = (Tally.of(self.labels[rows].tolist(), [guess[row] for row in rows]) for rows in others)
                yield case, sum(tallies, Tally())
