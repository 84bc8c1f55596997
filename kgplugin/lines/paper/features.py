"""The paper's three feature sets. Every feature is yes or no, and a matrix has a row for each line."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import chi2

from kgplugin.languages import plain
from kgplugin.lines.words import read_patterns, read_words, words_of

Matrix = Any
"""A SciPy CSR matrix."""

SETS = ("general", "vocabulary", "patterns")
LEARNED_WORDS = 180

GENERAL: dict[str, Callable[[str], object]] = {
    "is empty": lambda line: not line,
    "is in capitals": str.isupper,
    "starts with a capital": lambda line: line[:1].isupper(),
    "starts with a small letter": lambda line: line[:1].islower(),
    "starts with a digit": lambda line: line[:1].isdigit(),
    "starts with an enumeration": re.compile(r"(\d{1,3}|[IVXL]+|[a-z]) ?[.)–-] ").match,
    "has every long word capitalised": lambda line: line and not re.search(r"\b[a-zà-ú]{4}", line),
    "has a digit": re.compile(r"\d").search,
    "has a colon": lambda line: ":" in line,
    "has a comma": lambda line: "," in line,
    "ends with a digit": lambda line: line[-1:].isdigit(),
    "ends with a full stop": lambda line: line.endswith("."),
    "is one word": lambda line: len(line.split()) == 1,
    "is under 30 characters": lambda line: len(line) < 30,
    "is under 55 characters": lambda line: len(line) < 55,
}


def learn_vocabulary(lines: Sequence[str], labels: Sequence[str], size: int = LEARNED_WORDS) -> list[str]:
    """The words that tell the classes apart best by chi-squared, taken in turn for each class against the rest."""
    if not any(map(words_of, lines)):
        return []
    counter = CountVectorizer(analyzer=words_of, binary=True)
    present, classes = counter.fit_transform(lines), np.asarray(labels)
    recurs = np.asarray(present.sum(axis=0)).ravel() > 1
    rankings = [np.argsort(-np.nan_to_num(chi2(present, classes == label)[0]) * recurs) for label in np.unique(classes)]
    return list(dict.fromkeys(counter.get_feature_names_out()[np.column_stack(rankings)[:size].ravel()]))[:size]


class LineFeatures:
    def __init__(self, words: Iterable[str] | None = None, patterns: Iterable[re.Pattern[str]] | None = None) -> None:
        """The lists default to the Portuguese ones."""
        self.words = list(dict.fromkeys(map(plain, read_words() if words is None else words))) or [""]
        self.patterns = list(read_patterns() if patterns is None else patterns)

    def of(self, lines: Sequence[str], name: str) -> Matrix:
        """The features of one set."""
        if name == "vocabulary":
            counter = CountVectorizer(analyzer=words_of, vocabulary=self.words, binary=True, dtype=float)
            return counter.transform(lines)
        tests = list(GENERAL.values()) if name == "general" else [pattern.search for pattern in self.patterns]
        stripped = [line.strip() for line in lines]
        columns = [np.fromiter(map(bool, map(test, stripped)), bool, len(lines)) for test in tests]
        return sparse.csr_matrix(np.column_stack(columns), dtype=float)

    def names(self, sets: Sequence[str], window: bool) -> list[str]:
        """What each column of `combine` says, to be read in a rule."""
        names = {
            "general": list(GENERAL),
            "vocabulary": [f'has "{word}"' for word in self.words],
            "patterns": [f"matches /{pattern.pattern}/" for pattern in self.patterns],
        }
        places = ["line", "line before", "line after"] if window else ["line"]
        return [f"{place} {feature}" for place in places for name in sets for feature in names[name]]


def combine(matrices: Sequence[Matrix], window: bool) -> Matrix:
    """The sets of one issue side by side and, for the sliding window, those of the line before and the line after."""
    line = sparse.hstack(matrices, format="csr")
    if not window:
        return line
    edge = sparse.csr_matrix((1, line.shape[1]))
    return sparse.hstack([line, sparse.vstack([edge, line[:-1]]), sparse.vstack([line[1:], edge])], format="csr")
