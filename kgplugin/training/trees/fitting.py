"""Fit the weights by conditional logistic regression, on the choices that the assembly itself comes to.

Each round assembles every book with the weights so far and notes which options were right. So the weights learn from
trees with the assembly's own mistakes in them. In the first round, which has no weights, the truth makes the choices.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array

from kgplugin.facts.kinship.tree.choice import Choice
from kgplugin.facts.kinship.tree.decoding import Decoder
from kgplugin.facts.kinship.tree.entries import IN_PROSE, LISTED, Entry
from kgplugin.facts.kinship.tree.finding import Changes
from kgplugin.facts.kinship.tree.forest import CHILD, ROOT, SAME, Forest, Option, Person
from kgplugin.facts.kinship.tree.weights import Table, Weights, name_of
from kgplugin.training.trees.outlines import Book, Descendant

ROUNDS = 3
PENALTY = 2.0
"""On the squares of the weights."""
REAL = 2.0
"""How many choices in invented books one in a real book counts for."""
SMALLEST = 0.02


class Example(NamedTuple):
    sorts: list[str]
    features: list[list[str]]
    right: list[bool]
    habits: Table
    weight: float


class Truth:
    def __init__(self, book: Book, entries: Sequence[Entry]) -> None:
        owners = {at: person for person in book.people for span in person.mentions for at in range(*span)}
        self._book = book
        self.of: dict[Entry, Descendant] = {}
        for entry in entries:
            span = entry.span if entry.name else (entry.record.start, min(entry.record.end, entry.span[1] + 20))
            if owner := next((owners[at] for at in range(*span) if at in owners), None):
                self.of[entry] = owner
        if not book.is_whole:
            self._spread(entries)
        self._first: dict[Descendant | None, int] = {
            self.of[entry]: entry.index for entry in entries[::-1] if entry in self.of
        }

    def _spread(self, entries: Sequence[Entry]) -> None:
        """An outline gives one mention in a person's entry. Up to the list, the same first name is the same person."""
        known: dict[str, Descendant] = {}
        for entry in entries:
            if entry.origin == LISTED and entry.opening.label:
                known = {}
            if entry.words and entry in self.of:
                known[entry.words[0]] = self.of[entry]
            elif entry.words and entry.words[0] in known and entry.stands_alone and not entry.opening.label:
                self.of[entry] = known[entry.words[0]]

    def right(self, choice: Choice, forest: Forest) -> list[bool] | None:
        """Which options are right, if the truth knows. To continue a person is better than to be a second child."""
        entry, person = choice.entry, self.of.get(choice.entry)
        is_root = [option.kind == ROOT for option in choice.options]
        if not person or not (person.parent or self._book.is_whole or entry.origin == IN_PROSE):
            return is_root if self._book.is_whole and entry.origin != LISTED else None
        same = [
            kind == SAME and target and self._who(forest.person[target], target) is person
            for kind, target in choice.options
        ]
        placed = [self._is_placed(person, option, forest) for option in choice.options]
        is_absent = min(self._first.get(relative, entry.index) for relative in (person, person.parent)) >= entry.index
        targets = (
            forest.person[option.target]
            for option, is_it in zip(choice.options, same, strict=True)
            if is_it and option.target
        )
        if any(self._who(target.parent) not in (None, person.parent) for target in targets):
            return None  # an earlier mistake, which must not teach that parents' names count for nothing
        if not (any(same) or any(placed) or is_absent):
            return None
        return [*map(bool, next(marks for marks in (same, placed, is_root) if any(marks)))]

    def _who(self, person: Person | None, entry: Entry | None = None) -> Descendant | None:
        mentions = (entry, *person.entries[::-1]) if person else ()
        return next((self.of[mention] for mention in mentions if mention in self.of), None)

    def _is_placed(self, person: Descendant, option: Option, forest: Forest) -> bool:
        if option.kind in (ROOT, SAME) or not option.target or not person.parent:
            return False
        if option.kind != CHILD and (sibling := self.of.get(option.target)):
            return sibling.parent is person.parent
        return self._who(forest.parent_by(option), option.target if option.kind == CHILD else None) is person.parent


