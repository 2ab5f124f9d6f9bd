"""The networks behind the exhibits, and how groups differ in them."""

from collections import Counter

import numpy as np
import pandas as pd

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.metrics import SIGNIFICANT
from boldsift.evaluation.statistics import holm
from boldsift.parts.network_names import network_name
from boldsift.report.adjusting import adjusted
from boldsift.report.results import Results
from boldsift.solvers import ttest
from boldsift.storage import read_arrays


def clustering_of(results: Results, name: str) -> Arrays:
    return read_arrays(results.cohort.clustering(name, results.settings.filter_folder))


def networks_of(results: Results, name: str) -> Arrays:
    return read_arrays(results.cohort.networks(name, results.settings.filter_folder))


def members(contrasts: list[Results], ids: Array) -> dict[str, Array]:
    """Each group's rows among the ids, in the order in which the contrasts name the groups."""
    groups = {id_: group for results in contrasts for id_, group in results.groups.items()}
    group_of_row = np.array([groups.get(id_, "") for id_ in ids])
    names = dict.fromkeys(name for each in contrasts for name in each.names)
    return {name: np.flatnonzero(group_of_row == name) for name in names}


def shown_network(contrasts: list[Results]) -> str:
    """The network that the first method chose most often."""
    paper = contrasts[0].paper
    method = paper.methods[0]
    chosen = Counter(
        network_name(fold)
        for results in contrasts
        for fold in results.choices(method).to_dict("records")
    )
    return chosen.most_common(1)[0][0]


def tested_network(contrasts: list[Results]) -> str:
    """The shown one without its smoothing, which would make people depend on one another.

    Neighbours in the chain share their noise and tend to share a group, so a test finds group
    differences in regions that have none.
    """
    name = shown_network(contrasts)
    return name if name == "pearson" else name.partition("_smooth-")[0] + "_smooth-0"


def in_words(name: str) -> str:
    if name == "pearson":
        return "Pearson"
    group, smooth = name.removeprefix("group-").split("_smooth-")
    return f"SSN, group {group}, smooth {smooth}" if float(smooth) else f"GCS, group {group}"


def _most_different(results: Results, values: Array) -> pd.DataFrame:
    """Columns of the cohort's values by Student's t in the contrast, with Holm's p."""
    rows = results.folds.rows
    varying = np.flatnonzero(np.ptp(values[rows], axis=0))
    t, p = ttest.test(adjusted(results, values[rows][:, varying], rows), results.folds.labels)
    tests = pd.DataFrame({"t": t, "p": holm(p)}, varying)
    return tests.loc[tests.t.abs().nlargest(results.settings.top_n).index]


def differing_regions(results: Results, name: str) -> pd.DataFrame:
    """Those whose clustering differs most."""
    features = clustering_of(results, name)
    top = _most_different(results, features["clustering"])
    return top.assign(region=features["about/region"][top.index])


def differing_edges(results: Results, networks: Array) -> tuple[Array, int]:
    """A matrix with the t of the edges that differ most, and how many of them are significant."""
    first, second = np.triu_indices(networks.shape[1], 1)
    top = _most_different(results, networks[:, first, second].astype(float))
    matrix = np.zeros(networks.shape[1:])
    matrix[first[top.index], second[top.index]] = top.t
    return matrix + matrix.T, (top.p < SIGNIFICANT).sum()
