"""What each entry of a register says of a couple."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache

from kgplugin.facts.comparison.descent import GENERATION
from kgplugin.facts.comparison.names import Words
from kgplugin.facts.dates import Date
from kgplugin.facts.kinship.people import NAMED, Mention
from kgplugin.facts.kinship.registers.spelling import given_names, sound_of
from kgplugin.facts.names import FEMALE, MALE, word_key
from kgplugin.languages import listed, plain
from kgplugin.shapes.vocabulary import KG, SDO

BIRTH, BAPTISM, DEATH, BURIAL = SDO + "birthDate", KG + "baptismDate", SDO + "deathDate", KG + "burialDate"
_YEAR = re.compile(r"(?<!\d)1[4-9]\d\d(?!\d)")
_SUFFIX = re.compile(r"[\s,]*(?:the\s+)?(j[ru]|s[re]|younger|elder)(?:n|nr|nior)?\b\.?", re.IGNORECASE)
_RANKS = {"y": "j", "2": "j", "e": "s"}


class Event(Enum):
    WEDDING = auto()
    BIRTH = auto()
    """Or a baptism, or an entry of a child whose event was not read."""
    CHILD_DEATH = auto()
    CHILD_WEDDING = auto()
    SPOUSE_DEATH = auto()


@dataclass(eq=False, slots=True)
class Sighting:
    """A couple, or a lone parent, as one entry names them."""

    event: Event
    subject: Mention
    """The one whom the event befell."""
    head: Mention
    """The husband, or a mother who is named alone."""
    wife: Mention | None
    year: int | None
    surname: str
    """The head's. Surnames and the place are kept as their sounds."""
    given: Words
    wifes_given: Words
    maiden_name: str
    rank: str
    """The first letter of "junior", "senior" or "3d"."""
    place: str


def was_born(entry: Mention) -> bool:
    return BIRTH in entry.thing.values or BAPTISM in entry.thing.values


def has_died(entry: Mention) -> bool:
    return DEATH in entry.thing.values or BURIAL in entry.thing.values


def date_of(entry: Mention, *properties: str) -> Date | None:
    """The first of these that the entry itself gives in full."""
    return next((value.date for key in properties if (value := entry.thing.first(key)) and value.date), None)


@lru_cache(maxsize=1)
def _years_in(text: str) -> list[tuple[int, int]]:
    return [(year.start(), int(year[0])) for year in _YEAR.finditer(text)]


class Years:
    """The year of each entry. One that prints none has the last that the register printed, unless it is an index."""

    def __init__(self, text: str) -> None:
        self._printed = _years_in(text)

    def of(self, entry: Mention) -> int | None:
        weddings = (marriage.date for marriage in entry.marriages)
        if date := date_of(entry, BIRTH, BAPTISM, DEATH, BURIAL) or next(filter(None, weddings), None):
            return date.year
        start, end = entry.thing.record[:2]
        at = bisect_right(self._printed, (end, 0)) - 1
        return self._printed[at][1] if at >= 0 and (self._printed[at][0] >= start or not entry.under) else None


def sightings_in(entry: Mention, year: int | None, text: str) -> Iterator[Sighting]:
    is_death = has_died(entry) and not was_born(entry)
    found: list[tuple[Event, Mention, Sequence[Mention], int | None]] = []
    for marriage in entry.marriages:
        if spouse := marriage.other(entry):
            if is_death and not marriage.date:
                found.append((Event.SPOUSE_DEATH, entry, (spouse, entry), year))
            elif marriage.date or not was_born(entry):
                found.append((Event.WEDDING, entry, (entry, spouse), marriage.date.year if marriage.date else year))
    for child in (entry, *entry.spouses):
        if child is entry and (was_born(entry) or not entry.marriages):
            found.append((Event.CHILD_DEATH if is_death else Event.BIRTH, child, child.parents, year))
        elif len(child.parents) == 2 and not has_died(entry):
            found.append((Event.CHILD_WEDDING, child, child.parents, year and year - GENERATION + 5))
    for event, subject, couple, when in found:
        if couple and not subject.thing.hedge and (sighting := _sighting(event, subject, couple, when, text)):
            yield sighting


def _sighting(
    event: Event, subject: Mention, couple: Sequence[Mention], year: int | None, text: str
) -> Sighting | None:
    head, wife = couple[0], couple[1] if len(couple) > 1 else None
    if wife and (head.sex == FEMALE or wife.sex == MALE) and head.sex != wife.sex:
        head, wife = wife, head
    bearer = head if head.person.surname or event is Event.WEDDING else subject
    if not bearer.person.surname or not head.name.given:
        return None
    surname = sound_of(bearer.person.surname.text)
    is_maiden = wife and (wife.role == NAMED or event is Event.WEDDING or wife.name.married)
    hers = sound_of(wife.person.surname.text) if wife and is_maiden and wife.person.surname else ""
    rank, place = _rank_and_place(head, text)
    wifes_given = given_names(wife.name.given) if wife else ()
    place = "" if event is Event.WEDDING else place  # a groom's home is often not the couple's
    maiden_name = "" if hers == surname else hers
    return Sighting(
        event, subject, head, wife, year, surname, given_names(head.name.given), wifes_given, maiden_name, rank, place
    )


def _rank_and_place(head: Mention, text: str) -> tuple[str, str]:
    """The shape has no field for what follows a parent's name, as in "Amos Ash, jun., of the Mill"."""
    if not head.field:
        return "", ""
    after = text[head.field.end : min(head.thing.record.end + 1, head.field.end + 60)]
    suffix = _SUFFIX.match(after) or _SUFFIX.match(head.name.suffix)
    rank = suffix[1][0].lower() if suffix else head.name.suffix[:1] if head.name.suffix[:1].isdigit() else ""
    place = _home().match(_SUFFIX.sub("", after, count=1) if _SUFFIX.match(after) else after)
    return _RANKS.get(rank, rank), sound_of(word_key(place[1])) if place else ""


def is_wife_unread(sighting: Sighting, text: str) -> bool:
    """Whether the entry goes on after the father's name as if to name the mother."""
    start = sighting.head.field.end if sighting.head.field else len(text)
    words = re.findall(r"\w+|&", plain(text[start : sighting.head.thing.record.end + 1]))
    return not {"&", *listed("link", "and"), *listed("who", "wife")}.isdisjoint(words[:4])


@cache
def _home() -> re.Pattern[str]:
    of, the = ("|".join(sorted(listed("link", link))) for link in ("of", "the"))
    trade, here = r"(?:[a-z]+,\s+)?", rf"(?:this|same|said|{the})\b"
    return re.compile(rf"[\s,]*{trade}(?:{of})\s+(?:(?:{the})\s+)?(?!{here})([^\W\d_]{{3,}})")
