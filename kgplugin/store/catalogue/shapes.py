"""The shapes that a store keeps: each one that made a graph, by its hash, and the present one of each name."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pyoxigraph as ox

from kgplugin.errors import InputError
from kgplugin.shapes import Shape, bundled_shapes, load_shape, parse_shape
from kgplugin.store.backends.backend import OWN, Backend, Node
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.entries import Entry
from kgplugin.store.catalogue.nodes import SHAPES, digest, node_of, readable
from kgplugin.store.errors import NotFound
from kgplugin.store.querying.terms import checked_iri

ShapeName = str | Path | Shape


class Chosen(NamedTuple):
    shape: Shape
    origin: str
    """The bundled name, file or graph that it was read from, if any."""
    change: Change
    """What makes it the present shape of its name."""


class KeptShapes:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def names(self) -> list[str]:
        return sorted({node["name"] for node in self._backend.nodes(SHAPES).values()})

    def by_hash(self, name: str, shape_hash: str) -> Shape:
        node = readable(self._backend.node(SHAPES, f"{OWN}shape:{shape_hash}"))
        if "turtle" not in node:
            raise NotFound(f"the store has lost shape {name}: load the document again")
        return parse_shape(node["turtle"], name)

    def choose(self, given: ShapeName, files: bool = True, adopt: bool = False) -> Chosen:
        """A shape that has grown in the store stands in for the bundled shape, or unchanged file, that it grew from.

        A `Shape` takes the place of another of its name only if it is adopted.
        """
        declared, origin = self._declared(given, files)
        name = declared.name if declared else str(given)
        node, bundled = self._present(name), name in bundled_shapes()
        if isinstance(given, Shape):
            shape, first = given, node.get("declared") or (load_shape(name).hash if bundled else None)
        elif declared and not _has_grown(node, declared, origin):
            shape, first = declared, declared.hash
        elif node:
            shape, first = self.by_hash(name, node["hash"]), node.get("declared")
        else:
            offered = ", ".join(sorted({*bundled_shapes(), *self.names()}))
            raise NotFound(f"{name[:80]}: no such shape: give SHACL, the IRI of a graph of it, or one of {offered}")
        change = Change()
        if (node.get("hash"), node.get("declared")) != (shape.hash, first):
            change.nodes[SHAPES, f"{OWN}shape:{shape.hash}"] = node_of(name=name, turtle=shape.to_turtle())
            if adopt or not isinstance(given, Shape) or not (node or bundled):
                change.nodes[SHAPES, _name_iri(name)] = node_of(name=name, hash=shape.hash, declared=first)
        return Chosen(shape, origin, change)

    def successor(self, entry: Entry) -> ShapeName:
        """What a graph's shape has become, as far as the store knows."""
        node, made = self._present(entry.shape), self.by_hash(entry.shape, entry.shape_hash)
        if entry.shape not in bundled_shapes() or entry.shape_from == entry.shape:
            return entry.shape
        if node and node.get("declared") != load_shape(entry.shape).hash:  # the user's own, under a bundled name
            return self.by_hash(entry.shape, node["hash"])
        return entry.shape if node.get("hash") != node.get("declared") and not entry.shape_from else made

    def removed(self, name: str, entries: Iterable[Entry]) -> Change:
        """Every version of a shape. One that another name has too, word for word, stays under that name."""
        nodes = self._backend.nodes(SHAPES)
        users = {entry.shape_hash: entry.shape for entry in entries}
        users |= {node["hash"]: node["name"] for node in nodes.values() if "hash" in node and node["name"] != name}
        change = Change()
        for iri, node in nodes.items():
            if node["name"] == name:
                other = users.get(iri.removeprefix(f"{OWN}shape:"))
                change.nodes[SHAPES, iri] = {**node, "name": other} if other else {}
        return change

    def _present(self, name: str) -> Node:
        return readable(self._backend.node(SHAPES, _name_iri(name)))

    def _declared(self, given: ShapeName, files: bool) -> tuple[Shape | None, str]:
        if isinstance(given, Shape):
            return given, ""
        if given in bundled_shapes():
            return load_shape(given), str(given)
        if isinstance(given, str) and re.fullmatch(r"(https?://|urn:)\S+", given):
            return self._from_graph(given), given
        if isinstance(given, str) and re.search(r"<[^<> ]*>\s", given):
            return parse_shape(given, f"shape-{digest(given)[:8]}"), ""
        if files and (isinstance(given, Path) or Path(given).suffix or Path(given.partition("#")[0]).is_file()):
            return load_shape(given), "" if self._backend.public else str(Path(given).absolute())
        return None, ""

    def _from_graph(self, iri: str) -> Shape:
        """`GRAPH#Name` picks the root, unless a graph has that very name."""
        graph, root = checked_iri(iri).value, None
        if "#" in iri and not self._backend.has_graph(iri):
            graph, _, root = iri.rpartition("#")
        turtle = ox.serialize(self._backend.triples(graph), format=ox.RdfFormat.N_TRIPLES)
        if not turtle:
            raise InputError(f"{graph}: the store has no such graph to read a shape from")
        name = re.findall(r"[\w-]+", graph.removesuffix(".ttl"))[-1]
        return parse_shape(turtle.decode(), f"{name}-{root}" if root else name, root, graph)


def is_reachable(origin: str) -> bool:
    """Not for a file that this machine lacks."""
    return bool(origin) and (not Path(origin).is_absolute() or Path(origin.partition("#")[0]).exists())


def _name_iri(name: str) -> str:
    return f"{OWN}shape-name:{digest(name)}"


def _has_grown(node: Node, declared: Shape, origin: str) -> bool:
    grown = bool(node) and node["hash"] != node.get("declared")
    return grown and (node.get("declared") == declared.hash or origin == declared.name)
