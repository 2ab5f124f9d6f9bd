from collections import Counter

import numpy as np
import pytest

from boldsift.errors import StudyError
from boldsift.evaluation.nested import training_sets
from builders import folds_for, people


def held_out(folds):
    return [folds.ids[folds.split(fold)[1]].tolist() for fold in range(len(folds))]


@pytest.mark.parametrize("seed", range(8))
def test_folds_partition_everyone_evenly_by_group_and_site(seed):
    listed = people(40 + 7 * seed, sites=1 + seed % 3)
    sets = held_out(folds_for(listed, outer=5, repeats=2, seed=seed))
    assert sets[:5] != sets[5:]
    assert sorted(id_ for ids in sets[:5] for id_ in ids) == sorted(listed)
    tallies = [Counter((listed[i].label, listed[i].site) for i in ids) for ids in sets]
    for kind in set().union(*tallies):
        assert np.ptp([tally[kind] for tally in tallies]) <= 1


@pytest.mark.parametrize(("outer", "inner"), [(4, 3), ("loo", "loo"), ("site", 2)])
def test_a_family_shares_every_fold(outer, inner):
    folds = folds_for(people(48, sites=3, family_size=2), outer, inner)
    np.testing.assert_equal(folds.inner[:, ::2], folds.inner[:, 1::2])


def test_folds_follow_the_seed_and_not_the_order():
    listed = people(30)
    assert held_out(folds_for(dict(reversed(listed.items())))) == held_out(folds_for(listed))
    assert held_out(folds_for(listed, seed=1)) != held_out(folds_for(listed))


def test_leaving_out_two_people_in_either_order_is_one_training_set():
    sets = training_sets(folds_for(people(10), "loo", "loo"))
    assert [len(uses) for uses in sets] == [2] * 45


def test_too_few_people_is_an_error():
    with pytest.raises(StudyError, match=r"cv.outer: 10 needs 10.*has 6 in 'a'"):
        folds_for(people(12), outer=10)
    with pytest.raises(StudyError, match=r"cv\.inner: 5"):
        folds_for(people(12), outer=3, inner=5)
