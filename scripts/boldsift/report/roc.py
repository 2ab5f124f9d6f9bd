"""ROC curves whose areas are the AUCs in metrics.tsv."""

import numpy as np

from boldsift.arrays import Array
from boldsift.evaluation.metrics import Outcome
from boldsift.evaluation.scoring import auc_sets

FALSE_POSITIVE_RATES = np.linspace(0, 1, 2001)


def _curve(score: Array, positive: Array) -> Array:
    cuts = np.r_[np.inf, np.unique(score)[::-1]][:, None]
    false, true = (score[~positive] >= cuts).mean(1), (score[positive] >= cuts).mean(1)
    return np.interp(FALSE_POSITIVE_RATES, false, true)


def mean_curve(repeats: list[Outcome], pooled: bool) -> tuple[Array, Array]:
    """False and true positive rates, averaged vertically over folds and then repeats."""
    curves = [
        np.mean(
            [
                _curve(each.score[people], each.positive[people])
                for people in auc_sets(each.positive, each.fold, pooled)
            ],
            axis=0,
        )
        for each in repeats
    ]
    return np.r_[0, FALSE_POSITIVE_RATES], np.r_[0, np.mean(curves, axis=0)]
