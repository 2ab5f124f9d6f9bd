"""From votes to predictions, and the measures that tuning and testing share.

People are on the last axis, and voters on the one before. Any axes before those are kept, and
labels may have them too.
"""

from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array, Arrays

LEAST_SPREAD = 1e-9  # votes that vary less are all alike, but for rounding


@dataclass(frozen=True)
class Scale:
    """Makes the votes of different models comparable. A target fits it."""

    threshold: Array  # (..., voters)
    spread: Array  # (...)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Scale":
        return cls(arrays["scale/threshold"], arrays["scale/spread"])

    def arrays(self) -> Arrays:
        return {"scale/threshold": self.threshold, "scale/spread": self.spread}

    def apply(self, votes: Array) -> Array:
        return (votes - self.threshold[..., None]) / self.spread[..., None, None]


def tally(votes: Array) -> tuple[Array, Array]:
    """Scores and predictions from votes between two groups. The score settles a tied vote."""
    score = votes.mean(-2)
    lead = 2 * (votes > 0).sum(-2) - votes.shape[-2]
    return score, np.where(lead == 0, score > 0, lead > 0)


def softmax(evidence: Array) -> Array:
    """Shares of 1, from (..., groups, people)."""
    odds = np.exp(evidence - evidence.max(-2, keepdims=True))
    return odds / odds.sum(-2, keepdims=True)


def shares_beaten(score: Array, others: Array) -> Array:
    """For each person, the share of `others` (a mask) with a lower score. A tie counts as half."""
    order = np.argsort(score, -1)
    ordered = np.take_along_axis(score, order, -1)
    counted = np.take_along_axis(np.broadcast_to(others, score.shape), order, -1)
    so_far = counted.cumsum(-1)
    total = so_far[..., -1:]
    edges = np.ones((*score.shape[:-1], score.shape[-1] + 1), bool)  # of the runs of equal scores
    edges[..., 1:-1] = ordered[..., 1:] != ordered[..., :-1]
    below = np.maximum.accumulate(np.where(edges[..., :-1], so_far - counted, 0), -1)
    at_run_ends = np.where(edges[..., 1:], so_far, total)
    not_above = np.minimum.accumulate(at_run_ends[..., ::-1], -1)[..., ::-1]
    shares = np.empty(score.shape)
    np.put_along_axis(shares, order, (below + not_above) / (2 * total), -1)
    return shares


def mean_among(values: Array, among: Array) -> Array:
    return (values * among).sum(-1) / among.sum(-1)


def auc(score: Array, positive: Array, negative: Array | None = None) -> Array:
    """The chance that a positive person outscores a negative one: by default, anyone else."""
    return mean_among(shares_beaten(score, ~positive if negative is None else negative), positive)


def standard_scores(values: Array) -> Array:
    """All 0 where the values are all alike."""
    centred = values - values.mean(-1, keepdims=True)
    spread = centred.std(-1, keepdims=True)
    varies = spread > LEAST_SPREAD * np.abs(values).max(-1, keepdims=True)
    return centred / np.where(varies, spread, np.inf)


def correlation(predicted: Array, observed: Array) -> Array:
    return (standard_scores(predicted) * standard_scores(observed)).mean(-1)
