"""Connectivity features. Each person's depend on that person's series alone."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.errors import StudyError, about
from boldsift.settings.features import Features
from boldsift.signals.denoise import bandpass, detrend
from boldsift.signals.runs import Run, by_person


def joined_series(runs: list[Run], band: list[float] | None) -> Array:
    """A person's runs, each filtered and standardised, end to end."""
    parts = []
    for run in runs:
        series = bandpass(detrend(run.series), run.tr, *band) if band else run.series
        series = np.delete(series, run.filled, axis=0)
        series = series - series.mean(0)
        if not (spread := series.std(0)).all():
            raise StudyError(f"region {run.regions[spread.argmin()]} has no signal in {band} Hz.")
        parts.append(series / spread)
    return np.vstack(parts)


def pearson(series: Array) -> Array:
    """Of standardised series."""
    return series.T @ series / len(series)


def ledoit_wolf(series: Array) -> Array:
    """Of standardised series: the correlation matrix, shrunk towards the identity."""
    length, regions = series.shape
    matrix, volume_squares = pearson(series), np.einsum("tr,tr->t", series, series)
    squares = np.vdot(matrix, matrix)
    distance = squares - 2 * matrix.trace() + regions  # squared, from the identity
    noise = (np.mean(volume_squares**2) - squares) / length
    shrinkage = min(1, noise / distance) if distance > 0 else 0
    matrix *= 1 - shrinkage
    matrix.flat[:: regions + 1] += shrinkage
    return matrix


def each_person(
    runs: list[Run], band: list[float] | None, measure: Callable[[Array], Array]
) -> Array:
    people, found = by_person(runs), np.empty(0)
    for at, (id_, each) in enumerate(people.items()):
        with about(f"subject {id_}"):
            measured = measure(joined_series(each, band))
        found = found if at else np.empty((len(people), *measured.shape))
        found[at] = measured
    return found


def edge_names(runs: list[Run]) -> Arrays:
    """Edges are numbered row by row above the diagonal."""
    first, second = np.array(runs[0].regions)[np.array(np.triu_indices(len(runs[0].regions), 1))]
    return {"about/region": first, "about/other_region": second}


def correlations(
    runs: list[Run], settings: Features, cohort: Path, trained: Arrays | None
) -> Arrays:
    return {"correlations": each_person(runs, settings.bandpass, pearson)} | edge_names(runs)


def covariances(
    runs: list[Run], settings: Features, cohort: Path, trained: Arrays | None
) -> Arrays:
    return {"covariances": each_person(runs, settings.bandpass, ledoit_wolf)}
