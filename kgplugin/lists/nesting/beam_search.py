"""Put each record in its list, and each list under its record, to any depth, by beam search.

The open lists form a chain, from the last record up to its head. An entry may go on with any of them, open a list
under the last record, stand at the top, or be no record after all. Each choice is a node with a cost, from the start
classifier's odds and the `rules`. The cheapest few chains are followed through the text. So a later `6.` can show
that a doubtful line was child 5, or that a name in a remark opened no family.
A list whose head was not found gets no parent rather than a wrong one.
"""

from collections.abc import Mapping

import numpy as np

from kgplugin.lists.compiled_loops import Array, Row, inlined, kernel, mix, row_type
from kgplugin.lists.model.tags import FIRST_KIND
from kgplugin.lists.model.wrapper import Wrapper
from kgplugin.lists.nesting.candidates import SUREST, entries_of
from kgplugin.lists.nesting.confidence import confidences, evidence_of
from kgplugin.lists.nesting.costs import by_name, weights_of
from kgplugin.lists.nesting.lattice import CONTINUING, DEEPER, HEADLESS, NO_RECORD, NODE, OPENING, TOP, Lattice
from kgplugin.lists.nesting.rules import EITHER, price, setting_of

BEAM, MARGIN = 16, 7.0
"""How many nodes are kept at each entry, and how much dearer than the cheapest they may be."""
REACH = 30
"""How many open lists are tried."""

PLACE = row_type("word parent list", "p penalty")
"""A record's first word, that of its parent or 0, and its list; the probability that the parent is right."""


@inlined
def _open_chain(node: Row, at: int, nodes: Array, entries: Array) -> None:
    """Note which lists are open after a node, and how its own is numbered and set."""
    previous, entry, last = nodes[node.previous], entries[node.entry], nodes[node.last]
    if node.choice == NO_RECORD:
        node.tip, node.chain = previous.tip, previous.chain
        return
    node.tip, node.top, node.opens_text = at, nodes[node.parent].top or at, previous.tip == 0
    node.chain = mix(mix(nodes[node.parent].chain, node.entry), node.move)
    goes_on = node.last and not node.led
    node.first = last.first if goes_on else node.entry
    node.setting = setting_of(entry, node.led, last.setting if goes_on else EITHER)
    counted = entry.style and (not last.style or node.led or entry.value == entries[last.entry].value + 1)
    node.style, node.count = (entry.style, entry.value) if counted else (last.style, last.count + 1)


@inlined
def _offer(offers: Array, count: int, move: int, surprise: float, choice: int, parent: int, last: int) -> int:
    offer = offers[count]
    offer.move, offer.surprise, offer.choice, offer.parent, offer.last = move, surprise, choice, parent, last
    return count + 1


@inlined
def _choices(prediction: Row, tip: int, nodes: Array, under: Array, offers: Array) -> int:
    """Fill `offers` with the choices for an entry when `tip` is the last record, and give their number."""
    count = 0
    if 1 - prediction.p_record > SUREST:
        count = _offer(offers, count, prediction.otherwise, 0, NO_RECORD, 0, 0)
    for rival in range(2):
        move = prediction.rival_kind if rival else prediction.kind
        p = prediction.p_record - prediction.p_kind if rival else prediction.p_kind
        if p <= SUREST:
            continue
        surprise, listed, parent, last = np.log(prediction.p_record / p), under[move, 0], tip, 0
        for _ in range(REACH if listed and tip else 0):
            if under[move, nodes[parent].move] if parent else under[nodes[last].move, 0]:
                choice = CONTINUING if last else DEEPER if under[nodes[parent].move, 0] else OPENING
                count = _offer(offers, count, move, surprise, choice, parent, last)
            if not parent:
                break
            parent, last = nodes[parent].parent, parent
        last = tip if not listed and nodes[tip].choice == TOP else 0
        count = _offer(offers, count, move, surprise, HEADLESS if listed else TOP, 0, last)
    return count


