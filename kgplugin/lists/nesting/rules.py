"""The nesting rules: the cost of each way to place an entry, from how it compares with its sibling and its parent.

Every rule is a sum of terms, each one of the `costs` times a feature. The fit relies on that: it reads a feature
off as the cost under weights that are all 0 but one.
"""

import numpy as np

from kgplugin.lists.compiled_loops import Array, Row, inlined
from kgplugin.lists.nesting.candidates import LED, LED_AGAIN, LED_WITHIN, MID_LINE, PARAGRAPH, WRAPPED
from kgplugin.lists.nesting.lattice import CONTINUING, DEEPER, HEADLESS, NO_RECORD, TOP
from kgplugin.lists.tokens.scanning import COMMA, SEMICOLON, STOP

APART, RUN_IN, EITHER = range(3)
"""How a list is set: a paragraph for each record, all in one, or as yet unknown."""
LONGEST_LIST = 16
"""A higher number runs through the book, and says nothing of where a list begins."""
YOUNGEST_PARENT, OLDEST_PARENT, NEAR_BIRTHS, FAR_BIRTHS = 15, 60, 8, 20
"""In years."""
MOST_SIGNS = 2.25
"""More signs of a new list than this add nothing."""


@inlined
def _generations(entry: Row, other: Row, step: int, costs: Row) -> float:
    wrong = costs.misread_generation if entry.style else costs.other_generation
    return wrong * (entry.generation != other.generation + step)


@inlined
def _counts_on(entry: Row, last: Row) -> bool:
    serial = entry.serial > 0 and entry.serial == last.serial + 1 and entry.value != 1
    return serial or (entry.style == last.style > 0 and entry.value == last.value + 1)


@inlined
def _counting(node: Row, entry: Row, last: Row, open_list: Row, costs: Row) -> float:
    if entry.generation and last.generation:
        return _generations(entry, last, 0, costs)
    if not entry.style or not open_list.style:
        mixed = entry.style != last.style or entry.generation != last.generation
        return costs.lost_number * (mixed and not (entry.style and entry.value == open_list.count + 1))
    cost = costs.other_brackets * (last.style > 0 and entry.enclosed != last.enclosed)
    expected = entry.style == open_list.style and 0 <= open_list.count + 1 - entry.value <= (not last.style)
    if expected or _counts_on(entry, last):
        return cost
    if entry.value == 1:
        return cost + costs.restart * (node.led != LED_AGAIN)
    if entry.style != open_list.style and entry.style != last.style:
        return cost + costs.other_style
    return cost + (costs.skipped_number if 0 <= entry.value - last.value <= 2 else costs.wrong_number)


@inlined
def _strength(mark: int) -> int:
    return 1 if mark == COMMA else 2 if mark == SEMICOLON else 3 * (mark == STOP)


@inlined
def _setting(entry: Row, last: Row, open_list: Row, costs: Row) -> float:
    excused = costs.counted_on * _counts_on(entry, last)
    if open_list.setting == RUN_IN:
        stronger = _strength(entry.mark) > _strength(last.mark) > 0
        ended = open_list.first != open_list.entry and not entry.style and (last.joined or stronger)
        return (costs.leaves_paragraph + excused) * (entry.setting == PARAGRAPH) + costs.past_the_end * ended
    if entry.setting == MID_LINE or last.setting == MID_LINE:
        return (costs.enters_paragraph + excused) * (open_list.setting == APART)
    if min(abs(entry.indent - last.indent), abs(entry.inset - last.inset)) <= 1:
        return costs.same_indent
    return (costs.other_indent + excused) * (open_list.setting == APART or entry.setting == PARAGRAPH)


@inlined
def _continuing(node: Row, entry: Row, last: Row, open_list: Row, costs: Row) -> float:
    """The cost of coming next after the last record of a list."""
    cost = _counting(node, entry, last, open_list, costs) + costs.after_prose * node.prose
    cost += costs.same_form * (entry.form == last.form and entry.listed) - costs.lone * open_list.opens_text
    cost += costs.other_raised_figure * (entry.raised > 0 and last.raised > 0 and entry.raised != last.raised)
    if entry.born and last.born:
        gap = entry.born - last.born
        cost += costs.born_near_sibling * (0 <= gap <= NEAR_BIRTHS)
        cost += costs.born_far_from_sibling * (abs(gap) > FAR_BIRTHS)
    if entry.setting != PARAGRAPH and not entry.style:
        sentences = entry.sentence - last.sentence
        cost += costs.far_sibling * np.log(1 + sentences) if sentences else costs.same_sentence
    if node.led:
        return cost + costs.after_lead_in * (node.led != LED_AGAIN)
    return cost + _setting(entry, last, open_list, costs)


