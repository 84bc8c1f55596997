"""Sort the sightings of couples into families.

Only sightings of one man's name are compared, and only with the families of their own decades. Those that say most
go first: weddings, then births with both parents, the deaths of husbands and wives, births with the father alone,
and last the deaths of children. A sighting that fits one family joins it, one that fits none founds its own, and one
that fits several stays apart. Births too close for one mother show that a family is really two, and it is undone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from kgplugin.facts.comparison.names import Fit, compare_words
from kgplugin.facts.dates import NEW_STYLE, Date, parse_date
from kgplugin.facts.kinship.people import Mention
from kgplugin.facts.kinship.registers.entries import BAPTISM, BIRTH, Event, Sighting, date_of
from kgplugin.facts.kinship.registers.lives import is_born_again, is_namesake
from kgplugin.facts.kinship.registers.spelling import givens_agree, is_one_name
from kgplugin.facts.names import FEMALE

FERTILE_YEARS = 28
"""From a wedding or a first birth to the last."""
GAP, GAP_WITH_FATHER_ALONE, GAP_WITH_ONE_RANK = 16, 10, 6
"""The most years between two sightings of a growing family. The last is where only one of them says "junior"."""
AT_HOME, LIFE_AFTER = 20, 60
"""The years after the last birth in which a child whose birth is not on record may die, and in which anyone may."""
TOO_CLOSE = range(15, 210)
"""Days between two births. Twins may be baptised some days apart."""
MOST_NAMESAKES, MOST_SIGHTINGS = 30, 80
"""The families of one name that are compared, and the sightings of one family. More tell nothing."""


@dataclass(eq=False)
class Family:
    sightings: list[Sighting] = field(default_factory=list)
    first: int | None = None
    last: int | None = None
    """The years in which it is seen to grow."""

    def of(self, *events: Event) -> list[Sighting]:
        return [sighting for sighting in self.sightings if sighting.event in events]

    @property
    def wife(self) -> Sighting | None:
        """The first sighting that names her."""
        return next((sighting for sighting in self.sightings if sighting.wife and sighting.wifes_given), None)


@dataclass
class Sorting:
    families: list[Family] = field(default_factory=list)
    unplaced: list[tuple[Sighting, list[Sighting]]] = field(default_factory=list)
    """Each sighting that is left apart, with one of each family that it may belong to."""


def sort_into_families(sightings: Sequence[Sighting]) -> Sorting:
    sorting = Sorting()
    for namesakes in _by_name(sightings):
        _Namesakes(sorting).sort(namesakes)
    return sorting


def _by_name(sightings: Sequence[Sighting]) -> Iterable[list[Sighting]]:
    """Grouped by the head's name, each spelling with the commonest that it may be."""
    _mend_surnames(sightings)
    groups: dict[tuple[str, bool, str], list[Sighting]] = defaultdict(list)
    standard: dict[tuple[str, str], str] = {}
    firsts: dict[tuple[str, str], list[str]] = defaultdict(list)
    counts = Counter((sighting.surname, sighting.given[0]) for sighting in sightings if sighting.given)
    for surname, given in sorted(counts, key=lambda name: (len(name[1]) <= 3, -counts[name])):
        known = firsts[surname, given[0]]
        fitting = [name for name in known if is_one_name(name, given) or len(given) == 1]
        standard[surname, given] = fitting[0] if len(fitting) == 1 else given
        known += [] if fitting else [given]
    for sighting in sightings:
        if sighting.given:
            is_mother = sighting.head.sex == FEMALE and not sighting.wife
            groups[sighting.surname, is_mother, standard[sighting.surname, sighting.given[0]]].append(sighting)
    return groups.values()


