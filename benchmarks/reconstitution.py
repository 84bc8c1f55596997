"""Families rebuilt from registers, through `load` and the queries, against model-labelled families.

    python benchmarks/reconstitution.py [--errors] [NAME...]

A file in registers/ names a text of the corpus, and then gives one family a line. A number is the line of the text on
which a child's entry begins, and `=` joins the entries of one child. Only the entries that are given are scored: those
that name no parent, or whose family a reader cannot tell, are left out. An entry that is not read counts as missed.
Two entries are found to be siblings if they are two people, and all the parents of one are parents of the other.
"""

import argparse
import tempfile
from collections import defaultdict
from itertools import combinations
from pathlib import Path

from kgplugin import KnowledgeGraph, open_document

LABELS = Path(__file__).resolve().parent / "registers"
CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
RECORDS = """PREFIX kg: <https://w3id.org/kgplugin#> PREFIX sdo: <https://schema.org/>
    SELECT ?span ?person { ?span ?reading ?person . ?reading kg:reads ?property
    VALUES ?property { sdo:birthDate sdo:deathDate kg:baptismDate kg:burialDate sdo:name } }"""

Pairs = set[tuple[int, int]]


def labelled(rows: list[str]) -> tuple[list[int], Pairs, Pairs]:
    """The lines, the pairs of siblings, and the pairs of entries of one child."""
    families = [[[*map(int, child.split("="))] for child in row.split()] for row in rows]
    same = {pair for family in families for child in family for pair in combinations(sorted(child), 2)}
    lines = [sorted(line for child in family for line in child) for family in families]
    siblings = {pair for family in lines for pair in combinations(family, 2)} - same
    return sorted(line for family in lines for line in family), siblings, same


def found(path: Path, lines: list[int]) -> tuple[Pairs, Pairs]:
    text, parents, person = open_document(path).text, defaultdict(set), {}
    with tempfile.TemporaryDirectory() as folder, KnowledgeGraph(Path(folder) / "register.kg") as kg:
        kg.load(path)
        for row in kg.query("children"):
            parents[row["child"]].add(row["parent"])
        cited = sorted((int(row["span"].rpartition("=")[2].split(",")[0]), row["person"]) for row in kg.query(RECORDS))
    for start, iri in cited:  # the first child on the line, since a parent may be someone's child too
        if iri in parents:
            person.setdefault(text.count("\n", 0, start) + 1, iri)
    siblings, same = set(), set()
    for one, other in combinations([line for line in lines if line in person], 2):
        first, second = parents[person[one]], parents[person[other]]
        if person[one] == person[other]:
            same.add((one, other))
        elif first <= second or second <= first:
            siblings.add((one, other))
    return siblings, same


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=sorted(path.stem for path in LABELS.glob("*.families")))
    parser.add_argument("--errors", action="store_true")
    arguments = parser.parse_args()
    for name in arguments.names:
        source, *rows = (LABELS / f"{name}.families").read_text().splitlines()
        lines, *truths = labelled(rows)
        for what, truth, pairs in zip(("siblings", "one child"), truths, found(CORPUS / source, lines), strict=True):
            right = len(truth & pairs)
            precision, recall = (f"{100 * right / len(of):.1f}" if of else "-" for of in (pairs, truth))
            print(f"{name:12} {what:10} precision {precision:>5}  recall {recall:>5}  of {len(truth)} pairs")
            if arguments.errors:
                print("  wrong:", *sorted(pairs - truth), "\n  missed:", *sorted(truth - pairs))


if __name__ == "__main__":
    main()