def examples_in(book: Book, entries: Sequence[Entry], weights: Weights) -> list[Example]:
    truth, examples = Truth(book, entries), []
    habits: Table = {}

    def teach(choice: Choice, forest: Forest) -> None:
        right = truth.right(choice, forest)
        if right and not all(right):
            examples.append(Example(choice.sorts(), choice.features, right, habits, 1 if book.is_whole else REAL))
        if not weights.features:
            as_read = forest.find(choice.entry.under)
            right = right or [forest.parent_by(option) is as_read and option.kind != SAME for option in choice.options]
            first = right.index(True) if any(right) else 0
            choice.probabilities = [float(at == first) for at in range(len(right))]

    decoder = Decoder(entries, weights, teach)
    habits = decoder.habits
    decoder.decode(entries, {}, set(), Changes(set(), set(), set()))
    return examples


def fitted(
    books: Sequence[tuple[Book, Sequence[Entry]]], rounds: int = ROUNDS, start: Weights | None = None
) -> Weights:
    weights = start or Weights({}, {})
    for _ in range(rounds):
        weights = _regression([example for book in books for example in examples_in(*book, weights)])
    return weights


def _regression(examples: Sequence[Example]) -> Weights:
    """A feature has one weight for its kind of option, wherever the entry comes from, and one more for each origin."""
    columns: dict[tuple[bool, str, str], int] = {}
    indices: list[int] = []
    values: list[float] = []
    ends = [0]
    for example in examples:
        for sort, features in zip(example.sorts, example.features, strict=True):
            habits = example.habits.get(sort, {})
            for feature in features:
                indices.append(columns.setdefault((False, sort, feature), len(columns)))
                values.append(1)
                if feature in habits:
                    indices.append(columns.setdefault((True, sort, name_of(feature)), len(columns)))
                    values.append(habits[feature])
            ends.append(len(indices))
    matrix = csr_array((np.array(values, float), indices, ends), shape=(len(ends) - 1, len(columns)))
    sorts = sorted({sort for _, sort, _ in columns})
    cells = [
        *dict.fromkeys(
            [
                *columns,
                *(
                    (is_habit, sort, feature)
                    for is_habit, seen, feature in columns
                    for sort in sorts
                    if _kind(sort) == _kind(seen)
                ),
            ]
        )
    ]
    sharing = _sharing(cells)
    solution = sharing @ _maximised(matrix, sharing[: len(columns)], examples)
    weights = Weights({}, {})
    for (is_habit, sort, feature), weight in zip(cells, solution, strict=True):
        if abs(weight) >= SMALLEST:
            weights[is_habit].setdefault(sort, {})[feature] = round(float(weight), 2)
    return weights


def _kind(sort: str) -> str:
    return sort.split()[1]


def _sharing(cells: list[tuple[bool, str, str]]) -> csr_array:
    """From the parameters to the weights. Each is a sum of three: for all sorts, for its kind, for its sort."""
    parameters: dict[object, int] = {}
    indices = [
        parameters.setdefault((is_habit, scope, feature), len(parameters))
        for is_habit, sort, feature in cells
        for scope in ("", _kind(sort), sort)
    ]
    scales = [scale for is_habit, _, _ in cells for scale in ((0.15, 0.15, 0.1) if is_habit else (1, 0.8, 0.6))]
    return csr_array((scales, indices, range(0, len(indices) + 1, 3)))


def _maximised(matrix: csr_array, sharing: csr_array, examples: Sequence[Example]) -> NDArray[np.float64]:
    sizes = np.array([len(example.right) for example in examples])
    starts, right = np.cumsum(sizes) - sizes, np.concatenate([example.right for example in examples])
    worth = np.array([example.weight for example in examples], float)

    def loss(parameters: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = matrix @ (sharing @ parameters)
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-30
        total, of_right = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slopes = odds * (np.repeat(worth / total, sizes) - right * np.repeat(worth / of_right, sizes))
        cost = worth @ np.log(total / of_right) + PENALTY * parameters @ parameters / 2
        return cost, sharing.T @ (matrix.T @ slopes) + PENALTY * parameters

    best = minimize(loss, np.zeros(sharing.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 150})
    return np.asarray(best.x)
