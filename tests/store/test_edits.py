"""An edit writes only what it changes, and leaves the graph that writing all of it would."""

from contextlib import suppress
from random import Random

import pyoxigraph as ox
import pytest

from kgplugin import InputError, KnowledgeGraph, Queried
from kgplugin.documents import Document
from kgplugin.examples import Example
from kgplugin.linkage import link
from kgplugin.records import Field, Record
from kgplugin.store.links import links_are_outdated
from kgplugin.training.trees.printing import Printer


def printed(seed, people=400):
    return Document(Printer(seed).book("invented", people).text, f"book-{seed}.txt")


def commits_of(kg, monkeypatch):
    made, commit = [], kg.backend.commit
    monkeypatch.setattr(kg.backend, "commit", lambda change: (made.append(change), commit(change)))
    return made


def outcome(kg, graph):
    entry = kg.entry(graph)
    return set(kg.triples(graph)), entry.quads, entry.records, entry.facts, entry.doubtful, entry.standing[:4]


def written_whole(store, graph):
    """By another user of a copy, who has no draft."""
    copy = ox.Store()
    copy.extend(store)
    other = KnowledgeGraph(copy)
    other.describe(graph, other.entry(graph).source)
    return outcome(other, graph)


def some_value(kg, graph, pick, ending):
    stored = kg.records(graph)
    return pick.choice([(one, value) for one in stored for value in one.record.fields if value.path.endswith(ending)])


def edit_at_random(kg, graph, pick):
    kind, stored = pick.choice(["Date", "Name", "tie", "tie", "delete", "move", "undo"]), kg.records(graph)
    if kind in ("Date", "Name"):
        (one, value), (_, other) = (some_value(kg, graph, pick, kind) for _ in range(2))
        typed = kg.document(graph).text[other.start : other.end]
        kg.correct("value", one.iri, path=value.path, value=typed, span=value[1:3])
    elif kind == "tie":
        for question in [asked for asked in kg.questions(graph) if asked.kind in ("same", "parent")][:1]:
            kg.answer(question, pick.random() < 0.5)
    elif kind == "move":
        at = pick.randrange(10, len(stored))
        kg.correct("move", stored[at].iri, stored[at - pick.randrange(1, 10)].iri)
    elif kind == "delete":
        kg.correct("delete", pick.choice(stored).iri)
    elif made := kg.corrections(graph):
        kg.forget(pick.choice(made).id)


def check_edits(document, seed, count, monkeypatch):
    kg, pick = KnowledgeGraph(store := ox.Store()), Random(seed)
    graph, commits = kg.load(document).graph, commits_of(kg, monkeypatch)
    as_loaded = outcome(kg, graph)
    for number in range(1, count + 1):
        with suppress(InputError):
            edit_at_random(kg, graph, pick)
        if number % 6 == 0:
            assert outcome(kg, graph) == written_whole(store, graph)
    assert sum(bool(change.patches) for change in commits) > len(commits) / 2
    assert outcome(kg, graph) != as_loaded
    kg.forget(*(made.id for made in kg.corrections(graph)))
    assert outcome(kg, graph) == as_loaded


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_edits_of_an_invented_book_give_what_writing_it_whole_does(seed, monkeypatch):
    check_edits(printed(seed), seed, 18, monkeypatch)


@pytest.mark.parametrize("name", ["franssen", "auburn"])
def test_so_do_those_of_a_real_genealogy_and_a_real_register(corpus, name, monkeypatch):
    check_edits(Document((corpus / "books" / f"{name}.txt").read_text("utf-8")[:80_000], name), 1, 12, monkeypatch)


def test_a_corrected_date_writes_a_few_quads_and_can_be_queried(kg, invent, record, monkeypatch):
    graph = kg.load(invent("book.txt", 1, families=40)).graph
    head, commits = record(kg, graph, "20. "), commits_of(kg, monkeypatch)
    kg.correct("value", head.iri, path="Birth.Date", value="1688")
    assert [row["birth"] for row in kg.query("people", person=ox.NamedNode(head.subject))] == ["1688"]
    [change] = commits
    written = change.patches[graph].added if kg.backend.takes_patches else change.graphs[graph]
    assert (written.count(b"\n") < 60) == kg.backend.takes_patches


def test_an_edit_after_someone_else_s_keeps_both(tmp_path, invent, record):
    one, other = KnowledgeGraph(tmp_path / "kg"), KnowledgeGraph(tmp_path / "kg")
    graph = one.load(invent("book.txt", 1, families=40)).graph
    head = record(one, graph, "20. ")
    other.correct("value", head.iri, path="Birth.Date", value="1688")
    one.correct("value", head.iri, path="Birth.Date", value="1689")
    assert [row["birth"] for row in other.query("people", person=ox.NamedNode(head.subject))] == ["1689"]


