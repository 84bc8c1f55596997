"""Join the people of each family of a register, and give back what is left in doubt."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from kgplugin.facts.comparison.dates import LIFETIME
from kgplugin.facts.comparison.descent import descends
from kgplugin.facts.kinship.likeness import parents_of
from kgplugin.facts.kinship.people import AS_PARENT, MAIDEN, STATED, SURNAME, Clue, Mention, Person, distinct
from kgplugin.facts.kinship.registers.couples import (
    MOST_NAMESAKES,
    MOST_SIGHTINGS,
    Family,
    are_parted,
    sort_into_families,
)
from kgplugin.facts.kinship.registers.entries import (
    Event,
    Sighting,
    Years,
    has_died,
    is_wife_unread,
    sightings_in,
    was_born,
)
from kgplugin.facts.kinship.registers.lives import entries_of_one_child
from kgplugin.facts.kinship.registers.spelling import given_names, givens_agree, sound_of
from kgplugin.facts.kinship.ties import Doubt
from kgplugin.facts.neighbours import COMPARED, Meetings

UNBROKEN = 5
"""The most years between births at which a mother who is not named is taken to be the one before."""
INFANCY = 2
"""The years after a birth in which a burial that names no parent is the child's, if nobody else has the name."""
WEDDING_AGE = range(17, 46)
UNSEEN = 1
"""The weight of someone whom the register does not show, beside 1 for each who fits. It only ranks the doubts."""

Pair = tuple[Mention, Mention]
Choice = tuple[Mention, list[Mention]]
"""A mention, and the others of whom it may be one."""


def reconstitute(entries: Sequence[Mention], text: str, same: Iterable[Pair], meetings: Meetings) -> list[Doubt]:
    """`same` are the mentions that a user has said are one person. The doubts' mentions are the keys of things."""
    if not entries:
        return []
    years = Years(text)
    sightings = [sighting for entry in entries for sighting in sightings_in(entry, years.of(entry), text)]
    sorting = sort_into_families(sightings)
    for family in sorting.families:
        _join_parents(family, text)
    inside = {mention for entry in entries for mention in (entry, *entry.parents, *entry.spouses)}
    for one, other in same:
        if one in inside and other in inside:
            _unite(one, other)
    for household in _households(sightings):
        _join_wives(household)
        for pair in entries_of_one_child([sighting for sighting in household if _is_of_child(sighting)]):
            _unite(*pair)
    choices = [(sighting.head, [other.head for other in others]) for sighting, others in sorting.unplaced]
    choices += _later_lives(entries, sightings, sorting.families, years)
    _note_meetings(entries, sightings, meetings)
    return [*_doubts(choices, sightings)]


def _note_meetings(entries: Sequence[Mention], sightings: Sequence[Sighting], meetings: Meetings) -> None:
    """People are compared if they have one surname and one initial."""
    for sighting in sightings:
        givens = (*sighting.given[:1], *sighting.wifes_given[:1])
        keys = [(sound_of(given)[:1], sighting.surname) for given in givens]
        meetings.meet(sighting.subject.start, COMPARED, *keys, (*givens, sighting.surname[:2]))
    for entry in entries:
        for given, surname in filter(None, map(_name, (entry, *entry.spouses))):
            meetings.offer(entry.start, COMPARED, (given[:1], surname))
            if entry.marriages or not entry.parents:
                meetings.seek(entry.start, COMPARED, (given[:1], surname))


def _unite(one: Mention, other: Mention) -> None:
    first, second = sorted((one.person, other.person), key=lambda person: -len(person.mentions))
    is_line = any(descends(*pair, parents_of) for pair in ((first, second), (second, first)))
    if first is not second and not are_parted(one, other) and not is_line:
        first.absorb(second)


def _is_of_child(sighting: Sighting) -> bool:
    return sighting.event not in (Event.WEDDING, Event.SPOUSE_DEATH)


def _join_parents(family: Family, text: str) -> None:
    founder, named = family.sightings[0], family.wife
    for sighting in family.sightings:
        _unite(founder.head, sighting.head)
        if named and named.wife and sighting.wife:
            _unite(named.wife, sighting.wife)
        if sighting.event is Event.SPOUSE_DEATH and sighting.subject is sighting.wife:
            _note_married_name(sighting, [other.wife for other in family.sightings if other.maiden_name and other.wife])
    if named and named.wife:
        _give_mother(family, named.wife, text)


def _note_married_name(death: Sighting, as_maiden: list[Mention]) -> None:
    """A wife is buried under her husband's surname, which does not take the place of her own."""
    wife = death.subject
    if not death.head.person.surname and wife.person.surname and not as_maiden:
        death.head.inherit(wife.person.surname, AS_PARENT)
    for bride in as_maiden[:1]:
        wife.thing.variants += wife.thing.values.pop(SURNAME, [])
        stated = bride.thing.first(SURNAME)
        wife.person.surname = None
        if stated:
            wife.person.note_surname(Clue(STATED, stated.text, stated.field, False))
        else:
            wife.person.note_surname(Clue(MAIDEN, bride.name.surname, bride.field, False))


