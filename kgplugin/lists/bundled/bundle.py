"""A bundled reader, and the file that holds its weights: plain arrays, and a header in JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from kgplugin.errors import InputError
from kgplugin.lists.bundled.catalogue import FORMAT, conventions_of, header_of, weights_path
from kgplugin.lists.bundled.conventions import Conventions
from kgplugin.lists.model.classifier import Weights
from kgplugin.lists.model.feature_hash import feature_hash
from kgplugin.lists.model.network import Network
from kgplugin.lists.model.wrapper import FEATURES, Inventory, Label, Wrapper

_ARRAYS = {"keys": np.int64, "rows": np.float16, "experience": np.float16, "mixing": np.float16}
"""The name in the file of each field of `Weights`, and its type there."""
_NETWORK = "network."
"""Before the name of each of the network's arrays."""
_FEATURES_OF_FORMAT_1 = "2227a625bed01e4f"
"""That format did not say, and had only these."""


@dataclass(frozen=True)
class Bundle:
    name: str
    inventory: Inventory
    weights: tuple[Weights, ...]
    conventions: Conventions
    source: str
    """A hash of the patterns and invented pages that the weights were built from."""
    network: Network | None = None
    costs: Mapping[str, float] = field(default_factory=dict)
    calibration: Mapping[str, float] = field(default_factory=dict)
    """The costs of nesting and the weights of the evidence for confidence, by name, if they were fitted."""
    works: tuple[str, ...] = ()
    """The real works that it has learned from."""

    @cached_property
    def wrapper(self) -> Wrapper:
        """The reader as it was built. It has no room to learn, so it can be shared."""
        return Wrapper(self.inventory, self.weights, network=self.network)

    def save(self, path: Path) -> None:
        header = {"format": FORMAT, "features": feature_hash(bool(self.network)), "labels": self.inventory.labels}
        header |= {"source": self.source, "costs": self.costs, "calibration": self.calibration, "works": self.works}
        arrays: dict[str, Any] = {"about": np.array(json.dumps(header))}
        arrays |= {_NETWORK + name: array for name, array in self.network.arrays.items()} if self.network else {}
        for index, weights in enumerate(self.weights):
            arrays |= {f"{key}{index}": part.astype(_ARRAYS[key]) for key, part in zip(_ARRAYS, weights, strict=True)}
        np.savez_compressed(path, **arrays)

    @classmethod
    def load(cls, name: str, path: Path) -> "Bundle":
        conventions, header, weights = conventions_of(name), header_of(path), []
        with np.load(path) as arrays:
            layers = {key.removeprefix(_NETWORK): arrays[key] for key in arrays if key.startswith(_NETWORK)}
            if header.get("features", _FEATURES_OF_FORMAT_1) != feature_hash(bool(layers)):
                raise InputError(f"{path}: built for other features: run `python -m kgplugin.lists.build {name}`")
            for index in range(len(FEATURES)):
                keys, *reals = (arrays[f"{key}{index}"] for key in _ARRAYS)
                weights.append(Weights(keys, *(array.astype(np.float32) for array in reals)))
        labels = tuple(Label(*label) for label in header["labels"])
        inventory = Inventory(tuple(conventions.kinds), labels, conventions.other)
        fitted = header.get("costs", {}), header.get("calibration", {}), tuple(header.get("works", ()))
        network = Network(layers) if layers else None
        return cls(name, inventory, tuple(weights), conventions, header["source"], network, *fitted)


@cache
def bundle(name: str) -> Bundle:
    return Bundle.load(name, weights_path(name))
