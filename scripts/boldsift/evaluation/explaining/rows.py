"""The rows of features.tsv, regions.tsv and networks.tsv for one set of features."""

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.explaining.places import Places
from boldsift.evaluation.explaining.stability import Stability
from boldsift.evaluation.predictions import as_rows
from boldsift.parts.measurements import FeatureSet
from boldsift.storage import Record


def ordered_rows(feature_set: FeatureSet, columns: Arrays, order: Array) -> list[Record]:
    ordered = {key: values[order].tolist() for key, values in columns.items()}
    return [{"features": feature_set.name} | row for row in as_rows(ordered)]


def _feature_rows(feature_set: FeatureSet, found: Arrays, order: Array) -> list[Record]:
    numbers = {"feature": np.arange(feature_set.values.shape[1])}
    return ordered_rows(feature_set, numbers | feature_set.columns | found, order)


def _selection_columns(feature_set: FeatureSet, selections: list[Arrays]) -> Arrays:
    """The share of these folds that selected each feature, and its weight."""
    if not selections:
        return {}
    chosen, weights = (
        np.concatenate([each[key] for each in selections]) for key in ("selected", "weights")
    )
    count, folds = feature_set.values.shape[1], len(selections)
    times, sizes, sums = (np.bincount(chosen, by, count) for by in (None, np.abs(weights), weights))
    return {"selected": times / folds, "cumulative_weight": sizes, "mean_weight": sums / folds}


def _pattern_columns(pattern: Array, groups: list[str]) -> Arrays:
    """Of several groups' patterns, the largest stands under `pattern`."""
    largest = np.abs(pattern).argmax(0)
    columns = {"pattern": np.take_along_axis(pattern, largest[None], 0)[0]}
    if groups:
        columns["group"] = np.array(groups)[largest]
    return columns | {f"pattern_{group}": values for group, values in zip(groups, pattern)}


def _summed(
    feature_set: FeatureSet, places: Places, pattern: Array, groups: list[str], stable: Arrays
) -> list[Record]:
    """In the order of their root mean square, which does not grow with a place's size."""
    if not places:
        return []
    if "task" in feature_set.columns:
        places = places.by_task(feature_set.columns["task"])
    counts = np.array(list(map(len, places.members)))
    sizes = np.sqrt(places.sums(pattern**2).max(0) / counts)
    columns = places.columns | {"count": counts} | _pattern_columns(places.sums(pattern), groups)
    columns |= {"rms_pattern": sizes} | {name: places.sums(each) for name, each in stable.items()}
    return ordered_rows(feature_set, columns, np.argsort(-sizes, kind="stable"))


def by_weight(
    feature_set: FeatureSet, selections: list[Arrays], stability: Stability
) -> list[Record]:
    """The features that some fold selected, by their absolute weight summed over the folds."""
    if not (found := _selection_columns(feature_set, selections)):
        return []
    order = np.lexsort((-found["selected"], -found["cumulative_weight"]))
    selected = order[: np.count_nonzero(found["selected"])]
    return _feature_rows(feature_set, found | stability.beside_null(order), selected)


def by_pattern(
    feature_set: FeatureSet,
    selections: list[Arrays],
    stability: Stability,
    pattern: Array,
    groups: list[str],
    levels: dict[str, Places],
) -> dict[str, list[Record]]:
    """Every feature, and their sums at each level, by role.

    `pattern` has a row for each of the groups, or else one.
    """
    found = _pattern_columns(pattern, groups) | _selection_columns(feature_set, selections)
    order = np.argsort(-np.abs(found["pattern"]), kind="stable")
    stable = stability.beside_null(order)
    sums = {
        role: _summed(feature_set, each, pattern, groups, stable) for role, each in levels.items()
    }
    return sums | {"features": _feature_rows(feature_set, found | stable, order)}
