"""What a family book means beyond its fields: who is the same person, whose child each is, surnames and sexes."""

from kgplugin.facts.kinship.families import relate
from kgplugin.facts.kinship.naming_habits import NamingHabits
from kgplugin.facts.kinship.ties import Decision, Doubt, Guesses, Ruling, offset_of
from kgplugin.facts.kinship.tree.assembling import Assembler, Tree

__all__ = ["Assembler", "Decision", "Doubt", "Guesses", "NamingHabits", "Ruling", "Tree", "offset_of", "relate"]
