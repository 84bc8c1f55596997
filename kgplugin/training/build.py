"""Build a reader from drawn books, written pages, labelled folders and unlabelled text.

What is invented trains a base, once. From that, one reader is trained on all the real works, and one on all but each
fold of them. These read the works that they have not seen, and the costs of nesting and the calibration are fitted
to what they read.
"""

import multiprocessing
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from kgplugin.errors import InputError
from kgplugin.lists.bundled.bundle import Bundle
from kgplugin.lists.bundled.catalogue import conventions_of
from kgplugin.lists.bundled.conventions import Conventions
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.model.tags import CONSTRAINT
from kgplugin.lists.model.wrapper import Inventory, Label
from kgplugin.records import Record, unindexed
from kgplugin.training import classifiers
from kgplugin.training.augmentation import with_copies
from kgplugin.training.books import drawn_books, source_of, written_pages
from kgplugin.training.calibration import fit_calibration, outcomes
from kgplugin.training.corpus import Page, folds_of
from kgplugin.training.nesting_costs import fit_costs
from kgplugin.training.targets import Tagged, head_sizes, tagged, words_on

if TYPE_CHECKING:
    from kgplugin.training.networks import BaseNetwork

PRETRAINED = "distilbert/distilbert-base-cased"
FOLDS = 3
COPIES = 12
"""The varied copies of each written or real page."""
REHEARSED = 4000
"""The invented pages that the classifiers see again among the real ones."""
NETWORK_WEIGHT, CLASSIFIER_WEIGHT = 0.7, 0.45
"""Each is a whole model, so their scores are averaged rather than added."""


@dataclass(frozen=True)
class Corpus:
    labelled: Sequence[Page] = ()
    unlabelled: Sequence[Page] = ()

    @property
    def works(self) -> set[str]:
        return {page.work for page in (*self.labelled, *self.unlabelled)}

    def without(self, works: Collection[str]) -> "Corpus":
        if unknown := set(works) - self.works:
            raise InputError(f"no work is called {min(unknown)}: there are {', '.join(sorted(self.works)) or 'none'}")
        return Corpus(
            *([page for page in pages if page.work not in works] for pages in (self.labelled, self.unlabelled))
        )


def inventory_of(pages: Sequence[Page], conventions: Conventions) -> Inventory:
    tags = sorted({unindexed(field.path) for page in pages for record in page.records for field in record.fields})
    groups = {step for path in tags for step in path.split(".")[:-1]}
    paths = [path for path in tags if path.split(".")[-1] not in groups]
    return Inventory(tuple(conventions.kinds), tuple(Label.among(path, paths) for path in paths), conventions.other)


@dataclass(frozen=True)
class Base:
    """What is learned from invented pages alone."""

    reader: Bundle
    rehearsed: Sequence[Tagged]
    network: "BaseNetwork | None"

    @classmethod
    def trained(cls, name: str, more: Sequence[Page] = (), pretrained: str = PRETRAINED, effort: float = 1) -> "Base":
        """It has room for the paths of some `more` pages, and learns nothing else from them."""
        conventions, books, pages = conventions_of(name), drawn_books(name, effort), written_pages(name)
        inventory, network = inventory_of([*books, *pages, *more], conventions), None
        drawn = [tagged(book, inventory) for book in books]
        written = [tagged(page, inventory) for page in with_copies(pages, round(COPIES * effort))]
        if conventions.network:
            from kgplugin.training.networks import BaseNetwork

            network = BaseNetwork.trained(head_sizes(inventory), drawn, written, pretrained, effort)
        weights = classifiers.trained(inventory, (), drawn + written, (1,), (1, 0.3, 0.1))
        rehearsed = Random(0).sample(drawn, min(len(drawn), round(REHEARSED * effort))) + written
        return cls(Bundle(name, inventory, weights, conventions, source_of(name)), rehearsed, network)

    def taught(self, corpus: Corpus) -> Bundle:
        """The reader, after it has also learned from real text."""
        inventory, weights, network = self.reader.inventory, self.reader.weights, None
        real = [tagged(page, inventory) for page in with_copies(corpus.labelled, COPIES)]
        if real:
            weights = classifiers.trained(inventory, weights, [*self.rehearsed, *real], (0.5,), (0.15,))
        if self.network:
            student = self.network.taught(real, [words_on(page) for page in corpus.unlabelled])
            weights, network = classifiers.scaled(weights, CLASSIFIER_WEIGHT), student.exported(NETWORK_WEIGHT)
        return replace(self.reader, weights=weights, network=network, works=tuple(sorted(corpus.works)))


def _starts(reader: Bundle, page: Page) -> tuple[Array, Array, Sequence[Record]]:
    words = words_on(page)
    return words, reader.wrapper.find_starts(words, np.zeros(len(words), CONSTRAINT)), page.records


def fitted(reader: Bundle, held_out: Sequence[tuple[Bundle, Page]]) -> Bundle:
    """With the costs and the calibration that suit these pages, each as read by a reader that has not seen it."""
    if not held_out:
        return reader
    costs = fit_costs([_starts(*pair) for pair in held_out], reader.conventions.under(reader.inventory.kinds))
    read = [outcomes(replace(other, costs=costs), page) for other, page in held_out]
    return replace(reader, costs=costs, calibration=fit_calibration(read, list(reader.inventory.index)))


def build(base: Base, corpus: Corpus, jobs: int = 1, with_folds: bool = False) -> list[Bundle]:
    """The reader and, if asked for, that of each fold, whose costs and calibration are fitted on the other folds."""
    folds = folds_of(corpus.labelled, FOLDS)
    whole, *partial = _each(base.taught, [corpus.without(works) for works in (set(), *folds)], jobs)
    held_out = [(reader, page) for reader in partial for page in corpus.labelled if page.work not in reader.works]
    return [
        fitted(reader, [(other, page) for other, page in held_out if other is not reader])
        for reader in ([whole, *partial] if with_folds else [whole])
    ]


_inherited: list[Callable[[Corpus], Bundle]] = []
"""What a forked worker is to call. It holds a gigabyte of pages, which are not sent to each."""


def _call_inherited(corpus: Corpus) -> Bundle:
    return _inherited[-1](corpus)


def _each(teach: Callable[[Corpus], Bundle], corpora: Sequence[Corpus], jobs: int) -> list[Bundle]:
    if jobs == 1 or "fork" not in multiprocessing.get_all_start_methods():
        return list(map(teach, corpora))
    _inherited[:] = [teach]
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("fork")) as workers:
        return list(workers.map(_call_inherited, corpora))
