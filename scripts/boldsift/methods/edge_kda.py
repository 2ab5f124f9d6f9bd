"""The N2EN paper's pipeline with any selector: rank the edges, keep the best, classify by KDA."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.base import grouped, kept_count
from boldsift.methods.edges import EdgeMethod
from boldsift.solvers import kda
from boldsift.storage import Record


@dataclass(frozen=True)
class Ranking:
    merit: Array  # per edge: the higher, the sooner it is kept
    weights: Array  # per edge, as the report shows them
    converged: bool = True

    def best(self, counts: list[int]) -> Array:
        """Edges in an order whose first k are the best k, for each of the counts."""
        return np.argpartition(-self.merit, np.array(counts) - 1)

    def kept(self, sparsity: float) -> Array:
        """The edges that remain, best first."""
        count = kept_count(len(self.merit), sparsity)
        edges = self.best([count])[:count]
        return edges[np.argsort(-self.merit[edges], kind="stable")]


class EdgeKDA(EdgeMethod):
    @abstractmethod
    def rank(self, X: Array, positive: Array, settings: list[Record]) -> Iterator[Ranking]:
        """A ranking per setting, from centred (people, edges) training data."""

    def select(self, rows: Array, positive: Array, setting: Record) -> Arrays:
        X = self.edges(setting["threshold"])[rows]
        (ranking,) = self.rank(X - X.mean(0), positive, [setting])
        selected = ranking.kept(setting["sparsity"])
        return {
            "selected": selected.astype(np.int32),
            "weights": ranking.weights[selected],
            "fallback": np.array(not ranking.weights.any()),
            "converged": np.array(ranking.converged),
        }

    def train(self, rows: Array, positive: Array, setting: Record, selection: Arrays) -> Arrays:
        people = self.edges(setting["threshold"])[np.ix_(rows, selection["selected"])]
        return kda.fit_people(people, positive) | {"selected": selection["selected"]}

    def vote(self, rows: Array, setting: Record, model: Arrays) -> Array:
        new = self.edges(setting["threshold"])[np.ix_(rows, model["selected"])]
        return kda.decide_people(model, new)[None]

    def trial(self, rows: Array, positive: Array, held_out: Array, settings: list[Record]) -> Array:
        """One ranking serves every sparsity, and each kernel extends that of the sparser set."""
        votes, size = np.empty((len(settings), 1, len(held_out))), len(rows)
        own = [key for key in settings[0] if key not in ("threshold", "sparsity")]
        for (threshold,), places in grouped(settings, "threshold").items():
            by_edge = np.ascontiguousarray(self.edges(threshold)[np.r_[rows, held_out]].T)
            X = (by_edge[:, :size] - by_edge[:, :size].mean(1, keepdims=True)).T
            families = [
                sorted((places[at] for at in members), key=lambda at: -settings[at]["sparsity"])
                for members in grouped([settings[at] for at in places], *own).values()
            ]
            rankings = self.rank(X, positive, [settings[family[0]] for family in families])
            for family, ranking in zip(families, rankings):
                counts = [kept_count(len(by_edge), settings[at]["sparsity"]) for at in family]
                parts = (by_edge[part] for part in np.split(ranking.best(counts), counts)[:-1])
                distances = kda.distances_within(
                    np.cumsum([part.T @ part for part in parts], axis=0)
                )
                model = kda.fit(distances[:, :size, :size], positive)
                votes[family, 0] = kda.decide(model, distances[:, size:, :size])
        return votes
