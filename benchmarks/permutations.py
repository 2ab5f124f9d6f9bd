"""999 permutations on Michigan's people, by 10 x 5 folds, against scikit-learn and nilearn.

Only `auto` runs all 999. Every other time is that of a few, extended in proportion.
"""

from harness import DATA, abide_series, report, timed  # isort: skip

from dataclasses import replace

import numpy as np
import pandas as pd
from nilearn.connectome import ConnectivityMeasure
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import StratifiedKFold, permutation_test_score
from sklearn.pipeline import make_pipeline

from boldsift.evaluation.folds import Folds, make_folds
from boldsift.evaluation.loading import make_loop
from boldsift.evaluation.permutations import permute
from boldsift.parts.base import load
from boldsift.parts.measurements import CohortFeatures
from boldsift.settings.features import Features
from boldsift.settings.fitting import Contrast, CrossValidation, Design, Member, Permute, Search
from boldsift.settings.reading import Band, Spectrum
from boldsift.settings.targets import TargetSettings
from boldsift.signals.runs import Run
from boldsift.study.analysis import method_grid
from boldsift.study.features import builder
from boldsift.study.methods import METHODS

PERMUTATIONS, OUTER, INNER = 999, 10, 5


def michigan() -> tuple[list[np.ndarray], np.ndarray]:
    """Each person's series, and who has autism."""
    table = pd.read_csv(DATA / "abide/Phenotypic_V1_0b_preprocessed1.csv", index_col="SUB_ID")
    paths = sorted((DATA / "abide/aal_filtered").glob("*.1D"))
    ids = [int(path.name.partition("_rois")[0][-7:]) for path in paths]
    return abide_series("aal_filtered"), (table.DX_GROUP[ids] == 1).to_numpy()


def ours(method: str, series: list[np.ndarray], folds: Folds, count: int) -> float:
    """What is done once is paid once, and the rest is extended to 999."""
    entry, names = METHODS[method], [str(at) for at in range(series[0].shape[1])]
    runs = [Run(str(at), "", 2, {}, regions=names, series=each) for at, each in enumerate(series)]
    band = [0.01, 0.08]
    settings = Features("c", "", "series", band, spectrum=Spectrum([Band("low", *band)], 0.25))
    arrays = load(builder(entry.kinds[0].reads, "series"))(runs, settings, None, None)
    search = Search(method, entry.recipe, method_grid(method, {}), entry.greedy)

    def seconds(last: int) -> float:
        loop = make_loop(search, CohortFeatures.read([arrays]), folds)
        return timed(lambda: permute(loop, Permute(search, 0, 1, last)))[0]

    if count == PERMUTATIONS:
        return seconds(count)
    loop = make_loop(search, CohortFeatures.read([arrays]), replace(folds, inner=folds.inner[:1]))
    loop.run()  # which loads any compiled code
    one = seconds(1)
    return one + (seconds(1 + count) - one) / count * (PERMUTATIONS - 1)


def ridge_on_edges(series: list[np.ndarray], autism: np.ndarray, count: int = 19) -> float:
    upper = np.triu_indices(series[0].shape[1], 1)
    edges = np.array([np.corrcoef(each.T)[upper] for each in series])
    ridge, folds = RidgeClassifier(), StratifiedKFold(OUTER)
    seconds, _ = timed(
        lambda: permutation_test_score(
            ridge, edges, autism, cv=folds, n_permutations=count, scoring="roc_auc"
        )
    )
    return seconds / (1 + count) * PERMUTATIONS


def nilearn_tangent(series: list[np.ndarray], autism: np.ndarray) -> float:
    """From one fold. A permutation test fits the whole pipeline in every fold."""
    tangent = ConnectivityMeasure(kind="tangent", vectorize=True, discard_diagonal=True)
    pipeline = make_pipeline(tangent, LogisticRegression(class_weight="balanced"))
    training, held_out = next(StratifiedKFold(OUTER).split(series, autism))

    def one_fold() -> None:
        pipeline.fit([series[at] for at in training], autism[training])
        pipeline.decision_function([series[at] for at in held_out])

    return timed(one_fold)[0] * OUTER * PERMUTATIONS


if __name__ == "__main__":
    series, autism = michigan()
    people = {f"{at:03d}": Member(label) for at, label in enumerate(autism.tolist())}
    contrast = Contrast("a", TargetSettings(["autism", "control"]), people, 0)
    folds = make_folds(dict.fromkeys(people, ""), Design(contrast, CrossValidation(OUTER, INNER)))
    report("auto", ours("auto", series, folds, PERMUTATIONS), ridge_on_edges(series, autism))
    tangent = ours("tangent-logistic", series, folds, 50)
    report("tangent-logistic", tangent, nilearn_tangent(series, autism))
    print(f"edges-n2en: {ours('edges-n2en', series, folds, 2):.0f} s")
