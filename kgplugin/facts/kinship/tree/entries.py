"""Everyone who may have a place in the tree: the person of each record, and those who head a family in prose."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from kgplugin.documents import clean
from kgplugin.facts.comparison.names import Words
from kgplugin.facts.dates import Date, parse_date
from kgplugin.facts.kinship.people import CHILD, EVENT, NAME, OBSERVATION, PARENT
from kgplugin.facts.kinship.ties import Guesses
from kgplugin.facts.kinship.tree.openings import Opening, is_grandparent
from kgplugin.facts.kinship.tree.prose import heads_inside, names_in, signs_of
from kgplugin.facts.kinship.tree.words import any_of, fits, name_words
from kgplugin.facts.names import given_key, sex_of, split_name
from kgplugin.records import Field, Record, Span
from kgplugin.shapes import Shape, steps_of
from kgplugin.shapes.vocabulary import KG, PICO, SDO

HEAD, LISTED, IN_PROSE = "head", "listed", "found"
"""Where an entry comes from: a record that stands alone, one in a list of children, or a name in prose."""
LIKELY = 0.3
"""The least confidence at which a field counts as evidence."""
REACH = 40
"""The characters past the start of a head in which a name is looked for, if the reader found none."""
LONGEST_LIFE, HEADING = 15_000, 300
"""The characters before a list in which its parent is looked for, and those before any entry for a heading."""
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
    def __init__(self, text: str, record: Record, origin: str, fields: dict[str, list[Field]], room: Span) -> None:
        self.record, self.origin, self.fields, self._text = record, origin, fields, text
        self.name = max(fields.get("name", ()), key=lambda field: field.confidence, default=None)
        self.span = self.name[1:3] if self.name else _first_words(text, record)
        self.words = name_words(self._printed(self.name)) if self.name else ()
        self.opening = Opening(text, self.span if self.name else (self.span[0],) * 2, room, origin == LISTED)
        self.index = 0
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
        self.cited_name = ""
        self.cited_line: Words = ()
        """Its first name, and its ancestors' from the parent up, as other entries give them."""

    def _printed(self, field: Field) -> str:
        return clean(self._text[field.start : field.end]) if field.value is None else field.value

    def dates(self, role: str) -> Iterator[tuple[Field, Date]]:
        return ((field, date) for field in self.fields.get(role, ()) if (date := parse_date(self._printed(field))))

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


def entries_in(text: str, paths: Paths, guesses: Guesses) -> list[Entry]:
    """In the order of the book. Nothing is looked for in the passages that a user has settled."""
    by_start = {record.start: record for record in reversed(guesses.records) if record.kind in paths.origins}
    records = [by_start[start] for start in sorted(by_start)]
    starts = [record.start for record in records[1:]] + [len(text)]
    entries, last_end, is_settled = [], 0, _Overlaps(guesses.settled)
    for record, next_start in zip(records, starts, strict=False):
        fields: dict[str, list[Field]] = {}
        for field in record.fields:
            role = paths.role(record.kind, field.path)
            if role == "parent" and not is_settled(field[1:3]) and is_grandparent(text, field.start):
                role = "grandparent"
            if role and (field.confidence >= LIKELY or role == "name") and 0 <= field.start < field.end <= len(text):
                fields.setdefault(role, []).append(field)
        origin = paths.origins[record.kind] if record.parent is None else LISTED
        if origin == HEAD and "name" not in fields and record.kind in paths.name_of and not is_settled(record[:2]):
            names = names_in(text, (record.start, min(record.end + REACH, next_start, record.start + 2 * REACH)))
            fields["name"] = [Field(paths.name_of[record.kind], *name.span, LIKELY) for name in names[:1]]
        entries.append(Entry(text, record, origin, fields, (min(last_end, record.start), next_start)))
        if entries[-1].name and origin == HEAD:
            entries[-1].signs = signs_of(text, entries[-1].span)
        last_end = record.end
    _link_lists(entries)
    if paths.head:
        in_prose = _entries_in_prose(text, paths.head, paths.name_of[paths.head], entries)
        entries += {entry.record.start: entry for entry in in_prose if entry.record.start not in by_start}.values()
    for entry in entries:
        entry.is_settled = is_settled(entry.record[:2])
        entry.is_detached = entry.origin == LISTED and entry.record.start in guesses.detached
    entries = [entry for entry in entries if not (entry.origin == IN_PROSE and entry.is_settled)]
    entries.sort(key=lambda entry: entry.record.start)
    for index, entry in enumerate(entries):
        entry.index = index
    return entries


class _Overlaps:
    def __init__(self, spans: Sequence[Span]) -> None:
        self._starts, self._reach = [], [0]
        for start, end in sorted(spans):
            self._starts.append(start)
            self._reach.append(max(end, self._reach[-1]))

    def __call__(self, span: Span) -> bool:
        return self._reach[bisect_right(self._starts, span[1] - 1)] > span[0]


def _link_lists(entries: list[Entry]) -> None:
    by_start = {entry.record.start: entry for entry in entries}
    last: dict[tuple[int | None, int | None], Entry] = {}
    for entry in entries:
        if entry.origin == LISTED:
            key = entry.record.parent, entry.record.list if entry.record.parent is None else None
            entry.before, last[key] = last.get(key), entry
            if (under := by_start.get(-1 if key[0] is None else key[0])) and under is not entry:
                entry.under, under.has_list = under, True


def _entries_in_prose(text: str, kind: str, path: str, entries: list[Entry]) -> list[Entry]:
    """Before a list that may have lost its head, any name that stands out. Elsewhere, only "Children of X"."""
    uses = Counter(entry.words[0] for entry in entries if entry.words and entry.origin == LISTED)
    first_names = frozenset(word for word, count in uses.items() if count > 1 and len(word) > 2)
    found, wanted_from = [], len(text)
    for earlier, entry in reversed([*zip([None, *entries], entries, strict=False)]):
        start, end = max(earlier.record.end, earlier.span[1]) if earlier else 0, entry.record.start
        if _may_lack_a_head(entry, earlier):
            wanted_from = end - LONGEST_LIFE
        elif entry.origin == LISTED and entry.before:
            wanted_from = len(text)
        is_wanted = wanted_from < end
        names = [*heads_inside(text, (earlier.span[1], start), first_names)] if earlier and uses else []
        if end - start > 8 and uses:
            passage = max(start, wanted_from if is_wanted else end - HEADING), end
            names += names_in(text, passage, first_names, only_announced=not is_wanted)
        for name in names:
            field = Field(path, *name.span)
            room = (start if name.span[0] >= start or not earlier else earlier.span[1]), end
            found.append(Entry(text, Record(*name.span, kind, (field,)), IN_PROSE, {"name": [field]}, room))
            found[-1].signs = (*name.signs, *["last"] * (name is names[-1]))
    return [entry for entry in found if entry.words]


def _may_lack_a_head(entry: Entry, earlier: Entry | None) -> bool:
    if not earlier:
        return True
    if entry.origin != LISTED:
        return "announced" in entry.signs and not entry.opening.numbers
    if entry.before:
        starts_again = any(value == "1" for _, value in entry.opening.label_numbers)
        return starts_again or entry.record.start - earlier.record.end > 60 > entry.record.parent_confidence * 65
    under = entry.under
    return not (under is earlier and under.words and entry.record.start - under.record.end < 60)
