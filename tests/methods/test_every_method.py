"""The one rule, and the interface's promises, for every method, and every part and target."""

import re
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from boldsift.errors import StudyError
from boldsift.evaluation import saved
from boldsift.evaluation.explaining.fitted import Fitted
from boldsift.methods.base import Method
from boldsift.settings.recipes import NUMBER, SEVERAL_GROUPS, TWO_GROUPS
from boldsift.storage import prefixed
from boldsift.study.model_files import SavedModel
from builders import folds_for, region_series
from methods import cohorts
from methods.cohorts import (
    ADJUST,
    ENTRIES,
    as_read,
    features_of,
    people_for,
    recipe_for,
    small_features,
)

COUNT = 24
JOINED = ("joined", "joined and selected")


def with_every_part(target):
    """Each method that has a part which no earlier one has."""
    seen = set()
    for method in ENTRIES:
        try:
            parts = set(recipe_for(method, target).code)
        except StudyError:
            continue
        if not parts <= seen or method in JOINED:
            seen |= parts
            yield method


def cases():
    """With two groups every method, but those on maps: they differ from fALFF's in their file."""
    for method in ENTRIES:
        if method == "maps-ttest" or not method.startswith("maps-"):
            yield from ((method, TWO_GROUPS, adjust) for adjust in (None, ADJUST))
    for target in (SEVERAL_GROUPS, NUMBER):
        yield from ((method, target, None) for method in with_every_part(target))
        yield from ((method, target, ADJUST) for method in ("auto", "ranked tangent", *JOINED))


def over(listed):
    names = [
        f"{method}-{target}-{'adjusted' if adjust else 'plain'}"
        for method, target, adjust in listed
    ]
    return pytest.mark.parametrize(("method", "target", "adjust"), listed, ids=names)


every_case = over(list(cases()))


