"""Small values that a store keeps as JSON, each under a key."""

import json
from typing import Any

from kgplugin.store.backends.backend import OWN, Backend
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.nodes import STATE, digest, node_of, readable


def kept_state(backend: Backend, key: str, default: Any = None) -> Any:
    node = readable(backend.node(STATE, f"{OWN}state:{digest(key)}"))
    return json.loads(node["json"]) if "json" in node else default


def state_change(key: str, value: Any) -> Change:
    """None removes the key."""
    node = {} if value is None else node_of(key=key, json=json.dumps(value))
    return Change({(STATE, f"{OWN}state:{digest(key)}"): node})
