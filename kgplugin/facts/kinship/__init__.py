"""What a family book means beyond its fields: who is the same person, whose child each is, surnames and sexes."""

from kgplugin.facts.kinship.families import relate
from kgplugin.facts.kinship.ties import Decision, Doubt, Guesses, Ruling
from kgplugin.facts.kinship.tree.assembling import tree_of

__all__ = ["Decision", "Doubt", "Guesses", "Ruling", "relate", "tree_of"]
