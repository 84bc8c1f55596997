"""Invented families that hand down their names, bury children and name the next one after them."""

from dataclasses import dataclass, field
from functools import cache
from random import Random

from kgplugin.resources import ONTOLOGIES

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


@cache
def words(sort: str) -> list[str]:
    return (ONTOLOGIES / "family" / "words" / f"en-{sort}.txt").read_text("utf-8").split("\n")[:-1]


@dataclass(eq=False)
class Relative:
    given: str
    middle: str
    surname: str
    is_man: bool
    born: tuple[int, int, int]
    died: tuple[int, int, int]
    place: str
    parent: "Relative | None" = None
    spouses: list["Relative"] = field(default_factory=list)
    children: list["Relative"] = field(default_factory=list)
    other_parent: "Relative | None" = None

    @property
    def ancestors(self) -> list["Relative"]:
        return [self.parent, *self.parent.ancestors] if self.parent else []

    @property
    def rank(self) -> int:
        """The place among brothers and sisters."""
        return self.parent.children.index(self) + 1 if self.parent else 1


class Clan:
    """The descendants of one founder, who draw on a small stock of first names."""

    def __init__(self, random: Random, size: int, daughters: float, fertility: float) -> None:
        self._random = random
        stock = random.choice((12, 25, 60))
        self._names = {sex: random.sample(words(sort), stock) for sex, sort in ((True, "men"), (False, "women"))}
        self._middles = random.choice((0, 0.1, 0.6))
        self._places = random.sample(words("places"), 6)
        self.founder = self._born(True, random.choice(words("surnames")), random.randint(1580, 1720))
        self.people = [self.founder]
        for person in self.people:
            is_grown = person.died[0] - person.born[0] > 24
            if person is self.founder or (is_grown and random.random() < 0.8):
                self._marry(person)
                is_last = person is self.people[-1] or not person.parent
                wanted = random.random() < fertility * (1 if person.is_man else daughters)
                if len(self.people) < size and person.born[0] < 1890 and (wanted or is_last):
                    self._raise(person)

    def _born(self, is_man: bool, surname: str, year: int, age: int = 0) -> Relative:
        random, names = self._random, self._names[is_man]
        given = names[int(len(names) * random.random() ** 2)]
        middle = random.choice(random.choice((names, words("surnames")))) if random.random() < self._middles else ""
        born, died = (
            (at, random.randint(1, 12), random.randint(1, 28)) for at in (year, year + (age or random.randint(58, 90)))
        )
        return Relative(given, middle, surname, is_man, born, died, random.choice(self._places))

    def _marry(self, person: Relative) -> None:
        for later in range(1 + (self._random.random() < 0.2)):
            year = person.born[0] + self._random.randint(-2, 4) + 6 * later
            person.spouses.append(self._born(not person.is_man, self._random.choice(words("surnames")), year))

    def _raise(self, parent: Relative) -> None:
        random, count = self._random, self._random.randint(1 if parent.parent else 4, 9)
        year = parent.born[0] + random.randint(20, 33)
        for at in range(count):
            spouse = parent.spouses[-1 if 2 * at >= count else 0]
            year += random.randint(1, 3)
            surname = (parent if parent.is_man else spouse).surname
            child = self._born(random.random() < 0.55, surname, year, random.randint(1, 4) * (random.random() < 0.15))
            namesakes = [elder for elder in (parent, *parent.ancestors[:1]) if elder.is_man == child.is_man]
            buried = [elder for elder in parent.children if elder.is_man == child.is_man and elder.died[0] <= year]
            if buried and random.random() < 0.5:
                child.given = buried[-1].given
            elif namesakes and random.random() < 0.3:
                child.given = random.choice(namesakes).given
            if all(elder.given != child.given or elder.died[0] <= year for elder in parent.children):
                child.parent, child.other_parent = parent, spouse
                parent.children.append(child)
        self.people += parent.children