def _mend_surnames(sightings: Sequence[Sighting]) -> None:
    """A long surname that is seen once is a misreading of a like one, if husband and wife have the same first names."""
    counts = Counter(sighting.surname for sighting in sightings)
    couples: dict[object, list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        if sighting.wifes_given and len(sighting.surname) >= 5:
            couples[sighting.given[:1], sighting.wifes_given[0], sighting.surname[:2]].append(sighting)
    for group in couples.values():
        usual = [*{sighting.surname: None for sighting in group if counts[sighting.surname] > 1}][:MOST_NAMESAKES]
        for sighting in (rare for rare in group if counts[rare.surname] == 1):
            alike = (surname for surname in usual if compare_words(surname, sighting.surname) >= Fit.ALIKE)
            sighting.surname = next(alike, sighting.surname)


def _turn(sighting: Sighting) -> tuple[int, bool, bool, int]:
    is_alone = not sighting.wifes_given
    turns = {Event.WEDDING: 0, Event.BIRTH: 4 if is_alone else 1, Event.CHILD_WEDDING: 2, Event.SPOUSE_DEATH: 3}
    is_bare = not (sighting.place or (is_alone and sighting.rank))
    return turns.get(sighting.event, 5 + is_alone), is_bare, sighting.year is None, sighting.year or 0


class _Namesakes:
    """The families of the men of one name."""

    def __init__(self, sorting: Sorting) -> None:
        self._sorting = sorting
        self._families: list[Family] = []
        self._by_decade: dict[int | None, list[Family]] = defaultdict(list)
        """By the year of the sighting that founded each."""
        self._places: set[str] = set()

    def sort(self, sightings: list[Sighting]) -> None:
        self._places = {sighting.place for sighting in sightings} - {""}
        for sighting in sorted(sightings, key=_turn):
            self._place(sighting)
        for family in self._families:
            self._sorting.families += self._checked(family) if len(family.sightings) > 1 else [family]

    def _place(self, sighting: Sighting) -> None:
        near = self._near(sighting.year)
        fitting = _likeliest(sighting, [family for family in near or () if self._fits(sighting, family)])
        if near is None or len(fitting) > 1:
            self._leave(sighting, [family.sightings[0] for family in fitting])
            self._sorting.families.append(Family([sighting]))
            return
        family = fitting[0] if fitting else Family()
        if not fitting:
            self._families.append(family)
            self._by_decade[sighting.year and sighting.year // 10].append(family)
            self._leave(sighting, [rival.sightings[0] for rival in near if _nearly_fits(sighting, rival)])
        family.sightings.append(sighting)
        if (year := sighting.year) and (family.first is None or sighting.event in (Event.WEDDING, Event.BIRTH)):
            family.first, family.last = min(year, family.first or year), max(year, family.last or year)

    def _fits(self, sighting: Sighting, family: Family) -> bool:
        if len(family.sightings) >= MOST_SIGHTINGS or not _is_in_time(sighting, family):
            return False
        if not all(_names_agree(sighting, other) and _marks_agree(sighting, other) for other in family.sightings):
            return False
        if sighting.wifes_given and family.wife:
            return True
        # With no wife to go by, a rank or a place is given to tell a man from his namesakes.
        is_placed = any(other.place for other in family.sightings)
        if sighting.place and not is_placed and (len(self._places) > 1 or family.of(Event.BIRTH)):
            return False
        return any(other.rank == sighting.rank for other in family.sightings)

    def _near(self, year: int | None) -> list[Family] | None:
        """None if they are too many to tell apart."""
        decades = range((year - FERTILE_YEARS - LIFE_AFTER) // 10, (year + FERTILE_YEARS) // 10 + 1) if year else ()
        lists = [self._by_decade[decade] for decade in (*decades, None)] if year else [self._families]
        return None if sum(map(len, lists)) > MOST_NAMESAKES else [family for some in lists for family in some]

    def _leave(self, sighting: Sighting, others: list[Sighting]) -> None:
        if others:
            self._sorting.unplaced.append((sighting, others))

    def _checked(self, family: Family) -> Iterator[Family]:
        """Where both parents are named, one birth too close may be a misprint. Otherwise there are two couples."""
        clashes = [*_clashes(family)]
        is_full = len(family.sightings) >= MOST_SIGHTINGS
        if is_full or len(clashes) > 1 or not all(birth.wifes_given for pair in clashes for birth in pair):
            named = [sighting for sighting in family.sightings if sighting.wifes_given]
            if len(named) < len(family.sightings) and named and not is_full:
                apart = [sighting for sighting in family.sightings if not sighting.wifes_given]
                yield from self._checked(Family(named, family.first, family.last))
            else:
                apart = family.sightings[1:]
                yield Family(family.sightings[:1])
        else:
            apart = [later for _, later in clashes]
            yield Family([kept for kept in family.sightings if kept not in apart], family.first, family.last)
        anchor = next(sighting for sighting in family.sightings if sighting not in apart)
        for sighting in apart:
            self._leave(sighting, [anchor])
            yield Family([sighting])


def _nearly_fits(sighting: Sighting, family: Family) -> bool:
    """Whether the man may be the same, though a place, a rank, the wife or some years keep the two apart."""
    if not (sighting.year and family.first and family.last):
        return False
    if family.first < sighting.year < family.last and family.wife and not _names_agree(sighting, family.wife):
        return False
    is_near = family.first - GAP <= sighting.year <= family.last + GAP
    return is_near and givens_agree(sighting.given, family.sightings[0].given)


def _names_agree(one: Sighting, other: Sighting) -> bool:
    if not givens_agree(one.given, other.given) or not givens_agree(one.wifes_given, other.wifes_given):
        return False
    if are_parted(one.head, other.head) or (one.wife and other.wife and are_parted(one.wife, other.wife)):
        return False
    return _sounds_agree(one.maiden_name, other.maiden_name)


def _sounds_agree(one: str, other: str) -> bool:
    return not (one and other) or (one[:2] == other[:2] and compare_words(one, other) >= Fit.ALIKE)


def are_parted(one: Mention, other: Mention) -> bool:
    return any(mention.person is other.person for mention in one.person.apart)


def _marks_agree(one: Sighting, other: Sighting) -> bool:
    """A junior becomes a senior in time, so the rank that is given at a death does not count against a family."""
    if not _sounds_agree(one.place, other.place):
        return False
    is_late = one.wifes_given and one.event in (Event.SPOUSE_DEATH, Event.CHILD_DEATH)
    return bool(is_late) or not (one.rank and other.rank) or one.rank == other.rank


def _is_in_time(sighting: Sighting, family: Family) -> bool:
    year, first, last = sighting.year, family.first, family.last
    weddings, deaths = family.of(Event.WEDDING), family.of(Event.SPOUSE_DEATH)
    if sighting.event is Event.WEDDING:  # the banns, or the same wedding under the bride's name
        return abs((year or 0) - (first or 0)) <= 1 and bool(sighting.wifes_given and family.wife)
    if year is None or first is None or last is None:
        return True
    if weddings and year < first - (5 if sighting.event is Event.CHILD_WEDDING else 0):
        return False
    if sighting.event is Event.SPOUSE_DEATH:
        is_hers = sighting.subject is sighting.wife
        again = (death for death in deaths if (death.subject is death.wife) == is_hers)
        return last - 1 <= year <= last + LIFE_AFTER and all(death.year == year for death in again)
    if sighting.event is Event.CHILD_DEATH:
        reach = LIFE_AFTER if sighting.wifes_given and _has_child(family, sighting) else AT_HOME
        return first - GAP_WITH_FATHER_ALONE <= year <= last + reach
    if sighting.event is Event.BIRTH and any(_is_too_late(year, death) for death in deaths):
        return False
    is_named = sighting.wifes_given and family.wife
    gap = GAP if is_named else GAP_WITH_FATHER_ALONE
    if sighting.rank and not any(other.rank for other in family.sightings):
        gap = GAP_WITH_ONE_RANK
    return first - gap <= year <= last + gap and (
        not family.wife or max(year, last) - min(year, first) <= FERTILE_YEARS
    )


def _is_too_late(year: int, death: Sighting) -> bool:
    """A child may be born in the year after its father's death."""
    return death.year is not None and year > death.year + (death.subject is death.head)


def _has_child(family: Family, sighting: Sighting) -> bool:
    return any(is_namesake(birth, sighting) for birth in family.of(Event.BIRTH))


def _likeliest(sighting: Sighting, fitting: list[Family]) -> list[Family]:
    """Of several families, those that share something with the sighting that the others lack."""
    tests = (
        lambda family: sighting.event in (Event.CHILD_DEATH, Event.CHILD_WEDDING) and _has_child(family, sighting),
        lambda family: sighting.wifes_given and family.wife,
        lambda family: sighting.place and any(other.place for other in family.sightings),
        lambda family: sighting.maiden_name and any(other.maiden_name for other in family.sightings),
        lambda family: sighting.rank and any(other.rank == sighting.rank for other in family.sightings),
        lambda family: sighting.given[1:] and any(other.given[1:] for other in family.sightings),
    )
    for test in tests if len(fitting) > 1 else ():
        fitting = [*filter(test, fitting)] or fitting
    return fitting


def _clashes(family: Family) -> Iterator[tuple[Sighting, Sighting]]:
    """The pairs of births that one mother cannot have had."""
    births = [birth for birth in family.of(Event.BIRTH) if birth.year]
    dated = [(date, birth) for birth in births if (date := _birthday(birth)) and date.day]
    dated.sort(key=lambda pair: _day(pair[0]))
    for (earlier, one), (later, other) in pairwise(dated):
        is_close = all(abs(_day(later, style) - _day(earlier, style)) in TOO_CLOSE for style in (False, True))
        if is_close and not is_born_again(one, other):
            yield one, other
    if family.first and family.last and family.last - family.first > FERTILE_YEARS and len(births) > 1:
        yield births[0], births[-1]


def _birthday(birth: Sighting) -> Date | None:
    printed = birth.subject.text(BIRTH) or birth.subject.text(BAPTISM)
    return date_of(birth.subject, BIRTH, BAPTISM) or parse_date(f"{printed}, {birth.year}")


def _day(date: Date, old_style: bool = False) -> int:
    """Roughly. In Old Style, the weeks before 25 March end the year that is printed."""
    month, day = date.month or 1, date.day or 1
    is_next_year = old_style and not date.dual and date.year < NEW_STYLE and (month, day) < (3, 25)
    return round(365.25 * (date.year + is_next_year) + 30.4 * month + day)
