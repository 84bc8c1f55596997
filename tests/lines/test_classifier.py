import gzip
import json
from itertools import chain, pairwise, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplugin import InputError, LineClassifier
from kgplugin.lines import CLASSES
from kgplugin.lines.classes import OPENED_BY
from kgplugin.lines.classifier import BUNDLED
from kgplugin.lines.crf import Crf, expectations
from kgplugin.lines.evaluation import Tally, read_journals, score_default
from kgplugin.lines.features import WORDING, Lexicon, describe, text_features
from kgplugin.lines.formulas import opening
from kgplugin.lines.templates import ABSENT
from kgplugin.lines.tokens import tokenize
from kgplugin.lines.words import bundled_words


def test_with_no_labels_the_bundled_model_reads_an_issue(days):
    assert sum((Tally.of(labels, LineClassifier().predict(lines)) for lines, labels in days), Tally()).f1 > 99


def test_the_bundled_model_knows_the_word_lists_and_the_features_of_today(days):
    """If this fails, build it again as docs/journals.md says."""
    saved, lexicon = json.loads(BUNDLED.read_text(encoding="utf-8")), Lexicon(bundled_words())
    columns = describe(days[0][0], lexicon)
    features = text_features(columns, np.arange(len(columns["number"])))[:, : -len(WORDING)]
    assert saved["words"] == lexicon.words
    assert np.isin(features, [*saved["text"]["network"]["features"], ABSENT]).mean(axis=0).min() > 0.8


def test_a_model_of_format_3_reads_as_it_did():
    released = json.loads(gzip.decompress(Path(__file__).with_name("format3.json.gz").read_bytes()))
    found = LineClassifier.from_json(released["model"]).classify(released["lines"])
    assert found.labels == released["labels"]


def test_the_labels_overrule_the_bundled_habits(days):
    rename = {"city": "ititle", "ititle": "isubtitle", "title": "subtitle"}
    (lines, right), *known = ((lines, [rename.get(y, y) for y in labels]) for lines, labels in days)
    guess = LineClassifier().fit(*zip(*known, strict=True)).predict(lines)
    untaught = LineClassifier().predict(lines)
    assert "city" in untaught
    assert "city" not in guess
    assert 100 - Tally.of(right, guess).accuracy < (100 - Tally.of(right, untaught).accuracy) / 2


def test_a_running_head_is_found_by_its_repetition_alone(days):
    body = [line for lines, labels in days for line, label in zip(lines, labels, strict=True) if label != "nil"]
    lines = []
    for number, start in enumerate(range(0, len(body), 45), 1):
        lines += [*body[start : start + 45], f"Gazeta Mensageira do Poente, folha {number}"]
    guess = LineClassifier().predict(lines)
    assert {label for line, label in zip(lines, guess, strict=True) if line.startswith("Gazeta")} == {"nil"}


def test_headings_that_count_up_and_set_phrases_at_a_page_break_are_no_running_heads():
    phrase = [f"cumpra-se {word} na forma e sob as penas da lei, servindo esta de mandado" for word in "abcdefghijkl"]
    lines, courts = [], (2, 8, 12, 24)
    for page in range(1, 25):
        lines += [f"Gazeta do Poente, folha {page}", *phrase * (page % 6 == 1)]
        lines += [f"o texto {'ab' * page} segue {'c' * number} e prossegue" for number in range(40)]
        if page in courts:
            lines.insert(-20, f"{courts.index(page) + 1}ª VARA CRIMINAL")
    running = {line for line, label in zip(lines, LineClassifier().predict(lines), strict=True) if label == "nil"}
    assert "Gazeta do Poente, folha 7" in running
    assert not running & {*phrase[8:], "2ª VARA CRIMINAL"}


def test_a_heading_inside_an_act_cuts_nothing_where_every_act_closes_with_a_stamp():
    def act(number, *inside):
        caption = ["GABINETE DO PREFEITO", f"PORTARIA Nº {number * 7}/2031", *inside]
        text = ["O Prefeito de Jacutiara, usando de suas atribuições, resolve conceder", "férias ao servidor."]
        return [*caption, *text, "NESTOR LOUZEDO", f"Selo digital {number * 7919}"]

    lines = [line for number in range(30) for line in act(number)]
    lines += act(30, "Dispõe sobre as férias.", "DIRETORIA DE COMPRAS", "AVISO DE LICITAÇÃO") + act(31)
    labels = LineClassifier().predict(lines)
    assert labels[lines.index("AVISO DE LICITAÇÃO")] == "process"
    unstamped = [line for line in lines if not line.startswith(("Selo", "NESTOR"))]
    unstamped = [
        f"{'abcdefg'[n % 7]} {line}" if line.endswith("servidor.") else line for n, line in enumerate(unstamped)
    ]
    assert LineClassifier().predict(unstamped)[unstamped.index("AVISO DE LICITAÇÃO")] == "iprocess"


