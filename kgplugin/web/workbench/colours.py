"""The colour in which each field is marked."""

from collections.abc import Iterator

from kgplugin.records import unindexed
from kgplugin.shapes import Shape

COLOURS = 14


def colours_of(shape: Shape) -> dict[str, int]:
    """By path. In a large form a group shares one colour, so that a birth's date and place look alike."""
    paths = dict.fromkeys(path for kind in shape.kinds for path in shape.paths(kind))
    return {
        path: index % COLOURS
        for index, path in enumerate(paths if len(paths) <= COLOURS else dict.fromkeys(_groups(shape)))
    }


def _groups(shape: Shape) -> Iterator[str]:
    blanks = [blank for root in shape.kinds.values() for blank in root.blanks.values()]
    yield from (blank.name for blank in blanks)
    for outer in (blank for blank in blanks if blank.most is None):
        yield from (f"{outer.name}.{part.name}" for part in outer.blanks.values() if part.form and not part.is_group)


def colour_of(path: str, colours: dict[str, int]) -> int:
    path = unindexed(path)
    while path and path not in colours:
        path = path.rpartition(".")[0]
    return colours.get(path, 0)
