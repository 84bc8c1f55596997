"""The readings that the search has kept, as a lattice of nodes, and each node's probability by forward-backward."""

from typing import NamedTuple

import numpy as np

from kgplugin.lists.compiled_loops import Array, kernel, row_type

NO_RECORD, TOP, HEADLESS, OPENING, DEEPER, CONTINUING = range(6)
"""The `choice` for an entry: no record; a record at the top; the first of a list under no record, under a record at
the top, or under a listed one; the next of an open list."""

NODE = row_type(
    "entry move choice previous parent last led prose tip top chain best first style count setting opens_text",
    "surprise cost penalty before",
)
"""One choice for an entry, after the `previous` node for the entry before. Node 0 is the start of the text.

`parent` and `last` are the nodes of its parent and of the sibling before it. `led` and `prose` say what stands between
it and the record before. `tip` is the node of the last record, and `top` the highest above that. `chain` is a hash of
the records from tip to top, and `best` the cheapest node with the same chain, which alone is followed. `first` to
`setting` are of its list: `count` is the number that it should have had. `surprise` is the start classifier's at its
kind, and `penalty` the part of the `cost` that is not from that classifier. `before` is the least cost of the text up
to and with it.
"""


class Lattice(NamedTuple):
    entries: Array
    nodes: Array
    bounds: Array
    """The nodes of entry `index` are those from `bounds[index + 1]` to `bounds[index + 2]`."""

    @property
    def parents(self) -> Array:
        """For each node, the first word of its parent, or 0."""
        above = self.nodes["parent"]
        return np.append(0, self.entries["word"])[(self.nodes["entry"][above] + 1) * (above > 0)]

    def probabilities(self, costs: Array) -> tuple[Array, float]:
        """Given the cost of each node: the probability of each, and the log of the summed weight of all readings."""
        p, scales = np.exp(-costs, dtype=float), np.ones(len(self.bounds) - 1)
        _forward_backward(self.nodes, self.bounds, p, scales, *np.zeros((2, len(p))))
        return p, float(np.log(scales).sum())

    def agreeing(self, p: Array, path: Array, column: Array) -> Array:
        """For each entry, the probability that a column of its node is as on a path."""
        entries = self.nodes["entry"][1:]
        return np.minimum(1, np.bincount(entries, p[1:] * (column[1:] == column[path][entries]), len(path)))

    def cheapest(self) -> Array:
        """The node of each entry in the cheapest reading."""
        path = np.zeros(len(self.entries), np.int64)
        _trace_back(self.nodes, self.bounds[-2] + self.nodes["before"][self.bounds[-2] :].argmin(), path)
        return path


@kernel
def _forward_backward(nodes: Array, bounds: Array, p: Array, scales: Array, forward: Array, backward: Array) -> None:
    """Turn `p` from the weight of each node into its probability."""
    forward[0] = 1
    for step in range(1, len(scales)):
        total = 0.0
        for at in range(bounds[step], bounds[step + 1]):
            total += forward[nodes[at].previous] * p[at]
        scales[step] = total
        for at in range(bounds[step], bounds[step + 1]):
            p[at] /= total
            forward[nodes[at].best] += forward[nodes[at].previous] * p[at]
    for at in range(len(nodes) - 1, 0, -1):
        onward = p[at] * (1 if at >= bounds[-2] else backward[nodes[at].best])
        backward[nodes[at].previous] += onward
        p[at] = forward[nodes[at].previous] * onward


@kernel
def _trace_back(nodes: Array, at: int, path: Array) -> None:
    for index in range(len(path) - 1, -1, -1):
        path[index], at = at, nodes[at].previous
