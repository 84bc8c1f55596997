"""The default classifier of journal lines. `model` says how it reads, and `training` how it learns."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import starmap
from typing import NamedTuple

import numpy as np

from kgplugin.blas_threads import on_one_thread
from kgplugin.documents.typography import Typography
from kgplugin.errors import InputError
from kgplugin.lines.alignment import check_in_step
from kgplugin.lines.classes import CLASSES, check_issues
from kgplugin.lines.crf import UNKNOWN, Scores
from kgplugin.lines.features import Lexicon, describe
from kgplugin.lines.model import BLANK, NIL, STATES, Model
from kgplugin.lines.templates import Columns
from kgplugin.lines.tokens import Column
from kgplugin.lines.training import TrainingIssue, adapt
from kgplugin.lines.words import DATA
from kgplugin.resources import user_readers

FORMAT = 4
BUNDLED = DATA / "model.json"
_NAMES = np.array(list(CLASSES), dtype=object)

KnownLabels = Mapping[int, str]
"""The classes that are known, by the index of the line."""


class Labelled(NamedTuple):
    lines: Sequence[str]
    known: KnownLabels
    typography: Typography | None = None

    def unprinted(self) -> list[int]:
        """The lines that are white on white, such as a typesetter's marks, unless they are labelled as text."""
        hidden = self.typography.number[self.typography.unprinted > 0].tolist() if self.typography else []
        return [number for number in hidden if self.known.get(number, "nil") in ("nil", "blank")]

    def columns(self, lexicon: Lexicon) -> Columns:
        """An unprinted line counts as empty: as a running head, it would cast doubt on the headings beside it."""
        lines = list(self.lines)
        for number in self.unprinted():
            lines[number] = ""
        return describe(lines, lexicon, self.typography)


class Classification(NamedTuple):
    labels: list[str]
    confidence: Scores
    pattern: Column
    """The same number for lines that open alike: an answer about one tends to settle the others."""
    apart: Scores
    """The probability that a line does not go on with the publication above it."""


class LineClassifier:
    """Gives each line of an issue one of the ten classes. Until `fit` is called, it is the bundled model."""

    def __init__(self, words: Mapping[str, str] | None = None) -> None:
        """`words` replaces the bundled word lists, as `read_words` returns it. Groups are known by their names."""
        lexicon, model = _bundled()
        self._untaught = Lexicon(words, list(lexicon.numbers)) if words else lexicon, model
        self._lexicon, self._model = self._untaught

    def fit(self, issues: Sequence[Sequence[str]], labels: Sequence[Sequence[str]]) -> "LineClassifier":
        """Learn from whole issues, each a list of lines with a list of as many labels, in place of any earlier fit."""
        check_issues(issues, labels)
        for number, (lines, known) in enumerate(zip(issues, labels, strict=True), 1):
            check_in_step(known, LineClassifier().predict(lines), f"the labels of issue {number}")
        self._lexicon, self._model = self._untaught
        return self.learn([(lines, dict(enumerate(known))) for lines, known in zip(issues, labels, strict=True)])

    @on_one_thread()
    def learn(self, issues: Sequence[Labelled | tuple[Sequence[str], KnownLabels]]) -> "LineClassifier":
        """Add to what this classifier knows, from issues of which any number of lines are labelled.

        Lines with no label count too: the labels are learned in the way that disturbs them least.
        """
        training = list(training_issues(starmap(Labelled, issues), self._lexicon))
        if any((issue.states != UNKNOWN).any() for issue in training):
            self._model = adapt(self._model, training)
        return self

    def predict(self, lines: Sequence[str]) -> list[str]:
        return self.classify(lines).labels

    @on_one_thread()
    def classify(
        self, lines: Sequence[str], known: KnownLabels | None = None, typography: Typography | None = None
    ) -> Classification:
        """The class of each line and its probability. Lines in `known` keep their class, and their neighbours adapt."""
        states, confidence = np.full(len(lines), BLANK), np.ones(len(lines))
        pattern, apart = np.zeros(len(lines), np.int64), np.ones(len(lines))
        issue = Labelled(lines, known or {}, typography)
        states[issue.unprinted()], columns = NIL, issue.columns(self._lexicon)
        if len(number := columns["number"]):
            fixed = _states(issue.known, len(lines))[number]
            states[number], confidence[number], apart[number] = self._model.decode(columns, fixed)
            pattern[number] = columns["two"]
        return Classification(_NAMES[states].tolist(), confidence, pattern, apart)

    def to_json(self) -> str:
        """The model as words and numbers: opening it runs nothing."""
        return model_json(self._lexicon, self._model)

    @classmethod
    def from_json(cls, saved: str, name: str = "the model") -> "LineClassifier":
        lexicon, model = _opened(saved, name)
        classifier = cls(lexicon.words)
        classifier._lexicon, classifier._model = lexicon, model
        return classifier


def training_issues(issues: Iterable[Labelled], lexicon: Lexicon) -> Iterator[TrainingIssue]:
    for issue in issues:
        columns = issue.columns(lexicon)
        if len(columns["number"]):
            yield TrainingIssue(columns, _states(issue.known, len(issue.lines))[columns["number"]])


def model_json(lexicon: Lexicon, model: Model) -> str:
    saved = {"format": FORMAT, "words": lexicon.words, "groups": list(lexicon.numbers), **model.to_dict()}
    return json.dumps(saved, separators=(",", ":"))


def _opened(saved: str, name: str) -> tuple[Lexicon, Model]:
    try:
        row = json.loads(saved)
        if (version := row["format"]) in (3, FORMAT):  # format 3 has no networks, and no list of groups
            return Lexicon(row["words"], row.get("groups", ())), Model.from_dict(row)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{name}: not a model of journal lines") from error
    raise InputError(f"{name}: has format {version}, and this kgplugin reads 3 and {FORMAT}: upgrade it, or fit again")


@cache
def _bundled() -> tuple[Lexicon, Model]:
    path = user_readers().get("journal", BUNDLED)
    return _opened(path.read_text(encoding="utf-8"), str(path))


def _states(known: KnownLabels, length: int) -> Column:
    """A line with something on it that is labelled `blank` is to be left out, like `nil`."""
    states = np.full(length, UNKNOWN)
    states[list(known)] = [min(STATES[label], NIL) for label in known.values()]
    return states
