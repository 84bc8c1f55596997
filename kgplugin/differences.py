"""What has changed between two states of a large table, found without a Python call for each row."""

from collections.abc import Mapping
from itertools import compress
from operator import ne
from typing import TypeVar

Key = TypeVar("Key")


def differing(one: Mapping[Key, object], other: Mapping[Key, object]) -> set[Key]:
    """The keys that only one has, or whose values differ. The very same value is not compared."""
    unlike = compress(one, map(ne, zip(one.values()), zip(map(other.get, one))))
    return {*unlike} | (one.keys() ^ other.keys())
