"""A classifier over hashed features, with one small hidden layer. It picks one of a few moves, and learns online.

A feature is a template, such as "event next.unit", with the values that it has at one word. Its row of weights has
a column for each *part* of a move, and a move scores the sum of its parts. `Marriage.Spouse.Birth.Date` has the parts
"the spouse's" and "Birth", so what is learned of one birth, or of one fact of a spouse, serves all the others.
A weight that has been moved often moves less (AdaGrad). So a user's example changes little of what a bundled
reader knows well, and teaches a new cue word at once.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from kgplugin.lists.compiled_loops import Array, Row, inlined, kernel
from kgplugin.lists.tokens.scanning import WORD

ATOMS = 4
"""The most values that one template joins."""
LANES = 8
"""Rows are padded to a multiple of this, to be added in one instruction."""
ROWS_AT_ONCE = 8
"""The rows that `_add_up` sums in one pass. It names each, so this changes only with it."""
BUCKET = 4
"""The slots in which a key may be."""
HIDDEN = 16
"""Columns of each row that are summed, cut off at zero and mixed into the parts. They join what no template joins."""
MIXING_RATE = 0.02
LEAST_ERROR = 0.01
"""A smaller error teaches nothing, which keeps the table small."""
FIRST_ACCUMULATED, MOST_ACCUMULATED = 0.5, 50
"""AdaGrad's sum of squared errors: for a new feature, and at most for a stored one, which examples must still move."""
LEAST_PRIOR, NEW_MOVE_PRIOR = -6.0, -2.0
"""The most that the network can count against a move, so that an example can overrule it; and against a user's move."""
_SCATTER = (0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x369DEA0F31A53F85, 0x27BB2EE687B0B0FD)
"""Odd numbers, one for each of the `ATOMS`, that spread values over the high bits of a key."""


class Features(NamedTuple):
    """Templates, compiled. A value is a name in `state`, or a column of the word at an anchor."""

    state: Any
    atoms: Array
    templates: Array
    verbatim: Array
    """Whether a template spells out a word. Bundled readers use none of those, so they suit any language."""
    anchors: int

    @classmethod
    def of(cls, state: Any, anchors: str, templates: str) -> "Features":
        places, columns, state_names = anchors.split(), list(WORD.names or ()), list(state.names or ())
        rows = [template.split() for template in templates.replace("\n", ",").split(",") if template.strip()]
        read = sorted({name for row in rows for name in row} - set(state_names))
        atoms = [(places.index(name.rpartition(".")[0] or "here"), columns.index(name.split(".")[-1])) for name in read]
        slots = [[(state_names + read).index(name) for name in row] + [0] * (ATOMS - len(row)) for row in rows]
        verbatim = [any(name.endswith("word") for name in row) for row in rows]
        return cls(state, np.array(atoms, np.uint32), np.array(slots, np.uint32), np.array(verbatim), len(places))


class Weights(NamedTuple):
    """A key, a row of weights and an AdaGrad accumulator for each feature; and the weights of the hidden layer."""

    keys: Array
    rows: Array
    accumulators: Array
    mixing: Array


