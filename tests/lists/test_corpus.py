"""Real pages. Each floor is a point under what the bundled weights measure, so that a regression fails."""

import json
import re

import pytest

from kgplugin import ListReader, Record
from kgplugin.lists.evaluation.scores import Scorer
from kgplugin.records import SURE, unindexed


def labelled(path):
    rows = map(json.loads, path.with_suffix(".jsonl").read_text("utf-8").splitlines())
    return path.read_text("utf-8"), [Record.from_dict(row) for row in rows if row["kind"] != "Furniture"]


def printed(records):
    return {field[:3] for record in records for field in record.fields if not field.inferred}


def places(records):
    return [(record.start, record.kind, record.parent) for record in records]


@pytest.fixture(scope="module")
def families(corpus):
    """Each text with its labels, and what is read with none."""
    pages = {path.stem: labelled(path) for path in sorted((corpus / "families").glob("*.txt"))}
    return {name: (text, right, ListReader.bundled("family").read(text)) for name, (text, right) in pages.items()}


@pytest.mark.parametrize("name", ["ely", "ely-ocr"])
def test_all_the_children_are_under_the_right_head(families, name):
    _, right, reading = families[name]
    assert places(reading.sure()) == places(right)
    assert sum(record.parent is not None for record in reading.sure()) == 15


def test_every_field_of_a_clean_page_is_right_and_asserted(families):
    _, right, reading = families["ely"]
    assert printed(reading.sure()) == printed(right)


def test_one_record_of_each_kind_is_enough_with_no_shape(families):
    (text, right, _), reader = families["ely"], ListReader()
    reader.teach(text, right[:2])
    records = reader.read(text).records
    assert places(records) == places(right)
    assert Scorer(text, right, [record[:2] for record in right[:2]]).score(records)["word"].f > 99


def test_the_family_reader_needs_no_label(families):
    scores = [Scorer(text, right, []).score(reading.records)["word"] for text, right, reading in families.values()]
    assert min(score.f for score in scores) > 94.8
    assert sum(scores[1:], scores[0]).f > 96.8


def test_what_is_asserted_is_precise_and_most_of_what_there_is(families):
    scores = [Scorer(text, right, []).score(reading.sure())["word"] for text, right, reading in families.values()]
    total = sum(scores[1:], scores[0])
    assert total.precision > 98.2
    assert total.recall > 93.8


@pytest.mark.parametrize(("low", "high"), [(0, SURE), (SURE, 0.95), (0.95, 1)])
def test_confidence_is_calibrated(families, low, high):
    confidences, hits = [], []
    for text, right, reading in families.values():
        key = lambda field, text=text: (unindexed(field.path), field.start, text[field.start : field.end].strip(".,"))  # noqa: E731
        known = {key(field) for record in right for field in record.fields}
        for field in (field for record in reading.records for field in record.fields if not field.inferred):
            if low < field.confidence <= high and right[0].start <= field.start < right[-1].end:
                confidences.append(field.confidence)
                hits.append(key(field) in known)
    assert len(confidences) > 50
    # Confidence is fitted to hold on hard pages, and these are easy ones.
    assert -0.03 < sum(hits) / len(hits) - sum(confidences) / len(confidences) < 0.03 + (1 - low) / 3


def test_the_directory_reader_needs_no_label(corpus):
    pages = map(labelled, sorted((corpus / "directories").glob("*.txt")))
    reader = ListReader.bundled("directory")
    scores = [Scorer(text, right, []).score(reader.read(text).records)["word"] for text, right in pages]
    assert sum(scores[1:], scores[0]).f > 92.1


def test_the_index_of_a_whole_book_yields_no_people(corpus):
    text = (corpus / "books" / "horton.txt").read_text("utf-8")
    index_lines = {match.start(1) for match in re.finditer(r"(?m)^ *([A-Z][A-Za-z. ]+,?(?: \d{1,3},?)+)\.? *$", text)}
    records = ListReader.bundled("family").read(text).sure()
    assert len(index_lines) > 1000
    assert len(records) > 1000
    assert len(index_lines & {record.start for record in records}) < len(index_lines) / 200
