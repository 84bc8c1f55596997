"""Whatever the text and the examples, a reading is well formed. The kernels check no bounds, so after changing one, run
these with `NUMBA_BOUNDSCHECK=1` and a `NUMBA_CACHE_DIR` of their own."""

from itertools import pairwise

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from lists.outlines import outline

from kgplugin import Field, ListReader, Record, load_shape
from kgplugin.lists import Repository
from kgplugin.resources import ONTOLOGIES

PIECES = [
    *("1.", "2.", "11.", "1.2.", "iv.", "(3)", "a)", "Enoch", "Ruth Hale", "PIKE.", "b.", "d.", "m.", "dau. of", "and"),
    *("1785", "May 6,", "at Eastwick", "there", "do.", '"', "—", "----", "probably", "Children:", "all born in", "she"),
    *("BIRTHS.", "(adopted)", "(", ")", ",", ";", ".", "†", "r. du Port, 5", "geb.", "ﬁ", "\xad", "-\n", "\n", "\n\n"),
    *("\n   ", "\f", "\x00", "\U0001d538", "\U0001f333", "9" * 30, "\n2. Ruth, b. 1787; d. there 1790.\n"),
]
WORDY = st.lists(st.sampled_from(PIECES), min_size=1, max_size=60).map(" ".join)
SAMPLE = (ONTOLOGIES / "sample.txt").read_text("utf-8")[:1200]


@st.composite
def damaged(draw):
    start = draw(st.integers(0, len(SAMPLE) - 100))
    text = SAMPLE[start : start + 500]
    for at, piece in draw(st.lists(st.tuples(st.integers(0, 500), st.sampled_from(PIECES)), max_size=5)):
        text = text[:at] + piece + text[at + 1 :]
    return text


TEXTS = st.one_of(st.text(st.characters(exclude_categories=["Cs"])), WORDY, damaged())


@st.composite
def lessons(draw, kinds, paths):
    """A text, and the arguments of some calls of `teach`. Their spans may cut words, and overlap each other."""
    text, calls = draw(TEXTS.filter(lambda part: len(part) > 1)), []
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text) - 1))
        end = draw(st.integers(start + 1, min(len(text), start + 80)))
        edges = sorted(draw(st.sets(st.integers(start, end), max_size=6)))
        spans = [span for span in zip(edges[::2], edges[1::2], strict=False) if text[slice(*span)].strip()]
        fields = tuple(Field(draw(st.sampled_from(paths)), *span) for span in spans)
        parent = draw(st.none() | st.integers(0, len(text)))
        record = Record(start, end, draw(st.sampled_from(kinds)), fields, parent)
        calls.append(draw(st.sampled_from([([record], None), ([record], (start, end)), ([], (start, end))])))
    return text, calls


def check(text, reading):
    for records in reading.records, reading.sure():
        starts = {record.start for record in records}
        assert all(one.end <= other.start for one, other in pairwise(records))
        for record in records:
            assert 0 <= record.start < record.end <= len(text)
            assert record.parent is None or (record.parent in starts and record.parent < record.start)
            assert record.kind and record.fields and 0 <= record.confidence <= 1
            assert all(field.path and 0 <= field.start < field.end <= len(text) for field in record.fields)
            assert all(0 <= field.confidence <= 1 for field in record.fields)
            printed = sorted(field[1:3] for field in record.fields if not field.inferred)
            assert all(record.start <= start and end <= record.end for start, end in printed)
            assert all(one[1] <= other[0] for one, other in pairwise(printed))
    assert all(0 <= question.start < question.end <= len(text) for question in reading.questions)


@pytest.mark.parametrize("name", ["family", "directory"])
@settings(max_examples=200)
@given(text=TEXTS)
@example(text="")
@example(text="\n\f\n")
@example(text="1. Ann, b. 1772, " * 500)
@example(text="A" * 5000)
def test_any_text_is_read(name, text):
    check(text, ListReader.bundled(name).read(text))


@settings(max_examples=150)
@given(lessons(["Head", "Child"], ["Name", "Birth.Date", "Death.Place", "Marriage[2].Spouse.Name", "Ship"]))
def test_a_bundled_reader_takes_any_examples_and_answers(lesson):
    (text, calls), reader = lesson, ListReader.bundled("family")
    for records, within in calls:
        reader.teach(text, records, within)
    check(text, reader.read(text))
    check(text + SAMPLE, Repository(reader.shape, reader.examples).read(text + SAMPLE))


@settings(max_examples=30, phases=[Phase.generate])  # each case trains a wrapper, so shrinking would take minutes
@given(lessons(["Ship", "Hand"], ["Name", "Age", "Port.Name", "Port[2].Name"]))
def test_a_reader_with_no_shape_takes_any_examples_and_answers(lesson):
    (text, calls), reader = lesson, ListReader()
    for records, within in calls:
        reader.teach(text, records, within)
    check(text, reader.read(text))


@given(damaged())
def test_a_reading_leaves_no_trace_in_the_next(text):
    reader = ListReader(load_shape("family"))
    before = outline(SAMPLE, reader.read(SAMPLE).records)
    reader.read(text)
    assert outline(SAMPLE, reader.read(SAMPLE).records) == before