def test_a_caption_between_two_notices_that_are_numbered_in_turn_is_doubted():
    def issue(step):
        text = "O Prefeito de Jacutiara, usando de suas atribuições, resolve conceder"
        inside = ["AVISO DE LICITAÇÃO", "A Comissão torna público que receberá propostas para a reforma da", "escola."]
        acts = [(f"PORTARIA Nº {40 + n * step}/2031", text, f"f{'e' * n}rias ao servidor.") for n in range(30)]
        return [*chain(*acts[:9]), *inside, *chain(*acts[9:])]

    at = issue(1).index("AVISO DE LICITAÇÃO")
    in_turn, apart = (LineClassifier().classify(issue(step)).apart[at] for step in (1, 7))
    assert in_turn < 0.5 < apart


def test_a_numbering_points_to_the_first_line_that_was_missed_and_against_any_other():
    serials = np.array([*range(1, 9), 0, 9, 77, 10, 11])
    first = ~np.isin(serials, [9, 77])
    assert np.sign(opening(first, 1 * (serials > 0), serials))[7:].tolist() == [1, -1, 1, -1, 1, 1]
    assert not opening(first, 1 * (serials > 0), serials * 5).any()


def test_labels_with_no_cover_leave_the_next_issue_its_cover(days):
    bare = [(lines[labels.index("notebook") :], labels[labels.index("notebook") :]) for lines, labels in days[:2] * 2]
    lines, labels = days[2]
    guess = LineClassifier().fit(*zip(*bare, strict=True)).predict(lines)
    cover = guess[: labels.index("notebook")]
    assert cover.count("nil") > 0.95 * len(cover)
    assert "iprocess" not in cover


def test_a_further_line_follows_only_its_own_block(days):
    lines = list(np.random.default_rng(0).permutation(days[0][0]))
    guess = [label for label in LineClassifier().predict(lines) if label not in ("nil", "blank")]
    further = [(before, label) for before, label in pairwise(guess) if label in OPENED_BY]
    assert further
    assert all(before in (label, OPENED_BY[label]) for before, label in further)


@given(st.lists(st.text(st.characters(exclude_characters="\xad\u200b"), max_size=20), max_size=12))
def test_any_lines_get_a_class_each(lines):
    found = LineClassifier().classify(lines)
    assert [label == "blank" for label in found.labels] == [not line.strip() for line in lines]
    assert ((found.confidence >= 0) & (found.confidence < 1.001)).all()


@given(st.lists(st.sampled_from(list(CLASSES)[:-1]), min_size=4, max_size=4))
def test_what_is_told_holds_in_any_order(labels):
    lines = ["PORTARIA Nº 1", "o texto segue", "Vara Única", "3"]
    assert LineClassifier().classify(lines, dict(enumerate(labels))).labels == labels


def test_case_accents_spaces_and_numbers_do_not_change_a_word():
    found = tokenize(["Intimação nº 12", "INTIMA\xadCAO \xa0N° 3456"])
    assert found.word[:3].tolist() == found.word[3:].tolist()


def test_decoding_agrees_with_trying_every_path():
    chance = np.random.default_rng(0)
    scores, chain = chance.normal(size=(5, 3)), Crf([], chance.normal(size=(3, 3)))
    paths = np.array(list(product(range(3), repeat=5)))
    odds = np.exp(scores[range(5), paths].sum(axis=1) + chain.transitions[paths[:, :-1], paths[:, 1:]].sum(axis=1))
    best, chances = chain.decode(scores)
    assert best.tolist() == paths[odds.argmax()].tolist()
    assert chances == pytest.approx(np.array([np.bincount(states, odds) for states in paths.T]) / odds.sum())
    steps = np.zeros((3, 3))
    np.add.at(steps, (paths[:, :-1], paths[:, 1:]), odds[:, None] / odds.sum())
    total, _, expected = expectations(scores, chain.transitions)
    assert (total, expected) == (pytest.approx(np.log(odds.sum())), pytest.approx(steps))


def test_a_saved_model_reads_the_same_and_a_newer_or_broken_one_is_refused(days):
    model = LineClassifier({"vara": "court"}).fit([days[0][0]], [days[0][1]])
    saved = model.to_json()
    again = LineClassifier.from_json(saved).classify(days[1][0])
    assert again.confidence.tolist() == model.classify(days[1][0]).confidence.tolist()
    with pytest.raises(InputError, match="format 99"):
        LineClassifier.from_json(json.dumps(json.loads(saved) | {"format": 99}))
    with pytest.raises(InputError, match="not a model"):
        LineClassifier.from_json(saved[:1000])


@pytest.mark.parametrize(
    ("issues", "labels", "message"),
    [
        ([["a", "b"]], [["nil"]], "line 2: this line has no label"),
        ([["a"]], [["heading"]], "line 1: unknown class 'heading'"),
        (["a"], ["nil"], r"fit\(\[lines\], \[labels\]\)"),
    ],
)
def test_labels_that_do_not_fit_are_refused(issues, labels, message):
    with pytest.raises(InputError, match=message):
        LineClassifier().fit(issues, labels)


def test_real_journals_are_read_with_half_the_errors_of_a_plain_crf(corpus):
    tally = sum((score_default(issues)[1] for issues in read_journals([corpus / "journals"]).values()), Tally())
    assert tally.accuracy >= 99.54
    assert tally.f1 >= 98.4
