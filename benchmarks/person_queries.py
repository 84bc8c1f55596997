"""The named queries about one person, in a small store and a large one.

    python benchmarks/person_queries.py [--people 1000000] [--keep FOLDER]

Both stores hold one invented family, and as many books of other invented people as make up the number. Each query is
bound by name and by IRI. The target is at most twice the time in the large store.
"""

import argparse
import random
import re
import tempfile
import time
from pathlib import Path

import pyoxigraph as ox

from kgplugin import Document, Field, Record, facts, load_shape
from kgplugin.store import TripleStore

SMALL, FAMILIES_A_BOOK = 10_000, 1000
SYLLABLES = [
    "ab",
    "bel",
    "cor",
    "dun",
    "el",
    "fen",
    "gar",
    "hol",
    "ing",
    "kes",
    "lor",
    "mar",
    "nor",
    "pen",
    "ros",
    "wick",
]
ASKED = {
    "people": ("name", "person"),
    "children": ("parentName", "parent", "childName", "child"),
    "descendants": ("ancestorName", "ancestor"),
    "ancestors": ("descendantName", "descendant"),
    "siblings": ("name", "person"),
    "spouses": ("name", "person"),
    "family": ("name", "person"),
    "implausible": ("name", "person"),
    "provenance": ("subject",),
    "inferences": ("subject",),
}


def book(families: list[list[tuple[str, int]]]) -> bytes:
    """Each family is a head, a wife and children, with their years of birth."""
    lines, records, at = [], [], 0
    for (head, born), (wife, _), *children in families:
        parent = at
        for line in [f"{head}, {born}, {wife}", *(f"{name}, {year}" for name, year in children)]:
            spans = [(at + found.start(), at + found.end()) for found in re.finditer(r"\w[^,]*", line)]
            paths = ["Name", "Birth.Date", "Marriage.Spouse.Name"]
            fields = tuple(Field(path, *span) for path, span in zip(paths, spans, strict=False))
            records.append(
                Record(at, at + len(line), *(("Head", fields) if at == parent else ("Child", fields, parent)))
            )
            lines.append(line)
            at += len(line) + 1
    return facts.graph_of(Document("\n".join(lines), "invented.txt"), load_shape("family"), records).nquads


def strangers(seed: int) -> bytes:
    """Ten people a family."""
    draw = random.Random(seed)

    def word() -> str:
        return "".join(draw.choices(SYLLABLES, k=3)).title()

    years = (draw.randrange(1600, 1900) for _ in range(FAMILIES_A_BOOK))
    return book(
        [[(f"John {word()}", y), (f"Mary {word()}", y), *((word(), y + 25 + n) for n in range(8))] for y in years]
    )


def store_of(folder: Path, people: int) -> ox.Store:
    store = ox.Store(folder)
    if not store.contains_named_graph(done := ox.NamedNode("urn:filled")):
        line = [("Amos Quill", 1700), ("Caleb Quill", 1730), ("Enoch Quill", 1760), ("Silas Quill", 1790)]
        families = [
            [head, (f"Ruth Vane{'s' * n}", 0), line[n + 1], ("Lois", head[1] + 33)] for n, head in enumerate(line[:3])
        ]
        store.bulk_load(book(families), ox.RdfFormat.N_QUADS)
        for seed in range(people // (10 * FAMILIES_A_BOOK)):
            store.bulk_load(strangers(seed), ox.RdfFormat.N_QUADS)
        store.add_graph(done)
        store.optimize()
    return store


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--people", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the stores for the next run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        stores = [TripleStore(store_of((args.keep or Path(scratch)) / str(n), n)) for n in (SMALL, args.people)]
        [caleb] = stores[0].query("people", name="Caleb Quill")
        print(f"{'query':28}{'rows':>5}{SMALL:>10,}{args.people:>11,}  ratio  (ms of CPU, best of 15)")
        for query, parameters in ASKED.items():
            for parameter in parameters:
                bind = {parameter: caleb["name" if "name" in parameter.lower() else "person"]}
                best = [float("inf")] * 2
                for at, store in [*enumerate(stores)] * 15:
                    began = time.process_time()
                    rows = store.query(query, bind)
                    best[at] = min(best[at], (time.process_time() - began) * 1000)
                    if best[at] > 200 and at:
                        break
                print(
                    f"{query + ' ' + parameter:28}{len(rows):5}{best[0]:10.2f}{best[1]:11.2f}{best[1] / best[0]:7.1f}"
                )


if __name__ == "__main__":
    main()
