"""Which record is listed under which, given what the start classifier thinks of each."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lists.marked_starts import UNDER, parents, predicted

from kgplugin.lists.nesting.beam_search import search
from kgplugin.lists.nesting.costs import weights_of

PAGES = {
    "a later number shows that a doubtful line is a child": (
        "<H>Abel Quill.\n<L>Children:\n<C>1. Bea.\n<C 0.3>2. Cy.\n<C>3. Dot.",
        {"Abel": None, "Bea": "Abel", "Cy": "Abel", "Dot": "Abel"},
    ),
    "a lead-in is spent on a doubtful first child": (
        "<H>Abel Quill, a cooper. <L>He had <C 0.4>Bea, <C>Cy, and <C>Dot.",
        {"Abel": None, "Bea": "Abel", "Cy": "Abel", "Dot": "Abel"},
    ),
    "a head follows a lead-in with no children": (
        "<H>Abel Quill.\n<L>Children:\n<C>1. Bea.\n<C>2. Cy.\n\n<H>Dot Quill.\n<L>Her children were:\n\n"
        "<H 0.99 0.7>Eli Quill.\n<L>His children were:\n<C>3. Fay.\n<C>4. Gus.",
        {"Abel": None, "Bea": "Abel", "Cy": "Abel", "Dot": None, "Eli": None, "Fay": "Eli", "Gus": "Eli"},
    ),
    "generation marks end a list of grandchildren": (
        "<H>Abel¹ Quill.\n<L>Children:\n<C>Bea², <L>who had: <C>Cy³; <C>Dot³; <C>Eli²; <C>Fay².",
        {"Abel": None, "Bea": "Abel", "Cy": "Bea", "Dot": "Bea", "Eli": "Abel", "Fay": "Abel"},
    ),
    "years of birth end a list of grandchildren": (
        "<H>Abel Quill, b. 1700.\n<L>Children:\n<C>Bea, b. 1725, <L>who had: <C>Cy, b. 1750; <C>Dot, b. 1727.",
        {"Abel": None, "Bea": "Abel", "Cy": "Bea", "Dot": "Abel"},
    ),
    "a misread year does not cost a head its list": (
        "<P>So it was.\n\n<H 0.9>Abel Quill, b. 1787.\n<L>Children:\n"
        "<C>1. Bea, b. 1715.\n<C>2. Cy, b. 1717.\n<C>3. Dot, b. 1719.\n<C>4. Eli, b. 1720.",
        {"Abel": None, "Bea": "Abel", "Cy": "Abel", "Dot": "Abel", "Eli": "Abel"},
    ),
    "numbers in brackets are another list": (
        "<H>Abel Quill, <L>with issue:\n\n<C>1. Bea, <L>who had: (<C>1) Cy.\n<C>2. Dot.",
        {"Abel": None, "Bea": "Abel", "Cy": "Bea", "Dot": "Abel"},
    ),
    "(i) follows (h)": (
        "<H>Abel Quill, <L>with issue:\n\n<C>1. Bea, <L>who had: (<C>g) Cy; (<C>h) Dot; (<C>i) Eli; (<C>j) Fay.",
        {"Abel": None, "Bea": "Abel", "Cy": "Bea", "Dot": "Bea", "Eli": "Bea", "Fay": "Bea"},
    ),
}


@pytest.mark.parametrize(("page", "expected"), PAGES.values(), ids=PAGES)
def test_each_record_gets_its_parent(page, expected):
    assert {name: parent for name, (parent, _) in parents(page).items()} == expected


def test_a_parent_is_in_doubt_when_a_head_may_stand_between():
    page = "<H>Abel Quill was a cooper.\n\n<H {}>Bram Quill was a smith.\n<L>Children:\n<C>1. Cy.\n<C>2. Dot."
    assert parents(page.format(0.99))["Cy"] == ("Bram", pytest.approx(1, abs=0.05))
    assert parents(page.format(0.3))["Cy"][1] < 0.7


def test_fitted_confidence_falls_where_the_starts_around_are_in_doubt():
    page = "<H>Abel Quill.\n<L>Children:\n<C>1. Bea.\n<C>2. Cy.\n\n<H>Dot Quill, <C {0}>Eli, <C {0}>Fay, <C {0}>Gus."
    clear, doubtful = (parents(page.format(p), {"confidence_doubt": -2})["Bea"][1] for p in (0.01, 0.4))
    assert clear > doubtful


LINES = st.tuples(
    st.sampled_from(["\n", "\n\n", "\n    ", "; ", ". <L>Children: ", "\n<P>So it was.\n"]),
    st.sampled_from(["<H>", "<C>", "<H 0.4 0.6>", "<C 0.7 0.6>"]),
    st.sampled_from(["Bea", "1. Cy", "2. Dot, b. 1750", "ii. Eli², b. 1700"]),
)


@settings(max_examples=50, derandomize=True)
@given(st.lists(LINES, min_size=1, max_size=4))
def test_probabilities_are_those_of_all_the_readings_one_by_one(lines):
    lattice = search(*predicted("".join(map("".join, lines)))[1:], UNDER, weights_of({}))
    nodes, paths = lattice.nodes, [[0]]
    for low, high in zip(lattice.bounds[1:], lattice.bounds[2:], strict=False):
        paths = [
            [*path, at] for path in paths for at in range(low, high) if nodes["best"][path[-1]] == nodes["previous"][at]
        ]
    weights, expected = [np.exp(-nodes["cost"][path].sum(dtype=float)) for path in paths], np.zeros(len(nodes))
    for path, weight in zip(paths, weights, strict=True):
        expected[path] += weight / sum(weights)
    p, log_sum = lattice.probabilities(nodes["cost"])
    assert p == pytest.approx(expected)
    assert log_sum == pytest.approx(np.log(sum(weights)))
    assert np.exp(-nodes["cost"][lattice.cheapest()].sum()) == pytest.approx(max(weights), rel=1e-4)
