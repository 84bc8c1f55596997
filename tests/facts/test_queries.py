import re

import pytest
import rdflib

from kgplugin.store import named_queries

BOOK = """
{Name:Josiah Thorn}, b. {Birth.Date:abt. 1741} at {Birth.Place:Millbrook}, m. {Marriage.Date:1766} at \
{Marriage.Place:Eastwick} {Marriage.Spouse.Name:Abigail Penrose}, b. {Marriage.Spouse.Birth.Date:1745}.
  {Name:Caleb}, b. {Birth.Date:1767}, m. {Marriage.Spouse.Name:Hannah Oakes}, of {Marriage.Spouse.Residence:Eastwick}.
    {Name:Lois}, b. {Birth.Date:1792}, d. {Death.Date:1729}.
  {Name:Ruth}, b. {Birth.Date:1799}.
"""
ABOUT_PEOPLE = ["people", "children", "descendants", "ancestors", "siblings", "spouses", "family", "implausible"]
OURS = [*ABOUT_PEOPLE, "people-by-name", "people-by-year", "people-by-place", "provenance", "inferences"]


@pytest.fixture(scope="module")
def book(graph):
    return graph(BOOK)


@pytest.mark.parametrize(
    ("query", "bind", "column", "values"),
    [
        ("people", {"name": "Josiah Thorn"}, "birthQualifier", ["about"]),
        ("people", {"surname": "Thorn"}, "name", ["Caleb", "Josiah Thorn", "Lois", "Ruth"]),
        ("children", {"parentName": "Abigail Penrose"}, "childName", ["Caleb", "Ruth"]),
        ("descendants", {"ancestorName": "Josiah Thorn"}, "descendantName", ["Caleb", "Lois", "Ruth"]),
        ("ancestors", {"descendantName": "Caleb"}, "ancestorName", ["Abigail Penrose", "Josiah Thorn"]),
        ("siblings", {"name": "Ruth"}, "sharedParents", [2]),
        ("spouses", {"name": "Abigail Penrose"}, "place", ["Eastwick"]),
        ("family", {"name": "Caleb"}, "relation", ["child", "parent", "parent", "sibling", "spouse"]),
        ("people-by-name", {"words": "lois THORN"}, "name", ["Lois"]),
        ("people-by-year", {"year": 1766}, "name", ["Abigail Penrose", "Josiah Thorn"]),
        ("people-by-year", {"from": 1750, "to": 1795, "event": "birth"}, "name", ["Caleb", "Lois"]),
        ("people-by-place", {"words": "eastw"}, "event", ["marriage", "marriage", "residence"]),
        ("implausible", {"name": "Lois"}, "problem", ["born in 1792 and died in 1729"]),
        ("implausible", {"name": "Ruth"}, "printed", ["1799"]),
        ("implausible", {"name": "Caleb"}, "problem", []),
    ],
)
def test_a_named_query(book, query, bind, column, values):
    assert book.column(query, column, **bind) == values


@pytest.mark.parametrize("name", [*OURS, "entries"])
def test_a_query_has_the_parameters_that_it_names(name):
    query = named_queries()[name]
    assert query.params
    assert all(re.search(rf"\?{parameter}\b", query.text) for parameter in query.params)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("name", OURS)
def test_rdflib_s_own_engine_gives_the_same_rows(book, name):
    def texts(rows):
        return sorted(sorted((key, str(value)) for key, value in row.items() if value is not None) for row in rows)

    dataset = rdflib.Dataset(default_union=True)
    dataset.parse(data=book.made.nquads, format="nquads")
    assert texts(row.asdict() for row in dataset.query(named_queries()[name].text)) == texts(book.query(name)) != []