@inlined
def _opening(node: Row, entry: Row, above: Row, open_list: Row, costs: Row) -> float:
    """The cost of opening a list under the last record, which may itself be listed."""
    listed = node.choice == DEEPER
    lines = entry.setting != MID_LINE and above.setting != MID_LINE and open_list.setting != RUN_IN
    shift = min(entry.indent - above.indent, entry.inset - above.inset + 1) if lines else 0
    if entry.generation and (above.generation or (listed and not entry.style)):
        unannounced = listed and entry.style and not node.led and shift < 2
        return _generations(entry, above, 1, costs) + costs.deeper * unannounced
    cost = costs.headless_head * (listed and not open_list.parent)
    henry = entry.value == 10 * above.value + 1 and (entry.followed or entry.value > 111)
    if entry.style and above.style and (entry.style == above.outline or (henry and entry.style == above.style)):
        return cost
    if entry.style and entry.value != 1:
        runs_on = (node.led or entry.value > LONGEST_LIST) and (not listed or shift > 1)
        cost += costs.runs_on if runs_on else costs.not_first
    if entry.setting == PARAGRAPH:
        cost += costs.set_as_parent * (entry.look == above.look)
    else:
        cost += costs.parent_in_other_paragraph * (entry.paragraph != above.paragraph)
    if not listed:
        return cost + costs.unannounced * (not node.led)
    restyled = entry.style > 0 and (entry.style != above.style or entry.enclosed != above.enclosed)
    signs = (shift > 1) / 2 + (shift > 2) / 2 - (shift < -1) + (restyled and entry.value == 1)
    signs += (entry.setting == MID_LINE and open_list.setting == APART) + 1.25 * (0 < node.led < LED_AGAIN)
    return cost + costs.deeper + costs.set_apart * min(signs, MOST_SIGNS) + costs.deeper_after_prose * node.prose


@inlined
def _misfits(child: Row, parent: Row) -> tuple[bool, bool, bool]:
    """Whether a child has the wrong generation mark for a parent, was born too soon, or too late."""
    marked, dated, age = child.raised > 0 and parent.raised > 0, child.born * parent.born > 0, child.born - parent.born
    return marked and child.raised != parent.raised + 1, dated and age < YOUNGEST_PARENT, dated and age > OLDEST_PARENT


@inlined
def _descent(entry: Row, parent: Row, last: Row, is_first: bool, costs: Row) -> float:
    """The cost of a parent. A misfit that the last child shares is not paid again: the parent may be misread."""
    mark, soon, late = _misfits(entry, parent)
    paid_mark, paid_soon, paid_late = (False, False, False) if is_first else _misfits(last, parent)
    cost = costs.wrong_raised_figure * (mark and not paid_mark) + costs.born_too_soon * (soon and not paid_soon)
    return cost + costs.born_too_late * (late and not paid_late)


@inlined
def _headless(node: Row, entry: Row, is_first: bool, costs: Row) -> float:
    """The cost of opening a list whose head was not found. A text may begin in the middle of one."""
    if is_first:
        return costs.opens_text + costs.lone
    midway = entry.style > 0 and entry.value != 1 and not node.led
    return (costs.headless_after_prose if node.prose else costs.headless) + costs.headless_midway * midway


@inlined
def _at_top(node: Row, entry: Row, head: Row, follows: bool, costs: Row) -> float:
    """The cost of standing at the top, where it may follow another head."""
    alike = entry.look == head.look and not entry.listed
    stands_out = entry.setting != MID_LINE and not entry.listed and (alike or entry.leads)
    cost = (costs.head_after_empty_lead_in if stands_out else costs.head_after_lead_in) * (node.led > 0)
    in_order = entry.style == head.style and (entry.value > head.value or not entry.style)
    return cost + follows * (costs.out_of_order * (not in_order) + costs.set_as_last_head * alike)


@inlined
def _placing(node: Row, nodes: Array, entries: Array, costs: Row) -> float:
    entry, tip = entries[node.entry], nodes[node.previous].tip
    parent, last = nodes[node.parent], nodes[node.last]
    if node.choice == TOP:
        top = nodes[nodes[tip].top]
        return _at_top(node, entry, entries[top.entry], top.choice == TOP, costs) if tip else 0
    if node.choice == HEADLESS:
        return _headless(node, entry, tip == 0, costs)
    cost = _descent(entry, entries[parent.entry], entries[last.entry], node.last == 0, costs) if node.parent else 0
    if node.choice == CONTINUING:
        return cost + _continuing(node, entry, entries[last.entry], last, costs)
    return cost + _opening(node, entry, entries[parent.entry], parent, costs)


@inlined
def price(node: Row, nodes: Array, entries: Array, costs: Row) -> None:
    """Give a node of the search its cost, from its choice and the nodes before it."""
    entry, tip = entries[node.entry], nodes[node.previous].tip
    if node.choice == NO_RECORD:
        node.penalty, node.cost = 0, costs.no_record * entry.listed
        return
    since = entries[nodes[tip].entry].word if tip else 0
    node.led = entry.lead if entry.lead_start > since else LED_WITHIN * entry.after_colon
    node.prose = entry.prose_start > since
    node.penalty = _placing(node, nodes, entries, costs)
    node.cost = node.penalty + costs.record - costs.unlikely_record * entry.odds + costs.unlikely_kind * node.surprise


@inlined
def setting_of(entry: Row, led: int, before: int) -> int:
    """How a list is set once it has this entry. The first may share the line of a lead-in that opens a paragraph."""
    if entry.setting == MID_LINE:
        return EITHER if led == LED else RUN_IN
    return before if entry.setting == WRAPPED or led else APART