@inlined
def _slot(nodes: Array, low: int, high: int, beam: int, before: float) -> int:
    """Where a node goes among those from `low` to `high`: at the end, in place of a dearer one, or at 0 for nowhere."""
    if high - low < beam:
        return high
    at = low
    for other in range(low, high):
        at = other if nodes[other].before > nodes[at].before else at
    return at if nodes[at].before > before else 0


@inlined
def _merge(nodes: Array, low: int, high: int, least: float) -> None:
    """Count costs from the cheapest node, and find the best one of each chain."""
    for at in range(low, high):
        nodes[at].before -= least
    for at in range(low, high):
        best = -1
        for other in range(low, high):
            if nodes[other].chain == nodes[at].chain and (best < 0 or nodes[other].before < nodes[best].before):
                best = other
        nodes[at].best = best


@kernel
def _search(
    entries: Array, predictions: Array, under: Array, costs: Row, beam: int, margin: float, nodes: Array,
    bounds: Array, offers: Array,
) -> None:  # fmt: skip
    """Fill in the nodes of each entry, from `bounds[index + 1]` on."""
    bounds[1] = 1
    for index in range(len(entries)):
        low = high = bounds[index + 1]
        least = 1e9
        for previous in range(bounds[index], low):
            if nodes[previous].best != previous or nodes[previous].before > margin:
                continue
            for choice in range(_choices(predictions[entries[index].word], nodes[previous].tip, nodes, under, offers)):
                offer = offers[choice]
                offer.entry, offer.previous = index, previous
                price(offer, nodes, entries, costs)
                offer.before = nodes[previous].before + offer.cost
                at = _slot(nodes, low, high, beam, offer.before) if offer.before <= least + margin else 0
                if at:
                    nodes[at], high, least = offer, high + (at == high), min(least, offer.before)
                    _open_chain(nodes[at], at, nodes, entries)
        _merge(nodes, low, high, least)
        bounds[index + 2] = high


def search(
    words: Array, predictions: Array, under: Array, weights: Array, beam: int = BEAM, margin: float = MARGIN
) -> Lattice:
    entries = entries_of(words, predictions, under)
    bounds = np.zeros(len(entries) + 2, np.int64)
    nodes, offers = np.zeros(beam * len(entries) + 1, NODE), np.zeros(2 * REACH + 3, NODE)
    _search(entries, predictions, under, by_name(weights), beam, margin, nodes, bounds, offers)
    return Lattice(entries, nodes[: bounds[-1]], bounds)


def nest(words: Array, predictions: Array, under: Array, costs: Mapping[str, float]) -> Array:
    """A `PLACE` for each record. It rewrites the starts in `predictions`, where the search may overrule the wrapper."""
    lattice = search(words, predictions, under, weights_of(costs))
    path, (p, _) = lattice.cheapest(), lattice.probabilities(lattice.nodes["cost"])
    at, moves, chosen = lattice.entries["word"], lattice.nodes["move"], lattice.nodes[path]
    is_record, as_chosen = chosen["choice"] != NO_RECORD, lattice.agreeing(p, path, moves >= FIRST_KIND)
    predictions["start"][at], predictions["p_start"][at] = chosen["move"], lattice.agreeing(p, path, moves)
    predictions["p_record"][at] = np.where(is_record, as_chosen, 1 - as_chosen)
    places = np.zeros(len(at), PLACE)
    places["word"], places["parent"], places["list"] = at, lattice.parents[path], chosen["first"]
    places["p"], places["penalty"] = confidences(evidence_of(lattice, p, path), costs), chosen["penalty"]
    return places[is_record]


def decode_nested(
    wrapper: Wrapper, words: Array, constraints: Array, under: Array, costs: Mapping[str, float] | None = None
) -> tuple[Array, Array]:
    """A `PREDICTION` for each word and a `PLACE` for each record.

    `under[move, other]` says whether the one kind may be listed under the other, and `under[move, 0]` under any.
    """
    predictions = wrapper.find_starts(words, constraints)
    places = nest(words, predictions, under, costs or {})
    return wrapper.find_values(words, constraints, predictions), places
