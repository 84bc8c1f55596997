"""Awkward text gives the right facts through the whole of `load`. benchmarks/timings.py times it at full size."""

import random
from itertools import pairwise

import pyoxigraph as ox

from kgplugin import Document, KnowledgeGraph


def children(text):
    kg = KnowledgeGraph(ox.Store())
    kg.load(Document(text, "awkward.txt"))
    return sorted((row["parentName"], row["childName"]) for row in kg.query("children"))


def test_a_family_on_one_line_is_read_as_on_many():
    text = "1. Silas Penrose, b. Oct. 25, 1728; m. Ann Hale. Their children:\n    i. Dorcas, b. Oct. 26, 1753.\n"
    text += "    ii. Mercy, b. Oct. 1, 1757.\n    iii. Reuben, b. Oct. 20, 1759.\n"
    assert children(" ".join(text.split()) + " " * 1_000_000) == children(text) != []


def test_a_million_empty_lines_change_nothing_but_the_offsets(memory, book):
    text = book.read_text("utf-8")
    memory.load(Document("\n" * 1_000_000 + text, "awkward.txt"))
    [row] = [fact for fact in memory.query("provenance") if fact["value"] == "Silas Underhill"]
    assert row["start"] == 1_000_000 + text.index("Silas Underhill")
    assert children("\n" * 1_000_000 + text) == children(text)


def test_digits_or_one_long_word_give_no_facts(memory):
    digits = "".join(random.Random(0).choices("0123456789" * 2 + "   \n", k=200_000))
    for text in (digits, "7" * 200_000, "a" * 200_000):
        assert memory.load(Document(text, "awkward.txt")).facts == 0
    assert memory.query("people") == []


def test_a_list_nested_a_thousand_deep_has_each_person_under_the_one_before(memory):
    names = ["Abel", "Silas", "Enoch", "Reuben", "Asa", "Eli", "Ezra"]
    lines = [f"{'  ' * at}1. {names[at % 7]} Quill, a farmer. Children:\n" for at in range(1000)]
    memory.load(Document("".join(lines), "awkward.txt"))
    ties = sorted(
        [int(row[column].rpartition("/")[2]) for column in ("parent", "child")] for row in memory.query("children")
    )
    starts = [stored.record.start for stored in memory.records("awkward.txt")]
    assert len(starts) == 1000
    assert set(map(tuple, ties)) <= set(pairwise(starts))
    assert len(ties) > 990  # a few near the edges may be in doubt
