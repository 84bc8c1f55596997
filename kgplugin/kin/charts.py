"""A person's descendants or ancestors as the rows of an outline, and those who married into the family."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from kgplugin.kin.terms import CHILD, PARENT, chain_term
from kgplugin.kin.ties import Ties
from kgplugin.kin.tree import Family, Person
from kgplugin.store import KnowledgeGraph


class Row(NamedTuple):
    """It stands under the last row before it that is one less deep."""

    depth: int
    generation: int
    """Counted from the chart's own person, who has 0."""
    person: Person | None
    """None for the unknown other parent of some children, or a spouse who is not named."""
    family: Family | None = None
    """Only on the row of a spouse or other parent. The couple's children stand under it."""
    repeated: bool = False
    """The person stands higher up in the chart too, and their line is followed there."""
    goes_on: bool = False
    """The line goes on beyond the generations that were asked for."""

    @property
    def sign(self) -> str:
        """What stands before a spouse or other parent."""
        return "" if not self.family else "m." if self.family.is_marriage else "with" if self.person else ""

    @property
    def remark(self) -> str:
        if not self.person:
            return "someone not named" if self.sign == "m." else "other parent not established"
        hedge = "" if self.family else self.person.hedge
        return " ".join(f"({words})" for words in (hedge, "see above" * self.repeated) if words)


def person(kg: KnowledgeGraph, who: str) -> Person:
    """With their parents and spouses. Here and below, `who` is a name in any spelling, or an IRI."""
    ties = Ties(kg)
    found = ties.find(who)
    return ties.tree([found]).person(found)


def siblings(kg: KnowledgeGraph, who: str) -> list[tuple[Person, str]]:
    """Each with a term such as "half-sister"."""
    ties = Ties(kg)
    start = ties.find(who)
    tree = ties.tree([start, *ties.children(*ties.parents(start))])
    first = tree.person(start)
    found = {child: parent for parent in first.parents for family in parent.partner_in for child in family.children}
    return [
        (one, chain_term([PARENT, CHILD], [first, parent, one])) for one, parent in found.items() if one is not first
    ]


def descendants(kg: KnowledgeGraph, who: str, generations: int | None = None) -> list[Row]:
    """Under each person their spouses, and under each spouse that couple's children."""
    ties = Ties(kg)
    start = ties.find(who)
    line = ties.line(start, False, generations)
    tree = ties.tree(line)
    last = [one for one in line if line[one] == generations]
    ties.children(*last)  # in one query, not one for each
    with_children = {tree.person(one) for one in last if ties.children(one)}

    def below(row: Row) -> Iterator[Row]:
        if row.family:
            children = row.family.children if row.generation != generations else []
            yield from (Row(row.depth + 1, row.generation + 1, child) for child in children)
        elif row.person:
            for family in row.person.partner_in:
                partner = family.partner_of(row.person)
                if partner or family.observations or len(row.person.partner_in) > 1:
                    yield Row(row.depth + 1, row.generation, partner, family)
                else:
                    yield from below(row._replace(family=family))

    return _outline(
        tree.person(start), below, lambda row: row.generation == generations and row.person in with_children
    )


def ancestors(kg: KnowledgeGraph, who: str, generations: int | None = None) -> list[Row]:
    """Under each person their father, then their mother."""
    ties = Ties(kg)
    start = ties.find(who)
    tree = ties.tree(ties.line(start, True, generations))

    def above(row: Row) -> list[Row]:
        parents = row.person.parents if row.person and row.generation != generations else []
        return [Row(row.depth + 1, row.generation + 1, parent) for parent in parents]

    def goes_on(row: Row) -> bool:
        return row.generation == generations and bool(row.person and row.person.parents)

    return _outline(tree.person(start), above, goes_on)


def _outline(first: Person, under: Callable[[Row], Iterable[Row]], goes_on: Callable[[Row], bool]) -> list[Row]:
    """Depth first. Where cousins marry, a person is reached twice, and is followed only the first time."""
    rows, waiting, followed = [], [Row(0, 0, first)], set[Person | None]()
    while waiting:
        row = waiting.pop()
        if not row.family:
            row = row._replace(repeated=row.person in followed, goes_on=goes_on(row))
            if not row.goes_on:
                followed.add(row.person)
        rows.append(row)
        if not row.repeated:
            waiting += reversed([*under(row)])
    return rows


def married_in(kg: KnowledgeGraph, who: str) -> list[tuple[Person, Person, Family]]:
    """By surname: each spouse from outside the person's line, the one whom they married, and their family."""
    ties = Ties(kg)
    line = ties.line(ties.find(who), False)
    tree = ties.tree([*line, *ties.spouses(*line)])
    blood = dict.fromkeys(map(tree.person, line))
    found = [
        (spouse, descendant, family)
        for descendant in blood
        for family in descendant.partner_in
        if (spouse := family.partner_of(descendant)) and spouse not in blood and family.is_marriage
    ]
    return sorted(found, key=lambda marriage: marriage[0].index_key)
