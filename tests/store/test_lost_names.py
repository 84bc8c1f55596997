"""An answer that would lose many names is queried before it is kept."""

import pytest

from kgplugin import Field, KnowledgeGraph, Queried, Record
from kgplugin.examples import Example

BOOK = "".join(
    f"{number}. {man} Gorse, b. 4 May {1700 + number}; m. Ruth Pell. Children:\n"
    + "".join(f"    {place}. {child}, b. {1730 + number + place}.\n" for place, child in enumerate(children, 1))
    + "\n"
    for number, man in enumerate(["Enoch", "Simon", "Peter", "Ralph", "Walter", "Hugh", "Giles", "Nathan"], 21)
    for children in [["Lydia", "Hester", "Thomas", "Alice"]]
)


@pytest.fixture
def session(tmp_path):
    (tmp_path / "gorse.txt").write_text(BOOK, "utf-8")
    kg = KnowledgeGraph(tmp_path / "store")
    return kg.session(kg.load(tmp_path / "gorse.txt").graph)


def first_children_as(path):
    spans = [(BOOK.index(name), BOOK.index(name) + len(name)) for name in ("Lydia", "Hester", "Thomas", "Alice")]
    return [Example.of(BOOK, [Record(*span, "Child", (Field(path, *span),))], span) for span in spans]


def test_a_slip_is_not_kept_unless_it_is_forced(session):
    with pytest.raises(Queried, match=r"would lose \d\d of the 40 names"):
        session.teach(*first_children_as("Residence"))
    assert session.history() == []
    assert len(session.teach(*first_children_as("Residence"), force=True).changed) > 10


def test_a_right_answer_is_not_queried(session):
    session.teach(*first_children_as("Name"))
    assert len(session.history()) == 1
