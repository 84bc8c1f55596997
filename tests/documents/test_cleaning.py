import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplugin.documents import clean


@pytest.mark.parametrize(
    ("printed", "value"),
    [
        ("Amos\n   Thorne", "Amos Thorne"),
        ("Grif\xadﬁn\xa0 Ash", "Griffin Ash"),
        ("Wex-\n  combe", "Wexcombe"),
        ("Wex\xad\ncombe", "Wexcombe"),
        ("Ka¬\nmer", "Kamer"),
        ("Wex⸗\ncombe", "Wexcombe"),
        ("Wex=\ncombe", "Wexcombe"),
        ("Amos=\nRuth", "Amos= Ruth"),
        ("Ober⸗Ursel", "Ober-Ursel"),
        ("WEX-\nCOMBE", "WEXCOMBE"),
        ("Thorne-\nPell", "Thorne-Pell"),
        ("1791-\n1860", "1791-1860"),
        ("Stoke-\non-Trent", "Stoke-on-Trent"),
        ("Croix-de-\nla-Tour", "Croix-de-la-Tour"),
        ("Amos -\ncooper", "Amos - cooper"),
        ("Ruth\n\n12\n\fTHE THORNE FAMILY.  13\n\nPell", "Ruth Pell"),
        ("Wex-\n\f14\n\ncombe", "Wexcombe"),
        ("3 May\n\f1820", "3 May 1820"),
        ("RUTH\n\fPELL", "RUTH PELL"),
        ("keeper of\n\fthe ferry at\nHarbury", "keeper of the ferry at Harbury"),
    ],
)
def test_clean(printed, value):
    assert clean(printed) == value


@given(st.text("aB1 -\n\f\xad\xa0ﬁ"))
def test_a_clean_value_stays_as_it_is(printed):
    value = clean(printed)
    assert clean(value) == value
    assert not set(value) & set("\n\f\xad\xa0ﬁ")
