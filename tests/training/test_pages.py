"""What the build reads, and what it makes of it."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplugin import InputError
from kgplugin.lists.bundled.bundle import bundle
from kgplugin.lists.model.tags import FIRST_KIND, FIRST_LEAF, GO_ON, NO_VALUE, PROSE
from kgplugin.records import unindexed
from kgplugin.training import augmentation
from kgplugin.training.books import written_pages
from kgplugin.training.build import Corpus
from kgplugin.training.corpus import MOST_PASSAGES, folds_of, labelled_pages, unlabelled_pages
from kgplugin.training.targets import tagged, tags_of

KINDS = "Head", "Child"
FAMILY = """<Head><Name>Abel Quill</Name>, b. <Birth.Date>1730</Birth.Date>.</Head> <Children><Lead-in>Issue:</Lead-in>
  <Child><Name>Eli</Name>, m. <Marriage.Spouse.Name>Lois Fenn</Marriage.Spouse.Name>.</Child>
    <Children><Child><Name>Ruth</Name>.</Child></Children>
  <Child><Name>Huldah</Name>.</Child></Children>
<Unscored>Twins, 1760.</Unscored> Nothing more.
"""


def page_of(folder, labelled=FAMILY):
    (folder / "quill-1.txt").write_text(labelled, "utf-8")
    return labelled_pages(folder, KINDS)[0]


def test_blocks_of_children_give_each_record_its_parent(tmp_path):
    page = page_of(tmp_path)
    names = {record.start: page.text[record.start :][:3] for record in page.records if record.fields}
    parents = {names[record.start]: names.get(record.parent) for record in page.records if record.fields}
    assert parents == {"Abe": None, "Eli": "Abe", "Rut": "Eli", "Hul": "Abe"}


def test_each_word_of_a_value_has_its_label_and_an_unscored_one_has_none(tmp_path):
    page, inventory = page_of(tmp_path), bundle("family").inventory
    words, constraints = tagged(page, inventory)
    tags = {
        page.text[word["start"] : word["end"]]: row[:3].tolist()
        for word, row in zip(words, tags_of(constraints), strict=True)
    }
    name = inventory.index["Name"]
    assert tags["Abel"] == [FIRST_KIND, FIRST_LEAF + inventory.leaves.index("Name"), name]
    assert tags["Quill"] == [GO_ON, GO_ON, name]
    assert tags["Twins"] == tags["1760"] == [-1, -1, -1]
    assert tags["Nothing"] == [PROSE, NO_VALUE, -1]


@given(st.integers(0, 10_000))
def test_a_varied_copy_keeps_its_labels_on_its_values(tmp_path_factory, seed):
    page = page_of(tmp_path_factory.mktemp("pages"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(augmentation, "Random", lambda _: Random(seed))
        patch.setattr(augmentation, "damaged", lambda piece, *_: piece.replace("l", "ll"))
        _, copy = augmentation.with_copies([page], 1)
    values = [copy.text[field.start : field.end].replace("l", "") for record in copy.records for field in record.fields]
    assert values == ["Abe Qui", "1730", "Ei", "Lois Fenn", "Ruth", "Hudah"]
    assert {record.parent for record in copy.records} <= {None, *(record.start for record in copy.records)}


def test_a_work_is_left_out_in_every_form(tmp_path):
    for folder in "labelled", "plain":
        (tmp_path / folder).mkdir()
    page = page_of(tmp_path / "labelled")
    (tmp_path / "plain" / "volume2.txt").write_text("More of the Quills.\n")
    (tmp_path / "plain" / "volume2.source.json").write_text(json.dumps({"work": "quill"}))
    (tmp_path / "plain" / "fenn.txt").write_text("The Fenns.\n")
    corpus = Corpus([page], unlabelled_pages(tmp_path / "plain"))
    assert [page.text for page in corpus.without(["quill"]).unlabelled] == ["The Fenns.\n"]
    assert not corpus.without(["quill"]).labelled
    with pytest.raises(InputError, match="no work is called quil: there are fenn, quill"):
        corpus.without(["quil"])


def test_folds_part_the_works_and_need_enough_of_them(tmp_path):
    page = page_of(tmp_path)
    pages = [page._replace(work=work) for work in "aabbcd"]
    assert folds_of(pages, 3) == [{"a"}, {"b"}, {"c", "d"}]
    assert folds_of(pages[:4], 3) == []


def test_a_long_book_gives_passages_from_all_through_it(tmp_path):
    (tmp_path / "book.txt").write_text("".join(f"Line {number}\n" for number in range(100_000)))
    pages = unlabelled_pages(tmp_path)
    assert len(pages) == MOST_PASSAGES
    assert all(page.text.startswith("Line ") for page in pages)
    assert int(pages[-1].text.split()[1]) > 95_000


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "line 1: not a record in JSON"),
        ('{"start": 0, "end": 99, "kind": "Head"}', "line 1: .*0-99"),
        ('{"start": 0, "end": 3, "kind": "Ship"}', "a record is of the kind 'Ship': use Head or Child"),
    ],
)
def test_bad_labels_are_refused_with_their_file(tmp_path, line, cause):
    (tmp_path / "book.txt").write_text("Ann Vesk\n")
    (tmp_path / "book.jsonl").write_text(line)
    with pytest.raises(InputError, match=f"book.jsonl: {cause}"):
        labelled_pages(tmp_path, KINDS)


def test_the_written_pages_label_only_what_the_reader_can_say():
    records = [record for page in written_pages("family") for record in page.records]
    assert {unindexed(field.path) for record in records for field in record.fields} <= {
        *bundle("family").inventory.index
    }
