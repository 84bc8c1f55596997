"""Compile the reader's kernels on two cores, the first time that they are needed.

Numba compiles one function at a time, when it is first called. So a second process runs half of the kernels on an
empty text, which leaves them in the cache, while this one does the same with the rest. If that process fails, the
reading compiles what is missing.
"""

import os
import subprocess
import sys
from contextlib import suppress
from functools import cache

import numpy as np

from kgplugin.garbage_collection import without_collecting
from kgplugin.jit import awaits_caching
from kgplugin.lists.model.network_inputs import keys_of
from kgplugin.lists.model.tags import CONSTRAINT, FIRST_KIND, PREDICTION
from kgplugin.lists.model.value_decoder import find_values
from kgplugin.lists.model.wrapper import Inventory, Label, Wrapper
from kgplugin.lists.nesting.beam_search import nest
from kgplugin.lists.nesting.candidates import entries_of
from kgplugin.lists.tokens.scanning import WORD
from kgplugin.lists.tokens.word_table import words_of

_SECOND_PROCESS = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import compile_second_half as run; run()"
_NO_WORDS, _NO_PREDICTIONS = np.zeros(2, WORD), np.zeros(2, PREDICTION)
_NOTHING_UNDER = np.zeros((FIRST_KIND, FIRST_KIND), np.bool_)


@cache
def precompile() -> None:
    if not sys.executable or (os.cpu_count() or 1) == 1 or not awaits_caching(find_values):
        return
    command, silent = [sys.executable, "-Pc", _SECOND_PROCESS, *sys.path], subprocess.DEVNULL
    with suppress(OSError), subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent):
        _compile_first_half()


@without_collecting()
def _compile_first_half() -> None:
    words_of("")
    nest(_NO_WORDS, _NO_PREDICTIONS, _NOTHING_UNDER, {})


@without_collecting()
def compile_second_half() -> None:
    """It starts with a part of nesting, to have that ready when the first process comes to it, and ends the process."""
    entries_of(_NO_WORDS, _NO_PREDICTIONS, _NOTHING_UNDER)
    keys_of(_NO_WORDS)
    Wrapper(Inventory(("Kind",), (Label.among("Path", ()),))).decode(_NO_WORDS, np.zeros(2, CONSTRAINT))
    os._exit(0)  # to free all that the compiler made would take another half second
