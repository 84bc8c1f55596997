"""A folder keeps what one run has read and compared. That must spare work, and change nothing."""

import random
import shutil

import pytest

from kgplugin import Document, KnowledgeGraph
from kgplugin.linkage import link
from kgplugin.linkage.levels import Comparer
from kgplugin.shapes.vocabulary import PICO, SDO

HERE = "https://example.org/"
MEN, WOMEN = ("John", "Amos", "Silas", "Peter", "William"), ("Ruth", "Mary", "Hannah", "Lydia", "Sarah")


def book(seed):
    """Some of the same twelve families, with gaps and misprints."""
    draw, lines = random.Random(seed), []
    for number in sorted(draw.sample(range(12), 7)):
        family = random.Random(number)
        born, surname = family.randint(1700, 1730), family.choice(("Thornbury", "Ashgrove", "Lindley"))
        head = f"{family.choice(MEN)} {surname}, b. {born}; m. {family.choice(WOMEN)} Pell"
        lines.append(f"\n{100 * seed + number + 10}. {head}. Their children:")
        for place, given in enumerate(family.sample(MEN + WOMEN, 4), 1):
            year = born + 24 + 2 * place + (draw.random() < 0.1)
            lines.append(f"{place}. {given}{f', b. {year}' * (draw.random() < 0.8)}.")
    return "\n".join(lines) + "\n"


def load(kg, name, text):
    kg.load(Document(text, f"{name}.txt"), graph=HERE + name)


def linked(kg):
    return {triple for triple in kg.triples(link(kg).graph) if "startedAtTime" not in triple.predicate.value}


def assert_as_at_once(kg, folder):
    """A backup has the quads alone."""
    kg.backup(folder)
    with KnowledgeGraph(folder) as copy:
        assert linked(kg) == linked(copy)
    shutil.rmtree(folder)


def people(kg, name):
    rows = kg.query("provenance", graph=HERE + name)
    return [row["subject"] for row in sorted(rows, key=lambda row: row["start"]) if row["property"].endswith("/name")]


@pytest.fixture
def kg(tmp_path):
    with KnowledgeGraph(tmp_path / "store") as kg:
        for seed, name in enumerate("bd"):
            load(kg, name, book(seed))
        assert link(kg).links > 10
        yield kg


def test_linking_after_each_change_gives_what_linking_at_once_does(kg, tmp_path):
    changes = [
        lambda: load(kg, "a", book(2)),
        lambda: load(kg, "c", book(3)),
        lambda: load(kg, "b", book(4)),
        lambda: kg.correct("value", people(kg, "a")[0], path="Name", value="Zebulon Quarle"),
        lambda: kg.correct("same", people(kg, "a")[0], people(kg, "c")[0], force=True),
        lambda: link(kg, [HERE + "a", HERE + "d"]),
        lambda: kg.drop(HERE + "c"),
        lambda: kg.update(f"DELETE WHERE {{ GRAPH <{HERE}d> {{ ?person <{SDO}birthDate> ?date }} }}"),
    ]
    for change in changes:
        change()
        assert_as_at_once(kg, tmp_path / "copy")


def test_only_a_new_book_is_read_and_compared(kg, monkeypatch):
    read, compared = [], []
    triples, compare = kg.triples, Comparer._compared
    load(kg, "a", book(2))
    monkeypatch.setattr(kg, "triples", lambda graph: read.append(graph) or triples(graph))
    monkeypatch.setattr(Comparer, "_compared", lambda self, keys: compared.append(keys) or compare(self, keys))
    link(kg)
    assert read == [HERE + "a"] and compared
    compared.clear()
    link(kg)
    assert read == [HERE + "a"] and not compared


def test_what_another_graph_says_of_a_books_people_counts(kg):
    before, person = link(kg).observations, people(kg, "b")[0]
    said = f'a <{PICO}PersonObservation> ; <{SDO}givenName> "Zebulon" ; <{SDO}familyName> "Quarle"'
    said += f' ; <{SDO}deathDate> "1781-02-03"'
    kg.update(f"INSERT DATA {{ GRAPH <{HERE}x> {{ <{person}> {said} }} GRAPH <{HERE}y> {{ <{HERE}y1> {said} }} }}")
    assert link(kg).observations == before + 1
    pairs = [*kg.query("links"), *kg.query("possible-links")]
    assert any({row["left"], row["right"]} == {person, HERE + "y1"} for row in pairs)


def test_nothing_of_a_dropped_book_is_kept(kg, tmp_path):
    def kept():
        return b"".join(path.read_bytes() for path in (tmp_path / "store" / "link-cache").iterdir())

    load(kg, "a", book(2).replace("Pell", "Quackenbush"))
    link(kg)
    assert b"Quackenbush" in kept()
    (tmp_path / "store" / "link-cache" / ".kgplugin-killed.part").write_bytes(b"Quackenbush")
    kg.drop(HERE + "a")
    assert b"Quackenbush" not in kept() and b"Pell" in kept()


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"format": 99}', b"PK\x03\x04"])
def test_a_damaged_cache_is_made_anew(kg, tmp_path, damage):
    before = linked(kg)
    for path in (tmp_path / "store" / "link-cache").iterdir():
        path.write_bytes(damage)
    assert linked(kg) == before
