"""How well two dates agree, and the years that a date allows."""

import re
from functools import lru_cache
from typing import NamedTuple

from kgplugin.facts.dates import Date, parse_date

SAME_DAY, SAME_MONTH, SAME_YEAR, ONE_PART_WRONG, NEAR, FAR = 6.0, 4.0, 3.0, 1.5, -1.0, -5.0
"""What `compare_dates` gives, in rough units of log odds."""
LIFETIME = 100
_LEEWAY = {"about": (3, 3), "probably": (2, 2), "before": (LIFETIME, 0), "after": (0, LIFETIME)}
"""Years before and after the one that is written."""
_TIME = re.compile(r"(?<=^\d{4}-\d\d-\d\d)[TZ+].*")


def compare_dates(one: Date | None, other: Date | None) -> float:
    if not one or not other:
        return 0
    gap = abs(one.year - other.year)
    if one.qualifier or other.qualifier:
        if {one.qualifier, other.qualifier} & {"before", "after", "between"}:
            return 0
        return SAME_YEAR if gap == 0 else ONE_PART_WRONG if gap <= 2 else 0 if gap <= 10 else FAR
    shared = min(one.precision, other.precision)
    if one.agrees(other):
        return (SAME_YEAR, SAME_MONTH, SAME_DAY)[shared - 1]
    if shared == 3 and sum(first == second for first, second in zip(one[:3], other[:3], strict=True)) == 2:
        return ONE_PART_WRONG
    return 0 if gap == 0 else NEAR if gap <= 2 else FAR


class Period(NamedTuple):
    year: int
    month: int | None
    day: int | None
    first: int
    last: int
    later: bool = False
    """Of a baptism or burial, standing in for the birth or death, which may be in the year before."""

    @property
    def precision(self) -> int:
        return 0 if self.first < self.last else 3 if self.day else 2 if self.month else 1

    def excludes(self, other: "Period") -> bool:
        """Whether both cannot be true of one event."""
        shared = min(self.precision, other.precision) if self.later == other.later else 0
        return self._precedes(other) or other._precedes(self) or self[:shared] != other[:shared]

    def _precedes(self, other: "Period") -> bool:
        return self.last < other.first - (other.later > self.later)


def years_of(date: Date, qualifier: str = "") -> tuple[int, int]:
    """The first and the last that it allows."""
    before, after = _LEEWAY.get(date.qualifier or qualifier, (0, 0))
    return date.year - before - date.dual, (date.until or date.year) + after


@lru_cache(maxsize=1 << 16)
def period_of(text: str, qualifier: str = "", later: bool = False) -> Period | None:
    if not (date := parse_date(_TIME.sub("", text))):
        return None
    return Period(date.year, date.month, date.day, *years_of(date, qualifier), later)


def born_at_age(age: str, when: Period | None) -> Period | None:
    """Ages are often a year out."""
    if not when or not (years := re.fullmatch(r"(\d{1,3})(\.\d*)?( ?(j|y|an)\w*\.?)?", age.strip())):
        return None
    return Period(when.year - int(years[1]), None, None, when.first - int(years[1]) - 2, when.last - int(years[1]) + 1)
