"""The job that assembles the report."""

from boldsift import __version__
from boldsift.planning.job import ANY, Cost, Job, Step, products, with_upstream
from boldsift.planning.jobs.reporting import ExhibitJobs
from boldsift.settings.reporting import (
    AnalysisFacts,
    CohortFacts,
    Page,
    PredictionFacts,
)
from boldsift.study.cohort import Cohort
from boldsift.study.methods import baseline
from boldsift.study.predictions import Prediction
from boldsift.study.study import Study
from boldsift.study.workload import Workload

PAGE = Step("page", "", {"page": ANY.page, "summary": ANY.summary, "provenance": ANY.provenance})
STEPS = [PAGE]


def _cohort(name: str, cohort: Cohort) -> CohortFacts:
    config = cohort.config
    return CohortFacts(
        name=name,
        provides=cohort.provides,
        source=cohort.source.key,
        simulated=cohort.simulated,
        notes=cohort.notes,
        where=config.where,
        views={kind: cohort.views(kind) for kind in ("maps", "tables") if kind in cohort.found},
        atlas=config.atlas,
        drop_volumes=config.denoise.drop_volumes,
        confounds=config.denoise.confounds,
        smooth_fwhm=config.denoise.smooth_fwhm,
        limits=config.exclude.limits,
        preprocessing=cohort.source.preprocessing,
        has_motion=cohort.has_motion,
        has_families="family" in config.columns,
        has_persons="person" in config.columns,
        spectrum=cohort.spectrum,
        shared_files=cohort.shared_files,
    )


def _analysis(exhibits: ExhibitJobs) -> AnalysisFacts:
    analysis = exhibits.analysis
    covariates_alone = baseline(analysis.target_kinds[0])
    return AnalysisFacts(
        reported=exhibits.reported,
        notes=analysis.notes,
        paper=analysis.config.paper,
        bandpass=analysis.bandpass,
        baseline=covariates_alone if covariates_alone in analysis.methods else None,
        permutation_seconds={
            folder: sum(
                Workload(analysis, folder, name).permutation_seconds for name in analysis.methods
            )
            for folder in analysis.targets
        },
    )


def _prediction(name: str, prediction: Prediction) -> PredictionFacts:
    return PredictionFacts(
        name=name,
        model=prediction.path,
        cohort=prediction.cohort_name,
        notes=prediction.notes,
        label=prediction.entry.label,
        target=prediction.target,
        simulated=prediction.model.simulated or prediction.cohort.simulated,
    )


def page_job(study: Study, exhibits: list[ExhibitJobs], shown: list[Job], others: list[Job]) -> Job:
    """It follows every other job, since their receipts hold the versions that it reports."""
    settings = Page(
        version=__version__,
        config=study.resolved,
        cohorts={name: _cohort(name, cohort) for name, cohort in study.cohorts.items()},
        analyses=[_analysis(each) for each in exhibits],
        predictions=[_prediction(name, each) for name, each in study.predictions.items()],
    )
    results = [product for each in exhibits for read in each.results.values() for product in read]
    reads = {"shown": products(shown), "results": results}
    earlier = list(with_upstream(others).values())
    sources = [path for cohort in study.cohorts.values() for path in cohort.shared_files]
    return Job(PAGE, {}, settings, reads, sources, cost=Cost(megabytes=500), follows=earlier)
