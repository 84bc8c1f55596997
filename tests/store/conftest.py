import random

import pyoxigraph as ox
import pytest

from kgplugin import KnowledgeGraph
from kgplugin.resources import ONTOLOGIES


@pytest.fixture
def kg(where):
    with KnowledgeGraph(where) as opened:
        yield opened


@pytest.fixture
def memory():
    return KnowledgeGraph(ox.Store())


@pytest.fixture
def book(tmp_path):
    path = tmp_path / "thornbury.txt"
    path.write_text((ONTOLOGIES / "sample.txt").read_text("utf-8"), "utf-8")
    return path


@pytest.fixture
def invent(tmp_path):
    """Write a book of invented families. One seed always gives the same book, and more families only add to it."""
    given = ["Abel", "Mercy", "Silas", "Patience", "Enoch", "Tabitha", "Reuben", "Dorcas", "Asa", "Huldah", "Eli"]
    surnames = ["Ashby", "Penrose", "Oakes", "Whitlock", "Dunmore", "Hale", "Underhill", "Marlowe", "Quill"]

    def write(name, seed, families=8, first=0):
        pick, parts = random.Random(seed), []

        def day():
            return f"{pick.choice(['Jan.', 'Apr.', 'June', 'Oct.'])} {pick.randint(1, 28)}, {pick.randint(1700, 1760)}"

        for number in range(1, first + families + 1):
            head, wife = (f"{pick.choice(given)} {pick.choice(surnames)}" for _ in range(2))
            lines = [f"{number}. {head}, b. {day()}; m. {wife}. Their children:"]
            lines += [f"    {place}. {pick.choice(given)}, b. {day()}." for place in ("i", "ii", "iii")]
            parts.append("\n".join(lines))
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n\n".join(parts[first:]) + "\n")
        return path

    return write


@pytest.fixture
def everything():
    """All that a query over all graphs sees, but for a server's own graphs."""

    def quads(kg):
        rows = kg.query("SELECT ?s ?p ?o ?g { GRAPH ?g { ?s ?p ?o } }")
        return {tuple(row.values()) for row in rows if row["g"].startswith("urn:") or "example" in row["g"]}

    return quads


@pytest.fixture
def record():
    """The stored record that begins with these words."""

    def find(kg, graph, words):
        text = kg.document(graph).text
        return next(
            stored for stored in kg.records(graph) if words in text[stored.record.start : stored.record.end][:40]
        )

    return find
