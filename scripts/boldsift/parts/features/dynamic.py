"""Networks of how connections change over sliding windows."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.errors import StudyError
from boldsift.parts.base import SIZE, tuned
from boldsift.parts.feature import LearntNetwork, Measure, Network, PersonNetwork
from boldsift.parts.measurements import Measurements

FEWEST_WINDOWS = 3
SKETCH = 128  # the dimensions in which edges are clustered
LLOYD_STEPS = 20


@dataclass(frozen=True)
class Windowed(Network):
    reads = "series"

    window: int = tuned(
        [40],
        SIZE | {"minimum": 5},
        words="volumes per window",
        meaning="Shorter windows follow quicker changes, but are noisier.",
    )
    step: int = tuned(
        [4], SIZE, words="volumes between windows", meaning="How far the window moves each time."
    )

    def edges_over_time(self, series: Array) -> Array:
        """(windows, edges)."""
        from boldsift.solvers import windows

        if len(series) < (needed := self.window + (FEWEST_WINDOWS - 1) * self.step):
            raise StudyError(
                f"{self.name} needs {needed} volumes for {FEWEST_WINDOWS} windows, and someone has "
                f"{len(series)}. Lower its 'window' or 'step', or exclude the shortest scans."
            )
        return windows.correlations(series, self.window, self.step)


@dataclass(frozen=True)
class Variability(Windowed, PersonNetwork):
    name = "dynamic"
    words = "networks of each correlation's standard deviation over sliding windows"
    meaning = "How much each correlation changes in the course of the scan."

    def network(self, data: Array) -> Array:
        edges, regions = self.edges_over_time(data), data.shape[1]
        edges -= edges.mean(0)
        upper = np.zeros((regions, regions))
        upper[np.triu(upper == 0, 1)] = np.sqrt(np.einsum("we,we->e", edges, edges) / len(edges))
        return upper + upper.T


@dataclass(frozen=True)
class DynamicHighOrder(Windowed, LearntNetwork):
    name = "dhofc"
    words = (
        "dynamic high-order networks, among clusters of edges that k-means found in each "
        "training set"
    )
    meaning = (
        "Edges that rise and fall together over sliding windows are clustered, and the clusters' "
        "mean courses are correlated."
    )
    seconds = 0.2

    clusters: int = tuned(
        [100],
        {"type": "integer", "minimum": 3, "maximum": 1000},
        False,
        words="number of clusters",
        meaning="They are the nodes of the new network.",
    )

    def sketch(self, people: list[Array]) -> Array:
        """(edges, SKETCH): a random projection of each edge's course through all the people.

        It keeps the distances between edges, and unlike the courses does not grow with the cohort.
        """
        rng, regions = np.random.default_rng(0), people[0].shape[1]
        sketch = np.zeros((regions * (regions - 1) // 2, SKETCH), np.float32)
        for edges in map(self.edges_over_time, people):
            sketch += edges.T @ rng.standard_normal((len(edges), SKETCH), np.float32)
        return sketch

    def fit(self, people: list[Array]) -> Arrays:
        from sklearn.cluster import KMeans

        sketch = self.sketch(people)
        count = max(1, min(self.clusters, len(sketch) // 2))
        found = KMeans(count, n_init=1, max_iter=LLOYD_STEPS, random_state=0).fit_predict(sketch)
        return {"clusters": np.unique(found, return_inverse=True)[1].astype(np.int32)}

    def networks(self, people: Iterable[Array], learnt: Arrays) -> Iterable[Array]:
        order, sizes = (
            np.argsort(learnt["clusters"], kind="stable"),
            np.bincount(learnt["clusters"]),
        )
        for series in people:
            edges = self.edges_over_time(series).take(order, 1)
            courses = np.add.reduceat(edges, np.cumsum(sizes) - sizes, axis=1).astype(float)
            courses -= courses.mean(0)
            courses /= np.linalg.norm(courses, axis=0).clip(1e-12)
            yield courses.T @ courses

    @classmethod
    def columns(cls, measurements: Measurements, measure: Measure) -> Arrays:
        return {}
