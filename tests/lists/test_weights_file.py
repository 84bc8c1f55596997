"""Weights are used only with the features that they were trained on."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from kgplugin import InputError
from kgplugin.lists.bundled.bundle import Bundle, bundle
from kgplugin.lists.model import wrapper
from kgplugin.lists.model.feature_hash import feature_hash
from kgplugin.lists.tokens import word_table
from kgplugin.resources import ONTOLOGIES


@pytest.fixture
def saved(tmp_path):
    """The directory's weights in a new file, with some entries of the header changed or, with None, left out."""

    def save(**changes):
        bundle("directory").save(path := tmp_path / "reader.npz")
        with np.load(path) as file:
            arrays = dict(file)
        header = json.loads(arrays["about"].item()) | changes
        np.savez(path, **arrays | {"about": json.dumps({key: value for key, value in header.items() if value})})
        return path

    return save


@pytest.mark.parametrize("changes", [{}, {"format": 1, "features": None}], ids=["today's", "format 1"])
def test_saved_weights_load_as_they_were(saved, changes):
    loaded = Bundle.load("directory", saved(**changes))
    assert loaded.inventory == bundle("directory").inventory
    np.testing.assert_equal(loaded.weights, bundle("directory").weights)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"format": 4}, "has format 4"), ({"features": "0f"}, "other features: run .* kgplugin.lists.build directory")],
)
def test_weights_that_do_not_fit_are_refused(saved, changes, cause):
    with pytest.raises(InputError, match=f"reader.npz: .*{cause}"):
        Bundle.load("directory", saved(**changes))


@pytest.mark.parametrize("size", [0, 2, 5000])
def test_a_file_that_was_cut_short_is_refused(saved, size):
    path = saved()
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(InputError, match=r"reader\.npz: not a file of weights"):
        Bundle.load("directory", path)


@pytest.mark.parametrize("which", range(3))
def test_the_hash_depends_on_every_value_that_a_template_reads(monkeypatch, which):
    """If this fails for a new value, give feature_hash_sample.txt a line on which it is not 0."""
    usual, features = feature_hash(), wrapper.FEATURES[which]
    for slot in sorted(set(features.templates[~features.verbatim].flat) - {0}):
        changed = [*wrapper.FEATURES]
        changed[which] = features._replace(templates=features.templates * (features.templates != slot))
        monkeypatch.setattr(wrapper, "FEATURES", changed)
        assert feature_hash.__wrapped__() != usual, slot


@pytest.mark.parametrize("step", ["measure_lines", "find_paging", "find_sequences", "look_for_lists"])
def test_the_hash_depends_on_how_words_are_described(monkeypatch, step):
    usual = feature_hash()
    monkeypatch.setattr(word_table, step, lambda *_: None)
    assert feature_hash.__wrapped__() != usual


def test_a_new_cue_word_is_read_with_the_same_weights(tmp_path):
    copy = shutil.copytree(ONTOLOGIES, tmp_path / "ontologies")
    english = copy / "languages" / "en.toml"
    english.write_text(english.read_text("utf-8").replace('\ndied = "', '\ndied = "unhatched '), "utf-8")
    program = f"""
import pathlib, kgplugin.resources
kgplugin.resources.ONTOLOGIES = pathlib.Path({str(copy)!r})
print(kgplugin.ListReader.bundled("family").read("1. Ann Vesk, unhatched 3 May 1701.").records[0].fields[-1].path)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "Death.Date\n"
