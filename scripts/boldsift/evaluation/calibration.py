"""Probabilities from scores: Platt's scaling, with one slope and an offset for each group."""

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.scoring import softmax

MAX_STEPS = 50
RIDGE = 1e-9  # the offsets are free up to a constant, and so is the slope if all scores are alike


def fit_calibration(evidence: Array, members: Array) -> Arrays:
    """Both are (groups, people), and the evidence is from models that had not seen the person.

    Evidence that points the wrong way is taken as none, which leaves the groups' shares.
    """
    groups, people = members.shape
    # Platt's aims stop short of 0 and 1, so that groups which lie apart give no certainty.
    sizes = members.sum(1) @ members
    aims = (1 + members * sizes) / (sizes + groups)
    by_group = np.broadcast_to(np.eye(groups)[:, :, None], (groups, groups, people))
    terms = np.concatenate([evidence[None], by_group])

    def loss(point: Array) -> float:
        logits = np.tensordot(point, terms, 1)
        return np.logaddexp.reduce(logits).sum() - (aims * logits).sum()

    without_evidence = np.r_[0, np.log(aims.mean(1))]
    point = without_evidence
    for _ in range(MAX_STEPS):
        shares, current = softmax(np.tensordot(point, terms, 1)), loss(point)
        centred = terms - (terms * shares).sum(1, keepdims=True)
        curvature = np.einsum("agp,bgp->ab", centred * shares, centred)
        descent = (terms * (aims - shares)).sum((1, 2))
        step = np.linalg.solve(curvature + RIDGE * np.eye(len(point)), descent)
        if step @ descent < 1e-10:
            break
        while loss(point + step) > current:
            step /= 2
        point = point + step
    point = point if point[0] > 0 else without_evidence
    return {"calibration/slope": point[0], "calibration/offsets": point[1:] - point[1:].mean()}


def probabilities(evidence: Array, calibration: Arrays) -> Array:
    """(groups, people). A model that was saved without a calibration gives NaN."""
    if "calibration/slope" not in calibration:
        return np.full(evidence.shape, np.nan)
    offsets = calibration["calibration/offsets"][:, None]
    return softmax(calibration["calibration/slope"] * evidence + offsets)
