"""What entries cite of one another. An entry whose name or lineage was misread is known by its children's."""

from collections import Counter
from collections.abc import Sequence

from kgplugin.facts.comparison.names import Words
from kgplugin.facts.kinship.tree.choice import Choice
from kgplugin.facts.kinship.tree.entries import IN_PROSE, Entry
from kgplugin.facts.kinship.tree.features import READING
from kgplugin.facts.kinship.tree.forest import SIBLING, Forest
from kgplugin.facts.kinship.tree.weights import name_of
from kgplugin.facts.kinship.tree.words import fits, known_first_names


def cite_lineages(choices: Sequence[Choice], forest: Forest) -> None:
    """Tell each parent, and the first child of each list, the line that the children's entries give."""
    ways = Counter(feature for choice in choices for feature in choice.chosen_features() if name_of(feature) == READING)
    way = max(ways, key=ways.__getitem__, default="=up from the parent").partition("=")[2]
    eldest: dict[Entry, Entry] = {}
    for choice in choices:
        entry, (kind, target) = choice.entry, choice.option
        eldest[entry] = eldest[target] if target and kind == SIBLING else entry
        if entry.origin == IN_PROSE or not entry.stands_alone or not (line := _line(entry, way, forest)):
            continue
        person = forest.person[entry]
        entry.cited_line = line
        if person.entries[0] is not entry and choice.probability > 0.5:
            first = eldest[person.entries[0]]
            first.cited_line = max(first.cited_line, line, key=len)
        if not person.parent or choice.parent_probability < 0.5:
            continue
        for parent in person.parent.entries:
            if not parent.words or parent.words[0] not in known_first_names():
                parent.cited_name = parent.cited_name or line[0]
            if not person.parent.parent:
                parent.cited_line = parent.cited_line or line[1:]


def _line(entry: Entry, way: str, forest: Forest) -> Words:
    """Its ancestors, from the parent up. Of two parents, the one who is of the family."""
    parent = forest.person[entry].parent
    spouses = [words[0] for words in parent.spouses] if parent and len(entry.parents) > 1 else []
    named = [words[0] for words in entry.parents if not any(fits(words[0], spouse) for spouse in spouses)][:1]
    names, skipped = entry.readings.get(way, ((), 0))
    return (*named, *names) if skipped == len(named) == 1 else names if names and not skipped else (*named,)
