"""Read the parameters of a request strictly: a guess at what was meant could give a wrong answer."""

from urllib.parse import parse_qsl, quote

from flask import abort, g, request
from werkzeug.datastructures import MultiDict

from kgplugin.store.querying.terms import checked_iri

FORM = "application/x-www-form-urlencoded"
MOST = 10_000


def text_of(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        abort(400, "the request is not in UTF-8")


def parameters() -> MultiDict[str, str]:
    """Those of the URL and of a form in the body."""
    if "parameters" not in g:
        encoded = text_of(b"&".join([request.query_string, request.get_data() if request.mimetype == FORM else b""]))
        try:
            g.parameters = MultiDict(parse_qsl(encoded, keep_blank_values=True, errors="strict", max_num_fields=MOST))
        except ValueError:
            abort(400, f"the parameters are not in UTF-8, or there are more than {MOST}")
    found: MultiDict[str, str] = g.parameters
    return found


def one(name: str) -> str | None:
    values = parameters().getlist(name)
    if len(values) > 1:
        abort(400, f"give '{name}' only once")
    return values[0] if values else None


def iri_path(path: str) -> str:
    """A piece of the request's path, encoded again as it stands in an IRI."""
    return quote(path, safe="/:@!$&'()*+,;=")


def valid_iri(text: str) -> str:
    return checked_iri(text, "resource").value
