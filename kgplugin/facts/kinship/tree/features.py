"""What speaks for and against one place for an entry, as features of the form "name=value". The weights judge them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from kgplugin.facts.comparison.dates import FAR, compare_dates
from kgplugin.facts.comparison.descent import GROWN
from kgplugin.facts.comparison.names import Fit, Words, compare_words
from kgplugin.facts.kinship.tree.candidates import RARE, follows, parent_number, step
from kgplugin.facts.kinship.tree.entries import IN_PROSE, LISTED, Entry
from kgplugin.facts.kinship.tree.forest import CHILD, SAME, SIBLING, Forest, Option, Person, ends_in_surname
from kgplugin.facts.kinship.tree.words import fits, known_first_names

READING = "lineage read"
_AGES = (-20, GROWN, 18, 46, 60, 80)
_CONFIDENCES = (0.3, 0.5, 0.7, 0.8, 0.9, 0.97)
_CHARACTERS = (12, 60, 250, 1000, 5000)
_ENTRIES = (2, 6, 20, 60, 200, 1000)


def band(value: float, limits: Sequence[float]) -> str:
    at = bisect_right(limits, value)
    return f"from {limits[at - 1]}" if at else f"below {limits[0]}"


class Features:
    def __init__(self, forest: Forest, uses: dict[str, int], surname: str) -> None:
        self._forest, self._uses, self._surname = forest, uses, surname

    def of(self, entry: Entry, options: Sequence[Option]) -> list[list[str]]:
        forest, of_parent, found = self._forest, {}, []
        for option in options:
            kind, target = option
            if not target:
                found.append([*_of_a_root(entry, forest)])
                continue
            parent = forest.parent_by(option)
            if parent not in of_parent:
                of_parent[parent] = [*self._of_parent(entry, parent)] if parent else ["parent=unknown"]
            features = ["any=", *of_parent[parent]]
            if parent and (kind == SAME or entry.origin != LISTED):
                features += self._of_order(entry, parent)
            if (last := forest.last) and entry.stands_alone and entry.opening.announced_as == "son":
                is_own_entry = last.origin != LISTED or last.is_in_capitals
                features.append(f"son of the last={forest.person[last] is parent}, own entry {is_own_entry}")
            if kind == SAME:
                features += self._of_namesake(entry, target, forest.person[target])
            elif entry.origin == LISTED:
                features += _by_the_reader(entry, option, parent, forest)
            if kind == SIBLING:
                features += _of_sibling(entry, target, forest)
            elif kind == CHILD:
                features += self._of_first_child(entry, target, forest.person[target])
            found.append(features)
        return found

    def _of_parent(self, entry: Entry, parent: Person) -> Iterator[str]:
        opening = entry.opening
        if entry.birth and parent.birth:
            yield f"age={band(entry.birth.year - parent.birth.year, _AGES)}"
        if entry.birth and parent.death and entry.birth.year > parent.death.year + 1:
            yield "parent=dead"
        if _died_young(parent):
            yield "parent=died young"
        if entry.generation and (above := parent.generation()):
            yield f"generation={band(entry.generation - above, (0, 1, 2, 3))}"
        if ends_in_surname(entry.words) and (surnames := parent.family_names):
            yield f"surname={any(fits(entry.words[-1], surname) for surname in surnames)}"
        if entry.parents:
            yield from _named_parents(entry.parents, parent.names, parent.spouses)
        if entry.cited_line and not entry.parents and not (entry.stands_alone and opening.lineage):
            yield from _matches("told line", entry.cited_line, parent.line)
        yield from self._numbers_of_parent(entry, parent)
        if entry.stands_alone and opening.lineage:
            yield from _lineage(entry, parent.line)

    def _of_order(self, entry: Entry, parent: Person) -> Iterator[str]:
        forest, opening = self._forest, entry.opening
        if forest.heading and entry.index - forest.heading.index < _ENTRIES[-2]:
            yield f"under heading={forest.person[forest.heading] is parent}"
        if forest.heads:
            relation = _relation(parent, forest.person[forest.heads[-1]])
            yield f"order={relation}"
            yield f"announced as {opening.announced_as}={relation}"

    def _numbers_of_parent(self, entry: Entry, parent: Person) -> Iterator[str]:
        numbers = entry.opening.numbers if entry.stands_alone else entry.opening.label_numbers
        theirs = parent.numbers if numbers else set()
        for slot, value in numbers:
            if slot in ("pointer", "cited", "subheading", "after"):
                if theirs and entry.origin != LISTED:
                    yield f"{slot} is the parent's={any(value == other for _, other in theirs)}"
            elif others := [other for place, other in theirs if place == slot or (slot, place) == ("number", "after")]:
                if slot == "roman":
                    yield f"roman follows the parent's={any(step(value, other) == 1 for other in others)}"
                elif slot == "number":
                    form = "dotted" if "." in value else min(len(value), 4)
                    yield f"number extends the parent's={parent_number(value) in others and form}"

    def _of_namesake(self, entry: Entry, target: Entry, person: Person) -> Iterator[str]:
        first = person.entries[0]
        yield from _names(entry, person)
        for name, one, other in (("birth", entry.birth, person.birth), ("death", entry.death, person.death)):
            if one and other:
                yield f"{name}={compare_dates(one, other)}"
        weddings = [date for mention in person.entries for date in mention.weddings] if entry.weddings else []
        wedding = max((compare_dates(one, other) for one in entry.weddings for other in weddings), default=None)
        if wedding is not None:
            yield f"wedding={wedding}"
        if entry.spouses and person.spouses:
            grades = (_whole_name(one, other) for one in entry.spouses for other in person.spouses)
            yield f"spouse={'differs' if wedding == FAR else min(grades, key=_WHOLE.index)}"
        if entry.sex and person.sex and entry.sex != person.sex:
            yield "sex=differs"
        if _died_young(person):
            yield "died young="
        if entry.generation and first.generation:
            yield f"same generation={entry.generation == first.generation}"
        if not person.parent and entry.parents and first.parents:
            yield from _named_parents(entry.parents, first.parents[:1], first.parents[1:])
        if not person.parent and entry.cited_line and first.cited_line:
            yield from _matches("told line", entry.cited_line, person.line[1:])
        yield from self._numbers(entry, person)
        yield f"target={first.origin}, continued {person.is_continued}, children {bool(person.children)}"
        last_listed, latest = self._forest.last_listed, person.entries[-1]
        is_heading = "announced" in entry.signs
        yield f"continued={person.is_continued}, by a heading {is_heading}, with a list {entry.has_list}"
        yield f"distance={band(entry.index - latest.index, _ENTRIES)}"
        if entry.words and (last_named := self._forest.last_named(entry.words[0])) and last_named.origin != LISTED:
            is_near = entry.record.start - last_named.record.end < _CHARACTERS[-1]
            is_latest, is_bare = self._forest.person[last_named] is person, len(entry.words) == 1
            yield f"last of that name={is_latest}, near {is_near}, bare {is_bare}"
        if not last_listed or last_listed.index <= latest.index:
            yield f"no list between={latest.origin}, {band(entry.record.start - latest.record.end, (250, 5000))}"
        if first.origin == LISTED:
            yield from first.prospects
            if (last := self._forest.last_continued) and first is not last:
                yield f"after the last continued={band(first.index - last.index, (-20, 0, 4, 12, 40, 120))}"
            younger = person.parent.children[-20:] if person.parent else []
            if first.words and any(child.index > first.index and child.words == first.words for child in younger):
                yield "name used again="
        yield from (f"target {sign}=" for sign in target.signs)

    def _numbers(self, entry: Entry, person: Person) -> Iterator[str]:
        theirs = dict(pair for mention in reversed(person.entries) for pair in mention.opening.numbers)
        rare = set()
        for slot, value in entry.opening.numbers:
            for place, other in theirs.items():
                is_near = len(value) == len(other) > 1 and Levenshtein.distance(value, other, score_cutoff=1) == 1
                grade = "same" if value == other else "near" if is_near else "differs"
                yield f"{slot} and {place}={grade}"
                if "roman" not in (slot, place) and max(self._uses.get(value, 0), self._uses.get(other, 0)) <= RARE:
                    rare.add(grade)
        if rare:
            yield f"rare number={min(rare, key=('same', 'near', 'differs').index)}"

    def _of_first_child(self, entry: Entry, target: Entry, person: Person) -> Iterator[str]:
        yield f"target={target.origin}, children {bool(person.children)}, parent {bool(person.parent)}"
        signs = dict.fromkeys(sign for name in person.entries for sign in name.signs)
        yield from (f"target {sign}={target.origin == IN_PROSE}" for sign in signs)
        yield f"target named={bool(target.words)}, married {bool(person.spouses)}"
        if not person.parent and any(self._surname in mention.words[1:] for mention in person.entries):
            yield "target bears the book's surname="
        if entry.words and any(child.words[:1] == entry.words[:1] for child in person.children[-20:]):
            yield "has a child of that name="
        if entry.origin == LISTED and person.children:
            yield f"after children named in passing={not person.children[-1].opening.label}"
        if entry.origin != LISTED:
            yield f"distance={band(entry.index - target.index, _ENTRIES)}"
            return
        yield f"gap={band(entry.record.start - target.record.end, _CHARACTERS)}"
        yield f"target is last={target is self._forest.last}, {target.origin}"
        if later := [head for head in self._forest.heads[-3:] if head.index > target.index]:
            yield f"a head between={any(self._forest.person[head] is not person for head in later)}"
        if any(name.index > target.index and "announced" in name.signs for name in self._forest.in_prose[-3:]):
            yield f"a heading between={self._forest.person[self._forest.heading or target] is not person}"
        yield f"counts from one={entry.opening.counts_from_one}"
        yield f"deeper={_indent(entry, target)}"
        if target.origin == LISTED:
            yield f"style={entry.opening.style == target.opening.style}, follows {follows(entry, target)}"


def _of_a_root(entry: Entry, forest: Forest) -> Iterator[str]:
    opening = entry.opening
    yield f"has list={entry.has_list}"
    if entry.parents:
        yield f"names parents={len(entry.parents)}"
    yield f"root={'named' if entry.words else 'nameless'}"
    yield f"heads before={band(len(forest.heads), (1, 3, 10))}"
    yield from (f"{sign}=" for sign in entry.signs)
    if entry.origin == LISTED:
        yield f"reader={entry.under and band(entry.record.parent_confidence, _CONFIDENCES)}"
    else:
        yield f"lineage={min(len(opening.lineage), 3)}"
    if entry.generation:
        yield f"first generation={entry.generation == 1}"


def _by_the_reader(entry: Entry, option: Option, parent: Person | None, forest: Forest) -> Iterator[str]:
    sureness = band(entry.record.parent_confidence, _CONFIDENCES)
    if entry.under:
        yield f"reader {'agrees' if forest.find(entry.under) is parent else 'differs'}={sureness}"
    if option.kind == SIBLING and option.target is entry.before:
        yield f"reader's list={bool(entry.under)}"


def _of_sibling(entry: Entry, earlier: Entry, forest: Forest) -> Iterator[str]:
    before = dict(earlier.opening.label_numbers)
    for slot, value in entry.opening.label_numbers:
        if slot in before:
            distance = step(value, before[slot])
            yield f"{slot} step={'none' if distance is None else band(distance, (0, 1, 2, 4))}"
    yield f"follows={follows(entry, earlier)}"
    yield f"counts from one={entry.opening.counts_from_one}"
    yield f"style={entry.opening.style == earlier.opening.style}, labelled {bool(entry.opening.label)}"
    yield f"deeper={_indent(entry, earlier)}"
    yield f"capitals={entry.is_in_capitals}, {earlier.is_in_capitals}"
    if entry.birth and earlier.birth:
        yield f"years later={band(entry.birth.year - earlier.birth.year, (-15, 0, 7, 15, 25))}"
    if entry.generation and earlier.generation:
        yield f"same generation={entry.generation == earlier.generation}"
    yield f"gap={band(entry.record.start - (forest.last or earlier).record.end, _CHARACTERS)}"
    yield f"target is last={earlier is forest.last}"
    if forest.heads and forest.heads[-1].index > earlier.index:
        yield "a head between="
    if any(name.index > earlier.index and "announced" in name.signs for name in forest.in_prose[-3:]):
        yield "a heading between="


def _indent(entry: Entry, other: Entry) -> str:
    mine, theirs = entry.opening.indent, other.opening.indent
    if mine is None or theirs is None:
        return f"run in {mine is None}, {theirs is None}"
    return band(mine - theirs, (-3, -1, 2, 4))


def _died_young(person: Person) -> bool:
    return bool(person.birth and person.death and 0 <= person.death.year - person.birth.year < GROWN)


def _relation(parent: Person, head: Person) -> str:
    """What a child of the parent would be to the last head."""
    if parent is head or parent is head.parent:
        return "child" if parent is head else "sibling"
    if parent.parent is head:
        return "grandchild"
    if parent.parent and parent.parent is head.parent:
        return "nephew"
    above = head.parent
    if above and parent.parent and parent.parent is above.parent:
        return "cousin"
    for _ in range(6):
        if (above := above and above.parent) is parent:
            return "uncle"
    return "other"


def _names(entry: Entry, person: Person) -> Iterator[str]:
    names = person.names
    if not entry.words or not names:
        yield f"first name=missing {not entry.words}, {not names}"
    else:
        fit, _, theirs = max((compare_words(entry.words[0], words[0]), len(words), words) for words in names)
        grade = fit.name.lower()
        if fit == Fit.SAME and all(entry.first_name != other.first_name for other in person.entries):
            grade = Fit.ALIKE.name.lower()
        elif fit < Fit.INITIAL and (entry.words[0] in theirs or theirs[0] in entry.words):
            grade = "second name"
        elif fit == Fit.DIFFERENT and not {entry.words[0], theirs[0]} <= known_first_names():
            grade = "strange"
        yield f"first name={grade}"
        family = person.parent.family_names if person.parent else ()
        mine, others = (
            [w for w in words[1:] if not any(fits(w, s) for s in family)] for words in (entry.words, theirs)
        )
        shared = sum(any(fits(word, other) for other in others) for word in mine)
        yield f"other names=shared {min(shared, 2)}, more {len(mine) > shared}, fewer {len(others) > shared}"
    if entry.cited_name and names and not (entry.words and fits(entry.words[0], entry.cited_name)):
        yield f"told name={any(fits(entry.cited_name, words[0]) for words in names)}"


_WHOLE = ("whole", "first name", "surname", "first name only", "differs")


@lru_cache(maxsize=1 << 16)
def _whole_name(one: Words, other: Words) -> str:
    if not one or not other:
        return "differs"
    has_surnames = len(one) > 1 and len(other) > 1
    shares_more = has_surnames and any(len(word) > 1 and fits(word, last) for word in one[1:] for last in other[1:])
    if fits(one[0], other[0]):
        return "whole" if shares_more else "first name only" if has_surnames else "first name"
    return "surname" if has_surnames and fits(one[-1], other[-1]) else "differs"


def _named_parents(named: Sequence[Words], names: Sequence[Words], spouses: Sequence[Words]) -> Iterator[str]:
    """The parents that an entry names, against the names of a candidate and of the candidate's spouses."""

    def best(words: Words, others: Sequence[Words]) -> int:
        return min((_WHOLE.index(_whole_name(words, other)) for other in others), default=len(_WHOLE))

    def as_parent(words: Words) -> int:
        grade = best(words, names)
        return _WHOLE.index("differs") if grade == _WHOLE.index("surname") else grade

    closest, *partner = sorted(named, key=as_parent)
    grades = (*_WHOLE, "unknown")
    yield f"named parent={grades[as_parent(closest)]}"
    if partner or as_parent(closest) >= _WHOLE.index("differs"):
        yield f"named partner={grades[min(best(words, spouses) for words in partner or named)]}"


@lru_cache(maxsize=1 << 12)
def _count(names: Words, line: tuple[Words, ...]) -> tuple[int, int]:
    """How many names of a lineage fit those of a line, and how many do not."""
    pairs = [any(fits(name, other) for other in known) for name, known in zip(names, line, strict=False) if known]
    return sum(pairs), len(pairs) - sum(pairs)


def _matches(name: str, names: Words, line: tuple[Words, ...]) -> Iterator[str]:
    """A feature for each name that fits and each that does not, so that the weights add up."""
    fitting, others = _count(names, line)
    yield from (f"{name}=fit {count + 1}" for count in range(min(fitting, 3)))
    yield from (f"{name}=misfit {count + 1}" for count in range(min(others, 2)))


def _lineage(entry: Entry, line: tuple[Words, ...]) -> Iterator[str]:
    counts = {way: _count(names, line[skipped:]) for way, (names, skipped) in entry.readings.items()}
    way = max(counts, key=lambda way: counts[way][0] - counts[way][1])
    names, skipped = entry.readings[way]
    yield from _matches("lineage", names, line[skipped:])
    if sum(counts[way]) > 1:
        yield f"{READING}={way}"
