"""Build the bundled readers from their patterns: `python -m kgplugin.lists.build [NAME...]`."""

from collections.abc import Sequence

from kgplugin.lists.bundled.bundle import Bundle
from kgplugin.lists.bundled.catalogue import bundled_names, conventions_of, weights_path
from kgplugin.lists.labels.inline import parse_labelled
from kgplugin.lists.model.fitting import labelled_sequences, train
from kgplugin.lists.model.wrapper import Inventory, Label, Wrapper
from kgplugin.training.books import pages_of, source_of

ROOM = 1_000_000
KEPT = 20_000
"""The features that each classifier keeps after a first pass. So few stay in the processor's cache."""
SAMPLE = 1000
"""The pages from which the paths are gathered."""


def build(name: str) -> Bundle:
    conventions, pages = conventions_of(name), pages_of(name)
    kinds = tuple(conventions.kinds)
    records = [record for page, _ in pages[:SAMPLE] for record in parse_labelled(page, kinds)[1]]
    tagged = sorted({field.path for record in records for field in record.fields})
    groups = {step for path in tagged for step in path.split(".")[:-1]}
    paths = [path for path in tagged if path.split(".")[-1] not in groups]
    wrapper = Wrapper(Inventory(kinds, tuple(Label.among(path, paths) for path in paths), conventions.other), room=ROOM)
    sequences = labelled_sequences(pages, wrapper.inventory)
    for shares in (1,), (1, 0.3, 0.1):
        train(wrapper, sequences, *shares)
        weights = tuple(classifier.weights(KEPT) for classifier in wrapper.classifiers)
        wrapper = Wrapper(wrapper.inventory, weights)
    return Bundle(name, wrapper.inventory, weights, conventions, source_of(name))


def main(names: Sequence[str]) -> None:
    for name in names or bundled_names():
        build(name).save(weights_path(name))
