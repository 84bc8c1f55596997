"""The graphs in which kgplugin keeps its own books, and how a dataclass becomes a node of one.

Each field is a `kg:` property of the same name in camel case. Each node says its format.
"""

import hashlib
import re
from dataclasses import fields
from datetime import UTC, datetime
from functools import cache
from typing import Any, TypeVar

import pyoxigraph as ox

from kgplugin.errors import InputError
from kgplugin.store.backends.backend import CATALOGUE as CATALOGUE
from kgplugin.store.backends.backend import OWN, Node
from kgplugin.store.backends.backend import READINGS as READINGS
from kgplugin.store.backends.backend import TEXTS as TEXTS

FORMAT = 3
"""Format 1 had no corrections of a parent, no anchors on a name, and no doubts beside a reading. Formats 1 and 2 packed
a reading together with its outcome."""

SHAPES = f"{OWN}shapes"
EXAMPLES = f"{OWN}examples"
CORRECTIONS = f"{OWN}corrections"
INBOX = f"{OWN}inbox"
STATE = f"{OWN}state"
UNDONE = ":undone"
"""Ends the names of the two graphs that hold undone examples and corrections."""
_STEPS = (EXAMPLES, CORRECTIONS, EXAMPLES + UNDONE, CORRECTIONS + UNDONE)
OWN_GRAPHS = (TEXTS, READINGS, SHAPES, *_STEPS, INBOX, STATE, CATALOGUE)

_DATE_TIME = ox.NamedNode("http://www.w3.org/2001/XMLSchema#dateTime")
T = TypeVar("T")


def digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode(errors="replace")).hexdigest()[:32]


def now() -> str:
    return datetime.now(UTC).isoformat().replace("+00:00", "Z")


def node_of(**values: Any) -> Node:
    node = {_camel(name): value for name, value in values.items() if value is not None and value != ""}
    return stored({**node, "format": FORMAT})


def stored(node: Node) -> Node:
    """A node with its time typed as one."""
    return {**node, "time": ox.Literal(node["time"], datatype=_DATE_TIME)} if "time" in node else node


def readable(node: Node) -> Node:
    if isinstance(stated := node.get("format"), int) and stated > FORMAT:
        raise InputError(f"the store has format {stated}, newer than this kgplugin reads: upgrade it")
    return node


def from_node(kind: type[T], node: Node, **given: Any) -> T:
    known = {field.name: node[_camel(field.name)] for field in fields(kind) if _camel(field.name) in node}  # type: ignore[arg-type]
    readable(node)
    return kind(**known | given)


@cache
def _camel(name: str) -> str:
    return re.sub(r"_(.)", lambda letter: letter[1].upper(), name)
