"""How near a book's people are to being one tree."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from kgplugin.facts.impossible import parents_of
from kgplugin.facts.kinship import Doubt
from kgplugin.facts.kinship.merging import SPOUSE_OF
from kgplugin.facts.kinship.people import OBSERVATION, PARENT
from kgplugin.facts.things import Thing
from kgplugin.plurals import counted

NEXT = 12
"""The questions whose gain is reported."""
T = TypeVar("T")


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


def standing_of(things: Sequence[Thing], doubts: Sequence[Doubt], same: Mapping[str, str]) -> Standing:
    """The doubts and `same` give mentions by the keys of their things."""
    people = [thing for thing in things if OBSERVATION in thing.classes]
    relatives: dict[Thing, list[Thing]] = defaultdict(list)
    parentless = 0
    for person in people:
        has_parent = False
        for property, other in person.links:
            if property in (PARENT, SPOUSE_OF):
                relatives[person].append(other)
                relatives[other].append(person)
                has_parent |= property == PARENT
        parentless += person.is_record and not has_parent
    sizes, seen = [], set[Thing]()
    for person in people:
        if person not in seen:
            seen |= (tree := _reached(person, relatives))
            sizes.append(len(tree))
    asked = doubts[:NEXT]
    return Standing(len(people), len(sizes), max(sizes, default=0), parentless, len(asked), _gain(people, asked, same))


def _gain(people: Sequence[Thing], doubts: Sequence[Doubt], same: Mapping[str, str]) -> int:
    """Someone who is below several doubts gains only once."""
    children: dict[str, list[str]] = defaultdict(list)
    for person in people if doubts else ():
        for parent in parents_of(person):
            children[parent.key].append(person.key)
    gains: dict[str, float] = defaultdict(float)
    for doubt in doubts:
        gains[same.get(doubt.mentions[0], doubt.mentions[0])] += doubt.gain
    unhelped: dict[str, float] = {}
    for top, gain in gains.items():
        line = _reached(top, children)
        unhelped |= {key: unhelped.get(key, 1) * max(0, 1 - gain / len(line)) for key in line}
    return round(len(unhelped) - sum(unhelped.values()))


def _reached(first: T, neighbours: Mapping[T, list[T]]) -> set[T]:
    reached, waiting = {first}, [first]
    for member in waiting:
        waiting += (new := {*neighbours.get(member, ())} - reached)
        reached |= new
    return reached
