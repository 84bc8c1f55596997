"""One person within a book.

The book is read once, in order. Each record is filed under a few keys (its number, its day of birth, its first name
with a parent's or a spouse's), and a head is compared only with the latest records that share a key, so the work is
linear. It joins the best of them if the evidence is strong and no other comes close. A couple is joined to an earlier
couple of the same names and time.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from kgplugin.facts.comparison.dates import FAR, compare_dates
from kgplugin.facts.comparison.descent import GENERATION
from kgplugin.facts.comparison.names import ALIKE_NAME
from kgplugin.facts.dates import Date
from kgplugin.facts.kinship.joining import join, may_join
from kgplugin.facts.kinship.likeness import could_be, given_likeness, likeness, partners_of, rules_out, share_surname
from kgplugin.facts.kinship.people import CHILD_NUMBER, MOST_RELATIVES, NAMED, NUMBER, RECORD, Mention, Person
from kgplugin.facts.names import given_key

ENOUGH, MARGIN = 6.0, 2.0
SAME_NUMBER, OTHER_NUMBER = 5.0, -3.0
SAME_PLACE, OTHER_PLACE = 1.5, -1.5
"""For the place among brothers and sisters."""
ALREADY_CONTINUED, NAME_USED_AGAIN = -1.0, -2.5
MOST_USES = 8
"""A number that more entries have is a place in a list, and names no one."""
LATEST = 12
"""Records compared under one key."""
FERTILE_YEARS = 30
WITH_FOUR_NAMES, WITH_ONE_SUFFIX = 60, 20
"""The years over which a couple may be seen, where both surnames agree, and where only one mention says "Jr."."""
NEARBY = 2000
"""Characters."""
_ROMAN = {"i": 1, "v": 5, "x": 10}


@dataclass
class _Couple:
    one: Mention
    other: Mention
    years: list[int]
    """The first and the last year in which it is seen, if any."""
    at: int
    wedding: Date | None


class Identity:
    def __init__(self, mentions: Sequence[Mention]) -> None:
        records = [mention for mention in mentions if mention.role == RECORD]
        self._number = {record: _number(record.text(NUMBER)) for record in records}
        self._place = {record: _place(record.text(CHILD_NUMBER)) for record in records}
        self._uses = Counter(number for record, number in self._number.items() if record.listed)
        self._filed: dict[Hashable, list[Mention]] = defaultdict(list)
        self._couples: dict[Hashable, list[_Couple]] = defaultdict(list)
        self._youngest: dict[Hashable, Mention] = {}
        self._last_head: Mention | None = None

    def meet(self, mention: Mention) -> None:
        """Join a record to the earlier one that it continues, if any, and file it for those that follow."""
        keys = [*self._keys(mention)]
        if not mention.listed:
            if earlier := self._continued(mention, keys):
                join(earlier, mention)
            self._join_parents_in_a_row(mention)
        elif mention.under:
            self._youngest[mention.under, given_key(mention.name.given)] = mention
        for key in keys:
            self._filed[key].append(mention)

    def _keys(self, mention: Mention) -> Iterator[Hashable]:
        person = mention.person
        if (number := self._number[mention]) and self._uses[number] <= MOST_USES:
            yield number
        for date in (person.birth, person.death):
            if date and date.day:
                yield date[:3]
        for first, *_ in person.givens[:1]:
            if person.birth:
                yield first, person.birth.year
            for surname in person.surnames or _surnames_in_family(mention):
                yield first, surname
                for parent in mention.parents:
                    for theirs, *_ in parent.person.givens[:2]:
                        yield "parent", first[:2], theirs, surname
                        yield "initial", first, theirs[0], surname
            for spouse in person.spouses:
                yield "spouse", first[0], *spouse.person.surnames[:1]

    def _continued(self, head: Mention, keys: list[Hashable]) -> Mention | None:
        scores: dict[Person, tuple[float, Mention]] = {}
        for earlier in dict.fromkeys(filed for key in keys for filed in self._filed.get(key, [])[-LATEST:]):
            score = self._numbers(head, earlier)
            if score < SAME_NUMBER and rules_out(head.person, earlier.person):
                continue
            score += self._standing(earlier) + likeness(head.person, earlier.person)
            if earlier.person not in scores or score > scores[earlier.person][0]:
                scores[earlier.person] = (score, earlier)
        best, *rest = sorted(scores.values(), key=lambda scored: -scored[0])[:2] or [(0, head)]
        return best[1] if best[0] >= ENOUGH and all(best[0] - score >= MARGIN for score, _ in rest) else None

    def _numbers(self, head: Mention, earlier: Mention) -> float:
        score = 0.0
        if (number := self._number[head]) and (filed := self._number[earlier]):
            common = max(self._uses[number], self._uses[filed]) > MOST_USES
            score += ((OTHER_PLACE, SAME_PLACE) if common else (OTHER_NUMBER, SAME_NUMBER))[number == filed]
        if (place := self._place[head]) and (other := self._place[earlier]):
            score += SAME_PLACE if place == other else OTHER_PLACE
        return score

    def _standing(self, earlier: Mention) -> float:
        """A child whose name was given again to a younger one has most likely died."""
        younger = self._youngest.get((earlier.under, given_key(earlier.name.given)), earlier)
        return ALREADY_CONTINUED * earlier.person.continued + NAME_USED_AGAIN * (younger is not earlier)

    def _join_parents_in_a_row(self, head: Mention) -> None:
        """Heads in a row who each name one parent, by one name, are brothers and sisters."""
        last, self._last_head = self._last_head, head
        if last and len(last.parents) == len(head.parents) == 1:
            one, other = last.parents[0], head.parents[0]
            years = [sibling.person.birth.year for sibling in (last, head) if sibling.person.birth]
            if one.printed == other.printed and one.name.surname and _within(years):
                join(one, other)

    def meet_couples(self, mention: Mention) -> None:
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
        couple = _Couple(one, other, years, at.thing.record.start, wedding)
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


def _surnames_in_family(mention: Mention) -> list[str]:
    """The surnames that someone may bear whose father is not known."""
    family = (relative for parent in mention.parents for relative in (parent.person, *partners_of(parent.person)))
    return [*dict.fromkeys(name for relative in family for name in relative.surnames[:2])][:MOST_RELATIVES] or [""]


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


def _number(printed: str) -> str:
    """A number without the marks round it. Dots inside count: 1.11 is not 11.1."""
    return printed.replace(" ", "").strip("+*.,()[]").lower()


@lru_cache(maxsize=256)
def _place(printed: str) -> int | None:
    """The value of a child's number, such as `4` or `IV`."""
    text = printed.lower().strip(".() ")
    if text.isdecimal() and len(text) < 3:
        return int(text)
    if not text or not set(text) <= _ROMAN.keys():
        return None
    values = [_ROMAN[letter] for letter in text]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
