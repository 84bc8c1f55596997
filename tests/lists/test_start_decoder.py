"""Compiled loops check no index, so this runs a part of one as plain Python, which does."""

import numpy as np

from kgplugin.lists.adapting.passages import Passage
from kgplugin.lists.model.start_decoder import _could_start
from kgplugin.lists.model.start_features import STATE
from kgplugin.lists.tokens.word_table import words_of


def test_no_word_is_read_beyond_a_sample_that_ends_inside_a_name():
    text = "He was a cooper. Mary Ann Whitlock Penrose kept the shop."
    sample = Passage(text, words_of(text), ()).part(0, 6).words.view(np.recarray)
    mary = len(sample) - 2
    assert text[sample[mary].start : sample[mary].end] == "Mary" and mary + sample[mary].next >= len(sample)
    assert not _could_start(sample, mary, np.zeros(1, STATE).view(np.recarray)[0], run_in=False)
