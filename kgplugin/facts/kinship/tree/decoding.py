"""Read the entries in order, twice, and give each its likeliest place.

The first pass is on the book as it was read. Corrections and answers count only in the second, so one that agrees with
the tree changes nothing else.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from kgplugin.differences import differing
from kgplugin.facts.kinship.tree.answers import Answers, confirmed, with_implied
from kgplugin.facts.kinship.tree.candidates import keys_of
from kgplugin.facts.kinship.tree.choice import Choice
from kgplugin.facts.kinship.tree.cited_lineages import cite_lineages
from kgplugin.facts.kinship.tree.entries import HEAD, IN_PROSE, Entry
from kgplugin.facts.kinship.tree.features import band
from kgplugin.facts.kinship.tree.finding import Changes
from kgplugin.facts.kinship.tree.forest import ROOT, Forest
from kgplugin.facts.kinship.tree.placing import Placing
from kgplugin.facts.kinship.tree.weighing import PLAIN, Teacher, Weighing
from kgplugin.facts.kinship.tree.weights import Weights, habits_of

EASY = 0.85
"""The probability at which a choice shows the book's habits."""


class Decoder:
    """Made by the first pass."""

    def __init__(self, entries: Sequence[Entry], weights: Weights, teacher: Teacher | None = None) -> None:
        for entry in entries:
            entry.cited_name, entry.cited_line = "", ()
        uses = Counter(value for entry in entries for slot, value in entry.opening.label_numbers if slot != "roman")
        surnames = Counter(entry.words[-1] for entry in entries if len(entry.words) > 1 and len(entry.words[-1]) > 2)
        weighing = Weighing(weights.features, uses, max(surnames, key=surnames.__getitem__, default=""), teacher)
        self._first = Placing(entries, weighing)
        first = [*self._first.choices.values()]
        easy = (choice for choice in first if choice.features and choice.probability >= EASY)
        self.habits = habits_of(
            (sort, features, option == choice.option)
            for choice in easy
            for sort, features, option in zip(choice.sorts(), choice.features, choice.options, strict=True)
        )
        cite_lineages(first, Forest(self._first.places))
        _forget_features(first)
        heads = [choice.option.kind != ROOT for choice in first if choice.entry.origin == HEAD]
        placed = f"heads placed={band((sum(heads) + 1) / (len(heads) + 2), (0.1, 0.3, 0.5, 0.7, 0.85))}"
        plain = {
            choice.entry: choice
            for choice in first
            if choice.probability >= PLAIN and (choice.option.target or choice.entry.origin == IN_PROSE) and not teacher
        }
        self._weighing = replace(
            weighing, table=weights.with_habits(self.habits), placed=placed, plain=plain, moved=set()
        )
        self._second: Placing | None = None
        self._confirmed: dict[Entry, Choice] = {}

    @property
    def placing(self) -> Placing:
        assert self._second
        return self._second

    def choice_of(self, entry: Entry) -> Choice:
        return self._confirmed.get(entry) or self.placing.choices[entry]

    def decode(self, entries: Sequence[Entry], answers: Answers, corrected: set[Entry], changes: Changes) -> set[Entry]:
        """Make the second pass, or bring it up to date. Give the entries whose choices may have changed.

        `corrected` are the entries that are not as they were read, and `changes` are those since the last pass.
        """
        weighing, unsettled = self._weighing, {*self._unsettled_by(corrected)}
        gone = {entry for entry in corrected if not entry.is_among(entries)}
        told = {
            entry: [answer for answer in said if answer.other not in gone]
            for entry, said in with_implied(answers, self._first.choices, Forest(self._first.places)).items()
        }
        due = (unsettled ^ weighing.unsettled) | differing(told, weighing.told)
        weighing.unsettled, weighing.told = unsettled, told
        if self._second:
            touched = self._second.update(entries, changes, due)
        else:
            self._second, touched = Placing(entries, weighing), {*entries}
        _forget_features(self._second.choices[entry] for entry in touched)
        before, self._confirmed = self._confirmed, confirmed(answers, self._second.choices, Forest(self._second.places))
        return touched | (differing(before, self._confirmed) - changes.gone)

    def _unsettled_by(self, corrected: set[Entry]) -> Iterable[Entry]:
        """The entries whose first choices rested on these, or would have looked at them as they are now."""
        first = self._first
        for entry in corrected:
            yield entry
            yield from first.lookers_at(entry)
            gained = {*keys_of(entry, None, first.weighing.uses)}.difference(first.keys_of(entry))
            yield from first.lookers_under(gained, entry)


def _forget_features(choices: Iterable[Choice]) -> None:
    """They are most of the memory of a pass."""
    for choice in choices:
        choice.features = []
