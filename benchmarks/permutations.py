"""999 permutations on 100 people, by 10 x 5 folds, against scikit-learn, nilearn and 0.3.0.

Only `auto` runs all 999. Every other time is that of a few, extended in proportion. H-TS needs
unfiltered series, so it has USM's people, and the others have Michigan's. To set N2EN and H-TS
against boldsift 0.3.0, give the path of a checkout of it.
"""

from harness import DATA, abide_series, report, timed  # isort: skip

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from nilearn.connectome import ConnectivityMeasure
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import StratifiedKFold, permutation_test_score
from sklearn.pipeline import make_pipeline

import yardsticks
from boldsift.arrays import Arrays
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


def cohort(folder: str, pattern: str = "*") -> tuple[list[np.ndarray], np.ndarray]:
    """Each person's series, and who has autism."""
    table = pd.read_csv(DATA / "abide/Phenotypic_V1_0b_preprocessed1.csv", index_col="SUB_ID")
    paths = sorted((DATA / "abide" / folder).glob(f"{pattern}.1D"))
    ids = [int(path.name.partition("_rois")[0][-7:]) for path in paths]
    return abide_series(folder, pattern), (table.DX_GROUP[ids] == 1).to_numpy()


def folds_of(autism: np.ndarray) -> Folds:
    people = {f"{at:03d}": Member(label) for at, label in enumerate(autism.tolist())}
    contrast = Contrast("a", TargetSettings(["autism", "control"]), people, 0)
    return make_folds(dict.fromkeys(people, ""), Design(contrast, CrossValidation(OUTER, INNER)))


def features(method: str, series: list[np.ndarray]) -> Arrays:
    names = [str(at) for at in range(series[0].shape[1])]
    runs = [Run(str(at), "", 2, {}, regions=names, series=each) for at, each in enumerate(series)]
    kind, band = METHODS[method].kinds[0].reads, [0.01, 0.08]
    limits = yardsticks.BANDS if kind == "falff" else [band]
    spectrum = Spectrum([Band(f"band{at}", *each) for at, each in enumerate(limits)], 0.25)
    settings = Features("c", "", "series", band, spectrum=spectrum)
    return load(builder(kind, "series"))(runs, settings, None, None)


def ours(method: str, arrays: Arrays, autism: np.ndarray, count: int) -> float:
    """What is done once is paid once, and the rest is extended to 999."""
    entry, folds = METHODS[method], folds_of(autism)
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


def released(checkout: Path, method: str, arrays: Arrays, autism: np.ndarray) -> float:
    script = Path(__file__).with_name("permutations_0_3_0.py")
    environment = os.environ | {"PYTHONPATH": str(checkout / "scripts")}
    with tempfile.TemporaryDirectory() as folder:
        np.savez(file := Path(folder, "features.npz"), autism=autism, **arrays)
        seconds = subprocess.check_output([sys.executable, script, method, file], env=environment)
    return float(seconds) * PERMUTATIONS


def against_peers(series: list[np.ndarray], autism: np.ndarray) -> None:
    auto = ours("auto", features("auto", series), autism, PERMUTATIONS)
    report("auto", auto, ridge_on_edges(series, autism))
    tangent = ours("tangent-logistic", features("tangent-logistic", series), autism, 50)
    report("tangent-logistic", tangent, nilearn_tangent(series, autism))


def against_release(method: str, series: list[np.ndarray], autism: np.ndarray) -> None:
    arrays = features(method, series)
    seconds = ours(method, arrays, autism, 1)
    if sys.argv[1:]:
        report(method, seconds, released(Path(sys.argv[1]), method, arrays, autism))
    else:
        print(f"{method}: {seconds:.0f} s")


if __name__ == "__main__":
    michigan = cohort("aal_filtered")
    against_peers(*michigan)
    against_release("edges-n2en", *michigan)
    against_release("falff-hts", *cohort("ho_unfiltered", "USM*"))
