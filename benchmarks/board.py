"""Every method and stage beside its peer, worst ratio first.

    board.py [PART ...] [--only METHOD ...]

The parts are `methods`, `stages` and `workflow`, which run unless any is named, and `large`, which
is `workflow` on 1,000 people.
"""

from harness import in_new_process, timed  # isort: skip

import argparse
import subprocess
import sys
import tempfile
import time
import timeit
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from nilearn import signal
from nilearn.connectome import ConnectivityMeasure
from sklearn.covariance import EmpiricalCovariance

import cohorts
import extraction
import peers
import yardsticks
from boldsift.evaluation.nested import candidates
from boldsift.methods.adjusted import build_method
from boldsift.parts.joint_networks import JointNetworks, joint_networks
from boldsift.parts.measurements import CohortFeatures
from boldsift.parts.measures.regional import Clustering
from boldsift.parts.network_names import network_name
from boldsift.settings.features import Features, Network
from boldsift.settings.reading import Band, Spectrum
from boldsift.signals import auto_views, connectivity
from boldsift.signals.runs import Run
from boldsift.solvers import graphs
from boldsift.study.analysis import method_grid
from boldsift.study.methods import METHODS

SIZES = [(40, 90, 4), (40, 400, 6), (1000, 90, 2)]  # people, regions, bands
# The tables and maps methods are the fALFF ones, and the reducers are the same on every network.
UNTIMED = (
    "tables",
    "maps",
    "gcs",
    "pc",
    "cpm",
    "tangent-ridge",
    "covariates-ridge",
)  # see nested_search.py
TIMED = [name for name in METHODS if not name.startswith(UNTIMED)]
NETWORK = {"group": 0.2, "smooth": 0.05}
BAND, PATIENCE, TRAINING_SETS = [0.01, 0.08], 4, 66
Row = tuple[str, str, float, float]  # what, at which size, our seconds and the peer's


def best_seconds(work: Callable[[], object]) -> float:
    """Quick work is repeated, which also loads any compiled code."""
    first = timed(work)[0]
    return first if first > 3 else timed(work, 1 if first > 0.5 else 3)[0]


def peer_seconds(method: str, split: peers.Split) -> float:
    if peers.peer(method, split) is None:
        return np.nan
    seconds = []
    while len(seconds) < 3 and sum(seconds) < PATIENCE:
        start, share = time.process_time(), 0.0
        for parts in peers.peer(method, split):
            share += 1 / parts
            if time.process_time() - start > PATIENCE:
                break
        seconds.append((time.process_time() - start) / share)
    return min(seconds)


def runs_of(people: int, regions: int) -> list[Run]:
    names = list(map(str, range(regions)))
    return [
        Run(str(at), "", cohorts.TR, {}, regions=names, series=cohorts.series(at, regions))
        for at in range(people)
    ]


def features_of(people: int, regions: int, bands: int) -> dict:
    """Ours, and what a peer too would compute once for the whole cohort."""
    runs, cuts = runs_of(people, regions), np.geomspace(0.01, 0.25, bands + 1)
    spectrum = Spectrum([Band(str(at), cuts[at], cuts[at + 1]) for at in range(bands)], 0.25)
    settings = Features("c", "", "series", BAND, spectrum=spectrum)
    features = {"covariates": np.array(["age"]), "covariate/0": 20.0 + np.arange(people) * 7 % 31}
    for build in (connectivity.correlations, connectivity.covariances, auto_views.auto_views):
        features |= build(runs, settings, Path(), None)
    correlations, edges = features["correlations"], features["pearson"].astype(float)
    joint = joint_networks(correlations, np.arange(people), Network(**NETWORK), None, Clustering())
    features["network"] = features[f"{network_name(NETWORK)}/clustering"] = joint["clustering"]
    features["series"] = [connectivity.joined_series([run], BAND) for run in runs]
    for least in peers.THRESHOLDS:
        X = features[f"thresholded {least}"] = edges * (np.abs(edges) >= least)
        features[f"kernel {least}"] = X @ X.T
        features[f"clustering {least}"] = graphs.clustering(1.0 * (correlations > least))
    return features


def our_seconds(method: str, split: peers.Split, people: int) -> float:
    """Each call gets other labels and another order, so that no cache of a fit can answer."""
    own = build_method(METHODS[method].recipe, CohortFeatures.read([split.features]))
    settings = candidates(method_grid(method, NETWORK if method.startswith("ssn") else {}))
    rng, held_out = np.random.default_rng(list(method.encode())), np.arange(split.size, people)

    def trial() -> None:
        rows = rng.permutation(split.size)
        own.trial(rows, rows % 2 == 1, held_out, settings)

    return best_seconds(trial)


