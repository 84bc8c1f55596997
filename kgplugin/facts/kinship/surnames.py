"""Which word of a name is the surname, and the surnames that a book implies and does not print."""

import re
from collections.abc import Sequence

from kgplugin.facts.comparison.names import Fit, best_fit, compare_words
from kgplugin.facts.kinship.headings import first_spelling
from kgplugin.facts.kinship.naming_habits import NamingHabits
from kgplugin.facts.kinship.people import (
    AS_PARENT,
    AS_SPOUSE,
    BY_HABIT,
    CORRECTED,
    GUESSED,
    MAIDEN,
    NAMED,
    OF_LIST,
    OF_NAMED_FATHER,
    PRINTED,
    RECORD,
    STATED,
    SURNAME,
    Clue,
    Mention,
)
from kgplugin.facts.names import FEMALE, MALE, Name, maiden_name_in, sex_of_given, split_name, word_key
from kgplugin.facts.neighbours import COMPARED, Meetings

_PATRONYMIC = re.compile("s{0,2}(s|z|zn|zoon|s[eo]n|dr|dochter|dott[ei]r|datter)$")


class Surnames:
    """Splits the names of one book. Whether a record's last word is a surname is a habit that the book shows."""

    def __init__(
        self, mentions: Sequence[Mention], text: str, counted: NamingHabits, habits: NamingHabits, meetings: Meetings
    ) -> None:
        self._text, self._habits, self._meetings = text, habits, meetings
        self._of_relatives: set[str] = set()
        self._surnameless = {child.parents[0] for child in mentions if _has_father_without_surname(child)}
        for mention in mentions:
            last = word_key(split_name(mention.printed).surname)
            if mention.role != RECORD:
                self._of_relatives.add(last)
                meetings.offer(mention.start, COMPARED, last or None)
                continue
            parents = mention.parents or ([mention.under, *mention.under.person.spouses[:2]] if mention.under else [])
            names = [split_name(parent.printed) for parent in parents]
            if any(_is_patronymic(last, name) for name in names):
                for relative in (mention, *parents):
                    relative.person.patronymic = True
            elif theirs := [surname for name in names for surname in (name.surname, name.married) if surname]:
                counted.count_name(mention.listed, last in map(word_key, theirs))
            if mention.listed and not mention.under:
                counted.count_headless(last)

    def name_relative(self, mention: Mention) -> None:
        """A spouse or a parent, whose name is printed whole unless it ends in a woman's first name."""
        name = split_name(mention.printed)
        if mention in self._surnameless or (sex_of_given(name.surname) == FEMALE and mention.sex != MALE):
            name = split_name(mention.printed, has_surname=False)
        self._take(mention, name, AS_PARENT if mention.role == NAMED else AS_SPOUSE)
        if not name.surname and mention.sex != MALE and (maiden := maiden_name_in(mention.printed)):
            mention.person.note_surname(Clue(MAIDEN, maiden, mention.field, False))  # "Amos and Ruth (Hale)"

    def name_record(self, mention: Mention, heading: Mention | None) -> None:
        """A record's own person, once the parents are known."""
        last, stated = split_name(mention.printed).surname, mention.thing.first(SURNAME)
        above = stated.text if stated else first_spelling(heading) if heading else None
        theirs = [word_key(above)] if above else father.person.surnames if (father := _father(mention)) else []
        rank: int | None = None
        if mention.person.patronymic or best_fit((word_key(last),), (*theirs,)) >= Fit.ALIKE:
            rank = PRINTED
        elif mention.is_corrected and self._is_given_as_surname(mention, last, bool(above)):
            rank = CORRECTED
        elif not above and sex_of_given(last) not in ((MALE, FEMALE) if theirs else (FEMALE,)):
            if self._habits.prints_surname(mention.listed):
                rank = BY_HABIT
            elif not mention.parents and not sex_of_given(last):
                self._meetings.seek(mention.start, COMPARED, key := word_key(last))
                rank = GUESSED if key in self._of_relatives or self._habits.is_family_name(key) else None
        self._take(mention, split_name(mention.printed, has_surname=rank is not None), rank or PRINTED)
        if heading and above and not mention.person.surname:
            mention.inherit(Clue(STATED, above, heading.field), OF_NAMED_FATHER)

    def _is_given_as_surname(self, mention: Mention, last: str, has_heading: bool) -> bool:
        """Where the book prints none, the last word of a corrected name is one if it is new, and no first name."""
        if self._habits.prints_surname(mention.listed) and not has_heading:
            return sex_of_given(last) != FEMALE
        printed = self._text[mention.field.start : mention.field.end].split() if mention.field else []
        return not sex_of_given(last) and best_fit((word_key(last),), (*map(word_key, printed),)) < Fit.ALIKE

    @staticmethod
    def _take(mention: Mention, name: Name, rank: int) -> None:
        mention.take_name(name, rank)
        if stated := mention.thing.first(SURNAME):
            rank = CORRECTED if stated.field and stated.field.corrected_by else STATED
            mention.person.note_surname(Clue(rank, stated.text, stated.field, False))


def _is_patronymic(last: str, father: Name) -> bool:
    """Jan Pietersen, son of Pieter Jansen. A son of John Ash who is named John Johnson is an Ash."""
    first, surname = word_key(father.given.partition(" ")[0]), word_key(father.surname)
    if not (first and last.startswith(first) and last != surname and _PATRONYMIC.fullmatch(last, len(first))):
        return False
    return not surname or bool(_PATRONYMIC.search(surname))


def _has_father_without_surname(child: Mention) -> bool:
    """Under the heading ASH, the father of "Ann, d. Amos Hale and Ruth" is Amos Hale Ash."""
    if len(child.parents) != 2 or not (stated := child.text(SURNAME)):
        return False
    his, hers = (split_name(parent.printed).surname for parent in child.parents)
    return not hers and compare_words(word_key(his), word_key(stated)) < Fit.ALIKE


def share_surnames(child: Mention) -> None:
    """Pass a surname between a child and its father. In "James and Ann Reed", James is a Reed."""
    father = _father(child)
    if not father or child.thing.hedge or father.person.patronymic:
        return
    if not father.person.surname and father.role == NAMED:
        wife = child.parents[-1]
        if child.person.surname and (not child.person.surname.inferred or not wife.name.surname):
            father.inherit(child.person.surname, AS_PARENT)
        elif wife.role == NAMED and wife.name.surname:
            father.inherit(Clue(GUESSED, wife.name.married or wife.name.surname, wife.field), GUESSED)
    his, theirs = father.person.surname, child.person.surname
    if his and his.field and his.field.corrected_by and theirs and theirs.inferred:
        child.person.surname = theirs = None
    if his and not theirs:
        child.inherit(his, GUESSED if his.rank == GUESSED else OF_NAMED_FATHER if father.role == NAMED else OF_LIST)


def _father(child: Mention) -> Mention | None:
    for parent in child.parents:
        if parent.sex == MALE:
            return parent
    if len(child.parents) == 2 and child.parents[0].role == NAMED and not any(parent.sex for parent in child.parents):
        return None if child.parents[0].name.surname else child.parents[0]  # "Zedikiah and Relief"
    return None
