"""Kill `kgplugin load` at random moments, and look at all graphs after each.

Each round loads one of two texts of the same book, which replaces the other, and a book that is new to the store.
Every graph must then be one that an undisturbed load gives, whole and catalogued, and none may have gone.

    python benchmarks/kills.py BOOK.txt [--kills 50] [--store URL]
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import pyoxigraph as ox

from kgplugin import KnowledgeGraph
from kgplugin.examples import text_hash

FACTS = "https://kgplugin.example/graph/"


def seen(kg: KnowledgeGraph) -> dict[str, tuple[int, int, str]]:
    """For each graph of facts, by a query over all graphs: its size, a digest of its subjects, and its document."""
    rows = kg.query("SELECT ?g ?s (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } } GROUP BY ?g ?s")
    graphs: dict[str, set[tuple[str, int]]] = {entry.graph: set() for entry in kg.graphs()}
    for row in (row for row in rows if row["g"].startswith(FACTS)):
        graphs.setdefault(row["g"], set()).add((row["s"], row["n"]))
    documents = {entry.graph: kg.document(entry.graph).hash for entry in kg.graphs()}
    return {g: (sum(n for _, n in rows), hash(frozenset(rows)), documents.get(g, "")) for g, rows in graphs.items()}


def kills(text: str, store: str, folder: Path, count: int) -> Counter[str]:
    book, other, pick = folder / "book.txt", folder / "other.txt", random.Random(0)
    texts = [text, f"PREFACE\n\n{text}"]
    other.write_text(re.sub(r"\b1[5-9]\d\d\b", lambda year: str(int(year[0]) + 1), text), "utf-8")
    reference, whole = KnowledgeGraph(ox.Store()), set()
    for version in texts:
        book.write_text(version, "utf-8")
        graph, extra = (report.graph for report in reference.load_all([book, other]))
        whole |= set(seen(reference).items())

    kg, outcomes = KnowledgeGraph(store), Counter[str]()
    command = [Path(sys.executable).with_name("kgplugin"), "load", book, other, "--store", store]

    def load(turn: int, seconds: float | None) -> bool:
        if kg.has_graph(extra):
            kg.drop(extra)
        book.write_text(texts[turn], "utf-8")
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                assert process.wait(seconds) == 0
            except subprocess.TimeoutExpired:
                process.kill()
        if seconds and "://" in store:  # let the server finish a request that it has whole
            time.sleep(1)
        return bool(process.returncode)

    load(0, None)
    began = time.monotonic()
    load(1, None)
    took, before = time.monotonic() - began, seen(kg)
    while outcomes["kills"] < count:
        turn = int(before[graph][2] == text_hash(texts[0]))
        killed = load(turn, seconds := took * pick.uniform(0.1, 1))
        took = took * 1.02 if killed else seconds  # the machine may grow busier or quieter
        with KnowledgeGraph(store) as reopened:
            after = seen(reopened)
        outcomes["kills"] += killed
        outcomes["half graphs"] += len(set(after.items()) - whole)
        outcomes["lost graphs"] += graph not in after
        outcomes["left the old graph" if after.get(graph) == before[graph] else "left the new graph"] += killed
        before = after
    load(0, None)
    outcomes["half graphs"] += len(set(seen(kg).items()) - whole)
    outcomes["lost graphs"] += 2 - len(seen(kg))
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("book", type=Path)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--store", help="an empty store of your own; by default a temporary folder")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        outcomes = kills(args.book.read_text("utf-8"), args.store or f"{scratch}/kg", Path(scratch), args.kills)
    print(json.dumps(outcomes))
    sys.exit(bool(outcomes["half graphs"] or outcomes["lost graphs"]))


if __name__ == "__main__":
    main()
