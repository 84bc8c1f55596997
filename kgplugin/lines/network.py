"""A neural network with one hidden layer over hashed features. It finds the combinations that no template names."""

import base64
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgplugin.jit import jit
from kgplugin.lines.templates import BUCKETS, Features
from kgplugin.lines.tokens import Column

Table = NDArray[np.float32]


class Network:
    def __init__(self, features: Column, hidden: Table, output: Table) -> None:
        """`hidden` has a row for each of the features, and `output` a row for each hidden unit."""
        if not (np.isfinite(hidden).all() and np.isfinite(output).all()):
            raise ValueError("a weight is not a number")
        self.features, self.output = features, output
        self._hidden, self._rows = hidden.astype(np.float16).astype(np.float32), rows_of(features)

    def scores(self, features: Features) -> Table:
        return np.maximum(summed(features, self._rows, self._hidden), 0) @ self.output

    def times(self, factor: float) -> "Network":
        return Network(self.features, self._hidden, self.output * np.float32(factor))

    def to_dict(self) -> dict[str, Any]:
        hidden = base64.b64encode(self._hidden.astype("<f2").tobytes()).decode()
        return {"features": self.features.tolist(), "hidden": hidden, "output": self.output.tolist()}

    @classmethod
    def from_dict(cls, row: dict[str, Any], size: int) -> "Network":
        features, output = np.array(row["features"], np.int64), np.array(row["output"], np.float32).reshape(-1, size)
        hidden = np.frombuffer(base64.b64decode(row["hidden"]), "<f2").reshape(len(features), len(output))
        return cls(features, hidden.astype(np.float32), output)


def rows_of(features: Column) -> Features:
    """For every possible feature, its place among these counted from 1, or else 0."""
    rows = np.zeros(BUCKETS + 1, np.int32)
    rows[features] = np.arange(1, len(features) + 1)
    return rows


@jit("(i4[:, ::1], i4[::1], f4[:, ::1])", fastmath=True)
def summed(features: Features, rows: Features, table: Table) -> Table:
    """For each line, the sum of the table's rows for its features. Four at a time, that takes a third as long."""
    sums = np.zeros((features.shape[0], table.shape[1]), np.float32)
    found = np.empty(features.shape[1], np.uint32)
    for line in range(len(features)):
        count = 0
        for template in range(features.shape[1]):
            row = rows[features[line, template]]
            found[count] = row - 1
            count += row > 0
        for at in range(0, count - 3, 4):
            a, b, c, d = found[at], found[at + 1], found[at + 2], found[at + 3]
            for unit in range(table.shape[1]):
                sums[line, unit] += table[a, unit] + table[b, unit] + table[c, unit] + table[d, unit]
        for at in range(count - count % 4, count):
            for unit in range(table.shape[1]):
                sums[line, unit] += table[found[at], unit]
    return sums
