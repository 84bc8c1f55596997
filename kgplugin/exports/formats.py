"""The formats that can be written. Commands import this to build their options, so it imports nothing heavy."""

from pathlib import Path
from typing import NamedTuple

from kgplugin.errors import InputError


class Format(NamedTuple):
    name: str
    title: str
    suffix: str
    media_type: str


FORMATS = {
    format.name: format
    for format in (
        Format("gedcom", "GEDCOM 5.5.1", ".ged", "text/vnd.familysearch.gedcom"),
        Format("gedcom7", "GEDCOM 7", ".ged", "text/vnd.familysearch.gedcom"),
        Format("csv", "CSV", ".csv", "text/csv"),
        Format("parquet", "Parquet", ".parquet", "application/vnd.apache.parquet"),
        Format("jsonl", "JSON Lines", ".jsonl", "application/x-ndjson"),
        Format("jsonld", "JSON-LD", ".jsonld", "application/ld+json"),
        Format("nquads", "N-Quads", ".nq", "application/n-quads"),
        Format("trig", "TriG", ".trig", "application/trig"),
    )
}


def format_for(name: str | None, output: object) -> Format:
    """The one named, or else the one that the file's ending means. With neither, N-Quads."""
    choices = ", ".join(FORMATS)
    if name:
        if name.lower() not in FORMATS:
            raise InputError(f"{name}: no such format: give one of {choices}")
        return FORMATS[name.lower()]
    suffix = Path(output).suffix.lower() if isinstance(output, str | Path) else ""
    if not suffix:
        return FORMATS["nquads"]
    for format in FORMATS.values():
        if suffix in (format.suffix, f".{format.name}"):
            return format
    raise InputError(f"{output}: its ending names no format: give --format, one of {choices}")
