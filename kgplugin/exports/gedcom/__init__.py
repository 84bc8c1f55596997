"""GEDCOM 5.5.1 and 7. The steps: graphs, observations, a tree, GEDCOM structures, lines."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import BinaryIO

from kgplugin.collecting import without_collecting
from kgplugin.errors import InputError
from kgplugin.exports.gedcom.lines import written
from kgplugin.exports.gedcom.living import Privacy
from kgplugin.exports.gedcom.structures import Structures
from kgplugin.exports.selection import Selection
from kgplugin.exports.summary import Summary
from kgplugin.kin.observations import Observation, Observer, has_people
from kgplugin.kin.statements import Statements
from kgplugin.kin.tree import Tree


@without_collecting()
def write_gedcom(selection: Selection, output: BinaryIO, seven: bool, include_living: bool) -> Summary:
    chosen, tree, privacy = tree_and_privacy(selection)
    held = selection.people_of(tree)
    structures = Structures(held, tree.families, Privacy() if include_living else privacy, seven)
    people, families = len(structures.people), len(structures.families)
    summary = replace(chosen.summary(), people=people, families=families, withheld=len(held) - people)
    summary = replace(summary, living=sum(map(privacy.withholds, structures.people)))
    output.write("\ufeff".encode() * seven)
    for record in structures.records(f"Read from printed sources by a program: {summary}."):
        output.write("".join(written(record, seven)).encode())
    return summary


@without_collecting()
def tree_and_privacy(selection: Selection) -> tuple[Selection, Tree, Privacy]:
    """What is taken, its tree, and who in that may be alive. A branch is judged as it is in a whole export."""
    if not (books := _books(selection.with_linked_books())):
        raise InputError("there are no people to write as GEDCOM: load a book with the shape family, or export a table")
    chosen, links = Selection(selection.kg, books, selection.only_checked), selection.reconstructions
    tree = Tree(_observations(chosen), links)
    return chosen if selection.branch is None else selection, tree, _privacy(chosen, tree, links)


@without_collecting()
def count_living(selection: Selection, with_links: bool) -> int:
    """How many people who may be alive the graphs hold. A graph of links describes its people too."""
    books, links = _books(selection), selection.reconstructions
    described = with_links and selection.links in selection.entries and not selection.only_checked
    whole = described and selection.branch is None
    known, count = _books(Selection(selection.kg, None, False) if whole else selection.with_linked_books()), 0
    for together in [known] if links and known else ([book] for book in known):
        chosen = Selection(selection.kg, together, selection.only_checked)
        tree = Tree(_observations(chosen), links)
        for person in filter(_privacy(chosen, tree, links).withholds, tree.people):
            count += any(
                selection.holds(seen.iri) and (seen.book.graph in books or seen.iri in links)
                for seen in person.observations
            )
    return count


def _books(selection: Selection) -> list[str]:
    return [entry.graph for entry in selection.documents if has_people(selection.kg.shape(entry.graph))]


def _privacy(chosen: Selection, tree: Tree, links: Mapping[str, str]) -> Privacy:
    """An unchecked date is reason enough to withhold someone."""
    if chosen.only_checked:
        tree = Tree(_observations(Selection(chosen.kg, _books(chosen), False)), links)
    return Privacy(tree)


def _observations(selection: Selection) -> Iterator[Observation]:
    kg = selection.kg
    for entry in selection.documents:
        document, shape = kg.document(entry.graph), kg.shape(entry.graph)
        yield from Observer(
            entry, document, shape, Statements(selection.nquads(entry)), selection.records(entry)
        ).people()
