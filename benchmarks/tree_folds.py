"""The figures of `trees.py` on books that neither the reader nor the tree's weights have seen.

    python benchmarks/tree_folds.py built ../shared/corpus/trees ../shared/bench

`built` has the readers of `folds.py`. With each, the tree's weights are fitted to the books that it has learned from,
and the others are scored with no answer and with twelve.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import mean

from kgplugin.facts.kinship.tree import weights
from kgplugin.lists.bundled.catalogue import header_of
from kgplugin.training.trees.build import build

COLUMNS = "rooted", "parents", "misplaced"
ANSWERS = 12


def score_fold(fold: Path, folder: Path) -> None:
    from trees import figures, tally

    seen, outlines = header_of(fold / "family.npz")["works"], sorted(folder.glob("*.tree"))
    weights.FILE = fold / "tree.json"
    build([outline for outline in outlines if outline.stem in seen]).save(weights.FILE)
    weights.bundled_weights.cache_clear()
    for outline in (outline for outline in outlines if outline.stem not in seen):
        unaided, answered = (figures(tally(outline, budget)) for budget in (0, ANSWERS))
        print(json.dumps([outline.stem, [*(unaided[column] for column in COLUMNS), answered["rooted"]]]))


def main(built: Path, folder: Path, bench: str) -> None:
    rows = {}
    for fold in sorted(built.glob("fold-*")):
        command = [sys.executable, __file__, "--fold", fold, folder, bench]
        printed = subprocess.check_output(command, env=os.environ | {"KGPLUGIN_READERS": str(fold)})
        rows |= dict(map(json.loads, printed.splitlines()))
    rows = dict(sorted(rows.items())) | {"mean": [*map(mean, zip(*rows.values(), strict=True))]}
    print(" " * 12 + "".join(f"{name:>12}" for name in (*COLUMNS, "answered")))
    for name, row in rows.items():
        print(f"{name:12}" + "".join(f"{figure:12.1f}" for figure in row))


if __name__ == "__main__":
    is_fold = sys.argv[1] == "--fold"
    first, folder, bench = sys.argv[1 + is_fold :]
    sys.path.insert(0, bench)
    score_fold(Path(first), Path(folder)) if is_fold else main(Path(first), Path(folder), bench)
