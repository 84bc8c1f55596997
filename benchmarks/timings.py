"""Time the commands, the library and the HTTP routes on a page, a book and a shelf, and check how the costs grow.

    python benchmarks/timings.py [--quick] [first start commands formats shapes awkward library http shelf]

The documents are invented (invented.py), but for the shelf's, which are the corpus's four books with other years where
the corpus is present. A book has 300 pages and the shelf 100 books; with --quick, 30 and 10. Times are CPU seconds,
workers included, but for the HTTP routes and the wall times.
The exit status is 1 if a target is missed.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import invented

GROWTH, MEMORY_GROWTH, START = 11, 1.5, 1.5
"""The targets: for ten times the input, for ten times the documents, and beside a bare Python with its imports."""
FIRST_READING = 8
"""The target for a load that has to compile the reader, in seconds by the clock on two cores."""
DISK = 2
"""Beside a fresh store of the same content."""
BOOKS = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "books"
KGPLUGIN = Path(sys.executable).with_name("kgplugin")
A_CHILD = "SELECT ?child { ?child <https://schema.org/parent> ?parent } LIMIT 1"
# A child's peak memory starts at its parent's, so a small process stands between.
MEASURE = """import os, subprocess as s, sys
_, status, used = os.wait4(s.Popen(sys.argv[1:], stdin=s.DEVNULL, stdout=s.DEVNULL).pid, 0)
print(status, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    wall: float
    said: str

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"

    @property
    def facts(self):
        return int([0, *re.findall(r"(\d+) facts?", self.said.replace(",", ""))][-1])


def cost(*command, **variables):
    began = time.perf_counter()
    measured = [sys.executable, "-Sc", MEASURE, *map(str, command)]
    done = subprocess.run(measured, capture_output=True, text=True, env=os.environ | variables)
    status, seconds, megabytes = map(float, done.stdout.split())
    if status:
        raise SystemExit(f"{' '.join(map(str, command[:4]))} failed: {done.stderr}")
    return Cost(seconds, megabytes, time.perf_counter() - began, done.stderr)


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*header):
    print()
    row(*header)
    row(*["---"] * len(header))


def timed(work, clock=time.process_time):
    began = clock()
    work()
    return f"{(clock() - began) * 1000:,.0f} ms"


