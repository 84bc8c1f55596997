import pytest
from fixtures.library import Library
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Store

from kgplugin.errors import InputError
from kgplugin.facts.places import standard_place

DIRECTORY = """
{Name:Aubrun}, {Activity:épicier}, {Address.Street:r. des Tilleuls}, {Address.Number:4}.
{Name:Belloc}, {Activity:Epicier}, {Address.Street:rue St.-Aubin}, {Address.Number:12}.
{Name:Corvin}, {Activity:teinturier}, {Address.Street:r. Saint-Aubin}, {Address.Number:7}.
{Name:Dorval}, {Activity:teinturier}, {Address.Street:Tilleuls}, {Address.Number:9}.
"""


@pytest.fixture(scope="module")
def kg(marshes):
    library = Library(Store())
    library.load(marshes, title="The Marshes")
    library.load(DIRECTORY, "paris.txt", kinds=["Entry"], shape="directory")
    return library.kg


def labels(found):
    return [hit.label for hit in found.hits]


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("QUILL, zoe", "Zoë Quill"),
        ("Mehitable Ash", "Mehetabel Ash"),
        ("Mehetabel Marsh", "Mehetabel Ash"),
        ("Bill Marsh", "William [Marsh]"),
        ("Saml. Marsh", "Samuel [Marsh]"),
        ("Sarnuel Marsh", "Samuel [Marsh]"),
        ("5amuel Marsh2", "Samuel [Marsh]"),
        ("Pat Vantassel", "Patience Van Tassel"),
        ("Ezra 1745", "EZRA^1 MARSH"),
        ("Ezra Marsh Quill", "Ezra [Marsh]"),
        ("cooper Marsh", "EZRA^1 MARSH"),
        ("teinturier Corvin", "Corvin, teinturier, r. Saint-Aubin, 7"),
        ("rue Tilleuls", "Aubrun, épicier, r. des Tilleuls, 4"),
        ("great freshet", "His mill was carried away in the great freshet."),
    ],
)
def test_a_search_forgives(kg, words, first):
    assert labels(kg.search(words))[0] == first


def test_namesakes_are_told_apart(kg):
    assert [(hit.years, hit.detail) for hit in kg.search("Ezra Marsh", "person").hits[:2]] == [
        ("1744–1820", "married Mehetabel Ash, Ruth Hale; born in Newark, New Jersey, United States"),
        ("b. 1792", "child of Samuel [Marsh] and Patience Van Tassel; married Zoë Quill"),
    ]


@pytest.mark.parametrize(
    ("words", "birth"),
    [
        ("Marie Ross", 1804),
        ("Born, Otto", 1800),
        ("John Ross John", 1801),
        ("Colin Ross John", 1802),
        ("John Colin", 1830),
    ],
)
def test_a_word_goes_where_it_was_meant(library, words, birth):
    library.load("""
{Name:John Ross}, b. {Birth.Date:1770}; m. {Marriage.Spouse.Name:Ann Gow}.
    {Name:John}, b. {Birth.Date:1801}.
    {Name:Colin}, b. {Birth.Date:1802}.
    {Name:Marie}, b. {Birth.Date:1804}.
{Name:Otto Born}, b. {Birth.Date:1800}.
{Name:John Colin}, b. {Birth.Date:1830}.
""")
    assert library.kg.search(words).hits[0].years == f"b. {birth}"


def test_the_pages_hold_the_total_once(kg):
    assert [kg.search(words, "entry").total for words in ("epicier", "St Aubin", "rue Tilleuls", "")] == [2, 2, 2, 4]
    first = kg.search("marsh", size=3)
    found = [hit.iri for page in range(1, first.pages + 1) for hit in kg.search("marsh", page=page, size=3).hits]
    assert len(found) == len(set(found)) == first.total == sum(first.counts.values()) > 6


def test_a_place_is_found_by_the_units_that_contain_it(kg):
    assert labels(kg.search("born in New Jersey")) == ["EZRA^1 MARSH"]
    rows = kg.query("people-by-place", words="New Jersey", event="death")
    assert [(row["name"], row["standard"]) for row in rows] == [("Jonas", "Trenton, New Jersey, United States")]


@pytest.mark.parametrize(
    ("printed", "standard"),
    [
        ("Newark, N. J.", "Newark, New Jersey, United States"),
        ("Mill Hollow, Sussex Co., N. J.", "Mill Hollow, Sussex County, New Jersey, United States"),
        ("Salem", ""),
        ("Georgia", ""),
        ("near Newark, N. J.", ""),
    ],
)
def test_only_an_unambiguous_place_has_a_standard_form(printed, standard):
    assert ", ".join(standard_place(printed)) == standard


def test_named_queries_take_names_as_the_search_does(any_library, marshes):
    any_library.load(marshes)
    query = any_library.kg.query
    assert len(query("descendants", ancestorName="Marsh, Ezra 1744")) == 7
    assert {row["childName"] for row in query("children", parentName="mehitable ash")} == {"Samuel", "Hannah"}
    assert [row["name"] for row in query("people-by-name", words="quill zoe")] == ["Zoë Quill"]
    assert query("people", name="Zebulon Pike") == []


def test_the_index_follows_the_store(any_library, marshes):
    kg, graph = any_library.kg, any_library.load(marshes)
    assert not kg.search("Zebulon").total
    kg.correct("value", any_library.record(graph, "Caleb").iri, path="Name", value="Zebulon")
    assert labels(kg.search("Zebulon")) == ["Zebulon [Marsh]"]
    kg.drop(graph)
    assert not kg.search("Zebulon").total


def test_a_dropped_book_leaves_no_trace_in_the_index(marshes, tmp_path):
    with (library := Library(tmp_path)).kg as kg:
        graph = library.load(marshes)
        assert kg.search("freshet").total
        kg.drop(graph)
    assert b"freshet" not in (tmp_path / "search.sqlite").read_bytes()


@given(st.lists(st.sampled_from(["born", "in", "Ezra", "1744", "1-2", "^1", *" ,.'\"%*²\u0301\0٣𠮷"]), max_size=12))
def test_any_words_are_only_words(kg, pieces):
    found = kg.search("".join(pieces))
    assert len(found.hits) == min(found.total, 20)


def test_a_search_that_is_too_long_is_refused(kg):
    with pytest.raises(InputError, match="at most 40 words"):
        kg.search("Ezra " * 41)
