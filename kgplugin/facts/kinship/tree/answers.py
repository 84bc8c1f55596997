"""What a user's yes or no rules out, and what else it settles."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from kgplugin.facts.kinship.ties import Kind
from kgplugin.facts.kinship.tree.choice import Choice
from kgplugin.facts.kinship.tree.entries import START, Entry
from kgplugin.facts.kinship.tree.forest import CHILD, ROOT, SAME, Forest, Option
from kgplugin.records import SURE

PLAUSIBLE = 0.01
"""The probability from which two namesakes are one, once a child of the one is said to be the other's."""


class Answer(NamedTuple):
    """A user's word on an entry: whether it is the other, or the other's child."""

    kind: Kind
    other: Entry
    is_yes: bool


Answers = dict[Entry, list[Answer]]


def agrees(option: Option, answer: Answer, forest: Forest) -> bool:
    person = forest.find(answer.other)
    if answer.kind == "parent":
        gives = forest.parent_by(option) is person
    else:
        gives = option.kind == SAME and option.target is not None and forest.person[option.target] is person
    return person is not None and gives == answer.is_yes


def allowed(options: list[Option], answers: list[Answer], forest: Forest) -> list[Option]:
    """The options that agree with what a user has said, the later answer first."""
    for answer in (answer for answer in answers if forest.find(answer.other)):
        options = [option for option in options if agrees(option, answer, forest)]
        if answer.is_yes and answer.kind == "parent" and all(option.kind == SAME for option in options):
            options.append(Option(CHILD, answer.other))
        options = options or [Option(SAME, answer.other) if answer.is_yes else Option(ROOT)]
    return options


def _above(child: Entry, choices: Mapping[Entry, Choice]) -> list[Choice]:
    """The child's choice, and those of the entries that it follows, up to the one that names a parent or none."""
    passed = [choices[child]]
    while passed[-1].option.kind != CHILD and (target := passed[-1].option.target):
        passed.append(choices[target])
    return passed


def _between(one: Entry, other: Entry, choices: Mapping[Entry, Choice]) -> Iterator[Choice]:
    """The choices that make two mentions one person."""
    ends = {one, other}
    while len(ends) > 1 and (choice := choices[max(ends, key=START)]).option.kind == SAME and choice.option.target:
        yield choice
        ends = {min(ends, key=START), choice.option.target}


def with_implied(answers: Answers, choices: Mapping[Entry, Choice], forest: Forest) -> Answers:
    """An answer on a child may be one on its parent, who in prose is named many times and not always surely."""
    implied: Answers = defaultdict(list)
    for child, (kind, other, is_yes) in ((child, answer) for child, told in answers.items() for answer in told):
        if kind != "parent" or child not in choices or other not in choices:
            continue
        if not (named := _above(child, choices)[-1].option.target):
            continue
        parent, opening = forest.person[named], choices[forest.person[named].entries[0]]
        if parent is forest.person[other]:
            weakest = min(_between(named, other, choices), key=lambda choice: choice.probability, default=None)
            if not is_yes and weakest and weakest.option.target and weakest.probability < SURE:
                implied[weakest.entry].append(Answer("same", weakest.option.target, False))
        elif is_yes and not parent.parent:
            same, options = Answer("same", other, True), zip(opening.options, opening.probabilities, strict=True)
            if any(probability >= PLAUSIBLE and agrees(option, same, forest) for option, probability in options):
                implied[opening.entry].append(same)
    return {entry: [*implied[entry], *answers.get(entry, ())] for entry in {*answers, *implied}}


def confirmed(answers: Answers, choices: Mapping[Entry, Choice], forest: Forest) -> dict[Entry, Choice]:
    """A yes settles the ties that lead from a child to the very mention of the parent that the user saw."""
    settled: dict[Entry, Choice] = {}
    for child, (kind, other, is_yes) in ((child, answer) for child, told in answers.items() for answer in told):
        if kind == "parent" and is_yes and forest.person[child].parent is forest.person[other]:
            for elder in (passed := _above(child, choices)):
                settled[elder.entry] = replace(settled.get(elder.entry, elder), parent_probability=1)
            for choice in _between(passed[-1].option.target or other, other, choices):
                settled[choice.entry] = replace(choice, probability=1, parent_probability=1)
    return settled
