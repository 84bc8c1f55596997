"""The things of a person's mentions become one thing that still conforms, and that cites every mention."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from kgplugin.facts.kinship.people import (
    CORRECTED,
    NAME,
    PARENT,
    RECORD,
    SEX,
    SURNAME,
    Clue,
    Marriage,
    Mention,
    Person,
    in_title_case,
)
from kgplugin.facts.names import given_key, sex_of_given, word_key
from kgplugin.facts.things import Thing, Value
from kgplugin.facts.values import quoted
from kgplugin.records import Field
from kgplugin.shapes import Blank
from kgplugin.shapes.vocabulary import SDO

GIVEN, TITLE, SUFFIX = SDO + "givenName", SDO + "honorificPrefix", SDO + "honorificSuffix"
SPOUSE_OF = SDO + "spouse"
_INFERRED = {property: Blank("", property) for property in (SEX, SURNAME)}


def merge(mentions: Sequence[Mention]) -> dict[Thing, Thing]:
    """Fill in one thing for each person and each marriage. For each other thing, the one that took its place."""
    into: dict[Thing, Thing] = {}
    people = dict.fromkeys(mention.person for mention in mentions)
    for person in people:
        if len(person.mentions) > 1:
            person.mentions.sort(key=lambda mention: (mention.role != RECORD, *_in_text_order(mention.thing)))
            into |= {mention.thing: person.mentions[0].thing for mention in person.mentions[1:]}
    for person in people:
        if len(person.mentions) > 1:
            _merge_marriages(person, into)
    for person in people:
        _merge_person(person, into)
    return into


def _merge_person(person: Person, into: dict[Thing, Thing]) -> None:
    thing, mentions = person.mentions[0].thing, person.mentions
    links = [link for mention in mentions for link in mention.thing.links if link[0] != PARENT]
    links += [(SPOUSE_OF, spouse.thing) for mention in mentions if mention.marriages for spouse in mention.spouses]
    links += [(PARENT, parent.thing) for parent in _parents(person, thing)]
    thing.links = [(link[0], _final(link[1], into)) if link[1] in into else link for link in links]
    name = mentions[0].name._replace(given=_given(mentions[0]))
    if len(mentions) > 1:
        thing.links = [link for link in thing.links if link[1] is not thing]
        thing.classes = tuple(dict.fromkeys(sort for mention in mentions for sort in mention.thing.classes))
        thing.hedge = next((mention.thing.hedge for mention in mentions if mention.thing.hedge), "")
        named = _best_named(mentions)
        # A head says more of a person, and with more care, than a line in a list does.
        in_order = sorted(mentions, key=lambda mention: (mention.role, mention.listed))
        _merge_values(thing, [mention.thing for mention in in_order], named.thing)
        if not named.is_corrected and (others := _other_names(mentions, named)):
            thing.values.setdefault(SDO + "alternateName", [*map(_part, others)])
        sources = [named] if named.is_corrected else mentions
        name = named.name._replace(
            given=max(map(_given, sources), key=_spelt_out),
            title=next((mention.name.title for mention in (named, *sources) if mention.name.title), ""),
        )
    for property, part in ((GIVEN, in_title_case(name.given)), (TITLE, name.title), (SUFFIX, name.suffix)):
        if part:
            thing.values.setdefault(property, [_part(part)])
    if person.surname and person.surname.rank == CORRECTED:
        stated = thing.values.pop(SURNAME, [])
        thing.variants += [value for value in stated if value.text != person.surname.text]
        if agreeing := [value for value in stated if value.text == person.surname.text]:
            thing.values[SURNAME] = agreeing
    if person.surname and SURNAME not in thing.values:
        text = in_title_case(person.surname.text)
        thing.values[SURNAME] = [_implied(SURNAME, quoted(text), person.surname)]
    elif person.surname and (stated := thing.values[SURNAME]):
        thing.values[SURNAME] = [value._replace(term=quoted(in_title_case(value.text))) for value in stated]
    if person.sex and SEX not in thing.values:
        thing.values[SEX] = [_implied(SEX, f"<{SDO}{person.sex.text}>", person.sex)]


def _given(mention: Mention) -> str:
    """The given names, without a last word that has turned out to be the surname."""
    name, surname = mention.name, mention.person.surname
    before, _, last = name.given.rpartition(" ")
    if before and surname and word_key(last) == word_key(surname.text) != word_key(name.surname):
        return before
    return name.given


def _implied(property: str, term: str, clue: Clue) -> Value:
    cited = Field(*clue.field[:3], inferred=True) if clue.field and clue.inferred else None
    return Value(term, clue.text, _INFERRED[property], cited)


@lru_cache(maxsize=1 << 14)
def _part(text: str) -> Value:
    return Value(quoted(text), text)


@lru_cache(maxsize=1 << 14)
def _spelt_out(name: str) -> tuple[int, ...]:
    """A sort key for how full a name is. Of two as full, one of known first names is less likely misread."""
    words = given_key(name)
    return sum(len(word) > 1 for word in words), len(words), sum(bool(sex_of_given(word)) for word in words)


def _best_named(mentions: list[Mention]) -> Mention:
    uses = Counter(mention.printed for mention in mentions)
    birth = mentions[0].person.surname

    def worth(mention: Mention) -> tuple[object, ...]:
        at_birth = bool(birth and mention.name.surname.casefold() == birth.text.casefold() and not mention.name.married)
        return (
            mention.is_corrected,
            bool(mention.name.surname),
            at_birth,
            _spelt_out(mention.name.given),
            uses[mention.printed],
        )

    return max(mentions, key=worth)


def _other_names(mentions: list[Mention], named: Mention) -> list[str]:
    names = {mention.printed.casefold(): mention.printed for mention in mentions if mention.printed}
    return [name for key, name in names.items() if key not in (named.printed.casefold(), named.name.given.casefold())]


def _parents(person: Person, thing: Thing) -> list[Mention]:
    """At most two parents. The list that a child stands in outweighs a name that does not fit it."""
    if len(person.mentions) == 1:
        return person.mentions[0].parents
    kept: dict[Person, Mention] = {}
    for mention in sorted(person.mentions, key=lambda named: not named.listed):
        others = [other.sex for other in kept.values()]
        for parent in mention.parents:
            if parent.person in kept or parent.person is person:
                continue
            if len(kept) < 2 and not (parent.sex and parent.sex in others):
                kept[parent.person] = parent
            elif parent.field:
                thing.contradicted.append(parent.field)
    return [*kept.values()]


def _merge_values(thing: Thing, things: list[Thing], named: Thing | None = None) -> None:
    """Pool the values. Of an at-most-one property, the best is asserted and the others are only cited."""
    pooled: dict[str, list[Value]] = {}
    for merged in things:
        for property, values in merged.values.items():
            pooled.setdefault(property, []).extend(values)
    for property, values in pooled.items():
        most = values[0].blank.most if values[0].blank else None
        if most is None or len({value.term for value in values}) <= most:
            continue
        best = (named and property == NAME and named.first(NAME)) or _best(values)
        others = [value for value in values if value.term != best.term and value.field]
        pooled[property] = [value for value in values if value.term == best.term]
        thing.variants += others
        thing.contradicted += [value.field for value in others if value.field and _contradicts(value, best)]
    thing.values = pooled


def _best(values: list[Value]) -> Value:
    def trust(value: Value) -> tuple[bool, ...]:
        field = value.field
        return bool(field and field.corrected_by), bool(value.date), bool(field and not field.inferred)

    first = max(values, key=trust)
    if not first.date or (first.field and first.field.corrected_by):
        return first
    date, is_vague = first.date, first.date.qualifier
    agreeing = [one for one in values if one.date and (one.date.agrees(date) or (is_vague and not one.date.qualifier))]
    return max(agreeing, key=lambda value: (not value.date.qualifier, value.date.precision) if value.date else ())


def _contradicts(value: Value, best: Value) -> bool:
    return bool(value.date and best.date and not value.date.agrees(best.date) and not value.date.qualifier)


def _merge_marriages(person: Person, into: dict[Thing, Thing]) -> None:
    """One marriage for each couple.

    One with no spouse named is that of the same year, or else the only other one if that completes it.
    """
    groups: dict[object, list[Marriage]] = {}
    weddings = [(marriage.other(mention), marriage) for mention in person.mentions for marriage in mention.marriages]
    by_year: dict[int, object] = {}
    for spouse, marriage in sorted(weddings, key=lambda pair: pair[0] is None):
        key: object = spouse.person if spouse else marriage
        if marriage.date:
            first = by_year.setdefault(marriage.date.year, key)
            key = key if spouse else first
        groups.setdefault(key, []).append(marriage)
    if len(groups) == 2:
        (one_key, named), (other_key, unnamed) = groups.items()
        if isinstance(one_key, Person) and not isinstance(other_key, Person) and _complete(named, unnamed):
            named += groups.pop(other_key)
    for group in groups.values():
        things = sorted({_final(marriage.thing, into) for marriage in group}, key=_in_text_order)
        if len(things) > 1:
            _merge_values(things[0], things[::-1])
            for other in things[1:]:
                things[0].variants += other.variants
                things[0].contradicted += other.contradicted
                into[other] = things[0]


def _complete(named: list[Marriage], unnamed: list[Marriage]) -> bool:
    """Whether one record gives a spouse with no date, and another a first marriage with no spouse."""
    records = {marriage.thing.record.start for marriage in named}
    elsewhere = all(marriage.place == 1 and marriage.thing.record.start not in records for marriage in unnamed)
    return elsewhere and not any(marriage.date for marriage in named)


def _in_text_order(thing: Thing) -> tuple[int, str]:
    return thing.record.start, thing.key


def _final(thing: Thing, into: dict[Thing, Thing]) -> Thing:
    while thing in into:
        thing = into[thing]
    return thing
