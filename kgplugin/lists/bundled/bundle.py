"""The bundled readers: each a folder of `ontologies/` with patterns, conventions, and the weights built from them."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from kgplugin.lists.bundled.catalogue import conventions_of
from kgplugin.lists.bundled.conventions import Conventions
from kgplugin.lists.model.classifier import Weights
from kgplugin.lists.model.wrapper import Inventory, Label, Wrapper
from kgplugin.resources import ONTOLOGIES

FORMAT = 1
_PARTS = ("keys", "rows", "experience", "mixing")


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

    def save(self) -> None:
        about = {"format": FORMAT, "source": self.source, "labels": self.inventory.labels}
        arrays: dict[str, Any] = {"about": np.array(json.dumps(about))}
        for index, weights in enumerate(self.weights):
            for part, array in zip(_PARTS, weights, strict=True):
                arrays[f"{part}{index}"] = array if part == "keys" else array.astype(np.float16)
        np.savez_compressed(ONTOLOGIES / self.name / "reader.npz", **arrays)


def source_of(folder: Path) -> str:
    texts = (path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.patterns")))
    return hashlib.sha256("".join(texts).encode()).hexdigest()


@cache
def bundle(name: str) -> Bundle:
    conventions = conventions_of(name)
    with np.load(ONTOLOGIES / name / "reader.npz") as arrays:
        about = json.loads(arrays["about"].item())
        weights = tuple(
            Weights(arrays[f"keys{index}"], *(arrays[f"{part}{index}"].astype(np.float32) for part in _PARTS[1:]))
            for index in range(3)
        )
    inventory = Inventory(
        tuple(conventions.kinds), tuple(Label(*label) for label in about["labels"]), conventions.other
    )
    return Bundle(name, inventory, weights, conventions, about["source"])
