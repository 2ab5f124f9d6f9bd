"""The N2EN paper's pipeline with any selector: rank the edges, keep the best, classify by KDA."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.methods.base import grouped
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


def kept_count(edges: int, sparsity: float) -> int:
    return max(1, round(edges * (1 - sparsity)))


def _distances(gram: Array) -> Array:
    norms = np.diagonal(gram, axis1=-2, axis2=-1)
    return kda.squared_distances(gram, norms, norms)


class EdgeKDA(EdgeMethod):
    @abstractmethod
    def rank(self, X: Array, positive: Array, settings: list[Record]) -> Iterator[Ranking]:
        """A ranking per setting, from centred (people, edges) training data."""

    def select(self, rows: Array, positive: Array, setting: Record) -> Arrays:
        X = self.edges(setting["threshold"])[rows]
        (ranking,) = self.rank(X - X.mean(0), positive, [setting])
        count = kept_count(X.shape[1], setting["sparsity"])
        selected = ranking.best([count])[:count]
        selected = selected[np.argsort(-ranking.merit[selected], kind="stable")]
        return {
            "selected": selected.astype(np.int32),
            "weights": ranking.weights[selected],
            "fallback": np.array(not ranking.weights.any()),
            "converged": np.array(ranking.converged),
        }

    def train(self, rows: Array, positive: Array, setting: Record, selection: Arrays) -> Arrays:
        people = self.edges(setting["threshold"])[np.ix_(rows, selection["selected"])]
        model = kda.fit(_distances(people @ people.T), positive)
        return model | {"selected": selection["selected"], "people": people}

    def vote(self, rows: Array, setting: Record, model: Arrays) -> Array:
        new, known = (
            self.edges(setting["threshold"])[np.ix_(rows, model["selected"])],
            model["people"],
        )
        distances = kda.squared_distances(new @ known.T, (new**2).sum(1), (known**2).sum(1))
        return kda.decide(model, distances)[None]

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
                distances = _distances(np.cumsum([part.T @ part for part in parts], axis=0))
                model = kda.fit(distances[:, :size, :size], positive)
                votes[family, 0] = kda.decide(model, distances[:, size:, :size])
        return votes
