"""The sex that a cue, a name or a partner shows."""

from collections.abc import Sequence

from kgplugin.facts.kinship.people import SEX, STATED, Clue, Mention
from kgplugin.facts.names import FEMALE, MALE, sex_of, split_name
from kgplugin.shapes.vocabulary import local_name

BY_NAME = STATED + 2
"""What shows a sex, from the surest down: a cue, the partner's cue, a name, the partner's name."""
OPPOSITE = {MALE: FEMALE, FEMALE: MALE}


def note_sexes(mentions: Sequence[Mention]) -> None:
    """What each mention shows of itself, and then of its partners."""
    for mention in mentions:
        if stated := mention.thing.first(SEX):
            mention.person.note_sex(Clue(STATED, local_name(stated.term[1:-1]), stated.field, False))
        elif sex := sex_of(split_name(mention.printed)):
            mention.person.note_sex(Clue(BY_NAME, sex, mention.field))
    for mention in mentions:
        if len(mention.parents) == 2 and mention.parents[0].sex == mention.parents[1].sex == MALE:
            del mention.parents[1]  # "Ann, daughter of Amos, son of Levi Ash" names no couple
    note_partners(mentions)


def note_partners(mentions: Sequence[Mention]) -> None:
    for mention in mentions:
        for marriage in mention.marriages:
            if len(marriage.people) == 2 and marriage.people[0] is mention:
                _oppose(*marriage.people)
        if len(mention.parents) == 2:
            _oppose(*mention.parents)


def _oppose(one: Mention, other: Mention) -> None:
    first, second = one.person.sex, other.person.sex
    if first and second and first.text == second.text and first.rank == second.rank != STATED:
        # One of the two names misleads, and nothing says which.
        one.person.dispute_sex()
        other.person.dispute_sex()
    elif not (first and second and first.text != second.text):
        for clue, partner in ((first, other), (second, one)):
            if clue and clue.rank in (STATED, BY_NAME) and clue.text in OPPOSITE:
                partner.person.note_sex(Clue(clue.rank + 1, OPPOSITE[clue.text], clue.field))
