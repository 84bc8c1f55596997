"""Who may be alive, and which words of a book may be quoted.

Someone is known to be dead if a book dates a death or burial that is beyond doubt theirs, or if the latest year in
which they can have been born is more than a lifetime ago. That year comes from their own birth or baptism, which
nothing overrides; else from their relatives, each tie adding the widest gap that is credible; else from the age of the
book, outside its supplements. Everyone else may be alive, and that includes people of whom nothing is dated.
"""

import datetime
import heapq
import math
import re
from collections.abc import Iterator
from itertools import chain, count

from kgplugin.exports.privacy.attribution import is_their_death, may_be_anothers_birth
from kgplugin.exports.privacy.supplements import Supplements
from kgplugin.facts import Date
from kgplugin.facts.kinship.people import NAME
from kgplugin.kin.observations import Book, Citation
from kgplugin.kin.tree import BAPTISM, BIRTH, BURIAL, DEATH, WEDDING, Family, Observed, Person, Tree

LIFETIME = 110
YOUNGEST = 12
"""At a marriage, or at the birth of a child."""
OLDEST_MOTHER, OLDEST_FATHER = 55, 75
WIDEST_GAP = 40
"""Between the births of spouses or of siblings, and between a marriage and its last child."""
LEEWAY = {"about": 5, "probably": 5, "after": 30}

MANY_DATES, STRAY_DATES, UNTIL_PRINTED = 100, 0.01, 10
"""A book of unknown year that has many dates was printed soon after the last of them, a few misread ones aside."""

_RECENT_YEAR = re.compile(r"(?:19|20)(?<!\w..)\d\d\b")


class Privacy:
    """What must stay out of a file. With no tree, nothing."""

    def __init__(self, tree: Tree | None = None) -> None:
        self._since = datetime.date.today().year - LIFETIME
        self._printed = _printing_years(tree) if tree else None
        self._withheld: set[str] = set()
        self._masks: dict[Book, bytearray] = {}
        self._supplements: dict[Book, Supplements] = {}
        if tree and self._printed is not None:
            old = {book: year for book, year in self._printed.items() if year < self._since}
            recent = self._since - UNTIL_PRINTED  # whoever an earlier addition names is dead too
            self._supplements = {book: Supplements(book.text, max(year, recent)) for book, year in old.items()}
            added = set(filter(self._is_in_supplements, tree.people))
            births = _latest_births(tree, self._printed, added, self._since)
            for person in tree.people:
                if births[person] >= self._since and not _has_died(person):
                    self._withhold(person)

    def _is_in_supplement(self, cited: Citation) -> bool:
        return cited.book in self._supplements and cited.start in self._supplements[cited.book]

    def _is_in_supplements(self, person: Person) -> bool:
        """Whether supplements alone name the person."""
        names = [cited for name in person.facts(NAME) for cited in name.citations]
        places = names or [entry for seen in person.observations for entry in seen.entries]
        return bool(places) and all(map(self._is_in_supplement, places))

    def _withhold(self, person: Person) -> None:
        observations = [*person.observations, *(one for seen in person.observations for one in seen.marriages)]
        self._withheld.update(seen.iri for seen in observations)
        facts = (fact for seen in observations for held in seen.facts.values() for fact in held if fact.value)
        for cited in (cited for fact in facts for cited in fact.citations if cited.quote and not cited.inferred):
            mask = self._masks.setdefault(cited.book, bytearray())
            mask.extend(bytes(max(0, cited.end - len(mask))))
            mask[cited.start : cited.end] = b"\1" * (cited.end - cited.start)

    def withholds(self, observed: Observed) -> bool:
        """Whether this is a person who may be alive, or a marriage of one."""
        return any(seen.iri in self._withheld for seen in observed.observations)

    def may_quote(self, cited: Citation) -> bool:
        """Not if any of the words say something of a person who is withheld."""
        return cited.book not in self._masks or self._masks[cited.book].find(1, cited.start, cited.end) < 0

    def may_quote_entry(self, entry: Citation) -> bool:
        """An entry's prose may name people who were not read as people, so the whole book must be old."""
        if self._printed is None:
            return True
        years = map(int, _RECENT_YEAR.findall(entry.quote))
        is_old = max([self._printed[entry.book], *years]) < self._since and not self._is_in_supplement(entry)
        return is_old and self.may_quote(entry)


def _has_died(person: Person) -> bool:
    """Whether a book dates their death. Not on a place alone, a hedge, or "d. after 1990"."""
    born = min((date.year for date in person.dates(BIRTH, BAPTISM)), default=0)
    return any(
        not cited.hedge and is_their_death(person, observation, cited)
        for observation in person.observations
        for fact in (*observation.facts.get(DEATH[0], ()), *observation.facts.get(BURIAL[0], ()))
        if fact.date and fact.date.qualifier not in ("after", "probably")
        if born <= fact.date.year <= datetime.date.today().year
        for cited in fact.citations
    )


