"""The nested loop of a job, from its settings and files."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from boldsift.errors import StudyError
from boldsift.evaluation.folds import Folds
from boldsift.evaluation.nested import Loop, candidates
from boldsift.evaluation.scoring import correlation
from boldsift.methods.adjusted import build_method
from boldsift.parts.measurements import CohortFeatures
from boldsift.settings.fitting import Block, Search
from boldsift.settings.recipes import Recipe
from boldsift.settings.targets import SAME_QUANTITY
from boldsift.storage import read_arrays, read_groups


def read_features(files: Iterable[Path], recipe: Recipe) -> CohortFeatures:
    """A file for each of the recipe's kinds of features, and then any covariates to remove."""
    read = list(map(read_arrays, files))
    return CohortFeatures.read(read[: recipe.kinds], *read[recipe.kinds :])


def make_loop(
    search: Search, features: CohortFeatures, folds: Folds, fitted: Iterable[Path] = ()
) -> Loop:
    """`fitted` names the files of what other jobs have fitted on the folds' training sets."""
    method = build_method(search.recipe, features, search.adjust)
    settings = candidates(search.grid)
    return Loop(method, folds, settings, greedy=search.greedy, fitted=read_groups(fitted))


def _require_no_copy(features: CohortFeatures, folds: Folds) -> None:
    """A table of measures may hold the predicted number, under any name and in any unit."""
    for kind in features.kinds:
        if folds.target.column and kind.in_tasks and kind.in_tasks_name == "tables":
            sizes = np.abs(correlation(kind.in_tasks.values[folds.rows].T, folds.labels))
            if sizes.max() > SAME_QUANTITY:
                raise StudyError(
                    f"the tables' measure {kind.columns['region'][sizes.argmax()]} is "
                    f"{folds.target.column} under another name (r = {sizes.max():.3f}). "
                    "List its column in that table's 'drop'."
                )


def load_loop(block: Block, features: Iterable[Path], folds: Path, fitted: Iterable[Path]) -> Loop:
    loop = make_loop(
        block.search, read_features(features, block.search.recipe), Folds.load(folds), fitted
    )
    _require_no_copy(loop.method.features, loop.folds)
    return replace(loop, block=block.number, blocks=block.count)
