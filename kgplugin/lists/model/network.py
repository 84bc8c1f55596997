"""The context network: a bidirectional LSTM that scores every move at every word.

The classifiers see a few words and a memory of the record. The network sees the whole passage and knows words, but
knows nothing of what has been decided. Its scores are added to theirs as a prior. It is trained offline and never
changes, so it runs once for a text, and an answer refits only the classifiers.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from kgplugin.lists.compiled_loops import Array, inlined, kernel
from kgplugin.lists.model.network_inputs import INPUTS, keys_of, rows_of
from kgplugin.lists.model.tags import FIRST_KIND, FURNITURE

LAYERS = 2
LSTM_PARTS = "input", "recurrent", "bias"
WINDOW, CONTEXT = 2000, 60
"""The words that are scored at once, and those on each side that are only read."""
CACHED = 200
"""The windows whose scores are kept for the next reading: 2 MB of text, in about 100 MB."""
CACHE_LINE = 64
_ONE, _HALF, _TANH_LIMIT = np.float32(1), np.float32(0.5), np.float32(4.97)
_A0, _A1, _A2, _B1, _B2, _B3 = np.array([135135, 17325, 378, 62370, 3150, 28], np.float32)


@kernel
def _embed(keys: Array, rows: Array, embeddings: Array, sums: Array) -> None:
    for at in range(len(keys)):
        total = sums[at]
        for feature in range(keys.shape[1]):
            embedding = embeddings[rows[keys[at, feature]]]
            for column in range(len(total)):
                total[column] += embedding[column]


@inlined
def _tanh(x: Array) -> Array:
    """Lambert's continued fraction. It is within 1e-4 and, unlike the library's, compiles to vector code."""
    x = min(max(x, -_TANH_LIMIT), _TANH_LIMIT)
    square = x * x
    return x * (_A0 + square * (_A1 + square * (_A2 + square))) / (_A0 + square * (_B1 + square * (_B2 + square * _B3)))


@kernel
def _recur(inputs: Array, weights: Array, bias: Array, backwards: bool, scratch: Array, states: Array) -> None:
    """Run one direction of a layer, and fill its half of `states`. The gates are input, forget, cell and output.

    A sigmoid is `(1 + tanh(x / 2)) / 2`, and the weights of those gates come halved, so one loop serves all four.
    The weights are too many for the fastest cache, so each step starts with those that the one before read last.
    """
    gates, state, cell = scratch[0], scratch[1], scratch[2]
    size = np.uint64(len(weights))  # an unsigned index needs no test for wrapping round, which stops vector code
    first, new, shown = size * np.uint64(backwards), size + size, size + size + size
    for step in range(len(inputs)):
        at = len(inputs) - 1 - step if backwards else step
        given, out = inputs[at], states[at]
        for k in range(len(gates)):
            gates[k] = given[k] + bias[k]
        for done in range(0, len(weights), 8):
            unit = np.uint32(len(weights) - 8 - done if step & 1 else done)
            a, b, c, d = weights[unit], weights[unit + 1], weights[unit + 2], weights[unit + 3]
            e, f, g, h = weights[unit + 4], weights[unit + 5], weights[unit + 6], weights[unit + 7]
            s, t, u, v = state[unit], state[unit + 1], state[unit + 2], state[unit + 3]
            w, x, y, z = state[unit + 4], state[unit + 5], state[unit + 6], state[unit + 7]
            for k in range(len(gates)):
                gates[k] += s * a[k] + t * b[k] + u * c[k] + v * d[k] + w * e[k] + x * f[k] + y * g[k] + z * h[k]
        for k in range(len(gates)):
            gates[k] = _tanh(gates[k])
        for k in range(size):
            cell[k] = _HALF * ((gates[size + k] + _ONE) * cell[k] + (gates[k] + _ONE) * gates[new + k])
        for k in range(size):
            state[k] = _HALF * (gates[shown + k] + _ONE) * _tanh(cell[k])
        for k in range(size):
            out[first + k] = state[k]


def _aligned(array: Array) -> Array:
    """A copy in float32 that starts on a cache line, so that no vector load spans two."""
    memory = np.empty(array.size + CACHE_LINE, np.float32)
    copy = memory[-memory.ctypes.data % CACHE_LINE // memory.itemsize :][: array.size].reshape(array.shape)
    copy[...] = array
    return copy


@dataclass(frozen=True, eq=False)
class Network:
    arrays: Mapping[str, Array]
    """The `keys` that have `embeddings`; `input`, `recurrent` and `bias` for each layer and direction, as in `bias01`;
    `output` and `bias` for each of the three classifiers, as in `bias2`; and `kinds` for the last two."""

    @cached_property
    def _rows(self) -> Array:
        return rows_of(self.arrays["keys"])

    @cached_property
    def _weights(self) -> dict[str, Array]:
        return {name: _aligned(array) for name, array in self.arrays.items() if name != "keys"}

    def scores(self, words: Array) -> list[Array]:
        """For each classifier, the score of each of its moves at each word."""
        keys, windows = keys_of(words), []
        for start in range(0, len(words), WINDOW):
            low = max(0, start - CONTEXT)
            scores = _window_scores(self, keys[low : start + WINDOW + CONTEXT].tobytes())
            windows.append([part[start - low :][:WINDOW] for part in scores])
        return [np.concatenate(parts) for parts in zip(*windows, strict=True)]

    def given_starts(self, scores: Sequence[Array], starts: Array) -> list[Array]:
        """The scores of values and of paths, once the kind of each record is decided: a head's number is no child's."""
        opened = np.maximum.accumulate(np.where(starts > FURNITURE, np.arange(len(starts)), 0))
        tables = (np.pad(self._weights[f"kinds{index}"], ((FIRST_KIND, 1), (0, 0))) for index in (1, 2))
        return [
            part + table.take(starts[opened], 0, mode="clip") for part, table in zip(scores[1:], tables, strict=True)
        ]

    def forward(self, keys: Array) -> list[Array]:
        weights = self._weights
        states = np.zeros((len(keys), weights["embeddings"].shape[1]), np.float32)
        _embed(keys, self._rows, weights["embeddings"], states)
        for layer in range(LAYERS):
            below, states = states, np.empty((len(keys), len(weights["output0"])), np.float32)
            for backwards in (False, True):
                entering, recurrent, bias = (weights[f"{part}{layer}{backwards:d}"] for part in LSTM_PARTS)
                _recur(below @ entering, recurrent, bias, backwards, _aligned(np.zeros((3, len(bias)))), states)
        return [states @ weights[f"output{index}"] + weights[f"bias{index}"] for index in range(3)]


@lru_cache(maxsize=CACHED)
def _window_scores(network: Network, keys: bytes) -> list[Array]:
    return network.forward(np.frombuffer(keys, np.int32).reshape(-1, INPUTS))
