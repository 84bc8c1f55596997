"""The prior for lists of any kind is built from invented lists, the same each time."""

from random import Random

import numpy as np
import pytest

from kgplugin.lists.any_list.prior import prior
from kgplugin.training.any_list.build import first_stage
from kgplugin.training.any_list.invented import invented_list


@pytest.mark.parametrize("seed", range(20))
def test_an_invented_list_has_records_in_order_with_their_values_inside(seed):
    text, records = invented_list(Random(seed), 80)
    assert records
    edges = [edge for one in records for edge in (one.start, *(at for f in one.fields for at in f[1:3]), one.end)]
    assert edges == sorted(edges)
    assert edges[-1] <= len(text)


def test_a_build_is_repeatable_and_the_shipped_prior_fits_today_s_features():
    built, again = first_stage(3), first_stage(3)
    assert all(map(np.array_equal, built, again))
    assert [weights.shape for weights in built] == [weights.shape for weights in prior()]