@pytest.mark.parametrize(
    "update", ["DROP GRAPH <{}>", "DELETE WHERE {{ GRAPH <{}> {{ ?who <https://schema.org/birthDate> ?date }} }}"]
)
def test_an_edit_of_what_someone_has_removed_with_sparql_writes_the_graph_whole(invent, record, update):
    kg = KnowledgeGraph(store := ox.Store())
    graph = kg.load(invent("book.txt", 1, families=40)).graph
    head = record(kg, graph, "20. ")
    store.update(update.format(graph))
    kg.correct("value", head.iri, path="Birth.Date", value="1688")
    assert len([*kg.triples(graph)]) == kg.entry(graph).quads


def test_a_deleted_record_is_no_longer_the_parent_that_a_user_made_it(invent, record):
    kg = KnowledgeGraph(store := ox.Store())
    graph = kg.load(invent("book.txt", 1, families=40)).graph
    child, parent = (record(kg, graph, number).iri + "/Marriage/Spouse" for number in ("5. ", "30. "))
    kg.correct("parent", child, parent, force=True)
    kg = KnowledgeGraph(store)
    kg.correct("value", record(kg, graph, "20. ").iri, path="Birth.Date", value="1688")
    kg.correct("delete", record(kg, graph, "30. ").iri)
    assert outcome(kg, graph) == written_whole(store, graph)


def test_an_edit_that_tips_how_the_book_prints_surnames_reaches_every_name(record):
    def family(number, child):
        return f"{number}. Abel Quill, b. May 2, 1700. Children:\n    i. {child}, b. June 9, 1730.\n\n"

    children = ["Asa Quill", "Eli Marlowe"] * 20
    kg = KnowledgeGraph(store := ox.Store())
    graph = kg.load(Document("".join(family(*pair) for pair in enumerate(children, 1)), "quill.txt")).graph
    assert not kg.query('ASK { ?who <https://schema.org/familyName> "Marlowe" }')
    kg.correct("delete", record(kg, graph, "Eli Marlowe").iri)
    assert kg.query('ASK { ?who <https://schema.org/familyName> "Marlowe" }')
    assert outcome(kg, graph) == written_whole(store, graph)


def test_an_edit_keeps_the_passages_that_a_later_load_has_cited(invent, record, monkeypatch):
    kg, text = KnowledgeGraph(ox.Store()), invent("book.txt", 1).read_text() + "\nwe heard of Obadiah Fenwick then\n"
    monkeypatch.setattr(kg.backend, "public", True)
    graph, at = kg.load(document := Document(text, "book.txt")).graph, text.index("Obadiah")
    assert "Obadiah" not in kg.document(graph).text
    kg.teach("family", [Example.of(text, [Record(at, at + 15, "Head", (Field("Name", at, at + 15),))])])
    kg.load(document)
    kg.correct("value", record(kg, graph, "2. ").iri, path="Birth.Date", value="1701")
    assert kg.query("people", name="Obadiah Fenwick")[0]["name"] == "Obadiah Fenwick"
    assert "Obadiah" in kg.document(graph).text


def test_a_queried_move_leaves_nothing_behind_for_the_next_edit(tmp_path, record):
    heads = [(number, 1600 + 5 * number) for number in range(1, 40)]
    family = "{}. Abel Quill, b. May 2, {}. Children:\n    i. Asa, b. June 9, {}.\n"
    text = "\n".join(family.format(number, year, year + 25) for number, year in heads)
    kg = KnowledgeGraph(store := ox.Store())
    graph = kg.load(Document(text, "quill.txt")).graph
    with pytest.raises(Queried):
        kg.correct("move", record(kg, graph, "June 9, 1630").iri, record(kg, graph, "30. ").iri)
    kg.correct("value", record(kg, graph, "12. ").iri, path="Birth.Date", value="1661")
    assert outcome(kg, graph) == written_whole(store, graph)


def test_a_patch_takes_away_the_links_that_writing_the_graph_whole_does(invent, record):
    kg = KnowledgeGraph(store := ox.Store())
    text = invent("book.txt", 1, families=40).read_text()
    kg.load(Document(text.replace("Their children", "Issue"), "other.txt"), graph="https://example.org/other")
    graph = kg.load(Document(text, "book.txt"), graph="https://example.org/book").graph
    link(kg)
    head = record(kg, graph, "30. ")
    kg.correct("value", head.iri, path="Name", span=next(one[1:3] for one in head.record.fields if one.path == "Name"))
    assert not links_are_outdated(kg.backend)
    (copy := ox.Store()).extend(store)

    def links_after_a_new_name(opened):
        opened.correct("value", record(opened, graph, "20. ").iri, path="Name", value="Zebulon Yardley")
        return {(row["left"], row["right"]) for row in opened.query("links")}

    before = {(row["left"], row["right"]) for row in kg.query("links")}
    assert links_after_a_new_name(kg) == links_after_a_new_name(KnowledgeGraph(copy)) < before
