"""The few places that are worth weighing for an entry. Each is found under a key, so the work is linear."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from kgplugin.facts.comparison.names import Words
from kgplugin.facts.kinship.tree.entries import HEAD, IN_PROSE, LISTED, Entry
from kgplugin.facts.kinship.tree.forest import CHILD, ROOT, SAME, SIBLING, Forest, Option, Person
from kgplugin.facts.kinship.tree.words import fits

LATEST = 6
"""The entries that are taken from under one key."""
NEXT_IN_ORDER, RECENT, OPEN_LISTS = 40, 60, 8
"""How far to look for a name that fits: past the last child that was continued, back from here, and up the lists."""
MOST_NAMESAKES, MOST_PARENTS = 6, 5
RARE = 5
"""A number that more labels have is a place in a list, and names no one."""
UNDER_A_KEY = 4 * LATEST
"""The entries that a choice can see under one key."""


def own_keys(entry: Entry, parents: list[str], uses: dict[str, int]) -> Iterator[Hashable]:
    """Those that another mention of the same person may share."""
    yield from (value for _, value in entry.opening.numbers if uses.get(value, 0) <= RARE)
    if entry.birth and entry.birth.day:
        yield entry.birth[:3]
    yield from (words for words in entry.spouses if len(words) > 1)
    for first in dict.fromkeys(filter(None, (*entry.words[:1], entry.cited_name))):
        yield (first,)
        yield from ((first, "and", words[0]) for words in entry.spouses)
        yield from ((first, "of", name) for name in parents)
        yield from ((first, "then", word) for word in entry.words[1:2])
        if entry.birth:
            yield first, entry.birth.year


def keys_of(entry: Entry, parent: Person | None, uses: dict[str, int]) -> list[Hashable]:
    """Those under which later entries look for one that has been placed."""
    fathers = [*parent.first_names[:1], *(words[0] for words in parent.spouses[:2])] if parent else []
    keys = [*own_keys(entry, fathers or [words[0] for words in entry.parents], uses)]
    if entry.words and parent and len(line := parent.line) > 1 and line[0] and line[1]:
        keys.append(("line", entry.words[0], line[0][0], line[1][0]))
    if entry.words and entry.stands_alone:
        keys.append(("grown", entry.words[0]))
    return keys


class Candidates:
    def __init__(self, entries: Sequence[Entry], forest: Forest, uses: dict[str, int]) -> None:
        self._entries, self._forest, self._uses = entries, forest, uses
        self.looked_under: list[Hashable] = []

    def _under(self, key: Hashable) -> list[Entry]:
        self.looked_under.append(key)
        return self._forest.filed(key, UNDER_A_KEY)

    def options(self, entry: Entry) -> list[Option]:
        """At most one for each person and kind."""
        forest = self._forest
        options: dict[Hashable, Option] = {}
        found = [*self._in_lists(entry)] if entry.origin == LISTED else [*self._in_last_list(entry)]
        if entry.stands_alone and not self._counts_on(entry):
            parents = self._likeliest(self._parents(entry), MOST_PARENTS)
            namesakes = self._likeliest(self._namesakes(entry, parents), MOST_NAMESAKES)
            found += [Option(SAME, target) for target in namesakes if not _was_replaced(forest.person[target])]
            found += [Option(CHILD, forest.person[target].entries[-1]) for target in parents]
        for option in found:
            if (offered := option.target) and (person := forest.find(offered)):
                option = self._closest_sibling(entry, offered) if option.kind == SIBLING else option
                whose = person if option.kind == SAME else forest.parent_by(option)
                options.setdefault((option.kind, whose or option.target), option)
        return [Option(ROOT), *options.values()]

    def _likeliest(self, groups: Iterable[Sequence[Entry]], most: int) -> list[Entry]:
        """Each group shares one vote among its people. The latest win a tie."""
        votes: dict[Person, float] = defaultdict(float)
        mention: dict[Person, Entry] = {}
        for group in groups:
            for entry in group[: -LATEST - 1 : -1]:
                person = self._forest.person[entry]
                votes[person] += 1 / len(group)
                mention.setdefault(person, entry)
        return [mention[person] for person in sorted(votes, key=votes.__getitem__, reverse=True)[:most]]

    def _in_last_list(self, entry: Entry) -> Iterator[Option]:
        """For a child that was not read as one."""
        last = self._forest.last_listed
        is_alike = last and entry.opening.style == last.opening.style and (entry.origin == HEAD or entry.opening.label)
        if last and is_alike and entry.index - last.index < LATEST:
            yield Option(SIBLING, last)

    def _closest_sibling(self, entry: Entry, last: Entry) -> Option:
        """A stray record in a list does not break it: the entry follows the one whose number it goes on from."""
        parent = self._forest.person[last].parent
        siblings = reversed(parent.children[-LATEST:]) if parent else ()
        numbered = (sibling for sibling in (last, *siblings) if sibling.origin == LISTED and follows(entry, sibling))
        return Option(SIBLING, next(numbered, last))

    def _counts_on(self, entry: Entry) -> bool:
        """Whether the reader is sure that it is in a list, and its number is the next there, or opens it."""
        opens = entry.under is not None and entry.under is self._forest.last and entry.opening.counts_from_one
        is_next = follows(entry, entry.before) if entry.before else bool(opens)
        return entry.record.parent_confidence > 0.9 and is_next and not entry.is_in_capitals

    def _in_lists(self, entry: Entry) -> Iterator[Option]:
        forest = self._forest
        last = forest.last_listed
        if last:
            yield Option(SIBLING, last)
            above, is_open = forest.person[last].parent, True
            for _ in range(OPEN_LISTS):
                if not above or not above.parent:
                    break
                is_open &= above.entries[-1].origin != HEAD
                if is_open or {0, 1} & {*steps_between(entry, above.entries[0])}:
                    yield Option(SIBLING, above.entries[0])
                above = above.parent
        if entry.before and (not entry.under or forest.person[entry.before].parent is forest.find(entry.under)):
            yield Option(SIBLING, entry.before)
        for target in (entry.under, forest.last, *forest.heads[-2:], *reversed(forest.in_prose[-2 * LATEST :])):
            if target and (person := forest.find(target)):
                children = person.children
                goes_on = children and children[-1].origin == LISTED and children[-1].index > target.index
                if goes_on:
                    yield Option(SIBLING, children[-1])
                if not goes_on or entry.opening.counts_from_one:  # children named in passing, and then their list
                    yield Option(CHILD, target)
        if entry.before:
            yield Option(SIBLING, entry.before)

    def _namesakes(self, entry: Entry, parents: list[Entry]) -> Iterator[Sequence[Entry]]:
        forest, lineage = self._forest, entry.opening.lineage
        named = {words[0]: None for words in entry.parents} or dict.fromkeys((*lineage[:2], *lineage[-2:]))
        yield from map(self._under, own_keys(entry, [*named, *entry.cited_line[:1]], self._uses))
        yield from (self._under(("line", *entry.words[:1], *line[:2])) for line in _lines(entry))
        yield _fitting(entry, forest.in_prose[-2 * LATEST :])
        for parent in parents:
            yield _fitting(entry, forest.person[parent].children[-RECENT:])
        if forest.last_continued:
            start = forest.last_continued.index + 1
            yield _fitting(entry, self._entries[start : min(entry.index, start + NEXT_IN_ORDER)])[:3]

    def _parents(self, entry: Entry) -> Iterator[Sequence[Entry]]:
        forest, lineage = self._forest, entry.opening.lineage
        if entry.origin != IN_PROSE or entry.opening.announced_as != "nothing" or entry.signs[:1] == ("announced",):
            above = forest.person[forest.heads[-1]].parent if forest.heads else None
            yield from (
                forest.heads[-1:],
                above.entries[-1:] if above else (),
                [forest.heading] if forest.heading else (),
            )
        if forest.last and entry.opening.announced_as == "son":
            yield [forest.last]
        named = [words[0] for words in entry.parents]
        yield from (self._under(("line", *line[:3])) for line in _lines(entry))
        if len(named) == 2:
            yield self._under((named[0], "and", named[1])) + self._under((named[1], "and", named[0]))
        for first in dict.fromkeys(named or (*lineage[:1], *lineage[-1:], *entry.cited_line[:1])):
            yield self._under(("grown", first))
            for grandparent in dict.fromkeys((*lineage[:2], *lineage[-2:])):
                yield self._under((first, "of", grandparent))
        for slot, value in entry.opening.numbers:
            if slot in ("pointer", "cited", "subheading"):
                yield self._under(value)
            elif slot == "number" and len(value) > 1:
                yield self._under(parent_number(value))


def _was_replaced(person: Person) -> bool:
    """Whether a child died unmarried, and a younger one was given the same name."""
    first = person.entries[0]
    if not (person.parent and person.death and first.words) or person.spouses:
        return False
    return any(child.index > first.index and child.words == first.words for child in person.parent.children[-RECENT:])


def _lines(entry: Entry) -> Iterable[Words]:
    """What its ancestors' first names may be, from the parent up."""
    named = [words[:1] for words in entry.parents]
    readings = entry.readings.values()
    return dict.fromkeys((*start, *names[:3]) for names, skips in readings for start in (named if skips else [()]))


