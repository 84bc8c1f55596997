import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplugin.facts import Name, given_key, sex_of, split_name
from kgplugin.facts.comparison.names import compare_given

NAMES = {
    "Ruth": Name(given="Ruth"),
    "Caleb S. Thorn": Name(given="Caleb S.", surname="Thorn"),
    "Caleb S.": Name(given="Caleb S."),
    "John Wm.": Name(given="John Wm."),
    "J.T. Miller": Name(given="J. T.", surname="Miller"),
    "Rev. Dr. Amos Hale, Jr.": Name("Rev. Dr.", "Amos", "Hale", "Jr."),
    "Gershom, Jr.": Name(given="Gershom", suffix="Jr."),
    "Amos Hale, M. D.": Name(given="Amos", surname="Hale", suffix="M. D."),
    "Amos Hale I.": Name(given="Amos", surname="Hale", suffix="I."),
    "Amos I.": Name(given="Amos I."),
    "Mr. Oakes": Name("Mr.", surname="Oakes"),
    "Widow Sophia": Name("Widow", "Sophia"),
    "the Widow Oakes": Name("Widow", surname="Oakes"),
    "Widow": Name("Widow"),
    "Squire": Name(given="Squire"),
    "M. Oakes": Name(given="M.", surname="Oakes"),
    "Jan van Gent": Name(given="Jan", surname="van Gent"),
    "---- Oakes": Name(surname="Oakes"),
    "Ruth ----": Name(given="Ruth"),
    "Jan van den Berg": Name(given="Jan", surname="van den Berg"),
    "Thorn, Caleb S.": Name(given="Caleb S.", surname="Thorn"),
    "Ruth (Ashby) Thorn": Name(given="Ruth", surname="Ashby", married="Thorn"),
    "Ruth Thorn, née Ashby": Name(given="Ruth", surname="Ashby", married="Thorn"),
    "Mary (Polly) Thorn": Name(given="Mary", surname="Thorn"),
    'Mary "Polly" O\'Neil': Name(given="Mary", surname="O'Neil"),
    "Mehitable (Mehetable) Thorn": Name(given="Mehitable", surname="Thorn"),
    "John (Jack) Thorn": Name(given="John", surname="Thorn"),
    "Amos, 2d": Name(given="Amos", suffix="2d"),
    "Amos Hale 3rd": Name(given="Amos", surname="Hale", suffix="3rd"),
    "Amos Hale, Ph.D.": Name(given="Amos", surname="Hale"),
    "Amos Hale of Hull": Name(given="Amos", surname="Hale"),
    "Amos Hale alias Thorn": Name(given="Amos", surname="Hale"),
    "Ruth Hale, widow": Name(given="Ruth", surname="Hale"),
    "said Amos Hale": Name(given="Amos", surname="Hale"),
    "amos hale thorn": Name(given="amos hale", surname="thorn"),
    "Amos St. Clair": Name(given="Amos", surname="St. Clair"),
    "Jan op gen Berg": Name(given="Jan", surname="op gen Berg"),
    "Rev. Amos-G.": Name("Rev.", "Amos-G."),
    "Caleb3 Thorn": Name(given="Caleb", surname="Thorn"),
    "Émile-Jean Ruttée": Name(given="Émile-Jean", surname="Ruttée"),
}


@pytest.mark.parametrize("printed", NAMES)
def test_a_name_is_split(printed):
    assert split_name(printed) == NAMES[printed]


def test_a_name_may_be_known_to_have_no_surname():
    assert split_name("Amos Hale Penrose", has_surname=False) == Name(given="Amos Hale Penrose")


@pytest.mark.parametrize(
    ("printed", "sex"),
    [
        ("Wm. Hale", "Male"),
        ("Mrs. John Hale", "Female"),
        ("Z. Hale, Jr.", "Male"),
        ("Marion Hale", None),
        ("", None),
        ("Ruth Hale, Jr.", "Female"),
        ("Col. Ruth Hale", None),
    ],
)
def test_sex_is_given_only_where_a_name_leaves_no_doubt(printed, sex):
    assert sex_of(split_name(printed)) == sex


def test_given_names_are_weighed():
    def weight(other):
        return compare_given(given_key("William Henry"), given_key(other))

    assert weight("Wm. Henry") > weight("William H.") > weight("William") > weight("Williarn") >= weight("W. H.") > 0
    assert weight("William") > weight("William Amos") > weight("Caleb")
    assert compare_given(given_key("Augustus"), given_key("Augusta")) < 0


@given(st.text("Ab .,()-\"'é3née", max_size=30))
def test_any_text_splits_into_its_own_words(printed):
    assert all(word in printed for part in split_name(printed) for word in part.split())
