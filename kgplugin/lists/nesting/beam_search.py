"""Put each record in its list, and each list under its record, to any depth, by beam search.

The open lists form a chain, from the last record up to its head. An entry may go on with any of them, open a list
under the last record, stand at the top, or be no record after all. Each choice is a node, whose cost is the penalty
of `rules` less the log probability that the start classifier gave. The cheapest few chains are followed through the
text. So a later `6.` can show that a doubtful line was child 5, or that a name in a remark opened no family.
A list whose head was not found gets no parent rather than a wrong one.
"""

import numpy as np

from kgplugin.lists.kernel import Array, Row, kernel, mix, row_type
from kgplugin.lists.model.tags import FIRST_KIND
from kgplugin.lists.model.wrapper import Wrapper
from kgplugin.lists.nesting.candidates import entries_of
from kgplugin.lists.nesting.rules import COSTS, EITHER, Costs, at_top, continuing, headless, opening, setting_of

BEAM, MARGIN = 16, 7.0
"""How many nodes are kept at each entry, and how much dearer than the cheapest they may be."""
REACH = 30
"""How many open lists are tried."""
IMPOSSIBLE = 1e-5

NODE = row_type(
    "entry move previous tip parent top chain best first style count setting opens_text", "cost penalty before after"
)
"""One choice for an entry, after the `previous` node for the entry before. Node 0 is the start of the text.

`tip` is the node of the last record, and `parent` and `top` are those above it. `chain` is a hash of the records from
tip to top, and `best` the cheapest node with the same chain. `first` to `setting` are of its list: `count` is the
number that it should have had. `penalty` is the part of the `cost` that is from `rules`. `before` and `after` are the
least costs of the text up to the entry, and beyond.
"""
PLACE = row_type("word parent list", "p penalty")
"""A record's first word, that of its parent or 0, and its list; the probability that the parent is right."""


@kernel
def _add(nodes: Array, low: int, high: int, previous: int, cost: float, penalty: float) -> tuple[int, int]:
    """Make room for a node among those from `low` to `high`. Give its index, or the spare last one, and the new end."""
    before, at = nodes[previous].before + cost + penalty, high
    if high > low and before > min(nodes[low].before, nodes[high - 1].before) + MARGIN:
        at = len(nodes) - 1
    elif high - low == BEAM:
        at = low
        for other in range(low, high):
            at = other if nodes[other].before > nodes[at].before else at
        at = at if nodes[at].before > before else len(nodes) - 1
    node = nodes[at]
    node.previous, node.cost, node.penalty, node.before, node.after = previous, cost + penalty, penalty, before, 1e9
    return at, high + (at == high)


@kernel
def _place(nodes: Array, at: int, entries: Array, index: int, move: int, parent: int, last: int) -> None:
    """Make a node that of a record under `parent` and after `last`, each of which may be 0."""
    node, entry, before = nodes[at], entries[index], nodes[last]
    if at == len(nodes) - 1:
        return
    node.entry, node.move, node.tip, node.parent, node.top = index, move, at, parent, nodes[parent].top or at
    node.chain = mix(mix(nodes[parent].chain, index), move)
    node.opens_text = nodes[node.previous].tip == 0
    goes_on = last and not entry.led
    node.first = before.first if goes_on else index
    node.setting = setting_of(entry, before.setting if goes_on else EITHER)
    counted = entry.style and (not before.style or entry.led or entry.value == entries[before.entry].value + 1)
    node.style, node.count = (entry.style, entry.value) if counted else (before.style, before.count + 1)


@kernel
def _as_record(
    nodes: Array, low: int, high: int, previous: int, entries: Array, index: int, move: int, cost: float, under: Array,
    costs: Costs,
) -> int:  # fmt: skip
    """Add the nodes that take an entry as a record of one kind, and give the new end."""
    entry, listed, tip = entries[index], under[move, 0], nodes[previous].tip
    parent, last = tip, 0
    for _ in range(REACH if listed and tip else 0):
        above, before = nodes[parent], nodes[last]
        if under[move, above.move] if parent else under[before.move, 0]:
            if last:
                penalty = continuing(entry, entries[before.entry], before, costs)
            else:
                penalty = opening(entry, entries[above.entry], above, under[above.move, 0], costs)
            at, high = _add(nodes, low, high, previous, cost, penalty)
            _place(nodes, at, entries, index, move, parent, last)
        if not parent:
            break
        parent, last = above.parent, parent
    top = nodes[nodes[tip].top]
    follows = tip > 0 and not listed and not under[top.move, 0]
    penalty = headless(entry, tip == 0, costs) if listed else at_top(entry, entries[top.entry], follows, costs)
    at, high = _add(nodes, low, high, previous, cost, penalty)
    _place(nodes, at, entries, index, move, 0, tip if follows and top.tip == tip else 0)
    return high


