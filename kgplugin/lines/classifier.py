"""The default classifier of journal lines. `model` says how it reads, and `training` how it learns."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from kgplugin.errors import InputError
from kgplugin.lines.classes import CLASSES, check_issues
from kgplugin.lines.crf import UNKNOWN, Scores
from kgplugin.lines.features import Lexicon, describe
from kgplugin.lines.model import BLANK, NIL, STATES, Model
from kgplugin.lines.synthetic import synthetic_issues
from kgplugin.lines.tokens import Column
from kgplugin.lines.training import TrainingIssue, adapt, train
from kgplugin.lines.words import DATA, read_words

FORMAT = 3
COVERS = 20
"""How many invented covers are added to training labels that have no cover."""
BUNDLED = DATA / "model.json"
_NAMES = np.array(list(CLASSES), dtype=object)

KnownLabels = Mapping[int, str]
"""The classes that are known, by the index of the line."""
Labelled = tuple[Sequence[str], KnownLabels]


class Classification(NamedTuple):
    labels: list[str]
    confidence: Scores
    pattern: Column
    """The same number for lines that open alike: an answer about one tends to settle the others."""


class LineClassifier:
    """Gives each line of an issue one of the ten classes. Until `fit` is called, it is the bundled model."""

    def __init__(self, words: Mapping[str, str] | None = None) -> None:
        """`words` replaces the Portuguese word list, as `read_words` returns it."""
        self._lexicon = Lexicon(words or read_words())
        self._model: Model | None = None

    def fit(self, issues: Sequence[Sequence[str]], labels: Sequence[Sequence[str]]) -> "LineClassifier":
        """Learn from whole issues, each a list of lines with a list of as many labels, in place of any earlier fit."""
        check_issues(issues, labels)
        self._model = None
        return self.learn([(lines, dict(enumerate(known))) for lines, known in zip(issues, labels, strict=True)])

    def learn(self, issues: Sequence[Labelled]) -> "LineClassifier":
        """Add to what this classifier knows, from issues of which any number of lines are labelled."""
        if training := list(self._training_issues(issues)):
            self._model = adapt(self._trained(), training, self._training_issues(_covers()))
        return self

    def _training_issues(self, issues: Iterable[Labelled]) -> Iterator[TrainingIssue]:
        for lines, known in issues:
            columns = describe(lines, self._lexicon)
            if ((states := _states(known, len(lines))[columns["number"]]) != UNKNOWN).any():
                yield TrainingIssue(columns, states)

    def train_on_synthetic(self) -> "LineClassifier":
        """Learn from the invented journals alone, as the bundled model did."""
        self._model = train(
            list(self._training_issues((lines, dict(enumerate(known))) for lines, known in synthetic_issues()))
        )
        return self

    def predict(self, lines: Sequence[str]) -> list[str]:
        return self.classify(lines).labels

    def classify(self, lines: Sequence[str], known: KnownLabels | None = None) -> Classification:
        """The class of each line and its probability. Lines in `known` keep their class, and their neighbours adapt."""
        states, confidence = np.full(len(lines), BLANK), np.ones(len(lines))
        pattern = np.zeros(len(lines), np.int64)
        columns = describe(lines, self._lexicon)
        if len(number := columns["number"]):
            fixed = _states(known or {}, len(lines))[number]
            states[number], confidence[number] = self._trained().decode(columns, fixed)
            pattern[number] = columns["two"]
        return Classification(_NAMES[states].tolist(), confidence, pattern)

    def _trained(self) -> Model:
        if self._model is None:
            bundled = _bundled()
            self._model = (
                bundled if bundled._lexicon.words == self._lexicon.words else self.train_on_synthetic()
            )._trained()
        return self._model

    def to_json(self) -> str:
        """The model as words and numbers: opening it runs nothing."""
        saved = {"format": FORMAT, "words": self._lexicon.words, **self._trained().to_dict()}
        return json.dumps(saved, separators=(",", ":"))

    @classmethod
    def from_json(cls, saved: str, name: str = "the model") -> "LineClassifier":
        try:
            row = json.loads(saved)
            if (version := row["format"]) == FORMAT:
                classifier = cls(row["words"])
                classifier._model = Model.from_dict(row)
                return classifier
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{name}: not a model of journal lines") from error
        raise InputError(f"{name}: has format {version}, and this kgplugin reads {FORMAT}: upgrade it, or fit again")


@cache
def _bundled() -> LineClassifier:
    return LineClassifier.from_json(BUNDLED.read_text(encoding="utf-8"), str(BUNDLED))


def _covers() -> Iterator[Labelled]:
    """Some invented issues, labelled only as far as their covers go."""
    for lines, labels in islice(synthetic_issues(), COVERS):
        yield lines, dict(enumerate(takewhile({"nil", "blank"}.__contains__, labels)))


def _states(known: KnownLabels, length: int) -> Column:
    """A line with something on it that is labelled `blank` is to be left out, like `nil`."""
    states = np.full(length, UNKNOWN)
    states[list(known)] = [min(STATES[label], NIL) for label in known.values()]
    return states
