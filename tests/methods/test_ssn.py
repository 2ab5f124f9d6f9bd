import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from boldsift import SparseNetworks, StackedSparseAutoencoder
from boldsift.evaluation.nested import candidates
from boldsift.parts.joint_networks import fit_on, similarity_chain, symmetric
from boldsift.parts.selectors.autoencoders import StackedAutoencoders
from boldsift.parts.table import Table, Training
from boldsift.settings.features import Network
from boldsift.settings.fitting import Member
from boldsift.solvers import graphs
from boldsift.study.analysis import method_grid
from builders import DATA, folds_for, needs_data, people, region_series, statistics
from methods.cohorts import loop_for, small_features

SERIES = [region_series(seed, seed % 2, 80 + seed) for seed in range(20)]
LABELS = np.arange(20) % 2


def test_labels_and_row_order_leave_every_network_unchanged():
    order = np.random.default_rng(0).permutation(20)
    first = SparseNetworks().fit(SERIES, LABELS)
    second = SparseNetworks().fit([SERIES[at] for at in order], LABELS)
    np.testing.assert_array_equal(second.networks_, first.networks_[order])
    np.testing.assert_array_equal(order[second.chain_], first.chain_)


def test_the_chain_follows_similarity():
    along = np.random.default_rng(0).permutation(15)
    chain = along[similarity_chain(along[:, None, None] * np.ones((3, 3)) / 15)].tolist()
    assert chain in (list(range(15)), list(range(14, -1, -1)))


def michigan():
    paths = sorted((DATA / "abide/aal_filtered").iterdir())
    return np.array([np.corrcoef(np.loadtxt(path).T) for path in paths if "50286" not in path.name])


@needs_data
@pytest.mark.filterwarnings("ignore:An input array is constant")
@pytest.mark.parametrize("smooth", [0, 0.1])
def test_members_and_newcomers_get_comparable_features(smooth):
    C, new = michigan(), np.arange(98) % 5 == 0
    as_members = SparseNetworks(smooth=smooth).fit_transform(C)
    features = SparseNetworks(smooth=smooth).fit(C[~new]).transform(C)
    agreement = [
        np.nanmean(stats.pearsonr(as_members[people], features[people]).statistic)
        for people in (new, ~new)
    ]
    assert agreement[0] > max(0.75, agreement[1] - 0.03)
    z = (features[new] - features[~new].mean(0)) / features[~new].std(0).clip(1e-12)
    assert abs(np.median(z.mean(0))) < 0.15
    assert 0.9 < np.median(np.sqrt((z**2).mean(0))) < 1.1


@needs_data
def test_the_default_networks_are_sparse_and_keep_their_triangles():
    C = michigan()
    for method in ("gcs-pca", "ssn-pca"):
        for setting in candidates(method_grid(method, {"components": 5})):
            networks = symmetric(
                fit_on(C, Network(setting["group"], setting.get("smooth", 0))).weights
            )
            assert graphs.density(networks).mean() < 0.3
            assert np.mean(graphs.clustering(networks) > 0) > 0.9


def test_methods_fit_no_network_that_their_folds_were_handed():
    folds, features = folds_for(people(24), 3, 2), small_features("ssn-pca", 24)
    first = loop_for("ssn-pca", features, folds, {"group": 0.2, "smooth": 0.05})
    expected = first.run()
    second = loop_for("ssn-pca", {}, folds, {"group": 0.2, "smooth": 0.05})
    np.testing.assert_equal(replace(second, fitted=first.fitted).run(), expected)


def test_the_autoencoders_units_respond_to_new_people_too():
    X = np.random.default_rng(0).standard_normal((80, 116))
    part, rows = StackedAutoencoders(), np.arange(80)
    learnt = part.select(Training(Table(X), rows[:40], rows[:40] < 20)).learnt
    units = part.transform(Table(X), rows, learnt)
    for found in (units, StackedSparseAutoencoder().fit(X[:40]).transform(X)):
        assert found[40:].std(0).mean() > 0.4 * found[:40].std(0).mean()


def test_the_greedy_search_asks_along_lines_and_ends_on_the_best_that_it_saw():
    loop = loop_for("ssn-pca", small_features("ssn-pca", 24), folds_for(people(24), 3, 2))
    greedy, whole = (
        each.select([each.tune()])["0"] for each in (loop, replace(loop, greedy=False))
    )
    asked = ~np.isnan(greedy["inner_auc"])
    assert asked.sum() == 2 + 2 + 3
    np.testing.assert_allclose(greedy["inner_auc"][asked], whole["inner_auc"][asked])
    accuracies = greedy["inner_balanced_accuracy"]
    assert accuracies[greedy["candidate"]] == np.nanmax(accuracies)


def test_the_estimators_work_in_a_pipeline_and_a_grid_search():
    steps = SparseNetworks(), StackedSparseAutoencoder((8, 4)), StandardScaler(), SVC()
    search = GridSearchCV(make_pipeline(*steps), {"sparsenetworks__smooth": [0, 0.1]}, cv=2)
    assert search.fit(SERIES, LABELS).best_estimator_[:2].transform(SERIES[:3]).shape == (3, 4)
    assert np.isfinite(search.cv_results_["mean_test_score"]).all()


@needs_data
def test_michigan_with_shuffled_labels_is_at_chance_however_strong_the_smoothing():
    features, areas = {"correlations": michigan()}, {}
    chosen = {"pc": {}, "gcs": {"group": 0.2}, "ssn": {"group": 0.2, "smooth": 3}}
    for seed in range(3):
        labels = np.random.default_rng(seed).permutation(98) < 53
        listed = {id_: Member(bool(label)) for id_, label in zip(people(98), labels)}
        folds, fitted = folds_for(listed, 4, 2), {}
        for network, reducer in itertools.product(chosen, ("pca", "lasso", "sae", "ssae")):
            loop = loop_for(f"{network}-{reducer}", features, folds, chosen[network])
            area = statistics(replace(loop, fitted=fitted))["auc"]
            areas.setdefault((network, reducer), []).append(area)
    for method, found in areas.items():
        assert 0.36 < np.mean(found) < 0.64, method


def test_a_collapsed_layer_is_passed_over_and_counted():
    loop = loop_for("pc-ssae", small_features("pc-ssae", 24), folds_for(people(24)), {"decay": 1})
    selection = loop.select([])["0"]
    assert selection["fallback"]
    assert "kind0/transform/layer0" not in selection
    with pytest.warns(UserWarning, match="Layer 1 gives everyone the same units"):
        StackedSparseAutoencoder(decay=1).fit(SERIES[0])


def test_the_second_layer_stays_alive_on_features_that_share_little():
    X = np.random.default_rng(0).standard_normal((100, 90))
    rows = np.arange(100)
    assert not StackedAutoencoders().select(Training(Table(X), rows, rows < 50)).fallback
    assert StackedSparseAutoencoder().fit_transform(X).std(0).max() > 0.05
    with pytest.warns(UserWarning, match="Layer 2 gives everyone the same units"):
        StackedSparseAutoencoder(decay=0.001, sparsity=0.05).fit(X)
