"""Research in a store's families: how two people are related, charts, and who married in."""

from kgplugin.kin.charts import Row, ancestors, descendants, married_in, person, siblings
from kgplugin.kin.relationships import Relationship, Step, relationships
from kgplugin.kin.tree import Family, Person

__all__ = [
    "Family",
    "Person",
    "Relationship",
    "Row",
    "Step",
    "ancestors",
    "descendants",
    "married_in",
    "person",
    "relationships",
    "siblings",
]
