"""The family trees of what is exported, and who in each may be alive. GEDCOM and the report are written from these.

Books that links join make one tree. Any other book is a tree by itself, so only one is in memory at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain

from kgplugin.exports.privacy.living import Privacy
from kgplugin.exports.selection import Selection, read_ahead
from kgplugin.facts import document_of
from kgplugin.garbage_collection import without_collecting
from kgplugin.kin.observations import Observation, Observer
from kgplugin.kin.statements import Statements
from kgplugin.kin.tree import Tree
from kgplugin.store import Entry


def books_of(selection: Selection) -> list[Entry]:
    return [entry for entry in selection.documents if entry.graph in selection.of_people]


def trees_of(selection: Selection) -> Iterator[tuple[Tree, Privacy]]:
    """Each lasts until the next is asked for. A branch comes in its whole tree, to be judged as in a whole export."""
    groups, links = _linked_books(selection), selection.reconstructions
    with closing(read_ahead(selection.triples, [*chain(*groups)])) as graphs:
        for books in groups:
            tree = Tree(chain(*(_people(selection, entry, next(graphs)) for entry in books)), links)
            dated = tree
            if selection.only_checked:  # an unchecked date is reason enough to withhold someone
                whole = Selection(selection.kg, [entry.graph for entry in books], False)
                dated = Tree(chain(*(_people(whole, entry, whole.triples(entry)) for entry in books)), links)
            yield tree, Privacy(dated)
            tree.dissolve()
            dated.dissolve()


@without_collecting()
def count_living(selection: Selection, with_links: bool) -> int:
    """How many people who may be alive the graphs hold. A graph of links describes its people too."""
    books, links = {entry.graph for entry in books_of(selection)}, selection.reconstructions
    described = with_links and selection.links in selection.entries and not selection.only_checked
    known = Selection(selection.kg, None, False) if described and selection.branch is None else selection
    return sum(
        any(seen.book.graph in books or seen.iri in links for seen in person.observations)
        for tree, privacy in trees_of(known)
        for person in filter(privacy.withholds, selection.people_of(tree))
    )


def _linked_books(selection: Selection) -> list[list[Entry]]:
    """The groups that have any book of the selection."""
    documents: dict[str, set[str | None]] = {}
    for observation, person in selection.reconstructions.items():
        documents.setdefault(person, set()).add(document_of(observation))
    joined: dict[str | None, frozenset[str | None]] = {}
    for sharing in set(map(frozenset, documents.values())):
        together = sharing.union(*(joined.get(document, ()) for document in sharing))
        joined |= dict.fromkeys(together, together)
    groups: dict[object, list[Entry]] = {}
    for entry in selection.chosen:
        if entry.graph in selection.of_people:
            groups.setdefault(joined.get(entry.document, entry.document), []).append(entry)
    taken = {entry.graph for entry in selection.documents}
    return [books for books in groups.values() if any(entry.graph in taken for entry in books)]


def _people(selection: Selection, entry: Entry, triples: Iterable[Sequence[str]]) -> list[Observation]:
    kg = selection.kg
    records = [stored for stored in kg.records(entry.graph) if stored.checked or not selection.only_checked]
    return Observer(entry, kg.document(entry.graph), kg.shape(entry.graph), Statements(triples), records).people()
