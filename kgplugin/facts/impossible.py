"""Take out of a book's people what cannot be true, so that it is asked about and not asserted.

Two dates clash if no day that either allows would fit the rule between them. Of the two, the one in more clashes is
withheld; then the one that fewer of the family's dates bear out; and else both. A date that a user gave always stays.
Between a parent and a child, the tie goes instead if both dates are borne out. So it does where the parent is only a
spouse or a name: that child is often of another marriage.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from kgplugin.facts.comparison.dates import years_of
from kgplugin.facts.comparison.descent import GROWN, OLDEST_PARENT
from kgplugin.facts.dates import NEW_STYLE, Date
from kgplugin.facts.kinship.merging import SPOUSE_OF
from kgplugin.facts.kinship.people import EVENT, NAME, OBSERVATION, PARENT, SEX
from kgplugin.facts.kinship.ties import Doubt, Ruling
from kgplugin.facts.names import FEMALE
from kgplugin.facts.things import Thing
from kgplugin.records import Span
from kgplugin.shapes.vocabulary import KG, PICO, SDO

BORN, BAPTISED, MARRIED, DIED, BURIED = "born", "baptised", "married", "died", "buried"
PROPERTIES = {BORN: SDO + "birthDate", BAPTISED: KG + "baptismDate", DIED: SDO + "deathDate", BURIED: KG + "burialDate"}
WEDDING = PICO + "eventDate"
LONGEST_LIFE, OLDEST_MOTHER, NO_LIMIT = 115, 55, 9999
DESPITE_DATES = 0.25
"""The chance of a tie that dates speak against."""
NEAR_IN_AGE = 10
"""Years between brothers and sisters whose births bear each other out."""


class Gap(NamedTuple):
    """The years from one event to another: those that can be, and those that are usual enough to bear both out."""

    least: int
    most: int = NO_LIMIT
    usual: range = range(0)


_IN_A_LIFE = {
    (BORN, BAPTISED): Gap(0, LONGEST_LIFE, range(2)),
    (BORN, MARRIED): Gap(GROWN - 1, LONGEST_LIFE, range(16, 46)),
    (BORN, DIED): Gap(0, LONGEST_LIFE),
    (BORN, BURIED): Gap(0),
    (BAPTISED, DIED): Gap(0, LONGEST_LIFE),
    (BAPTISED, BURIED): Gap(0),
    (MARRIED, DIED): Gap(0, LONGEST_LIFE),
    (MARRIED, BURIED): Gap(0),
    (DIED, BURIED): Gap(0, usual=range(2)),
}
_FROM_FATHER = {
    (BORN, BORN): Gap(GROWN, OLDEST_PARENT, range(18, 51)),
    (BORN, BAPTISED): Gap(GROWN, usual=range(18, 51)),
    (BORN, MARRIED): Gap(2 * GROWN - 1),
    (BORN, DIED): Gap(GROWN),
    (MARRIED, BORN): Gap(-NO_LIMIT, usual=range(25)),
    (DIED, BORN): Gap(-NO_LIMIT, 1),
    (BURIED, BORN): Gap(-NO_LIMIT, 1),
}
_FROM_MOTHER = _FROM_FATHER | {
    (BORN, BORN): Gap(GROWN, OLDEST_MOTHER, range(18, 46)),
    (DIED, BORN): Gap(-NO_LIMIT, 0),
    (BURIED, BORN): Gap(-NO_LIMIT, 0),
}


class Clash(NamedTuple):
    """A date that was withheld, and the one that it cannot be true with."""

    span: Span
    other: Span
    name: str
    problem: str
    """Such as "born in 1846 and died in 1790"."""


class Event(NamedTuple):
    verb: str
    holder: Thing
    """The person, or the marriage."""
    property: str
    date: Date
    span: Span
    is_given: bool
    """By a user."""


class Pair(NamedTuple):
    """Two events that a rule relates. The second is the person's, and the first may be a parent's."""

    first: Event
    second: Event
    gap: Gap
    person: Thing
    parent: Thing | None = None

    def clashes(self) -> bool:
        if self.gap.least + 4 < self.second.date.year - self.first.date.year < self.gap.most - 1:
            return False
        (earliest, latest), (soonest, last) = _days(self.first.date), _days(self.second.date)
        return last < _later(earliest, self.gap.least) or soonest > _later(latest, self.gap.most)

    def problem(self) -> str:
        first, second = self.first, self.second
        precision = 3 if first.date.year == second.date.year else 1
        one, two = (
            f"{'on' if date.day and precision > 1 else 'in'} {date.iso(precision)}"
            for date in (first.date, second.date)
        )
        if not self.parent:
            return f"{first.verb} {one} and {second.verb} {two}"
        relation = "to" if second.verb == BORN else "as a child of"
        who = "who " * (first.verb == DIED)
        return f"{second.verb} {two} {relation} {_name(self.parent)}, {who}{first.verb} {one}"


def withhold_impossible(
    things: Sequence[Thing], rulings: Sequence[Ruling], settled: Sequence[Span]
) -> tuple[list[tuple[int, Clash]], list[Doubt]]:
    """The clashes whose dates were taken out, each with the start of its person's record, and the ties that were.

    A tie stays if a user has ruled it, or if it is to a record and in a passage that a user has settled.
    """
    people = [thing for thing in things if OBSERVATION in thing.classes]
    if rulings:
        _break_circles(people)
    placed = {ruling.one for ruling in rulings if ruling.kind == "parent" and ruling.answer}

    def is_decided(child: Thing, parent: Thing) -> bool:
        names = _names(child)
        is_settled = any(start <= name[0] < end for name in [*names, child.record[:2]] for start, end in settled)
        return not placed.isdisjoint([child.key, *names]) or (parent.is_record and is_settled)

    clashes, doubts = list[tuple[int, Clash]](), list[Doubt]()
    while True:
        pairs = [*_pairs(people)]
        clashing = [pair for pair in pairs if pair.clashes() and not (pair.first.is_given and pair.second.is_given)]
        support = _support(pairs) if clashing else Counter()
        blamed = ((pair.person, pair.parent) for pair in _wrong_ties(clashing, pairs, support) if pair.parent)
        ties = dict.fromkeys(tie for tie in blamed if not is_decided(*tie))
        for child, parent in ties:
            doubts += _doubt(child, parent)
            _untie(child, parent)
        left = [pair for pair in clashing if not pair.parent or pair.parent in parents_of(pair.person)]
        suspects = _suspects(left, support)
        for event, pair in suspects.items():
            other = pair.first if event == pair.second else pair.second
            clash = Clash(event.span, other.span, _name(pair.person), pair.problem())
            clashes.append((pair.person.record.start, clash))
            _withhold(event, pair)
        if not any(event.property in event.holder.values for event in suspects):  # no other printing took a place
            return clashes, doubts


def _doubt(child: Thing, parent: Thing) -> Iterator[Doubt]:
    """Each is named where its thing is first printed."""
    if all(names := [_names(child), _names(parent)]):
        yield Doubt(
            "parent", (min(names[0]), min(names[1])), (child.key, parent.key), DESPITE_DATES, 1, False, DESPITE_DATES
        )


def _break_circles(things: Sequence[Thing]) -> None:
    """Where a user's joins have made someone their own ancestor, the one who is printed first loses that parent."""
    while True:
        try:
            return TopologicalSorter({thing: [*parents_of(thing)] for thing in things}).prepare()
        except CycleError as error:
            circle = error.args[1]
            _untie(*min(zip(circle[1:], circle, strict=False), key=lambda tie: tie[0].record.start))


