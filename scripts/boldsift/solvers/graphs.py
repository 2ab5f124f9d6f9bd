"""Measures of (..., regions, regions) networks."""

import numpy as np

from boldsift.arrays import Array


def without_diagonal(networks: Array) -> Array:
    return networks * (1 - np.eye(networks.shape[-1], dtype=networks.dtype))


def clustering(networks: Array) -> Array:
    """Onnela's weighted clustering coefficient of each region. Negative weights count as none."""
    if networks.ndim == 3:  # one at a time stays in the cache, and needs no copy of them all
        return np.array([clustering(each) for each in networks]).reshape(networks.shape[:2])
    roots = without_diagonal(np.maximum(networks, 0.0))
    roots = roots if networks.dtype == bool else np.cbrt(roots)
    degrees = np.count_nonzero(roots, axis=-1)
    return ((roots @ roots) * roots).sum(-1) / np.maximum(degrees * (degrees - 1), 1)


def density(networks: Array) -> Array:
    """The share of possible edges that are present."""
    regions = networks.shape[-1]
    return np.count_nonzero(without_diagonal(networks), axis=(-2, -1)) / (regions * (regions - 1))


def topology(correlations: Array, threshold: float) -> dict[str, float]:
    """One person's five measures, each the mean over regions or edges.

    Strength and diversity use every correlation; the others, those above the threshold. An edge's
    overlap is the share of its two regions' other neighbours that both have, and its weighted
    overlap the share of their other weight that goes to those.
    """
    regions = len(correlations)
    others = correlations[~np.eye(regions, dtype=bool)].reshape(regions, -1)
    weights = without_diagonal(np.where(correlations > threshold, correlations, 0))
    links = 1.0 * (weights > 0)
    common, degrees, strengths = links @ links, links.sum(0), weights.sum(0)

    def over_edges(part: Array, whole: Array) -> float:
        return float((links * part / np.maximum(whole, 1e-12)).sum() / max(links.sum(), 1))

    return {
        "Connectivity strength": others.mean(),
        "Connectivity diversity": others.var(1).mean(),
        "Clustering coefficient": clustering(weights).mean(),
        "Overlap": over_edges(common, degrees + degrees[:, None] - 2 - common),
        "Weighted overlap": over_edges(
            weights @ links + links @ weights, strengths + strengths[:, None] - 2 * weights
        ),
    }
