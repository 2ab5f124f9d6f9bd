"""Every setting of a grid on plain folds, for the figures that sweep a parameter.

Nothing is tuned, so the best point of a sweep is optimistic and is never a headline figure.
"""

import numpy as np

from boldsift.arrays import Array
from boldsift.evaluation.folds import Folds
from boldsift.evaluation.nested import Loop
from boldsift.progress import progress
from boldsift.settings.recipes import Setting
from boldsift.storage import Record


def in_peoples_order(folds: Folds, by_fold: list[Array]) -> Array:
    """Each fold's values for its held-out people, joined along the last axis."""
    held_out = np.concatenate([folds.split(fold)[1] for fold in range(len(folds))])
    return np.concatenate(by_fold, -1)[..., np.argsort(held_out)]


def every_candidate(loop: Loop, settings: list[Setting]) -> Array:
    """Held-out votes before any scaling, as (settings, voters, people)."""
    folds, votes = loop.folds, []
    for fold in progress(range(len(folds)), "folds"):
        training, held_out = folds.split(fold)
        fitting = folds.rows[training], folds.labels[training]
        votes.append(loop.method_in(fold).trial(*fitting, folds.rows[held_out], settings))
    return in_peoples_order(folds, votes)


def scaled_by_other_folds(folds: Folds, votes: Array) -> Array:
    """Where there are no inner folds, the other folds' held-out votes stand in for theirs."""
    scaled = np.empty_like(votes)
    for training, held_out in map(folds.split, range(len(folds))):
        scale = folds.target.scale(votes[..., training], folds.labels[training])
        scaled[..., held_out] = scale.apply(votes[..., held_out])
    return scaled


def sweep(loop: Loop) -> list[Record]:
    folds, target = loop.folds, loop.folds.target
    votes = scaled_by_other_folds(folds, every_candidate(loop, loop.settings))
    merits = target.merits(*target.tally(votes), folds.labels)
    return [
        setting
        | {"folds": len(folds)}
        | {name: merits[name][at] for name in target.shortcut_measures}
        for at, setting in enumerate(loop.settings)
    ]
