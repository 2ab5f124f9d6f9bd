"""Permutation tests and the audit."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from boldsift.evaluation.audit import audit
from boldsift.evaluation.permutations import against_chance, p_value, permute
from boldsift.evaluation.predictions import prediction_rows
from boldsift.evaluation.shuffling import Shuffler
from boldsift.evaluation.targets import TwoGroups
from boldsift.settings.fitting import AuditedMethod, Metrics, Permute
from boldsift.settings.recipes import NUMBER, SEVERAL_GROUPS, TWO_GROUPS
from builders import design_for, folds_for, included, people, region_series, statistics
from methods.cohorts import as_read, features_of, loop_for, people_for, settings_for, small_features


def patterns(folds):
    """Each family's site, labels and folds."""
    rows = list(zip(folds.site, folds.labels, map(tuple, folds.inner.T)))
    members = (np.flatnonzero(folds.family == family) for family in set(folds.family))
    return Counter(tuple(sorted(rows[at] for at in each)) for each in members)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("outer", "repeats"), [(3, 1), (3, 4), ("loo", 1), ("site", 1)])
def test_shuffling_keeps_sites_families_and_stratified_folds(seed, outer, repeats):
    rng, listed = np.random.default_rng(seed), people(60, sites=3, family_size=2)
    listed = {id_: replace(person, label=rng.random() < 0.4) for id_, person in listed.items()}
    folds = folds_for(listed, outer, 2, repeats)
    after = Shuffler.of(folds, [seed]).shuffled(1)
    assert patterns(after) == patterns(folds)
    assert 0.25 < np.mean(after.labels != folds.labels) < 0.75


@pytest.mark.parametrize(("count", "recur"), [(80, True), (20, False)])
def test_training_sets_recur_unless_that_would_leave_too_little_to_shuffle(count, recur):
    folds = folds_for(people(count, sites=2), 10, 2)
    shuffler = Shuffler.of(folds, [0])
    assert np.array_equal(shuffler.shuffled(1).held_out, folds.held_out) == recur
    kept = [shuffler.shuffled(number).labels == folds.labels for number in range(50)]
    assert np.mean(kept) == pytest.approx(0.5, abs=0.05)


def test_the_audits_shuffles_give_chance_where_only_one_group_has_relatives():
    listed = people(60)
    for at, id_ in enumerate(list(listed)[::2]):
        listed[id_] = replace(listed[id_], family=f"F{at // 2}")
    folds = folds_for(listed, 3, 1)
    shuffles = list(map(Shuffler.to_chance(folds, [0]).shuffled, range(30)))
    assert all(np.array_equal(each.held_out, folds.held_out) for each in shuffles)
    kept = [each.labels == folds.labels for each in shuffles]
    assert np.mean(kept) == pytest.approx(0.5, abs=0.05)


def test_freedom_counts_the_labellings_that_shuffling_gives():
    listed = people(8, family_size=2)
    listed |= {id_: replace(listed[id_], label=False) for id_ in ("000", "002")}
    shuffler = Shuffler.of(folds_for(listed, 2, 1), [0])
    drawn = {shuffler.shuffled(number).labels.tobytes() for number in range(300)}
    assert len(drawn) == round(np.exp(shuffler.freedom)) == 6 * 2 * 2


def test_a_patient_and_a_sibling_can_trade_labels():
    folds = folds_for(people(8, family_size=2), 2, 2)
    shuffler = Shuffler.of(folds, [0])
    assert {shuffler.shuffled(number).labels[0] for number in range(20)} == {True, False}


@pytest.mark.parametrize(
    ("method", "target", "outer", "repeats"),
    [
        ("auto", TWO_GROUPS, 3, 1),
        ("auto", TWO_GROUPS, "loo", 1),
        ("auto", SEVERAL_GROUPS, 3, 2),
        ("auto", NUMBER, 3, 1),
        ("tangent-logistic", TWO_GROUPS, 3, 1),
        ("gcs-pca", TWO_GROUPS, 3, 1),
    ],
)
def test_permutations_are_whole_runs_of_the_loop(method, target, outer, repeats):
    folds = folds_for(people_for(target, 30), outer, 2, repeats, final=True)
    features = small_features(method, 30)
    null = permute(loop_for(method, features, folds), Permute(settings_for(method), 7, 1, 3))
    shuffler = Shuffler.of(folds.without_final(), [7])
    for row in null:
        alone = statistics(loop_for(method, features, shuffler.shuffled(row["permutation"])))
        assert {name: row[name] for name in alone} == pytest.approx(alone)


@pytest.mark.parametrize(("count", "outer", "ran"), [(16, 4, 2), (16, "loo", 5), (30, 3, 5)])
def test_fewer_permutations_run_where_every_one_must_be_fitted_anew(count, outer, ran):
    loop = loop_for("auto", small_features("auto", 30), folds_for(people(count), outer, 2))
    assert len(permute(loop, Permute(settings_for("auto"), 0, 1, 5, most_if_refitted=2))) == ran


