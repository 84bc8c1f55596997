import re

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import check_estimator

from kgplugin import InputError
from kgplugin.lines import read_patterns, read_words
from kgplugin.lines.evaluation import CASES, Case, Experiment, Tally, read_journals
from kgplugin.lines.paper import ALGORITHMS, SETS, LineFeatures, PaperClassifier, Part, learn_vocabulary


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_part_is_a_scikit_learn_classifier():
    check_estimator(Part())
    assert str(Part().fit([[0.4]] * 3 + [[0.6]] * 2, list("aaabb"))).startswith("if x0 <= 0.5")
    assert cross_val_score(Part(), *load_iris(return_X_y=True)).mean() > 0.93


def test_part_takes_the_widest_leaf_first_and_prints_its_rules():
    X = [[0, 0]] * 5 + [[0, 1]] * 5 + [[1, 0]] * 4 + [[1, 1]] * 3
    y = ["body"] * 10 + ["name"] * 4 + ["title"] * 3
    assert Part().fit(X, y).describe(["capitals", "short"]).splitlines() == [
        "if capitals: no",
        "  then body (10, 0 wrong)",
        "if short: no",
        "  then name (4, 0 wrong)",
        "otherwise title (3, 0 wrong)",
    ]


def test_part_prunes_a_split_that_gains_too_little():
    X, y = [[0]] * 20 + [[1]] * 3, ["a"] * 19 + ["b"] + ["a", "a", "b"]
    assert str(Part().fit(X, y)) == "otherwise a (23, 2 wrong)"


def test_the_window_adds_the_lines_before_and_after():
    classifier = PaperClassifier(["vocabulary"], features=LineFeatures(["Vara", "única"]))
    assert classifier.matrix(["VARA", "Unica", ""]).toarray().tolist() == [
        [1, 0, 0, 0, 0, 1],
        [0, 1, 1, 0, 0, 0],
        [0, 0, 0, 1, 0, 0],
    ]
    assert classifier.features.names(["vocabulary"], window=True)[2] == 'line before has "vara"'
    assert len(classifier.features.names(["general"], window=False)) == 15


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_algorithm_beats_guessing_the_commonest_class(days, algorithm):
    (lines, labels), *known = days
    guess = PaperClassifier(algorithm=algorithm).fit(*zip(*known, strict=True)).predict(lines)
    assert Tally.of(labels, guess).right > labels.count("process") + labels.count("iprocess")


def test_a_vocabulary_is_learned_from_the_labels_in_any_language():
    lines = [
        f"{word} {name}" for name in ("Aalst", "Breda", "Venlo") for word in ("Gemeente", "zaak van", "zaak tegen")
    ]
    labels = ["city", "iprocess", "iprocess"] * 3
    assert learn_vocabulary(lines, labels, size=1) == ["gemeente"]
    classifier = PaperClassifier(["vocabulary"], window=False, learn_words=True).fit([lines], [labels])
    assert classifier.predict(["Gemeente Ede", "zaak"]) == ["city", "iprocess"]
    assert re.search('line has "(gemeente|zaak)"', classifier.rules())


def test_a_user_s_lists_are_read_and_checked(tmp_path):
    path = tmp_path / "list.txt"
    path.write_text("# mine\nzaak\ncourt:\nRechtbank Hof\n")
    assert read_words(path) == {"zaak": "zaak", "rechtbank": "court", "hof": "court"}
    path.write_text("^Zaak\n(open\n")
    with pytest.raises(InputError, match=r"list\.txt, line 2: not a regular expression"):
        read_patterns(path)


def test_a_case_reaches_the_paper_s_best_on_a_court_s_journal(corpus):
    experiment = Experiment(read_journals([corpus / "journals" / "tjmt"])["tjmt"], LineFeatures())
    tally = sum((tally for _, tally in experiment.cross_validate(10, [Case(SETS, True, "part")])), Tally())
    assert len(set(CASES)) == 42
    assert tally.lines == len(experiment.lines)
    assert tally.accuracy >= 98.63
    assert not any(len(np.intersect1d(*fold)) for fold in experiment.folds(10))
