"""The nesting rules: the cost, in log odds, of each way to place an entry, from its numbering and layout."""

from typing import NamedTuple

from kgplugin.lists.kernel import Row, kernel
from kgplugin.lists.nesting.candidates import LED, LED_AGAIN, MID_LINE, PARAGRAPH, WRAPPED

APART, RUN_IN, EITHER = range(3)
"""How a list is set: a paragraph for each record, all in one, or as yet unknown."""


class Costs(NamedTuple):
    no_record: float = 0.7
    """For dropping an entry of a list, which would otherwise be the cheap way out of any flaw in it."""
    # Going on with a list
    skipped_number: float = 2.0
    wrong_number: float = 3.0
    other_style: float = 4.5
    lost_number: float = 2.0
    restart: float = 6.0
    other_generation: float = 7.0
    misread_generation: float = 1.5
    """Beside another number a generation is a Roman numeral, which OCR often gets wrong."""
    leaves_paragraph: float = 3.5
    enters_paragraph: float = 2.5
    other_indent: float = 2.5
    past_the_end: float = 2.5
    """A run-in list has ended after `and`, or at a stronger mark than the one between its entries."""
    counted_on: float = 0.4
    """The factor on the four layout costs above, when the entry has the next number of the list."""
    after_lead_in: float = 3.5
    after_prose: float = 0.7
    # Opening one
    unannounced: float = 1.0
    not_first: float = 3.0
    deeper: float = 4.5
    announced: float = -2.5
    set_apart: float = -2.0
    """For a new list that stands out by indentation, by its style of number, or by starting inside the paragraph."""
    headless: float = 5.0
    headless_head: float = 3.0
    """For a listed record that has no parent, but a list under it: it is likelier a head."""
    lone: float = 3.2
    """For a listed record that opens the text. It is paid back when another joins its list."""
    # Standing at the top
    out_of_order: float = 1.2


COSTS = Costs()
LONGEST_LIST = 16
"""A higher number runs through the book, and says nothing of where a list begins."""


@kernel
def _generations(entry: Row, other: Row, step: int, costs: Costs) -> float:
    wrong = costs.misread_generation if entry.style else costs.other_generation
    return wrong * (entry.generation != other.generation + step)


@kernel
def _counts_on(entry: Row, last: Row) -> bool:
    serial = entry.serial > 0 and entry.serial == last.serial + 1 and entry.value != 1
    return serial or (entry.style == last.style > 0 and entry.value == last.value + 1)


@kernel
def _counting(entry: Row, last: Row, open_list: Row, costs: Costs) -> float:
    if entry.generation and last.generation:
        return _generations(entry, last, 0, costs)
    if not entry.style or not open_list.style:
        mixed = entry.style != last.style or entry.generation != last.generation
        return costs.lost_number * (mixed and not (entry.style and entry.value == open_list.count + 1))
    expected = entry.style == open_list.style and 0 <= open_list.count + 1 - entry.value <= (not last.style)
    if expected or _counts_on(entry, last):
        return 0
    if entry.value == 1:
        return costs.restart * (entry.led != LED_AGAIN)
    if entry.style != open_list.style and entry.style != last.style:
        return costs.other_style
    return costs.skipped_number if 0 <= entry.value - last.value <= 2 else costs.wrong_number


@kernel
def _setting(entry: Row, last: Row, open_list: Row, costs: Costs) -> float:
    if open_list.setting == RUN_IN:
        ended = open_list.first != open_list.entry and not entry.style and (last.joined or entry.mark > last.mark > 0)
        return costs.leaves_paragraph * (entry.setting == PARAGRAPH) + costs.past_the_end * ended
    if entry.setting == MID_LINE or last.setting == MID_LINE:
        return costs.enters_paragraph * (open_list.setting == APART)
    moved = min(abs(entry.indent - last.indent), abs(entry.inset - last.inset)) > 1
    return costs.other_indent * (moved and (open_list.setting == APART or entry.setting == PARAGRAPH))


@kernel
def continuing(entry: Row, last: Row, open_list: Row, costs: Costs) -> float:
    """The cost of coming next after the last record of a list."""
    cost = _counting(entry, last, open_list, costs) + costs.after_prose * entry.prose
    cost -= costs.lone * open_list.opens_text
    if entry.led:
        return cost + costs.after_lead_in * (entry.led != LED_AGAIN)
    return cost + _setting(entry, last, open_list, costs) * (costs.counted_on if _counts_on(entry, last) else 1)


@kernel
def opening(entry: Row, above: Row, open_list: Row, listed: bool, costs: Costs) -> float:
    """The cost of opening a list under the last record, which may itself be `listed`."""
    alone = costs.headless_head * (listed and not open_list.parent)
    lines = entry.setting != MID_LINE and above.setting != MID_LINE and open_list.setting != RUN_IN
    shift = min(entry.indent - above.indent, entry.inset - above.inset + 1) if lines else 0
    if entry.generation and (above.generation or (listed and not entry.style)):
        unannounced = listed and entry.style and not entry.led and shift < 2
        return _generations(entry, above, 1, costs) + costs.deeper * unannounced
    henry = entry.value == 10 * above.value + 1 and (entry.followed or entry.value > 111)
    if entry.style and above.style and (entry.style == above.outline or (henry and entry.style == above.style)):
        return alone
    numbers_run_on = (entry.led or entry.value > LONGEST_LIST) and (not listed or shift > 1)
    cost = costs.not_first * (entry.style > 0 and entry.value != 1) * (0.2 if numbers_run_on else 1)
    if not listed:
        return cost + costs.unannounced * (not entry.led)
    apart = (shift > 1) / 2 + (shift > 2) / 2 - (shift < -1) + (0 < entry.style != above.style and entry.value == 1)
    apart += entry.setting == MID_LINE and open_list.setting == APART
    cost += costs.deeper + costs.announced * (0 < entry.led < LED_AGAIN) + costs.set_apart * apart
    return alone + max(0, cost + 2 * costs.after_prose * entry.prose)


@kernel
def headless(entry: Row, is_first: bool, costs: Costs) -> float:
    """The cost of opening a list whose head was not found. A text may begin in the middle of one."""
    if is_first:
        return costs.unannounced + costs.lone
    midway = entry.style > 0 and entry.value != 1 and not entry.led
    return costs.headless * (0.5 if entry.prose else 1) + costs.not_first * midway


@kernel
def at_top(entry: Row, head: Row, follows: bool, costs: Costs) -> float:
    """The cost of standing at the top, where it may follow another head."""
    in_order = entry.style == head.style and (entry.value > head.value or not entry.style)
    return costs.after_lead_in * (entry.led > 0) + costs.out_of_order * (follows and not in_order)


@kernel
def setting_of(entry: Row, before: int) -> int:
    """How a list is set once it has this entry. The first may share the line of a lead-in that opens a paragraph."""
    if entry.setting == MID_LINE:
        return EITHER if entry.led == LED else RUN_IN
    return before if entry.setting == WRAPPED or entry.led else APART
