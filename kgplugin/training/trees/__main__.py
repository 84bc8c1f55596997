"""The command `python -m kgplugin.training.trees OUTLINE...`, which writes ontologies/family/tree.json."""

import sys
from pathlib import Path

from kgplugin.training.trees.build import build

build([*map(Path, sys.argv[1:])]).save()