class Classifier(NamedTuple):
    atoms: Array
    templates: Array
    rates: Array
    parts: Array
    """For each move, its columns. Column 0 stays empty, and pads."""
    slots: Array
    """A hash table of keys, each with its row's number in the low 24 bits."""
    rows: Array
    accumulators: Array
    mixing: Array
    counters: Array
    """The rows in use, and the state of a random sequence."""
    values: Array
    """The decoder's state, and then the columns that the `atoms` read."""
    anchors: Array
    keys: Array
    active: Array
    """The row of each of the `keys`, or else the last row, which stays empty."""
    sums: Array
    steps: Array
    probabilities: Array
    """The probability of each move at the last choice, among those that were `possible`."""
    possible: Array
    prior: Array
    """What the network adds to the score of each move."""

    @classmethod
    def of(cls, features: Features, parts: Array, known: Weights | None, room: int, verbatim: float) -> "Classifier":
        """`room` is for features that are not `known`. `verbatim` is the learning rate of word-identity features."""
        used = len(known.keys) if known else 0
        width = HIDDEN - (-(int(parts.max()) + 1) // LANES) * LANES
        mixing = np.zeros((HIDDEN, width), np.float32)
        rows, accumulators = np.zeros((used + room + 1, width), np.float32), np.zeros(used + room, np.float32)
        slots = np.zeros(max(BUCKET, 1 << (2 * (used + room)).bit_length()), np.int64)
        if known:
            rows[:used, : known.rows.shape[1]] = known.rows
            accumulators[:used] = np.minimum(known.accumulators, MOST_ACCUMULATED)
            mixing[:, : known.rows.shape[1]] = known.mixing
            _enter(slots, known.keys)
        else:
            columns = parts.max()
            mixing[:, HIDDEN + 1 : HIDDEN + 1 + columns] = np.random.default_rng(0).normal(0, 0.2, (HIDDEN, columns))
        return cls(
            features.atoms,
            features.templates,
            np.where(features.verbatim, verbatim, 1).astype(np.float32),
            (parts + HIDDEN).astype(np.uint32),
            slots,
            rows,
            accumulators,
            mixing,
            np.array([used, 1]),
            np.zeros(len(features.state) + len(features.atoms), np.int32),
            np.zeros(features.anchors, np.int64),
            np.zeros(len(features.templates), np.int64),
            np.full(-(-len(features.templates) // ROWS_AT_ONCE) * ROWS_AT_ONCE, used + room, np.uint32),
            np.zeros(width, np.float32),
            np.zeros(width, np.float32),
            np.zeros(len(parts), np.float32),
            np.ones(len(parts), np.bool_),
            np.zeros(len(parts), np.float32),
        )

    def state(self, columns: Any) -> Row:
        """The first of `values`, by name. As a field, it would make each classifier a type to be compiled apart."""
        return self.values[: len(columns)].view(columns)[0]

    def weights(self, most: int) -> Weights:
        """Those of the `most` features that have large weights and were often updated."""
        entries = self.slots[self.slots != 0]
        used = entries & 0xFFFFFF
        worth = np.abs(self.rows[used]).max(axis=1) * np.sqrt(self.accumulators[used] - FIRST_ACCUMULATED)
        best = np.argsort(-worth, kind="stable")[:most]
        return Weights(entries[best] >> 24, self.rows[used[best]], self.accumulators[used[best]], self.mixing)


def parts_table(moves: Sequence[Sequence[object]]) -> Array:
    """Number the parts of the moves in order of first use, from 2. Each move gets a spare last place for column 1."""
    numbers: dict[object, int] = {}
    table = np.zeros((len(moves), max(map(len, moves), default=0) + 1), np.int32)
    for row, parts in zip(table, moves, strict=True):
        row[: len(parts)] = [numbers.setdefault(part, len(numbers) + 2) for part in parts]
    return table


@inlined
def _entry(slots: Array, key: int) -> int:
    """A key's entry, or 0. All of its bucket is looked at, which is quicker than guessing where to stop."""
    first, entry = np.uint64(key & len(slots) - BUCKET), 0
    for place in range(BUCKET):
        slot = slots[first + np.uint64(place)]
        entry |= slot if slot >> 24 == key else 0
    return entry


@inlined
def _put(slots: Array, key: int, row: int) -> bool:
    """A feature whose bucket is full is left out. A few in a hundred are, and those that matter most come first."""
    first = key & len(slots) - BUCKET
    for slot in range(first, first + BUCKET):
        if slots[slot] == 0:
            slots[slot] = key << 24 | row
            return True
    return False


@kernel
def _enter(slots: Array, keys: Array) -> None:
    for row in range(len(keys)):
        _put(slots, keys[row], row)


@inlined
def by_chance(model: Classifier, share: float) -> bool:
    model.counters[1] = model.counters[1] * 48271 % 0x7FFFFFFF
    return model.counters[1] < share * 0x7FFFFFFF


@inlined
def _add_up(model: Classifier, cells: Array, dropout: float) -> None:
    """Sum the rows of the features. Several at once, since each pass over the columns costs more than its additions."""
    values, templates, active, sums, rows = model.values, model.templates, model.active, model.sums, model.rows
    first, empty = len(values) - len(model.atoms), len(rows) - 1
    for atom in range(len(model.atoms)):
        values[first + atom] = cells[model.anchors[model.atoms[atom, 0]], model.atoms[atom, 1]]
    for index in range(len(templates)):
        key = (index + 1) * 0x632BE59BD9B4E019
        for atom in range(ATOMS):
            key += values[templates[index, atom]] * _SCATTER[atom]
        model.keys[index] = (key >> 26 ^ key >> 48) & 0x3FFFFFFFFF | 1 << 38
    for index in range(len(templates) if dropout else 0):
        model.keys[index] *= not by_chance(model, dropout)
    for index in range(len(templates)):
        entry = _entry(model.slots, model.keys[index])
        active[index] = entry & 0xFFFFFF if entry else empty
    for k in range(len(sums)):
        sums[k] = 0
    for at in range(0, len(active), ROWS_AT_ONCE):
        a, b, c, d = rows[active[at]], rows[active[at + 1]], rows[active[at + 2]], rows[active[at + 3]]
        e, f, g, h = rows[active[at + 4]], rows[active[at + 5]], rows[active[at + 6]], rows[active[at + 7]]
        for k in range(len(sums)):
            sums[k] += a[k] + b[k] + c[k] + d[k] + e[k] + f[k] + g[k] + h[k]
    zero, mixing = np.float32(0), model.mixing
    for at in range(0, HIDDEN, 4):
        a, b, c, d = mixing[at], mixing[at + 1], mixing[at + 2], mixing[at + 3]
        w, x, y, z = max(sums[at], zero), max(sums[at + 1], zero), max(sums[at + 2], zero), max(sums[at + 3], zero)
        for k in range(len(sums)):
            sums[k] += w * a[k] + x * b[k] + y * c[k] + z * d[k]


@inlined
def set_prior(model: Classifier, scores: Array) -> None:
    """Take the network's scores at one word, counted from the best of the possible moves. There may be none."""
    best = np.float32(-1e9)
    for move in range(len(scores)):
        best = max(best, scores[move]) if model.possible[move] else best
    for move in range(len(model.prior) if len(scores) else 0):
        model.prior[move] = max(scores[move] - best, LEAST_PRIOR) if move < len(scores) else NEW_MOVE_PRIOR


@inlined
def _score(model: Classifier, cells: Array, dropout: float) -> None:
    _add_up(model, cells, dropout)
    sums, p = model.sums, model.probabilities
    best, total = np.float32(-1e9), np.float32(0)
    for move in range(len(p)):
        score = np.float32(-1e9)
        if model.possible[move]:
            score = np.float32(0)
            for place in range(model.parts.shape[1]):
                score += sums[model.parts[move, place]]
            score = score / np.float32(1 - dropout) + model.prior[move]
        p[move], best = score, max(best, score)
    for move in range(len(p)):
        behind = p[move] - best
        p[move] = 1 if behind == 0 else np.exp(behind) if behind > -9 else 1e-4 * model.possible[move]
        total += p[move]
    for move in range(len(p)):
        p[move] /= total


@inlined
def _learn(model: Classifier, allowed: Array, share: float, rate: float) -> None:
    """Step towards the allowed moves, which now have this share of the probability."""
    steps, mixing = model.steps, model.mixing
    for column in range(len(steps)):
        steps[column] = 0
    for move in range(len(allowed)):
        for place in range(model.parts.shape[1]):
            steps[model.parts[move, place]] += model.probabilities[move] * (allowed[move] / share - 1)
    steps[HIDDEN] = 0
    for unit in range(HIDDEN):
        for column in range(HIDDEN, len(steps) if model.sums[unit] >= 0 else 0):
            steps[unit] += steps[column] * mixing[unit, column]
            mixing[unit, column] += MIXING_RATE * rate * steps[column] * model.sums[unit]
    for index in range(len(model.keys)):
        key = model.keys[index]
        if key == 0 or model.rates[index] == 0:
            continue
        entry, row = _entry(model.slots, key), model.counters[0]
        if entry:
            row = entry & 0xFFFFFF
        elif row < len(model.accumulators) and _put(model.slots, key, row):
            model.accumulators[row], model.counters[0] = FIRST_ACCUMULATED, row + 1
        else:
            continue
        model.accumulators[row] += (1 - share) ** 2
        size = np.float32(rate * model.rates[index] / np.sqrt(model.accumulators[row]))
        for column in range(len(steps)):
            model.rows[row, column] += size * steps[column]


@inlined
def classify(model: Classifier, cells: Array, allowed: Array, rate: float, dropout: float) -> tuple[int, float]:
    """The best of the allowed moves, and its probability among them. With a rate, learn that only those are right."""
    _score(model, cells, dropout)
    best, share = 0, 0.0
    for move in range(len(allowed)):
        if allowed[move]:
            best = move if share == 0 or model.probabilities[move] > model.probabilities[best] else best
            share += model.probabilities[move]
    if share == 0:
        return best, 1.0
    if rate and share < 1 - LEAST_ERROR:
        _learn(model, allowed, share, rate)
    return best, model.probabilities[best] / share
