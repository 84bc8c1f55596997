import json

import pytest

from kgplugin import InputError, load_shape
from kgplugin.lists.evaluation.crf import Crf
from kgplugin.lists.evaluation.labels import fitting_shape, label_files, read_labelled
from kgplugin.lists.evaluation.scores import Disagreement, Score, Scorer
from kgplugin.lists.evaluation.trial import pooled, run_trial
from kgplugin.lists.labels.inline import parse_labelled

RIGHT = """\
<C><Name>Ann Lee</Name>, b. <Born>1772</Born></C>
<C><Name>Amos Hale</Name>, b. <Born>1774</Born></C>
<C><Name>Ruth Ash</Name>, b. <Born>1776</Born></C>
Finis
"""
WRONG = """\
<C><Born>Ann Lee</Born>, b. 1772</C>
<C><Name>Amos</Name> Hale, <Born>b. 1774</Born></C>
<C><Name>Ruth Ash</Name>, <Cue>b</Cue>. <Born>1776</Born></C>
<C><Name>Finis</Name></C>
"""


def test_only_unshown_words_of_labelled_paths_in_the_labelled_stretch_are_scored():
    (text, right), (_, wrong) = (parse_labelled(labelled, ["C"]) for labelled in (RIGHT, WRONG))
    scorer = Scorer(text, right, [right[0][:2]])
    assert scorer.score(wrong) == {"word": Score(5, 6, 6), "field": Score(2, 4, 4), "record": Score(1, 2, 2)}
    assert scorer.compare(right, wrong) == {
        "word": Disagreement(2, 0),
        "field": Disagreement(2, 0),
        "record": Disagreement(1, 0),
    }


def test_the_measures():
    score = Score(right=3, found=4, labelled=6)
    assert (score.precision, score.recall, score.f) == (75, 50, 60)
    assert Disagreement(9, 1).p == pytest.approx(2 * 11 / 1024)
    assert Disagreement(0, 0).p == Disagreement(4, 4).p == 1


def test_the_crf_learns_from_one_record():
    text, records = parse_labelled(RIGHT, ["C"])
    crf = Crf(text, [record[:2] for record in records])
    crf.teach(records[0])
    assert [record.fields for record in crf.read()] == [record.fields for record in records]


def test_a_trial_keeps_to_its_budget_and_scores_every_point_on_the_same_words(corpus):
    shape = load_shape("family")
    trial = run_trial(read_labelled(corpus / "families" / "franssen.jsonl", shape), shape, budget=30)
    assert trial.curve[0].labels == 0
    assert 25 < trial.curve[-1].labels <= 30
    assert len({scores["word"].labelled for point in trial.curve for scores in point.scores.values()}) == 1
    first, last = (point.scores["CRF"]["word"] for point in (trial.curve[0], trial.curve[-1]))
    assert first.f == 0
    assert last.f > 81.4
    both = pooled([trial, trial], "twice").curve[-1]
    assert (both.labels, both.scores["CRF"]["word"]) == (2 * trial.curve[-1].labels, last + last)


def test_a_folder_gives_its_labels_and_they_give_a_shape(tmp_path):
    text, records = parse_labelled(RIGHT, ["C"])
    (tmp_path / "a.txt").write_text(text)
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps(record.to_dict()) for record in records))
    (tmp_path / "b.txt").write_text(RIGHT, encoding="utf-16", newline="\r\n")
    (tmp_path / "notes.txt").write_text("Not labelled.")
    files = label_files([tmp_path, tmp_path / "a.txt"])
    assert [file.name for file in files] == ["a.jsonl", "b.txt"]
    shape = fitting_shape(files[1])
    assert fitting_shape(files[0]).paths("C") == shape.paths("C") == ("Name", "Born")
    assert read_labelled(files[0], shape)[1:] == read_labelled(files[1], shape)[1:]


def test_one_record_is_too_few(tmp_path):
    (path := tmp_path / "one.txt").write_text("<Name>Ann</Name>\n")
    with pytest.raises(InputError, match=r"one\.txt: label at least two records"):
        read_labelled(path, fitting_shape(path))
