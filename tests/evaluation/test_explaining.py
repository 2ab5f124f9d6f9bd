from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from boldsift.evaluation.explaining.explanation import Explanation
from boldsift.evaluation.explaining.importance import Swap, importance
from boldsift.evaluation.explaining.learning_curve import learning_curve
from boldsift.evaluation.explaining.patterns import patterns
from boldsift.evaluation.explaining.places import networks_of, regions_of
from boldsift.evaluation.folds import make_folds
from boldsift.evaluation.scoring import auc
from boldsift.parts.measures.edges import Edges
from boldsift.settings.fitting import Gather
from boldsift.settings.recipes import NUMBER, SEVERAL_GROUPS, TWO_GROUPS
from boldsift.signals.atlas import load_atlas
from boldsift.study.pipelines import pipeline_entry
from builders import design_for, included
from methods.cohorts import ADJUST, ENTRIES, covariates_of, features_of, loop_for, people_for

REGIONS, PLANTED, DETACHED = 12, {"0", "1", "2"}, "detached"
PASSED_OVER = ("maps-", "tables-", "covariates-")  # the fALFF methods again, and no imaging


@cache
def cohort(count, effect):
    """In even rows, the first three regions share a slow signal, or else leave the network."""
    rng, found = np.random.default_rng(0), []
    for row in range(count):
        series, common = rng.standard_normal((240, REGIONS)), rng.standard_normal((240, 1))
        slow = np.convolve(rng.standard_normal(242), np.ones(3) / 3**0.5, "valid")[:, None]
        series += 0.5 * common
        if row % 2 == 0:
            series[:, :3] += -0.5 * common if effect == DETACHED else effect * slow
        found.append(series)
    return found


