"""The `book` protocol of `lists.py` on lists of other kinds, with the precision and recall of what is then asserted.

    python benchmarks/any_list.py ../shared/corpus/lists ../shared/bench [--budgets 0 20 60] [--unseen INVENTED.npz]

A budget of 0 is the first record of each kind, and no answer. With `--unseen`, each list is read by a prior that has
learned from no list of its kind. `python -m kgplugin.training.any_list -o INVENTED.npz` makes the one to start from.
"""

import argparse
import sys
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from kgplugin.lists.any_list.prior import PATH, prior
from kgplugin.training.any_list.build import second_stage

FOLDS = (
    ("anystyle", "venice", "lawyers", "physicians", "officers"),  # bibliographies and tables
    ("autographs", "banished", "oaths", "land"),  # sale catalogues and rolls
    ("de-", "ghent", "nyc"),  # directories
)
COLUMNS = "word F1", "record F1", "place F1", "labels"


def row_of(document, budget: int) -> list[float]:
    import lists
    from score import prf, tally

    product = lists.product()
    figures = lists.figures(next(lists.book(lambda _: product, document, budget)))
    examples = {record["kind"]: (record["start"], record["end"]) for record in reversed(document.records)}
    asserted = [record.to_dict() for record in product.reader.read(document.text).sure()]
    precision, recall, _ = prf(tally(document.anonymous(), asserted, [*examples.values()]), "word")
    return [*(figures[column] for column in COLUMNS), precision, recall]


def priors(folder: Path, invented: Path | None) -> dict:
    """The prior that reads each list, by its name."""
    labels, chosen = sorted(folder.glob("*.jsonl")), {}
    for fold in FOLDS if invented else [("",)]:
        others = [path for path in labels if not path.name.startswith(fold)]
        trained = second_stage(prior(invented or PATH), others)
        chosen |= {path.stem: trained for path in labels if path not in others}
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("bench")
    parser.add_argument("--budgets", type=int, nargs="+", default=[60])
    parser.add_argument("--unseen", type=Path)
    args = parser.parse_args()
    sys.path.insert(0, args.bench)
    from corpus import documents

    chosen = priors(args.folder, args.unseen)
    for budget in args.budgets:
        print(f"{f'budget {budget}':28}" + "".join(f"{name:>12}" for name in (*COLUMNS, "asserted P", "asserted R")))
        rows = []
        for document in documents(args.folder):
            with patch("kgplugin.lists.any_list.reader.prior", return_value=chosen[document.name]):
                rows.append(row_of(document, budget))
            print(f"  {document.name:26}" + "".join(f"{figure:12.1f}" for figure in rows[-1]), flush=True)
        print(f"  {'mean':26}" + "".join(f"{mean(column):12.1f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