def _fitting(entry: Entry, others: Sequence[Entry]) -> Sequence[Entry]:
    if not entry.words:
        return others[:3]
    first = entry.words[0]
    return [other for other in others if other.words and (first in other.words or fits(first, other.words[0]))]


def parent_number(number: str) -> str:
    """In the systems of Henry (1243) and d'Aboville (1.2.4.3)."""
    return number[: max(number.rfind("."), number.rfind("-"))] if "." in number or "-" in number else number[:-1]


def step(number: str, earlier: str) -> int | None:
    """How far a number lies after another, if both end in a count and begin alike."""
    if number.isdecimal() and earlier.isdecimal():
        return int(number) - int(earlier) if len(number) + len(earlier) < 40 else None
    stem = parent_number(number)
    if stem != parent_number(earlier):
        return None
    ends = [text[len(stem) :].lstrip(".-") for text in (number, earlier)]
    return step(*ends) if all(map(str.isdecimal, ends)) else None


def steps_between(entry: Entry, earlier: Entry) -> tuple[int | None, ...]:
    before = dict(earlier.opening.label_numbers)
    return tuple([step(value, before[slot]) for slot, value in entry.opening.label_numbers if slot in before])


def follows(entry: Entry, earlier: Entry) -> bool:
    return 1 in steps_between(entry, earlier)
