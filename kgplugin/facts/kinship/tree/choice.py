"""The options that one entry has, how likely each is, and the one that was taken."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from kgplugin.facts.kinship.tree.entries import Entry
from kgplugin.facts.kinship.tree.forest import ROOT, Option


@dataclass(slots=True)
class Choice:
    entry: Entry
    options: list[Option]
    probabilities: list[float]
    features: list[list[str]] = field(default_factory=list)
    option: Option = Option(ROOT)  # noqa: RUF009
    probability: float = 1.0
    """That of the option."""
    parent_probability: float = 1.0
    """That of all the options that give the same parent."""
    is_decided: bool = False
    """By a user's label, correction or answer."""
    looked_under: Sequence[Hashable] = ()
    """The keys under which the options were found."""

    def sorts(self) -> list[str]:
        return [f"{self.entry.origin} {option.kind}" for option in self.options]

    def chosen_features(self) -> list[str]:
        return self.features[self.options.index(self.option)] if self.features else []
