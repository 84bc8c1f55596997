"""Check a graph against its shape with pySHACL."""

from typing import TYPE_CHECKING, NamedTuple

import pyoxigraph as ox

from kgplugin.errors import InputError
from kgplugin.facts.datatypes import INTEGERS, as_stored
from kgplugin.shapes import Shape
from kgplugin.shapes.patterns import python_pattern
from kgplugin.shapes.turtle import graph_of_turtle
from kgplugin.shapes.vocabulary import KG, SH, local_name

if TYPE_CHECKING:
    from rdflib import Graph


class Violation(NamedTuple):
    subject: str
    property: str
    message: str
    severity: str = "Violation"
    """Or "Warning" or "Info", which SHACL reports and which do not make a graph wrong."""

    def __str__(self) -> str:
        return f"{self.subject} {self.property}: {self.message}"


def validate(nquads: bytes | str, shape: Shape, *, warnings: bool = False) -> list[Violation]:
    """What is wrong with the quads, taken as one graph.

    Imports are not fetched, and constraints written in SPARQL are not run, since they could reach the network.
    """
    import pyshacl
    from pyshacl.errors import ReportableRuntimeError
    from rdflib import Graph, Namespace

    shapes, data, sh = graph_of_turtle(shape.turtle, shape.name), Graph(), Namespace(SH)
    shapes.remove((None, sh.sparql, None))
    for component in [*shapes.subjects(sh.parameter)]:
        shapes.remove((component, None, None))
    printed = _translate_patterns(shapes)
    _expect_stored_values(shapes)
    store = ox.Store()  # so that a graph gets the same verdict before it is stored and after
    store.load(nquads, ox.RdfFormat.N_QUADS)
    triples = (quad.triple for quad in store)
    data.parse(data=ox.serialize(triples, format=ox.RdfFormat.N_TRIPLES), format="nt")
    _order_years(shapes, data)
    try:
        _, report, _ = pyshacl.validate(data, shacl_graph=shapes, inplace=True)
    except ReportableRuntimeError as error:
        raise InputError(f"shape {shape.name}: {' '.join(error.message.split())}") from error
    if not isinstance(report, Graph):
        raise InputError(f"shape {shape.name}: {' '.join(str(report).split())}")
    found = []
    for result in report.objects(None, sh.result):
        subject, path, severity = (
            report.value(result, key) for key in (sh.focusNode, sh.resultPath, sh.resultSeverity)
        )
        messages = sorted(
            report.objects(result, sh.resultMessage),
            key=lambda text: (getattr(text, "language", None) not in (None, "en"), str(text)),
        )
        message = str(messages[0]) if messages else "does not conform"
        for translated, pattern in printed.items():
            message = message.replace(f"'{translated}'", f"'{pattern}'")
        message = " ".join(message.split())
        found.append(Violation(str(subject), str(path or ""), message, local_name(str(severity))))
    return sorted(violation for violation in found if warnings or violation.severity == "Violation")


def _translate_patterns(shapes: "Graph") -> dict[str, str]:
    """Give pySHACL the patterns in Python's syntax. Returns the original of each, for messages."""
    from rdflib import SH, Literal

    originals = {}
    for shape, pattern in list(shapes.subject_objects(SH.pattern)):
        try:
            translated = python_pattern(str(pattern), str(shapes.value(shape, SH.flags) or ""))
        except ValueError as error:
            raise InputError(f"the shape's {error}") from error
        shapes.remove((shape, SH.pattern, pattern)).add((shape, SH.pattern, Literal(translated)))
        originals[translated] = str(pattern)
    shapes.remove((None, SH.flags, None))
    return originals


def _expect_stored_values(shapes: "Graph") -> None:
    """A store gives a value of a derived datatype back in its base type. So ask for that, within the derived range."""
    from rdflib import RDF, SH, XSD, Literal

    from kgplugin.shapes.shacl import term_of

    for shape, datatype in list(shapes.subject_objects(SH.datatype)):
        if datatype == XSD.dateTimeStamp:
            shapes.set((shape, SH.datatype, XSD.dateTime)).add((shape, SH.pattern, Literal(r"(Z|[+-]\d\d:\d\d)$")))
        elif bounds := INTEGERS.get(str(datatype).removeprefix(str(XSD))):
            shapes.set((shape, SH.datatype, XSD.integer))
            for constraint, bound in zip((SH.minInclusive, SH.maxInclusive), bounds, strict=True):
                if bound is not None:
                    shapes.add((shape, constraint, Literal(bound)))
    for predicate in (RDF.first, SH.hasValue):
        for node, value in list(shapes.subject_objects(predicate)):
            if isinstance(value, Literal) and value.datatype:
                stored = as_stored(term_of(value))
                shapes.remove((node, predicate, value))
                shapes.add((node, predicate, Literal(stored.text, datatype=stored.datatype)))


def _order_years(shapes: "Graph", data: "Graph") -> None:
    """rdflib has no order for years or months, so no value would be within a bound. Give them a datatype that has."""
    from rdflib import SH, XSD, Literal, URIRef
    from rdflib.term import bind

    from kgplugin.shapes.shacl import BOUNDS

    bounded = {getattr(bound, "datatype", None) for name in BOUNDS for bound in shapes.objects(None, SH[name])}
    for datatype in bounded & {XSD.gYear, XSD.gYearMonth, XSD.gMonthDay, XSD.gMonth, XSD.gDay}:
        ordered = URIRef(KG + local_name(str(datatype)))
        if Literal("0", datatype=ordered).value is None:
            bind(ordered, str, datatype_specific=True)
        for graph in (shapes, data):
            for subject, predicate, value in list(graph):
                if value == datatype or getattr(value, "datatype", None) == datatype:
                    retyped = ordered if value == datatype else Literal(str(value), datatype=ordered)
                    graph.remove((subject, predicate, value)).add((subject, predicate, retyped))
