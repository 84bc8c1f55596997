"""Find a shape by name or file, and read it."""

from pathlib import Path

from kgplugin.documents import read_text
from kgplugin.errors import InputError
from kgplugin.resources import ONTOLOGIES
from kgplugin.shapes.shape import Shape, parse_shape


def bundled_shapes() -> list[str]:
    return sorted(path.stem for path in ONTOLOGIES.glob("*.ttl") if path.stem != "kg")


def load_shape(shape: str | Path | Shape) -> Shape:
    """A bundled shape by name, or a Turtle file. `FILE#Name` picks the node shape that records have."""
    if isinstance(shape, Shape):
        return shape
    if shape in bundled_shapes():
        return parse_shape((ONTOLOGIES / f"{shape}.ttl").read_text("utf-8"), str(shape))
    path, root = Path(shape), None
    if "#" in path.name and not path.exists():
        file, _, root = path.name.rpartition("#")
        path = path.parent / file
    if not path.exists() and not path.suffix:
        raise InputError(f"{shape}: no such shape: give a SHACL file, or one of {', '.join(bundled_shapes())}")
    return parse_shape(read_text(path), f"{path.stem}-{root}" if root else path.stem, root, str(path))
