"""Which readers are bundled, and which of them suits a shape."""

import json
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from kgplugin.errors import InputError
from kgplugin.lists.bundled.conventions import Conventions
from kgplugin.resources import ONTOLOGIES, user_readers
from kgplugin.shapes import Shape

FORMAT = 3
"""Of the weights file."""


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in ONTOLOGIES.glob("*/reader.toml"))


def conventions_of(name: str) -> Conventions:
    if name not in bundled_names():
        raise InputError(f"no list reader is bundled for {name}: there are {' and '.join(bundled_names())}")
    return Conventions(**tomllib.loads((ONTOLOGIES / name / "reader.toml").read_text(encoding="utf-8")))


def weights_path(name: str) -> Path:
    """The user's own build of a reader, if there is one, or else the one that is installed."""
    return user_readers().get(name, ONTOLOGIES / name / "reader.npz")


def header_of(path: Path) -> dict[str, Any]:
    try:
        with np.load(path) as arrays:
            header = json.loads(arrays["about"].item())
    except (OSError, EOFError, ValueError, KeyError, BadZipFile) as error:
        raise InputError(f"{path}: not a file of weights: reinstall kgplugin, or build the reader again") from error
    if header.get("format") not in range(1, FORMAT + 1):
        raise InputError(f"{path}: has format {header.get('format')}, which this kgplugin cannot read: upgrade it")
    return header


@lru_cache(maxsize=32)
def bundled_name_for(shape: Shape) -> str | None:
    """The bundled reader whose kinds, and most of whose paths, the shape has."""
    for name in bundled_names():
        if set(kinds := conventions_of(name).kinds) <= set(shape.kinds):
            paths = [path for path, *_ in header_of(weights_path(name))["labels"]]
            if 2 * sum(bool(shape.blank(kinds[0], path)) for path in paths) > len(paths):
                return name
    return None
