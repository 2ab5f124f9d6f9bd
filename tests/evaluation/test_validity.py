"""Permutation tests and the audit."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from boldsift.evaluation.audit import audit
from boldsift.evaluation.permutations import p_value, permute, statistics
from boldsift.evaluation.shuffling import shuffled
from boldsift.settings.fitting import (
    AuditedMethod,
    Permute,
)
from builders import design_for, folds_for, included, people, region_series
from methods.cohorts import features_of, loop_for, settings_for


def patterns(listed):
    families = {}
    for person in listed.values():
        families.setdefault((person.site, person.family), []).append(person.label)
    return Counter((site, tuple(sorted(labels))) for (site, _), labels in families.items())


@pytest.mark.parametrize("seed", range(5))
def test_shuffling_keeps_each_sites_families_and_ignores_row_order(seed):
    rng, listed = np.random.default_rng(seed), people(60, sites=3, family_size=2)
    listed = {id_: replace(person, label=rng.random() < 0.4) for id_, person in listed.items()}
    after = shuffled(listed, [seed])
    assert patterns(after) == patterns(listed)
    assert after != listed
    assert after == shuffled(dict(reversed(listed.items())), [seed])


def test_a_patient_and_a_sibling_can_trade_labels():
    listed = people(2, family_size=2)
    assert {shuffled(listed, [seed])["000"].label for seed in range(20)} == {True, False}


def test_the_p_value_counts_ties_and_the_observed_result():
    assert p_value(0.7, [0.5, 0.7 - 1e-12, 0.9]) == 3 / 4
    assert p_value(1, [0.5] * 99) == 0.01


def test_p_values_are_uniform_where_only_the_site_tells_the_groups_apart():
    rng, found = np.random.default_rng(0), []
    listed = {
        id_: replace(person, site=str(person.label != (at < 6)))
        for at, (id_, person) in enumerate(people(24).items())
    }
    for cohort in range(150):
        matrices = rng.normal(0, 0.2, (24, 8, 8))
        matrices[[own.site == "True" for own in listed.values()], 0] += 0.4
        loop = loop_for(
            "edges-svm",
            {"correlations": matrices},
            folds_for(listed, 3, 2, seed=cohort),
            {"threshold": 0},
        )
        null = permute(
            loop,
            included(listed),
            Permute(design_for(listed, 3, 2, seed=cohort), settings_for("edges-svm"), 1, 9),
        )
        found.append([(own := statistics(loop)["auc"]), p_value(own, [row["auc"] for row in null])])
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
    features = features_of(method, series)
    settings = settings_for(method, chosen)
    rows = audit(
        AuditedMethod(settings, 5, 3), design_for(listed).contrast, features, included(listed)
    )
    accuracy = {row["protocol"]: row["accuracy"] for row in rows if row["labels"] == "shuffled"}
    assert 0.33 < accuracy["honest"] < 0.64
    assert accuracy["tuned_on_test"] >= accuracy["honest"]
    assert accuracy[shortcut] > 0.75
    assert ("networks_on_all" in accuracy) == ("ssn" in method)
