"""Turtle text as an rdflib graph."""

from collections import deque
from typing import TYPE_CHECKING
from urllib.parse import quote

import pyoxigraph as ox

if TYPE_CHECKING:
    from rdflib import Graph

LONGEST = 5_000_000
"""Characters of Turtle."""


def default_iri(name: str) -> str:
    """The IRI of a shape that gives itself none, and the base of its relative IRIs."""
    return f"https://w3id.org/kgplugin/shapes/{quote(name, safe='')}"


def graph_of_turtle(turtle: str, name: str) -> "Graph":
    from rdflib import Graph

    if len(turtle) > LONGEST:
        raise ValueError(f"longer than the limit of {LONGEST:,} characters")
    try:
        # rdflib's parser lets bad IRIs through, and has no message for a file that stops short.
        deque(ox.parse(turtle, ox.RdfFormat.TURTLE, base_iri=default_iri(name)), maxlen=0)
        return Graph(bind_namespaces="core").parse(data=turtle + "\n", format="turtle", publicID=default_iri(name))
    except SyntaxError as error:
        raise ValueError(f"not valid Turtle: {' '.join(str(error.msg or error).split())[:300]}") from error
