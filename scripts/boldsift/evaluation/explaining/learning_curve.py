"""How well a method does when each training set is cut to a part of its people."""

from dataclasses import replace

import numpy as np

from boldsift.errors import StudyError
from boldsift.evaluation.explaining.fitted import require_sizeable
from boldsift.evaluation.folds import Folds, Included, make_folds
from boldsift.evaluation.metrics import read_outcomes
from boldsift.evaluation.nested import ByFold, Loop
from boldsift.evaluation.predictions import prediction_rows
from boldsift.settings.fitting import Design
from boldsift.storage import Record

PARTS = 4


def _with_parts(loop: Loop, selections: ByFold, parts: int) -> ByFold:
    """Each fold's held-out votes, from its first inner folds and the setting that it chose.

    The rest of the training set gives the votes their scale.
    """
    folds, results = loop.folds, {}
    for fold in range(len(folds)):
        (training, held_out), selection = folds.split(fold), selections[str(fold)]
        is_used = folds.inner[fold, training] < parts
        used, rest = training[is_used], training[~is_used]
        require_sizeable(folds.labels[used], folds.target)
        (votes,) = loop.method_in(fold).trial(
            folds.rows[used],
            folds.labels[used],
            folds.rows[np.concatenate([rest, held_out])],
            [loop.settings[selection["candidate"]]],
        )
        scale = folds.target.scale(votes[:, : len(rest)], folds.labels[rest])
        results[str(fold)] = selection | {"votes": scale.apply(votes[:, len(rest) :])}
    return results


def _point(folds: Folds, results: ByFold, parts: int) -> Record:
    (repeats,) = read_outcomes(list(prediction_rows("", folds, results)), folds).values()
    summary, headline = folds.target.summary(repeats), folds.target.headline
    sizes = [len(set(folds.person[(inner >= 0) & (inner < parts)])) for inner in folds.inner]
    point = {"share": parts / PARTS, "training_people": np.mean(sizes)}
    return point | {headline + end: summary[headline + end] for end in ("", "_low", "_high")}


def learning_curve(
    loop: Loop, selections: ByFold, votes: ByFold, included: Included, design: Design
) -> list[Record]:
    """On the folds of the first repeat. A size that is too small for the method is left out."""
    try:
        folds = make_folds(included, replace(design, cv=replace(design.cv, inner=PARTS, repeats=1)))
    except StudyError:
        return []
    points = []
    for parts in range(1, PARTS):
        try:
            results = _with_parts(replace(loop, folds=folds), selections, parts)
        except StudyError:
            continue
        points.append(_point(folds, results, parts))
    return [*points, _point(folds, votes, PARTS)]
