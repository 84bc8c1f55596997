"""The English words for kin.

A chain of ties is cut into runs that each have a word: so many steps up to an ancestor and so many down, or a marriage.
"Half" and "step" are said only where the books name the other parent, who might else be the very same person.
"""

import re
from collections.abc import Sequence

from kgplugin.facts.names import FEMALE, MALE
from kgplugin.kin.tree import Person

PARENT, CHILD, SPOUSE, SIBLING = "parent", "child", "spouse", "sibling"
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")

_BY_SEX = {
    PARENT: ("father", "mother"),
    CHILD: ("son", "daughter"),
    SPOUSE: ("husband", "wife"),
    SIBLING: ("brother", "sister"),
    "uncle or aunt": ("uncle", "aunt"),
    "nephew or niece": ("nephew", "niece"),
}
_LETTERS = {PARENT: "u", CHILD: "d", SPOUSE: "s"}
_IN_LAW = {"su": PARENT, "ds": CHILD, "sud": SIBLING, "uds": SIBLING}


def step_term(tie: str, person: Person) -> str:
    """As in "mother" for a parent who is a woman."""
    return dict(zip((MALE, FEMALE), _BY_SEX[tie], strict=True)).get(person.sex, tie)


def ordinal(number: int) -> str:
    if number <= len(ORDINALS):
        return ORDINALS[number - 1]
    return f"{number}{'th' if number % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def chain_term(ties: Sequence[str], people: Sequence[Person]) -> str:
    """What the last of the people is to the first. Each tie says what one of them is to the one before."""
    letters, first, last = "".join(_LETTERS[tie] for tie in ties), people[0], people[-1]
    if letters in _IN_LAW:
        return f"{step_term(_IN_LAW[letters], last)}-in-law"
    if letters == "us" and len(first.parents) > 1:
        return f"step{step_term(PARENT, last)}"
    if letters == "sd" and len(last.parents) > 1:
        return f"step{step_term(CHILD, last)}"
    if letters == "usd" and len(first.parents) > 1 < len(last.parents):
        return f"step{step_term(SIBLING, last)}"
    runs = re.finditer("s|u+d*|d+", letters)
    return "’s ".join(_run_term(run[0], people[run.start() : run.end() + 1]) for run in runs)


def _run_term(letters: str, people: Sequence[Person]) -> str:
    up, down, last = letters.count("u"), letters.count("d"), people[-1]
    if not (up and down):
        return _grand(up + down - 1, step_term(PARENT if up else CHILD if down else SPOUSE, last))
    left, right = (set(people[at].parents) for at in (up - 1, up + 1))
    half = "half-" * (len(left & right) == 1 and len(left) > 1 < len(right))
    if up == down == 1:
        return half + step_term(SIBLING, last)
    if down == 1:
        return half + _grand(up - 2, step_term("uncle or aunt", last))
    if up == 1:
        return half + _grand(down - 2, step_term("nephew or niece", last))
    apart = abs(up - down)
    removed = {0: "", 1: " once removed", 2: " twice removed"}.get(apart, f" {apart} times removed")
    return f"{half.replace('-', ' ')}{ordinal(min(up, down) - 1)} cousin{removed}"


def _grand(further: int, term: str) -> str:
    """For a relative who is some generations further off than the term says."""
    prefix = ("", "grand", "great-grand", "great-great-grand")[further] if 0 <= further < 4 else ""
    prefix = f"{ordinal(further - 1)} great-grand" if further >= 4 else prefix
    return " or ".join(prefix + word for word in term.split(" or "))