@pytest.mark.parametrize("target", [TWO_GROUPS, SEVERAL_GROUPS, NUMBER])
@pytest.mark.parametrize("method", ["auto", "edges-ttest"])
def test_no_held_out_label_reaches_a_probability_or_a_permutations_votes(method, target):
    folds, features = folds_for(people_for(target, 30), 3, 2), small_features(method, 30)
    held_out = folds.split(0)[1]
    labels = folds.labels.copy()
    labels[held_out] = np.roll(labels[held_out], 1)
    answers, votes = [], []
    for each in (folds, replace(folds, labels=labels)):
        loop = loop_for(method, features, each)
        rows = list(prediction_rows(method, each, loop.run()))[: len(held_out)]
        answers.append([row | {each.target.label_column: None} for row in rows])
        votes.append(next(loop.votes_for([each]))[0])
    assert answers[0] == answers[1]
    assert np.array_equal(votes[0][:, held_out], votes[1][:, held_out])
    assert not np.array_equal(votes[0], votes[1])


def test_permutations_stop_once_chance_is_clear():
    loop = loop_for("auto", small_features("auto", 30), folds_for(people(30), 3, 2))
    settings = Permute(settings_for("auto"), 0, 1, 199, stops_early=True)
    whole, stopped = permute(loop, settings, 1.0), permute(loop, settings, 0.5)
    assert len(whole) == 199
    assert stopped == whole[: len(stopped)]
    assert sum(row["auc"] >= 0.5 - 1e-9 for row in stopped) == 20
    assert stopped[-1]["auc"] >= 0.5


@pytest.mark.parametrize(("more", "corrected"), [([], [3 / 5, 2 / 5]), ([0.5], [4 / 5, 2 / 6])])
def test_p_is_corrected_for_the_methods_that_were_tried(more, corrected):
    nulls = {"a": [0.5, 0.8, 0.4, 0.6], "b": [0.75, 0.5, 0.4, 0.6, *more], "baseline": [1, 1, 1, 1]}
    observed = {"a": 0.7, "b": 0.78, "baseline": 0.9}
    rows = against_chance(
        TwoGroups(["x", "y"]),
        [{"method": method, "auc": area} for method, area in observed.items()],
        [{"method": method, "auc": area} for method in nulls for area in nulls[method]],
        Metrics(dict.fromkeys(nulls, 4), ["a", "b"], {}),
    )
    assert [row["permutation_p"] for row in rows] == [2 / 5, 1 / (5 + len(more)), 1]
    assert [row["permutation_p_corrected"] for row in rows] == [*corrected, None]


def test_the_p_value_counts_ties_and_the_observed_result():
    assert p_value(0.7, [0.5, 0.7 - 1e-12, 0.9]) == 3 / 4
    assert p_value(1, [0.5] * 99) == 0.01


@pytest.mark.parametrize("count", [16, 48], ids=["across folds", "within folds"])
def test_p_values_are_uniform_where_only_the_site_tells_the_groups_apart(count):
    rng, found = np.random.default_rng(0), []
    listed = {
        id_: replace(person, site=str(person.label != (at < count // 4)))
        for at, (id_, person) in enumerate(people(count).items())
    }
    for cohort in range(150):
        edges = rng.normal(0, 0.2, (count, 28))
        edges[[person.site == "True" for person in listed.values()], :7] += 0.4
        loop = loop_for("auto", {"pearson": edges}, folds_for(listed, 2, 2, seed=cohort))
        null = permute(loop, Permute(settings_for("auto"), cohort, 1, 9))
        area = statistics(loop)["auc"]
        found.append([area, p_value(area, [row["auc"] for row in null])])
    areas, p = np.transpose(found)
    assert areas.mean() > 0.6
    assert 0.03 < np.mean(p <= 0.1) < 0.17
    assert 0.48 < p.mean() < 0.64  # 0.55 for nine permutations, and a little more with ties


@pytest.mark.parametrize(
    ("method", "shortcut"), [("edges-n2en", "selected_on_all"), ("ssn-pca", "diagnosis_order")]
)
def test_a_shortcut_invents_accuracy_from_noise_and_the_honest_path_does_not(method, shortcut):
    series, listed = [region_series(seed, regions=40) for seed in range(40)], people(40)
    chosen = {"smooth": 0.5, "group": 0.02} if "ssn" in method else {}
    settings = settings_for(method, chosen)
    features = as_read(settings.recipe, features_of(method, series))
    rows = audit(
        AuditedMethod(settings, 5, 3), design_for(listed).contrast, features, included(listed)
    )
    accuracy = {row["protocol"]: row["accuracy"] for row in rows if row["labels"] == "shuffled"}
    assert 0.33 < accuracy["honest"] < 0.64
    assert accuracy["tuned_on_test"] >= accuracy["honest"]
    assert accuracy[shortcut] > 0.75
    assert ("networks_on_all" in accuracy) == ("ssn" in method)
