"""Every setting of a grid on plain folds, for the figures that sweep a parameter.

Nothing is tuned, so the best point of a sweep is optimistic and is never a headline figure.
"""

import numpy as np

from boldsift.evaluation.folds import Folds
from boldsift.evaluation.scoring import auc, tally
from boldsift.methods.base import Method
from boldsift.storage import Record


def sweep(method: Method, folds: Folds, settings: list[Record]) -> list[Record]:
    shape = len(settings), len(folds.ids)
    score, predicted, fold_of = np.empty(shape), np.empty(shape, bool), np.empty(shape[1], int)
    for fold in range(len(folds)):
        training, held_out = folds.split(fold)
        votes = method.trial(
            folds.rows[training], folds.positive[training], folds.rows[held_out], settings
        )
        (score[:, held_out], predicted[:, held_out]), fold_of[held_out] = tally(votes), fold
    accuracies = (predicted == folds.positive).mean(1)
    return [
        setting | {"folds": len(folds), "accuracy": accuracy, "auc": area}
        for setting, accuracy, area in zip(
            settings, accuracies, auc(score, folds.positive, fold_of, False)
        )
    ]
