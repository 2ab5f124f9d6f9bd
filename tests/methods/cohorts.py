"""Small features of every kind, so that listing a method is enough to test it."""

import numpy as np

from boldsift.evaluation.nested import Loop, candidates
from boldsift.methods.base import load
from boldsift.signals.runs import Run
from boldsift.study.analysis import method_grid
from boldsift.study.methods import METHODS, builder
from builders import region_series


def features_of(method, series, tr=2):
    kind, names = METHODS[method].features, [str(at) for at in range(series[0].shape[1])]
    if kind in ("falff", "tables"):
        # Each region's values stand in for a patch's voxels, so that the screen runs too.
        voxels = np.abs(series).reshape(len(series), 3, -1, len(names))
        screen = {"squares": (voxels**2).sum(2), "counts": np.full(len(names), voxels.shape[2])}
        return {"values": voxels.mean(2)} | (screen if kind == "falff" else {})
    runs = [Run(str(at), "", tr, {}, regions=names, series=own) for at, own in enumerate(series)]
    build = load(builder(kind, "read_series"))
    return build(runs, {"bandpass": [0.01, 0.08]}, None) | {"regions": np.array(names)}


def small_features(method, count, changed=None):
    """Even rows are patients. The person in row `changed` gets other data."""
    seeds = [1000 if row == changed else row for row in range(count)]
    return features_of(method, [region_series(seed, seed % 2 == 0) for seed in seeds])


def loop_for(method, features, folds, chosen=None, **blocks):
    settings = candidates(method_grid(method, chosen or {}))
    return Loop(load(METHODS[method].implementation)(features), folds, settings, **blocks)
