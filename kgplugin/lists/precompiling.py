"""Compile the reader's kernels on two cores, the first time that they are needed.

Numba compiles one function at a time, when it is first called. So a second process runs the decoders on an empty
text, which leaves them in the cache, while this one does the same with the other kernels. If that process fails, the
reading compiles what is missing.
"""

import multiprocessing
import os
import subprocess
import sys
from contextlib import suppress
from functools import cache

import numpy as np

from kgplugin.garbage_collection import without_collecting
from kgplugin.jit import awaits_caching
from kgplugin.lists.model.tags import CONSTRAINT, FIRST_KIND, PREDICTION
from kgplugin.lists.model.value_decoder import find_values
from kgplugin.lists.model.wrapper import Inventory, Label, Wrapper
from kgplugin.lists.nesting.beam_search import nest
from kgplugin.lists.tokens.scanning import WORD
from kgplugin.lists.tokens.word_table import words_of

_SECOND_PROCESS = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import compile_decoders as run; run()"


@cache
def precompile() -> None:
    """A worker of a pool starts no second process: the other workers have the other cores."""
    if multiprocessing.parent_process() or (os.cpu_count() or 1) == 1 or not awaits_caching(find_values):
        return
    command, silent = [sys.executable, "-Pc", _SECOND_PROCESS, *sys.path], subprocess.DEVNULL
    with suppress(OSError), subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent):
        _compile_tokens_and_nesting()


@without_collecting()
def compile_decoders() -> None:
    wrapper = Wrapper(Inventory(("Kind",), (Label.among("Path", ()),)))
    wrapper.decode(np.zeros(2, WORD), np.zeros(2, CONSTRAINT))
    os._exit(0)  # to free all that the compiler made would take another half second


@without_collecting()
def _compile_tokens_and_nesting() -> None:
    words = words_of("")
    nest(words, np.zeros(len(words), PREDICTION), np.zeros((FIRST_KIND, FIRST_KIND), np.bool_), {})
