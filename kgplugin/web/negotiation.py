"""Choose the format of an answer from the request's Accept header, or from its `format` parameter."""

import re
from collections.abc import Iterable

from flask import request
from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_list_header

from kgplugin.web.parameters import parameters

# Each table goes from a name for `format` to the media types that ask for it. The first type is the one we answer
# with, and the first row is the default.
Formats = dict[str, tuple[str, ...]]

RESULTS: Formats = {
    "json": ("application/sparql-results+json", "application/json"),
    "xml": ("application/sparql-results+xml", "application/xml", "text/xml"),
    "csv": ("text/csv",),
    "tsv": ("text/tab-separated-values",),
}
GRAPHS: Formats = {
    "turtle": ("text/turtle", "application/x-turtle", "application/turtle", "text/n3"),
    "nt": ("application/n-triples", "text/plain"),
    "json": ("application/ld+json", "application/json"),
    "xml": ("application/rdf+xml", "application/xml", "text/xml"),
    "nquads": ("application/n-quads",),
    "trig": ("application/trig",),
}


def negotiate(formats: Formats) -> str | None:
    """The media type to answer with, or None if the client takes none of the formats."""
    if (name := parameters().get("format", "")) in formats:
        return formats[name][0]
    answers = {asked: types[0] for types in formats.values() for asked in types}
    return answers.get(preferred(answers) or "")


def preferred(media_types: Iterable[str]) -> str | None:
    """The one that the client likes best, whatever charset or profile it adds."""
    ranges = [_media_range(item) for item in parse_list_header(request.headers.get("Accept", "")) if item]
    return MIMEAccept(ranges or [("*/*", 1)]).best_match(list(media_types))


def _media_range(item: str) -> tuple[str, float]:
    """werkzeug drops what the grammar does not allow, such as the `*; q=.2` that Java sends."""
    quality = re.search(r"(?i);\s*q\s*=\s*\"?(\d*\.\d+|\d+)", item)
    media_type = item.partition(";")[0].strip()
    return "*/*" if media_type == "*" else media_type, float(quality[1]) if quality else 1
