"""Making two mentions one person, where nothing forbids it."""

from collections.abc import Iterator

from kgplugin.facts.comparison.descent import descends
from kgplugin.facts.kinship.likeness import could_be, parents_of, partners_of, share_surname, wed_apart
from kgplugin.facts.kinship.people import Mention, Person, distinct
from kgplugin.facts.names import sex_of_given


def may_join(one: Mention, other: Mention) -> bool:
    """Not two entries of lists, a husband and wife, an ancestor and a descendant, or two whom a user has parted."""
    first, second = one.person, other.person
    if first is second:
        return True
    if (first.listed and second.listed) or second in partners_of(first) + [mention.person for mention in first.apart]:
        return False
    return not any(descends(*pair, parents_of) for pair in ((first, second), (second, first)))


def join(one: Mention, other: Mention, forced: bool = False) -> None:
    """Make two mentions one person, and then their relatives whose names fit."""
    waiting = [(one, other)]
    for one, other in waiting:
        first, second = one.person, other.person
        if first is second or not (forced or may_join(one, other)):
            continue
        forced = False
        waiting += pairs_among(first.parents, second.parents)
        waiting += [*pairs_among(first.spouses, second.spouses, first, second)] or _misspelt_spouse(first, second)
        larger, smaller = (first, second) if len(first.mentions) >= len(second.mentions) else (second, first)
        larger.absorb(smaller)


def pairs_among(some: list[Mention], others: list[Mention], *partners: Person) -> Iterator[tuple[Mention, Mention]]:
    """Each of the others with the one that it must be. Two wives named Mary are told apart by their surnames."""
    some = distinct(some)
    for other in others if some else ():
        fitting = [one for one in some if could_be(one.person, other.person, *partners, *partners_of(one.person))]
        if len(fitting) > 1:
            fitting = [candidate for candidate in fitting if share_surname(candidate.person, other.person)]
        if len(fitting) == 1:
            yield fitting[0], other


def _misspelt_spouse(one: Person, other: Person) -> list[tuple[Mention, Mention]]:
    """Sydnia Webb in a list and Sidnea Webb in the head are one wife. Sarah Webb and Mary Webb may be sisters."""
    if not len(one.spouses) == len(other.spouses) == 1:
        return []
    first, second = pair = one.spouses[0], other.spouses[0]
    known = all(sex_of_given(mention.name.given.partition(" ")[0]) for mention in pair)
    fits = share_surname(first.person, second.person) and not share_surname(first.person, one)
    return [pair] if fits and not known and not wed_apart(*pair) and len({first.sex, second.sex} - {None}) < 2 else []
