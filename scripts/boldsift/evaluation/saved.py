"""The model fitted on everyone: what is saved with it, and how it scores other people."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.folds import Folds
from boldsift.evaluation.scoring import Scale
from boldsift.evaluation.targets import target_of
from boldsift.methods import format2
from boldsift.methods.adjusted import build_method
from boldsift.methods.pipeline import candidate_of
from boldsift.parts.measurements import CohortFeatures
from boldsift.settings.fitting import Gather
from boldsift.settings.recipes import Recipe, Setting
from boldsift.storage import prefixed, read_json, within
from boldsift.study.model_files import SavedModel, write_model

# What a feature builder must know to measure new people as it measured the training set.
LAYOUT = ("tasks", "layout", "affine", "typical")


def _layout(features: Mapping[str, Array]) -> Arrays:
    kept = LAYOUT if "typical" in features else LAYOUT[:1]
    return {name: features[name] for name in kept if name in features}


@dataclass(frozen=True)
class Training:
    """What a model was fitted on."""

    folds: Folds
    cohort_summary: Path
    features: list[Path]


def save(path: Path, settings: Gather, setting: Setting, model: Arrays, training: Training) -> None:
    folds, summary = training.folds, read_json(training.cohort_summary)
    arrays, regions = prefixed("model/", model), []
    for kind in range(settings.recipe.kinds):
        with np.load(training.features[kind]) as features:
            arrays |= prefixed(f"features/{settings.recipe.prefix(kind)}", _layout(features))
            used = features["regions"].tolist()
        of_atlas = used if kind in settings.other_atlases else summary["regions"]
        regions.append({"regions": used, "all_regions": of_atlas})
    further = zip(settings.description.get("further_kinds", []), regions[1:])
    description = settings.description | {
        "target": settings.recipe.target,
        "setting": setting,
        "people": [people for people, _ in folds.sizes().values()],
        **regions[0],
        "further_kinds": [extraction | names for extraction, names in further],
        "trained_on": sorted(mark for id_ in folds.ids for mark in summary["fingerprints"][id_]),
    }
    write_model(path, description, arrays, settings.atlas_files)


def score(
    recipe: Recipe, saved: SavedModel, arrays: Arrays, features: CohortFeatures, people: int
) -> tuple[Array, Array]:
    """Scores and predictions, for features of that many people."""
    model = within(arrays, "model/")
    scale = None if saved.format == 1 else Scale.from_arrays(model)
    if saved.format < 3 and recipe.model:
        candidate = candidate_of(recipe, saved.setting)
        if saved.format == 1:
            from boldsift.methods import format1  # it loads numba

            if saved.method not in format2.GRAPH_METHODS:
                model = format1.as_parts(candidate, model, features)
            recipe = format1.recipe_of(recipe)
            features = format1.with_networks(candidate, within(arrays, "joint/"), features)
        model = format2.upgraded(saved.method, candidate, model)
    method = build_method(recipe, features, saved.adjust if saved.adjust.names else None)
    votes = method.vote(np.arange(people), saved.setting, model)
    return target_of(saved.predicts).tally(scale.apply(votes) if scale else votes)