def _has_anothers_birth(person: Person) -> bool:
    births = ((seen, fact) for seen in person.observations for fact in seen.facts.get(BIRTH[0], ()))
    doubts = [may_be_anothers_birth(seen, cited) for seen, fact in births for cited in fact.citations]
    return bool(doubts) and all(doubts)


def _recent_misprints(person: Person, since: int) -> list[Date]:
    """A date that was withheld as impossible, of the person or a partner, may yet be the true one."""
    couple = [person, *(partner for family in person.partner_in for partner in family.partners)]
    return [date for seen in couple for said in seen.observations for date in said.impossible if date.year >= since]


def _latest(dates: list[Date]) -> float:
    return max((date.until or date.year + LEEWAY.get(date.qualifier, 0) for date in dates), default=math.inf)


def _printing_years(tree: Tree) -> dict[Book, float]:
    years: dict[Book, list[int]] = {}
    for observation in (seen for observed in (*tree.people, *tree.families) for seen in observed.observations):
        facts = chain.from_iterable(observation.facts.values())
        years.setdefault(observation.book, []).extend(fact.date.year for fact in facts if fact.date)
    dated = {book: sorted(found) for book, found in years.items() if len(found) >= MANY_DATES}
    last = {book: found[-1 - int(len(found) * STRAY_DATES)] for book, found in dated.items()}
    return {book: book.source.year or last.get(book, math.inf) + UNTIL_PRINTED for book in years}


def _latest_births(
    tree: Tree, printed: dict[Book, float], added: set[Person], since: int
) -> dict[Person | Family, float]:
    """Shortest paths from the dated people. A family's year is that of its youngest child.

    `added` are the people of supplements. A reader may list them under the last head of the old book, so that tie, like
    the book's year, says nothing of their age.
    """
    births: dict[Person | Family, float] = {}
    settled: set[Person] = set()
    for person in tree.people:
        born = _latest(person.dates(BIRTH) or person.dates(BAPTISM) or _recent_misprints(person, since))
        married = _latest(person.weddings) - YOUNGEST
        if since - WIDEST_GAP <= born < since and _has_anothers_birth(person):
            born += WIDEST_GAP
        elif born < math.inf or since <= married < math.inf:
            settled.add(person)
        births[person] = born if born < math.inf else min(married, _latest(person.dates(DEATH, BURIAL)))
    for family in tree.families:
        deaths = [_latest(partner.dates(DEATH, BURIAL)) for partner in family.partners]
        births[family] = min(_latest(family.dates(WEDDING)) + WIDEST_GAP, min(deaths) + 1)
        for partner in set(family.partners) - settled:
            births[partner] = min(births[partner], min(deaths) - YOUNGEST)

    order, done = count(), set[Person | Family]()
    queue = [(year, next(order), node) for node, year in births.items() if year < math.inf]
    heapq.heapify(queue)
    while queue:
        year, _, reached = heapq.heappop(queue)
        if reached not in done:
            done.add(reached)
            for other, gap in _gaps(reached):
                if isinstance(reached, Family) and other in added and added.isdisjoint(reached.partners):
                    continue
                if other not in settled and year + gap < births[other]:
                    births[other] = year + gap
                    heapq.heappush(queue, (year + gap, next(order), other))

    later = _later_than_their_books(tree, printed, settled) | added
    for person in tree.people:
        if person not in settled and person not in later:
            births[person] = min(births[person], *(printed[seen.book] for seen in person.observations))
    return births


def _gaps(reached: Person | Family) -> Iterator[tuple[Person | Family, int]]:
    """Each relative, and how much later they can have been born."""
    if isinstance(reached, Family):
        yield from ((child, 0) for child in reached.children)
        return
    for family in reached.partner_in:
        yield family, OLDEST_MOTHER if reached.sex == "Female" else OLDEST_FATHER
        yield from ((partner, WIDEST_GAP) for partner in family.partners)
    for family in reached.child_in:
        yield family, WIDEST_GAP
        yield from ((parent, -YOUNGEST) for parent in family.partners)


def _later_than_their_books(tree: Tree, printed: dict[Book, float], dated: set[Person]) -> set[Person]:
    """A date after a book's year shows that the year does not hold for that person, nor for their undated relatives."""

    def is_later(person: Person) -> bool:
        dates = person.dates(BIRTH, BAPTISM, DEATH, BURIAL) + person.weddings
        return any(date.year > printed[seen.book] for seen in person.observations[:1] for date in dates)

    waiting = [*filter(is_later, tree.people)]
    reached, seen = set(waiting), set[Family]()
    while waiting:
        person = waiting.pop()
        for family in {*person.partner_in, *person.child_in} - seen:
            seen.add(family)
            waiting += (relatives := set(family.members) - dated - reached)
            reached |= relatives
    return reached
