"""Compiled loops run wherever the package is installed."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
from kgplugin.jit import jit
from kgplugin.lists.compiled_loops import kernel

@kernel
def double(number):
    return 2 * number

@jit("(i8,)")
def successor(number):
    return number + 1

print(successor(double(20)))
"""


@pytest.mark.parametrize("writable", [True, False])
def test_a_loop_is_cached_if_there_is_a_place_and_runs_if_there_is_none(tmp_path, writable):
    (tmp_path / "loops.py").write_text(PROGRAM)
    (tmp_path / "tmp").mkdir()
    # A file where a folder is wanted stops even the superuser, whom permissions do not.
    for name in ("home",) if writable else ("home", "__pycache__"):
        (tmp_path / name).touch()
    env = {name: value for name, value in os.environ.items() if name not in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")}
    env |= {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path / "tmp")}
    assert subprocess.check_output([sys.executable, tmp_path / "loops.py"], env=env, text=True) == "41\n"
    assert [path.parent.name for path in tmp_path.rglob("*.nbi")] == ["__pycache__"] * 2 * writable


@pytest.mark.skipif(os.cpu_count() == 1, reason="one core has no second process")
def test_a_first_reading_compiles_each_kernel_once_and_the_decoders_in_another_process(tmp_path):
    program = """
from kgplugin import ListReader
from kgplugin.lists.model.start_decoder import find_starts
from kgplugin.lists.model.value_decoder import find_values

first = ListReader.bundled("family").read("1. Andrew Tew, b. 1772; d. 1802.").records[0]
print(first.fields[-1].path, len(find_starts.stats.cache_misses) + len(find_values.stats.cache_misses))
"""
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", program], env=env, text=True) == "Death.Date 0\n"
    assert len([*tmp_path.rglob("*.nbc")]) == len([*tmp_path.rglob("*.nbi")])
