import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from sklearn.utils.validation import check_is_fitted, validate_data

import boldsift
from methods.cohorts import method_for, small_features


class NetworksOfRows(boldsift.SparseNetworks):
    """scikit-learn checks only estimators of flat rows, so each row becomes a person's series."""

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = True, False
        return tags

    def _series(self, X, reset):
        rows, waves = validate_data(self, X, dtype=float, reset=reset), np.arange(1, 61)
        return [np.sin(np.resize(row, 60) + waves**2).reshape(12, 5) for row in rows]

    def fit(self, X, y=None):
        return super().fit(self._series(X, reset=True))

    def transform(self, X):
        check_is_fitted(self)
        return super().transform(self._series(X, reset=False))


@parametrize_with_checks(
    [
        boldsift.HTSClassifier(),
        boldsift.HTSRegressor(),
        boldsift.N2ENSelector(),
        boldsift.N2ENSelector(regression=True),
        NetworksOfRows(),
        boldsift.KernelDiscriminantClassifier(),
        boldsift.StackedSparseAutoencoder((4, 3), max_iter=30),
    ]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_n2en_pipeline_is_the_workflows_method():
    features = small_features("edges-n2en", 40)
    method, rows = method_for("edges-n2en", features), np.arange(30)
    X, y = features["correlations"][:, *np.triu_indices(12, 1)], np.arange(40) % 2 == 0
    pipeline = make_pipeline(boldsift.N2ENSelector(), boldsift.KernelDiscriminantClassifier())
    search = GridSearchCV(pipeline, {"n2enselector__sparsity": [0.5, 0.9]}, cv=3).fit(
        X[:30], y[:30]
    )
    setting = search.best_estimator_[0].get_params() | {"threshold": 0}
    model = method.train(rows, y[:30], setting, method.select(rows, y[:30], setting))
    (expected,) = method.vote(np.arange(30, 40), setting, model)
    np.testing.assert_allclose(search.decision_function(X[30:]), expected, atol=1e-8)
