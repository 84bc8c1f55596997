"""Time search, charts, relationships, the report, `implausible` and GEDCOM on a page, a book and two shelves.

    python benchmarks/research.py ../shared/corpus/books/{horton,franssen,stephens}.txt [--beside COMMAND] [--keep DIR]

The page is from the middle of the first book. The smaller shelf has each book once, and the larger ten times, with
other years. COMMAND is another version's `kgplugin`, which gets stores of its own.
Each figure is the best of some runs, in seconds by the clock, with the CPU's in brackets.
"""

import io
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import click
import requests
from timings import KGPLUGIN, cost, row, table

from kgplugin import KnowledgeGraph, kin
from kgplugin.exports import descendant_report
from kgplugin.web.server import Server

PAGE = 3000
COMMANDS = {
    "query people-by-name": "query people-by-name --bind words=barnabas --format csv",
    "query implausible": "query implausible --format csv",
    "export, a table": "export --format csv",
    "export, GEDCOM": "export --format gedcom",
}
"""Those that an earlier version has too."""


def shelves(books, copies, folder, command, name):
    files = []
    for copy in range(copies):
        for book in books:
            text = re.sub(r"\b1[5-9]\d\d\b", lambda year, by=copy: str(int(year[0]) - by), book.read_text("utf-8"))
            files.append(folder / f"{copy}-{book.name}")
            files[-1].write_text(text, "utf-8")
    text = files[0].read_text("utf-8")
    (page := folder / f"0-page-{books[0].name}").write_text(text[len(text) // 2 :][:PAGE], "utf-8")
    stores = {
        folder / f"{name}-{at}-{len(some)}.kg": some
        for at, some in enumerate([[page], files[:1], files[: len(books)], files])
    }
    for store, some in stores.items():
        if not store.exists():
            subprocess.run([command, "load", *some, "--year", "1900", "--store", store], check=True, stdout=sys.stderr)
    return [*stores]


def timed(work, runs=3):
    times = []
    for _ in range(runs):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    return "{:.3f} ({:.3f})".format(*map(min, zip(*times, strict=True)))


def run(command, words, store, runs):
    costs = [cost(command, *words.split(), "--store", store) for _ in range(runs)]
    return f"{min(one.wall for one in costs):.2f} ({min(one.seconds for one in costs):.2f})"


def family_in(kg, book):
    """In one book, the parent of the most children, and two of them."""
    document = next(entry.document for entry in kg.graphs() if re.fullmatch(f"0-.*{book.name}", entry.file_name))
    ties = sorted((tie["parent"], tie["child"]) for tie in kg.query("children") if document in tie["parent"])
    [(parent, _)] = Counter(parent for parent, _ in ties).most_common(1)
    return parent, *[child for above, child in ties if above == parent][:2]


def column(store, book, runs):
    with KnowledgeGraph(store) as kg:
        parent, child, sibling = family_in(kg, book)
        kg.reindex()
        times = {"library: the first search, which indexes": timed(lambda: kg.search("Barnabus Horton"), 1)}
        calls = {
            "search": lambda: kg.search("Barnabus Horton"),
            "people-by-name": lambda: kg.query("people-by-name", words="barnabas"),
            "descendants": lambda: kin.descendants(kg, parent),
            "ancestors": lambda: kin.ancestors(kg, child),
            "relationships": lambda: kin.relationships(kg, child, sibling),
            "report": lambda: descendant_report(kg, parent, io.BytesIO()),
        }
        times |= {f"library: {name}": timed(call) for name, call in calls.items()}
    with Server(str(store)) as server, requests.Session() as session:
        server.start()
        session.trust_env = False
        for path in ("explore?words=Barnabus+Horton", "things?", "people/descendants?", "downloads/report?"):
            url = f"{server.site.url}{path}&iri={parent}"
            times[f"HTTP: /{path.partition('?')[0]}"] = timed(lambda url=url: session.get(url).raise_for_status())
    new = {"search": "search Barnabus Horton", "chart": f"chart {parent}", "report": f"report {parent}"}
    return times | {f"command: {name}": run(KGPLUGIN, words, store, runs) for name, words in (new | COMMANDS).items()}


@click.command(help=__doc__)
@click.argument("books", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--beside", metavar="COMMAND")
@click.option("--keep", type=click.Path(path_type=Path), help="A folder that keeps the stores for the next run.")
@click.option("--runs", default=2, show_default=True, help="Of each command.")
@click.option("--copies", default=10, show_default=True, help="Of each book, on the larger shelf.")
def main(books, beside, keep, runs, copies):
    with tempfile.TemporaryDirectory() as scratch:
        (folder := keep or Path(scratch)).mkdir(exist_ok=True)
        columns = [column(store, books[0], runs) for store in shelves(books, copies, folder, KGPLUGIN, "this")]
        table("", "a page", "a book", f"{len(books)} books", f"{len(books) * copies} books")
        for name in columns[0]:
            row(name, *(times[name] for times in columns))
        stores = shelves(books, copies, folder, beside, "other") if beside else []
        for name, words in COMMANDS.items() if beside else ():
            row(f"the other version: {name}", *(run(beside, words, store, runs) for store in stores))


if __name__ == "__main__":
    main()
