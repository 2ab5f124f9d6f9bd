"""The one rule, and the interface's promises, for every method and every part."""

from dataclasses import asdict, replace

import numpy as np
import pytest

from boldsift.evaluation import saved
from boldsift.evaluation.scoring import auc, tally
from boldsift.storage import prefixed
from boldsift.study.model_files import FORMAT
from builders import folds_for, people, region_series
from methods.cohorts import ADJUST, ENTRIES, as_read, features_of, loop_for, small_features

COUNT = 24
pytestmark = pytest.mark.parametrize("method", ENTRIES)


@pytest.fixture(params=["plain", "adjusted"])
def adjust(request):
    return ADJUST if request.param == "adjusted" else None


def first_fold(loop):
    """The votes on the first fold's people. Other folds tune beside it, as in a real run."""
    tuning = [loop.tune()]
    alone = replace(loop, blocks=len(loop.folds))
    return alone.train(alone.select(tuning))["0"]["votes"]


def test_flipping_held_out_labels_leaves_their_scores_unchanged(method, adjust):
    folds, features = (
        folds_for(people(COUNT, sites=2 if adjust else 1), 3, 2),
        small_features(method, COUNT),
    )
    before = first_fold(loop_for(method, features, folds, adjust=adjust))
    for flipped, same in zip(folds.split(0), (False, True)):
        positive = folds.labels.copy()
        positive[flipped] ^= True
        after = first_fold(
            loop_for(method, features, replace(folds, labels=positive), adjust=adjust)
        )
        assert np.array_equal(before, after) == same


def test_one_held_out_persons_data_leaves_the_others_unchanged(method, adjust):
    folds = folds_for(people(COUNT, sites=2 if adjust else 1), 3, 2)
    training, held_out = folds.split(0)
    loops = [
        loop_for(method, small_features(method, COUNT, changed), folds, adjust=adjust)
        for changed in (None, held_out[0])
    ]
    before, after = map(first_fold, loops)
    np.testing.assert_allclose(after[:, 1:], before[:, 1:], atol=1e-9)
    # The change does reach the method, though a very sparse model may not notice it.
    before, after = (
        loop.method_in(0).trial(training, folds.labels[training], held_out, loop.settings[-2:])
        for loop in loops
    )
    assert not np.array_equal(after[..., 0], before[..., 0])


def test_tuning_scores_the_very_model_that_training_fits(method, adjust):
    folds = folds_for(people(COUNT, sites=2 if adjust else 1), 3, 2)
    loop = loop_for(method, small_features(method, COUNT), folds, adjust=adjust)
    (rows, held_out), own = folds.split(0), loop.method_in(0)
    positive = folds.labels[rows]
    together = own.trial(rows, positive, held_out, loop.settings)
    for at in range(0, len(loop.settings), 1 + len(loop.settings) // 12):
        setting = loop.settings[at]
        model = own.train(rows, positive, setting, own.select(rows, positive, setting))
        # Tuning may multiply in single precision.
        np.testing.assert_allclose(together[at], own.vote(held_out, setting, model), atol=1e-3)


def test_scores_point_towards_the_positive_class(method):
    series = [region_series(seed, length=240) for seed in range(100)]
    for own in series[::2]:
        own[:, :4] += 2 * own[:, [0]]
    folds = folds_for(people(100), 2, 2)
    for fold, result in loop_for(method, features_of(method, series), folds).run().items():
        truth, score = folds.labels[folds.split(int(fold))[1]], result["votes"].mean(0)
        # The planted coupling never changes, so dhofc sees it only in how little it wavers.
        assert auc(score, truth) > (0.55 if "dhofc" in method else 0.7)


def test_blocks_change_nothing(method):
    loop = loop_for(method, small_features(method, COUNT), folds_for(people(COUNT), 3, 2))
    whole = loop.run()
    parts = [replace(loop, block=block, blocks=4) for block in range(4)]
    tuning = [part.tune() for part in parts]
    split = {fold: own for part in parts for fold, own in part.train(part.select(tuning)).items()}
    np.testing.assert_equal(split, whole)


def test_a_fold_scores_its_people_as_the_model_saved_from_its_training_set_would(method, adjust):
    if not ENTRIES[method].is_saved:
        pytest.skip("imported parts are not saved")
    folds, features = folds_for(people(COUNT, sites=2), 3, 2), small_features(method, COUNT)
    training, held_out = folds.split(0)
    alone = replace(
        folds,
        **{name: getattr(folds, name)[training] for name in ("ids", "rows", "positive")},
        inner=folds.inner[:1, training],
    )
    loop = loop_for(method, features, alone, adjust=adjust)
    selections = loop.select([loop.tune()])
    description = {"format": FORMAT, "method": method, "adjust": asdict(adjust) if adjust else {}}
    description["setting"] = loop.settings[selections["0"]["candidate"]]
    arrays = prefixed("model/", loop.train(selections)["0"])
    new = {
        name: values[held_out] if values.shape[:1] == (COUNT,) else values
        for name, values in features.items()
    }
    recipe = ENTRIES[method].recipe
    found = saved.score(recipe, description, arrays, as_read(recipe, new), len(held_out))
    expected = tally(first_fold(loop_for(method, features, folds, adjust=adjust)))
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_its_feature_sets_are_all_that_its_votes_follow_from(method, adjust):
    folds = folds_for(people(COUNT, sites=2), 3, 2)
    loop = loop_for(method, small_features(method, COUNT), folds, adjust=adjust)
    (rows, held_out), learner, setting = folds.split(0), loop.method_in(0), loop.settings[-1]
    labels = folds.positive[rows]
    model = learner.train(rows, labels, setting, learner.select(rows, labels, setting))
    sets = learner.feature_sets(setting, model)
    assert len({each.name for each in sets}) == len(sets)
    assert all(
        len(about) == each.values.shape[1] for each in sets for about in each.columns.values()
    )
    values = [each.values[held_out] for each in sets]
    votes = learner.vote_on(values, setting, model)
    np.testing.assert_allclose(votes, learner.vote(held_out, setting, model), atol=1e-6)
    if learner.is_linear(setting):
        midway = learner.vote_on([X.mean(0, keepdims=True) for X in values], setting, model)
        np.testing.assert_allclose(midway[:, 0], votes.mean(1), atol=1e-6)
