"""Every setting of a grid on plain folds, for the figures that sweep a parameter.

Nothing is tuned, so the best point of a sweep is optimistic and is never a headline figure.
"""

import numpy as np

from boldsift.arrays import Array
from boldsift.evaluation.folds import Folds
from boldsift.evaluation.scoring import auc, tally
from boldsift.methods.base import Method
from boldsift.progress import progress
from boldsift.storage import Record


def every_candidate(method: Method, folds: Folds, settings: list[Record]) -> tuple[Array, Array]:
    """Held-out scores and predictions, as (settings, people)."""
    shape = len(settings), len(folds.ids)
    score, predicted = np.empty(shape), np.empty(shape, bool)
    for fold in progress(range(len(folds)), "folds"):
        training, held_out = folds.split(fold)
        votes = method.trial(
            folds.rows[training], folds.positive[training], folds.rows[held_out], settings
        )
        score[:, held_out], predicted[:, held_out] = tally(votes)
    return score, predicted


def sweep(method: Method, folds: Folds, settings: list[Record]) -> list[Record]:
    score, predicted = every_candidate(method, folds, settings)
    accuracies = (predicted == folds.positive).mean(1)
    return [
        setting | {"folds": len(folds), "accuracy": accuracy, "auc": area}
        for setting, accuracy, area in zip(
            settings, accuracies, auc(score, folds.positive, folds.holder(), False)
        )
    ]
