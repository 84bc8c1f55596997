"""A parent who is named alone, with no partner to be known by, is joined only to the one person it can be."""

from collections import defaultdict
from collections.abc import Sequence

from kgplugin.facts.comparison.descent import GROWN
from kgplugin.facts.comparison.names import SAME_NAME
from kgplugin.facts.kinship.joining import join
from kgplugin.facts.kinship.likeness import could_be, given_likeness
from kgplugin.facts.kinship.people import NAMED, RECORD, Mention, Person, distinct
from kgplugin.facts.neighbours import COMPARED, Meetings

POSSIBLE, USUAL = range(GROWN, 81), range(18, 56)
"""A parent's age."""
MOST_NAMESAKES = 30
"""A name that more people bear tells nothing."""


def join_lone_parents(mentions: Sequence[Mention], meetings: Meetings) -> None:
    """The name must have a middle name that agrees, or else be a head's parent's and fit by both years of birth."""
    children = (mention for mention in mentions if len(mention.parents) == 1)
    lone = [(child.parents[0], child) for child in children if child.parents[0].role == NAMED]
    alone = {parent for parent, _ in lone}
    grown: dict[tuple[str, str], dict[Person, Mention]] = defaultdict(dict)
    for mention in mentions:
        if (mention.marriages or mention.children or mention.role == NAMED) and mention not in alone:
            for key in _keys(mention.person):
                grown[key].setdefault(mention.person, mention)
                meetings.offer(mention.start, COMPARED, key)
    placed = {person for namesakes in grown.values() for person in namesakes}
    for parent, child in lone:
        if parent.person in placed or not (keys := _keys(parent.person)):
            continue
        meetings.meet(parent.start, COMPARED, keys[0])
        if len(grown[keys[0]]) > MOST_NAMESAKES:
            continue
        fitting = [adult for adult in grown[keys[0]].values() if _may_be(adult.person, parent.person, child.person)]
        by_middle_name = [adult for adult in fitting if given_likeness(adult.person, parent.person) > SAME_NAME]
        if len(sure := distinct(by_middle_name or fitting)) == 1:
            person = sure[0].person
            if by_middle_name or (child.role == RECORD and person.continued and _age(person, child.person) in USUAL):
                join(sure[0], parent)
        elif not fitting:
            grown[keys[0]][parent.person] = parent
        placed.add(parent.person)


def _keys(person: Person) -> list[tuple[str, str]]:
    return [(given[0], surname) for given in person.givens[:1] for surname in person.surnames]


def _may_be(person: Person, parent: Person, child: Person) -> bool:
    if person is child or not could_be(person, parent) or given_likeness(person, parent) < SAME_NAME:
        return False
    if child.birth and person.death and child.birth.year > person.death.year + 1:
        return False
    return (age := _age(person, child)) is None or age in POSSIBLE


def _age(parent: Person, child: Person) -> int | None:
    return child.birth.year - parent.birth.year if child.birth and parent.birth else None
