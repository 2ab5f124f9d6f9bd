"""The networks of `pipelines` beside what a user would assemble from nilearn and scikit-learn.

    person_networks.py [REGIONS [PEOPLE]]

Both sides start from the same filtered series. The memory is that of ours alone.
"""

from harness import in_new_process, peak_megabytes, report, timed  # isort: skip

import sys
import warnings
from functools import partial

import numpy as np
from nilearn.connectome import ConnectivityMeasure
from scipy.stats import pearsonr
from sklearn.cluster import KMeans
from sklearn.covariance import EmpiricalCovariance
from sklearn.linear_model import Lasso

import cohorts
from boldsift.parts.catalogue import FEATURES, MEASURES
from boldsift.parts.feature import Inputs
from boldsift.parts.measurements import Measurements
from boldsift.signals.connectivity import joined_series, ledoit_wolf, pearson
from boldsift.signals.runs import Run

WINDOW, STEP, CLUSTERS, PENALTY, WIDTH = 40, 4, 100, 0.1, 0.2
SAMPLED = 1  # people on whom a slow peer is timed, where it treats each by itself


def people_of(regions: int, count: int) -> list[np.ndarray]:
    runs = (Run("", "", cohorts.TR, {}, series=cohorts.series(at, regions)) for at in range(count))
    return [joined_series([run], [0.01, 0.08]) for run in runs]


def ours(name: str, people: list[np.ndarray]) -> np.ndarray:
    part = FEATURES[name]()
    start = {"correlations": pearson, "covariances": ledoit_wolf, "series": np.float32}[part.reads]
    arrays = {part.reads: np.array(list(map(start, people)))}
    if part.reads == "series":
        arrays["volumes"] = np.array(list(map(len, people)))
    inputs = Inputs(Measurements.read(arrays), MEASURES["edges"]())
    return part.table(inputs, part.learn(inputs, np.arange(len(people)))).values


def correlations(series: list[np.ndarray], **options: bool) -> np.ndarray:
    measure = ConnectivityMeasure(
        EmpiricalCovariance(store_precision=False), "correlation", **options
    )
    return measure.fit_transform(series)


def windows(series: np.ndarray) -> np.ndarray:
    pieces = [series[at : at + WINDOW] for at in range(0, len(series) - WINDOW + 1, STEP)]
    return correlations(pieces, vectorize=True, discard_diagonal=True)


def lassos(series: np.ndarray, costs: np.ndarray) -> None:
    for target in range(series.shape[1]):
        others = np.arange(series.shape[1]) != target
        Lasso(PENALTY).fit(series[:, others] / costs[target, others], series[:, target])


def without_own_columns(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """By the definition. Each region's pairs are taken at once."""
    regions, off_diagonal = np.arange(len(first)), ~np.eye(len(first) - 1, dtype=bool)
    found = np.zeros(first.shape)
    for region in regions:
        others = np.delete(regions, region)
        columns = np.tile(others, (len(others), 1))[off_diagonal].reshape(len(others), -1)
        pairs = first[region, columns], second[others[:, None], columns]
        found[region, others] = pearsonr(*pairs, axis=1).statistic
    return found


def high_order(people: list[np.ndarray], associated: bool, between=without_own_columns) -> None:
    for matrix in correlations(people):
        high = between(matrix, matrix)
        if associated:
            between(high, matrix)


def with_own_columns(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The usual shortcut, which gives other values."""
    return np.corrcoef(first) if first is second else np.corrcoef(first, second)


def dhofc(people: list[np.ndarray]) -> None:
    courses = list(map(windows, people))
    clusters = KMeans(CLUSTERS, n_init=1, max_iter=20).fit_predict(np.vstack(courses).T)
    for edges in courses:
        np.corrcoef([edges[:, clusters == at].mean(1) for at in range(CLUSTERS)])


PEERS = {
    "partial": lambda people: ConnectivityMeasure(kind="partial correlation").fit_transform(people),
    "sr": lambda people: [lassos(x, np.ones((x.shape[1],) * 2)) for x in people],
    "wsr": lambda people: [lassos(x, np.exp(-(np.corrcoef(x.T) ** 2) / WIDTH)) for x in people],
    "thofc": lambda people: high_order(people, associated=False),
    "ahofc": lambda people: high_order(people, associated=True),
    "dynamic": lambda people: [windows(series).std(0) for series in people],
    "dhofc": dhofc,
}
SLOW = ("sr", "wsr", "thofc", "ahofc", "dynamic")
SHORTCUTS = {
    "thofc": lambda people: high_order(people, False, with_own_columns),
    "ahofc": lambda people: high_order(people, True, with_own_columns),
}


def repeats_of(name: str) -> int:
    """A first call pays for fresh memory, which would outweigh the quick networks' work."""
    return 3 if name in ("partial", *SHORTCUTS) else 1


def measure_ours(name: str, regions: int, count: int) -> tuple[float, int]:
    people = people_of(regions, count)
    ours(name, [series[:, :20] for series in people[:2]])  # loads the compiled code
    return timed(lambda: ours(name, people), repeats_of(name))[0], peak_megabytes()


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # nilearn's notices, and lassos that stop early
    regions, count = [*map(int, sys.argv[1:]), 0, 0][:2]
    regions, count = regions or 116, count or 100
    people = people_of(regions, count)
    product = timed(lambda: [len(pearson(series)) for series in people], 3)[0]
    print(f"{count} people, {regions} regions. The product of their series takes {product:.3g} s.")
    for name, peer in PEERS.items():
        seconds, megabytes = in_new_process(measure_ours, name, regions, count)
        sample = people[:SAMPLED] if name in SLOW else people
        repeats = 1 if name in SLOW else repeats_of(name)
        theirs = timed(partial(peer, sample), repeats)[0] * count / len(sample)
        report(name, seconds, theirs, f"{seconds / product:.1f} such products; {megabytes} MB.")
        if name in SHORTCUTS:
            shortcut = timed(partial(SHORTCUTS[name], people), repeats_of(name))[0]
            report("  against the shortcut", seconds, shortcut)
