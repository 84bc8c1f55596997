"""The nesting rules: the cost of each way to place an entry, from how it compares with its sibling and its parent.

Every rule is a sum of `costs.name` times a feature. The fit relies on that: it reads a feature off as the cost under
weights that are all 0 but one.
"""

import numpy as np

from kgplugin.lists.kernel import Array, Row, kernel
from kgplugin.lists.nesting.candidates import LED, LED_AGAIN, MID_LINE, PARAGRAPH, WRAPPED
from kgplugin.lists.nesting.costs import CONTINUING, DEEPER, HEADLESS, NO_RECORD, TOP
from kgplugin.lists.tokens.scanning import COMMA, SEMICOLON, STOP

APART, RUN_IN, EITHER = range(3)
"""How a list is set: a paragraph for each record, all in one, or as yet unknown."""
LONGEST_LIST = 16
"""A higher number runs through the book, and says nothing of where a list begins."""
YOUNGEST_PARENT, OLDEST_PARENT, NEAR_BIRTHS, FAR_BIRTHS = 15, 60, 8, 20
"""In years."""
MOST_SIGNS = 2.25
"""More signs of a new list than this add nothing."""


@kernel
def _generations(entry: Row, other: Row, step: int, costs: Row) -> float:
    wrong = costs.misread_generation if entry.style else costs.other_generation
    return wrong * (entry.generation != other.generation + step)


@kernel
def _counts_on(entry: Row, last: Row) -> bool:
    serial = entry.serial > 0 and entry.serial == last.serial + 1 and entry.value != 1
    return serial or (entry.style == last.style > 0 and entry.value == last.value + 1)


@kernel
def _counting(entry: Row, last: Row, open_list: Row, costs: Row) -> float:
    if entry.generation and last.generation:
        return _generations(entry, last, 0, costs)
    if not entry.style or not open_list.style:
        mixed = entry.style != last.style or entry.generation != last.generation
        return costs.lost_number * (mixed and not (entry.style and entry.value == open_list.count + 1))
    cost = costs.other_brackets * (last.style > 0 and entry.enclosed != last.enclosed)
    expected = entry.style == open_list.style and 0 <= open_list.count + 1 - entry.value <= (not last.style)
    if expected or _counts_on(entry, last):
        return cost + costs.next_number
    if entry.value == 1:
        return cost + costs.restart * (entry.led != LED_AGAIN)
    if entry.style != open_list.style and entry.style != last.style:
        return cost + costs.other_style
    return cost + (costs.skipped_number if 0 <= entry.value - last.value <= 2 else costs.wrong_number)


@kernel
def _strength(mark: int) -> int:
    return 1 if mark == COMMA else 2 if mark == SEMICOLON else 3 * (mark == STOP)


@kernel
def _distance(entry: Row, other: Row) -> float:
    return np.log(np.float32(1 + entry.sentence - other.sentence))


@kernel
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


@kernel
def _continuing(entry: Row, last: Row, open_list: Row, costs: Row) -> float:
    """The cost of coming next after the last record of a list."""
    cost = _counting(entry, last, open_list, costs) + costs.after_prose * entry.prose
    cost += costs.same_form * (entry.form == last.form) - costs.lone * open_list.opens_text
    if entry.born and last.born:
        gap = entry.born - last.born
        cost += costs.born_near_sibling * (0 <= gap <= NEAR_BIRTHS)
        cost += costs.born_far_from_sibling * (abs(gap) > FAR_BIRTHS)
    if entry.setting != PARAGRAPH and not entry.style:
        cost += costs.same_mark * (entry.mark == last.mark) + costs.same_sentence * (entry.sentence == last.sentence)
        cost += costs.far_sibling * _distance(entry, last)
        cost += costs.sibling_in_other_paragraph * (entry.paragraph != last.paragraph)
    if entry.led:
        return cost + costs.after_lead_in * (entry.led != LED_AGAIN)
    return cost + _setting(entry, last, open_list, costs)


