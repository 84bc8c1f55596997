"""The commands that build the bundled weights."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize("module", ["kgplugin.training.trees", "kgplugin.training.any_list"])
def test_a_build_explains_itself(module):
    said = subprocess.check_output([sys.executable, "-m", module, "--help"], text=True)
    assert said.startswith(f"Usage: python -m {module} ")
