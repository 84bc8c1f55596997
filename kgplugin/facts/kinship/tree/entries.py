"""Everyone who may have a place in the tree: the person of each record, and those who head a family in prose."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from operator import attrgetter

from kgplugin.documents import clean
from kgplugin.facts.comparison.names import Words
from kgplugin.facts.date_style import DateStyle
from kgplugin.facts.dates import Date, parse_date
from kgplugin.facts.kinship.people import CHILD, EVENT, NAME, OBSERVATION, PARENT
from kgplugin.facts.kinship.tree.openings import Opening
from kgplugin.facts.kinship.tree.words import any_of, fits, name_words
from kgplugin.facts.names import given_key, sex_of, split_name
from kgplugin.records import Field, Record, Span
from kgplugin.shapes import Shape, steps_of
from kgplugin.shapes.vocabulary import KG, PICO, SDO

HEAD, LISTED, IN_PROSE = "head", "listed", "found"
"""Where an entry comes from: a record that stands alone, one in a list of children, or a name in prose."""
LIKELY = 0.3
"""The least confidence at which a field counts as evidence."""
START = attrgetter("start")
_ROLES = {
    (NAME,): "name",
    (SDO + "birthDate",): "birth",
    (KG + "baptismDate",): "baptism",
    (SDO + "deathDate",): "death",
    (KG + "burialDate",): "death",
    (EVENT, PICO + "eventDate"): "wedding",
    (KG + "generation",): "generation",
    (PARENT, NAME): "parent",
    (EVENT, EVENT, NAME): "spouse",
}


class Entry:
    def __init__(self, text: str, start: int) -> None:
        self._text, self.start = text, start
        self._place: object = None
        self.index = 0
        self.cited_name = ""
        self.cited_line: Words = ()
        """Its first name, and its ancestors' from the parent up, as other entries give them."""

    def describe(self, record: Record, origin: str, fields: dict[str, list[Field]], room: Span) -> None:
        """Forget what followed from any earlier record."""
        for outdated in _CACHED.intersection(vars(self)):
            delattr(self, outdated)
        self.record, self.origin, self.fields, text = record, origin, fields, self._text
        self.name = max(fields.get("name", ()), key=lambda field: field.confidence, default=None)
        self.span = self.name[1:3] if self.name else _first_words(text, record)
        self.words = name_words(self._printed(self.name)) if self.name else ()
        place = self.span if self.name else (self.span[0],) * 2, room, origin == LISTED
        if place != self._place:
            self._place, self.opening = place, Opening(text, *place)
        self.under: Entry | None = None
        """The entry that the reader lists it under."""
        self.before: Entry | None = None
        """The one before it in that list."""
        self.has_list = False
        self.signs: Words = ()
        """What makes a name in prose stand out."""
        self.is_settled = False
        """Whether a user has labelled or corrected it."""
        self.is_detached = False
        """Whether a user has taken it out of its list."""

    def is_among(self, entries: Sequence["Entry"]) -> bool:
        """`entries` are all that the book now has."""
        return self.index < len(entries) and entries[self.index] is self

    def _printed(self, field: Field) -> str:
        return clean(self._text[field.start : field.end]) if field.value is None else field.value

    def dates(self, role: str) -> Iterator[tuple[Field, Date]]:
        """The style is given as the facts give it, so that each date is parsed once."""
        fields = self.fields.get(role, ())
        return ((field, date) for field in fields if (date := parse_date(self._printed(field), *DateStyle())))

    @cached_property
    def birth(self) -> Date | None:
        baptisms = (date._replace(qualifier="about") for _, date in self.dates("baptism"))
        return next((date for _, date in self.dates("birth")), None) or next(baptisms, None)

    @cached_property
    def death(self) -> Date | None:
        return next((date for _, date in self.dates("death")), None)

    @cached_property
    def weddings(self) -> list[Date]:
        return [date for _, date in self.dates("wedding")][:4]

    @cached_property
    def generation(self) -> int | None:
        marks = (self._printed(field) for field in self.fields.get("generation", ()))
        found = next((int(mark) for mark in marks if mark.isdecimal() and len(mark) < 3), None)
        return found or (self.opening.generation if self.stands_alone else None)

    @cached_property
    def first_name(self) -> Words:
        """As it is spelt, whereas in `words` Jean is John."""
        return given_key(split_name(self._printed(self.name)).given)[:1] if self.name else ()

    @cached_property
    def sex(self) -> str | None:
        return sex_of(split_name(self._printed(self.name))) if self.name else None

    @cached_property
    def parents(self) -> list[Words]:
        named = [*map(self._printed, self.fields.get("parent", ()))]
        return [*filter(None, map(name_words, named or (self.opening.parents if self.stands_alone else ())))][:2]

    @cached_property
    def spouses(self) -> list[Words]:
        named = [*map(self._printed, self.fields.get("spouse", ()))]
        return [*filter(None, map(name_words, named or (self.opening.spouses if self.stands_alone else ())))][:4]

    @cached_property
    def readings(self) -> dict[str, tuple[Words, int]]:
        """The ways to read its lineage: for each, the names from the youngest up, and the generations that it skips."""
        ways, lineage = {}, self.opening.lineage
        for way, names in (("up", lineage), ("down", lineage[::-1])) if lineage else ():
            ways[f"{way} from the parent"] = names, 0
            if not self.words or fits(self.words[0], names[0]):
                ways[f"{way} from the person"] = names[1:], 0
            if self.parents:
                ways[f"{way} from the grandparent"] = names, 1
        return ways

    @property
    def heritage(self) -> object:
        """All that bears on the places of its descendants."""
        return self.origin, self.words, self.generation, self.sex, self.parents, self.spouses

    @property
    def stands_alone(self) -> bool:
        """Whether it may be someone's own entry, and not only a line in a list."""
        return self.origin != LISTED or self.has_list or (self.is_in_capitals and not self.before)

    @cached_property
    def is_in_capitals(self) -> bool:
        return bool(self.name) and self._text[self.span[0] : self.span[1]].isupper()

    @cached_property
    def prospects(self) -> list[str]:
        """What shows whether there is more to come on this person."""
        words = {found.lastgroup for found in _prospects().finditer(self.opening.body[:200])}
        slots = dict(self.opening.numbers)
        return [
            *(f"says={word}" for word in sorted(words, key=str)),
            f"signed={self.opening.has_sign}",
            f"slots={'+'.join(slot for slot in ('number', 'roman', 'pointer') if slot in slots)}",
            f"married={bool(self.spouses)}, died {bool(self.death)}",
            f"capitals={self.is_in_capitals}",
        ]


