"""Whether a date is beyond doubt that of the person for whom it was read.

An entry often goes on to a spouse or a child, and a reader may give their death to its first person. So the words
between the name and the date are looked at again, and must all be known to speak of nobody else: the person's other
values, and the cues of a life. One unknown word leaves a doubt, since it may be a name or a word such as "partner".
"""

import re
from collections.abc import Iterable

from kgplugin.facts.kinship.people import CHILD_NUMBER, NAME, NUMBER, SURNAME
from kgplugin.facts.names import FEMALE, MALE
from kgplugin.kin.observations import Citation, Observation
from kgplugin.kin.tree import BAPTISM, BIRTH, BURIAL, DEATH, WEDDING, Observed, Person
from kgplugin.languages import cues, plain
from kgplugin.shapes.vocabulary import SDO

_BORN = ("born", "born_or_boards", "baptised")
_DIED = ("died", "died_or_daughter", "buried")
_PLACING = ("at", "in", "near")
_OF_ONE_LIFE = (*_BORN, *_DIED, *_PLACING, "resides", "moved", "aged", "becomes", "trade", "memory", "who")
_SMALL_WORDS = ("on", "of", "to", "and", "is", "the", "article", "there", "years", "day", "unmarried")
_OF_A_WEDDING = ("married", "with", "ordinal")
_OTHERS = ("widow", "wife", "husband", "married", "sibling")
_DATES, _PLACES = zip(BIRTH, BAPTISM, DEATH, BURIAL, strict=True)
_WORD = re.compile(r"(?<!\w)[^\W\d_]+|[*†+×∞~&]")


def is_their_death(person: Person, observation: Observation, date: Citation) -> bool:
    """Whether the date of a death or burial is beyond doubt this person's. A user's word settles it."""
    record = date.book.record_at(date.start)
    if date.corrected_by or (record and record.checked and not date.inferred):
        return True
    if date.inferred or not record or not (name := _name_before(observation, date)):
        return False
    text, is_subject = date.book.text, any(entry.start == record.start for entry in observation.entries)
    start, end = record.start if is_subject else name.start, max(date.end, name.end)
    values = [name, *_cited([observation], NUMBER, CHILD_NUMBER, SURNAME, *_DATES)]
    values += filter(_is_a_place, _cited([observation], *_PLACES, SDO + "homeLocation"))
    before = _words(text, start, date.start, values)
    events = [word for word in before if word in cues("event")]
    if not (events and events[-1] in cues(*_DIED)) and not re.search(r"\d ?[-–—] ?$", text[start : date.start]):
        return False
    if _has_label(text[date.end : record.end]) or sum(word in cues("born", "born_or_boards") for word in before) > 1:
        return False

    allowed, between = cues(*_OF_ONE_LIFE, *_SMALL_WORDS), text[name.end : date.start]
    pronouns = cues({MALE: "he", FEMALE: "she"}.get(person.sex, ""))
    spouses = [partner for family in person.partner_in for partner in family.partners if partner is not person]
    if not pronouns.isdisjoint(before[-3:]) and all(spouse.sex not in ("", person.sex) for spouse in spouses):
        allowed |= pronouns | cues(*_OF_A_WEDDING)  # "m. Ann Lee. He d. 2010"
        values += _cited(_observations(spouses), NAME) + _cited(_observations(person.partner_in), *WEDDING)
    elif not is_subject:  # "m. Ann Lee; d. 2010" may be said of either
        in_brackets = between.count("(") > between.count(")")
        if not in_brackets and (re.search(r"[;)]|\d\.", between) or cues("who", *_BORN).isdisjoint(before)):
            return False
    parents = _cited(_observations(parent for family in person.child_in for parent in family.partners), NAME)
    births = [birth.start for birth in _cited([observation], BIRTH[0]) if name.end <= birth.start < date.start]
    named = [parent for parent in parents if births and name.end <= parent.start < births[0]]
    if len(named) == 2 and "(" not in between:  # "son of Amos and Ruth Lee, b. 1930, d. 2010"
        allowed, values = allowed | cues("son", "daughter"), values + named
    return allowed.issuperset(_words(text, start, end, values))


def may_be_anothers_birth(observation: Observation, date: Citation) -> bool:
    """Whether a spouse or sibling is named before the birth: "Nora, widow of Eli Ash, b. 1910"."""
    record, name = date.book.record_at(date.start), _name_before(observation, date)
    if date.corrected_by or not record or record.checked or not name:
        return False
    return not cues(*_OTHERS).isdisjoint(_words(date.book.text, name.end, date.start, []))


def _name_before(observation: Observation, date: Citation) -> Citation | None:
    """Where the date's record first names the person."""
    record = date.book.record_at(date.start)
    return next((name for name in _cited([observation], NAME) if date.book.record_at(name.start) == record), None)


def _observations(observed: Iterable[Observed]) -> list[Observation]:
    return [observation for one in observed for observation in one.observations]


def _cited(observations: Iterable[Observation], *properties: str) -> list[Citation]:
    facts = (fact for seen in observations for property in properties for fact in seen.facts.get(property, ()))
    return sorted((cited for fact in facts for cited in fact.citations if not cited.inferred), key=lambda c: c.start)


def _is_a_place(place: Citation) -> bool:
    """Whether a place is surely not a relative who was read as one."""
    before = place.book.text[max(0, place.start - 20) : place.start]
    if not cues("kin", "wife", "husband").isdisjoint(word for word in _WORD.findall(plain(place.quote)) if word[1:]):
        return False
    if cues(*_PLACING).intersection(_WORD.findall(plain(before))[-1:]):
        return True
    names = (cues("given") - cues("place")).intersection(_WORD.findall(plain(place.quote)))
    return not names and bool(re.search(r"([^\W\d_]\.?|\d,?)\s*$", before))


def _has_label(after: str) -> bool:
    """Whether a bracket says whose date it is: "d. 2010 (her husband)"."""
    label = re.match(r"\W{0,2}[(\[]([^)\]]*)", after)
    return bool(label and not cues("kin", "wife", "husband").isdisjoint(_WORD.findall(plain(label[1]))))


def _words(text: str, start: int, end: int, values: Iterable[Citation]) -> list[str]:
    """The words of a passage that are in none of the values. One that may be a name keeps its capital."""
    letters = [*text[start:end]]
    for value in values:
        if value.book.text is text:
            for at in range(max(start, value.start), min(end, value.end)):
                letters[at - start] = " "
    words = _WORD.findall("".join(letters))
    return [plain(word) if word.islower() or plain(word) in cues("event", "who", "link") else word for word in words]
