"""One method's blocks, as tables that people can open."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.folds import Folds
from boldsift.evaluation.nested import ByFold, candidates
from boldsift.evaluation.predictions import prediction_rows, vote_rows
from boldsift.methods.pipeline import measure_of
from boldsift.parts.base import load
from boldsift.parts.measurements import Measurements
from boldsift.settings.fitting import Gather
from boldsift.settings.recipes import Recipe, Setting
from boldsift.storage import Record, read_arrays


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


def selected_features(selections: ByFold, about: Arrays) -> list[Record]:
    """Every feature that some fold selected, by its absolute weight summed over the folds."""
    own = [
        selections[fold] for fold in sorted(selections, key=int) if "selected" in selections[fold]
    ]
    if not own:
        return []
    chosen, weights = (
        np.concatenate([each[key] for each in own]) for key in ("selected", "weights")
    )
    counts, totals, sums = (np.bincount(chosen, by) for by in (None, np.abs(weights), weights))
    return [
        {"feature": at, **{column: values[at] for column, values in about.items()}}
        | {"selected": counts[at] / len(own), "cumulative_weight": totals[at]}
        | {"mean_weight": sums[at] / len(own)}
        for at in np.lexsort((-counts, -totals))
        if counts[at]
    ]


def feature_rows(recipe: Recipe, files: list[Path], selections: ByFold) -> list[Record]:
    """The rows of features.tsv, one kind of features after another."""
    rows: list[Record] = []
    for kind, (ingredient, path) in enumerate(zip(recipe.features, files)):
        part = load(ingredient.implementation)
        of_kind = {
            fold: {key: each[key][each["selected_from"] == kind] for key in ("selected", "weights")}
            for fold, each in selections.items()
            if kind in each.get("selected_from", ())
        }
        measure = measure_of(recipe)
        about = part.columns(Measurements.read(read_arrays(path)), measure) if of_kind else {}
        named = {"features": part.name} if len(recipe.features) > 1 else {}
        rows += [named | row for row in selected_features(of_kind, about)] if about else []
    return rows


def voter_names(recipe: Recipe, files: list[Path]) -> Array | None:
    """The bands or views, where each has a classifier of its own."""
    by_task = recipe.selector and load(recipe.selector.implementation).by_task
    if not by_task or len(recipe.features) > 1:
        return None
    return read_arrays(files[0], "tasks").get("")


def tables(
    settings: Gather, folds: Folds, files: list[Path], selections: ByFold, votes: ByFold
) -> dict[str, Iterable[Record]]:
    """Each table's rows, by its role. The fit on everyone is in none."""
    selections = {str(fold): selections[str(fold)] for fold in range(len(folds))}
    grid = candidates(settings.grid)
    return {
        "predictions": prediction_rows(settings.method, folds, votes),
        "selections": choices(folds, grid, selections),
        "tuning": tuning_scores(folds, grid, selections),
        "votes": vote_rows(folds, votes, voter_names(settings.recipe, files)),
        "features": feature_rows(settings.recipe, files, selections),
    }
