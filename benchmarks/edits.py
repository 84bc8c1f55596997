"""Time corrections and answers until their facts can be queried, beside loading the book.

    python benchmarks/edits.py ../shared/corpus/books/horton.txt [--copies 8] [--check]

With --copies, the book is that many copies of itself, each with other years and another surname. With --check, the
graph after each edit is compared with that of a whole writing. Times are seconds by the clock.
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
ROUNDS = 12


def copied(text, copies):
    surname = Counter(re.findall(r"(?<=[a-z] )[A-Z][a-z]{3,}", text)).most_common(1)[0][0]
    for years, other in enumerate([surname, *SURNAMES][:copies]):
        copy = text.replace(surname, other).replace(surname.upper(), other.upper())
        yield re.sub(r"\b1[5-9]\d\d\b", lambda year, by=years: str(int(year[0]) + by), copy)


def edits(kg, graph, pick, labels):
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

    for _ in range(ROUNDS):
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


@click.command(help=__doc__)
@click.argument("book", type=Path)
@click.option("--copies", default=1)
@click.option("--labels", default=3)
@click.option("--check", is_flag=True)
def main(book, copies, labels, check):
    KnowledgeGraph(ox.Store()).load(ONTOLOGIES / "sample.txt")
    document, unlike = Document("\n\n".join(copied(book.read_text("utf-8"), copies)), book.name), []
    with tempfile.TemporaryDirectory() as folder, KnowledgeGraph(Path(folder) / "kg") as kg:
        began = time.perf_counter()
        graph, times = kg.load(document).graph, defaultdict(list)
        loading, memory = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        for kind, edit in (pair for pair in edits(kg, graph, Random(1), labels) if pair[1]):
            began = time.perf_counter()
            with suppress(InputError):
                edit()
                assert kg.query("ASK { ?child <https://schema.org/parent> ?parent }")
                times[kind].append(time.perf_counter() - began)
            unlike += [unlike_whole(kg, graph)] if check else []
        grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - memory
        print(f"{len(document.text) / 1e6:.1f} MB: loading takes {loading:.1f} s and {memory / 1024:.0f} MB.", end=" ")
        print(f"The edits take {grown / 1024:.0f} MB more.")
    table("edit", "count", "median", "longest", "loading, over the median")
    for kind, taken in times.items():
        median = statistics.median(taken)
        row(kind, len(taken), f"{median:.2f}", f"{max(taken):.2f}", f"{loading / median:.0f}")
    if check:
        print(f"\nAfter {unlike.count(0)} of {len(unlike)} edits the graph is that of a whole writing: {unlike}")


if __name__ == "__main__":
    main()
