"""The ties that are not sure, ranked by the people that an answer would connect or set right."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from kgplugin.facts.kinship.ties import Doubt, Kind
from kgplugin.facts.kinship.tree.choice import Choice
from kgplugin.facts.kinship.tree.entries import IN_PROSE, START, Entry
from kgplugin.facts.kinship.tree.forest import CHILD, SAME, Forest, Option, Person
from kgplugin.facts.kinship.tree.placing import Placing
from kgplugin.facts.kinship.tree.sure_ties import SureTies
from kgplugin.records import SURE

LEAST_GAIN, LEAST_CHANCE = 0.2, 0.002
"""In people, and as the probability of the less likely answer."""
MOSTLY = 0.8
"""Where one namesake has this share of a parent's probability, it is the namesake that is asked about."""
SURPRISE = 0.1
"""Where an entry has no steady place, the book has left its habits. There, this share of the odds is spread out."""
_GAIN = attrgetter("gain")


class Doubts:
    def __init__(self) -> None:
        self._people: dict[Entry, int] = {}
        """How many people the choice of each entry carries with it."""
        self._of: dict[Entry, list[Doubt]] = {}

    def forget(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self._of.pop(entry, None)

    def count(self, entries: Sequence[Entry], placing: Placing) -> set[Entry]:
        """Give those whose counts change. The entries are in order, and include the target of each."""
        people, places, changed = self._people, placing.places, set()
        for entry in reversed(entries):
            count = int(entry.origin != IN_PROSE)
            for follower in places.followers(entry):
                count += people[follower] - (places.first[follower] is not follower and follower.origin != IN_PROSE)
            if people.get(entry) != count:
                people[entry] = count
                changed.add(entry)
        return changed

    def update(self, choices: Iterable[Choice], forest: Forest, ties: SureTies) -> None:
        for choice in choices:
            entry, people = choice.entry, self._people[choice.entry]
            self._of.pop(entry, None)
            if people and not ((1 - choice.probability) * people < LEAST_GAIN and _is_steady(entry, forest, ties)):
                self._of[entry] = [doubt for doubt in _doubts(choice, people, forest, ties) if doubt.gain >= LEAST_GAIN]

    def ranked(self) -> list[Doubt]:
        """Their mentions are the keys of records."""
        doubts = (doubt for entry in sorted(self._of, key=START, reverse=True) for doubt in self._of[entry])
        distinct = {doubt[:2]: doubt for doubt in sorted(doubts, key=_GAIN)}
        return sorted(distinct.values(), key=_GAIN, reverse=True)


def _doubts(choice: Choice, people: int, forest: Forest, ties: SureTies) -> Iterator[Doubt]:
    entry = choice.entry

    def doubt(kind: Kind, other: Entry, probability: float, asserted: bool, reach: int) -> Iterator[Doubt]:
        chance = 1 - probability if asserted else probability
        if chance >= LEAST_CHANCE:
            other = other if ties.first[other] is ties.first[entry] and kind == "same" else _first_named(other, ties)
            one, in_prose = entry, kind == "same" and not asserted and IN_PROSE in (entry.origin, other.origin)
            if in_prose and ties.first[other] is not ties.first[entry] and (child := _main_child(entry, forest)):
                kind, one, other = "parent", child, forest.person[other].entries[0]
            keys = str(one.record.start), str(other.record.start)
            yield Doubt(kind, (one.span, other.span), keys, probability, reach, asserted, chance * reach)

    by_parent: dict[Person | None, list[tuple[float, Option]]] = defaultdict(list)
    is_placed = entry in ties.parent or entry in ties.same
    probabilities = choice.probabilities if _is_steady(entry, forest, ties) else _spread(choice.probabilities)
    for option, probability in zip(choice.options, probabilities, strict=True):
        if option.target and probability >= LEAST_CHANCE:
            by_parent[forest.parent_by(option)].append((probability, option))
    for parent, options in by_parent.items():
        share = sum(probability for probability, _ in options)
        probability, best = max(options, key=lambda pair: pair[0])
        by_namesake = not parent or (best.kind == SAME and probability >= MOSTLY * share)
        for likelihood, option in options:
            if option.kind == SAME and option.target and likelihood < 1:
                reach = people if not parent or (by_namesake and option is best) else 1
                yield from doubt("same", option.target, likelihood, ties.same.get(entry) is option.target, reach)
        if parent and not by_namesake and not choice.is_decided:
            asserted = is_placed and forest.person[entry].parent is parent
            if asserted or not _waits(best, ties):
                other = best.target if best.kind == CHILD else entry.under if entry.under in parent.entries else None
                yield from doubt("parent", other or parent.entries[-1], min(share, 1), asserted, people)


def _is_steady(entry: Entry, forest: Forest, ties: SureTies) -> bool:
    """Whether it has a parent that neither the tree nor the reader doubts."""
    is_placed = entry in ties.parent or entry in ties.same
    return is_placed and forest.person.places.parent[entry] is not None and entry.record.parent_confidence >= SURE


def _spread(probabilities: list[float]) -> list[float]:
    roots = [probability**0.25 for probability in probabilities]
    return [(1 - SURPRISE) * p + SURPRISE * root / sum(roots) for p, root in zip(probabilities, roots, strict=True)]


def _main_child(entry: Entry, forest: Forest) -> Entry | None:
    """A name in prose shows a user little, and a life has many. One question on a child settles them all."""
    children = (child for child in forest.person[entry].children if child.index > entry.index)
    return max(children, key=lambda child: len(forest.person[child].children), default=None)


def _waits(option: Option, ties: SureTies) -> bool:
    """Whether it only follows a brother or sister whose parent is in doubt, and so is asked about there."""
    return option.kind != CHILD and option.target is not None and ties.first[option.target] not in ties.parent


def _first_named(entry: Entry, ties: SureTies) -> Entry:
    """The first mention of the same person that has a name."""
    return next((mention for mention in ties.mentions[ties.first[entry]] if mention.words), entry)