def methods(only: list[str], sizes: list[tuple[int, int, int]] = SIZES) -> Iterator[Row]:
    for people, regions, bands in sizes:
        split = peers.Split(features_of(people, regions, bands), people * 4 // 5)
        for method in only or TIMED:
            if method in ("falff-hts", "falff-ht"):
                split.features[f"{method[6:]} optima"] = peers.optima(method[6:], split)
            size = f"{people} x {regions}" + f", {bands} bands" * method.startswith("falff")
            yield method, size, our_seconds(method, split, people), peer_seconds(method, split)


def _connectivity(people: int, regions: int) -> Iterator[Row]:
    runs, size = runs_of(people, regions), f"{people} x {regions}"
    measure = ConnectivityMeasure(EmpiricalCovariance(), "correlation", standardize=False)

    def with_nilearn() -> None:
        options = {"high_pass": BAND[0], "low_pass": BAND[1], "t_r": cohorts.TR}
        measure.fit_transform(
            [signal.clean(run.series, standardize="zscore_sample", **options) for run in runs[:40]]
        )

    ours, found = timed(
        lambda: connectivity.correlations(runs, Features("c", "", bandpass=BAND), Path(), None)
    )
    yield "filter and correlate", size, ours, timed(with_nilearn)[0] * people / 40
    series = [connectivity.joined_series([run], BAND) / np.sqrt(cohorts.VOLUMES) for run in runs]
    yardsticks.gcs_skglm([own[:, :5] for own in series[:3]], 0, 0.05)  # compiles it
    ours = best_seconds(lambda: JointNetworks.fit(found["correlations"], NETWORK["group"], 0))
    yield (
        "GCS networks",
        size,
        ours,
        regions * timed(lambda: yardsticks.gcs_skglm(series, 1, NETWORK["group"]))[0],
    )


def stages() -> Iterator[Row]:
    for people, regions, _ in SIZES:
        yield from _connectivity(people, regions)
    for voxel_size in (3, 2):
        with tempfile.TemporaryDirectory() as temporary:
            in_new_process(extraction.prepare, Path(temporary), voxel_size, 75, 2)
            ours, theirs = (
                in_new_process(extraction.measure, work, Path(temporary), 2)[0]
                for work in (extraction.with_boldsift, extraction.with_nilearn)
            )
            yield "extraction", f"{voxel_size} mm, 150 volumes", ours, theirs


def start_seconds(code: str) -> float:
    command = [sys.executable, "-c", code]
    return min(timeit.repeat(lambda: subprocess.run(command, check=True), repeat=5, number=1))


def workflow(only: list[str], people: int) -> Iterator[Row]:
    """Ten by five folds. Each side pays for its imports once, we for the most that a job needs."""
    our_start = start_seconds(
        "import scipy.linalg, boldsift.steps.gather, boldsift.solvers.compiled as c; c.wake()"
    )
    peer_start = start_seconds("import sklearn.svm, sklearn.linear_model")
    chosen = [name for name in only or TIMED if not name.startswith("ssn")]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        cohorts.write_study(folder, people, 90, methods=chosen, audit=False)
        print(f"{people} people: {cohorts.run_workflow(folder):.1f} s on two cores.")
        costs = cohorts.job_costs(folder / "results")
    for method, size, _, theirs in methods(chosen, [(people, 90, 4)]):
        ours = sum(cost[0] for log, cost in costs.items() if method in (*log.parts, log.stem))
        sets = TRAINING_SETS if len(candidates(method_grid(method, {}))) > 1 else 11
        yield f"{method}, workflow", size, our_start + ours, peer_start + theirs * sets


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["methods", "stages", "workflow"])
    parser.add_argument("--only", nargs="+", default=[])
    given, rows = parser.parse_args(), []
    for _ in peers.peer("falff-mtfl", peers.Split(features_of(20, 10, 2), 16)) or []:
        pass  # compiles skglm
    parts = {
        "methods": methods(given.only),
        "stages": stages(),
        "workflow": workflow(given.only, 40),
        "large": workflow(given.only, 1000),
    }
    for row in (row for part in given.parts for row in parts[part]):
        print(*row, file=sys.stderr, flush=True)
        rows.append(row)
    print("| Work | Size | boldsift (s) | Peer (s) | Ratio |\n|---|---|---|---|---|")
    for what, size, ours, theirs in sorted(
        rows, key=lambda row: np.nan_to_num(row[3] / row[2], nan=np.inf)
    ):
        print(f"| {what} | {size} | {ours:.3g} | {theirs:.3g} | {theirs / ours:.1f} |")
