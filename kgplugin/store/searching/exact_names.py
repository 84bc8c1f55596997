"""A name that is typed just as the store has it needs no index."""

import pyoxigraph as ox

from kgplugin.store.backends.backend import Backend
from kgplugin.store.querying.binding import Bindings, Value
from kgplugin.store.querying.named_queries import Lookup

NAME = ox.NamedNode("https://schema.org/name")


def with_their_bearers(backend: Backend, bind: Bindings, lookups: list[Lookup]) -> Bindings | None:
    """The values with, for each name, the things that have it, which subqueries start from. None if none has."""
    values = dict(bind)
    for parameter, variable, _ in lookups:
        bearers: list[Value] = [row["node"] for row in backend.select("triples", property=NAME, value=bind[parameter])]
        if not bearers:
            return None
        if variable not in values and all(isinstance(bearer, ox.NamedNode) for bearer in bearers):
            del values[parameter]
            values[variable] = bearers
    return values