class Timings:
    def __init__(self, folder, quick):
        self.folder, self.quick, self.missed = folder, quick, False
        self.pages = 30 if quick else 300
        self.sizes = {"a page": [self.saved(1)], "a book": [self.saved(self.pages)]}
        self._stores = {}

    def saved(self, pages, shape="family", **options):
        return invented.saved(self.folder, shape, pages, **options)

    def load(self, *words, **variables):
        self.last_store = Path(tempfile.mkdtemp(dir=self.folder))
        return cost(KGPLUGIN, "load", *words, "--store", self.last_store, **variables)

    def stores(self):
        """The first file and the store of each size. The shelf is among them once it has been loaded."""
        for size in [size for size in self.sizes if size not in self._stores]:
            self.load(*self.sizes[size])
            self._stores[size] = self.last_store
        return [(files[0], self._stores[size]) for size, files in self.sizes.items()]

    def within(self, ratio, most):
        self.missed |= ratio > most
        return f"{ratio:.2f}" + f" (MISSED: at most {most})" * (ratio > most)

    def growth(self, name, tenth, whole, *options):
        small, large = self.load(tenth, *options), self.load(whole, *options)
        return name, small, large, f"{large.facts:,}", self.within(large.seconds / small.seconds, GROWTH)

    def shelf(self):
        count, real = 10 if self.quick else 100, [] if self.quick else sorted(BOOKS.glob("*.txt"))
        files = [self.folder / f"book-{number}.txt" for number in range(count)]
        for number, file in enumerate(files):
            if real:
                text, years = real[number % len(real)].read_text("utf-8"), number // len(real)
                text = re.sub(r"\b1[5-9]\d\d\b", lambda year, later=years: str(int(year[0]) + later), text)
            file.write_text(text if real else invented.text("family", self.pages, number + 1), "utf-8")
        table("load", "text", "facts", "cost", "wall", "store")
        costs = []
        for some in (files[: count // 10], files):
            costs.append(self.load(*some))
            text = sum(file.stat().st_size for file in some) / 1e6
            disk = sum(path.stat().st_size for path in self.last_store.iterdir()) / 1e6
            last = costs[-1]
            row(
                f"{len(some)} books", f"{text:.1f} MB", f"{last.facts:,}", last, f"{last.wall:.1f} s", f"{disk:,.0f} MB"
            )
        self.sizes["the shelf"], self._stores["the shelf"] = files, self.last_store
        tenth, whole = costs
        growth = 10 * (whole.seconds / whole.facts) / (tenth.seconds / tenth.facts)  # the books differ in size
        row("the ratio of times, for ten times the facts", "", "", self.within(growth, GROWTH), "", "")
        growth = 10 * (whole.wall / whole.facts) / (tenth.wall / tenth.facts)
        row("the same by the clock", "", "", "", f"{growth:.2f}", "")
        row("the ratio of memory", "", "", self.within(whole.megabytes / tenth.megabytes, MEMORY_GROWTH), "", "")
        row("again, unchanged", "", "", cost(KGPLUGIN, "load", *files, "--store", self.last_store), "", "")
        output = self.folder / "quads"
        last = cost(KGPLUGIN, "load", *files[:4], "--output", output)
        disk = sum(path.stat().st_size for path in output.iterdir()) / 1e6
        row("4 books to N-Quads files", "", f"{last.facts:,}", last, f"{last.wall:.1f} s", f"{disk:,.0f} MB")

    def disk(self):
        def megabytes(store):
            files = {path.stat().st_ino: path.stat().st_size for path in store.rglob("*") if path.is_file()}
            return sum(files.values()) / 1e6

        table("disk", "MB", "a fresh store", "ratio")
        page, book, store = self.saved(1, seed=9), self.folder / "reloaded.txt", self.folder / "reloaded.kg"
        for seed in range(7):
            book.write_text(invented.text("family", self.pages // 3, seed + 1), "utf-8")
            cost(KGPLUGIN, "load", page, book, "--replace", "--store", store)
        for name, files in (("after six reloads", [page, book]), ("after drop", [page])):
            self.load(*files)
            used, fresh = megabytes(store), megabytes(self.last_store)
            row(name, f"{used:.1f}", f"{fresh:.1f}", self.within(used / fresh, DISK))
            if book in files:
                cost(KGPLUGIN, "drop", book, "--store", store)

    def first(self):
        table("the first load after an install", "cost", "wall, s")
        for shape, pages in (("family", 1), ("family", self.pages), ("directory", 1), ("journal", 1)):
            empty = tempfile.mkdtemp(dir=self.folder)
            took = self.load(self.saved(pages, shape), "--shape", shape, NUMBA_CACHE_DIR=empty)
            row(f"{shape}, {pages} page{'s' * (pages > 1)}", took, self.within(took.wall, FIRST_READING))

    def start(self):
        commands = {
            "Python with click and pyoxigraph": [sys.executable, "-c", "import click, pyoxigraph"],
            "--help": [KGPLUGIN, "--help"],
            "query children": [KGPLUGIN, "query", "children", "--store", self.stores()[0][1]],
        }
        runs = [[cost(*command).seconds for command in commands.values()] for _ in range(5 if self.quick else 20)]
        least = [*map(min, zip(*runs, strict=True))]
        table("start", "ms", "ratio")
        for name, seconds in zip(commands, least, strict=True):
            row(name, f"{seconds * 1000:.1f}", self.within(seconds / least[0], START))

    def commands(self):
        from kgplugin.store import TripleStore

        stores = self.stores()
        table("command", *self.sizes)
        for command in (
            "text {file}",
            "extract {file}",
            "load {file} --store {new}",
            "load {file} --store {store}",
            "load --stale --store {store}",
            "teach {file} --show --store {store}",
            "show {child} --store {store}",
            "graphs --store {store}",
            "examples list --store {store}",
            "query children --format csv --store {store}",
            "query children --bind child={child} --store {store}",
            "query provenance --format csv --store {store}",
            *(f"export --format {form} -o {{new}} --store {{store}}" for form in ("nquads", "csv", "gedcom")),
            "validate {file} --store {store}",
            "backup {store}.backup --store {store}",
            "drop {file} --store {store}.backup",
            "link --store {store}",
        ):
            costs = []
            for file, store in stores:
                names = {"file": file, "store": store, "new": Path(tempfile.mkdtemp(dir=self.folder), "new")}
                names["child"] = TripleStore(store).query(A_CHILD)[0]["child"]
                costs.append(cost(KGPLUGIN, *(word.format(**names) for word in command.split())))
            row(command.replace(" --store {store}", "").replace("{", "").replace("}", ""), *costs)

    def formats(self):
        table("load", f"{self.pages // 10} pages", f"{self.pages} pages", "facts", "ratio")
        for form in invented.FORMATS:
            row(*self.growth(form, *(self.saved(pages, format=form) for pages in (self.pages // 10, self.pages))))

    def shapes(self):
        most = self.pages * 10 // 3
        table("load", "a page", f"{most // 10} pages", f"{most} pages", "facts", "ratio")
        for shape in ("family", "directory", "journal"):
            page, tenth, whole = (self.saved(pages, shape) for pages in (1, most // 10, most))
            row(shape, self.load(page, "--shape", shape), *self.growth(shape, tenth, whole, "--shape", shape)[1:])

    def awkward(self):
        table("load", "a tenth", "whole", "facts", "ratio")
        for name, make in invented.AWKWARD.items():
            files = [self.folder / f"{name}-{size}.txt" for size in ("tenth", "whole")]
            for file, share in zip(files, (0.01, 0.1) if self.quick else (0.1, 1), strict=True):
                file.write_text(make(share), "utf-8")
            row(*self.growth(name, *files))

    def library(self):
        from kgplugin import KnowledgeGraph, ListReader, open_document

        def times(file, store):
            with KnowledgeGraph(store) as kg, KnowledgeGraph(tempfile.mkdtemp(dir=self.folder)) as new:
                text, graph = open_document(file).text, kg.entry(str(file)).graph
                stored = kg.records(graph)[1]
                calls = {
                    "open_document": lambda: open_document(file),
                    "ListReader.read": lambda: ListReader.bundled("family").read(text),
                    "load": lambda: new.load(file),
                    "records": lambda: kg.records(graph),
                    "query, of one person": lambda: kg.query("family", person=stored.subject),
                    "correct, a value": lambda: kg.correct("value", stored.iri, path="Birth.Date", value="1799"),
                    "forget": lambda: kg.forget(kg.corrections(graph)[-1].id),
                    "remember": lambda: kg.remember("timed", 1),
                }
                return {name: timed(call) for name, call in calls.items()}

        _warm_up, *columns = (times(*pair) for pair in (self.stores()[0], *self.stores()))
        table("library", *self.sizes)
        for name in columns[0]:
            row(name, *(column[name] for column in columns))

    def http(self):
        import requests

        from kgplugin.web.server import Server

        def times(file, store):
            with Server(str(store), token="timings") as server, requests.Session() as session:
                server.start()
                session.headers["Authorization"], session.trust_env = "Bearer timings", False

                def ask(path, method="GET", **request):
                    (answer := session.request(method, server.site.url + path, **request)).raise_for_status()
                    return answer

                def job():
                    made = ask("jobs", "POST", files={"file": ("sent.txt", invented.text("family", 1, len(sent)))})
                    sent.append(made.headers["Location"].rpartition("/")[2])
                    while ask(f"jobs/{sent[-1]}").json()["state"] == "pending":
                        time.sleep(0.02)

                kg, sent, turtle = server.site.kg, [""], {"Content-Type": "text/turtle"}
                entry = kg.entry(str(file))
                person = kg.records(entry.graph)[1].subject
                calls = {
                    "GET /": lambda: ask(""),
                    "GET /sparql": lambda: ask("sparql", params={"query": "SELECT * { ?s a ?class } LIMIT 100"}),
                    "GET /queries/family": lambda: ask("queries/family", params={"person": person}),
                    "GET /graphs": lambda: ask("graphs"),
                    "GET /lookup, a person": lambda: ask("lookup", params={"iri": person}),
                    "GET /lookup, a span": lambda: ask(f"document/{entry.document}?char=3,9"),
                    "GET /store, a book": lambda: ask("store", params={"graph": entry.graph}),
                    "PUT /store": lambda: ask("store?graph=urn:notes", "PUT", data="<a> <b> 1 .", headers=turtle),
                    "POST /jobs, a page, until done": job,
                }
                return {name: [timed(call, time.perf_counter) for _ in range(2)][1] for name, call in calls.items()}

        columns = [times(*pair) for pair in self.stores()]
        table("HTTP, wall time of a second request", *self.sizes)
        for name in columns[0]:
            row(name, *(column[name] for column in columns))


def main():
    parts = ["first", "start", "disk", "formats", "shapes", "awkward", "shelf", "library", "http", "commands"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="all, by default")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        timings = Timings(Path(folder), options.quick)
        timings.stores()  # the first load also compiles the reader's loops
        for part in parts:
            if part in (options.parts or parts):
                getattr(timings, part)()
    print(f"\n{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    sys.exit(timings.missed)


if __name__ == "__main__":
    main()