class Study:
    """One method with one candidate, the middle of its grid."""

    def __init__(self, method, target=TWO_GROUPS, count=30, effect=1.0, adjust=None, **cv):
        series, listed = cohort(count, effect), people_for(target, count, 2 if adjust else 1)
        self.design, self.included = (
            design_for(listed, **{"outer": 3, "inner": 2} | cv),
            included(listed),
        )
        self.folds = make_folds(self.included, self.design, final=True)
        features = covariates_of(cohort(count, 0)) | features_of(method, series)
        if "values" in features:
            tasks = features["values"].shape[1]
            features["about/region"] = np.tile(np.arange(REGIONS).astype(str), tasks)
            features["about/task"] = np.repeat(np.arange(tasks).astype(str), REGIONS)
        loop = loop_for(method, features, self.folds, adjust=adjust)
        self.loop = replace(loop, settings=[loop.settings[(len(loop.settings) - 1) // 2]])

    def selections(self):
        return self.loop.select([])

    def tables(self):
        settings = Gather(None, self.design, None, {}, {}, {})
        found = Explanation(self.loop, self.selections(), self.included, settings).tables()
        return {role: pd.DataFrame(rows) for role, rows in found.items()}


def is_planted(rows):
    ends = rows.reindex(columns=["region", "other_region"])
    return (ends.isin(PLANTED) | ends.isna()).all(axis=1) & ends["region"].notna()


def test_a_pattern_is_the_covariance_times_the_weights():
    """Haufe's example: the second feature has a weight only to cancel the first one's noise."""
    signal, noise, other = np.random.default_rng(0).standard_normal((3, 4000))
    X = np.column_stack([signal + noise, 100 * noise, other + 1e6, np.full(4000, 3.0)])
    weights, samples = np.array([1, -0.01, 0, 0]), [np.arange(4000), np.arange(5, 30)]
    found = patterns(X, samples, [(X[people] @ weights)[None] + 7 for people in samples])
    for people, (pattern,) in zip(samples, found):
        covariance = np.cov(X[people, :3].T)
        product = covariance @ weights[:3]
        expected = product / np.sqrt(covariance.diagonal() * (weights[:3] @ product))
        assert pattern == pytest.approx([*expected, 0], abs=1e-9)
    assert found[0, 0] == pytest.approx([0.5**0.5, 0, 0, 0], abs=0.04)


@pytest.mark.parametrize("method", [name for name in ENTRIES if not name.startswith(PASSED_OVER)])
def test_the_planted_effects_lead_every_method(method):
    """Clustering is relative to the strongest edge, so stronger edges would move all of it."""
    measure = ENTRIES[method].measure
    effect = DETACHED if measure and measure.name == "clustering" else 1 + ("dynamic" in method)
    tables = Study(method, effect=effect).tables()
    if "pattern" in tables["features"]:
        for _, rows in tables["features"].groupby("features"):
            if "region" in rows and rows["region"].notna().any():
                assert is_planted(rows.head(2)).all()
                assert rows["stability"].iloc[0] > rows["null_stability"].iloc[0]
    if len(regions := tables["regions"]):
        merit = regions["importance" if "importance" in regions else "rms_pattern"]
        assert regions["region"][merit.idxmax()] in PLANTED


@pytest.mark.parametrize("target", [SEVERAL_GROUPS, NUMBER])
@pytest.mark.parametrize("method", ["auto", "edges-svm", "edges-ttest"])
def test_they_lead_under_every_target_and_after_adjusting(method, target):
    tables = Study(method, target, count=42, adjust=ADJUST).tables()
    assert is_planted(tables["features"].head(3)).all()
    assert tables["regions"]["region"].iloc[0] in PLANTED
    first = tables["features"].iloc[0]
    if "pattern_a" in first:
        assert first["pattern_a"] > 0.5 and first["pattern_b"] < -0.5  # c is a mixture of both
        assert first["pattern"] == first[f"pattern_{first['group']}"]
    elif "pattern" in first:
        assert first["pattern"] > 0.5
    if method == "auto":
        assert tables["views"]["weight"].sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("model", "is_linear"),
    [
        ({"name": "sklearn.svm.SVC", "kernel": "linear"}, True),
        ({"name": "sklearn.svm.SVC", "kernel": "rbf"}, False),
        ({"name": "sklearn.tree.DecisionTreeClassifier", "max_depth": 1}, False),
    ],
)
def test_an_imported_model_has_patterns_if_it_is_linear(model, is_linear, monkeypatch):
    config = {"features": "pearson", "select": "sklearn.preprocessing.StandardScaler"}
    monkeypatch.setitem(ENTRIES, "mine", pipeline_entry("mine", config | {"model": model}, 2**40))
    regions = Study("mine").tables()["regions"]
    assert ("pattern" in regions, "importance" in regions) == (is_linear, not is_linear)
    assert regions["region"].iloc[0] in PLANTED


def test_each_pair_of_groups_is_swapped_in_its_own_coding_of_covariates(monkeypatch):
    """Only the third group has anyone from site c, so the first pair has a column less."""
    config = {"features": ["pearson", "covariates"], "model": "sklearn.svm.SVR"}
    monkeypatch.setitem(ENTRIES, "mine", pipeline_entry("mine", config, seed=0))
    study = Study("mine", SEVERAL_GROUPS, count=36, effect=0)
    study.loop.method.features.kinds[1].covariates["site"][study.folds.labels == 2] = "c"
    views = study.tables()["views"].set_index("features")
    assert views["importance_low"]["covariates"] > 0


def test_on_noise_the_folds_agree_and_stability_is_its_null():
    features = Study("falff-lasso", count=40, effect=0, outer=10).tables()["features"].head(5)
    assert features["selected"].mean() > 0.7
    assert abs(features["stability"].mean() - features["null_stability"].mean()) < 0.2


def test_a_tiny_cohort_has_patterns_and_no_stability():
    features = Study("edges-svm", count=10, outer=2).tables()["features"]
    assert features["pattern"].notna().all()
    assert features[["stability", "null_stability"]].isna().all(axis=None)


def test_an_edge_counts_for_both_regions_and_once_for_each_network():
    names = np.array(["Insula_R", "Thalamus_L", "unknown", "Insula_L"])
    regions = regions_of(Edges().columns(names), load_atlas("aal116"))
    values = 2.0 ** np.arange(6)  # the edges 01, 02, 03, 12, 13 and 23
    sums = dict(zip(regions.columns["region"], regions.sums(values)))
    assert sums == {"Insula_R": 7, "Thalamus_L": 25, "unknown": 42, "Insula_L": 52}
    networks = networks_of(regions)
    assert dict(zip(networks.columns["network"], networks.sums(values))) == {
        "Insula": 63 - 8,
        "Subcortical": 25,
    }


def test_importances_of_a_linear_score_add_up_to_its_correlation():
    """So they do on average over the donors, and features that no fold selected have none."""
    study = Study("ranked tangent", count=60)
    selections = study.selections()
    used = np.unique(np.concatenate([each["selected"] for each in selections.values()]))
    parts = [used[::2], used[1::2], np.setdiff1d(np.arange(66), used)]
    swaps = [Swap(0, columns) for columns in (slice(None), *parts)]
    found = [importance(study.loop, selections, swaps, seed)["importance"] for seed in range(12)]
    whole, first, second, unused = np.mean(found, axis=0)
    score = study.loop.answers(study.loop.train(selections))[0][0]
    assert len(parts[-1]) and unused == pytest.approx(0, abs=1e-9)
    assert first + second == pytest.approx(whole)
    assert whole == pytest.approx(np.corrcoef(score, study.folds.labels)[0, 1], abs=0.1)


@pytest.mark.parametrize(("effect", "outer"), [(0.45, 4), (0, "loo")])
def test_a_learning_curve_rises_to_the_result_and_on_noise_stays_at_chance(effect, outer):
    study = Study("edges-svm", count=80, effect=effect, outer=outer)
    selections = study.selections()
    votes = study.loop.train(selections)
    curve = pd.DataFrame(
        learning_curve(study.loop, selections, votes, study.included, study.design)
    )
    whole = len(study.folds.split(0)[0])
    assert curve["training_people"].tolist() == pytest.approx(whole * np.arange(1, 5) / 4, abs=1.5)
    assert curve["auc"].iloc[-1] == auc(study.loop.answers(votes)[0][0], study.folds.labels)
    if effect:
        assert curve["auc"].iloc[0] < curve["auc"].iloc[-1] - 0.05
    else:
        assert (curve["auc"] - 0.5).abs().max() < 0.2


@pytest.mark.parametrize("target", [TWO_GROUPS, SEVERAL_GROUPS, NUMBER])
def test_each_size_of_a_learning_curve_selects_and_trains_on_its_own_people(target, monkeypatch):
    study = Study("edges-ttest", target, count=72)
    selections, seen = study.selections(), []
    votes, trial = study.loop.train(selections), study.loop.method.trial

    def watched(rows, labels, held_out, settings):
        seen.append(set(rows))
        return trial(rows, labels, held_out, settings)

    monkeypatch.setattr(study.loop.method, "trial", watched)
    learning_curve(study.loop, selections, votes, study.included, study.design)
    for fold in range(3):
        quarter, half, most = seen[fold::3]
        assert quarter < half < most < set(study.folds.split(fold)[0])