def loop_for(*arguments, **options):
    """A long grid is thinned to its ends and some candidates between them."""
    loop = cohorts.loop_for(*arguments, **options)
    if loop.greedy or len(loop.settings) < 10:
        return loop
    return replace(
        loop, settings=loop.settings[: -2 : len(loop.settings) // 3] + loop.settings[-2:]
    )


@pytest.fixture
def folds(target, adjust):
    return folds_for(people_for(target, COUNT, sites=2 if adjust else 1), 3, 2)


def first_fold(loop):
    """The votes on the first fold's people. Other folds tune beside it, as in a real run."""
    tuning = [loop.tune()]
    alone = replace(loop, blocks=len(loop.folds))
    return alone.train(alone.select(tuning))["0"]["votes"]


@every_case
def test_changing_held_out_labels_leaves_their_scores_unchanged(method, folds, adjust):
    features = small_features(method, COUNT)
    before = first_fold(loop_for(method, features, folds, adjust=adjust))
    for changed, same in zip(folds.split(0), (False, True)):
        labels = folds.labels.copy()
        labels[changed] = (
            labels.max() - labels[changed] if labels.dtype != bool else ~labels[changed]
        )
        after = first_fold(loop_for(method, features, replace(folds, labels=labels), adjust=adjust))
        assert np.array_equal(before, after) == same


@every_case
def test_one_held_out_persons_data_leaves_the_others_unchanged(method, folds, adjust):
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


@every_case
def test_tuning_scores_the_very_model_that_training_fits(method, folds, adjust):
    loop = loop_for(method, small_features(method, COUNT), folds, adjust=adjust)
    (rows, held_out), learner = folds.split(0), loop.method_in(0)
    labels = folds.labels[rows]
    together = learner.trial(rows, labels, held_out, loop.settings)
    for at, setting in list(enumerate(loop.settings))[:: 1 + len(loop.settings) // 8]:
        model = learner.train(rows, labels, setting, learner.select(rows, labels, setting))
        # Tuning may multiply in single precision.
        np.testing.assert_allclose(together[at], learner.vote(held_out, setting, model), atol=1e-3)


@over([case for case in cases() if not case[2]])
def test_scores_follow_the_labels(method, target, adjust):
    folds = folds_for(people_for(target, 100), 2, 2)
    series = [region_series(seed, length=240) for seed in range(100)]
    for person in series[::2]:
        person[:, :4] += 2 * person[:, [0]]
    if target == SEVERAL_GROUPS:
        for row in np.flatnonzero(folds.labels == 2):
            series[row][:, 6:10] += 2 * series[row][:, [6]]
    for fold, result in loop_for(method, features_of(method, series), folds).run().items():
        truth = folds.labels[folds.split(int(fold))[1]]
        score = folds.target.tally(result["votes"])[0]
        # The planted coupling never changes, so dhofc sees it only in how little it wavers.
        least = folds.target.chance + (0.05 if "dhofc" in method else 0.2)
        assert folds.target.statistic(score, truth) > least
        if target == NUMBER and "dhofc" not in method:
            assert np.abs(score - truth).mean() < np.abs(truth - truth.mean()).mean()


@over([case for case in cases() if case[1:] == (TWO_GROUPS, None)])
def test_blocks_change_nothing(method, target, adjust):
    loop = loop_for(
        method, small_features(method, COUNT), folds_for(people_for(target, COUNT), 3, 2)
    )
    whole = loop.run()
    parts = [replace(loop, block=block, blocks=4) for block in range(4)]
    tuning = [part.tune() for part in parts]
    split = {fold: each for part in parts for fold, each in part.train(part.select(tuning)).items()}
    np.testing.assert_equal(split, whole)


@every_case
def test_a_fold_scores_its_people_as_the_model_saved_from_its_training_set_would(
    method, folds, adjust
):
    if not ENTRIES[method].is_saved:
        pytest.skip("imported parts are not saved")
    features = small_features(method, COUNT)
    training, held_out = folds.split(0)
    alone = replace(
        folds,
        **{name: getattr(folds, name)[training] for name in ("ids", "rows", "labels")},
        inner=folds.inner[:1, training],
    )
    loop = loop_for(method, features, alone, adjust=adjust)
    selections = loop.select([loop.tune()])
    setting = loop.settings[selections["0"]["candidate"]]
    description = cohorts.description_for(method, setting, adjust, folds.target)
    description = msgspec.convert(description, SavedModel)
    arrays = prefixed("model/", loop.train(selections)["0"])
    new = {
        name: values[held_out] if values.shape[:1] == (COUNT,) else values
        for name, values in features.items()
    }
    recipe = loop.method.recipe
    found = saved.score(recipe, description, arrays, as_read(recipe, new), len(held_out))
    expected = folds.target.tally(first_fold(loop_for(method, features, folds, adjust=adjust)))
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


@every_case
def test_its_feature_sets_are_all_that_its_votes_follow_from(method, folds, adjust):
    loop = loop_for(method, small_features(method, COUNT), folds, adjust=adjust)
    (rows, held_out), learner, setting = folds.split(0), loop.method_in(0), loop.settings[-1]
    labels = folds.labels[rows]
    model = learner.train(rows, labels, setting, learner.select(rows, labels, setting))
    sets = learner.feature_sets(setting, model)
    assert len({each.name for each in sets}) == len(sets)
    assert all(
        len(about) == each.values.shape[1] for each in sets for about in each.columns.values()
    )
    votes = learner.vote_on_made_up(lambda sets: [X[held_out] for X in sets], setting, model)
    np.testing.assert_allclose(votes, learner.vote(held_out, setting, model), atol=1e-6)
    has_kernel = any(re.search("kda|graph_kernels", code) for code in learner.recipe.code)
    bends = has_kernel or any("layer0" in name for name in model)
    assert Fitted(learner, setting, model).is_linear(rows) != bends


@over([case for case in cases() if ENTRIES[case[0]].labellings_at_once])
def test_many_labellings_at_once_give_what_each_gives_alone(method, folds, adjust):
    loop = loop_for(method, small_features(method, COUNT), folds, adjust=adjust)
    (rows, held_out), learner, setting = folds.split(0), loop.method_in(0), loop.settings[-1]
    labellings, inner = (
        np.array([np.roll(each, step) for step in range(3)])
        for each in (folds.labels[rows], folds.inner[0, rows])
    )
    together = learner.for_labellings(rows, labellings, inner, held_out, setting)
    alone = Method.for_labellings(learner, rows, labellings, inner, held_out, setting)
    for ours, theirs in zip(together, alone):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)
