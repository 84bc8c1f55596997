"""Graphs as N-Quads or TriG, and records as JSON Lines."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

import pyoxigraph as ox

from kgplugin.documents import Document, clean
from kgplugin.errors import InputError
from kgplugin.records import Record
from kgplugin.shapes.vocabulary import KG, PICO, PROV, SDO, XSD
from kgplugin.store.backends.backend import quads_of
from kgplugin.store.catalogue.entries import Entry
from kgplugin.store.loaded_graphs import StoredRecord

_RDF = {"nquads": ox.RdfFormat.N_QUADS, "trig": ox.RdfFormat.TRIG}
PREFIXES = {"kg": KG, "pico": PICO, "prov": PROV, "sdo": SDO, "xsd": XSD}


def record_line(document: Document, record: Record, **more: Any) -> bytes:
    """The row of a labels file, with each field's value as `text`."""
    row = record.to_dict()
    for field_row, field in zip(row["fields"], record.fields, strict=True):
        field_row["text"] = clean(document.text[field.start : field.end]) if field.value is None else field.value
    return f"{json.dumps(row | more, ensure_ascii=False)}\n".encode()


def write_records(document: Document, entry: Entry, records: Iterable[StoredRecord], output: BinaryIO) -> None:
    where = {"graph": entry.graph, "file": entry.file_name}
    for stored in records:
        output.write(record_line(document, stored.record, iri=stored.iri, checked=stored.checked, **where))


def write_graphs(graphs: Iterable[bytes], format: str, output: BinaryIO) -> None:
    """The N-Quads of one graph at a time, each sorted, so that equal stores give equal files."""
    if format not in _RDF:
        raise InputError(f"{format}: no such format: give one of {', '.join(_RDF)}, jsonl")
    ordered = (b"".join(sorted(nquads.splitlines(keepends=True))) for nquads in graphs)
    if format == "nquads":
        output.writelines(ordered)
    else:
        quads = (quad for nquads in ordered for quad in quads_of(nquads))
        ox.serialize(quads, output, _RDF[format], prefixes=PREFIXES)