def parents_of(person: Thing) -> Iterator[Thing]:
    return (other for property, other in person.links if property == PARENT)


def _names(person: Thing) -> list[Span]:
    values = (*person.values.get(NAME, ()), *person.variants)
    return [value.field[1:3] for value in values if value.field and value.blank and value.blank.property == NAME]


def _name(person: Thing) -> str:
    return name.text if (name := person.first(NAME)) else "Unnamed"


def _untie(child: Thing, parent: Thing) -> None:
    """The spouse who was the other parent only by this tie goes too."""
    gone = [parent, *(other for property, other in parent.links if property == SPOUSE_OF and parent.is_record)]
    child.links = [(property, other) for property, other in child.links if property != PARENT or other not in gone]


def _events(person: Thing) -> Iterator[Event]:
    holders = [(verb, person, property) for verb, property in PROPERTIES.items() if property in person.values]
    holders += [(MARRIED, other, WEDDING) for property, other in dict.fromkeys(person.links) if property == EVENT]
    for verb, holder, property in holders:
        values = holder.values.get(property)
        if values and (date := values[0].date) and (field := values[0].field):
            is_given = any(value.field and value.field.corrected_by for value in values)
            yield Event(verb, holder, property, date, field[1:3], is_given)


def _pairs(people: Sequence[Thing]) -> Iterator[Pair]:
    lives = {person: events for person in people if (events := [*_events(person)])}
    for person, events in lives.items():
        for parent in (None, *dict.fromkeys(parents_of(person))):
            if parent and parent not in lives:
                continue
            sex = parent and parent.first(SEX)
            rules = _FROM_MOTHER if sex and sex.text == FEMALE else _FROM_FATHER if parent else _IN_A_LIFE
            for first in lives[parent] if parent else events:
                for second in events:
                    if gap := rules.get((first.verb, second.verb)):
                        yield Pair(first, second, gap, person, parent)


