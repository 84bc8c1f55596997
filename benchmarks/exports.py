"""Exports of real books: whether Gramps takes them, and how time and memory grow.

python benchmarks/exports.py gramps ../shared/corpus/books/*.txt
python benchmarks/exports.py scale ../shared/corpus/books/stephens.txt
"""

import gzip
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import gedcom7
import pyoxigraph as ox

from kgplugin import Document, KnowledgeGraph, open_document
from kgplugin.exports import FORMATS, export

BOOK = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("books", nargs=-1, required=True, type=BOOK)
def gramps(books: tuple[Path, ...]) -> None:
    """Import each book's GEDCOM 5.5.1 into Gramps, and validate its GEDCOM 7 with the gedcom7 package."""
    print("book\tpeople\tin Gramps\tfamilies\tin Gramps\twithheld\tGramps' report\tfaults in 7")
    for book in books:
        with TemporaryDirectory() as name, KnowledgeGraph(ox.Store()) as kg:
            kg.load(book)
            ours = export(kg, Path(name, "five.ged"))
            export(kg, seven := Path(name, "seven.ged"), "gedcom7")
            faults = gedcom7.validate(gedcom7.loads(seven.read_text("utf-8")))
            environment = {"GRAMPSHOME": name, "HOME": name, "LANG": "C.UTF-8", "PATH": os.defpath}
            command = ["gramps", "-q", "-i", "five.ged", "-e", "tree.gramps"]
            done = subprocess.run(command, cwd=name, env=environment, capture_output=True, text=True, check=True)
            report = (done.stdout + done.stderr).partition("import report:")[2].strip().splitlines()[0]
            theirs = gzip.decompress(Path(name, "tree.gramps").read_bytes())
        counts = (ours.people, theirs.count(b"<person "), ours.families, theirs.count(b"<family "), ours.withheld)
        print(book.name, *counts, report, len(faults), sep="\t", flush=True)


@main.command()
@click.argument("book", type=BOOK)
@click.option("--copies", default=3, show_default=True, help="In the small store. The large has ten times as many.")
def scale(book: Path, copies: int) -> None:
    """The command's CPU time and peak memory in each format."""
    text = open_document(book).text
    with TemporaryDirectory() as name:
        stores = {count: Path(name, f"{count}.kg") for count in (copies, 10 * copies)}
        for count, store in stores.items():
            with KnowledgeGraph(store) as kg:
                for copy in range(count):
                    kg.load(Document(f"{text}\n{copy}\n", f"{copy}.txt"), graph=f"https://example.org/{copy}")
                print(f"{count} copies: {sum(entry.records for entry in kg.graphs()):,} records")
        print("format\tseconds\tten times\tratio\tMB\tten times")
        for format in FORMATS:
            (time, memory), (long, large) = (_cost(store, format) for store in stores.values())
            print(f"{format}\t{time:.1f}\t{long:.1f}\t{long / time:.1f}\t{memory}\t{large}", flush=True)


def _cost(store: Path, format: str) -> tuple[float, int]:
    """GNU time starts the command, because a child of this process would count this one's memory as its own."""
    command = [Path(sys.executable).with_name("kgplugin"), "export", "--store", store, "--format", format]
    timed = ["/usr/bin/time", "-f", "%U %S %M", *command, "-o", store.with_suffix(".out")]
    user, system, kilobytes = subprocess.run(timed, capture_output=True, text=True, check=True).stderr.split()[-3:]
    return float(user) + float(system), int(kilobytes) // 1024


if __name__ == "__main__":
    main()
