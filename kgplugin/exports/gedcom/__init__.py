"""GEDCOM 5.5.1 and 7. The steps: graphs, observations, a tree, GEDCOM structures, lines."""

from dataclasses import replace
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import BinaryIO

from kgplugin.errors import InputError
from kgplugin.exports.gedcom.structures import Structures
from kgplugin.exports.privacy.living import Privacy
from kgplugin.exports.selection import Selection
from kgplugin.exports.summary import Summary
from kgplugin.exports.trees import books_of, trees_of
from kgplugin.garbage_collection import without_collecting


@without_collecting()
def write_gedcom(selection: Selection, output: BinaryIO, seven: bool, include_living: bool) -> Summary:
    """The header counts the people, so their records wait in temporary files."""
    if not (books := books_of(selection)):
        raise InputError("there are no people to write as GEDCOM: load a book with the shape family, or export a table")
    structures, living = Structures(seven), 0
    with TemporaryFile() as people, TemporaryFile() as families:
        for tree, privacy in trees_of(selection):
            held = selection.people_of(tree)
            living += sum(map(privacy.withholds, held))
            written = structures.tree(held, tree.families, Privacy() if include_living else privacy)
            people.write(written[0])
            families.write(written[1])
        summary = replace(selection.summary(books), people=structures.people, families=structures.families)
        summary = replace(summary, living=living) if include_living else replace(summary, withheld=living)
        output.write(structures.header(f"Read from printed sources by a program: {summary}."))
        for file in (people, families):
            file.seek(0)
            copyfileobj(file, output)
    output.write(structures.trailer())
    return summary
