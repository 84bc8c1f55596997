"""A shape is the form that a user fills in, the label paths that a reader emits, and the RDF that is written."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from kgplugin.errors import InputError
from kgplugin.records import Record
from kgplugin.shapes.form import Blank
from kgplugin.shapes.paths import LabelPaths, folded
from kgplugin.shapes.turtle import default_iri, graph_of_turtle
from kgplugin.shapes.vocabulary import KG, OWL

if TYPE_CHECKING:
    from rdflib import Graph

    from kgplugin.shapes.editing import Draft
    from kgplugin.shapes.shacl import Shacl

READERS = ("lists", "lines")
_PREFIXES = f"@prefix kg: <{KG}> .\n@prefix owl: <{OWL}> .\n\n"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Shape(LabelPaths):
    iri: str
    hash: str
    """Changes with what the SHACL says, not with its comments or layout."""
    turtle: str
    reader: str = "lists"
    kinship: bool = False
    """Whether its things are people, to be joined and related within a document."""
    unknown: tuple[str, ...] = ()
    """The constraints that a form cannot show."""

    def __repr__(self) -> str:
        return f"Shape({self.name}: {', '.join(self.kinds)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shape) and (self.name, self.hash) == (other.name, other.hash)

    def __hash__(self) -> int:
        return hash(self.hash)

    def to_turtle(self) -> str:
        """The SHACL, with all that was not understood. `parse_shape` gives the same shape back."""
        return self.turtle

    def with_kind(self, kind: str) -> "Shape":
        """This shape with one more kind of record, which has no blank yet."""
        return parse_shape(self._draft().add_kind(kind).turtle(), self.name)

    def with_blank(
        self,
        kind: str,
        path: str,
        *,
        repeats: bool = False,
        required: bool = False,
        datatype: str | None = None,
        choices: Sequence[str] = (),
        roles: bool = False,
        nested: bool = False,
    ) -> "Shape":
        """This shape with a blank added, or replaced. The kind and the steps on the way are made where missing.

        `repeats` makes a multiple-entry blank, as does an index on a step (`Address[2].Street`). `datatype` is "date",
        an XSD name such as "integer", or an IRI. `choices` makes radio buttons, or check boxes if it repeats; with
        `roles`, each choice is a subclass. `nested` makes a blank that will hold other blanks.
        """
        from kgplugin.shapes.editing import Entry

        entry = Entry(repeats, required, datatype, tuple(choices), roles, nested)
        return parse_shape(self._draft().add_blank(kind, path, entry).turtle(), self.name)

    def with_counts(self, kind: str, path: str, *, repeats: bool, required: bool) -> "Shape":
        """This shape with a blank that takes what it took, once or several times."""
        return parse_shape(self._draft().recount_blank(kind, path, repeats, required).turtle(), self.name)

    def with_name(self, kind: str, path: str, name: str) -> "Shape":
        """This shape with another name for the last step of a path. An empty path renames the kind."""
        return parse_shape(self._draft().rename_blank(kind, path, name).turtle(), self.name)

    def without_blank(self, kind: str, path: str) -> "Shape":
        """This shape less a blank and those nested in it. An empty path removes the kind."""
        return parse_shape(self._draft().remove_blank(kind, path).turtle(), self.name)

    def with_records(self, records: Iterable[Record]) -> "Shape":
        """This shape with every kind and path that the records use and it lacks."""
        misfits = [record for record in records if self.check(record)]
        return parse_shape(self._draft().add_records(misfits).turtle(), self.name) if misfits else self

    @classmethod
    def from_records(cls, records: Iterable[Record], name: str = "list") -> "Shape":
        """The least shape that the records fit."""
        return cls.empty(name).with_records(records)

    @classmethod
    def empty(cls, name: str) -> "Shape":
        return parse_shape(f'{_PREFIXES}<{default_iri(name)}> a owl:Ontology ; kg:reader "lists" .\n', name)

    def _draft(self) -> "Draft":
        from kgplugin.shapes.editing import Draft

        return Draft(self)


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
            default=default_iri(name),
        ),
        hash=hashlib.sha256("\n".join(sorted(said)).encode()).hexdigest()[:32],
        kinds=kinds,
        turtle=turtle,
        reader=reader or "lists",
        kinship=(None, KG.kinship, Literal(True)) in graph,
        declared=bool(shacl.declared()) and (None, KG.anyKind, Literal(True)) not in graph,
        unknown=tuple(shacl.unknown),
    )