def _days(date: Date) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The first and last that it allows. An Old Style January may be of the next year as we count."""
    first, last = years_of(date)
    if date.qualifier or not date.month:
        return (first, 1, 1), (last, 12, 31)
    is_old_style = date.year <= NEW_STYLE and date.month <= 3 and not date.dual
    return (date.year, date.month, date.day or 1), (date.year + is_old_style, date.month, date.day or 31)


def _later(day: tuple[int, ...], years: int) -> tuple[int, ...]:
    return day[0] + years, *day[1:]


def _wrong_ties(clashing: list[Pair], pairs: list[Pair], support: Counter[Event]) -> Iterator[Pair]:
    """The clashes for which the tie is to blame.

    That is where both dates are borne out; or where the parent has no record, and neither date clashes with more.
    """
    loose = [pair for pair in clashing if pair.parent and not pair.parent.is_record]
    suspect = {event for pair in clashing if not pair.parent or pair.parent.is_record for event in pair[:2]}
    children: dict[Event, set[Thing]] = defaultdict(set)
    for pair in loose:
        children[pair.first].add(pair.person)
    fitting = {pair.first for pair in pairs if pair.parent and pair.person not in children.get(pair.first, ())}
    suspect |= {event for event, misfits in children.items() if len(misfits) > 1 and event not in fitting}
    yield from (pair for pair in loose if suspect.isdisjoint(pair[:2]))
    yield from (pair for pair in clashing if pair.parent and support[pair.first] and support[pair.second])


def _suspects(clashing: list[Pair], support: Counter[Event]) -> dict[Event, Pair]:
    """The dates to withhold, each with one of its clashes."""
    clashes = Counter(event for pair in clashing for event in pair[:2])

    def suspicion(event: Event) -> tuple[bool, int]:
        return not event.is_given, clashes[event] - support[event]

    suspects: dict[Event, Pair] = {}
    for pair in sorted(clashing, key=lambda pair: max(map(suspicion, pair[:2])), reverse=True):
        if not any(event in suspects for event in pair[:2]):
            worst = max(map(suspicion, pair[:2]))
            suspects |= {event: pair for event in pair[:2] if suspicion(event) == worst}
    return suspects


def _support(pairs: list[Pair]) -> Counter[Event]:
    """For each date, how many others bear it out."""
    usual = (pair for pair in pairs if pair.second.date.year - pair.first.date.year in pair.gap.usual)
    support = Counter(event for pair in usual for event in pair[:2])
    births = {pair.person: event for pair in pairs for event in pair[:2] if event[:2] == (BORN, pair.person)}
    years = Counter((parent, birth.date.year) for child, birth in births.items() for parent in parents_of(child))
    for child, birth in births.items():
        near = range(birth.date.year - NEAR_IN_AGE, birth.date.year + NEAR_IN_AGE + 1)
        support[birth] += any(sum(years[parent, year] for year in near) > 1 for parent in parents_of(child))
    return support


def _withhold(event: Event, pair: Pair) -> None:
    """Another printing of the date, if the book has one, takes its place."""
    holder, property = event.holder, event.property
    pair.person.withheld += [(value, pair.problem()) for value in holder.values.pop(property)]
    others = [value for value in holder.variants if value.blank and value.blank.property == property]
    if others:
        holder.values[property] = kept = [value for value in others if value.term == others[0].term]
        holder.variants = [value for value in holder.variants if value not in kept]
        holder.contradicted = [field for field in holder.contradicted if all(field != value.field for value in kept)]
