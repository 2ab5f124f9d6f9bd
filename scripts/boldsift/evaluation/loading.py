"""The nested loop of a job, from its settings and files."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from boldsift.evaluation.folds import Folds
from boldsift.evaluation.nested import Loop, candidates
from boldsift.methods.adjusted import build_method
from boldsift.parts.measurements import CohortFeatures
from boldsift.settings.fitting import Block, Search
from boldsift.settings.recipes import Recipe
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


def load_loop(block: Block, features: Iterable[Path], folds: Path, fitted: Iterable[Path]) -> Loop:
    loop = make_loop(
        block.search, read_features(features, block.search.recipe), Folds.load(folds), fitted
    )
    return replace(loop, block=block.number, blocks=block.count)
