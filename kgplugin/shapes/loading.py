"""Find a shape by name or file, and read it."""

import hashlib
from collections import deque
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import pyoxigraph as ox

from kgplugin.documents import read_text
from kgplugin.errors import InputError
from kgplugin.resources import ONTOLOGIES
from kgplugin.shapes.form import Blank
from kgplugin.shapes.shape import Shape, folded

if TYPE_CHECKING:
    from rdflib import Graph

    from kgplugin.shapes.shacl import Shacl

LONGEST = 5_000_000
"""Characters of Turtle."""
READERS = ("lists", "lines")


def bundled_shapes() -> list[str]:
    return sorted(path.stem for path in ONTOLOGIES.glob("*.ttl") if path.stem != "kg")


def load_shape(shape: str | Path | Shape) -> Shape:
    """A bundled shape by name, or a Turtle file. `FILE#Name` picks the node shape that records have."""
    if isinstance(shape, Shape):
        return shape
    if shape in bundled_shapes():
        return parse_shape((ONTOLOGIES / f"{shape}.ttl").read_text("utf-8"), str(shape))
    path, root = Path(shape), None
    if "#" in path.name and not path.exists():
        file, _, root = path.name.rpartition("#")
        path = path.parent / file
    if not path.exists() and not path.suffix:
        raise InputError(f"{shape}: no such shape: give a SHACL file, or one of {', '.join(bundled_shapes())}")
    return parse_shape(read_text(path), f"{path.stem}-{root}" if root else path.stem, root, str(path))


@lru_cache(maxsize=32)
def parse_shape(turtle: str, name: str, root: str | None = None, file: str | None = None) -> Shape:
    """The shape in SHACL text. Messages name `file`, if there is one."""
    from kgplugin.shapes.shacl import Shacl

    where = file or f"shape {name}"
    try:
        shacl = Shacl(graph_of_turtle(turtle, name))
        if root:
            turtle = _rooted(shacl, root).serialize()
            shacl = Shacl(graph_of_turtle(turtle, name))
        return _shape(shacl, turtle, name)
    except RecursionError as error:
        raise InputError(f"{where}: nested too deeply") from error
    except ValueError as error:
        raise InputError(f"{where}: {error}") from error


def own_iri(name: str) -> str:
    """The IRI of a shape that gives itself none, and the base of its relative IRIs."""
    return f"https://w3id.org/kgplugin/shapes/{quote(name, safe='')}"


def graph_of_turtle(turtle: str, name: str) -> "Graph":
    from rdflib import Graph

    if len(turtle) > LONGEST:
        raise ValueError(f"longer than the limit of {LONGEST:,} characters")
    try:
        # rdflib's parser lets bad IRIs through, and has no message for a file that stops short.
        deque(ox.parse(turtle, ox.RdfFormat.TURTLE, base_iri=own_iri(name)), maxlen=0)
        return Graph(bind_namespaces="core").parse(data=turtle + "\n", format="turtle", publicID=own_iri(name))
    except SyntaxError as error:
        raise ValueError(f"not valid Turtle: {' '.join(str(error.msg or error).split())[:300]}") from error


def _rooted(shacl: "Shacl", root: str) -> "Graph":
    from rdflib import Literal

    from kgplugin.shapes.shacl import KG

    named = [node for node in shacl.node_shapes if folded(root) in map(folded, shacl.aliases(node))]
    if not named:
        known = sorted({shacl.label(node) for node in shacl.node_shapes})
        raise ValueError(f"no node shape is named {root}: it has {', '.join(known)}")
    chosen = min(named, key=lambda node: [*map(folded, shacl.aliases(node))].index(folded(root)))
    shacl.pin_order()
    kind = shacl.graph.value(chosen, KG.kind) or Literal(shacl.label(chosen))
    shacl.graph.remove((None, KG.kind, None)).remove((None, KG.anyKind, None))
    return shacl.graph.add((chosen, KG.kind, kind)).add((chosen, KG.anyKind, Literal(True)))


def _shape(shacl: "Shacl", turtle: str, name: str) -> Shape:
    from rdflib import OWL, RDF, BNode, Literal

    from kgplugin.shapes.shacl import KG

    graph = shacl.graph
    reader = next(map(str, graph.objects(None, KG.reader)), None)
    if reader not in (None, *READERS):
        raise ValueError(f'kg:reader is "{reader}", and must be "lists" or "lines"')
    kinds = {kind: Blank(kind, form=shacl.form([node])) for kind, node in shacl.kinds().items()}
    if not kinds and not reader:
        raise ValueError("no SHACL node shape with an sh:property was found")
    said = sorted(" ".join("_" if isinstance(term, BNode) else term.n3() for term in triple) for triple in graph)
    said += [f"{blank.name} {blank.property} {blank.least} {blank.most} {blank.datatypes}" for blank in shacl.blanks()]
    return Shape(
        name=name,
        iri=min(
            (str(node) for node in graph.subjects(RDF.type, OWL.Ontology) if not isinstance(node, BNode)),
            default=own_iri(name),
        ),
        hash=hashlib.sha256("\n".join(sorted(said)).encode()).hexdigest()[:32],
        kinds=kinds,
        turtle=turtle,
        reader=reader or "lists",
        kinship=(None, KG.kinship, Literal(True)) in graph,
        declared=bool(shacl.declared()) and (None, KG.anyKind, Literal(True)) not in graph,
        unknown=tuple(shacl.unknown),
    )
