"""Whose fact is it, and when is a text no list at all? None of these passages was trained on."""

import pytest

from kgplugin import ListReader
from kgplugin.records import unindexed

HEAD = "14. Abel Quill, b. May 2, 1730; m. June 9, 1755, Lois Fenn"
CATALOGUE = "".join(
    f"{number}. {name}, {trade}, {year}-{year + 61}. "
    f"Letter signed, to {other}; {town}, 3 May {year + 40}, 2 pp. 4to. £{number % 7 + 1}\n\n"
    for number, (name, trade, year, other, town) in enumerate(
        [
            ("VARLEY (Edmund)", "engraver", 1741, "Mr. Tonson", "Bath"),
            ("WYNDE (Sir Hugh)", "admiral", 1702, "Lord Sandwich", "Spithead"),
            ("YELLAND (Maria)", "actress", 1768, "John Kemble", "Dublin"),
        ]
        * 8,
        211,
    )
)


def asserted(text):
    records = ListReader.bundled("family").read(text).sure()
    return {(unindexed(field.path), text[field.start : field.end]) for record in records for field in record.fields}


@pytest.mark.parametrize(
    ("remark", "stranger"),
    [
        (". His will was witnessed by Caleb Orne and Seth Tarr.", "Caleb Orne"),
        (". He made his neighbor Caleb Orne executor of his will.", "Caleb Orne"),
        (". He was apprenticed to Caleb Orne of Salem.", "Caleb Orne"),
        (", widow of Caleb Orne.", "Caleb Orne"),
        (". He d. 1770, and his widow m. Caleb Orne.", "Caleb Orne"),
        (". He left his farm to his grandson Caleb Orne.", "Caleb Orne"),
    ],
)
def test_someone_named_in_passing_is_no_parent_spouse_or_child(remark, stranger):
    facts = asserted(f"{HEAD}{remark}\nChildren:\n    i. Eli, b. 1756.\n    ii. Huldah, b. 1758.\n")
    assert {("Name", "Abel Quill"), ("Marriage.Spouse.Name", "Lois Fenn"), ("Name", "Eli")} <= facts
    assert stranger not in {value for _, value in facts}


def test_children_are_found_in_a_sentence_of_a_biography():
    text = """ORRIN T. VESK was born in Marlow, Ohio, March 3, 1841, the son of Asa and Ruth (Pell) Vesk. He was
educated in the common schools, and has long been active in the affairs of his township. On May 9, 1866,
he married Clara Dunn. They have three children: Frank, Alice and Homer.
"""
    head, *children = ListReader.bundled("family").read(text).records
    assert [(text[child.fields[0].start : child.fields[0].end], child.parent) for child in children] == [
        (name, head.start) for name in ("Frank", "Alice", "Homer")
    ]
    assert {("Birth.Date", "March 3, 1841"), ("Marriage.Date", "May 9, 1866")} <= asserted(text)


def test_nothing_is_asserted_of_a_catalogue(kgplugin, tmp_path):
    (tmp_path / "sale.txt").write_text(CATALOGUE, "utf-8")
    done = kgplugin("extract", tmp_path / "sale.txt")
    assert done.stdout == ""
    assert "nothing in them is asserted" in done.stderr or "nothing is asserted" in done.stderr
