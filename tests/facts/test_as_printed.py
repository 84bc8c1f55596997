"""Values that are printed in an unusual way, from the text to a query."""

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplugin import Document, KnowledgeGraph
from kgplugin.lists.tokens.respelling import respelled

NAMES = ["Amos", "Ruth", "Levi", "Mary", "Seth", "Lois", "Joel", "Anna", "Ezra", "Emma"]
ENGLISH = "1. Obed Quill, b. 2 June 1688; m. Abigail Pike.\n\nChildren:", "b."
QUAKER = "1. Obed Quill, b. 2 4mo 1688; m. Abigail Pike.\n\nChildren:", "b."
GERMAN = "1. Konrad Stamm, geboren in Ulm, verheiratet mit Eva Roth.\n\nKinder:", "geb."
DUTCH = "1. Willem Smit, geboren te Gouda, gehuwd met Grietje Bos.\n\nKinderen:", "geb."
FRENCH = "1. Pierre Morel, né à Lyon, marié avec Jeanne Duval.\n\nEnfants:", "né le"


def loaded(text, shape="family"):
    kg = KnowledgeGraph(ox.Store())
    kg.load(Document(text, "invented.txt"), shape)
    return kg


def family(head, entries):
    lines = (f"  {number}. {NAMES[number - 1]}, {entry}.\n" for number, entry in enumerate(entries, 1))
    return loaded(f"{head}\n{''.join(lines)}")


@pytest.mark.parametrize(
    ("book", "dates"),
    [
        (ENGLISH, {"3 or 4 May 1720": "1720-05", "May or June 1722": "1722", "2 (or 3) Aug. 1724": "1724-08"}),
        (ENGLISH, {"5 VIIber 1721": "1721-09-05", "9bris 4, 1723": "1723-11-04", "3 Xbr. 1725": "1725-12-03"}),
        (ENGLISH, {"3/4/1720": "1720", "23-8-1722": "1722-08-23", "6 iv 1724": "1724", "6 iv 1760": "1760-04-06"}),
        (QUAKER, {"2mo 7da 1720": "1720-04-07", "Tenth Month 3, 1721": "1721-12-03", "5 xi 1722": "1723-01-05"}),
        (QUAKER, {"1751, 7mo, 8": "1751-09-08", "4 day, 1st month, 1753": "1753-01-04", "25-3-1749": "1749-05-25"}),
        (GERMAN, {"3. 4. 1750": "1750-04-03", "1.12.1752": "1752-12-01", "6. II. 1749": "1749-02-06"}),
        (DUTCH, {"3-4-1750": "1750-04-03", "1/12/1752": "1752-12-01"}),
        (FRENCH, {"3/4/1750": "1750-04-03", "2 8bre 1752": "1752-10-02"}),
    ],
)
def test_a_date_is_read_whole_and_as_its_book_means_it(book, dates):
    kg = family(book[0], [f"{book[1]} {printed}" for printed in dates])
    births = {row["name"]: row["birth"] for row in kg.query("people")}
    assert [births[name] for name in NAMES[: len(dates)]] == [*dates.values()]


def test_neither_of_two_dates_is_asserted():
    choices = ["either 1720 or 1723", "1721, or perhaps 1724", "4 May 1725 (or 1726)", "1727 or 29", "1730 (1731?)"]
    choices += ["1 June 1732 or 2 July 1733", "1734 or in 1735", "1736 at Hull or 1737 at Lynn"]
    people = {row["name"]: row for row in family(ENGLISH[0], [f"b. {choice}" for choice in choices]).query("people")}
    found = [(people[name]["birth"], people[name]["birthQualifier"], people[name]["death"]) for name in NAMES[:8]]
    assert found == [(choice, "between", None) for choice in choices]


def test_a_wife_has_the_surname_that_she_was_born_with():
    wives = ["Jane Orr née Hale", "Jane Orr, nee Hale", "Jane (née Hale) Orr", "Eva Orr, geb. Hale"]
    wives += ["Jane Orr, widow, née Hale"]
    kg = family(ENGLISH[0], [f"b. {1720 + n}; m. {1750 + n}, {wife}" for n, wife in enumerate(wives)])
    surnames = {row["name"]: row["surname"] for row in kg.query("people")}
    assert [surnames[wife] for wife in wives] == ["Hale"] * len(wives)
    assert not kg.query("ASK { ?wife <https://schema.org/homeLocation>|<https://schema.org/birthPlace> ?place }")


def test_geb_gives_a_place_in_a_book_that_uses_it_so():
    text = "Eva Smit, geb. Baarlo 3-4-1750, gehuwd met Jan Bos. Anna Smit, geb. Baarlo, overleden te Venlo."
    assert respelled(text, "nl") == text


def test_a_directory_keeps_a_half_and_a_widows_trade():
    kg = loaded(
        "Barlow Enos, cooper, 9½ Front\nBates Lydia, widow of Asa, dressmaker, 12 Mill\nBell John, mason, 3 Pond\n"
        "Bond Ann, wid. Levi, nurse, 40 1/2 Water\nBoyd Ira, clerk, 7 High\nBray Mary, widow, washing, h. 5 Bow\n",
        "directory",
    )
    trades = kg.query("SELECT ?trade { ?entry <https://schema.org/hasOccupation> ?trade }")
    numbers = kg.query("SELECT ?number { ?address <https://w3id.org/kgplugin#houseNumber> ?number }")
    assert {row["trade"] for row in trades} == {"cooper", "dressmaker", "mason", "nurse", "clerk", "washing"}
    assert {row["number"] for row in numbers} == {"9½", "12", "3", "40 1/2", "7", "5"}


PIECES = ["1750", " ", "\n", "or", "3", "mo", "7ber", "Ann Lee", "née", "geb.", ",", "(", ")", "½", "iv", "İ", "1/2"]


@given(st.lists(st.sampled_from(PIECES), max_size=20), st.sampled_from(["en", "nl", "de", "fr", "la", "pt"]))
def test_respelling_moves_no_offset(pieces, language):
    assert len(respelled("".join(pieces), language)) == len("".join(pieces))
