"""The views that `auto` blends. Each person's depend on that person's data alone."""

from pathlib import Path

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.logarithm import shrunk_logarithm
from boldsift.settings.features import Features
from boldsift.signals import band_features
from boldsift.signals.connectivity import each_person, pearson
from boldsift.signals.runs import Run

SHRINKAGE = 0.3
SLOWEST = 0.008  # Hz
FILTERED_FASTEST = 0.1


def above_diagonal(matrix: Array) -> Array:
    return matrix[np.triu_indices(len(matrix), 1)]


def logarithm(correlation: Array) -> Array:
    """Tangent vectors at the identity: unlike the geometric mean, no fold has to fit it."""
    return above_diagonal(shrunk_logarithm(correlation, SHRINKAGE))


def _edges(series: Array) -> Array:
    return above_diagonal(pearson(series))


def _logarithm(series: Array) -> Array:
    return logarithm(pearson(series))


def auto_views(runs: list[Run], settings: Features, cohort: Path, trained: Arrays | None) -> Arrays:
    if settings.provides == "tables":
        return band_features.views(runs, settings, cohort, trained)
    if settings.provides == "maps":
        return band_features.patch_maps(runs, settings, cohort, trained)
    assert settings.spectrum
    unfiltered = "tasks" in trained if trained is not None else not band_features.band_passed(runs)
    wide = [SLOWEST, settings.spectrum.ceiling if unfiltered else FILTERED_FASTEST]
    features = {
        "logarithm": each_person(runs, settings.bandpass, _logarithm),
        "wide": each_person(runs, wide, _logarithm),
        "pearson": each_person(runs, settings.bandpass, _edges),
    }
    if unfiltered:
        scans = settings.provides == "voxels"
        measure = band_features.patch_falff if scans else band_features.region_falff
        features |= measure(runs, settings, cohort, trained)
    return features
