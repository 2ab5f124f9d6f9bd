"""The networks behind the exhibits, and how groups differ in them."""

from collections import Counter

import numpy as np

from boldsift.arrays import Arrays
from boldsift.evaluation.statistics import holm
from boldsift.parts.network_names import network_name
from boldsift.report.adjusting import adjusted
from boldsift.report.results import Results, members
from boldsift.solvers import ttest
from boldsift.storage import Record, read_arrays


def clustering_of(results: Results, name: str) -> Arrays:
    return read_arrays(results.cohort.clustering(name, results.settings.filter_folder))


def shown_network(contrasts: list[Results]) -> str:
    """The network that the first method chose most often."""
    paper = contrasts[0].paper
    method = paper.methods[0]
    chosen = Counter(
        network_name(fold) for results in contrasts for fold in results.choices(method)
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


def differing_regions(results: Results, name: str) -> list[Record]:
    """The regions whose clustering differs most, by Student's t on everyone in the contrast."""
    features = clustering_of(results, name)
    first, second = members([results], features["ids"]).values()
    rows = np.r_[first, second]
    t, p = ttest.test(adjusted(results, features["clustering"][rows], rows), np.isin(rows, first))
    regions = [
        {"region": region, "t": own, "p": corrected}
        for region, own, corrected in zip(features["about/region"], t, holm(p))
    ]
    return sorted(regions, key=lambda region: -abs(region["t"]))[: results.settings.top_n]
