"""What becomes of links when a book or a decision changes."""

import io

import pyoxigraph as ox
import pytest
from fixtures.marks import labelled

from kgplugin import Document, KnowledgeGraph, hookimpl
from kgplugin.documents import Source
from kgplugin.exports import export
from kgplugin.linkage import link
from kgplugin.store.links import links_are_outdated

PAGE = """
{Name:Josiah Thornbury}, b. {Birth.Date:3 Feb. 1740}; m. {Marriage.Spouse.Name:Hannah Pell}, b. {Marriage.Spouse.Birth.Date:19 June 1744}.
    {Name:Ruth}, b. {Birth.Date:1 Oct. 1769}.
    {Name:William}, b. {Birth.Date:2 May 1772}.
    {Name:Elizabeth}, b. {Birth.Date:9 Aug. 1775}.
"""  # noqa: E501
EVERYONE = ["Elizabeth", "Hannah Pell", "Josiah Thornbury", "Ruth", "William"]


class Library:
    def __init__(self, where, books="ab"):
        self._records, self.graphs = {}, {}
        self.kg = KnowledgeGraph(where, plugins=[self])
        for book in books:
            self.load(book)
        link(self.kg)

    @hookimpl
    def revise_records(self, document):
        return self._records[document.hash]

    def load(self, book, page=PAGE):
        text, records = labelled(f"Book {book}.{page}")
        document = Document(text, f"{book}.txt", Source(year=1870))
        self._records[document.hash] = records
        self.graphs[book] = self.kg.load(document, graph=f"https://example.org/{book}").graph

    def iri(self, book, name):
        people = {row["person"] for row in self.kg.query("people", name=name)}
        return next(stored.iri for stored in self.kg.records(self.graphs[book]) if stored.iri in people)

    @property
    def linked(self):
        """The names of those who are linked. Nothing in the graph of links may name someone who is not there."""
        people = {row["person"] for row in self.kg.query("people")}
        exported = io.BytesIO()
        export(self.kg, exported, "nquads", "https://kgplugin.example/graph/links")
        quads = [*ox.parse(exported.getvalue(), ox.RdfFormat.N_QUADS)]
        named = {quad.object.value for quad in quads}
        assert {iri for iri in named if "/record/" in iri} <= people
        assert {iri for iri in named if "/person/" in iri} <= {quad.subject.value for quad in quads}
        return sorted({row["leftName"] for row in self.kg.query("links")})

    @property
    def tree(self):
        """How many people a GEDCOM file has, and whether its summary asks for a new run."""
        summary = export(self.kg, io.BytesIO(), "gedcom")
        assert summary.outdated_links == links_are_outdated(self.kg.backend) == ("kgplugin link" in str(summary))
        return summary.people, summary.outdated_links


@pytest.fixture
def library():
    return Library(ox.Store())


def test_links_follow_unchanged_people_into_a_better_text(where):
    library = Library(where)
    with library.kg:
        library.load("a", f"\nPreface.\n{PAGE}")
        assert (library.linked, library.tree) == (EVERYONE, (5, False))
        library.load("a", PAGE.replace("1772", "1782"))
        assert (library.linked, library.tree) == (EVERYONE[:-1], (6, True))
        library.kg.drop(library.graphs["b"])
        assert (library.linked, library.tree) == ([], (5, True))
        link(library.kg)
        assert library.tree == (5, False)


def test_a_correction_costs_only_the_links_that_rest_on_it(library):
    library.kg.correct("value", library.iri("a", "Ruth"), path="Occupation", value="weaver")
    library.kg.correct("check", library.iri("a", "Ruth"))
    assert (library.linked, library.tree) == (EVERYONE, (5, False))
    library.kg.correct("value", library.iri("a", "William"), path="Birth.Date", value="1802")
    assert (library.linked, library.tree) == (EVERYONE[:-1], (6, True))
    library.kg.correct("delete", library.iri("b", "Elizabeth"))
    assert library.linked == EVERYONE[1:-1]
    library.kg.correct("value", library.iri("a", "Josiah Thornbury"), path="Name", value="Amos Crane")
    assert library.linked == []


def test_a_users_decision_outlasts_changed_facts(library):
    decision = library.kg.correct("same", library.iri("a", "William"), library.iri("b", "William"))
    link(library.kg)
    library.load("a", PAGE.replace("1772", "1773").replace("1775", "1785"))
    assert library.linked == EVERYONE[1:]
    library.kg.correct("different", library.iri("a", "Ruth"), library.iri("b", "Ruth"))
    assert library.linked == ["Hannah Pell", "Josiah Thornbury", "William"]
    library.kg.forget(decision.id)
    assert library.linked == ["Hannah Pell", "Josiah Thornbury"]
    assert [correction.kind for correction in library.kg.corrections()] == ["different"]


@pytest.mark.parametrize("dropped", "abc")
def test_two_books_stay_linked_without_the_third(dropped):
    library = Library(ox.Store(), "abc")
    library.kg.drop(library.graphs[dropped])
    assert (library.linked, library.tree) == (EVERYONE, (5, True))


def test_a_person_loses_what_only_a_dropped_book_said():
    library = Library(ox.Store())
    library.load("c", PAGE.replace("1769}", "1769}, d. {Death.Date:1840}"))
    assert library.tree == (10, True)
    link(library.kg)
    library.kg.drop(library.graphs["c"])
    ruth = """PREFIX sdo: <https://schema.org/> SELECT ?born ?died (COUNT(?parent) AS ?parents) {
        ?it a <https://personsincontext.org/model#PersonReconstruction> ; sdo:name "Ruth" ; sdo:birthDate ?born ;
        sdo:parent ?parent OPTIONAL { ?it sdo:deathDate ?died } } GROUP BY ?born ?died"""
    assert library.kg.query(ruth) == [{"born": "1769-10-01", "died": None, "parents": 2}]


def test_links_that_were_left_behind_are_ignored_and_then_removed(library, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("kgplugin.store.links.upkeep._link_graphs", lambda backend: [])
        library.kg.correct("delete", library.iri("b", "Elizabeth"))
        assert library.linked == EVERYONE[1:]
        library.kg.correct("value", library.iri("a", "William"), path="Birth.Date", value="1802")
    assert library.tree == (6, True)
    library.kg.correct("value", library.iri("a", "Ruth"), path="Occupation", value="weaver")
    assert (library.linked, library.tree) == (EVERYONE[1:-1], (6, True))
