"""A descendant report in Register style, as one HTML file. The steps: a tree, numbered entries, sentences, a page."""

from pathlib import Path
from typing import BinaryIO

import jinja2

from kgplugin import __version__
from kgplugin.errors import InputError
from kgplugin.exports.gedcom import tree_and_privacy
from kgplugin.exports.gedcom.living import Privacy
from kgplugin.exports.report.numbering import Numbering
from kgplugin.exports.report.prose import Writer, tidied
from kgplugin.exports.selection import Selection
from kgplugin.exports.summary import Summary
from kgplugin.kin.terms import ordinal
from kgplugin.kin.wording import years_of
from kgplugin.plurals import counted


def write_report(selection: Selection, output: BinaryIO, include_living: bool) -> Summary:
    chosen, tree, privacy = tree_and_privacy(selection)
    if not (selection.founder and tree.has(selection.founder)):
        raise InputError("this person is in none of the records that were chosen: check their record, or take all")
    founder, hidden = tree.person(selection.founder), Privacy() if include_living else privacy
    if hidden.withholds(founder):
        raise InputError(f"{founder.name} may be alive: include the living, or give the book's year with `load --year`")
    numbering = Numbering(founder, hidden, selection.generations)
    writer = Writer(numbering, hidden)
    sketches = [*map(writer.sketch, numbering.numbers)]
    summary = Summary(
        chosen.summary().records,
        chosen.summary().unchecked,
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
