"""A descendant report in Register style, as one HTML file. The steps: a tree, numbered entries, sentences, a page."""

from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import jinja2

from kgplugin import __version__
from kgplugin.errors import InputError
from kgplugin.exports.privacy.living import Privacy
from kgplugin.exports.report.numbering import Numbering
from kgplugin.exports.report.prose import Writer, tidied
from kgplugin.exports.selection import Selection
from kgplugin.exports.summary import Summary
from kgplugin.exports.trees import books_of, trees_of
from kgplugin.garbage_collection import without_collecting
from kgplugin.kin.terms import ordinal
from kgplugin.kin.tree import Tree
from kgplugin.kin.wording import years_of
from kgplugin.plurals import counted


@without_collecting()
def write_report(selection: Selection, output: BinaryIO, include_living: bool) -> Summary:
    for tree, privacy in trees_of(selection):
        if tree.has(selection.founder):
            return _write(selection, tree, privacy, output, include_living)
    raise InputError("this person is in none of the records that were chosen: check their record, or take all")


def _write(selection: Selection, tree: Tree, privacy: Privacy, output: BinaryIO, include_living: bool) -> Summary:
    founder, hidden = tree.person(selection.founder), Privacy() if include_living else privacy
    if hidden.withholds(founder):
        raise InputError(f"{founder.name} may be alive: include the living, or give the book's year with `load --year`")
    numbering = Numbering(founder, hidden, selection.generations)
    writer = Writer(numbering, hidden)
    sketches = [*map(writer.sketch, numbering.numbers)]
    summary = replace(
        selection.summary(books_of(selection)),
        people=len(writer.index),
        families=writer.families,
        withheld=len(writer.withheld.union(filter(hidden.withholds, selection.people_of(tree)))),
        living=sum(map(privacy.withholds, writer.index)),
    )
    line = writer.index.keys() & numbering.generation.keys()
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters["tidied"] = tidied
    page = templates.get_template("report.html").render(
        founder=founder,
        sketches=sketches,
        descendants=len(line) - 1,
        depth=max(numbering.generation[person] for person in line),
        sources=writer.sources,
        surnames=writer.surnames(),
        summary=summary,
        only_checked=selection.only_checked,
        version=__version__,
        ordinal=ordinal,
        counted=counted,
        years_of=years_of,
    )
    output.write(page.encode())
    return summary
