"""Read the outlined books and some invented ones with the bundled reader, and fit the tree's weights to them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from kgplugin.facts import Guesses
from kgplugin.facts.kinship.tree.entries import Entry, Paths
from kgplugin.facts.kinship.tree.finding import Finder
from kgplugin.facts.kinship.tree.weights import Weights
from kgplugin.lists import ListReader
from kgplugin.shapes import load_shape
from kgplugin.training.trees.fitting import fitted
from kgplugin.training.trees.misreading import misread
from kgplugin.training.trees.outlines import Book, outlined
from kgplugin.training.trees.printing import Printer

INVENTED, PEOPLE = 400, 110
"""How many books are invented, and about how many descendants each has."""


def build(outlines: Sequence[Path], invented: int = INVENTED) -> Weights:
    """The same outlines and the same reader give the same weights."""
    books = [*map(outlined, sorted(outlines)), *(Printer(seed).book(str(seed), PEOPLE) for seed in range(invented))]
    return fitted([*_readings(books)])


def _readings(books: Sequence[Book]) -> Iterator[tuple[Book, list[Entry]]]:
    """A real book counts as it was read and misread. An invented one counts as one of the two."""
    reader, paths = ListReader.bundled("family"), Paths(load_shape("family"))
    for book in books:
        records, random = reader.read(book.text).records, Random(book.name)
        readings = [Guesses(records), misread(records, random)]
        for guesses in [random.choice(readings)] if book.is_whole else readings:
            yield book, Finder(book.text, paths).read(guesses)
