"""How two people are related: by blood if they have an ancestor in common, and else by the shortest chain of ties."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from kgplugin.errors import InputError
from kgplugin.kin.evidence import tie_between
from kgplugin.kin.observations import Citation
from kgplugin.kin.terms import CHILD, PARENT, SPOUSE, chain_term, step_term
from kgplugin.kin.ties import Ties, Who
from kgplugin.kin.tree import Person
from kgplugin.kin.wording import with_years
from kgplugin.store import KnowledgeGraph

Path = list[tuple[str, Who]]
"""Each person, with what they are to the one before. The first is nothing to anyone."""

_OPPOSITE = {PARENT: CHILD, CHILD: PARENT, SPOUSE: SPOUSE}


class Step(NamedTuple):
    person: Person
    term: str
    """What they are to the person of the step before: "father", "wife"."""
    citation: Citation | None
    """Where a book gives the tie."""


class Relationship(NamedTuple):
    first: Person
    second: Person
    term: str
    """What the second is to the first: "second cousin once removed", "wife's uncle"."""
    by_marriage: bool
    steps: list[Step]
    """From the first person to the second."""
    ancestors: list[Person]
    """The nearest that they have in common, if neither descends from the other."""
    doubts: list[str]

    def __str__(self) -> str:
        first, second = self.first.name, self.second.name
        if first == second:
            first, second = with_years(self.first), with_years(self.second)
        return f"{second} is {first}’s {self.term}."


def relationships(kg: KnowledgeGraph, first: str, second: str) -> list[Relationship]:
    """The nearest, or none if no ties join them. Spouses who are also kin by blood have two."""
    ties = Ties(kg)
    one, other = ties.find(first), ties.find(second)
    if one == other:
        raise InputError("these two are one person: name two people")
    married: list[Path] = [[("", one), (SPOUSE, other)]] if other in ties.spouses(one) else []
    paths = [*married, *_by_blood(ties, one, other)] or [*_shortest(ties, one, other)]
    return [_described(ties, path) for path in paths]


def _by_blood(ties: Ties, one: Who, other: Who) -> Iterator[Path]:
    lines = [ties.line(who, upwards=True) for who in (one, other)]
    if common := [who for who in lines[0] if who in lines[1]]:
        top = min(common, key=lambda who: (who not in (one, other), lines[0][who] + lines[1][who]))
        up, down = (_descent(ties, line, top) for line in lines)
        yield [("", one), *((PARENT, who) for who in up[-2::-1]), *((CHILD, who) for who in down[1:])]


def _descent(ties: Ties, line: dict[Who, int], top: Who) -> list[Who]:
    """From an ancestor down to the person whose line it is."""
    below = {parent: who for who in line for parent in ties.parents(who) if line[parent] == line[who] + 1}
    found = [top]
    while found[-1] in below:
        found.append(below[found[-1]])
    return found


def _shortest(ties: Ties, one: Who, other: Who) -> Iterator[Path]:
    """Search from both ends, the narrower first, so that a small family is not sought all through a large one."""
    reached: list[dict[Who, tuple[str, Who] | None]] = [{one: None}, {other: None}]
    edges = [[one], [other]]
    while all(edges):
        side = int(len(edges[1]) < len(edges[0]))
        edge, edges[side] = edges[side], []
        for tie, relatives in ((SPOUSE, ties.spouses), (PARENT, ties.parents), (CHILD, ties.children)):
            relatives(*edge)  # in one query, not one for each
            for who, relative in [(near, far) for near in edge for far in relatives(near)]:
                if relative not in reached[side]:
                    reached[side][relative] = (tie, who)
                    edges[side].append(relative)
        if met := [who for who in edges[side] if who in reached[1 - side]]:
            yield min((_joined(reached, who) for who in met), key=len)
            return


def _joined(reached: list[dict[Who, tuple[str, Who] | None]], middle: Who) -> Path:
    path: Path = []
    who = middle
    while came := reached[0][who]:
        path.append((came[0], who))
        who = came[1]
    path, who = [("", who), *reversed(path)], middle
    while came := reached[1][who]:
        who = came[1]
        path.append((_OPPOSITE[came[0]], who))
    return path


def _described(ties: Ties, path: Path) -> Relationship:
    tree = ties.tree(who for _, who in path)
    people, kinds = [tree.person(who) for _, who in path], [tie for tie, _ in path[1:]]
    steps, doubts, common = [], [], []
    for tie, (before, person) in zip(kinds, pairwise(people), strict=True):
        steps.append(Step(person, step_term(tie, person), tie_between(before, person)))
        child = {PARENT: before, CHILD: person}.get(tie)
        if child and child.hedge:
            doubts.append(f"Of the tie between {child.name} and the parents, the source says “{child.hedge}”.")
        if child and len(child.child_in) > 1:
            doubts.append(f"The books give {child.name} different parents.")
    for at, turn in enumerate(pairwise(kinds)):
        if turn == (PARENT, CHILD):
            left, right = people[at], people[at + 2]
            common = [parent for parent in left.parents if parent in right.parents]
            if len(common) == 1 and min(len(left.parents), len(right.parents)) < 2:
                doubts.append(f"{left.name} and {right.name} are known to share only one parent: they may be half kin.")
    by_marriage = SPOUSE in kinds
    by_blood = not by_marriage and (CHILD, PARENT) not in pairwise(kinds)
    term = chain_term(kinds, people)
    return Relationship(people[0], people[-1], term, by_marriage, steps, common if by_blood else [], doubts)
