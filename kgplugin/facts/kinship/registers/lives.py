"""Which entries are of one child: a birth and its baptism, a burial, or a wedding that names the parents."""

from collections.abc import Iterator, Sequence

from kgplugin.facts.comparison.names import Words
from kgplugin.facts.dates import NEW_STYLE
from kgplugin.facts.kinship.people import Mention
from kgplugin.facts.kinship.registers.entries import BAPTISM, BIRTH, BURIAL, DEATH, Event, Sighting, date_of, has_died
from kgplugin.facts.kinship.registers.spelling import given_names, givens_agree, is_one_name

FROM_ESTIMATE = range(-10, 21)
"""The years by which a birth may come before the one that is estimated from a wedding."""


def entries_of_one_child(sightings: Sequence[Sighting]) -> Iterator[tuple[Mention, Mention]]:
    """Among those of one family. A name given again is another child, and a death is that of the last to bear it."""
    births: list[Sighting] = []
    deaths: dict[Sighting, Sighting] = {}
    for sighting in sorted(sightings, key=lambda entry: (entry.event is not Event.BIRTH, _when(entry))):
        if sighting.event is Event.BIRTH:
            earlier = next((birth for birth in births if is_born_again(birth, sighting)), None)
        else:
            earlier = _born_as(sighting, births, deaths)
        if earlier:
            yield earlier.subject, sighting.subject
        elif sighting.event is not Event.CHILD_WEDDING:
            births.append(sighting)
        if has_died(sighting.subject):
            deaths.setdefault(earlier or sighting, sighting)


def _born_as(later: Sighting, births: list[Sighting], deaths: dict[Sighting, Sighting]) -> Sighting | None:
    namesakes = sorted((birth for birth in births if is_namesake(birth, later)), key=_when)
    if later.event is Event.CHILD_WEDDING:
        grown = [birth for birth in namesakes if birth not in deaths]
        return grown[0] if len(grown) == 1 else None
    if again := [birth for birth in namesakes if birth in deaths and _is_one_death(deaths[birth], later)]:
        return again[0]
    if not _given(later) and len(namesakes) > 1:
        return None
    # Ann Maria may be buried as Ann, but not while a sister has that very name.
    exact = [birth for birth in namesakes if birth not in deaths and len(_given(birth)) == len(_given(later))]
    is_new = bool(namesakes) and (later.year or 0) - (namesakes[-1].year or 0) <= 1
    last = (namesakes if is_new else exact or namesakes)[-1:]
    return next((birth for birth in last if birth not in deaths), None)


def is_namesake(birth: Sighting, later: Sighting) -> bool:
    """Whether the child of a later entry may be the one born here. A child with no name must have died at once."""
    one, other = _given(birth), _given(later)
    if len({birth.subject.sex, later.subject.sex} - {None}) > 1:
        return False
    if later.event is Event.CHILD_WEDDING:
        is_in_time = not (birth.year and later.year) or later.year - birth.year in FROM_ESTIMATE
    else:
        is_in_time = not (birth.year and later.year) or not _precedes(later, birth)
    if not one or not other:
        born, died = date_of(birth.subject, BIRTH, BAPTISM), date_of(later.subject, DEATH, BURIAL)
        return bool(born and died and born.month and born[:2] == died[:2])
    return is_in_time and is_one_name(one[0], other[0]) and givens_agree(one, other)


def is_born_again(one: Sighting, other: Sighting) -> bool:
    """Whether two entries are of one birth: the same one twice, or the town's of the birth and the church's."""
    first, second = _given(one), _given(other)
    if not (first and second and is_one_name(first[0], second[0]) and givens_agree(first, second)):
        return False
    events = [{event for event in (BIRTH, BAPTISM) if event in birth.subject.thing.values} for birth in (one, other)]
    if not all(events) or len({one.subject.sex, other.subject.sex} - {None}) > 1:
        return False
    if shared := sorted(events[0] & events[1]):
        dates = [date_of(birth.subject, *shared) for birth in (one, other)]
        return dates[0] is not None and dates[0].precision == 3 and dates[0] == dates[1]
    born, baptised = (one, other) if BIRTH in events[0] else (other, one)
    is_soon = (baptised.year or 0) - (born.year or 0) in (0, 1)
    return is_soon and not has_died(born.subject) and not _precedes(baptised, born)


def _given(sighting: Sighting) -> Words:
    return given_names(sighting.subject.name.given)


def _when(sighting: Sighting) -> tuple[int, int, int]:
    date = date_of(sighting.subject, BIRTH, BAPTISM, DEATH, BURIAL)
    return sighting.year or 0, (date and date.month) or 0, (date and date.day) or 0


def _precedes(one: Sighting, other: Sighting) -> bool:
    """Surely so. In Old Style, February follows the December of the same year."""
    first, second = _when(one), _when(other)
    if first[0] != second[0] or not (first[1] and second[1]):
        return first[0] < second[0]
    if first[0] < NEW_STYLE and (first[1] <= 3) != (second[1] <= 3):
        return one.subject.thing.record.start < other.subject.thing.record.start
    return first < second and all(first)


def _is_one_death(one: Sighting, other: Sighting) -> bool:
    """A death and its burial, or the town's record and the gravestone."""
    printed = [death.subject.text(DEATH) or death.subject.text(BURIAL) for death in (one, other)]
    return one.year == other.year and (one.year is not None or printed[0] == printed[1])
