"""Keep the links between books true while the books change."""

from kgplugin.store.links.touched import has_people
from kgplugin.store.links.upkeep import (
    LINK_AGAIN,
    LINKER,
    current_links,
    links_are_outdated,
    with_links_revised,
)

__all__ = ["LINKER", "LINK_AGAIN", "current_links", "has_people", "links_are_outdated", "with_links_revised"]
