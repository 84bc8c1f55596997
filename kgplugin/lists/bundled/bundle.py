"""A bundled reader, and the file that holds its weights: plain arrays, and a header in JSON."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from kgplugin.errors import InputError
from kgplugin.lists.bundled.catalogue import FORMAT, conventions_of, header_of, weights_path
from kgplugin.lists.bundled.conventions import Conventions
from kgplugin.lists.model.classifier import Weights
from kgplugin.lists.model.feature_hash import feature_hash
from kgplugin.lists.model.wrapper import FEATURES, Inventory, Label, Wrapper

_ARRAYS = {"keys": np.int64, "rows": np.float16, "experience": np.float16, "mixing": np.float16}
"""The name in the file of each field of `Weights`, and its type there."""
_FEATURES_OF_FORMAT_1 = "2227a625bed01e4f"
"""That format did not say, and had only these."""


@dataclass(frozen=True)
class Bundle:
    name: str
    inventory: Inventory
    weights: tuple[Weights, ...]
    conventions: Conventions
    source: str
    """A hash of the patterns that the weights were built from."""

    @cached_property
    def wrapper(self) -> Wrapper:
        """The reader as it was built. It has no room to learn, so it can be shared."""
        return Wrapper(self.inventory, self.weights)

    def save(self, path: Path) -> None:
        header = {"format": FORMAT, "features": feature_hash(), "source": self.source, "labels": self.inventory.labels}
        arrays: dict[str, Any] = {"about": np.array(json.dumps(header))}
        for index, weights in enumerate(self.weights):
            arrays |= {f"{key}{index}": part.astype(_ARRAYS[key]) for key, part in zip(_ARRAYS, weights, strict=True)}
        np.savez_compressed(path, **arrays)

    @classmethod
    def load(cls, name: str, path: Path) -> "Bundle":
        conventions, header, weights = conventions_of(name), header_of(path), []
        if header.get("features", _FEATURES_OF_FORMAT_1) != feature_hash():
            raise InputError(f"{path}: built for other features: run `python -m kgplugin.lists.build {name}`")
        with np.load(path) as arrays:
            for index in range(len(FEATURES)):
                keys, *reals = (arrays[f"{key}{index}"] for key in _ARRAYS)
                weights.append(Weights(keys, *(array.astype(np.float32) for array in reals)))
        labels = tuple(Label(*label) for label in header["labels"])
        inventory = Inventory(tuple(conventions.kinds), labels, conventions.other)
        return cls(name, inventory, tuple(weights), conventions, header["source"])


@cache
def bundle(name: str) -> Bundle:
    return Bundle.load(name, weights_path(name))
