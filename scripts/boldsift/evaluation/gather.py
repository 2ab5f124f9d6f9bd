"""One method's blocks, as tables that people can open."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from boldsift.arrays import Array
from boldsift.evaluation.folds import Folds
from boldsift.evaluation.nested import ByFold, candidates
from boldsift.evaluation.predictions import prediction_rows, vote_rows
from boldsift.parts.base import load
from boldsift.settings.fitting import Search
from boldsift.settings.recipes import Recipe, Setting
from boldsift.storage import Record


def choices(folds: Folds, settings: list[Setting], selections: ByFold) -> Iterator[Record]:
    """What each fold chose."""
    for fold in range(len(folds)):
        selection = selections[str(fold)]
        yield {
            **folds.name(fold),
            **settings[selection["candidate"]],
            "features": len(selection["selected"]) if "selected" in selection else None,
            "fallback": bool(selection.get("fallback", False)),
            "converged": bool(selection.get("converged", True)),
        }


def tuning_scores(folds: Folds, settings: list[Setting], selections: ByFold) -> Iterator[Record]:
    """Every candidate's inner scores in every fold."""
    measures = folds.target.tuning_measures
    for fold in range(len(folds)):
        selection = selections[str(fold)]
        for at, setting in enumerate(settings):
            scores = {name: selection[name][at] if name in selection else None for name in measures}
            yield folds.name(fold) | setting | scores | {"chosen": at == selection["candidate"]}


def voter_names(recipe: Recipe, files: list[Path]) -> Array | None:
    """The bands or views, where each has a classifier of its own."""
    by_task = recipe.selector and load(recipe.selector.implementation).by_task
    if not by_task or len(recipe.features) > 1:
        return None
    with np.load(files[0]) as features:
        return features.get("tasks")


def tables(
    search: Search, folds: Folds, files: list[Path], selections: ByFold, votes: ByFold
) -> dict[str, list[Record]]:
    """Each table's rows, by its role. The fit on everyone is in none."""
    grid = candidates(search.grid)
    return {
        "predictions": list(prediction_rows(search.method, folds, votes)),
        "selections": list(choices(folds, grid, selections)),
        "tuning": list(tuning_scores(folds, grid, selections)),
        "votes": list(vote_rows(folds, votes, voter_names(search.recipe, files))),
    }