def _give_mother(family: Family, wife: Mention, text: str) -> None:
    """To a child whose entry names the father alone, if she is seen before, and after or in an unbroken run."""
    growing = sorted(
        family.of(Event.WEDDING, Event.BIRTH), key=lambda sighting: (sighting.year or 0, not sighting.wife)
    )
    alive = max(
        (seen.year or 0 for seen in family.sightings if seen.wife and seen.event is not Event.CHILD_DEATH), default=0
    )
    before: int | None = None
    for sighting in growing:
        year = sighting.year
        if sighting.wife:
            before = year
        elif year and before and (year <= alive or (year - before <= UNBROKEN and not is_wife_unread(sighting, text))):
            before = year
            sighting.subject.parents.append(wife)
            sighting.subject.person.parents = distinct(sighting.subject.parents)


def _households(sightings: Sequence[Sighting]) -> Iterator[list[Sighting]]:
    by_head: dict[Person, list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        by_head[sighting.head.person].append(sighting)
    return (household for household in by_head.values() if 1 < len(household) <= 2 * MOST_SIGHTINGS)


def _join_wives(household: list[Sighting]) -> None:
    """Where a user has joined two men, their wives of one name are one, unless each had her own wedding."""
    wives: dict[Person, Sighting] = {}
    for sighting in sorted(household, key=lambda seen: seen.event is not Event.WEDDING):
        if sighting.wife and sighting.wifes_given and sighting.wife.person not in wives:
            alike = [seen.wife for seen in wives.values() if givens_agree(seen.wifes_given, sighting.wifes_given)]
            if len(alike) == 1 and alike[0] and sighting.event is not Event.WEDDING:
                _unite(alike[0], sighting.wife)
            wives = {seen.wife.person: seen for seen in (sighting, *wives.values()) if seen.wife}


def _name(mention: Mention) -> tuple[str, str] | None:
    given, surname = given_names(mention.name.given), mention.person.surname
    return (sound_of(given[0]), sound_of(surname.text)) if given and surname else None


def _later_lives(
    entries: Sequence[Mention], sightings: Sequence[Sighting], families: Sequence[Family], years: Years
) -> Iterator[Choice]:
    """Who may have grown up to found a family. A burial that names no relative is joined only to an infant."""
    born: dict[object, list[tuple[int, Mention]]] = defaultdict(list)
    for birth in sightings:
        if birth.event is Event.BIRTH and birth.year and (name := _name(birth.subject)):
            born[name, birth.year // 10].append((birth.year, birth.subject))

    def aged(mention: Mention, year: int, ages: range) -> list[Mention]:
        name, given = _name(mention), given_names(mention.name.given)
        lists = [born.get((name, decade), []) for decade in range((year - ages.stop) // 10, year // 10 + 1)]
        few = lists if sum(map(len, lists)) <= MOST_NAMESAKES else []
        children = (child for some in few for since, child in some if year - since in ages)
        return distinct(child for child in children if givens_agree(given, given_names(child.name.given)))

    grown = {(sound_of(seen.given[0]), seen.surname) for seen in sightings if seen.given}
    grown |= {(sound_of(seen.wifes_given[0]), seen.surname) for seen in sightings if seen.wifes_given}
    for entry in entries:
        if has_died(entry) and not (was_born(entry) or entry.parents or entry.marriages) and (year := years.of(entry)):
            living = [child for child in aged(entry, year, range(LIFETIME)) if not child.person.death]
            infants = aged(entry, year, range(INFANCY))
            if len(living) == 1 and living == infants and _name(entry) not in grown and not entry.name.title:
                _unite(living[0], entry)
            else:
                yield entry, living
    for family in families:
        founder = family.sightings[0]
        if family.first and founder.event in (Event.WEDDING, Event.BIRTH):
            for parent in (founder.head, founder.wife if founder.maiden_name else None):
                if parent and not parent.person.parents:
                    children = aged(parent, family.first, WEDDING_AGE)
                    yield (
                        parent,
                        [
                            child
                            for child in children
                            if not child.person.death or child.person.death.year >= family.first
                        ],
                    )


def _doubts(choices: Iterable[Choice], sightings: Sequence[Sighting]) -> Iterator[Doubt]:
    children = Counter(sighting.head.person for sighting in sightings if _is_of_child(sighting))
    children += Counter(sighting.wife.person for sighting in sightings if _is_of_child(sighting) and sighting.wife)
    asked = set()
    for mention, others in choices:
        others = [other for other in distinct(others) if not are_parted(mention, other)]
        if any(other.person is mention.person for other in others):
            continue
        probability, people = 1 / (len(others) + UNSEEN), 1 + children[mention.person]
        for other in others:
            if mention.field and other.field and (pair := frozenset((mention.person, other.person))) not in asked:
                asked.add(pair)
                spans, keys = (mention.field[1:3], other.field[1:3]), (mention.thing.key, other.thing.key)
                yield Doubt("same", spans, keys, probability, people, False, probability * people)
