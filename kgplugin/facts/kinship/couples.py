"""A couple that a book names again is joined to the earlier one of the same names and time."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from kgplugin.facts.comparison.dates import FAR, compare_dates
from kgplugin.facts.comparison.descent import GENERATION
from kgplugin.facts.comparison.names import ALIKE_NAME
from kgplugin.facts.dates import Date
from kgplugin.facts.kinship.joining import join, may_join
from kgplugin.facts.kinship.likeness import could_be, given_likeness, likeness, share_surname
from kgplugin.facts.kinship.people import NAMED, Mention, Person
from kgplugin.facts.neighbours import COMPARED, Meetings

ENOUGH = 6.0
"""The likeness at which two people who both have parents may be one."""
LATEST = 12
"""Couples compared under one key."""
FERTILE_YEARS = 30
WITH_FOUR_NAMES, WITH_ONE_SUFFIX = 60, 20
"""The years over which a couple may be seen, where both surnames agree, and where only one mention says "Jr."."""
NEARBY = 2000
"""Characters."""


@dataclass
class _Couple:
    one: Mention
    other: Mention
    years: list[int]
    """The first and the last year in which it is seen, if any."""
    at: int
    wedding: Date | None


class Couples:
    def __init__(self, meetings: Meetings) -> None:
        self._meetings = meetings
        self._couples: dict[Hashable, list[_Couple]] = defaultdict(list)
        self._last_head: Mention | None = None

    def join_parents_in_a_row(self, head: Mention) -> None:
        """Heads in a row who each name one parent, by one name, are brothers and sisters."""
        last, self._last_head = self._last_head, head
        if last and any(parent.role == NAMED for parent in (*last.parents, *head.parents)):
            self._meetings.meet(last.start, COMPARED, last.start)
            self._meetings.meet(head.start, COMPARED, last.start)
        if last and len(last.parents) == len(head.parents) == 1:
            one, other = last.parents[0], head.parents[0]
            years = [sibling.person.birth.year for sibling in (last, head) if sibling.person.birth]
            if one.printed == other.printed and one.name.surname and _within(years):
                join(one, other)

    def meet(self, mention: Mention) -> None:
        """Join the couples that a mention names to those seen before."""
        born = [mention.person.birth.year] if mention.person.birth else []
        if len(mention.parents) == 2 and mention.parents[0].role == NAMED:
            self._meet_couple(mention.parents[0], mention.parents[1], born, mention, None)
        for marriage in mention.marriages:
            if len(marriage.people) == 2 and marriage.people[0] is mention:
                years = [marriage.date.year] if marriage.date else [year + GENERATION for year in born]
                self._meet_couple(marriage.people[0], marriage.people[1], years, mention, marriage.date)

    def _meet_couple(self, one: Mention, other: Mention, years: list[int], at: Mention, wedding: Date | None) -> None:
        if not one.person.givens or not other.person.givens:
            return
        one, other = sorted((one, other), key=lambda partner: partner.person.givens[0][0])
        firsts = one.person.givens[0][0], other.person.givens[0][0]
        keys = [(*firsts, surname[:3]) for surname in dict.fromkeys(one.person.surnames + other.person.surnames)]
        couple = _Couple(one, other, years, at.start, wedding)
        self._meetings.meet(at.start, COMPARED, *keys)
        for earlier in (filed for key in keys for filed in reversed(self._couples.get(key, [])[-LATEST:])):
            if _same_couple(earlier, couple) and may_join(earlier.one, one) and may_join(earlier.other, other):
                join(earlier.one, one)
                join(earlier.other, other)
                years = sorted(earlier.years + years)
                earlier.years, earlier.at = years[:1] + years[-1:], couple.at
                earlier.wedding = earlier.wedding or wedding
                return
        for key in keys:
            self._couples[key].append(couple)


def _same_couple(earlier: _Couple, couple: _Couple) -> bool:
    pairs = (earlier.one.person, couple.one.person), (earlier.other.person, couple.other.person)
    for (first, second), partners in zip(pairs, reversed(pairs), strict=True):
        if first is second:
            continue
        if given_likeness(first, second) < ALIKE_NAME or not could_be(first, second, *partners):
            return False
        if first.parents and second.parents and likeness(second, first) < ENOUGH:
            return False
    if any(first is second for first, second in pairs):
        return True
    if compare_dates(earlier.wedding, couple.wedding) == FAR:
        return False
    years = earlier.years + couple.years
    if all(share_surname(*pair) for pair in pairs) and not share_surname(couple.one.person, couple.other.person):
        return _within(years, WITH_FOUR_NAMES)
    suffixes = [(_suffixes(first), _suffixes(second)) for first, second in pairs]
    if any(first and second and first.isdisjoint(second) for first, second in suffixes):
        return False
    if earlier.years and couple.years:
        one_suffix = any(bool(first) != bool(second) for first, second in suffixes)
        return _within(years, WITH_ONE_SUFFIX if one_suffix else FERTILE_YEARS)
    return couple.at - earlier.at <= NEARBY


def _suffixes(person: Person) -> set[str]:
    """The initials of the suffixes. "Senior", "Jr." and "3d" tell the namesakes of a town apart."""
    return {mention.name.suffix[:1].lower() for mention in person.mentions[:LATEST]} - {""}


def _within(years: list[int], most: int = FERTILE_YEARS) -> bool:
    return not years or max(years) - min(years) <= most
