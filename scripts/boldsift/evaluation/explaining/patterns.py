"""Activation patterns (Haufe et al. 2014): how each feature covaries with a linear model's score.

A weight may be large only to cancel noise, and a feature that carries the effect may have none
because its neighbour has it. A pattern has neither fault.
"""

import numpy as np

from boldsift.arrays import Array
from boldsift.evaluation.scoring import standard_scores
from boldsift.parts.table import CHUNK_COLUMNS

LEAST_VARIANCE = 1e-12  # of a feature among some people, as a share of its variance in all


def patterns(values: Array, samples: list[Array], scores: list[Array]) -> Array:
    """(samples, outputs, features), with both features and scores in standard deviations.

    `values` is (people, features). Each sample lists some people, and has their scores as
    (outputs, people).
    """
    outputs = len(scores[0])
    averaging = np.zeros((len(samples), len(values)))
    covarying = np.zeros((len(samples), outputs, len(values)))
    for at, (people, score) in enumerate(zip(samples, scores)):
        averaging[at, people] = 1 / len(people)
        covarying[at][:, people] = standard_scores(score) / len(people)
    found = []
    for start in range(0, values.shape[1], CHUNK_COLUMNS):
        X = standard_scores(values[:, start : start + CHUNK_COLUMNS].T.astype(float)).T
        variances = averaging @ X**2 - (averaging @ X) ** 2
        spreads = np.sqrt(np.where(variances > LEAST_VARIANCE, variances, np.inf))
        covariances = covarying.reshape(-1, len(X)) @ X
        found.append(covariances.reshape(len(samples), outputs, -1) / spreads[:, None])
    return np.concatenate(found, -1)
