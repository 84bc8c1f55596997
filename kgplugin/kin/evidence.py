"""Where a book ties two people together, and the printed words around a value."""

import re
from typing import NamedTuple

from kgplugin.documents import clean
from kgplugin.facts.kinship.people import NAME
from kgplugin.kin.observations import Citation, Observation
from kgplugin.kin.tree import Person
from kgplugin.store.catalogue.texts import MASK

AROUND = 70
"""Characters of a record that are quoted on each side of the cited words."""


class Quotation(NamedTuple):
    before: str
    words: str
    after: str
    start: int
    end: int
    """Of all three, in the document."""

    def __str__(self) -> str:
        return self.before + self.words + self.after


def tie_between(person: Person, relative: Person) -> Citation | None:
    """The relative's name in a record that names both, or else the child's name in the parent's list."""
    listed = None
    for one, other in ((one, other) for one in person.observations for other in relative.observations):
        child = one if other.iri in one.parents else other if one.iri in other.parents else None
        if child or other.iri in one.spouses or one.iri in other.spouses:
            records = {cited.book.record_at(cited.start) for cited in _names(one)} - {None}
            for cited in _names(other):
                if cited.book.record_at(cited.start) in records:
                    return cited
            listed = listed or next(iter(_names(child or other)), None)
    return listed


def _names(observation: Observation) -> list[Citation]:
    names = [cited for fact in observation.facts.get(NAME, ()) for cited in fact.citations if not cited.inferred]
    return sorted(names or observation.entries, key=lambda cited: cited.start)


def quotation(cited: Citation, end: int | None = None) -> Quotation:
    """The cited words, or all from there to `end`, among whole words of their record or line."""
    text, start, end = cited.book.text, cited.start, end or cited.end
    if record := cited.book.record_at(start):
        first, last = record.start, max(end, record.end)
    else:  # as in the lead-in of a list
        first, last = text.rfind("\n", 0, start) + 1, end + len(text[end : end + 2 * AROUND].partition("\n")[0])
    before = text[max(first, start - AROUND) : start].rpartition(MASK)[2]
    after = text[end : min(last, end + AROUND)].partition(MASK)[0]
    if opens := start - len(before) > first:
        before = re.sub(r"^\S*\s+", "", before)
    if closes := end + len(after) < last:
        after = re.sub(r"\s+\S*$", "", after)
    return Quotation(
        "… " * opens + clean(before) + " " * before[-1:].isspace(),
        re.sub(f"{MASK}+", " … ", clean(text[start:end])),
        " " * after[:1].isspace() + clean(after) + " …" * closes,
        start - len(before),
        end + len(after),
    )
