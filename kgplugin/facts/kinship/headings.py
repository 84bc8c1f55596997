"""Surnames that head a list, and are no people."""

import re
from collections.abc import Sequence

from kgplugin.facts.kinship.naming_habits import NamingHabits
from kgplugin.facts.kinship.people import RECORD, SURNAME, Mention
from kgplugin.facts.names import word_key
from kgplugin.languages import listed


def headings_in(mentions: Sequence[Mention], counted: NamingHabits, habits: NamingHabits) -> set[Mention]:
    """The records that are only a surname over a list, as in town records.

    One is known by entries that cite it or name parents of their own. In a book with several, so are all that look
    like them.
    """
    records = (mention for mention in mentions if mention.role == RECORD and mention.field and not mention.under)
    bare = [record for record in records if len(record.thing.values) == 1 and not record.thing.links]
    shown = {name for name in bare if _is_cited(name) or (_is_one_surname(name) and _entries_name_parents(name))}
    counted.count_headings(len(shown))
    if not habits.has_headings:
        return shown
    return shown | {heading for heading in bare if _is_one_surname(heading) and not heading.listed}


def _is_cited(heading: Mention) -> bool:
    cited = (child.thing.first(SURNAME) for child in heading.children)
    return any(name and name.field and heading.field and name.field.start == heading.field.start for name in cited)


def _is_one_surname(mention: Mention) -> bool:
    return all(word_key(word) in listed("names", "particles") for word in first_spelling(mention).split()[:-1])


def first_spelling(heading: Mention) -> str:
    """Of "LARNED or LEARNED" or "RICE (Ryce)"."""
    return re.split(r" (?:or|of|ou) |[(,\[]", heading.printed)[0].strip(" .") or heading.printed


def _entries_name_parents(heading: Mention) -> bool:
    return 2 * sum(len(child.parents) == 2 for child in heading.children) > len(heading.children)
