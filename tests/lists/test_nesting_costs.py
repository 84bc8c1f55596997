"""Fitting the costs of nesting to labelled parents."""

import numpy as np
import pytest
from lists.marked_starts import UNDER, parents, predicted

from kgplugin import Field, Record
from kgplugin.lists.nesting.beam_search import search
from kgplugin.lists.nesting.costs import PRIORS
from kgplugin.training.nesting_costs import features_of, fit_costs

RUNS_ON = "<H>Abel Quill.\n<L>Children:\n  <C>1. Bea.\n  <C>2. Cy.\n     <C>Dot.\n     <C>Eli.\n"
FLAT = {"Abel": None, "Bea": "Abel", "Cy": "Abel", "Dot": "Abel", "Eli": "Abel"}
DEEP = FLAT | {"Dot": "Cy", "Eli": "Cy"}


def sample(page, labelled):
    text, words, predictions = predicted(page)
    spans = {name: (text.rfind("\n", 0, text.index(name)) + 1, text.index(name) + len(name)) for name in labelled}
    records = [
        Record(*spans[name], "Child" if parent else "Head", (Field("Name", *spans[name]),), parent and spans[parent][0])
        for name, parent in labelled.items()
    ]
    return words, predictions, records


@pytest.mark.parametrize("labelled", [FLAT, DEEP], ids=["flat", "deep"])
def test_parent_labels_decide_what_a_layout_means(labelled):
    costs = fit_costs([sample(RUNS_ON, labelled)] * 30, UNDER)
    unseen = "<H>Hugh Tarn.\n<L>Issue:\n  <C>1. Ivy.\n     <C>Jo.\n     <C>Kit.\n     <C>Lew.\n"
    assert parents(unseen, costs)["Kit"][0] == ("Ivy" if labelled is DEEP else "Hugh")


def test_a_parent_is_as_sure_as_the_labels_bear_out():
    costs = fit_costs([sample(RUNS_ON, DEEP)] * 30 + [sample(RUNS_ON, FLAT)] * 20, UNDER)
    read = parents(RUNS_ON, costs)
    assert read["Dot"] == ("Cy", pytest.approx(0.6, abs=0.1))
    assert read["Bea"][1] > 0.9


def test_unscored_passages_and_pages_with_no_record_teach_nothing():
    samples, (words, predictions, _) = [sample(RUNS_ON, DEEP)] * 30, sample(RUNS_ON, FLAT)
    more = [(words, predictions, [Record(0, len(RUNS_ON), "Unscored")])] * 10 + [sample("Preface.", {}), sample("", {})]
    assert fit_costs(samples + more, UNDER) == pytest.approx(fit_costs(samples, UNDER), abs=0.01)


def test_a_few_parents_fit_nothing():
    assert fit_costs([sample(RUNS_ON, DEEP)] * 3, UNDER) == fit_costs([], UNDER) == {}


def test_every_rule_is_linear_in_the_costs():
    page = RUNS_ON + "<P>So it was.\n\n<H 0.6>3. Fay², b. 1700, <L>had: (<C>1) Gus³, b. 1705; <C 0.5>Hal and <C>Ivy."
    weights = np.random.default_rng(0).normal(size=len(PRIORS))
    lattice = search(*predicted(page)[1:], UNDER, weights, beam=200, margin=100.0)
    assert weights @ features_of(lattice) == pytest.approx(lattice.nodes["cost"], abs=1e-4)
