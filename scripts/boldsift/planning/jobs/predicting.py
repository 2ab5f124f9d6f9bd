"""The job that scores a cohort with a saved model."""

from dataclasses import replace

from boldsift.formats.text import canonical
from boldsift.planning.job import ANY, Job, Step
from boldsift.planning.jobs.cohort import CohortJobs
from boldsift.planning.jobs.fitting import ContrastJobs
from boldsift.settings.fitting import Measuring, Predict
from boldsift.study.cohort import Cohort
from boldsift.study.predictions import Prediction

PREDICT = Step("predict", "{name}", folders={"folder": ANY.prediction("{name}").folder})
STEPS = [PREDICT]


def predict_settings(name: str, prediction: Prediction, cohort: CohortJobs) -> Predict:
    kinds = []
    for kind, same_atlas in zip(prediction.entry.kinds, prediction.same_atlas):
        features = cohort.feature_settings(kind.reads, prediction.model.bandpass, kind.atlas)
        features = replace(features, covariates=prediction.covariates)
        kinds.append(Measuring(kind.reads, features, same_atlas))
    return Predict(
        name=name,
        recipe=prediction.entry.recipe,
        kinds=kinds,
        # A score depends on the person alone, and not on who else is scored.
        screening=replace(cohort.screening, equal_lengths=False),
        people=cohort.listed,
        known=prediction.known,
        tested=prediction.tested,
        persons={row.id: row.person for row in cohort.cohort.members if row.person},
        trained_persons=None,
        model_file=prediction.path,
    )


def _trained_persons(scored: Cohort, training: ContrastJobs) -> dict[str, list[str]] | None:
    if any("person" not in cohort.config.columns for cohort in (scored, training.cohort.cohort)):
        return None
    trained: dict[str, list[str]] = {}
    for id_, member in training.design.contrast.people.items():
        trained.setdefault(canonical(member.person), []).append(id_)
    return {row.id: trained.get(canonical(row.person), []) for row in scored.members}


def predict_job(
    name: str, prediction: Prediction, cohort: CohortJobs, training: ContrastJobs | None
) -> Job:
    """`training` is given where this study makes the model."""
    settings = predict_settings(name, prediction, cohort)
    reads = {"runs": cohort.runs, "maps": cohort.maps}
    sources = sorted(
        {file for kind in settings.kinds for file in cohort.files_read_by(kind.features)}
    )
    if training:
        trained = _trained_persons(cohort.cohort, training)
        settings = replace(settings, model_file=None, trained_persons=trained)
        reads["model"] = training.gathered[prediction.model.method].products("model")
        reads["training_folds"] = training.folds.products("table")
        reads["training_series"] = training.cohort.screen.products("series", "other_parts")
    else:
        sources = [*sources, prediction.path]
    loads = [*settings.recipe.code, *(kind.features.builder for kind in settings.kinds)]
    return Job(PREDICT, {"name": name}, settings, reads, sources, loads, cohort.cost)
