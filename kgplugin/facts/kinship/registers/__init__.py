"""Family reconstitution: the entries of one couple in a parish or town register become one family.

A register gives one event an entry, and names the parents anew each time. So:

1. `entries` notes each sighting of a couple or of a lone parent.
2. `couples` sorts the sightings into families. One joins a family only if it fits no other.
3. `lives` joins the entries of one child.

What fits more than one way is left apart, and comes back as a doubt.
"""

from kgplugin.facts.kinship.registers.reconstitution import reconstitute

__all__ = ["reconstitute"]
