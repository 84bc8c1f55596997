"""Dates, events and people in the words of a chart, a page or a report."""

from collections.abc import Sequence
from typing import NamedTuple

from kgplugin.facts import Date
from kgplugin.kin.observations import Fact
from kgplugin.kin.tree import BAPTISM, BIRTH, BURIAL, DEATH, Observed, Person, best, disagreeing

MONTHS = ["January", "February", "March", "April", "May", "June"]
MONTHS += ["July", "August", "September", "October", "November", "December"]
_ADVERBS = ("probably", "possibly", "perhaps")


class Event(NamedTuple):
    """The best of what the books say of when and where something happened."""

    date: Fact | None
    place: Fact | None

    @property
    def when(self) -> str:
        if not self.date:
            return ""
        words = date_in_words(self.date.date) if self.date.date else f"“{self.date.value}”"
        return words if self.date.date and self.date.date.qualifier else hedged(self.date, words)

    @property
    def where(self) -> str:
        return hedged(self.place, in_place(self.place.value)) if self.place else ""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.when, self.where)))


def event_of(observed: Observed, properties: tuple[str, str]) -> Event:
    return Event(*(best(facts) if facts else None for facts in map(observed.facts, properties)))


def in_place(place: str) -> str:
    """A town and a state both take "in". What is no name, such as sea or home, takes "at"."""
    return f"{'at' if place.islower() else 'in'} {place}"


def hedged(fact: Fact, words: str) -> str:
    """With the book's doubt, unless it also prints the value without one."""
    hedges = [cited.hedge for cited in fact.citations]
    if not (hedges and all(hedges)):
        return words
    return f"{hedge} {words}" if (hedge := hedges[0].lower()) in _ADVERBS else f"{words} ({hedges[0]})"


def remarks_on(what: str, facts: Sequence[Fact], disagreement: bool = True) -> list[str]:
    """What a careful reader should know of a value. `what` is as in "date of birth"."""
    cited = [citation for fact in facts for citation in fact.citations]
    remarks = [f"The {what} was corrected by {one.corrected_by}." for one in cited if one.corrected_by]
    if cited and not remarks and all(one.inferred for one in cited):
        remarks.append(f"The {what} is inferred.")
    if disagreement and facts and (others := disagreeing(facts)):
        remarks.append(f"The {what} is also given as {' and as '.join(f'“{other[1:-1]}”' for other in others)}.")
    return remarks


def date_in_words(date: Date) -> str:
    if date.until:
        return f"between {date.year} and {date.until}"
    year = f"{date.year - 1}/{str(date.year)[-2:]}" if date.dual else date.year
    return " ".join(
        str(part) for part in (date.qualifier, date.day, date.month and MONTHS[date.month - 1], year) if part
    )


def years_of(person: Person) -> str:
    """As in `1744–about 1830`, `b. 1744` or `bp. 1744`."""
    born, baptised, died, buried = (_year(person, event) for event in (BIRTH, BAPTISM, DEATH, BURIAL))
    if born and died:
        return f"{born}–{died}"
    start = f"b. {born}" if born else f"bp. {baptised}" if baptised else ""
    end = f"d. {died}" if died else f"bur. {buried}" if buried else ""
    return ", ".join(filter(None, (start, end)))


def with_years(person: Person) -> str:
    return f"{person.name} ({years})" if (years := years_of(person)) else person.name


def _year(person: Person, event: tuple[str, str]) -> str:
    fact = event_of(person, event).date
    return date_in_words(fact.date._replace(month=None, day=None, dual=False)) if fact and fact.date else ""