_CACHED = {name for name, member in vars(Entry).items() if isinstance(member, cached_property)}


@cache
def _prospects() -> re.Pattern[str]:
    return re.compile(f"(?P<childless>{any_of('young', 'unmarried')})|(?P<heir>{any_of('heir')})")


def _first_words(text: str, record: Record) -> Span:
    """What stands for the name of an entry that has none."""
    found = re.compile(r"[^\W\d_]{2}[^,;\n]{0,30}").search(text, record.start, record.end)
    return found.span() if found else record[:2]


class Paths:
    """What the label paths of a shape mean for the tree."""

    def __init__(self, shape: Shape) -> None:
        self._shape = shape
        self.role = cache(self._role)
        forms = {kind: root.form for kind in shape.kinds if (root := shape.root(kind)) and root.form}
        self.origins = {
            kind: LISTED if CHILD in form.classes else HEAD
            for kind, form in forms.items()
            if OBSERVATION in form.classes
        }
        self.name_of = {
            kind: blank.name for kind in self.origins for blank in forms[kind].flat() if blank.property == NAME
        }
        self.head = next((kind for kind in self.name_of if self.origins[kind] == HEAD), None)

    def _role(self, kind: str, path: str) -> str | None:
        blank, properties = self._shape.root(kind), []
        for name, _ in steps_of(path):
            if not blank or not (blank := blank.blanks.get(name)):
                return None
            properties += [blank.property] if blank.property else []
        return _ROLES.get(tuple(properties))
