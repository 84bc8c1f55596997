"""The family reader's figures on works that it has not seen: each excerpt is read by the fold that lacks its work.

    python -m kgplugin.lists.build family --labelled ../shared/corpus/training ... --folds --output built
    python benchmarks/folds.py built ../shared/corpus/training ../shared/bench [bundled] [asserted] [assisted]

The protocols and the scores are those of `lists.py` in the last folder.
"""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from kgplugin.lists.bundled.catalogue import header_of
from kgplugin.training.corpus import work_of

BUDGET = 60
LOW_PRECISION = 90


def score_fold(fold: Path, folder: Path, protocol: str) -> None:
    """Print the counts of each excerpt of the works that this process's reader has not seen."""
    import corpus
    import lists

    seen = header_of(fold / "family.npz")["works"]
    for document in corpus.documents(folder):
        if work_of(document.path) not in seen:
            counts = sum(getattr(lists, protocol)(lists.product, document, BUDGET), Counter())
            print(json.dumps([document.name, list(counts.items())]))


def counts_of(built: Path, folder: Path, bench: Path, protocol: str) -> dict[str, Counter]:
    rows = []
    for fold in sorted(built.glob("fold-*")):
        command = [sys.executable, __file__, "--fold", fold, folder, bench, protocol]
        printed = subprocess.check_output(command, env=os.environ | {"KGPLUGIN_READERS": str(fold)})
        rows += map(json.loads, printed.splitlines())
    return {
        name: Counter({tuple(key) if isinstance(key, list) else key: count for key, count in counts})
        for name, counts in rows
    }


def main(built: Path, folder: Path, bench: Path, protocols: list[str]) -> None:
    from lists import figures

    for protocol in protocols or ["bundled", "asserted", "assisted"]:
        each = counts_of(built, folder, bench, protocol)
        pooled = figures(sum(each.values(), Counter()))
        low = [name for name, row in each.items() if row["word", "found"] and figures(row)["word P"] < LOW_PRECISION]
        print(protocol, f"of {len(each)}:", ", ".join(f"{name} {pooled[name]:.1f}" for name in pooled if name != "s"))
        print(f"  precision under {LOW_PRECISION} in {len(low)}:", *low)


if __name__ == "__main__":
    is_fold = sys.argv[1] == "--fold"
    *folders, bench_folder = map(Path, sys.argv[1 + is_fold : 4 + is_fold])
    sys.path.insert(0, str(bench_folder))
    if is_fold:
        score_fold(*folders, sys.argv[5])
    else:
        main(*folders, bench_folder, sys.argv[4:])
