"""Graphs as compacted JSON-LD, one node a line. The context is in the file, so reading it needs no network.

pyoxigraph writes only the expanded form, on one line, which is of little use to someone who wants plain JSON.
"""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, groupby
from typing import Any, BinaryIO

import pyoxigraph as ox

from kgplugin.facts import INFERRED, READ
from kgplugin.shapes.vocabulary import TYPE, XSD
from kgplugin.store.backends.backend import quads_of
from kgplugin.store.dumps import PREFIXES

CONTEXT = PREFIXES | {"read": READ, "inferred": INFERRED}
EXACT_DIGITS = 15
"""A whole number with more stays a string: JavaScript would round it."""

_encoded = json.JSONEncoder(ensure_ascii=False).encode


def write_json_ld(graphs: Iterable[bytes], output: BinaryIO) -> None:
    output.write(f'{{"@context": {_encoded(CONTEXT)},\n"@graph": ['.encode())
    for index, nquads in enumerate(filter(None, graphs)):
        quads = quads_of(b"\n".join(sorted(nquads.split(b"\n"))))
        first = next(quads)
        nodes = ",\n".join(map(_encoded, _nodes(chain([first], quads))))
        output.write(
            f'{"," * (index > 0)}\n{{"@id": {_encoded(_id(first.graph_name))}, "@graph": [\n{nodes}\n]}}'.encode()
        )
    output.write(b"\n]}\n")


def _nodes(quads: Iterable[ox.Quad]) -> Iterator[dict[str, Any]]:
    for subject, statements in groupby(quads, key=lambda quad: quad.subject):
        values: dict[str, list[Any]] = {}
        for quad in statements:
            predicate, term = quad.predicate.value, quad.object
            if predicate == TYPE and isinstance(term, ox.NamedNode):
                values.setdefault("@type", []).append(_compact(term.value))
            else:
                values.setdefault(_compact(predicate), []).append(_value(term))
        yield {"@id": _id(subject)} | {key: held if len(held) > 1 else held[0] for key, held in values.items()}


def _value(term: object) -> Any:
    if not isinstance(term, ox.Literal):
        return {"@id": _id(term)}
    text, datatype = term.value, term.datatype.value
    if datatype == XSD + "string":
        return text
    if datatype == XSD + "integer" and text.isdecimal() and len(text) <= EXACT_DIGITS and text == str(int(text)):
        return int(text)
    return {"@value": text} | ({"@language": term.language} if term.language else {"@type": _compact(datatype)})


def _id(term: object) -> str:
    return term.value if isinstance(term, ox.NamedNode) else str(term)


@lru_cache(maxsize=1024)
def _compact(iri: str) -> str:
    prefix = next((prefix for prefix, start in CONTEXT.items() if iri.startswith(start)), None)
    return f"{prefix}:{iri.removeprefix(CONTEXT[prefix])}" if prefix else iri