@kernel
def _opening(entry: Row, above: Row, open_list: Row, listed: bool, costs: Row) -> float:
    """The cost of opening a list under the last record, which may itself be `listed`."""
    lines = entry.setting != MID_LINE and above.setting != MID_LINE and open_list.setting != RUN_IN
    shift = min(entry.indent - above.indent, entry.inset - above.inset + 1) if lines else 0
    if entry.generation and (above.generation or (listed and not entry.style)):
        unannounced = listed and entry.style and not entry.led and shift < 2
        return _generations(entry, above, 1, costs) + costs.deeper * unannounced
    cost = costs.headless_head * (listed and not open_list.parent)
    henry = entry.value == 10 * above.value + 1 and (entry.followed or entry.value > 111)
    if entry.style and above.style and (entry.style == above.outline or (henry and entry.style == above.style)):
        return cost
    if entry.style and entry.value != 1:
        runs_on = (entry.led or entry.value > LONGEST_LIST) and (not listed or shift > 1)
        cost += costs.runs_on if runs_on else costs.not_first
    if entry.setting == PARAGRAPH:
        cost += lines * (costs.indented if shift > 1 else costs.outdented if shift < -1 else costs.flush)
    else:
        cost += costs.parent_in_other_paragraph * (entry.paragraph != above.paragraph)
        cost += costs.parent_in_same_sentence * (entry.sentence == above.sentence)
    restyled = entry.style > 0 and (entry.style != above.style or entry.enclosed != above.enclosed)
    cost += costs.numbered_as_parent * (entry.style > 0 and not restyled) + costs.far_parent * _distance(entry, above)
    cost += costs.parent_inside_line * (above.setting == MID_LINE and entry.setting == PARAGRAPH)
    if not listed:
        return cost + costs.unannounced * (not entry.led)
    signs = (shift > 1) / 2 + (shift > 2) / 2 - (shift < -1) + (restyled and entry.value == 1)
    signs += (entry.setting == MID_LINE and open_list.setting == APART) + 1.25 * (0 < entry.led < LED_AGAIN)
    return cost + costs.deeper + costs.set_apart * min(signs, MOST_SIGNS) + costs.deeper_after_prose * entry.prose


@kernel
def _descent(entry: Row, parent: Row, costs: Row) -> float:
    """The cost of a parent, by the years of birth and by the names in the lead-in."""
    cost = 0.0
    if entry.named and parent.name:
        cost += costs.parent_named if entry.named & parent.name else costs.other_named
    if entry.born and parent.born:
        age = entry.born - parent.born
        late = costs.born_too_late if age > OLDEST_PARENT else costs.born_in_time
        cost += costs.born_too_soon if age < YOUNGEST_PARENT else late
    return cost


@kernel
def _headless(entry: Row, is_first: bool, costs: Row) -> float:
    """The cost of opening a list whose head was not found. A text may begin in the middle of one."""
    if is_first:
        return costs.opens_text + costs.lone
    midway = entry.style > 0 and entry.value != 1 and not entry.led
    return (costs.headless_after_prose if entry.prose else costs.headless) + costs.headless_midway * midway


@kernel
def _at_top(entry: Row, head: Row, last: Row, follows: bool, costs: Row) -> float:
    """The cost of standing at the top after the `last` record, where it may follow another head."""
    cost = costs.head_after_lead_in * (entry.led > 0)
    cost += costs.counts_on_from_child * (last.word != head.word and _counts_on(entry, last))
    if not follows:
        return cost
    in_order = entry.style == head.style and (entry.value > head.value or not entry.style)
    cost += costs.out_of_order * (not in_order) + costs.next_head * _counts_on(entry, head)
    cost += costs.after_childless_head * (last.word == head.word)
    return cost + costs.set_as_last_head * (entry.look == head.look)


@kernel
def penalty_of(node: Row, nodes: Array, entries: Array, costs: Row) -> float:
    """The cost by the rules of a node of the search, given those before it."""
    if node.choice == NO_RECORD:
        return 0
    entry, tip = entries[node.entry], nodes[node.previous].tip
    parent, last = nodes[node.parent], nodes[node.last]
    if node.choice == TOP:
        top = nodes[nodes[tip].top]
        return _at_top(entry, entries[top.entry], entries[nodes[tip].entry], top.choice == TOP, costs) if tip else 0
    if node.choice == HEADLESS:
        return _headless(entry, tip == 0, costs)
    cost = _descent(entry, entries[parent.entry], costs) if node.parent else 0
    if node.choice >= CONTINUING:
        return cost + _continuing(entry, entries[last.entry], last, costs)
    return cost + _opening(entry, entries[parent.entry], parent, node.choice == DEEPER, costs)


@kernel
def setting_of(entry: Row, before: int) -> int:
    """How a list is set once it has this entry. The first may share the line of a lead-in that opens a paragraph."""
    if entry.setting == MID_LINE:
        return EITHER if entry.led == LED else RUN_IN
    return before if entry.setting == WRAPPED or entry.led else APART
