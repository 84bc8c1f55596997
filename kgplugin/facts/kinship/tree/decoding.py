"""Read the entries in order, twice, and give each its likeliest place."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import repeat
from math import exp

from kgplugin.facts.comparison.descent import may_be_parent
from kgplugin.facts.kinship.tree.answers import Answers, agrees, allowed, confirm, with_implied
from kgplugin.facts.kinship.tree.candidates import Candidates, steps_between
from kgplugin.facts.kinship.tree.choice import Choice
from kgplugin.facts.kinship.tree.cited_lineages import cite_lineages
from kgplugin.facts.kinship.tree.entries import HEAD, IN_PROSE, Entry
from kgplugin.facts.kinship.tree.features import Features, band
from kgplugin.facts.kinship.tree.forest import CHILD, ROOT, SIBLING, Forest, Option, Person
from kgplugin.facts.kinship.tree.weights import Table, Weights, habits_of

EASY, PLAIN = 0.85, 0.98
"""The probability at which a choice shows the book's habits, and that at which it is not weighed again."""
SOON = 12
"""Years from one child to the next."""


Teacher = Callable[[Choice, Forest], None]
"""Sees each choice before it is made, and may change its probabilities. For fitting."""


class Decoder:
    def __init__(self, entries: Sequence[Entry], weights: Weights, answers: Answers) -> None:
        self._entries, self._weights, self._answers = entries, weights, answers
        self._uses = Counter(
            value for entry in entries for slot, value in entry.opening.label_numbers if slot != "roman"
        )
        surnames = Counter(entry.words[-1] for entry in entries if len(entry.words) > 1 and len(entry.words[-1]) > 2)
        self._surname = max(surnames, key=surnames.__getitem__, default="")
        self.habits: Table = {}
        self.forest = Forest()

    def choices(self, teacher: Teacher | None = None) -> list[Choice]:
        """Answers count only in the second reading, so that one which agrees with the tree changes nothing else."""
        for entry in self._entries:
            entry.cited_name, entry.cited_line = "", ()
        first = self._read(self._weights.features, {}, {}, "", teacher)
        easy = (choice for choice in first if choice.features and choice.probability >= EASY)
        self.habits = habits_of(
            (sort, features, option == choice.option)
            for choice in easy
            for sort, features, option in zip(choice.sorts(), choice.features, choice.options, strict=True)
        )
        cite_lineages(first, self.forest)
        heads = [choice.option.kind != ROOT for choice in first if choice.entry.origin == HEAD]
        placed = f"heads placed={band((sum(heads) + 1) / (len(heads) + 2), (0.1, 0.3, 0.5, 0.7, 0.85))}"
        plain = {
            choice.entry: choice
            for choice in first
            if choice.probability >= PLAIN and (choice.option.target or choice.entry.origin == IN_PROSE)
        }
        table = self._weights.with_habits(self.habits)
        told = with_implied(self._answers, first, self.forest)
        choices = self._read(table, {} if teacher else plain, told, placed, teacher)
        confirm(self._answers, choices, self.forest)
        return choices

    def _read(
        self, table: Table, plain: dict[Entry, Choice], told: Answers, placed: str, teacher: Teacher | None
    ) -> list[Choice]:
        forest = self.forest = Forest()
        candidates = Candidates(self._entries, forest, self._uses)
        features, choices, moved = Features(forest, self._uses, self._surname), [], set[Entry | None]()
        for entry in self._entries:
            answers, choice = told.get(entry, []), plain.get(entry) or _obvious(entry, forest)
            option = choice.options[choice.probabilities.index(max(choice.probabilities))] if choice else Option(ROOT)
            if choice and answers and all(agrees(option, answer, forest) for answer in answers):
                choice = Choice(entry, [option], [1.0], is_decided=True)
            elif answers or (entry.before in moved and not _is_vouched(entry)):
                choice = None
            if not choice:
                options = allowed(candidates.options(entry), answers, forest)
                choice = Choice(entry, options, [], features.of(entry, options))
                if placed and options[0].kind == ROOT:
                    choice.features[0].append(placed)
                choice.probabilities = _probabilities(choice, table)
                choice.is_decided = any(answer.is_yes for answer in answers)
                if teacher:
                    teacher(choice, forest)
            _decide(choice, forest)
            if answers and forest.parent_by(choice.option) is not forest.person.get(entry.under or entry):
                moved.add(entry)
            forest.place(entry, choice.option)
            candidates.file(entry)
            choices.append(choice)
        return choices


def _is_vouched(entry: Entry) -> bool:
    """Whether a label or a correction says what it is listed under."""
    return entry.is_detached or (entry.is_settled and bool(entry.under) and entry.record.parent_confidence >= 1)


def _obvious(entry: Entry, forest: Forest) -> Choice | None:
    """Most entries are the next in a list, by their number and by the reader, and are not worth weighing."""
    before, under = entry.before, entry.under
    if _is_vouched(entry):
        option = Option(CHILD, under) if under in forest.person else Option(ROOT)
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
