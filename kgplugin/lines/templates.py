"""Turn columns of numbers into features, by templates.

A template joins columns with `&`, and `case@-1` is the case of the line before. A feature is a hash of the template's
name and of its values, so saved weights mean something only while a column and this hash stay as they are. A column
that is to change gets a new name.
"""

import re
import zlib
from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from kgplugin.jit import jit
from kgplugin.lines.tokens import Column

Columns = dict[str, Column]
Features = NDArray[np.int32]
"""A row for each line, with a feature for each template."""

BUCKETS = 1 << 21
ABSENT = BUCKETS
"""In place of a feature whose columns the issue does not have."""
_MIX = np.int64(-0x61C8864680B583EB)
_MOST_PARTS = 4


def mix(first: Column, *others: Column) -> Column:
    for other in others:
        first = (first ^ (first >> 29)) * _MIX + other
    return first


def bucket(values: Column) -> Column:
    return ((values * _MIX) >> 40) & (BUCKETS - 1)


def shifted(column: Column, by: int) -> Column:
    """What the line `by` lines further on has in this column, or -1 past an end."""
    moved = np.full(len(column), -1)
    if by > 0:
        moved[:-by] = column[by:]
    else:
        moved[-by:] = column[: by or None]
    return moved


def around(names: str, *offsets: int) -> list[str]:
    return [f"{name}@{by}" for name in names.split(",") for by in offsets]


def features_of(columns: Mapping[str, Column], templates: tuple[str, ...]) -> Features:
    names, seeds, parts = _compiled(templates, frozenset(columns))
    return _hashed(np.array([columns[name] for name in names], np.int64), seeds, parts)


@cache
def _compiled(templates: tuple[str, ...], known: frozenset[str]) -> tuple[list[str], Column, Column]:
    """The columns that are used, and for each template a seed, and the column and offset of each part."""
    names: dict[str, int] = {}
    parts = np.full((len(templates), _MOST_PARTS + 1, 2), -1)
    for number, template in enumerate(templates):
        named = [part.partition("@") for part in template.split("&")]
        if all(name in known for name, _, _ in named):
            parts[number, : len(named)] = [(names.setdefault(name, len(names)), int(by or 0)) for name, _, by in named]
    # Columns that differ only by a number, such as `word 2` and `word 3`, share their weights.
    seeds = np.array([zlib.crc32(re.sub(r" \d", "", template).encode()) for template in templates])
    return list(names), seeds, parts


@jit("(i8[:, ::1], i8[::1], i8[:, :, ::1])")
def _hashed(table: Column, seeds: Column, parts: Column) -> Features:
    length = table.shape[1]
    features = np.full((length, len(seeds)), ABSENT, np.int32)
    for line in range(length):
        for template in range(len(seeds)):
            value, part = seeds[template], 0
            while parts[template, part, 0] >= 0:
                at = line + parts[template, part, 1]
                value = (value ^ (value >> 29)) * _MIX + (
                    table[parts[template, part, 0], at] if 0 <= at < length else -1
                )
                part += 1
            if part:
                features[line, template] = ((value * _MIX) >> 40) & (BUCKETS - 1)
    return features
