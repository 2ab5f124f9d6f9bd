"""The weights that the first edge selector gave."""

import numpy as np
import pandas as pd

from boldsift.arrays import Array
from boldsift.report.results import Results, read_table


def selector(results: Results) -> str | None:
    """The first method that weighs edges."""
    for method in results.paper.methods:
        selected = results.selected_features(method)
        if "other_region" in selected and selected.mean_weight.any():
            return method
    return None


def ranked_edges(results: Results, method: str) -> pd.DataFrame:
    """The heaviest edge that is stronger in each group, then the second of each, and so on."""
    if method in results.paper.directed:
        edges = read_table(results.files.method(method).directions)
    else:
        edges = results.selected_features(method)
    edges = edges.assign(is_weaker=edges.mean_weight < 0)[edges.mean_weight != 0]
    places = edges.mean_weight.abs().groupby(edges.is_weaker).rank("first", ascending=False)
    return edges.assign(place=places.astype(int)).sort_values(["place", "is_weaker"])


def weight_matrix(edges: pd.DataFrame, regions: int) -> Array:
    """The mean weight over folds, positive where the first group is stronger."""
    ends = np.array(np.triu_indices(regions, 1))[:, edges.feature]
    matrix = np.zeros((regions, regions))
    np.add.at(matrix, tuple(ends), edges.mean_weight.to_numpy())
    return matrix + matrix.T
