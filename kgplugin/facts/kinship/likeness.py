"""The evidence that two people of one book are the same, in rough units of log odds."""

from kgplugin.facts.comparison.dates import FAR, compare_dates
from kgplugin.facts.comparison.descent import GROWN
from kgplugin.facts.comparison.names import ALIKE_NAME, SAME_INITIAL, SAME_NAME, Fit, best_fit, compare_given
from kgplugin.facts.kinship.people import STATED, Mention, Person
from kgplugin.facts.names import MALE

SURNAME = {True: 1.0, False: -2.0}
DEATH_SHARE = 0.6
PARENT, PARENT_BY_INITIALS, OTHER_PARENT = 3.0, 2.5, -4.0
SPOUSE, OTHER_SPOUSE = 4.0, -1.0
OTHER_SEX = -4.0
DIED_YOUNG = -6.0


def likeness(one: Person, other: Person) -> float:
    """From names, dates, parents and spouses."""
    score = (
        given_likeness(one, other)
        + compare_dates(one.birth, other.birth)
        + DEATH_SHARE * compare_dates(one.death, other.death)
    )
    if one.surnames and other.surnames:
        score += SURNAME[share_surname(one, other)]
    if one.sex and other.sex and one.sex.text != other.sex.text:
        score += OTHER_SEX if one.sex.rank == other.sex.rank == STATED else OTHER_SEX / 2
    if one.parents and other.parents:
        score += sum(_parent(parent, other.parents) for parent in one.parents[:2])
    if one.spouses and other.spouses:
        pairs = ((first, second) for first in one.spouses for second in other.spouses if not wed_apart(first, second))
        married = any(could_be(first.person, second.person, other) for first, second in pairs)
        score += SPOUSE if married else OTHER_SPOUSE
    if one.spouses and other.birth and other.death and 0 <= other.death.year - other.birth.year < GROWN:
        score += DIED_YOUNG
    return score


def given_likeness(one: Person, other: Person) -> float:
    if len(one.givens) == len(other.givens) == 1:
        return compare_given(one.givens[0], other.givens[0])
    return max((compare_given(first, second) for first in one.givens for second in other.givens), default=0)


def share_surname(one: Person, other: Person) -> bool:
    return best_fit((*one.surnames,), (*other.surnames,)) >= Fit.ALIKE


def could_be(one: Person, other: Person, *partners: Person) -> bool:
    """Whether two relatives in the same place in a family have names that fit. A wife may bear a partner's surname."""
    if one is other:
        return True
    given = given_likeness(one, other)
    if given < 0 or compare_dates(one.birth, other.birth) == FAR:
        return False
    if one.sex and other.sex and one.sex.text != other.sex.text and given < SAME_NAME:
        return False
    if share_surname(one, other):
        return given > 0 or not one.givens or not other.givens
    if not one.surnames or not other.surnames:
        return given >= SAME_INITIAL
    pairs = (one, other), (other, one)
    return given >= ALIKE_NAME and any(_married_name(pair[0], partners) or _cut_short(*pair) for pair in pairs)


def _cut_short(one: Person, other: Person) -> bool:
    """Whether what was taken for a surname is the other's middle name: Ruth Howard and Ruth Howard Spear."""
    return any(map(other.has_middle_name, one.surnames))


def _married_name(person: Person, partners: tuple[Person, ...]) -> bool:
    return not (person.sex and person.sex.text == MALE) and any(share_surname(person, partner) for partner in partners)


def wed_apart(one: Mention, other: Mention) -> bool:
    """Whether two spouses are named for one wedding each, and those are years apart."""
    if not len(one.marriages) == len(other.marriages) == 1:
        return False
    return compare_dates(one.marriages[0].date, other.marriages[0].date) == FAR


def partners_of(person: Person) -> list[Person]:
    return [spouse.person for spouse in person.spouses]


def parents_of(person: Person) -> list[Person]:
    return [parent.person for parent in person.parents]


def _parent(parent: Mention, theirs: list[Mention]) -> float:
    person = parent.person
    if not person.givens:
        return 0
    for second in theirs:
        if could_be(person, second.person, *partners_of(second.person)):
            return PARENT if given_likeness(person, second.person) >= ALIKE_NAME else PARENT_BY_INITIALS
    rivals = [second for second in theirs if second.person.givens and (len(theirs) > 1 or second.sex == parent.sex)]
    return OTHER_PARENT if len(rivals) == len(theirs) else 0
