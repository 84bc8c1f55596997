import json

from hypothesis import given
from hypothesis import strategies as st

from kgplugin import Field, Record
from kgplugin.documents import carry, find_quotation
from kgplugin.examples import Example

OLD = """11. Arnos Thorne, bom at Wexcombe in l791, a cooper. Children:
1. Edith, b. 1815; m. Silas Crane.
2. Jonas, b. 18l7.
12. Caleb Thorne, born at Harbury in 1794, a miller. Children:
1. Edith, b. 1815; d. young.
"""
NEW = "A preface that the first scan lacked.\n\f" + (
    OLD.replace("Arnos", "Amos").replace("bom", "born").replace("l7", "17").replace("\n1.", "\n\n     1.")
)


def span(text, words, after=""):
    start = text.index(words, text.index(after))
    return start, start + len(words)


def test_a_quotation_is_told_from_its_twin_by_its_context():
    for head in ("Thorne", "Caleb"):
        assert find_quotation(OLD, *span(OLD, "Edith", head), NEW) == span(NEW, "Edith", head)


def test_a_misread_value_becomes_the_better_reading():
    assert find_quotation(OLD, *span(OLD, "Arnos Thorne"), NEW) == span(NEW, "Amos Thorne")
    assert find_quotation(OLD, *span(OLD, "l791"), NEW) == span(NEW, "1791")


def test_what_is_gone_or_in_doubt_is_not_found():
    assert find_quotation(OLD, *span(OLD, "Jonas"), NEW.replace("2. Jonas, b. 1817.\n", "")) is None
    assert find_quotation(OLD, *span(OLD, "Jonas"), OLD + OLD) is None
    assert find_quotation(OLD, *span(OLD, "Jonas"), "Another book, which has a Jonas too.") is None


def test_an_example_is_carried_whole_or_not_at_all():
    def example(text, date):
        fields = Field("Name", *span(text, "Jonas")), Field("Birth.Date", *span(text, date))
        return Example.of(text, [Record(*span(text, f"2. Jonas, b. {date}."), "Child", fields, text.index("11."))])

    assert carry(example(OLD, "18l7"), NEW) == example(NEW, "1817")
    assert carry(example(OLD, "18l7"), NEW.replace(", b. 1817", "")) is None


def test_an_answer_of_prose_is_carried():
    assert carry(Example.of(OLD, [], span(OLD, "a cooper")), NEW).within == span(NEW, "a cooper")


@given(st.integers(0, len(OLD) - 1), st.integers(1, 40), st.text("xyz \n", max_size=60))
def test_more_text_moves_a_quotation_and_no_more(start, length, preface):
    quoted = OLD[start : start + length]
    found = find_quotation(OLD, start, start + len(quoted), preface + OLD)
    first = len(preface) + start + len(quoted) - len(quoted.lstrip())
    assert found == ((first, first + len(quoted.strip())) if quoted.strip() else None)


def test_labels_go_from_real_ocr_to_the_proofread_text(corpus):
    def labelled(name):
        rows = (corpus / f"families/{name}.jsonl").read_text("utf-8").splitlines()
        return (corpus / f"families/{name}.txt").read_text("utf-8"), [Record.from_dict(json.loads(row)) for row in rows]

    (old, records), (new, truth) = labelled("stephens-ocr"), labelled("stephens")
    carried = [example.records[0] for record in records if (example := carry(Example.of(old, [record]), new))]
    fields = [field[:3] for record in carried for field in record.fields]
    right = {field[:3] for record in truth for field in record.fields}
    assert len(carried) > 0.99 * len(records)
    assert sum(field in right for field in fields) > 0.98 * len(fields)
