"""The address of each page, and the document that an address names."""

from typing import Any
from urllib.parse import urlsplit

from flask import url_for

from kgplugin.facts import Naming
from kgplugin.store import Entry, NotFound, Session
from kgplugin.web.site import site


def root() -> str:
    """Behind a proxy, more than a slash."""
    return urlsplit(site().url).path


def address(view: str, **values: Any) -> str:
    return root() + url_for(f"workbench.{view}", **values)[1:]


def address_of(view: str, entry: Entry, **values: Any) -> str:
    """Of a page about one document."""
    return address(view, key=f"{entry.document}-{entry.shape}", **values)


def entry_of(key: str) -> Entry:
    document, _, shape = key.partition("-")
    try:
        entry = site().kg.entry(Naming(site().kg.base).record_iri(document, shape, 0))
    except NotFound:
        entry = None
    if entry is None or (entry.document, entry.shape) != (document, shape):
        raise NotFound("this document is not in the store: it may have been removed, or replaced by a newer text")
    return entry


def session_of(key: str) -> Session:
    return site().kg.session(entry_of(key).graph, defer=True)
