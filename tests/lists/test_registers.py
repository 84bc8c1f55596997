"""Registers that are set in columns, and genealogies that use signs for events."""

import re

import pytest

from kgplugin import KnowledgeGraph, ListReader
from kgplugin.lists.tokens.cue_words import cue_id
from kgplugin.lists.tokens.word_table import words_of

REGISTER = """\
THE REGISTER OF OTTERBY

1702 Apr.  6  Lydia, d. of Enoch & Ruth Gorse            bap.
 ,,   ,,  19  Simon Pell, weaver                         bur.
 ,,  May   3  Hester, d. of Nathan & Judith              bur.
              Marlow
 ,,  June 14  Peter, s. of Giles Harbin & Alice          bap.
              his wife
 ,,   ,,  28  Ralph Denny & Susan Orchard                mar.
 ,,  Nov.  9  Margery, wife of Thomas                    bur.
              Lovell
 ,,   ,,  30  Edmund Sayer                                ,,
1703 Apr. 11  Joan, d. of Hugh & Ellen Tasker            bap.
 ,,   ,,  25  Walter, s. of Hugh Tasker                  bur.
"""
EVENTS = [
    ("Lydia", "baptism", "1702-04-06"),
    ("Simon Pell", "burial", "1702-04-19"),
    ("Hester", "burial", "1702-05-03"),
    ("Peter", "baptism", "1702-06-14"),
    ("Margery", "burial", "1702-11-09"),
    ("Edmund Sayer", "burial", "1702-11-30"),
    ("Joan", "baptism", "1703-04-11"),
    ("Walter", "burial", "1703-04-25"),
]
DATES = """PREFIX sdo: <https://schema.org/> PREFIX kg: <https://w3id.org/kgplugin#>
SELECT ?name ?event ?date WHERE {
    ?person sdo:name ?name ; ?event ?date FILTER (?event IN (kg:baptismDate, kg:burialDate)) }"""


def values(text, path):
    fields = (field for record in ListReader.bundled("family").read(text).records for field in record.fields)
    chosen = (field for field in fields if field.path.endswith(path) and not field.inferred)
    return [field.value or text[field.start : field.end] for field in chosen]


@pytest.mark.parametrize("ditto", [",,", '"', "do.", "„"])
def test_each_entry_has_the_event_of_its_margin_and_the_year_above(tmp_path, ditto):
    (tmp_path / "otterby.txt").write_text(REGISTER.replace(",,", ditto), "utf-8")
    kg = KnowledgeGraph(tmp_path / "store")
    kg.load(tmp_path / "otterby.txt")
    found = [(row["name"], re.search(r"#(\w+)Date", row["event"])[1], str(row["date"])) for row in kg.query(DATES)]
    assert sorted(found) == sorted(EVENTS)


@pytest.mark.parametrize("text", [REGISTER, re.sub(r" +", " ", REGISTER)], ids=["in columns", "with spaces lost"])
def test_the_margin_does_not_cut_a_wrapped_name(text):
    assert {"Judith Marlow", "Thomas Lovell"} <= set(values(text, "Name"))
    assert values(text, "Marriage.Date") == ["June 28, 1702"]


def test_an_inferred_year_cites_the_printed_one():
    fields = (field for record in ListReader.bundled("family").read(REGISTER).records for field in record.fields)
    cited = [field for field in fields if field.inferred and field.path.endswith("Date")]
    assert [REGISTER[field.start : field.end] for field in cited] == ["1702"] * 6 + ["1703"]


def test_a_year_is_carried_down_only_while_the_months_go_on():
    text = """\
1811, Mar. 4. Lydia, dau. of Enoch Gorse, bapt.
Oct. 9. Simon, son of Enoch Gorse, buried.
Feb. 2. Hester, dau. of Nathan Marlow, bapt.

1814.

May 5. Peter, son of Giles Harbin, bapt.
"""
    assert values(text, "Date") == ["1811, Mar. 4", "Oct. 9, 1811", "Feb. 2", "May 5, 1814"]


def signs(text):
    names = {cue_id(name): name for name in ("born", "baptised", "died", "married")}
    words = [word for word in words_of(text)[1:-1] if not text[word["start"]].isalnum()]
    return [names.get(word["cue"]) for word in words]


@pytest.mark.parametrize(
    "text",
    [
        "Jost Kranz, Sohn des Veit, * 3.4.1701 in Ulm, ~ 5.4.1701, † 9. Mai 1760, ∞ 1725 Anna Vogt",
        "Jean Morel, fils de Luc, ° 3 avril 1701 à Dijon, ~ 5 avril 1701, + 1760, ∞ avec Anne Petit",
        "Jean Morel, fils de Luc (*1701,~1701-†1760),∞ Anne Petit",
        "Jost Kranz ∗ 1701 ≈ 1701 ✝ 1760 ⚭ Anna Vogt",
    ],
)
def test_signs_are_cues_of_events(text):
    assert signs(text) == ["born", "baptised", "died", "married"]


def test_signs_are_no_cues_where_no_date_follows_them():
    assert (
        signs("Morel * (Jean), notaire, rue du Bac, 12.\nPetit * , avocat et juge, quai de la Rapée, 3.") == [None] * 2
    )


def test_a_corrected_date_takes_the_place_of_its_inferred_year(tmp_path):
    (tmp_path / "otterby.txt").write_text(REGISTER, "utf-8")
    kg = KnowledgeGraph(tmp_path / "store")
    graph = kg.load(tmp_path / "otterby.txt").graph
    simon = next(stored for stored in kg.records(graph) if "Simon" in REGISTER[slice(*stored.record[:2])])
    kg.correct("value", simon.iri, path="Burial.Date", value="19 April 1712")
    assert [str(row["date"]) for row in kg.query(DATES) if row["name"] == "Simon Pell"] == ["1712-04-19"]
