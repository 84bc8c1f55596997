"""The network that reads is the network that was trained."""

import numpy as np
import pytest

from kgplugin.lists.bundled.bundle import bundle
from kgplugin.lists.model import network
from kgplugin.lists.model.network_inputs import keys_of
from kgplugin.lists.tokens.word_table import words_of
from kgplugin.resources import ONTOLOGIES

TEXT = (ONTOLOGIES / "sample.txt").read_text("utf-8")
HEADS = [6, 9, 5, 4]


def test_reading_computes_what_pytorch_does(torch, monkeypatch):
    from kgplugin.training.lstm import Lstm

    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    torch.manual_seed(0)
    words = words_of(TEXT)
    known = np.unique(keys_of(words)[:, 0])[::2]
    model = Lstm(HEADS, known, np.random.default_rng(0).normal(size=(len(known), 8)).astype("f"))
    model.admit(keys_of(words), 2)
    model.embeddings[1:].normal_(0, 0.3)
    with torch.no_grad():
        model.output.weight *= 10
    wanted = model.predicted([keys_of(words)]).split(HEADS, -1)
    for scores, right in zip(model.exported().scores(words), wanted[:3], strict=True):
        assert right.std(0).mean() > 0.1
        np.testing.assert_allclose(torch.from_numpy(scores).log_softmax(-1), right, atol=0.01)


def test_windows_join_with_no_seam(monkeypatch):
    words, reader = words_of(TEXT * 3), bundle("family").network
    whole = reader.scores(words)
    monkeypatch.setattr(network, "WINDOW", 100)
    for joined, scores in zip(reader.scores(words)[:2], whole[:2], strict=True):
        assert joined.shape == scores.shape
        assert np.mean(joined.argmax(1) == scores.argmax(1)) > 0.98


@pytest.mark.parametrize("text", ["", "\n", "x"])
def test_an_empty_text_has_scores_too(text):
    words = words_of(text)
    assert [len(scores) for scores in bundle("family").network.scores(words)] == [len(words)] * 3
