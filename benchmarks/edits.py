"""Time corrections and answers until their facts can be queried, beside loading the book.

    python benchmarks/edits.py ../shared/corpus/books/horton.txt [--copies 8] [--check]

With --copies, each edit is also made, in turn, in a book of that many copies, with other years and surnames.
With --check, the graph after each edit is compared with that of a whole writing. Times are seconds by the clock.
"""

import re
import resource
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from random import Random

import click
import pyoxigraph as ox
from timings import row, table

from kgplugin import InputError, KnowledgeGraph
from kgplugin.documents import Document
from kgplugin.resources import ONTOLOGIES

SURNAMES = ["Ashby", "Brandon", "Colton", "Denham", "Elwood", "Fenton", "Garland", "Hadley", "Ingram"]


def copied(text, copies):
    surname = Counter(re.findall(r"(?<=[a-z] )[A-Z][a-z]{3,}", text)).most_common(1)[0][0]
    for years, other in enumerate([surname, *SURNAMES][:copies]):
        copy = text.replace(surname, other).replace(surname.upper(), other.upper())
        yield re.sub(r"\b1[5-9]\d\d\b", lambda year, by=years: str(int(year[0]) + by), copy)


def edits(kg, graph, pick, rounds, labels):
    """Each kind's name, and the edit. What a user would do before deciding on it is done meanwhile."""
    stored, text = kg.records(graph), kg.document(graph).text

    def value(ending):
        values = [(one, field) for one in stored for field in one.record.fields if field.path.endswith(ending)]
        (one, field), (_, other) = pick.sample([pair for pair in values if not pair[1].inferred], 2)
        typed = text[other.start : other.end]
        return lambda: kg.correct("value", one.iri, path=field.path, value=typed, span=field[1:3])

    def answer(*kinds):
        for question in [asked for asked in kg.questions(graph) if asked.kind in kinds][:1]:
            return lambda: kg.answer(question, question.kind == "label" or pick.random() < 0.6, force=True)
        return None

    for _ in range(rounds):
        yield "a date corrected", value("Date")
        yield "a name corrected", value("Name")
        yield "a record deleted", lambda: kg.correct("delete", pick.choice(stored).iri)
        yield "the first question on a tie answered", answer("same", "parent")
        yield "the first question on a date answered", answer("date")
    for _ in range(labels):
        yield "a label given", answer("label")


def unlike_whole(kg, graph):
    """How many triples a whole writing, in a copy of the store, has otherwise."""
    (copy := ox.Store()).extend(kg.backend.reader())
    other = KnowledgeGraph(copy)
    other.describe(graph, other.entry(graph).source)
    return len(set(other.triples(graph)) ^ set(kg.triples(graph)))


def megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


class Book:
    def __init__(self, text, folder, rounds, labels):
        self.kg, self.times, began = KnowledgeGraph(folder), defaultdict(list), time.perf_counter()
        self.graph = self.kg.load(Document(text, "book.txt")).graph
        self.loading, self.size = time.perf_counter() - began, f"{len(text) / 1e6:.1f} MB"
        self.edits = (pair for pair in edits(self.kg, self.graph, Random(1), rounds, labels) if pair[1])
        print(f"{self.size}: loading takes {self.loading:.1f} s. The process has had {megabytes():,.0f} MB.")

    def edit(self):
        """Make the next, and say whether there was one."""
        for kind, edit in self.edits:
            began = time.perf_counter()
            with suppress(InputError):
                edit()
                assert self.kg.query("ASK { ?child <https://schema.org/parent> ?parent }")
                self.times[kind].append(time.perf_counter() - began)
            return True
        return False


@click.command(help=__doc__)
@click.argument("book", type=Path)
@click.option("--copies", default=1)
@click.option("--rounds", default=9, help="Edits of each kind.")
@click.option("--labels", default=0, help="Labels, which come last.")
@click.option("--check", is_flag=True)
def main(book, copies, rounds, labels, check):
    KnowledgeGraph(ox.Store()).load(ONTOLOGIES / "sample.txt")
    texts = {count: "\n\n".join(copied(book.read_text("utf-8"), count)) for count in (1, copies)}
    with tempfile.TemporaryDirectory() as folder:
        books, unlike = [Book(text, Path(folder) / str(count), rounds, labels) for count, text in texts.items()], []
        while any([one.edit() for one in books]):  # noqa: C419
            unlike += [unlike_whole(books[0].kg, books[0].graph)] if check else []
    print(f"After the edits it has had {megabytes():,.0f} MB.")
    table("edit", *(f"{one.size}: median, longest, and loading over the median" for one in books))
    for kind in books[0].times:
        cells = ((statistics.median(one.times[kind]), max(one.times[kind]), one.loading) for one in books)
        row(kind, *(f"{median:.2f}, {longest:.1f}, {loading / median:.0f}" for median, longest, loading in cells))
    if check:
        print(f"\nAfter {unlike.count(0)} of {len(unlike)} edits the graph is that of a whole writing: {unlike}")


if __name__ == "__main__":
    main()
