"""How near a book's people are to being one tree."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kgplugin.facts.kinship import Doubt
from kgplugin.facts.kinship.merging import SPOUSE_OF
from kgplugin.facts.kinship.people import OBSERVATION, PARENT
from kgplugin.facts.things import Thing
from kgplugin.plurals import counted

NEXT = 12
"""The questions whose gain is reported."""


class Standing(NamedTuple):
    people: int = 0
    trees: int = 0
    """Groups that no parent or spouse connects. Someone with no relative is a tree."""
    largest: int = 0
    """The people in the largest."""
    parentless: int = 0
    """The people who have an entry, and no parent. The founder is one."""
    questions: int = 0
    """The next questions on ties: a dozen, if there are so many."""
    gain: int = 0
    """How many people their answers are expected to connect or set right."""

    @property
    def share(self) -> float:
        return self.largest / max(1, self.people)

    def __str__(self) -> str:
        trees = f"{self.trees:,} separate trees, {100 * self.largest // max(1, self.people)}% in the largest"
        said = f"{counted(self.people, 'person', 'people')} in {'one tree' if self.trees == 1 else trees}. "
        said += f"{counted(self.parentless, 'entry has', 'entries have')} no parent."
        if self.gain:
            questions = f"{self.questions} questions" if self.questions > 1 else "question"
            said += f" The next {questions} would connect or set right about {counted(self.gain, 'person', 'people')}."
        return said


class Relatives(NamedTuple):
    """A person's, by the keys of their things."""

    person: str
    parents: list[str]
    spouses: list[str]


def relatives_in(things: Iterable[Thing]) -> list[Relatives]:
    return [
        Relatives(
            thing.key,
            [other.key for property, other in thing.links if property == PARENT],
            [other.key for property, other in thing.links if property == SPOUSE_OF],
        )
        for thing in things
        if OBSERVATION in thing.classes
    ]


class Kin:
    """All the people of a book."""

    def __init__(self, people: Sequence[Relatives]) -> None:
        self._children: dict[str, list[str]] = defaultdict(list)
        tops = {person: person for person, _, _ in people}

        def top(person: str) -> str:
            while (above := tops[person]) != person:
                tops[person] = person = tops[above]
            return person

        for person, parents, spouses in people:
            for parent in parents:
                self._children[parent].append(person)
            for relative in (*parents, *spouses):
                tops[top(person)] = top(tops.setdefault(relative, relative))
        sizes = Counter(map(top, tops)).values()
        parentless = sum(not parents and "/" not in person for person, parents, _ in people)
        self._standing = Standing(len(people), len(sizes), max(sizes, default=0), parentless)

    def standing(self, doubts: Sequence[Doubt], same: Mapping[str, str]) -> Standing:
        """The doubts and `same` give mentions by the keys of their things. Someone below several gains only once."""
        gains: dict[str, float] = defaultdict(float)
        for doubt in doubts[:NEXT]:
            gains[same.get(doubt.mentions[0], doubt.mentions[0])] += doubt.gain
        unhelped: dict[str, float] = {}
        for top, gain in gains.items():
            line = _reached(top, self._children)
            share = max(0, 1 - gain / len(line))
            unhelped |= {key: unhelped.get(key, 1) * share for key in line}
        return self._standing._replace(questions=len(doubts[:NEXT]), gain=round(len(unhelped) - sum(unhelped.values())))


def _reached(first: str, children: Mapping[str, list[str]]) -> set[str]:
    reached, generation = {first}, {first}
    while generation := {child for person in generation for child in children.get(person, ())} - reached:
        reached |= generation
    return reached
