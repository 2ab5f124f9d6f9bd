"""The N2EN paper's pipeline with any selector: rank the edges, keep the best, classify by KDA."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.base import grouped, kept_count
from boldsift.methods.edges import EdgeMethod
from boldsift.solvers import kda
from boldsift.storage import Record

CHUNK_EDGES = 2048  # at a time, so that they stay in the processor's cache


@dataclass(frozen=True)
class Ranking:
    merit: Array  # per edge: the higher, the sooner it is kept
    weights: Array  # per edge, as the report shows them
    converged: bool = True

    def best(self, counts: list[int]) -> Array:
        """Edges in an order whose first k are the best k, for each of the counts."""
        order, merit = np.arange(len(self.merit)), -self.merit
        for count in sorted(counts, reverse=True):  # NumPy is far quicker at one cut than at many
            places = np.argpartition(merit, count - 1)
            order[: len(places)], merit = order[places], merit[places[:count]]
        return order

    def kept(self, sparsity: float) -> Array:
        """The edges that remain, best first."""
        count = kept_count(len(self.merit), sparsity)
        edges = self.best([count])[:count]
        return edges[np.argsort(-self.merit[edges], kind="stable")]


@dataclass(frozen=True)
class Training:
    """A training set's edges and the inner products of its people, both centred."""

    X: Array
    gram: Array
    positive: Array


class EdgeKDA(EdgeMethod):
    @abstractmethod
    def rank(self, data: Training, settings: list[Record]) -> Iterator[Ranking]:
        """A ranking per setting."""

    @cached_property
    def by_edge(self) -> Callable[[float], Array]:
        """(edges, people), in single precision: sets of edges are quick to take and multiply."""
        edges = self.edges
        return cache(lambda threshold: np.ascontiguousarray(edges(threshold).T, np.float32))

    def _training(self, rows: Array, positive: Array, threshold: float) -> Training:
        X, gram = self.by_edge(threshold).take(rows, 1).T, self.gram(threshold)[rows].take(rows, 1)
        X -= np.full(len(rows), 1 / len(rows), X.dtype) @ X
        means = gram.mean(0)
        return Training(X, gram - means - (means - means.mean())[:, None], positive)

    def _grams(self, threshold: float, people: Array, order: Array, counts: list[int]) -> Array:
        """The inner products over the first k edges, for each of the rising counts.

        Those of all edges are known, so the largest stretch between two counts is never multiplied.
        """
        parts = np.split(order, counts)
        skipped = max(range(len(parts)), key=lambda at: len(parts[at]))
        by_edge, grams = self.by_edge(threshold), np.zeros((len(parts), len(people), len(people)))
        for at, part in enumerate(parts):
            if at != skipped:
                for chunk in np.array_split(np.sort(part), 1 + len(part) // CHUNK_EDGES):
                    values = by_edge[chunk].take(people, 1)
                    grams[at] += values.T @ values
        if skipped < len(counts):
            grams[skipped] = self.gram(threshold)[people].take(people, 1) - grams.sum(0)
        for at in range(1, len(counts)):
            grams[at] += grams[at - 1]
        return grams[:-1]

    def select(self, rows: Array, positive: Array, setting: Record) -> Arrays:
        (ranking,) = self.rank(self._training(rows, positive, setting["threshold"]), [setting])
        selected = ranking.kept(setting["sparsity"])
        return {
            "selected": selected.astype(np.int32),
            "weights": ranking.weights[selected],
            "fallback": np.array(not ranking.weights.any()),
            "converged": np.array(ranking.converged),
        }

    def train(self, rows: Array, positive: Array, setting: Record, selection: Arrays) -> Arrays:
        people = self.edges(setting["threshold"])[rows].take(selection["selected"], 1)
        return kda.fit_people(people, positive) | {"selected": selection["selected"]}

    def vote(self, rows: Array, setting: Record, model: Arrays) -> Array:
        new = self.edges(setting["threshold"])[rows].take(model["selected"], 1)
        return kda.decide_people(model, new)[None]

    def trial(self, rows: Array, positive: Array, held_out: Array, settings: list[Record]) -> Array:
        """One ranking serves every sparsity, and each kernel extends that of the sparser set."""
        votes, size = np.empty((len(settings), 1, len(held_out))), len(rows)
        own = [key for key in settings[0] if key not in ("threshold", "sparsity")]
        for (threshold,), places in grouped(settings, "threshold").items():
            families = [
                sorted((places[at] for at in members), key=lambda at: -settings[at]["sparsity"])
                for members in grouped([settings[at] for at in places], *own).values()
            ]
            data = self._training(rows, positive, threshold)
            rankings = self.rank(data, [settings[family[0]] for family in families])
            for family, ranking in zip(families, rankings):
                counts = [kept_count(len(ranking.merit), settings[at]["sparsity"]) for at in family]
                grams = self._grams(threshold, np.r_[rows, held_out], ranking.best(counts), counts)
                distances = kda.distances_within(grams)
                model = kda.fit(distances[:, :size, :size], positive)
                votes[family, 0] = kda.decide(model, distances[:, size:, :size])
        return votes