@kernel
def _merge(nodes: Array, low: int, high: int) -> None:
    """Count costs from the cheapest node, and find the best one of each chain."""
    least = nodes[low].before
    for at in range(low, high):
        least = min(least, nodes[at].before)
    for at in range(low, high):
        nodes[at].before, nodes[at].cost = nodes[at].before - least, nodes[at].cost - least
    for at in range(low, high):
        best = -1
        for other in range(low, high):
            if nodes[other].chain == nodes[at].chain and (best < 0 or nodes[other].before < nodes[best].before):
                best = other
        nodes[at].best = best


@kernel
def _search(entries: Array, predictions: Array, under: Array, costs: Costs, nodes: Array, bounds: Array) -> None:
    """Fill in the nodes of each entry, from `bounds[index + 1]` on."""
    bounds[1] = 1
    for index in range(len(entries)):
        prediction, low = predictions[entries[index].word], bounds[index + 1]
        high = low
        for previous in range(bounds[index], low):
            if nodes[previous].best != previous or nodes[previous].before > MARGIN:
                continue
            for rival in range(2):
                move = prediction.rival_kind if rival else prediction.kind
                p = prediction.p_record - prediction.p_kind if rival else prediction.p_kind
                if p > IMPOSSIBLE:
                    high = _as_record(nodes, low, high, previous, entries, index, move, -np.log(p), under, costs)
            if 1 - prediction.p_record > IMPOSSIBLE:
                cost = costs.no_record * under[prediction.kind, 0] - np.log(1 - prediction.p_record)
                at, high = _add(nodes, low, high, previous, cost, 0)
                node, before = nodes[at], nodes[previous]
                node.move, node.tip, node.chain = prediction.otherwise, before.tip, before.chain
        _merge(nodes, low, high)
        bounds[index + 2] = high


@kernel
def _parent_word(node: Row, nodes: Array, entries: Array) -> int:
    return entries[nodes[node.parent].entry].word if node.parent else 0


@kernel
def _trace_back(entries: Array, predictions: Array, nodes: Array, bounds: Array, places: Array) -> None:
    """Trace the cheapest path back. A node's probability is that of the cheapest path through it."""
    chosen = bounds[-2]
    for at in range(bounds[-2], bounds[-1]):
        nodes[at].after, chosen = 0, at if nodes[at].before < nodes[chosen].before else chosen
    for index in range(len(entries) - 1, -1, -1):
        node, prediction, place = nodes[chosen], predictions[entries[index].word], places[index]
        parent, total, record, same, rival = _parent_word(node, nodes, entries), 0.0, 0.0, 0.0, 0.0
        for at in range(bounds[index + 1], bounds[index + 2]):
            other, after = nodes[at], nodes[nodes[at].best].after
            nodes[other.previous].after = min(nodes[other.previous].after, other.cost + after)
            p = np.exp(node.before + nodes[node.best].after - other.before - after)
            total, same = total + p, same + p * (other.move == node.move)
            if other.move >= FIRST_KIND:
                record, rival = record + p, max(rival, p * (_parent_word(other, nodes, entries) != parent))
        prediction.start, prediction.p_start, prediction.p_record = node.move, same / total, record / total
        if node.move >= FIRST_KIND:
            place.word, place.parent, place.list = entries[index].word, parent, node.first
            place.p, place.penalty = 1 / (1 + rival), node.penalty
        chosen = node.previous


def decode_nested(wrapper: Wrapper, words: Array, constraints: Array, under: Array) -> tuple[Array, Array]:
    """A `PREDICTION` for each word and a `PLACE` for each record. The search may overrule the wrapper on a start.

    `under[move, other]` says whether the one kind may be listed under the other, and `under[move, 0]` under any.
    """
    predictions = wrapper.find_starts(words, constraints)
    entries = entries_of(words, predictions)
    nodes, bounds = np.zeros(BEAM * len(entries) + 2, NODE), np.zeros(len(entries) + 2, np.int64)
    places = np.zeros(len(entries), PLACE)
    _search(entries, predictions, under, COSTS, nodes, bounds)
    _trace_back(entries, predictions, nodes, bounds, places)
    return wrapper.find_values(words, constraints, predictions), places[places["word"] > 0]
