"""The parameters of a query that are looked up in the search index, so that a name need not be typed as printed.

The comment that declares one says which variable gets what is found:

    # param ancestorName: the ancestor's name, which finds ?ancestor
    # param words: words of an entry, which find every ?entry

A name stands for the things whose name is closest to it, and words for all that have them.
"""

from collections.abc import Sequence

import pyoxigraph as ox

from kgplugin.search.words import words_of
from kgplugin.store.backends.backend import Graphs
from kgplugin.store.querying.binding import Bindings, Value, term_of, written
from kgplugin.store.querying.named_queries import PLACES, Lookup
from kgplugin.store.searching.finder import Finder

NOTHING = ox.NamedNode("urn:kgplugin:nothing")
"""Bound where nothing is found, since not every server takes an empty VALUES."""


def looked_up(
    finder: Finder, sparql: str, bind: Bindings, lookups: list[Lookup], graphs: Graphs
) -> tuple[str, Bindings]:
    """The query and its values, with what was found in place of what was typed."""
    values, places = dict(bind), finder.places() if PLACES in sparql else {}
    for parameter, variable, is_name in lookups:
        texts = _texts(values.pop(parameter))
        if variable == "place":
            places = {name: units for name, units in places.items() if any(_is_in(name, units, text) for text in texts)}
            continue
        kind = "entry" if variable == "entry" else "person"
        iris = [hit.iri for text in texts for hit in finder.named(text, kind, graphs, closest=is_name)]
        if variable in values:
            iris = sorted({*iris} & {*_texts(values[variable])})
        values[variable] = [ox.NamedNode(iri) for iri in iris] or [NOTHING]
    rows = [
        f"({written(ox.Literal(name))} {written(ox.Literal(', '.join(units)))})" for name, units in places.items()
    ] or ['("" "")']
    return sparql.replace(PLACES, f"VALUES (?place ?standard) {{ {' '.join(rows)} }}"), values


def _is_in(printed: str, units: Sequence[str], sought: str) -> bool:
    """Whether each part of what is sought, between its commas, is part of the printed name or one of its units."""
    name, containing = " ".join(words_of(printed)), [words_of(unit) for unit in units]
    return all(" ".join(words) in name or words in containing for words in map(words_of, sought.split(",")))


def _texts(values: Value | list[Value]) -> list[str]:
    return [term_of(value).value for value in (values if isinstance(values, list) else [values])]
