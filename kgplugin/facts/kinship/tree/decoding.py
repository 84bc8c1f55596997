"""Read the entries in order, twice, and give each its likeliest place."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import repeat
from math import exp
from typing import NamedTuple

from kgplugin.facts.comparison.descent import may_be_parent
from kgplugin.facts.kinship.ties import Kind
from kgplugin.facts.kinship.tree.candidates import Candidates, steps_between
from kgplugin.facts.kinship.tree.choice import Choice
from kgplugin.facts.kinship.tree.cited_lineages import cite_lineages
from kgplugin.facts.kinship.tree.entries import HEAD, IN_PROSE, Entry
from kgplugin.facts.kinship.tree.features import Features, band
from kgplugin.facts.kinship.tree.forest import CHILD, ROOT, SAME, SIBLING, Forest, Option, Person
from kgplugin.facts.kinship.tree.weights import Table, Weights, habits_of

EASY, PLAIN = 0.85, 0.98
"""The probability at which a choice shows the book's habits, and that at which it is not weighed again."""
SOON = 12
"""Years from one child to the next."""


class Answer(NamedTuple):
    """A user's word on an entry: whether it is the other, or the other's child."""

    kind: Kind
    other: Entry
    is_yes: bool


Answers = dict[Entry, list[Answer]]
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
        choices = self._read(table, {} if teacher else plain, self._answers, placed, teacher)
        for entry, answers in self._answers.items():
            for parent in (other for kind, other, is_yes in answers if is_yes and kind == "parent"):
                _confirm(entry, parent, choices, self.forest)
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
            if choice and answers and all(_agrees(option, answer, forest) for answer in answers):
                choice = Choice(entry, [option], [1.0], is_decided=True)
            elif answers or (entry.before in moved and not _is_vouched(entry)):
                choice = None
            if not choice:
                options = _allowed(entry, candidates.options(entry), answers, forest)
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


def _confirm(child: Entry, parent: Entry, choices: Sequence[Choice], forest: Forest) -> None:
    """A yes also settles the ties that lead from the child to the very mention of the parent that the user saw."""
    if forest.person[child].parent is not forest.person[parent]:
        return
    passed, choice = [], choices[child.index]
    while choice.option.kind != CHILD and choice.option.target:
        passed.append(choice := choices[choice.option.target.index])
    for elder in passed:
        elder.parent_probability = 1
    ends = {parent.index, choice.option.target.index if choice.option.target else parent.index}
    while len(ends) > 1 and (choice := choices[max(ends)]).option.kind == SAME and choice.option.target:
        choice.probability = choice.parent_probability = 1
        ends = {min(ends), choice.option.target.index}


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


def _allowed(entry: Entry, options: list[Option], answers: list[Answer], forest: Forest) -> list[Option]:
    """The options that agree with what a user has said, the later answer first."""
    for kind, other, is_yes in answers:
        if person := forest.person.get(other):
            told = Option(SAME if kind == "same" else CHILD, other)
            agreeing = [option for option in options if _gives(option, kind, person, forest)]
            if is_yes:
                options = agreeing if kind == "same" or any(o.kind != SAME for o in agreeing) else [*agreeing, told]
                options = options or [told]
            else:
                options = [option for option in options if option not in agreeing] or [Option(ROOT)]
    return options


def _agrees(option: Option, answer: Answer, forest: Forest) -> bool:
    person = forest.person.get(answer.other)
    return person is not None and _gives(option, answer.kind, person, forest) == answer.is_yes


def _gives(option: Option, kind: Kind, person: Person, forest: Forest) -> bool:
    if kind == "parent":
        return forest.parent_by(option) is person
    return option.kind == SAME and option.target is not None and forest.person[option.target] is person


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
