"""One entry's choice, against the forest of those before it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from math import exp

from kgplugin.facts.comparison.descent import may_be_parent
from kgplugin.facts.kinship.tree.answers import Answers, agrees, allowed
from kgplugin.facts.kinship.tree.candidates import Candidates, steps_between
from kgplugin.facts.kinship.tree.choice import Choice
from kgplugin.facts.kinship.tree.entries import HEAD, Entry
from kgplugin.facts.kinship.tree.features import Features
from kgplugin.facts.kinship.tree.forest import CHILD, ROOT, SIBLING, Forest, Option, Person
from kgplugin.facts.kinship.tree.weights import Table

PLAIN = 0.98
"""The probability at which a choice is not weighed again."""
SOON = 12
"""Years from one child to the next."""

Teacher = Callable[[Choice, Forest], None]
"""Sees each choice before it is made, and may change its probabilities. For fitting."""


@dataclass
class Weighing:
    table: Table
    uses: Counter[str]
    """How many labels have each number."""
    surname: str
    """The commonest in the book."""
    teacher: Teacher | None = None
    placed: str = ""
    """A feature of each root: how many heads an earlier pass could place."""
    plain: Mapping[Entry, Choice] = field(default_factory=dict)
    """The choices of that pass that stand."""
    unsettled: set[Entry] = field(default_factory=set)
    """The entries for which a correction has put an end to that."""
    told: Answers = field(default_factory=dict)
    moved: set[Entry | None] = field(default_factory=set)
    """The entries that an answer has taken from the reader's list."""

    def choice(self, entry: Entry, entries: Sequence[Entry], forest: Forest) -> Choice:
        answers, plain = self.told.get(entry, []), None if entry in self.unsettled else self.plain.get(entry)
        choice = Choice(entry, plain.options, plain.probabilities) if plain else _obvious(entry, forest)
        if choice and plain:
            choice.is_decided = plain.is_decided
        option = choice.options[choice.probabilities.index(max(choice.probabilities))] if choice else Option(ROOT)
        if choice and answers and all(agrees(option, answer, forest) for answer in answers):
            choice = Choice(entry, [option], [1.0], is_decided=True)
        elif not choice or answers or (entry.before in self.moved and not _is_vouched(entry)):
            choice = self._weighed(entry, entries, forest)
        _decide(choice, forest)
        self.moved.discard(entry)
        if answers and forest.parent_by(choice.option) is not forest.find(entry.under):
            self.moved.add(entry)
        return choice

    def _weighed(self, entry: Entry, entries: Sequence[Entry], forest: Forest) -> Choice:
        candidates, answers = Candidates(entries, forest, self.uses), self.told.get(entry, [])
        options = allowed(candidates.options(entry), answers, forest)
        choice = Choice(entry, options, [], Features(forest, self.uses, self.surname).of(entry, options))
        if self.placed and options[0].kind == ROOT:
            choice.features[0].append(self.placed)
        choice.probabilities, choice.looked_under = _probabilities(choice, self.table), candidates.looked_under
        choice.is_decided = any(answer.is_yes for answer in answers)
        if self.teacher:
            self.teacher(choice, forest)
        return choice


def _is_vouched(entry: Entry) -> bool:
    """Whether a label or a correction says what it is listed under."""
    return entry.is_detached or (entry.is_settled and bool(entry.under) and entry.record.parent_confidence >= 1)


def _obvious(entry: Entry, forest: Forest) -> Choice | None:
    """Most entries are the next in a list, by their number and by the reader, and are not worth weighing."""
    before, under = entry.before, entry.under
    if _is_vouched(entry):
        option = Option(CHILD, under) if forest.find(under) else Option(ROOT)
        return Choice(entry, [option], [1.0], is_decided=True)
    if under and under is forest.last and not before and _opens_the_list(entry, under, forest):
        return Choice(entry, [Option(CHILD, under)], [1.0])
    is_next = before and before is forest.last is forest.last_listed and entry.record.start - before.record.end < 20
    if before and is_next and forest.person[before].parent and _is_in_step(entry, before):
        return Choice(entry, [Option(SIBLING, before)], [1.0])
    return None


def _opens_the_list(entry: Entry, head: Entry, forest: Forest) -> bool:
    is_first = entry.record.parent_confidence >= PLAIN and any(value == "1" for _, value in entry.opening.label_numbers)
    may_be = not (entry.birth and head.birth) or may_be_parent(head.birth.year, None, entry.birth.year)
    is_head = head.origin == HEAD and forest.person[head].parent is not None
    return is_first and may_be and is_head and entry.index == head.index + 1 and not entry.stands_alone


def _is_in_step(entry: Entry, before: Entry) -> bool:
    steps = steps_between(entry, before)
    is_regular = steps == (1,) or (1 in steps and before.before and steps == steps_between(before, before.before))
    is_soon = not (entry.birth and before.birth) or 0 <= entry.birth.year - before.birth.year < SOON
    is_level = entry.generation == before.generation or not (entry.generation and before.generation)
    return (
        bool(is_regular) and is_soon and is_level and entry.opening.style == before.opening.style and not entry.has_list
    )


def _probabilities(choice: Choice, table: Table) -> list[float]:
    pairs = zip(choice.sorts(), choice.features, strict=True)
    scores = [sum(map(table.get(sort, {}).get, features, repeat(0.0))) for sort, features in pairs]
    best = max(scores)
    odds = [exp(score - best) for score in scores]
    total = sum(odds)
    return [value / total for value in odds]


def _decide(choice: Choice, forest: Forest) -> None:
    """Take the likeliest parent, and the likeliest of the options that give it."""
    outcomes = [forest.parent_by(option) or option for option in choice.options]
    shares: dict[Person | Option, float] = defaultdict(float)
    for outcome, probability in zip(outcomes, choice.probabilities, strict=True):
        shares[outcome] += probability
    best = max(range(len(outcomes)), key=lambda at: (shares[outcomes[at]], choice.probabilities[at]))
    choice.option, choice.probability = choice.options[best], choice.probabilities[best]
    choice.parent_probability = shares[outcomes[best]]
