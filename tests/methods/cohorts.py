"""Small features of every kind, so that declaring a method or a part is enough to test it."""

from dataclasses import asdict, replace
from functools import cache

import numpy as np

from boldsift.evaluation.loading import make_loop
from boldsift.methods.adjusted import build_method
from boldsift.parts.base import load
from boldsift.parts.catalogue import FEATURES, MEASURES, MODELS, SELECTORS
from boldsift.parts.measurements import CohortFeatures
from boldsift.settings.features import Features
from boldsift.settings.fitting import Adjustment, Search
from boldsift.settings.reading import Band, Spectrum
from boldsift.settings.recipes import NUMBER, SEVERAL_GROUPS, TWO_GROUPS
from boldsift.signals.runs import Run
from boldsift.storage import prefixed, within
from boldsift.study.analysis import method_grid
from boldsift.study.entries import code_of
from boldsift.study.features import builder
from boldsift.study.methods import METHODS, for_target
from boldsift.study.model_files import FORMAT
from boldsift.study.pipelines import pipeline_entry
from builders import people, region_series

ADJUST = Adjustment(["age"], "site")
PIPELINES = {
    "joined": {"features": ["tangent", "falff", "covariates"], "model": "ridge"},
    "joined and selected": {
        "features": ["pearson", {"name": "gcs", "group": 0.2}, "tables", "covariates"],
        "measure": "strength",
        "select": {"name": "enet", "l1": [0.5, 2], "l2": 1},
        "model": "kda",
    },
    "ranked tasks": {
        "features": "falff",
        "select": "ttest",
        "model": {"name": "svm", "C": [0.1, 3]},
    },
    "ranked tangent": {"features": "tangent", "select": "tikhonov", "model": "svm"},
    "voting": {
        "features": "tables",
        "select": {"name": "mtfl", "lambda": [1, 4]},
        "model": "logistic",
    },
    "imported": {
        "features": "pearson",
        "select": {"name": "sklearn.feature_selection.SelectKBest", "k": [5, 20]},
        "model": {"name": "sklearn.linear_model.SGDClassifier"},
    },
    "imported regressor": {
        "features": "pearson",
        "select": {"name": "sklearn.feature_selection.SelectKBest", "k": 20},
        "model": "sklearn.linear_model.Ridge",
    },
}


def _pipelines_of_other_parts():
    """One for each part that no preset has, so that declaring a part is enough to test it."""
    in_presets = {code for entry in METHODS.values() for code in entry.recipe.code}
    for key, parts in {
        "features": FEATURES,
        "measure": MEASURES,
        "select": SELECTORS,
        "model": MODELS,
    }.items():
        for name, part in parts.items():
            features = "falff" if getattr(part, "needs_tasks", False) else "pearson"
            if code_of(part) not in in_presets:
                yield f"{name} {key}", {"features": features, "model": "ridge", key: name}


ENTRIES = METHODS | {
    name: pipeline_entry(name, config, seed=0)
    for name, config in (PIPELINES | dict(_pipelines_of_other_parts())).items()
}


def covariates_of(series):
    """An age that follows the data, and two sites."""
    age = np.array([np.corrcoef(each[:, :2].T)[0, 1] for each in series])
    sites = np.array(["a", "b"])[np.arange(len(series)) // 2 % 2]
    return {"covariates": np.array(["age", "site"]), "covariate/0": age, "covariate/1": sites}


def features_of(method, series, tr=2):
    entry, features = ENTRIES[method], {}
    for at, kind in enumerate(entry.kinds):
        features |= prefixed(entry.recipe.prefix(at), _of_kind(kind.reads, series, tr))
    return features


def _of_kind(kind, series, tr):
    names = [str(at) for at in range(series[0].shape[1])]
    if kind == "covariates":
        return covariates_of(series)
    if kind in ("falff", "maps", "tables"):
        # Each region's values stand in for a patch's voxels, so that the screen runs too.
        voxels = np.abs(series).reshape(len(series), 3, -1, len(names))
        screen = {"squares": (voxels**2).sum(2), "counts": np.full(len(names), voxels.shape[2])}
        return {"values": voxels.mean(2)} | (screen if kind != "tables" else {})
    runs = [Run(str(at), "", tr, {}, regions=names, series=each) for at, each in enumerate(series)]
    build = load(builder(kind, "series"))
    spectrum = Spectrum([Band("low", 0.01, 0.08)], 0.25)
    settings = Features("c", "", "series", [0.01, 0.08], spectrum=spectrum)
    return build(runs, settings, None, None) | {"regions": np.array(names)}


@cache
def small_features(method, count, changed=None):
    """Even rows are patients. The person in row `changed` gets other data."""
    seeds = [1000 if row == changed else row for row in range(count)]
    series = [region_series(seed, seed % 2 == 0) for seed in seeds]
    return features_of(method, series) | covariates_of(series)


def as_read(recipe, arrays):
    """From one mapping that holds every kind's arrays under its prefix, and any confounds."""
    kinds = [within(arrays, recipe.prefix(at)) for at in range(recipe.kinds)]
    return CohortFeatures.read(kinds, arrays)


def people_for(target, count, sites=1):
    """Labels of that kind. Those of even rows are the first group's, or the higher numbers."""
    labels = {
        TWO_GROUPS: lambda row: row % 2 == 0,
        SEVERAL_GROUPS: lambda row: 2 if row % 3 == 2 else row % 2,
        NUMBER: lambda row: 30.0 - 8 * (row % 2) + row * 7 % 5,
    }[target]
    listed = people(count, sites).items()
    return {id_: replace(member, label=labels(int(id_))) for id_, member in listed}


def recipe_for(method, target=TWO_GROUPS):
    return for_target(method, ENTRIES[method], target).recipe


def method_for(method, features, target=TWO_GROUPS):
    recipe = recipe_for(method, target)
    return build_method(recipe, as_read(recipe, features))


def settings_for(method, chosen=None, adjust=None, target=TWO_GROUPS):
    entry, grid = ENTRIES[method], method_grid(method, chosen or {}, ENTRIES)
    return Search(method, recipe_for(method, target), grid, entry.greedy, adjust)


def loop_for(method, features, folds, chosen=None, adjust=None):
    search = settings_for(
        method, chosen, adjust, TWO_GROUPS if folds is None else folds.target.kind
    )
    return make_loop(search, as_read(search.recipe, features), folds)


def description_for(method, setting, adjust, target):
    """Of a model.json, all that scoring reads."""
    unread = {"extraction": {}, "simulated": False, "bandpass": None, "covariates": []}
    return unread | {
        "format": FORMAT,
        "method": method,
        "setting": setting,
        "adjust": asdict(adjust) if adjust else {},
        "target": target.kind,
        **dict.fromkeys(["regions", "all_regions", "trained_on"], ()),
        **asdict(target),
    }
